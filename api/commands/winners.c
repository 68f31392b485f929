#include <math.h>

#include "api/selection.h"
#include "mechanism/selection/winners.h"
#include "report/selection/intervals.h"
#include "report/terminal/print.h"

enum { USUAL, HYBRID, CONDITIONAL, PROJECTION, METHODS };

static const struct {
    const char *key, *name, *holds;
} methods[METHODS] = {{"usual", "Uncorrected", "only if nothing was chosen"},
                      {"hybrid", "Hybrid", "on average over choices"},
                      {"conditional", "Conditional", "given this choice"},
                      {"projection", "Projection", "for all choices at once"}};

typedef struct {
    pap_winner found;
    pap_interval_row rows[METHODS];
    json_t *choice; /* the members of the answer that say what was chosen */
    const char *title, *note;
    double level;
    bool independent; /* for want of a covariance */
} outcome;

static void lay_out(outcome *out, double sign)
{
    const pap_winner *found = &out->found;
    const pap_corrected intervals[METHODS] = {found->usual, found->hybrid, found->conditional,
                                              found->projection};
    for (size_t k = 0; k < METHODS; k++) {
        const pap_corrected at = intervals[k];
        out->rows[k] = (pap_interval_row){
            methods[k].name, sign > 0 ? at : (pap_corrected){-at.median, -at.high, -at.low},
            k != USUAL, sign * found->estimate, found->se};
    }
    if (found->tied)
        out->note = "The choice is an exact tie, so only the projection interval holds. Give the "
                    "estimates with more digits.";
    else if (found->close)
        out->note = "The choice is nearly a tie. The conditional interval is then very wide, and "
                    "the hybrid may shrink to an end of the projection; both still hold.";
}

static json_t *as_json(pap_arena *arena, const outcome *out)
{
    json_t *json = json_copy(out->choice);
    json_object_update_new(json, json_pack("{sf sf sf sb sb}", "estimate", out->rows->estimate,
                                           "se", out->found.se, "level", out->level, "tied",
                                           out->found.tied, "close", out->found.close));
    for (size_t k = 0; k < METHODS; k++) {
        const pap_corrected at = out->rows[k].interval;
        const char *key = methods[k].key;
        if (k == HYBRID || k == CONDITIONAL)
            json_object_set_new(json, pap_arena_printf(arena, "%s_median", key),
                                pap_json_number(at.median));
        json_object_set_new(json, pap_arena_printf(arena, "%s_low", key), pap_json_number(at.low));
        json_object_set_new(json, pap_arena_printf(arena, "%s_high", key),
                            pap_json_number(at.high));
    }
    json_object_set_new(json, "independent", json_boolean(out->independent));
    json_object_set_new(json, "notes", json_pack("[s*]", out->note));
    return json;
}

static void print(const outcome *out)
{
    pap_print_folded("", "%s.%s", out->title,
                     out->independent ? " They are taken as independent." : "");
    pap_print("\n");
    pap_grid grid = {.align = "lrrl"};
    pap_grid_cells(&grid, "Method", "Estimate", NULL);
    pap_grid_cell(&grid, "%g%% interval", 100 * out->level);
    pap_grid_cell(&grid, "It holds");
    for (size_t k = 0; k < METHODS; k++)
        if (!isnan(out->rows[k].interval.low)) {
            pap_grid_cell(&grid, "%s", methods[k].name);
            pap_interval_cells(&grid, out->rows[k].interval, out->found.se);
            pap_grid_cell(&grid, "%s", methods[k].holds);
        }
    pap_grid_print(&grid);
    if (out->note) {
        pap_print("\n");
        pap_print_folded("Note: ", "%s", out->note);
    }
    pap_print_next("report the %s. A plan can commit to a winner with the rule \"best\"",
                   out->found.tied ? "projection" : "hybrid");
}

static pap_status choose_best(pap_call *call, const pap_estimates *set, const pap_contest *contest,
                              double sign, outcome *out, pap_error *err)
{
    const pap_status status = pap_winners(contest, &out->found, err);
    if (status != PAP_OK)
        return status;
    const char *name = set->names[out->found.winner];
    out->choice = json_pack("{sI so}", "winner", (json_int_t)out->found.winner, "name",
                            pap_json_string(name));
    out->title = pap_arena_printf(&call->arena, "The %s of %zu estimates is %s",
                                  sign > 0 ? "largest" : "smallest", set->count, name);
    return PAP_OK;
}

static pap_status choose_positives(pap_call *call, const pap_estimates *set,
                                   const pap_contest *contest, double sign, double threshold,
                                   outcome *out, pap_error *err)
{
    enum { MOST_NAMED = 12 };
    const pap_status status = pap_positives(contest, set->weights, threshold, &out->found, err);
    if (status != PAP_OK)
        return status;
    json_t *chosen = json_array(), *names = json_array();
    pap_buffer list = {0};
    for (size_t i = 0; i < set->count; i++)
        if (pap_is_positive(contest, i, threshold)) {
            json_array_append_new(chosen, json_integer((json_int_t)i));
            json_array_append_new(names, pap_json_string(set->names[i]));
            if (json_array_size(names) <= MOST_NAMED)
                pap_buffer_item(&list, ", ", "%s", set->names[i]);
        }
    out->choice = json_pack("{so so}", "chosen", chosen, "names", names);
    out->title = pap_arena_printf(
        &call->arena, "The %smean of the %zu of %zu estimates with z %s %g: %s%s",
        set->weights ? "weighted " : "", out->found.winner, set->count, sign > 0 ? ">" : "<",
        sign * threshold + 0.0, pap_buffer_text(&list), out->found.winner > MOST_NAMED ? "…" : "");
    pap_buffer_free(&list);
    return PAP_OK;
}

static pap_status answer(pap_call *call, const pap_selection_request *request, pap_error *err)
{
    const json_t *json = request->json, *threshold = json_object_get(json, "threshold");
    const bool positives = pap_json_flag(json, "positives");
    if (!positives && (threshold || json_object_get(json, "weights")))
        return pap_fail(err, PAP_EINPUT, "a threshold and weights apply only with --positives");
    pap_estimates set;
    pap_status status = pap_estimates_read(
        request, PAP_READ_CORRELATION | (positives ? PAP_READ_WEIGHTS : 0), &set, err);
    if (status != PAP_OK)
        return status;
    const double sign = pap_json_flag(json, "smallest") ? -1 : 1;
    for (size_t i = 0; i < set.count; i++)
        set.estimates[i] *= sign;
    outcome out = {.level = pap_json_double(json, "level"),
                   .independent = !set.correlation && set.count > 1};
    const pap_contest contest = {set.count,       set.estimates, set.se,
                                 set.correlation, out.level,     call->pool};
    status = positives ? choose_positives(call, &set, &contest, sign, json_number_value(threshold),
                                          &out, err)
                       : choose_best(call, &set, &contest, sign, &out, err);
    if (status != PAP_OK)
        return status;
    lay_out(&out, sign);
    if (pap_call_has(call, "plot"))
        status = pap_intervals_plot(pap_call_text(call, "plot"), out.title, out.level, out.rows,
                                    METHODS, err);
    if (status == PAP_OK && call->json)
        pap_call_answer(call, as_json(&call->arena, &out));
    else if (status == PAP_OK)
        print(&out);
    json_decref(out.choice);
    return status;
}

static pap_status run(pap_call *call, pap_error *err)
{
    return pap_selection_request_serve(call, answer, err);
}

static const pap_flag flags[] = {
    {"estimates", "LIST", .help = "the estimates, in place of INPUT"},
    {"se", "LIST", .help = "their standard errors"},
    PAP_FLAGS_OF_DEPENDENCE,
    {"smallest", .help = "lower is better"},
    {"positives", .help = "infer on the mean of the estimates that look positive"},
    {"threshold", "Z", .help = "with --positives, the z that an estimate must pass (default: 0)"},
    {"weights", "LIST", .help = "with --positives, the weights; in a table, the column weight"},
    PAP_FLAG_LEVEL,
    {"plot", "FILE", .help = "draw the intervals, as .svg or .html"},
    PAP_FLAGS_OF_COLUMNS,
    {0}};

static const pap_option input[] = {
    PAP_KEYS_OF_LISTS,
    PAP_KEYS_OF_DEPENDENCE,
    {"smallest", PAP_OPTION_FLAG, .help = "lower is better"},
    {"positives", PAP_OPTION_FLAG, .help = "average the estimates that look positive"},
    {"threshold", PAP_OPTION_NUMBER, .help = "the z that those must pass"},
    {"weights", PAP_OPTION_NUMBERS, .help = "each one's weight in the average", .max = INFINITY,
     .open = true},
    PAP_KEY_LEVEL,
    PAP_KEYS_OF_TABLE,
    {0}};

const pap_command pap_command_winners = {
    .name = "winners",
    .operands = "[INPUT]",
    .summary = "Correct the best of several estimates for having been chosen",
    .about = "Gives conditional, hybrid and projection inference (Andrews, Kitagawa and "
             "McCloskey). INPUT is a JSON file, or a table with the columns name, estimate and se; "
             "columns named after its rows hold their covariances or correlations. Without any, "
             "the estimates are independent. Equal arms that share a control have correlation 0.5.",
    .example = "pap winners --estimates 0.12,0.31,0.25 --se 0.1,0.1,0.1 --correlation 0.5\n"
               "pap winners subgroups.csv --positives",
    .audience = PAP_FOR_SELECTION,
    .flags = flags,
    .input = input,
    .run = run};
