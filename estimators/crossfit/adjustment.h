/* The adjustment phi: each row's prediction from models that never saw its fold. */
#ifndef PAP_ADJUSTMENT_H
#define PAP_ADJUSTMENT_H

#include "estimators/crossfit/cells.h"
#include "estimators/learners/trainer.h"

/* Adds to phi[t], zeroed, at the summed rows. The jobs differ in nothing but their outcomes'
 * values, and are at most PAP_MAX_TARGETS. */
PAP_MUST_USE pap_status pap_adjustment_fit(const pap_prepared_learner *prepared,
                                           const pap_fold_cells *cells, const pap_job *const *jobs,
                                           size_t count, double *const *phi, pap_error *err);

#endif
