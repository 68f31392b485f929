/* From an adjustment to the estimate, its standard error and its scores: docs/crossfit.md. */
#ifndef PAP_CROSSFIT_EFFECT_H
#define PAP_CROSSFIT_EFFECT_H

#include "estimators/crossfit/cells.h"

/* Fills the fit's numbers, its details, and its scores if they are wanted. */
void pap_effect_report(const pap_job *job, const pap_fold_cells *cells, const double *phi,
                       pap_fit *fit);

/* A row's score, given its outcome less its adjustment. The estimate is their mean. */
double pap_effect_score(const pap_fold_cells *cells, uint32_t row, double adjusted);

#endif
