/* Finds the sheet that holds the table, and its header. */
#ifndef PAP_EXCEL_OPENING_H
#define PAP_EXCEL_OPENING_H

#include "data/read/excel/workbook.h"

typedef struct {
    size_t sheet;    /* among the workbook's */
    size_t row;      /* from 1; 0 if the request gives the names */
    pap_names names; /* from column A on, in the sheet's arena */
} pap_excel_header;

PAP_MUST_USE pap_status pap_excel_find_header(pap_sheet *sheet, pap_workbook *book,
                                              pap_excel_header *out, pap_error *err);

#endif
