#include "estimators/models/groups/arms.h"
#include "estimators/models/groups/survival_guard.h"
#include "estimators/models/likelihood/setup.h"
#include "estimators/survival/curves.h"

static const pap_option options[] = {PAP_GUARD_OPTION, {0}};

static pap_status resolve(const pap_plan *plan, pap_model *model, pap_arena *arena,
                          const char *path, pap_error *err)
{
    pap_guard_by_default(model);
    return pap_one_column_resolve(plan, model, arena, path, err);
}

static pap_status fit_logrank(const pap_model_job *job, pap_model_fit *fit, pap_error *err)
{
    if (pap_survival_require(job->sample, err) != PAP_OK)
        return PAP_EINPUT;
    const pap_grouping arms = pap_fit_arms(fit);
    const pap_follow_up follow_up = pap_sample_follow_up(&fit->arena, job->sample);
    if (!fit->cause && pap_fit_count_events(fit))
        pap_fit_take_test(fit, pap_logrank(&follow_up, arms.codes, arms.count),
                          "no event has two arms at risk in its stratum");
    return PAP_OK;
}

static pap_status infer(const pap_model_fit *fit, const pap_hypothesis *hypothesis,
                        const pap_term_estimate *estimate, pap_finding *finding, pap_error *err)
{
    (void)estimate;
    (void)err;
    const pap_values *arm = pap_sample_regressor(fit->sample);
    if (arm->levels.count == 2)
        pap_guard_survival(fit, hypothesis,
                           &(pap_survival_contrast){PAP_COMPARE_HAZARDS, 1 - arm->reference,
                                                    arm->reference, .horizon = INFINITY},
                           finding);
    return PAP_OK;
}

const pap_model_type pap_model_logrank = {
    .name = "logrank",
    .outputs = PAP_OUTPUTS(&pap_output_events),
    .help = "the log-rank test that arms have the same hazard",
    PAP_TEST_MODEL_TYPE,
    .formula_parts = PAP_FORMULA_SURVIVAL | PAP_FORMULA_STRATA,
    .options = options,
    .resolve = resolve,
    .promise = pap_censoring_promise,
    .law = PAP_LAW_HAZARD,
    .fit = fit_logrank,
    .infer = infer};
