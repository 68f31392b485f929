#include "estimators/learners/trees/forest_learner.h"

static const pap_option options[] = {PAP_FOREST_OPTIONS("500", "50"), {0}};

static pap_status predict(const pap_training *training, const pap_query *query, pap_error *err)
{
    (void)err;
    pap_forest_predict(training, query, true);
    return PAP_OK;
}

const pap_learner pap_learner_causal_forest = {
    .name = "causal_forest",
    .help = "an honest forest, whose trees split on some rows and take their means from others",
    .options = options,
    .version = 1,
    .prepare = pap_forest_prepare,
    .predict = predict,
};
