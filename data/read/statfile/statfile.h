/* The files of statistical packages that ReadStat reads. */
#ifndef PAP_READ_STATFILE_H
#define PAP_READ_STATFILE_H

#include "data/read/input.h"
#include "data/read/sheet.h"

PAP_MUST_USE pap_status pap_statfile_read(pap_sheet *sheet, const pap_input *input, pap_error *err);

#endif
