/* What a test with no coefficient gives. */
#ifndef PAP_TEST_OUTCOME_H
#define PAP_TEST_OUTCOME_H

#include "estimators/numeric/dense.h"

/* A number that does not exist is NaN; `p` is if the data leave nothing to test. */
typedef struct {
    double statistic;
    double df; /* of a χ² */
    double p;

    /* With two arms: the tails in which the second has the lower outcomes, and the higher. */
    double p_less, p_greater;
} pap_test_outcome;

pap_test_outcome pap_test_outcome_none(void);

/* The χ² of differences, observed less expected, given their covariance. A single difference also
 * gives the normal tails of its signed root. */
pap_test_outcome pap_score_test(const double *differences, pap_dense covariance);

#endif
