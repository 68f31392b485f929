/* Ridge regression on standardised columns, by Lanczos iteration. One Krylov space serves every
 * penalty (Frommer and Maass 1999), and needs only products with G, so wide data is no harder. */
#ifndef PAP_LINEAR_RIDGE_H
#define PAP_LINEAR_RIDGE_H

#include "estimators/learners/linear/problem.h"

enum { PAP_RIDGE_STEPS = 400 };

typedef struct {
    pap_arena *arena;
    pap_linear_problem problem;
    double *scales; /* 1 over each column's length, or 0 */
    double length;  /* of the standardised X'Wy */
    size_t steps;
    double *basis[PAP_RIDGE_STEPS + 1];
    double diagonal[PAP_RIDGE_STEPS], beside[PAP_RIDGE_STEPS]; /* G in that basis */
    double *coefficients;
    double fitted; /* the loss at them, b'Gb - 2c'b */
} pap_ridge;

/* For the fit's problem without one inner fold, as in pap_problem_build. */
pap_ridge *pap_ridge_new(pap_arena *arena, const pap_training *training, size_t without);

/* Sets `coefficients`, for a penalty that is this multiple of each column's sum of squares. */
void pap_ridge_solve(pap_ridge *ridge, double penalty);

#endif
