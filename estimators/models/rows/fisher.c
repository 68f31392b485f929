#include "estimators/models/groups/arms.h"

static pap_status fit_fisher(const pap_model_job *job, pap_model_fit *fit, pap_error *err)
{
    (void)job;
    (void)err;
    const pap_classified data = pap_fit_classify(fit);
    if (!fit->cause)
        pap_fit_take_test(
            fit, pap_fisher_test(pap_contingency_table(&fit->arena, &data, NULL, data.rows)),
            "the tables with these margins are too many to sum; a chisq model serves "
            "a table so large");
    return PAP_OK;
}

const pap_model_type pap_model_fisher = {.name = "fisher",
                                         .help =
                                             "Fisher's exact test of a table of outcomes by arm",
                                         PAP_TEST_MODEL_TYPE,
                                         .outcome = PAP_OUTCOME_CATEGORY,
                                         .resolve = pap_one_column_resolve,
                                         .law = PAP_LAW_RISK,
                                         .fit = fit_fisher};
