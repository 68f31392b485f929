#include "estimators/classical/outcome.h"

#include <gsl/gsl_cdf.h>

#include "estimators/numeric/cells.h"
#include "estimators/numeric/least_squares.h"

pap_test_outcome pap_test_outcome_none(void)
{
    return (pap_test_outcome){NAN, NAN, NAN, NAN, NAN};
}

pap_test_outcome pap_score_test(const double *differences, pap_dense covariance)
{
    pap_arena arena = {0};
    const pap_inversion inversion = pap_dense_invert(&arena, covariance, PAP_COLLINEAR);
    pap_test_outcome out = pap_test_outcome_none();
    if (inversion.rank) {
        out.statistic = fmax(pap_dense_between(differences, inversion.inverse, differences), 0);
        out.df = (double)inversion.rank;
        out.p = gsl_cdf_chisq_Q(out.statistic, out.df);
    }
    if (inversion.rank && covariance.rows == 1) {
        const double z = copysign(sqrt(out.statistic), differences[0]);
        out.p_less = pap_normal_tail(-z);
        out.p_greater = pap_normal_tail(z);
    }
    pap_arena_free(&arena);
    return out;
}
