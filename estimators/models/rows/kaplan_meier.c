#include "estimators/models/groups/arms.h"
#include "estimators/models/groups/survival_guard.h"
#include "estimators/models/likelihood/setup.h"
#include "estimators/survival/plot.h"

static const pap_option options[] = {{"horizon", PAP_OPTION_NUMBER,
                                      .help = "the time at which survival and rmst are read",
                                      .min = 0, .max = 1e12, .open = true},
                                     PAP_GUARD_OPTION,
                                     {0}};

enum { SURVIVAL, RESTRICTED_MEAN, MEDIAN, TERMS_AN_ARM };

static pap_status resolve(const pap_plan *plan, pap_model *model, pap_arena *arena,
                          const char *path, pap_error *err)
{
    pap_guard_by_default(model);
    return pap_one_column_or_none_resolve(plan, model, arena, path, err);
}

static void add_arm(pap_model_fit *fit, const char *label, const pap_survival_curve *curve,
                    pap_dense covariance)
{
    const double horizon = pap_json_double(fit->job->model->options, "horizon");
    const char *whose =
        label ? pap_arena_printf(&fit->arena, "the curve of %s", label) : "the curve";
    const pap_survival_summary at = pap_survival_at(curve, isnan(horizon) ? 0 : horizon);
    const char *cause =
        isnan(horizon) ? "the model has no \"horizon\""
        : isnan(at.survival)
            ? pap_arena_printf(&fit->arena, "%s ends at %.15g, above 0 and before the horizon",
                               whose, curve->time[curve->count - 1])
            : NULL;
    const size_t first = fit->count;
    pap_fit_add(fit, "survival", label, at.survival)->cause = cause;
    pap_fit_add(fit, "rmst", label, at.restricted_mean)->cause = cause;
    pap_coefficient *median = pap_fit_add(fit, "median", label, pap_survival_median(curve));
    median->has_no_error = true;
    if (isnan(median->estimate))
        median->cause = pap_arena_printf(&fit->arena, "%s never falls to a half", whose);
    if (cause)
        return;
    double *survival = pap_dense_row(covariance, first + SURVIVAL) + first;
    double *mean = pap_dense_row(covariance, first + RESTRICTED_MEAN) + first;
    survival[SURVIVAL] = at.survival_variance;
    mean[RESTRICTED_MEAN] = at.mean_variance;
    survival[RESTRICTED_MEAN] = mean[SURVIVAL] = at.covariance;
}

static const char *const *curve_names(pap_arena *arena, const pap_values *arm)
{
    const char **names = PAP_NEW(arena, const char *, arm->levels.count);
    for (size_t a = 0; a < arm->levels.count; a++) {
        const char *label = pap_column_value_label(arm->column, arm->labels[a]);
        names[a] = label ? label : arm->labels[a];
    }
    return names;
}

static pap_status fit_kaplan_meier(const pap_model_job *job, pap_model_fit *fit, pap_error *err)
{
    const pap_model_sample *sample = job->sample;
    if (pap_survival_require(sample, err) != PAP_OK)
        return PAP_EINPUT;
    const pap_values *arm = pap_sample_regressor(sample);
    const size_t arms = arm ? arm->levels.count : 1;
    if (arms > PAP_MAX_COMPARED_ARMS) {
        pap_fit_arms(fit);
        return PAP_OK;
    }
    const pap_follow_up follow_up = {sample->n, sample->y, sample->event,
                                     arm ? arm->levels.codes : NULL, arms};
    const pap_survival_curve *curves = pap_kaplan_meier(&fit->arena, &follow_up);
    const pap_dense covariance =
        pap_dense_new(&fit->arena, TERMS_AN_ARM * arms, TERMS_AN_ARM * arms);
    for (size_t a = 0; a < arms; a++)
        add_arm(fit, arm ? arm->labels[a] : NULL, &curves[a], covariance);
    fit->covariance = covariance.values;
    json_object_set_new(
        fit->details, "plot",
        pap_survival_plot(curves, arm ? curve_names(&fit->arena, arm) : (const char *[]){"All"},
                          arms, sample->values->name,
                          pap_json_double(job->model->options, "horizon")));
    return PAP_OK;
}

/* Guards the difference between two arms in one measure, or their ratio if it is tested against 1.
 */
static pap_status infer(const pap_model_fit *fit, const pap_hypothesis *hypothesis,
                        const pap_term_estimate *estimate, pap_finding *finding, pap_error *err)
{
    (void)err;
    const bool in_logs = hypothesis->term.exponentiate;
    size_t sides[2] = {fit->count, fit->count}, used = 0;
    for (size_t j = 0; estimate->q == 1 && j < fit->count; j++) {
        const double slope = estimate->gradients[j] * (in_logs ? fit->coefficients[j].estimate : 1);
        used += estimate->gradients[j] != 0;
        if (fabs(fabs(slope) - 1) < 1e-9)
            sides[slope < 0] = j;
    }
    const size_t measure = sides[0] % TERMS_AN_ARM;
    if (used != 2 || sides[0] == fit->count || sides[1] == fit->count ||
        measure != sides[1] % TERMS_AN_ARM || measure == MEDIAN ||
        (in_logs && hypothesis->null != 0))
        return PAP_OK;
    const pap_survival_contrast contrast = {
        measure == SURVIVAL ? PAP_COMPARE_SURVIVAL : PAP_COMPARE_RESTRICTED_MEANS,
        sides[0] / TERMS_AN_ARM, sides[1] / TERMS_AN_ARM,
        pap_json_double(fit->job->model->options, "horizon"), hypothesis->null};
    pap_guard_survival(fit, hypothesis, &contrast, finding);
    return PAP_OK;
}

const pap_model_type pap_model_kaplan_meier = {
    .name = "kaplan_meier",
    .outputs = PAP_OUTPUTS(&pap_output_curves),
    .help = "Kaplan and Meier's curves: each arm's survival, rmst and median",
    .options = options,
    .has_formula = true,
    .formula_parts = PAP_FORMULA_SURVIVAL,
    .categorical = true,
    .own_names = true,
    .clusters = PAP_CLUSTERS_REFUSED,
    .resolve = resolve,
    .promise = pap_censoring_promise,
    .law = PAP_LAW_HAZARD,
    .fit = fit_kaplan_meier,
    .infer = infer};
