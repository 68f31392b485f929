/* The private files that list units. A pack is one line of JSON,
 *
 *   {"pap_table": 1, "rows": N, "columns": [{"name": …, "levels": L, "numbers": true}, …]}
 *
 * and then each column in turn: if it has `levels`, that many labels in rising order, each ended by
 * a zero byte, and a 32-bit code for each row; if it has `numbers`, a double for each row. All is
 * little-endian. The first column is the key: row i has label i, so it needs no codes. */
#ifndef PAP_PACK_H
#define PAP_PACK_H

#include "data/table.h"

/* The table is sorted by its first column, whose numbers are left out. */
void pap_pack_write(const pap_table *table, pap_buffer *out);

/* Strict. The table lives in `arena` and borrows the bytes. Its lines are all 0. */
PAP_MUST_USE pap_status pap_pack_read(pap_arena *arena, const char *bytes, size_t size,
                                      const char *source, pap_table **out, pap_error *err);

/* A table in `arena` that borrows the labels of these columns. A
 * name may be NULL or repeated, and then adds nothing. */
pap_table *pap_table_labels(pap_arena *arena, const pap_table *table, const char *const *names,
                            size_t count);

/* For each of the sorted labels, its place among the sorted `others`, or PAP_NO_CODE. */
uint32_t *pap_labels_match(pap_arena *arena, const char *const *labels, size_t count,
                           const char *const *others, size_t other_count);

#endif
