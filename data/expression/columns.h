/* Expressions on a table, and their values as one of its columns. */
#ifndef PAP_EXPRESSION_COLUMNS_H
#define PAP_EXPRESSION_COLUMNS_H

#include "data/expression/expression.h"
#include "data/read/read.h"

/* A scope in which the names are the table's columns. */
pap_scope pap_scope_of_table(const pap_table *table, pap_pool *pool);

/* Refuses the name as unknown, and suggests the nearest of `known`. */
PAP_MUST_USE pap_status pap_refuse_unknown_column(const pap_node *name, const char *table,
                                                  const pap_names *known, pap_error *err);

/* The series as the column that reading it from a file with these pap_want bits would give, with
 * only the levels that some row has. It borrows the values, so an infinite or undefined number
 * stays. `table` has the series' rows, and names a cell that is refused. */
PAP_MUST_USE pap_status pap_column_of_series(pap_arena *arena, const pap_table *table,
                                             const char *name, const pap_series *series,
                                             unsigned want, pap_column *out, pap_error *err);

/* Both of those: the expression's value in each row, as a column named by its text. A lone name
 * gives that column itself, if it was read as wanted. */
PAP_MUST_USE pap_status pap_table_evaluate(const pap_table *table, const pap_node *node,
                                           unsigned want, pap_arena *arena, pap_column *out,
                                           pap_error *err);

/* Refuses an infinite or undefined number in one of the rows that are `used`, or in any if that is
 * NULL. */
PAP_MUST_USE pap_status pap_column_check_finite(const pap_table *table, const pap_column *column,
                                                const bool *used, pap_error *err);

/* Evaluates pap's own arithmetic, given as a format, in which x and y are these arrays. `out` may
 * be one of them. A number that is written with %.17g is read back exactly. */
void pap_calculate(const double *x, const double *y, size_t rows, double *out, const char *format,
                   ...) PAP_FORMAT(5, 6);

#endif
