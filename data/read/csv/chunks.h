/* Reads delimited text in parallel, in chunks that start at line ends. */
#ifndef PAP_CSV_CHUNKS_H
#define PAP_CSV_CHUNKS_H

#include "data/read/input.h"
#include "data/read/sheet.h"

/* `body` is the part of the input below the header, and starts on that line. */
PAP_MUST_USE pap_status pap_csv_read_body(pap_sheet *sheet, const pap_input *input, pap_span body,
                                          size_t line, size_t width, pap_error *err);

#endif
