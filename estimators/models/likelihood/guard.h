/* What the guard needs of a likelihood's term. Near its maximum a likelihood is a weighted least
 * squares problem, with the rows' information as weights, and it is judged as that regression would
 * be. */
#ifndef PAP_LIKELIHOOD_GUARD_H
#define PAP_LIKELIHOOD_GUARD_H

#include "estimators/models/model.h"
#include "estimators/regression/effect.h"

typedef struct {
    const double *const *x; /* a column for each of the fit's matrix */
    const double *score;    /* each row's derivative in its linear predictor */
    double *information;    /* less its second derivative */
    const pap_effect_spec *effects;
    size_t effect_count;
} pap_working_regression;

/* Whether the guard can matter to a term: not if its influence is spread evenly over many clusters.
 */
bool pap_likelihood_needs_guard(const pap_model_fit *fit, const pap_term_estimate *estimate);

void pap_likelihood_guard(const pap_model_fit *fit, const pap_working_regression *working,
                          const pap_term_estimate *estimate, const pap_guard_test *test,
                          pap_term_guard *out);

#endif
