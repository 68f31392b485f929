/* From the last step to a table that can be analysed or saved. */
#ifndef PAP_FINISH_H
#define PAP_FINISH_H

#include "data/csv_writer.h"
#include "data/steps/rows.h"

typedef struct {
    const char *name;
    unsigned want; /* pap_want bits */
    bool optional;
    bool finite;  /* an infinite or undefined number is bad input */
    bool grouped; /* its text forms groups, so "Yes" may not stand beside "yes" */
} pap_finished_column;

/* The columns as reading them from a file would give them, in `arena`. It borrows the rows' texts.
 * Its rows are sorted by the labels of `id`, which no row may lack, and then by the other columns;
 * `id` may be NULL. */
PAP_MUST_USE pap_status pap_rows_finish(pap_arena *arena, const pap_rows *rows,
                                        const pap_finished_column *columns, size_t count,
                                        const char *id, pap_table **out, pap_error *err);

/* Every column, sorted by `id` if that is one and then by the others. TRUE is 1, and a missing or
 * undefined value is empty. */
void pap_rows_write(const pap_rows *rows, const char *id, pap_csv_writer *writer);

#endif
