#include "report/results/flow.h"

#include <string.h>

const char *pap_arm_words(const char *level, const char *const *arms, size_t count)
{
    bool binary = count == 2;
    for (size_t a = 0; binary && a < count; a++)
        binary = strcmp(arms[a], "0") == 0 || strcmp(arms[a], "1") == 0;
    return !binary                   ? level
           : strcmp(level, "1") == 0 ? "Treated"
           : strcmp(level, "0") == 0 ? "Control"
                                     : level;
}

/* "36 units", or "72 rows, 36 units" where the two differ. */
static const char *count_words(pap_arena *arena, const json_t *counts)
{
    const size_t rows = pap_json_count(counts, "rows"), units = pap_json_count(counts, "units");
    const char *of_rows = pap_arena_printf(arena, "%zu row%s", rows, rows == 1 ? "" : "s");
    if (!json_is_integer(json_object_get(counts, "units")))
        return of_rows;
    return pap_arena_printf(arena, "%s%s%zu unit%s", rows == units ? "" : of_rows,
                            rows == units ? "" : ", ", units, units == 1 ? "" : "s");
}

static bool drops(const json_t *step)
{
    return pap_json_is(step, "kind", "keep");
}

static const char *cause_words(pap_arena *arena, const json_t *step)
{
    const char *because = pap_json_text(step, "because");
    return because ? because
                   : pap_arena_printf(arena, "%s at step %zu",
                                      drops(step) ? "Dropped" : "Unmatched, but kept,",
                                      pap_json_count(step, "step"));
}

static void add_arms(pap_arena *arena, const json_t *steps, pap_names *arms)
{
    for (size_t i = 0; i < json_array_size(steps); i++) {
        const char *arm;
        json_t *counts;
        json_object_foreach (json_object_get(json_array_get(steps, i), "arms"), arm, counts)
            if (arms->count < PAP_MAX_ARMS)
                pap_names_add(arena, arms, arm);
    }
}

pap_grid pap_flow_grid(const json_t *flow)
{
    pap_grid grid = {0};
    pap_arena *arena = &grid.arena;
    pap_names arms = {0};
    const char *table;
    json_t *steps, *step;
    json_object_foreach ((json_t *)flow, table, steps)
        add_arms(arena, steps, &arms);
    char *align = pap_arena_printf(arena, "ll%*s", (int)arms.count + 2, "");
    memset(align + 2, 'r', arms.count + 2);
    grid.align = align;
    pap_grid_cells(&grid, "table", "step", "rows before", "in all", NULL);
    for (size_t a = 0; a < arms.count; a++)
        pap_grid_cell(&grid, "%s", pap_arm_words(arms.items[a], arms.items, arms.count));
    json_object_foreach ((json_t *)flow, table, steps) {
        size_t i;
        json_array_foreach (steps, i, step) {
            pap_grid_cells(&grid, json_object_size(flow) > 1 ? table : "", cause_words(arena, step),
                           pap_arena_printf(arena, "%zu", pap_json_count(step, "before")),
                           count_words(arena, step), NULL);
            for (size_t a = 0; a < arms.count; a++) {
                const json_t *counts =
                    json_object_get(json_object_get(step, "arms"), arms.items[a]);
                pap_grid_cell(&grid, "%s", counts ? count_words(arena, counts) : "");
            }
        }
    }
    return grid;
}

/* What is known of a study's flow. */
typedef struct {
    pap_arena *arena;
    const pap_result *result;
    const json_t *steps;
    const pap_description *sample;
    size_t primary; /* the hypothesis whose analysis ends the diagram */
    pap_names arms;
} knowledge;

static void add_box(pap_flow_box *boxes, size_t *count, bool loss, const char *text)
{
    boxes[(*count)++] = (pap_flow_box){text, loss};
}

/* The drops among the steps, for one arm or, with none, for those that came before the arms. */
static const char *losses(const knowledge *known, const char *arm)
{
    pap_buffer text = {0};
    for (size_t i = 0; i < json_array_size(known->steps); i++) {
        const json_t *step = json_array_get(known->steps, i), *arms = json_object_get(step, "arms");
        const json_t *counts = arm                      ? json_object_get(arms, arm)
                               : json_object_size(arms) ? NULL
                                                        : step;
        if (drops(step) && counts)
            pap_buffer_printf(&text, "\n%s: %s", cause_words(known->arena, step),
                              count_words(known->arena, counts));
    }
    const char *words = text.size ? pap_arena_printf(known->arena, "Excluded%s", text.data) : NULL;
    pap_buffer_free(&text);
    return words;
}

/* The first step that knows the arms, or NULL. */
static const json_t *first_by_arm(const knowledge *known)
{
    for (size_t i = 0; i < json_array_size(known->steps); i++)
        if (json_object_size(json_object_get(json_array_get(known->steps, i), "arms")))
            return json_array_get(known->steps, i);
    return NULL;
}

/* The rows of this arm that the primary hypothesis analysed, or NULL. */
static const json_t *analysed_in(const knowledge *known, const char *arm)
{
    const pap_hypothesis *h = &known->result->plan->hypotheses[known->primary];
    const json_t *arms = json_object_get(known->result->findings[known->primary].details, "arms");
    const char *side = h->treated.count == 1 && pap_names_has(&h->treated, arm)   ? "treated"
                       : h->control.count == 1 && pap_names_has(&h->control, arm) ? "control"
                                                                                  : "";
    return json_object_get(json_object_get(arms, side), "n");
}

static pap_flow_branch arm_branch(const knowledge *known, size_t index)
{
    pap_arena *arena = known->arena;
    const pap_description *sample = known->sample;
    const pap_hypothesis *primary = &known->result->plan->hypotheses[known->primary];
    const char *arm = known->arms.items[index], *lost = losses(known, arm);
    const bool described = sample && sample->levels && index < sample->arm_count;
    const size_t *lacking = described ? sample->lacking[known->primary] : NULL;
    const json_t *came = json_object_get(
        json_object_get(json_object_get(first_by_arm(known), "arms"), arm), "before");
    const json_t *analysed = analysed_in(known, arm);
    pap_flow_box *boxes = PAP_NEW(arena, pap_flow_box, 3);
    size_t count = 0;
    add_box(boxes, &count, false,
            pap_arena_printf(arena, "%s\n%s",
                             pap_arm_words(described ? sample->names[index] : arm,
                                           known->arms.items, known->arms.count),
                             came ? count_words(arena, came)
                             : described && !lost
                                 ? pap_arena_printf(arena, "%zu units", sample->units[index])
                                 : ""));
    if (lacking)
        lost = pap_arena_printf(arena, "%s\nOutcome missing: %zu unit%s", lost ? lost : "Lost",
                                lacking[index], lacking[index] == 1 ? "" : "s");
    if (lost)
        add_box(boxes, &count, true, lost);
    if (analysed)
        add_box(boxes, &count, false,
                pap_arena_printf(arena, "Analysed for %s\nn = %" JSON_INTEGER_FORMAT, primary->id,
                                 json_integer_value(analysed)));
    else if (lacking)
        add_box(boxes, &count, false,
                pap_arena_printf(arena, "With the outcome of %s\nn = %zu", primary->id,
                                 sample->units[index] - lacking[index]));
    else if (lost && came)
        add_box(boxes, &count, false, "Remaining");
    return (pap_flow_branch){boxes, count};
}

static pap_flow_branch trunk(const knowledge *known)
{
    pap_arena *arena = known->arena;
    const json_t *first = json_array_get(known->steps, 0), *armed = first_by_arm(known);
    const char *lost = losses(known, NULL);
    pap_flow_box *boxes = PAP_NEW(arena, pap_flow_box, 3);
    size_t count = 0;
    if (lost) {
        add_box(boxes, &count, false,
                pap_arena_printf(arena, "In the data\n%zu rows", pap_json_count(first, "before")));
        add_box(boxes, &count, true, lost);
    }
    const bool trial = known->result->plan->design.type != PAP_OBSERVATIONAL;
    add_box(boxes, &count, false,
            pap_arena_printf(arena, "%s\n%zu %s",
                             trial && known->arms.count ? "Randomized" : "In the sample",
                             armed ? pap_json_count(armed, "before") : known->result->rows,
                             armed ? "rows" : "units"));
    return (pap_flow_branch){boxes, count};
}

static const json_t *default_steps(const pap_plan *plan, const json_t *flow)
{
    const char *table = pap_json_text(json_object_get(plan->json, "data"), "table");
    return table ? json_object_get(flow, table)
                 : json_object_iter_value(json_object_iter((json_t *)flow));
}

void pap_flow_diagram(const pap_result *result, const json_t *flow, const pap_description *sample,
                      pap_document *document)
{
    pap_arena *arena = &document->arena;
    const pap_plan *plan = result->plan;
    knowledge known = {arena, result, default_steps(plan, flow), .sample = sample};
    for (size_t i = plan->hypothesis_count; i-- > 0;)
        if (plan->hypotheses[i].primary && pap_hypothesis_reads_data(&plan->hypotheses[i]) &&
            result->findings[i].status == PAP_REPORTED)
            known.primary = i;
    for (size_t a = 0; sample && sample->levels && a < sample->arm_count; a++)
        pap_names_add(arena, &known.arms, sample->levels[a]);
    add_arms(arena, known.steps, &known.arms);
    const pap_hypothesis *primary = &plan->hypotheses[known.primary];
    if (!known.arms.count && plan->design.arm_count <= 2 &&
        json_object_get(result->findings[known.primary].details, "arms") &&
        primary->control.count == 1 && primary->treated.count == 1) {
        pap_names_add(arena, &known.arms, primary->control.items[0]);
        pap_names_add(arena, &known.arms, primary->treated.items[0]);
    }
    pap_flow_branch *arms = PAP_NEW(arena, pap_flow_branch, known.arms.count);
    for (size_t a = 0; a < known.arms.count; a++)
        arms[a] = arm_branch(&known, a);
    const pap_flowchart chart = {"Flow of units", trunk(&known), arms, known.arms.count, NULL};
    if (chart.arm_count || chart.trunk.count > 1)
        pap_document_flowchart(document, &chart);
}
