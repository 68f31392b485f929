/* The last step of every regression: the slope of one residual on another, perhaps instrumented. */
#ifndef PAP_SLOPE_H
#define PAP_SLOPE_H

#include "estimators/regression/regression.h"

/* Residuals of the outcome, of the exposure, and of its instrument, which may be the exposure. */
typedef struct {
    const double *outcome, *exposure, *instrument;
} pap_residuals;

/* Sets the fit's estimate. The piece has `basis` with the instrument added. */
pap_piece pap_slope(pap_regression *model, const pap_basis *basis, const pap_residuals *residuals,
                    pap_fit *fit);

/* 1, or -1 if the exposure is lower among the treated. */
double pap_slope_direction(pap_regression *model, const pap_basis *basis, const double *exposure);

/* Gives the fit its guard, if it is redrawn and has no instrument but the treatment. */
void pap_slope_guard(pap_regression *model, const pap_basis *basis, const pap_residuals *residuals,
                     pap_fit *fit);

/* Reports the piece's sandwich, of the kind that `se` asks for. */
void pap_slope_report(pap_regression *model, const pap_piece *piece, pap_fit *fit);

/* Sets residuals->instrument to the fit of its exposure on the `instruments`, which are residuals
 * too and are overwritten, and reports their strength and, if guarded, their test. Instruments with
 * none are bad input. */
PAP_MUST_USE pap_status pap_first_stage(pap_regression *model, const pap_basis *basis,
                                        double *const *instruments, size_t count,
                                        pap_residuals *residuals, pap_fit *fit, pap_error *err);

/* The residuals of the outcome. */
double *pap_outcome_residuals(pap_regression *model, const pap_basis *basis);

#endif
