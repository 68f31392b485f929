/* Tables with one row a unit, in the order of their ids, so that no result depends on the order of
 * a file's rows. Row i of such a table has the id levels[i]. */
#ifndef PAP_UNITS_H
#define PAP_UNITS_H

#include "data/read/read.h"

/* Refuses a row that has no `id`, a column with labels. */
PAP_MUST_USE pap_status pap_units_check_named(const pap_table *table, const pap_column *id,
                                              pap_error *err);

/* For a table that may have several rows a unit: those of `first` that it has, and then its other
 * columns by name; and its rows in the order of such keys, labels as bytes and numbers by value. */
pap_names pap_table_keys(pap_arena *arena, const pap_table *table, const pap_names *first);
const uint32_t *pap_table_sort(pap_arena *arena, const pap_table *table, const pap_names *keys);

/* Reorders a table that was just read where it lies, so that memory does not double. */
void pap_table_reorder(pap_table *table, const uint32_t *order, pap_pool *pool);

/* The table's rows in the order of `id`, a column with labels, to be given to pap_table_gather. It
 * is bad input if a row has no id, or two have the same. */
PAP_MUST_USE pap_status pap_units_order(pap_arena *arena, const pap_table *table,
                                        const pap_column *id, const uint32_t **out, pap_error *err);

/* As pap_table_read and pap_table_parse, and then in the order of the request's id, if it has one.
 */
PAP_MUST_USE pap_status pap_units_read(const char *path, const pap_table_request *request,
                                       pap_table **out, pap_error *err);
PAP_MUST_USE pap_status pap_units_parse(const char *bytes, size_t size, const char *source,
                                        const pap_table_request *request, pap_table **out,
                                        pap_error *err);

#endif
