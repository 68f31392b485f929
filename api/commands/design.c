#include "report/plan/design.h"
#include "api/command.h"
#include "base/file.h"
#include "mechanism/optimal/curves.h"
#include "report/terminal/grid.h"
#include "report/terminal/plot.h"
#include "report/terminal/print.h"

enum { MAX_PROBLEM_BYTES = 1 << 20 };

static const pap_flag flags[] = {
    {"output", "FILE", .help = "write the test, to paste into a plan's \"tests\"", .letter = 'o',
     .writes = PAP_WRITES_TEST},
    {"svg", "FILE", .help = "draw the rejection region, or the power curves"},
    {"compare",
     .help = "compare five rules' power; PROBLEM then has only availability, alpha and effects"},
    {0}};

static json_t *simple_json(const pap_designed *design)
{
    json_t *statistics = json_array();
    for (size_t a = 0; a < design->problem.cells.axes; a++)
        if (design->simple.statistics >> a & 1)
            json_array_append_new(statistics, json_integer((json_int_t)a + 1));
    return json_pack("{so sf so*}", "statistics", statistics, "cutoff", design->simple.cutoff,
                     "reject_at_cutoff",
                     design->problem.model == PAP_MODEL_BINARY ? json_real(design->simple.at_cutoff)
                                                               : NULL);
}

static pap_status optimise(pap_call *call, json_t *input, pap_error *err)
{
    const char *output = pap_call_text(call, "output"), *svg = pap_call_text(call, "svg");
    pap_designed design;
    if (pap_problem_read(&call->arena, input, &design.problem, err) != PAP_OK)
        return pap_fail_in(err, PAP_EINPUT, "%s: ", call->operands.items[0]);
    design.programme = pap_programme_new(&call->arena, &design.problem, call->pool);
    design.optimum = pap_optimum_find(&call->arena, &design.programme);
    design.simple = pap_cutoff_best(&design.problem);

    json_t *test = pap_optimum_test(&design.problem, &design.programme, &design.optimum);
    pap_status status =
        output ? pap_json_save(output, test, PAP_JSON_COMPACT, PAP_FILE_PLAIN, err) : PAP_OK;
    if (status == PAP_OK && svg)
        status = pap_designed_draw(&call->arena, &design, svg, err);
    if (status == PAP_OK && call->json) {
        pap_call_answer(call, json_pack("{sf sf sf sf sb sf so sO}", "power", design.optimum.power,
                                        "bound", design.optimum.bound, "multiplier",
                                        design.optimum.multiplier, "size", design.optimum.size,
                                        "monotone", design.problem.monotone, "simple_power",
                                        design.simple.power, "simple_rule", simple_json(&design),
                                        "test", test));
    } else if (status == PAP_OK) {
        pap_designed_print(&call->arena, &design);
        if (output)
            pap_print_next("paste %s into your plan's \"tests\", then run pap check", output);
        else
            pap_print_next("pap design %s -o test.json writes the test for your plan",
                           call->operands.items[0]);
    }
    json_decref(test);
    return status;
}

static json_t *curves_json(const pap_curves *curves)
{
    json_t *power = json_object();
    for (size_t c = 0; c < PAP_CURVES; c++)
        json_object_set_new(power, pap_curve_names[c],
                            pap_json_numbers(curves->power[c], curves->count));
    return json_pack("{so so sI}", "effects", pap_json_numbers(curves->effects, curves->count),
                     "curves", power, "without_plan_needs", (json_int_t)curves->few);
}

static void print_curves(const pap_curves *curves, const pap_plot *plot)
{
    pap_grid grid = {.align = "rrrrrr"};
    pap_grid_cell(&grid, "Effect");
    for (size_t c = 0; c < PAP_CURVES; c++)
        pap_grid_cell(&grid, "%s", plot->series[c].name);
    for (size_t e = 0; e < curves->count; e++) {
        pap_grid_cell(&grid, "%g", curves->effects[e]);
        for (size_t c = 0; c < PAP_CURVES; c++)
            pap_grid_cell(&grid, "%.3f", curves->power[c][e]);
    }
    pap_grid_print(&grid);
    pap_print("\n");
    pap_plot_print(plot);
    pap_print_folded("",
                     "At an effect of 0 these are sizes, and the level is %g. The rule without a "
                     "plan uses the most available %zu of the statistics.",
                     curves->alpha, curves->few);
    pap_print_next("pap design --help shows how to find the optimal plan");
}

static pap_status compare(pap_call *call, json_t *input, pap_error *err)
{
    static const char *const names[PAP_CURVES] = {"Full data", "Naive", "Conservative",
                                                  "Without plan", "With plan"};
    pap_curves curves;
    if (pap_call_has(call, "output"))
        return pap_fail(err, PAP_EINPUT, "--compare makes no test to write. Remove --output");
    if (pap_curves_compute(&call->arena, input, &curves, err) != PAP_OK)
        return pap_fail_in(err, PAP_EINPUT, "%s, with --compare: ", call->operands.items[0]);
    pap_plot_series series[PAP_CURVES];
    for (size_t c = 0; c < PAP_CURVES; c++)
        series[c] = (pap_plot_series){.mark = PAP_MARK_LINE,
                                      .name = names[c],
                                      .count = curves.count,
                                      .x = curves.effects,
                                      .y = curves.power[c]};
    const pap_plot plot = {.title = "The chance of rejecting",
                           .x.label = "Effect, in standard errors",
                           .y = {.label = "Chance", .min = 0, .max = 1},
                           .series = series,
                           .count = PAP_CURVES};
    const char *svg = pap_call_text(call, "svg");
    const pap_status status = svg ? pap_plot_write(svg, &plot, 1, err) : PAP_OK;
    if (status == PAP_OK && call->json)
        pap_call_answer(call, curves_json(&curves));
    else if (status == PAP_OK)
        print_curves(&curves, &plot);
    return status;
}

static pap_status run(pap_call *call, pap_error *err)
{
    const char *svg = pap_call_text(call, "svg");
    json_t *input = NULL;
    pap_status status = svg ? pap_plot_check_path(svg, err) : PAP_OK;
    if (status == PAP_OK)
        status = pap_call_check_output(call, "svg", err);
    if (status == PAP_OK)
        status = pap_call_check_output(call, "output", err);
    if (status == PAP_OK)
        status = pap_json_read(call->operands.items[0], MAX_PROBLEM_BYTES, &input, err);
    if (status == PAP_OK)
        status = (pap_call_has(call, "compare") ? compare : optimise)(call, input, err);
    json_decref(input);
    return status;
}

const pap_command pap_command_design = {
    .name = "design",
    .operands = "PROBLEM",
    .summary = "Find the most powerful test that silence cannot game",
    .about = "PROBLEM is a JSON file that says how likely you are to have each statistic, and what "
             "you expect of it. The answer is the test with the most expected power among those "
             "that hold their size whatever is left unreported, with a bound that proves it and "
             "the best simple rule beside it.",
    .example = "echo '{\"model\": \"normal\", \"availability\": [0.9, 0.5], \"mean\": [1, 1],\n"
               "       \"covariance\": [[2, 1], [1, 2]]}' > problem.json\n"
               "pap design problem.json -o test.json --svg region.svg",
    .audience = PAP_FOR_PLANNING,
    .flags = flags,
    .input = pap_problem_options,
    .run = run};
