/* Cox's proportional hazards, on plain arrays. */
#ifndef PAP_COX_H
#define PAP_COX_H

#include "base/pool.h"
#include "estimators/likelihood/newton.h"
#include "estimators/survival/risk_sets.h"

typedef enum { PAP_EFRON, PAP_BRESLOW } pap_ties;

typedef struct {
    pap_follow_up follow_up;
    size_t count;
    const double *const *x; /* `count` columns, with no intercept */
    const double *offset;   /* may be NULL */
    const double *weight;   /* positive; may be NULL */
    pap_ties ties;
    pap_pool *pool; /* may be NULL */
} pap_cox;

typedef struct {
    pap_maximum maximum;
    const struct pap_cox_sample *sample;
} pap_cox_fit;

pap_cox_fit pap_cox_maximise(pap_arena *arena, const pap_cox *model);

/* Each row's expected events, times its weight. */
double *pap_cox_expected(pap_arena *arena, const pap_cox_fit *fit);

/* Each row's influence on the sum of the coefficients times `gradient`, from the score residuals of
 * Lin and Wei (1989). */
void pap_cox_influence(const pap_cox_fit *fit, const double *gradient, double *out);

#endif
