#include "estimators/learners/trees/boost.h"
#include "estimators/learners/trees/training.h"

static const pap_option options[] = {
    {"rounds", PAP_OPTION_INTEGER, "how many trees to add; auto stops by cross-validation",
     .fallback = "\"auto\"", .min = 1, .max = 10000, .choices = PAP_CHOICES("auto")},
    {"rate", PAP_OPTION_NUMBER, "the share of each tree's fit that is taken", .fallback = "0.1",
     .min = 0.0001, .max = 1},
    {"leaves", PAP_OPTION_INTEGER, "the most leaves of a tree; auto goes by the number of rows",
     .fallback = "\"auto\"", .min = 2, .max = 256, .choices = PAP_CHOICES("auto")},
    {"min_leaf", PAP_OPTION_INTEGER, "the fewest rows in a leaf", .fallback = "10", .min = 1,
     .max = 1000000},
    {0}};

static const void *prepare(const pap_covariates *covariates, pap_arena *arena)
{
    return pap_tree_prepare(covariates, pap_boost_height(covariates->layout->rows), true, arena);
}

static pap_status predict(const pap_training *training, const pap_query *query, pap_error *err)
{
    (void)err;
    const pap_boost_options chosen = {.rounds = pap_json_count(training->options, "rounds"),
                                      .leaves = pap_json_count(training->options, "leaves"),
                                      .min_leaf = pap_json_count(training->options, "min_leaf"),
                                      .rate = pap_json_double(training->options, "rate"),
                                      .shortlists =
                                          pap_json_count(training->options, "version") > 1};
    const pap_tree_task task = pap_tree_task_open(training, query);
    pap_boost_fit(&task, &chosen);
    pap_tree_task_close(training, &task);
    return PAP_OK;
}

const pap_learner pap_learner_boost = {
    .name = "boost",
    .help = "gradient-boosted trees",
    .options = options,
    .version = 2,
    .prepare = prepare,
    .predict = predict,
};
