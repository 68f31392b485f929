#include "estimators/learners/trees/forest_learner.h"

#include "estimators/learners/trees/forest.h"
#include "estimators/learners/trees/training.h"

const void *pap_forest_prepare(const pap_covariates *covariates, pap_arena *arena)
{
    return pap_tree_prepare(covariates, PAP_MOST_BINS, false, arena);
}

void pap_forest_predict(const pap_training *training, const pap_query *query, bool honest)
{
    const pap_forest_options chosen = {.trees = pap_json_count(training->options, "trees"),
                                       .min_leaf = pap_json_count(training->options, "min_leaf"),
                                       .features = pap_json_count(training->options, "features"),
                                       .percent =
                                           (uint32_t)pap_json_count(training->options, "percent"),
                                       .honest = honest};
    const pap_tree_task task = pap_tree_task_open(training, query);
    pap_forest_fit(&task, &chosen);
    pap_tree_task_close(training, &task);
}
