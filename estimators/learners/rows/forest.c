#include "estimators/learners/trees/forest_learner.h"

static const pap_option options[] = {PAP_FOREST_OPTIONS("200", "63"), {0}};

static pap_status predict(const pap_training *training, const pap_query *query, pap_error *err)
{
    (void)err;
    pap_forest_predict(training, query, false);
    return PAP_OK;
}

const pap_learner pap_learner_forest = {
    .name = "forest",
    .help = "a random forest, smoothed as its out-of-bag error suggests",
    .options = options,
    .version = 1,
    .prepare = pap_forest_prepare,
    .predict = predict,
};
