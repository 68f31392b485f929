/* Excel's workbooks. */
#ifndef PAP_READ_EXCEL_H
#define PAP_READ_EXCEL_H

#include "data/read/input.h"
#include "data/read/sheet.h"

PAP_MUST_USE pap_status pap_excel_read(pap_sheet *sheet, const pap_input *input, pap_error *err);

#endif
