#include "mechanism/optimal/problem.h"

#include <gsl/gsl_cdf.h>

#include "mechanism/rules/covariance.h"
#include "mechanism/rules/tabulated.h"

static const char *const models[] = {"binary", "normal", NULL};

static const pap_option prior_options[] = {
    {"beta", PAP_OPTION_NUMBERS, .help = "the two parameters of a Beta law; [1, 1] is uniform",
     .required = true, .min = 0, .max = 1e12, .open = true},
    {0}};

const pap_option pap_problem_options[] = {
    {"model", PAP_OPTION_CHOICE, .help = "binary or normal statistics", .required = true,
     .choices = models},
    {"availability", PAP_OPTION_NUMBERS,
     .help = "for each statistic, the chance that you will have it", .required = true, .min = 0,
     .max = 1},
    {"names", PAP_OPTION_COLUMNS, .help = "the hypotheses' ids in your plan; by default x1, x2, …"},
    {"alpha", PAP_OPTION_NUMBER, .help = "the level", .fallback = "0.05", .min = 1e-6,
     .max = 0.999},
    {"monotone", PAP_OPTION_FLAG,
     .help = "never reject less as a statistic rises, which holds the size for every effect of "
             "zero or less",
     .fallback = "true"},
    {"null", PAP_OPTION_NUMBER, .help = "binary: the chance of a success under the null", .min = 0,
     .max = 1, .open = true},
    {"prior", PAP_OPTION_OBJECT,
     .help = "binary: your belief about that chance, as {\"beta\": [1, 1]}",
     .fields = prior_options},
    {"mean", PAP_OPTION_NUMBERS, .help = "normal: the value that you expect of each statistic"},
    {"covariance", PAP_OPTION_ANY,
     .help =
         "normal: their covariance as you see it now, from noise and from doubt about the effect",
     .schema = PAP_MATRIX_SCHEMA},
    {"null_covariance", PAP_OPTION_ANY,
     .help = "normal: their covariance under no effect; by default the identity",
     .schema = PAP_MATRIX_SCHEMA},
    {"steps", PAP_OPTION_INTEGER,
     .help = "normal: cells for each statistic; by default 40, or 24, 16 and 10 for three to five",
     .min = 3, .max = INFINITY},
    {0}};

static pap_status check_keys(const json_t *json, pap_statistic_model model, pap_error *err)
{
    static const struct {
        const char *key;
        pap_statistic_model model;
        bool required;
    } keys[] = {{"null", PAP_MODEL_BINARY, true},
                {"prior", PAP_MODEL_BINARY, true},
                {"mean", PAP_MODEL_NORMAL, true},
                {"covariance", PAP_MODEL_NORMAL, true},
                {"null_covariance", PAP_MODEL_NORMAL, false},
                {"steps", PAP_MODEL_NORMAL, false}};
    for (size_t i = 0; i < PAP_COUNT(keys); i++) {
        const bool given = json_object_get(json, keys[i].key);
        if (given && keys[i].model != model)
            return pap_fail(err, PAP_EINPUT, "%s belongs to the %s model. Remove it", keys[i].key,
                            models[keys[i].model]);
        if (!given && keys[i].model == model && keys[i].required)
            return pap_fail(err, PAP_EINPUT,
                            "%s is missing, and the %s model needs it. See pap design --help",
                            keys[i].key, models[model]);
    }
    return PAP_OK;
}

static bool fits(size_t axes, size_t levels, bool monotone)
{
    return levels <= PAP_MAX_STEPS && pow((double)levels, (double)axes) <= PAP_MAX_CELLS &&
           (monotone || pow((double)levels + 1, (double)axes) <= PAP_MAX_REPORTS);
}

static pap_status check_count(const pap_problem *problem, size_t count, pap_error *err)
{
    const bool binary = problem->model == PAP_MODEL_BINARY;
    size_t most = binary ? PAP_MAX_AXES : PAP_MAX_NORMALS;
    while (!fits(most, 2, problem->monotone))
        most--;
    if (!count)
        return pap_fail(err, PAP_EINPUT, "availability is empty. Give a chance for each statistic");
    if (count > most)
        return pap_fail(err, PAP_EINPUT,
                        "availability lists %zu statistics, and the most that fit is %zu %s ones%s",
                        count, most, models[problem->model],
                        binary && !problem->monotone ? "; more fit in a monotone test" : "");
    return PAP_OK;
}

static double item(const json_t *json, const char *key, size_t i)
{
    return json_number_value(json_array_get(json_object_get(json, key), i));
}

static pap_status check_length(const json_t *json, const char *key, size_t count, pap_error *err)
{
    const json_t *list = json_object_get(json, key);
    if (list && json_array_size(list) != count)
        return pap_fail(err, PAP_EINPUT,
                        "%s lists %zu, but availability lists %zu. Give one for each statistic",
                        key, json_array_size(list), count);
    return PAP_OK;
}

static void set_cuts(pap_cells *cells, const double *cuts, size_t levels)
{
    for (size_t a = 0; a < cells->axes; a++) {
        cells->cuts[a] = cuts;
        cells->levels[a] = levels;
    }
}

static pap_status read_binary(pap_arena *arena, const json_t *json, pap_problem *out,
                              pap_error *err)
{
    const json_t *prior = json_object_get(json, "prior");
    if (json_array_size(json_object_get(prior, "beta")) != 2)
        return pap_fail(err, PAP_EINPUT, "prior.beta must be two numbers, such as [1, 1]");
    out->beta[0] = item(prior, "beta", 0);
    out->beta[1] = item(prior, "beta", 1);
    out->null = pap_json_double(json, "null");
    double *cut = PAP_NEW(arena, double, 1);
    *cut = gsl_cdf_ugaussian_Qinv(out->null);
    set_cuts(&out->cells, cut, 2);
    return PAP_OK;
}

/* Cuts run evenly over four null standard deviations on each side. */
static pap_status read_grid(pap_arena *arena, const json_t *json, pap_problem *out, pap_error *err)
{
    static const size_t usual[PAP_MAX_NORMALS] = {40, 40, 24, 16, 10};
    const size_t n = out->cells.axes;
    const size_t steps =
        json_object_get(json, "steps") ? pap_json_count(json, "steps") : usual[n - 1];
    size_t most = PAP_MAX_STEPS;
    while (!fits(n, most, out->monotone))
        most--;
    if (steps > most)
        return pap_fail(err, PAP_EINPUT,
                        "steps is %zu, and the most that fit is %zu when availability lists %zu",
                        steps, most, n);
    double *cuts = PAP_NEW(arena, double, steps - 1);
    for (size_t i = 0; i < steps - 1; i++)
        cuts[i] = (8 * (double)i - 4 * (double)(steps - 2)) / (double)(steps - 2);
    set_cuts(&out->cells, cuts, steps);
    return PAP_OK;
}

static pap_status read_normal(pap_arena *arena, const json_t *json, pap_problem *out,
                              pap_error *err)
{
    const size_t n = out->cells.axes;
    const json_t *null = json_object_get(json, "null_covariance");
    if (read_grid(arena, json, out, err) != PAP_OK ||
        check_length(json, "mean", n, err) != PAP_OK ||
        (null &&
         pap_covariance_read(null, n, "null_covariance", out->null_correlation, err) != PAP_OK) ||
        pap_covariance_read(json_object_get(json, "covariance"), n, "covariance", out->covariance,
                            err) != PAP_OK)
        return PAP_EINPUT;
    pap_covariance_standardize(out->null_correlation, n, out->scale);
    pap_covariance_rescale(out->covariance, n, out->scale);
    for (size_t a = 0; a < n; a++) {
        const double deviation = sqrt(out->covariance[a * n + a]);
        out->mean[a] = item(json, "mean", a) / out->scale[a];
        if (!(fabs(out->mean[a]) < 1e6 && deviation > 1e-6 && deviation < 1e6))
            return pap_fail(err, PAP_EINPUT,
                            "the mean or spread of %s is a million times out of scale with "
                            "null_covariance. Give all three in the same units",
                            out->names[a]);
    }
    const bool null_fits = pap_cells_tractable(&out->cells, out->null_correlation);
    if (!null_fits || !pap_cells_tractable(&out->cells, out->covariance))
        return pap_fail(err, PAP_EINPUT,
                        "%s is too nearly singular to integrate over %zu statistics. Drop one that "
                        "the others nearly determine, or lower steps",
                        null_fits ? "covariance" : "null_covariance", n);
    return PAP_OK;
}

pap_status pap_problem_read(pap_arena *arena, json_t *json, pap_problem *out, pap_error *err)
{
    if (pap_options_apply(pap_problem_options, NULL, "", json, err) != PAP_OK)
        return PAP_EINPUT;
    const size_t n = json_array_size(json_object_get(json, "availability"));
    *out = (pap_problem){.model = (pap_statistic_model)pap_option_choice(json, "model", models),
                         .monotone = pap_json_flag(json, "monotone"),
                         .alpha = pap_json_double(json, "alpha"),
                         .cells.axes = n};
    if (check_count(out, n, err) != PAP_OK || check_keys(json, out->model, err) != PAP_OK ||
        check_length(json, "names", n, err) != PAP_OK)
        return PAP_EINPUT;
    for (size_t a = 0; a < n; a++) {
        const char *name = json_string_value(json_array_get(json_object_get(json, "names"), a));
        out->names[a] = name ? name : pap_arena_printf(arena, "x%zu", a + 1);
        out->availability[a] = item(json, "availability", a);
        out->null_correlation[a * n + a] = 1;
    }
    return (out->model == PAP_MODEL_BINARY ? read_binary : read_normal)(arena, json, out, err);
}
