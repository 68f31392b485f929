/* Tests on ranks, and correlations. */
#ifndef PAP_RANK_TESTS_H
#define PAP_RANK_TESTS_H

#include <stdint.h>

#include "estimators/classical/outcome.h"

/* For two arms, Wilcoxon's rank sum: arm 0's W. It is exact if each arm has under 50 rows and there
 * is no tie; else normal, corrected for ties and continuity. For more, Kruskal and Wallis's χ². The
 * arms are coded from 0, with no code unused. */
pap_test_outcome pap_rank_sum_test(const double *y, const uint32_t *arm, size_t arms, size_t rows);

/* Wilcoxon's signed ranks, against 0: the positive ranks' V. Zeros are left out. It is exact for
 * under 50 rows with no tie or zero. */
pap_test_outcome pap_signed_rank_test(const double *y, size_t rows);

/* Pearson's correlation, of the values or their ranks. NaN if either is constant. */
double pap_correlation_of(const double *x, const double *y, size_t rows, bool of_ranks);

#endif
