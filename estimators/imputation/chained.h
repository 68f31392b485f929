/* Imputation by chained equations (van Buuren 2007), on plain arrays.
 *
 * Each missing cell takes the value of a donor: one of the five observed rows nearest to it in the
 * column's linear prediction from all the others. Both the fit and the donors come from a bootstrap
 * of the observed rows, so that imputations differ as much as the data leave open. No step uses
 * more than arithmetic, so a seed gives the same donors on every machine. */
#ifndef PAP_CHAINED_H
#define PAP_CHAINED_H

#include "base/memory.h"
#include "base/random.h"

typedef struct {
    const double *values; /* NaN where missing; of a category, its codes */
    size_t levels;        /* 0 for numbers */
} pap_incomplete_column;

typedef struct {
    size_t rows, count;
    const pap_incomplete_column *columns; /* each has an observed row */

    /* Rows that belong together, such as a patient's or a school's; may be NULL. The bootstrap
     * draws whole groups, and a column that varies within none is imputed for whole groups. Any
     * other is also predicted by its mean in the group's other rows. */
    const uint32_t *group;
    size_t groups;

    size_t iterations;
} pap_incomplete_data;

/* For each column, each row's donor, which is the row itself where it is observed. */
uint32_t **pap_impute_donors(pap_arena *arena, const pap_incomplete_data *data, pap_random *random);

#endif
