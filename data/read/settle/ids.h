/* The id's column: the rows' numbers in its place, its spellings, and rows that are no unit. */
#ifndef PAP_SETTLE_IDS_H
#define PAP_SETTLE_IDS_H

#include "data/read/sheet.h"

/* Adds the column of row numbers, if the request asks for it. */
void pap_ids_number_rows(pap_sheet *sheet);

/* Refuses a row that repeats the header, and a last row of totals or notes. */
PAP_MUST_USE pap_status pap_ids_check_rows(pap_sheet *sheet, size_t id, pap_error *err);

/* Sets the table's `spellings`. `spelled` has the id's cells as the format's reader left them. */
void pap_ids_keep_spellings(const pap_sheet *sheet, const pap_column *id, const double *spelled);

#endif
