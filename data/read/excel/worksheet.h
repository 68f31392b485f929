/* A worksheet's cells, in order. */
#ifndef PAP_EXCEL_WORKSHEET_H
#define PAP_EXCEL_WORKSHEET_H

#include "data/read/excel/workbook.h"

typedef struct {
    size_t row, column; /* the row from 1, and the column from 0 */
    pap_span text;      /* as the file holds it; never empty, unless `unsaved` */
    bool numeric;
    bool iso_date; /* as 2020-05-01T00:00:00 */
    bool error;    /* such as #N/A or #DIV/0! */
    bool unsaved;  /* a formula that was never worked out */
    pap_number_format format;
} pap_excel_cell;

/* Cells that are shown as one. */
typedef struct {
    size_t first_row, last_row, first_column, last_column;
} pap_excel_range;

/* Calls `take` for each cell that holds anything, until it returns false. If it never does, the
 * merged ranges are appended to `merged`, which may be NULL. */
PAP_MUST_USE pap_status pap_worksheet_walk(pap_workbook *book, size_t sheet,
                                           bool (*take)(void *context, const pap_excel_cell *cell),
                                           void *context, pap_buffer *merged, pap_error *err);

#endif
