#include "estimators/design/uses.h"
#include "estimators/discontinuity/discontinuity.h"
#include "estimators/models/formula/covariates.h"
#include "estimators/models/groups/arms.h"
#include "estimators/models/outputs.h"
#include "estimators/models/terms/term.h"

static const pap_option options[] = {
    {"cutoff", PAP_OPTION_NUMBER,
     .help = "the value of the running variable from which units are treated", .fallback = "0",
     .min = -1e100, .max = 1e100},
    {"bandwidth", PAP_OPTION_NUMBER,
     .help = "how far from the cutoff rows count; by default that of least mean squared error",
     .min = 0, .max = 1e100, .open = true},
    {"takeup", PAP_OPTION_TEXT, .help = "for a fuzzy design, the column that says who was treated"},
    {"covariates", PAP_OPTION_COLUMNS, .help = "columns that treatment cannot have changed"},
    {0}};

static const char *bandwidth_words(pap_arena *arena, const pap_finding *finding)
{
    const json_t *within = json_object_get(finding->details, "n_within");
    return pap_arena_printf(
        arena,
        "it uses %.0f rows below the cutoff and %.0f above, within %.4g; its p and interval are "
        "those of the bias-corrected estimate, %.4g",
        json_number_value(json_array_get(within, 0)), json_number_value(json_array_get(within, 1)),
        pap_json_double(finding->details, "bandwidth"),
        pap_json_double(json_object_get(finding->details, "corrected"), "estimate"));
}

static const char *takeup_words(pap_arena *arena, const pap_finding *finding)
{
    return pap_arena_printf(arena, "take-up jumps by %.3g at the cutoff",
                            pap_json_double(finding->details, "first_stage"));
}

static const pap_method_output bandwidth_output = {
    {"bandwidth", "bias_bandwidth", "n_within", "corrected"}, bandwidth_words};
static const pap_method_output takeup_output = {{"first_stage"}, takeup_words};

static pap_status resolve(const pap_plan *plan, pap_model *model, pap_arena *arena,
                          const char *path, pap_error *err)
{
    if (model->fills_gaps || model->imputations)
        return pap_fail(err, PAP_EINPUT,
                        "%s.missing: a model of type rd drops incomplete rows. Remove this key",
                        path);
    if (pap_json_text(model->options, "takeup"))
        pap_model_reads_column(arena, model, pap_json_text(model->options, "takeup"),
                               PAP_USE_OTHER | PAP_WANT_NUMBERS);
    return pap_one_column_resolve(plan, model, arena, path, err);
}

static void promise(const pap_plan *plan, const pap_model *model, pap_promise *out)
{
    (void)plan;
    pap_promise_assume(out, PAP_ASSUME_CONTINUITY);
    if (json_object_get(model->options, "takeup"))
        pap_promise_assume(out, PAP_ASSUME_EXCLUSION);
}

static pap_status check_running(const pap_model_sample *sample, double cutoff, pap_error *err)
{
    const pap_values *running = pap_sample_regressor(sample);
    if (!running->numbers)
        return pap_fail_at(
            err, PAP_EINPUT, PAP_AT(.path = sample->model->path, .column = running->name),
            "the running variable %s is a category. Give a column of numbers", running->name);
    double least = INFINITY, most = -INFINITY;
    for (size_t i = 0; i < sample->n; i++) {
        least = running->numbers[i] < least ? running->numbers[i] : least;
        most = running->numbers[i] > most ? running->numbers[i] : most;
    }
    if (least < cutoff && cutoff < most)
        return PAP_OK;
    return pap_fail_at(
        err, PAP_EINPUT, PAP_AT(.path = sample->model->path, .column = running->name),
        "the cutoff %.15g is not inside the range of %s, which is %.15g to %.15g. Give "
        "\"cutoff\" in that column's units",
        cutoff, running->name, least, most);
}

static void report_jump(pap_model_fit *fit, const pap_jump *jump, pap_bandwidths bandwidths)
{
    fit->coefficients->estimate = jump->estimate;
    fit->covariance = &jump->variance;
    fit->state = jump;
    json_object_update_new(fit->details,
                           json_pack("{s{so so} sf sf s[II]}", "corrected", "estimate",
                                     pap_json_number(jump->corrected), "se",
                                     pap_json_number(sqrt(jump->corrected_variance)), "bandwidth",
                                     bandwidths.main, "bias_bandwidth", bandwidths.bias, "n_within",
                                     (json_int_t)jump->within[PAP_LEFT],
                                     (json_int_t)jump->within[PAP_RIGHT]));
    if (!isnan(jump->first_stage))
        json_object_set_new(fit->details, "first_stage", pap_json_number(jump->first_stage));
}

static pap_status fit_rd(const pap_model_job *job, pap_model_fit *fit, pap_error *err)
{
    const double cutoff = pap_json_double(job->model->options, "cutoff");
    const double given = pap_json_double(job->model->options, "bandwidth");
    pap_covariate_columns covariates;
    pap_fit_add(fit, "effect", NULL, NAN);
    const pap_status status =
        pap_fit_drop_incomplete(fit, PAP_CHOICES("takeup", "covariates"), err);
    if (status != PAP_OK || fit->cause)
        return status;
    const pap_model_sample *sample = fit->sample;
    if (check_running(sample, cutoff, err) != PAP_OK ||
        pap_fit_covariates(fit, &covariates, err) != PAP_OK)
        return PAP_EINPUT;
    const pap_values *running = pap_sample_regressor(sample);
    const pap_side all = {sample->n,
                          NULL,
                          running->numbers,
                          sample->y,
                          pap_fit_option_column(fit, "takeup"),
                          covariates.columns,
                          covariates.count,
                          sample->cluster_count ? sample->clusters->codes : NULL,
                          sample->clusters->count};
    pap_side sides[PAP_SIDES];
    pap_sides_split(&fit->arena, &all, cutoff, sides);
    const pap_bandwidths bandwidths =
        isnan(given) ? pap_bandwidths_optimal(sides) : (pap_bandwidths){given, given};
    if (!(bandwidths.main > 0)) {
        fit->cause =
            "too few rows, values or clusters are near the cutoff to choose a bandwidth, or the "
            "outcome is constant there; the plan may give a \"bandwidth\"";
        return PAP_OK;
    }
    pap_jump *jump = PAP_NEW(&fit->arena, pap_jump, 1);
    *jump = pap_jump_estimate(&fit->arena, sides, bandwidths);
    fit->cause = jump->cause;
    if (fit->cause)
        return PAP_OK;
    report_jump(fit, jump, bandwidths);
    json_object_set_new(
        fit->details, "plot",
        pap_jump_plot(sides, cutoff, bandwidths.main, running->name, sample->values->name));
    return PAP_OK;
}

/* The estimate and its error stay the conventional ones; the test is of the corrected term. */
static pap_status infer(const pap_model_fit *fit, const pap_hypothesis *tested,
                        const pap_term_estimate *estimate, pap_finding *finding, pap_error *err)
{
    (void)err;
    const pap_jump *jump = fit->state;
    const double slope = *estimate->gradients;
    double value = *estimate->values + slope * (jump->corrected - jump->estimate);
    double variance = slope * slope * jump->corrected_variance;
    pap_term_estimate corrected = *estimate;
    corrected.values = &value;
    corrected.covariance = &variance;
    pap_finding robust = *finding;
    robust.p = robust.z = robust.ci[0] = robust.ci[1] = NAN;
    json_object_del(robust.details, "statistic");
    pap_term_infer(&corrected, pap_plan_hypothesis(fit->sample->frame->plan, tested->id), &robust);
    robust.estimate = finding->estimate;
    robust.se = finding->se;
    *finding = robust;
    return PAP_OK;
}

const pap_model_type pap_model_rd = {
    .name = "rd",
    .help = "regression discontinuity: the `effect` at a cutoff of a running variable",
    .options = options,
    .outputs = PAP_OUTPUTS(&bandwidth_output, &takeup_output, &pap_output_curves),
    .has_formula = true,
    .own_names = true,
    .clusters = PAP_CLUSTERS_ONE_WAY,
    .resolve = resolve,
    .promise = promise,
    .fit = fit_rd,
    .infer = infer};
