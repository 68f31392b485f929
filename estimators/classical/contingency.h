/* Tests that the rows of a table of counts, its arms, have the same outcomes, its columns. */
#ifndef PAP_CONTINGENCY_H
#define PAP_CONTINGENCY_H

#include <stdint.h>

#include "estimators/classical/outcome.h"

/* Each row's arm and outcome, coded from 0 with no code unused. */
typedef struct {
    size_t rows;
    const uint32_t *arm, *outcome;
    size_t arms, outcomes;
    const uint32_t *stratum; /* may be NULL */
    size_t strata;
} pap_classified;

/* The counts, arms by outcomes, among `count` of the rows, or the first so many if `rows` is NULL.
 */
pap_dense pap_contingency_table(pap_arena *arena, const pap_classified *data, const uint32_t *rows,
                                size_t count);

/* Pearson's χ², with no correction for continuity. */
pap_test_outcome pap_pearson_test(pap_dense counts);

/* Cochran, Mantel and Haenszel's test of general association, likewise. */
pap_test_outcome pap_mantel_haenszel_test(const pap_classified *data);

/* Fisher's exact test. Its statistic is the table's probability, and p the probability of the
 * tables with the same margins that are no likelier, to 1e-7. p is NaN if those are too many to
 * sum. */
pap_test_outcome pap_fisher_test(pap_dense counts);

/* Sums each row and each column, and returns the total. */
double pap_table_margins(pap_dense counts, double *of_rows, double *of_columns);

#endif
