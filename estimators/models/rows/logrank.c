#include "estimators/models/groups/arms.h"
#include "estimators/models/likelihood/setup.h"
#include "estimators/survival/curves.h"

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

const pap_model_type pap_model_logrank = {
    .name = "logrank",
    .outputs = PAP_OUTPUTS(&pap_output_events),
    .help = "the log-rank test that arms have the same hazard",
    PAP_TEST_MODEL_TYPE,
    .formula_parts = PAP_FORMULA_SURVIVAL | PAP_FORMULA_STRATA,
    .resolve = pap_one_column_resolve,
    .promise = pap_censoring_promise,
    .law = PAP_LAW_HAZARD,
    .fit = fit_logrank};
