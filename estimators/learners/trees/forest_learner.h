/* What the rows of the two forests share. */
#ifndef PAP_FOREST_LEARNER_H
#define PAP_FOREST_LEARNER_H

#include "estimators/learners/learner.h"

#define PAP_FOREST_OPTIONS(TREES, PERCENT)                                                         \
    {"trees",  PAP_OPTION_INTEGER, "how many trees to average", .fallback = (TREES),               \
     .min = 1, .max = 10000},                                                                      \
        {"min_leaf",      PAP_OPTION_INTEGER, "the fewest rows in a leaf",                         \
         .fallback = "5", .min = 1,           .max = 1000000},                                     \
        {"features",                                                                               \
         PAP_OPTION_INTEGER,                                                                       \
         "columns tried at each split, or all if there are fewer",                                 \
         .fallback = "\"auto\"",                                                                   \
         .min = 1,                                                                                 \
         .max = 100000,                                                                            \
         .choices = PAP_CHOICES("auto")},                                                          \
    {                                                                                              \
        "percent", PAP_OPTION_INTEGER, "the share of the clusters on which each tree grows",       \
            .fallback = (PERCENT), .min = 1, .max = 90                                             \
    }

const void *pap_forest_prepare(const pap_covariates *covariates, pap_arena *arena);
void pap_forest_predict(const pap_training *training, const pap_query *query, bool honest);

#endif
