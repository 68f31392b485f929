/* From a sheet's raw cells to a table's columns, the same way for every format. */
#ifndef PAP_SETTLE_H
#define PAP_SETTLE_H

#include "data/read/sheet.h"

/* Gives the sheet's table its columns. */
PAP_MUST_USE pap_status pap_sheet_settle(pap_sheet *sheet, pap_error *err);

#endif
