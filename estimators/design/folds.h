/* Folds, which depend on labels and a seed alone. */
#ifndef PAP_FOLDS_H
#define PAP_FOLDS_H

#include "estimators/design/layout.h"

/* The most clusters that "all" leaves out one at a time. */
enum { PAP_MAX_LEFT_OUT = 1000 };

/* All rows of a cluster are in one fold. A fold may be empty. */
typedef struct {
    size_t count;
    const uint32_t *of_row; /* from 0 */
} pap_folds;

/* The plan's folds for these units: its fold file, or "all", or a draw from `seed`. */
PAP_MUST_USE pap_status pap_folds_build(const pap_plan *plan, const pap_layout *layout,
                                        const pap_digest *seed, pap_pool *pool, pap_arena *arena,
                                        pap_folds *out, pap_error *err);

/* The folds of the rows that are `inside`, which are whole clusters, as if there were no others. */
const pap_folds *pap_folds_of_part(const pap_plan *plan, const pap_layout *layout,
                                   const pap_digest *seed, const pap_folds *whole,
                                   const bool *inside, pap_arena *arena);

/* Whether a draw for these units deals whole blocks to the folds, rather than clusters. */
bool pap_folds_keep_blocks(const pap_plan *plan, const pap_layout *layout);

/* Checks the plan's fold file, if it has one, as far as that can be done without the data. */
PAP_MUST_USE pap_status pap_folds_check_file(const pap_plan *plan, pap_error *err);

/* Whether any block lies in more than one fold. */
bool pap_folds_split_blocks(const pap_layout *layout, const pap_folds *folds);

#endif
