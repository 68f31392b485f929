/* A data frame in R's .rds or .RData, once it is unpacked, through librdata. */
#ifndef PAP_READ_RDATA_H
#define PAP_READ_RDATA_H

#include "data/read/input.h"
#include "data/read/sheet.h"

bool pap_is_rdata(const pap_input *input);

PAP_MUST_USE pap_status pap_rdata_read(pap_sheet *sheet, const pap_input *input, pap_error *err);

#endif
