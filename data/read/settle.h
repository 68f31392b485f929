/* From a sheet's raw cells to a table's columns, the same way for every format. */
#ifndef PAP_SETTLE_H
#define PAP_SETTLE_H

#include "data/read/sheet.h"

/* Gives the sheet's table its columns, with the rows sorted by id if the request names one. */
PAP_MUST_USE pap_status pap_sheet_settle(pap_sheet *sheet, pap_error *err);

/* Adds the column of row numbers, if the request's id asks for it. */
void pap_ids_number_rows(pap_sheet *sheet);

/* Settles the id's column, and gives the rows in its order, to be released with free. `spelled` has
 * its cells as the reader left them, or is NULL if none was text. */
PAP_MUST_USE pap_status pap_ids_settle(pap_sheet *sheet, size_t id, const double *spelled,
                                       uint32_t **order, pap_error *err);

/* Fills `codes` and `levels` from cells that are numbers, missing or text to be kept as it is. */
void pap_labels_build(const pap_sheet *sheet, const double *cells, pap_column *out);

/* The same for cells that are all present and expected to differ. Returns the rows in the order of
 * their labels, to be released with free; `levels` follows that order, repeats included. */
uint32_t *pap_labels_order(const pap_sheet *sheet, const double *cells, pap_column *out,
                           bool *repeats);

/* The rows in the order of their labels, and those labels; release both with free. NULL unless the
 * cells are distinct whole numbers, from 0 to a few times the number of rows. */
uint32_t *pap_serials_order(const double *cells, size_t rows, const char ***levels);

/* Refuses "Control" beside "control". `order` gives the file's row for each of the column's, or is
 * NULL if they are the same. */
PAP_MUST_USE pap_status pap_labels_check_case(const pap_sheet *sheet, const pap_column *column,
                                              const uint32_t *order, pap_error *err);

/* Refuses "1.1" beside "1.10", among cells that still have their spelling. */
PAP_MUST_USE pap_status pap_labels_check_zeros(const pap_sheet *sheet, const pap_sheet_column *raw,
                                               pap_error *err);

#endif
