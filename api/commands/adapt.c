#include <math.h>

#include "api/selection.h"
#include "report/digits.h"
#include "report/selection/plots.h"
#include "report/terminal/grid.h"
#include "report/terminal/print.h"

enum { MOST = PAP_ADAPT_MAX_RESTRICTED + 1 };

/* Turns "unrestricted" and "restricted" into the lists that a request may also give. */
static pap_status gather(json_t *json, pap_error *err)
{
    const json_t *first = json_object_get(json, "unrestricted");
    const json_t *others = json_object_get(json, "restricted");
    if (!first && !others)
        return PAP_OK;
    if (!first || !others || json_object_get(json, "estimates") || json_object_get(json, "se"))
        return pap_fail(err, PAP_EINPUT,
                        "give both the unrestricted and the restricted estimate, and no list of "
                        "estimates beside them");
    json_t *estimates = json_array(), *se = json_array();
    for (size_t i = 0; i <= json_array_size(others); i++) {
        const json_t *pair = i ? json_array_get(others, i - 1) : first;
        json_array_append(estimates, json_object_get(pair, "estimate"));
        json_array_append(se, json_object_get(pair, "se"));
    }
    json_object_set_new(json, "estimates", estimates);
    json_object_set_new(json, "se", se);
    return PAP_OK;
}

/* With no correlation given, each estimate is efficient under its own restrictions (Hausman). */
static pap_status covariance_of(const pap_estimates *set, double *out, pap_error *err)
{
    const size_t n = set->count;
    if (n < 2 || n > MOST)
        return pap_fail(err, PAP_EINPUT,
                        "give an unrestricted estimate and 1 to %d restricted ones, not %zu",
                        PAP_ADAPT_MAX_RESTRICTED, n - 1);
    for (size_t i = 0; i < n; i++) {
        if (!set->correlation && i && set->se[i] >= set->se[i - 1])
            return pap_fail(err, PAP_EINPUT,
                            "the restricted standard error %g is not below %g, so that estimate "
                            "is not the efficient one. Check the order, or give --covariance or "
                            "--correlation",
                            set->se[i], set->se[i - 1]);
        for (size_t j = 0; j < n; j++)
            out[i * n + j] = set->correlation
                                 ? set->correlation[i * n + j] * set->se[i] * set->se[j]
                                 : pow(fmin(set->se[i], set->se[j]), 2);
    }
    return PAP_OK;
}

static json_t *as_json(pap_arena *arena, const pap_adapt_comparison *comparison)
{
    const pap_adaptive *adaptive = &comparison->adaptive;
    const pap_standard_form *form = &adaptive->form;
    json_t *json = json_object();
    for (pap_rival rival = 0; rival < comparison->count; rival++) {
        const char *key = pap_rival_keys[rival];
        const pap_adapted *at = &comparison->rivals[rival];
        json_object_update_new(json, json_pack("{so so so}", key, pap_json_number(at->estimate),
                                               pap_arena_printf(arena, "%s_regret", key),
                                               pap_json_number(at->regret),
                                               pap_arena_printf(arena, "%s_max_risk", key),
                                               pap_json_number(at->max_risk)));
        if (rival == PAP_RIVAL_SOFT || rival == PAP_RIVAL_HARD)
            json_object_set_new(json, pap_arena_printf(arena, "%s_lambda", key),
                                json_real(comparison->thresholds[rival].cut));
    }
    json_object_update_new(
        json, json_pack("{sf so so s{sf sf}}", "gmm_se", form->se * sqrt(form->efficient), "t",
                        pap_json_numbers(form->t, form->axes), "rho",
                        pap_json_numbers(form->rho, form->axes), "certificate", "lower",
                        adaptive->least_regret, "upper", adaptive->result.regret));
    return json;
}

static const char *percent(pap_arena *arena, double share)
{
    return isinf(share) ? "unbounded" : pap_arena_printf(arena, "%.1f%%", 100 * share);
}

static pap_status print(pap_call *call, const pap_adapt_comparison *comparison, bool assumed,
                        pap_error *err)
{
    pap_arena *arena = &call->arena;
    const pap_adaptive *adaptive = &comparison->adaptive;
    pap_grid grid = {.align = "lrrrr"};
    pap_grid_cells(&grid, "Rule", "Estimate", "Worst regret", "Worst risk", "Threshold", NULL);
    for (pap_rival rival = 0; rival < comparison->count; rival++) {
        const pap_adapted *at = &comparison->rivals[rival];
        const bool cuts = rival >= PAP_RIVAL_SOFT && rival <= PAP_RIVAL_PRETEST;
        pap_grid_cells(&grid, pap_rival_names[rival],
                       pap_digits(at->estimate, adaptive->form.se).text, percent(arena, at->regret),
                       percent(arena, at->max_risk),
                       cuts ? pap_digits(comparison->thresholds[rival].cut, 1).text : "", NULL);
    }
    pap_grid_print(&grid);
    pap_print("\n");
    const pap_status status = pap_risk_plot(NULL, comparison, err);
    pap_print("\n");
    pap_print_folded(
        "",
        "Risk is mean squared error, against the unrestricted estimate's%s. Regret is the "
        "excess of risk over an oracle's who knows %s.%s",
        comparison->count > PAP_RIVAL_MINIMAX ? "; the B-minimax's is its worst within the bound"
                                              : "",
        adaptive->form.axes > 1 ? "which restrictions hold" : "a bound on the bias",
        assumed ? " No covariance was given, so a restricted estimate is taken as efficient." : "");
    pap_print("Certificate: the least regret %s is from %.2f%% to %.2f%%.\n",
              adaptive->form.axes > 1 ? "on the solver's grid" : "of any rule",
              100 * adaptive->least_regret, 100 * adaptive->result.regret);
    pap_print_next("report the adaptive estimate with the unrestricted one's interval");
    return status;
}

static pap_status answer(pap_call *call, const pap_selection_request *request, pap_error *err)
{
    pap_estimates set;
    double covariance[MOST * MOST];
    pap_status status = gather(request->json, err);
    if (status == PAP_OK)
        status = pap_estimates_read(request, PAP_READ_CORRELATION | PAP_READ_POOLED, &set, err);
    if (status == PAP_OK)
        status = covariance_of(&set, covariance, err);
    if (status != PAP_OK)
        return status;
    const pap_adapt_problem problem = {
        set.count, set.estimates, covariance,
        .risk_cap = json_number_value(json_object_get(request->json, "risk_cap"))};
    pap_adapt_comparison comparison;
    status = pap_compare(&problem, pap_json_double(request->json, "bound"), &comparison, err);
    if (status == PAP_OK && pap_call_has(call, "plot"))
        status = pap_risk_plot(pap_call_text(call, "plot"), &comparison, err);
    if (status == PAP_OK && call->json)
        pap_call_answer(call, as_json(&call->arena, &comparison));
    else if (status == PAP_OK)
        status = print(call, &comparison, !set.correlation, err);
    pap_comparison_free(&comparison);
    return status;
}

static pap_status run(pap_call *call, pap_error *err)
{
    return pap_selection_request_serve(call, answer, err);
}

static const pap_flag flags[] = {
    {"unrestricted", "X,SE", .help = "the unbiased estimate and its standard error"},
    {"restricted", "X,SE", .help = "one that may be biased; the most credible first",
     .repeats = true},
    PAP_FLAGS_OF_DEPENDENCE,
    {"risk-cap", "X", .help = "the most risk, against the unrestricted estimate's, such as 1.2"},
    {"bound", "X", .help = "add the minimax estimate for a bias of at most X"},
    {"plot", "FILE", .help = "draw risk against bias, as .svg or .html"},
    PAP_FLAGS_OF_COLUMNS,
    {0}};

static const pap_option pair[] = {
    {"estimate", PAP_OPTION_NUMBER, .help = "the estimate", .required = true},
    {"se", PAP_OPTION_NUMBER, .help = "its standard error", .required = true, .max = INFINITY,
     .open = true},
    {0}};

static const pap_option input[] = {
    {"unrestricted", PAP_OPTION_OBJECT, .help = "the unbiased estimate and se", .fields = pair},
    {"restricted", PAP_OPTION_OBJECTS, .help = "the same for one that may be biased, or a list",
     .fields = pair},
    PAP_KEYS_OF_DEPENDENCE,
    {"risk_cap", PAP_OPTION_NUMBER, .help = "the most risk, against the unrestricted estimate's",
     .min = 1, .max = INFINITY, .open = true},
    {"bound", PAP_OPTION_NUMBER, .help = "a bound on the bias", .max = INFINITY},
    PAP_KEYS_OF_TABLE,
    PAP_KEYS_OF_LISTS,
    {0}};

const pap_command pap_command_adapt = {
    .name = "adapt",
    .operands = "[INPUT]",
    .summary = "Combine an unbiased estimate with a precise one that may be biased",
    .about = "Solves for the estimate whose mean squared error is nearest to that of someone who "
             "knew a bound on the bias (Armstrong, Kline and Sun), and compares it with simpler "
             "rules. INPUT is a JSON file, or a table with the columns estimate and se and the "
             "unbiased estimate first. Without a covariance, the restricted estimate is taken as "
             "efficient.",
    .example = "pap adapt --unrestricted 2217,257 --restricted 2409,221 --correlation 0.79\n"
               "pap adapt estimates.csv --risk-cap 1.2 --plot risk.svg",
    .audience = PAP_FOR_SELECTION,
    .flags = flags,
    .input = input,
    .run = run};
