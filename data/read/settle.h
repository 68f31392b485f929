/* From a sheet's raw cells to a table's columns, the same way for every format. */
#ifndef PAP_SETTLE_H
#define PAP_SETTLE_H

#include "data/read/sheet.h"

/* Gives the sheet's table its columns. */
PAP_MUST_USE pap_status pap_sheet_settle(pap_sheet *sheet, pap_error *err);

/* Adds the column of row numbers, if the request asks for it. */
void pap_ids_number_rows(pap_sheet *sheet);

/* Refuses a row that repeats the header, and a last row of totals or notes. */
PAP_MUST_USE pap_status pap_ids_check_rows(pap_sheet *sheet, size_t id, pap_error *err);

/* Sets the table's `spellings`. `spelled` has the id's cells as the format's reader left them. */
void pap_ids_keep_spellings(const pap_sheet *sheet, const pap_column *id, const double *spelled);

/* Fills `codes` and `levels` from cells that are numbers, missing or text to be kept as it is. */
void pap_labels_build(const pap_sheet *sheet, const double *cells, pap_column *out);

/* Refuses "Control" beside "control". */
PAP_MUST_USE pap_status pap_labels_check_case(const pap_sheet *sheet, const pap_column *column,
                                              pap_error *err);

/* Refuses "1.1" beside "1.10", among cells that still have their spelling. */
PAP_MUST_USE pap_status pap_labels_check_zeros(const pap_sheet *sheet, const pap_sheet_column *raw,
                                               pap_error *err);

#endif
