/* How an outcome depends on a linear predictor: each row's log likelihood and its derivatives. */
#ifndef PAP_RESPONSE_H
#define PAP_RESPONSE_H

#include <stddef.h>

typedef enum { PAP_LOGIT, PAP_PROBIT, PAP_POISSON, PAP_NEGBIN, PAP_ORDERED } pap_response;

/* The outcome's mean at a linear predictor, and its slope there. Not for PAP_ORDERED. */
double pap_response_mean(pap_response response, double predictor, double *slope);

/* Some rows. Terms of the likelihood that no parameter moves are left out. */
typedef struct {
    size_t count;
    const double *y, *predictor;
    const double *weight; /* NULL for 1 */
    double *score;        /* the first derivative in the predictor */
    double *curvature;    /* less the second */
} pap_response_rows;

/* For logit, probit and Poisson. Fills in the rows, and returns their log likelihood. */
double pap_response_evaluate(pap_response response, const pap_response_rows *rows);

/* A row of a model with ancillary parameters, of which it involves two at most. */
typedef struct {
    double value, score, curvature;
    size_t count, first; /* it involves `count` of them, from `first` on */
    double scores[2];
    double with_predictor[2], among[2][2]; /* less the second derivatives */
} pap_ancillary_row;

/* The negative binomial with variance μ + μ² / θ. Its ancillary parameter is log θ. */
pap_ancillary_row pap_negbin_row(double y, double predictor, double theta);

/* Proportional odds, for an outcome coded from 0 to `cut_count`: P(y ≤ k) is the logistic function
 * of cuts[k] less the predictor. The value is NaN if the cuts about y are out of order. */
pap_ancillary_row pap_ordered_row(size_t y, double predictor, const double *cuts, size_t cut_count);

#endif
