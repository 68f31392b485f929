#include "estimators/classical/risk_difference.h"
#include "estimators/models/groups/arms.h"
#include "estimators/models/groups/own_scale.h"
#include "estimators/models/likelihood/setup.h"
#include "estimators/numeric/student.h"

static pap_risk_difference against_reference(pap_model_fit *fit, size_t level, pap_grouping strata)
{
    const pap_model_sample *sample = fit->sample;
    const pap_values *arm = pap_sample_regressor(sample);
    pap_arena arena = {0};
    uint32_t *arms = PAP_NEW(&arena, uint32_t, sample->n),
             *outcomes = PAP_NEW(&arena, uint32_t, sample->n);
    uint32_t *cells = PAP_NEW(&arena, uint32_t, sample->n);
    size_t n = 0;
    for (size_t i = 0; i < sample->n; i++) {
        arms[n] = arm->levels.codes[i] == level;
        outcomes[n] = sample->y[i] != 0;
        cells[n] = strata.codes ? strata.codes[i] : 0;
        n += arms[n] || arm->levels.codes[i] == arm->reference;
    }
    const pap_risk_difference difference = pap_risk_difference_of(
        &fit->arena, &(pap_classified){n, arms, outcomes, 2, 2, cells, strata.count});
    pap_arena_free(&arena);
    return difference;
}

static pap_status fit_risk_difference(const pap_model_job *job, pap_model_fit *fit, pap_error *err)
{
    if (pap_values_require(job->sample, 0, PAP_ZERO_OR_ONE, "outcome", err) != PAP_OK)
        return PAP_EINPUT;
    const size_t count = pap_fit_arms(fit).count - 1;
    if (fit->cause)
        return PAP_OK;
    const pap_values *arm = pap_sample_regressor(job->sample);
    const pap_grouping strata = pap_sample_strata(&fit->arena, job->sample);
    pap_risk_difference *differences = PAP_NEW(&fit->arena, pap_risk_difference, count);
    double *covariance = PAP_NEW(&fit->arena, double, (count * count));
    for (size_t j = 0; j < count; j++) {
        const size_t level = j + (j >= arm->reference);
        differences[j] = against_reference(fit, level, strata);
        const double estimate = differences[j].estimate;
        pap_fit_add(fit, arm->name, arm->labels[level], estimate)->cause =
            isnan(estimate) ? "no stratum has both that arm and the reference" : NULL;
        const double error =
            isnan(estimate) ? NAN : pap_risk_difference_error(&differences[j], estimate);
        for (size_t k = 0; k < count; k++)
            covariance[j * count + k] = j == k ? error * error : NAN;
    }
    fit->covariance = covariance;
    fit->state = differences;
    return PAP_OK;
}

/* No data are at odds with a difference that they show exactly, and all are with one beyond ±1. */
static double score_at(const void *context, double null)
{
    const pap_risk_difference *difference = context;
    const double gap = difference->estimate - null;
    return gap == 0 ? 0 : gap / pap_risk_difference_error(difference, fmax(-1, fmin(null, 1)));
}

static pap_status infer(const pap_model_fit *fit, const pap_hypothesis *hypothesis,
                        const pap_term_estimate *estimate, pap_finding *finding, pap_error *err)
{
    (void)err;
    const size_t j = pap_lone_coefficient(fit, hypothesis, estimate);
    if (j == fit->count)
        return PAP_OK;
    const pap_risk_difference *difference = (const pap_risk_difference *)fit->state + j;
    json_object_del(finding->details, "reason");
    pap_finding_retest(finding, fit, hypothesis, (pap_own_statistic){score_at, difference});
    pap_risk_difference_interval(
        difference, pap_student_critical(pap_hypothesis_tail(hypothesis), INFINITY), finding->ci);
    return PAP_OK;
}

const pap_model_type pap_model_risk_difference = {
    .name = "risk_difference",
    .help = "each arm's risk less the reference's, with Miettinen and Nurminen's test and interval",
    .has_formula = true,
    .formula_parts = PAP_FORMULA_EFFECTS,
    .categorical = true,
    .law = PAP_LAW_RISK,
    .clusters = PAP_CLUSTERS_REFUSED,
    .resolve = pap_one_column_resolve,
    .fit = fit_risk_difference,
    .infer = infer};
