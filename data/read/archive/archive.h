/* A table in a zip archive, or compressed with gzip, bzip2 or xz. */
#ifndef PAP_READ_ARCHIVE_H
#define PAP_READ_ARCHIVE_H

#include "data/read/input.h"
#include "data/read/sheet.h"

typedef struct {
    bool workbook;    /* the archive is itself an Excel file, and nothing was unpacked */
    pap_buffer bytes; /* for the caller to free, whatever the status */
} pap_unpacked;

bool pap_is_archive(const pap_input *input);

PAP_MUST_USE pap_status pap_archive_open(pap_sheet *sheet, const pap_input *input,
                                         pap_unpacked *out, pap_error *err);

#endif
