/* One reader a format. Each binds the sheet's columns, fills their cells, and sets the table's
 * `rows` and `lines`. */
#ifndef PAP_FORMATS_H
#define PAP_FORMATS_H

#include "data/read/fields.h"
#include "data/read/sheet.h"

typedef struct {
    const char *bytes;
    size_t size;
    bool mapped;
} pap_input;

bool pap_input_starts(const pap_input *input, const char *signature);

/* Gives back the memory behind part of a mapped file, which can still be read. */
void pap_input_release(const pap_input *input, const char *start, const char *end);

PAP_MUST_USE pap_status pap_delimited_read(pap_sheet *sheet, const pap_input *input,
                                           pap_error *err);

/* Stata and SPSS. */
PAP_MUST_USE pap_status pap_statfile_read(pap_sheet *sheet, const pap_input *input, pap_error *err);
PAP_MUST_USE pap_status pap_excel_read(pap_sheet *sheet, const pap_input *input, pap_error *err);

/* The rows of delimited text from `body` on, each of `width` fields, in parallel. */
PAP_MUST_USE pap_status pap_delimited_rows(pap_sheet *sheet, const pap_input *input,
                                           const pap_fields *body, size_t width, pap_error *err);

#endif
