/* Merged cells, of which a file holds only the first. */
#ifndef PAP_EXCEL_MERGED_H
#define PAP_EXCEL_MERGED_H

#include "data/read/excel/worksheet.h"

/* `merged` holds pap_excel_range in both. This refuses a header in `row` that is merged with the
 * row above or below it. */
PAP_MUST_USE pap_status pap_merged_check_header(const pap_sheet *sheet, const pap_buffer *merged,
                                                size_t row, pap_error *err);

/* Copies each range's value down its rows, and refuses one that covers a cell to its right, or that
 * joins a row of the table to the header in `header`. */
PAP_MUST_USE pap_status pap_merged_fill(pap_sheet *sheet, const pap_buffer *merged, size_t header,
                                        pap_error *err);

#endif
