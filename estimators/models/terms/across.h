/* A term across models. Their covariance is that of their clusters' scores, as in Stata's suest. */
#ifndef PAP_ACROSS_H
#define PAP_ACROSS_H

#include "estimators/models/model.h"

typedef struct {
    pap_term_estimate estimate;
    const double **influence; /* on the first term: for each model, of each row of its sample */
    size_t n;                 /* the rows that are in any model */
    size_t parameters;        /* of them all */
} pap_across;

/* `fits` are those of the term's models, in their order. */
PAP_MUST_USE pap_status pap_term_across(pap_arena *arena, const pap_model_fit *fits,
                                        const pap_model_term *term, pap_across *out,
                                        pap_error *err);

/* The variance that such a term has from one model alone. */
double pap_across_variance(pap_arena *arena, const pap_model_fit *fit, double *gradient);

#endif
