#include <math.h>

#include "api/selection.h"
#include "report/selection/corrections.h"
#include "report/selection/intervals.h"
#include "report/terminal/print.h"

enum { MOST_SHOWN = 100 };

static pap_status draw(pap_call *call, const pap_corrections *all, pap_error *err)
{
    const pap_estimates *set = all->set;
    if (set->count > MOST_SHOWN)
        return pap_fail(err, PAP_EINPUT,
                        "--plot draws up to %d estimates. Write these with -o FILE", MOST_SHOWN);
    pap_interval_row rows[2 * MOST_SHOWN];
    for (size_t i = 0; i < set->count; i++) {
        const double estimate = set->estimates[i], se = set->se[i];
        rows[2 * i] = (pap_interval_row){
            set->names[i], pap_uncorrected(estimate, se, 1 - all->level), false, estimate, se};
        rows[2 * i + 1] = (pap_interval_row){"", all->corrected[i], true, estimate, se};
    }
    return pap_intervals_plot(pap_call_text(call, "plot"), "Estimates corrected for screening",
                              all->level, rows, 2 * set->count, err);
}

static void print(pap_call *call, const pap_corrections *all)
{
    pap_buffer rule = {0};
    for (size_t cell = 0; cell <= all->screen->count; cell++)
        pap_buffer_item(&rule, "; ", "%g if %s", all->screen->probabilities[cell],
                        pap_screen_cell_name(&call->arena, all->screen, cell));
    pap_print_folded("", "Relative chance of publication: %s.", pap_buffer_text(&rule));
    pap_buffer_free(&rule);
    pap_print("\n");
    pap_corrections_print(all, MOST_SHOWN);
    pap_print("\nUnder this rule, a corrected estimate is as likely too high as too low.\n");
    pap_print_next("estimate the rule from a literature, with `pap publication TABLE`");
}

static pap_status answer(pap_call *call, const pap_selection_request *request, pap_error *err)
{
    json_t *lone = json_object_get(request->json, "estimate");
    if (lone && json_object_get(request->json, "estimates"))
        return pap_fail(err, PAP_EINPUT, "give either estimate or estimates, not both");
    if (lone)
        json_object_set_new(request->json, "estimates", json_pack("[O]", lone));
    pap_screen screen;
    pap_estimates set;
    pap_status status = pap_screen_read(request, &screen, err);
    if (status == PAP_OK)
        status = pap_estimates_read(request, PAP_READ_PLAIN, &set, err);
    if (status != PAP_OK)
        return status;
    pap_corrections all = {&set, &screen, .level = pap_json_double(request->json, "level")};
    pap_corrections_make(request, &all);
    if (all.failures)
        return pap_fail(err, PAP_EINPUT, "%s", all.first_failure.message);
    if (pap_call_has(call, "plot"))
        status = draw(call, &all, err);
    if (status == PAP_OK)
        status = pap_corrections_write(pap_call_text(call, "output"), &all, err);
    if (status == PAP_OK && call->json) {
        json_t *json = pap_screen_json(&screen, all.level), *studies = pap_corrections_json(&all);
        if (set.count == 1)
            json_object_update(json, json_array_get(studies, 0));
        json_object_set_new(json, "studies", studies);
        pap_call_answer(call, json);
    } else if (status == PAP_OK)
        print(call, &all);
    return status;
}

static pap_status run(pap_call *call, pap_error *err)
{
    return pap_selection_request_serve(call, answer, err);
}

static const pap_flag flags[] = {
    {"estimate", "X", .help = "a published estimate, in place of INPUT"},
    {"se", "X", .help = "its standard error"},
    {"probabilities", "LIST",
     .help = "the relative chance of publication in each cell, from the lowest z (default: 0,1)"},
    PAP_FLAGS_OF_SCREENS,
    {"plot", "FILE", .help = "draw each estimate beside its correction, as .svg or .html"},
    PAP_FLAGS_OF_COLUMNS,
    {0}};

static const pap_option input[] = {{"estimate", PAP_OPTION_NUMBER, .help = "a published estimate"},
                                   PAP_KEYS_OF_LISTS,
                                   {"probabilities", PAP_OPTION_NUMBERS,
                                    .help = "the relative chance of publication in each cell",
                                    .fallback = "[0, 1]", .max = INFINITY},
                                   PAP_KEYS_OF_SCREENS,
                                   PAP_KEYS_OF_TABLE,
                                   {0}};

const pap_command pap_command_screen = {
    .name = "screen",
    .operands = "[INPUT]",
    .summary = "Correct a result that was published because it was significant",
    .about = "Gives a median-unbiased estimate and an interval that hold given publication "
             "(Andrews and Kasy). By default, a result is published only if |z| is 1.96 or more. "
             "INPUT is a JSON file, or a table with the columns estimate and se.",
    .example = "pap screen --estimate 2.1 --se 1\n"
               "pap screen results.xlsx --probabilities 0.1,1 -o corrected.csv",
    .audience = PAP_FOR_SELECTION,
    .flags = flags,
    .input = input,
    .run = run};
