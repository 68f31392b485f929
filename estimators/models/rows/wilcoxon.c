#include "estimators/classical/ranks.h"
#include "estimators/models/groups/arms.h"

static pap_status fit_wilcoxon(const pap_model_job *job, pap_model_fit *fit, pap_error *err)
{
    (void)err;
    const pap_model_sample *sample = job->sample;
    if (!pap_sample_regressor(sample)) {
        pap_fit_take_test(fit, pap_signed_rank_test(sample->y, sample->n), "every outcome is 0");
        return PAP_OK;
    }
    const pap_grouping arms = pap_fit_arms(fit);
    if (!fit->cause)
        pap_fit_take_test(fit, pap_rank_sum_test(sample->y, arms.codes, arms.count, sample->n),
                          "every row has the same outcome");
    return PAP_OK;
}

const pap_model_type pap_model_wilcoxon = {
    .name = "wilcoxon",
    .help = "Wilcoxon's rank-sum or signed-rank test, or Kruskal and Wallis's for more arms",
    PAP_TEST_MODEL_TYPE,
    .resolve = pap_one_column_or_none_resolve,
    .fit = fit_wilcoxon};
