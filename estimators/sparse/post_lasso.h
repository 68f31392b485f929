/* Selection by the lasso, under the `penalty` option, and least squares on what it selects. */
#ifndef PAP_POST_LASSO_H
#define PAP_POST_LASSO_H

#include "estimators/sparse/candidates.h"

typedef struct {
    bool *chosen; /* for each candidate */
    double *residuals;
    bool perfect; /* no more than rounding is left */
} pap_post_lasso;

/* Fits `y`, a residual of the candidates' basis, on the first `width` of them. A lasso that does
 * not converge is bad input; `name` is the column's, for that message. */
PAP_MUST_USE pap_status pap_post_lasso_fit(const pap_candidates *candidates, size_t width,
                                           const double *y, const char *name, pap_post_lasso *out,
                                           pap_error *err);

/* The root mean square of each column's score, x times residual, summed within clusters. */
void pap_score_loadings(const pap_candidates *candidates, size_t width, double *residuals,
                        double *out);

/* A little more than the largest standardised score is likely to be by chance. */
double pap_plugin_threshold(const pap_candidates *candidates, size_t width);

#endif
