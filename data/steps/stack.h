/* Columns, one below the other; and rows of two tables, matched by their keys. */
#ifndef PAP_STACK_H
#define PAP_STACK_H

#include "data/steps/rows.h"

typedef struct {
    const pap_rows *rows;
    const char *column; /* if the table lacks it, every value is missing */
} pap_stack_part;

/* Gives values from pap_values_new, whose kind is `like`. Text among numbers is bad input. Its
 * levels live in `arena`, or are borrowed. */
PAP_MUST_USE pap_status pap_stack_columns(pap_arena *arena, const pap_stack_part *parts,
                                          size_t count, pap_series *like, double **out,
                                          pap_error *err);

/* For each row of `left`, the row of `right` that has the same values of `by`, or PAP_NO_ROW. Both
 * have those columns. It is bad input if two rows of `right` share them. */
PAP_MUST_USE pap_status pap_rows_match(pap_arena *arena, const pap_rows *left,
                                       const pap_rows *right, const pap_names *by,
                                       const uint32_t **out, pap_error *err);

/* The values of the columns, as keys to group or sort by. */
PAP_MUST_USE pap_status pap_rows_keys(pap_arena *arena, const pap_rows *rows,
                                      const pap_names *columns, const double ***out,
                                      pap_error *err);

#endif
