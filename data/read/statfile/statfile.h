/* The files of Stata, SPSS and SAS, through ReadStat. */
#ifndef PAP_READ_STATFILE_H
#define PAP_READ_STATFILE_H

#include "data/read/input.h"
#include "data/read/sheet.h"

bool pap_is_statfile(const pap_input *input);

PAP_MUST_USE pap_status pap_statfile_read(pap_sheet *sheet, const pap_input *input, pap_error *err);

#endif
