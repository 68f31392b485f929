#include "study/draw/assign.h"
#include "api/study.h"
#include "report/terminal/grid.h"
#include "report/terminal/print.h"
#include "study/draw/pins.h"
#include "study/history/timeline.h"

static bool agrees(const pap_roster *roster)
{
    const pap_layout *layout = &roster->layout;
    pap_arena arena = {0};
    const pap_names pinned = pap_roster_pinned(&arena, roster);
    pap_print("Roster    %s\n", roster->table->source);
    if (!roster->of_clusters)
        pap_print("Units     %zu\n", layout->rows);
    if (layout->clustered)
        pap_print("Clusters  %zu\n", layout->clusters);
    if (roster->version->plan->design.block)
        pap_print("Blocks    %zu\n", layout->blocks);
    if (pinned.count)
        pap_print_folded("Pinned    ", "%s", pap_names_join(&arena, &pinned));
    pap_arena_free(&arena);
    pap_print("\nThe draw is made once, and the data must follow it.\n");
    return pap_confirm("Is this roster final, with nobody on it assigned yet?");
}

static void warn(const char *sentence)
{
    pap_warn("Warning: %s\n", sentence);
}

static json_t *arms_json(const pap_design *design, const pap_arm_rows *rows)
{
    json_t *arms = json_object();
    for (size_t i = 0; i < design->arm_count; i++)
        json_object_set_new(arms, design->arms[i].label, json_integer((json_int_t)rows->in_arm[i]));
    return arms;
}

static json_t *draw_json(pap_call *call, const pap_assigned *draw)
{
    const pap_names pinned = pap_roster_pinned(&call->arena, draw->roster);
    const pap_design *design = &draw->roster->version->plan->design;
    json_t *json = pap_step_json(draw->receipt.entry), *factors = json_object();
    for (size_t i = 0; i < design->factor_count; i++)
        json_object_set_new(factors, design->factors[i].treatment,
                            arms_json(&design->factors[i], &draw->rows[1 + i]));
    json_object_update_new(json,
                           json_pack("{sI so so so}", "rows", (json_int_t)draw->roster->layout.rows,
                                     "arms", arms_json(design, draw->rows), "factors", factors,
                                     "pinned", pap_texts_json(&pinned)));
    return json;
}

static void print_arms(const pap_design *design, const pap_arm_rows *rows, const char *noun)
{
    pap_grid grid = {.align = "lr"};
    pap_grid_cells(&grid, design->treatment, noun, NULL);
    for (size_t i = 0; i < design->arm_count; i++) {
        pap_grid_cell(&grid, "%s", design->arms[i].label);
        pap_grid_cell(&grid, "%zu", rows->in_arm[i]);
    }
    pap_grid_print(&grid);
    pap_print("\n");
}

static void print_draw(pap_call *call, const pap_workspace *workspace, const pap_assigned *draw)
{
    const pap_plan *plan = draw->roster->version->plan;
    const pap_names pinned = pap_roster_pinned(&call->arena, draw->roster);
    const char *noun = draw->roster->of_clusters ? "clusters" : "units";
    pap_step_print(draw->receipt, pap_arena_printf(&call->arena, "the roster of %zu %s",
                                                   draw->roster->layout.rows, noun));
    pap_print("\n");
    for (size_t t = 0; t <= plan->design.factor_count; t++)
        print_arms(pap_design_at(&plan->design, t), &draw->rows[t], noun);
    pap_print_folded("", "The draw is in %s. The data must hold it in the column \"%s\"%s.",
                     pap_call_text(call, "output"), plan->treatment,
                     plan->design.factor_count ? ", and each factor in its own" : "");
    if (pinned.count)
        pap_print_folded("", "They must also keep the roster's values of: %s.",
                         pap_names_join(&call->arena, &pinned));
    pap_print_next("pap %s %s DATA, once the outcomes are in", plan->custodian ? "seal" : "run",
                   pap_study_prefix(call, workspace));
}

static pap_status assign(pap_call *call, pap_workspace *workspace, pap_error *err)
{
    pap_assigned draw;
    const pap_enlisting job = {call->operands.items[1], pap_call_text(call, "output"),
                               pap_call_asks(call) ? agrees : NULL, warn};
    const pap_status status = pap_assign(workspace, &job, &draw, err);
    if (status == PAP_OK && call->json)
        pap_call_answer(call, draw_json(call, &draw));
    else if (status == PAP_OK)
        print_draw(call, workspace, &draw);
    return status;
}

static pap_status run(pap_call *call, pap_error *err)
{
    return pap_study_act(call, assign, err);
}

static const pap_flag flags[] = {
    PAP_FLAG_OUTPUT("the CSV of each unit's treatment and fold", PAP_WRITES_DATA),
    PAP_FLAG_YES,
    PAP_FLAG_ATTACH,
    {0}};

const pap_command pap_command_assign = {
    .name = "assign",
    .operands = "STUDY ROSTER",
    .summary = "Log the units, and have the registry draw their treatment",
    .about = "ROSTER is a table of the plan's id, block and cluster, or of the clusters alone. Its "
             "other columns are pinned: data that have them must keep those values. `randomized` "
             "evidence needs one that varies, such as a baseline measure. The draw is made once, "
             "and the same roster gives it again. A further roster adds new blocks, or new units "
             "under independent draws. The registry sees only hashes.",
    .example = "pap assign 1a2b3c4d roster.csv -o assignment.csv",
    .audience = PAP_FOR_STUDIES,
    .flags = flags,
    .run = run};
