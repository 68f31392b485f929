/* One sequence of boosted trees. */
#ifndef PAP_BOOSTER_H
#define PAP_BOOSTER_H

#include "estimators/learners/trees/task.h"

typedef struct {
    size_t rounds; /* 0 stops where the cross-validated error is least */
    size_t leaves; /* 0 chooses by the number of rows */
    size_t min_leaf;
    double rate;
    bool shortlists; /* among many columns, most trees try only those that have been of use */
} pap_boost_options;

typedef struct pap_booster pap_booster;

/* Trains on the rows i for which parts[i] is not `held`; on all if `parts` is NULL. The data has a
 * positive scale, and `options` has its leaves. Borrows everything. */
pap_booster *pap_booster_new(const pap_tree_task *task, const pap_tree_data *data,
                             const pap_boost_options *options, const uint8_t *parts, size_t held);
void pap_booster_free(pap_booster *booster);

void pap_booster_advance(pap_booster *booster, size_t rounds);

/* The present prediction of z for a target or a held row. */
double pap_booster_predict(const pap_booster *booster, uint32_t row);

#endif
