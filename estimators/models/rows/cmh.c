#include "estimators/models/groups/arms.h"

enum { MOST_DEGREES_OF_FREEDOM = 1000 };

static pap_status fit_cmh(const pap_model_job *job, pap_model_fit *fit, pap_error *err)
{
    (void)job;
    (void)err;
    const pap_classified data = pap_fit_classify(fit);
    if (!fit->cause && (data.arms - 1) * (data.outcomes - 1) > MOST_DEGREES_OF_FREEDOM)
        fit->cause = pap_arena_printf(&fit->arena, "the table has more than %d degrees of freedom",
                                      MOST_DEGREES_OF_FREEDOM);
    if (!fit->cause)
        pap_fit_take_test(fit, pap_mantel_haenszel_test(&data),
                          "no stratum has two arms and two outcomes");
    return PAP_OK;
}

const pap_model_type pap_model_cmh = {
    .name = "cmh",
    .help = "the Cochran-Mantel-Haenszel test of a table of outcomes by arm, within strata",
    PAP_TEST_MODEL_TYPE,
    .formula_parts = PAP_FORMULA_EFFECTS,
    .outcome = PAP_OUTCOME_CATEGORY,
    .resolve = pap_one_column_resolve,
    .law = PAP_LAW_RISK,
    .fit = fit_cmh};
