/* What builds a sample's categories and clusters. sample.h declares the rest of groups.c. */
#ifndef PAP_MODEL_GROUPS_H
#define PAP_MODEL_GROUPS_H

#include "estimators/models/formula/sample.h"
#include "estimators/regression/sandwich.h"

/* The groups of `from` that these rows have, in their order, or with `sort` by value if all their
 * labels are numbers. Too many to be regressors are left unsorted. `labels` may be NULL without
 * `sort`. The result may borrow the codes. */
pap_values pap_values_of_codes(pap_arena *arena, pap_grouping from, const char *const *labels,
                               const uint32_t *rows, size_t n, bool sort);

bool pap_label_number(const char *label, double *out);

/* For the sandwich, from up to two ways of clustering n rows; with none, each row is a cluster. */
pap_clusterings pap_clusterings_of(pap_arena *arena, const pap_grouping *clusters, size_t ways,
                                   size_t n);

/* The sample's rows in the model's own clusters; of two ways, that which has the fewer. */
pap_layout pap_model_sample_layout(pap_arena *arena, const pap_model_sample *sample);

/* Whether rising rows are 0 to n - 1, so that their values need no gathering. */
static inline bool pap_rows_lead(const uint32_t *rows, size_t n)
{
    return !n || rows[n - 1] == n - 1;
}

#endif
