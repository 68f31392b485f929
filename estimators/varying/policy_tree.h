/* The tree of depth 1 or 2 whose treated units have the largest sum of rewards, by an exact search.
 */
#ifndef PAP_POLICY_TREE_H
#define PAP_POLICY_TREE_H

#include "base/json.h"
#include "base/pool.h"
#include "estimators/design/features.h"

/* A covariate as the search sees it. */
typedef struct {
    const pap_feature *feature;
    const uint32_t
        *rank; /* of each unit: its value's place among the distinct ones, or its level */
    size_t ranks;
} pap_policy_column;

typedef struct {
    const uint32_t *rows; /* each unit's, in the table */
    size_t units;
    const int64_t *rewards; /* in fixed point, so that sums are exact and ties are true ties */
    const pap_policy_column *columns;
    size_t column_count;
    pap_pool *pool;
} pap_policy_problem;

typedef struct pap_policy {
    const pap_policy_column *column; /* NULL in a leaf */
    uint32_t rank; /* units of at most this rank, or of this level, go to `then` */
    const struct pap_policy *then, *otherwise;
    uint32_t example; /* a unit of that rank */
    bool treat;
    size_t count;
    int64_t reward;
} pap_policy;

/* `rewards` has a finite value for each of `rows`. */
pap_policy_problem pap_policy_problem_of(pap_arena *arena, const pap_features *features,
                                         const uint32_t *rows, const double *rewards, size_t count,
                                         pap_pool *pool);

/* For some of the problem's units. Of equally good trees it gives the shallowest, and then the
 * first by column and value. */
const pap_policy *pap_policy_search(pap_arena *arena, const pap_policy_problem *problem,
                                    const uint32_t *units, size_t count, size_t depth);

bool pap_policy_treats(const pap_policy *policy, uint32_t unit);
json_t *pap_policy_json(const pap_policy *policy, const pap_policy_problem *problem);

/* "age is at most 30", from a node of that JSON which is no leaf. */
const char *pap_policy_question(pap_arena *arena, const json_t *node);

#endif
