/* The fields of delimited text. libcsv reads those with escaped quotes or line breaks. */
#ifndef PAP_FIELDS_H
#define PAP_FIELDS_H

#include "base/buffer.h"
#include "data/read/spelling.h"

typedef enum { PAP_FIELD_OK, PAP_FIELD_OPEN_QUOTE, PAP_FIELD_STRAY_QUOTE } pap_field_status;

/* Release `unquoted` with pap_buffer_free. */
typedef struct {
    const char *at, *end;
    char delimiter;
    size_t line; /* of `at`, from 1 */
    pap_buffer unquoted;
} pap_fields;

/* Reads a field, and stops at the delimiter or line end that follows it. The field lasts until the
 * next call, and has no formula guard. */
pap_field_status pap_fields_next(pap_fields *fields, pap_span *out);

/* Steps over a delimiter and returns true, or over a line end and returns false. */
static inline bool pap_fields_step(pap_fields *fields)
{
    if (fields->at == fields->end)
        return false;
    const char byte = *fields->at++;
    if (byte == fields->delimiter)
        return true;
    fields->at += byte == '\r' && fields->at < fields->end && *fields->at == '\n';
    fields->line++;
    return false;
}

/* The number of line ends: LF, CR LF or CR. */
size_t pap_count_lines(const char *start, const char *end);

bool pap_has_odd_quotes(const char *start, const char *end);

/* The start of the line after the one that holds `at`, or `end`. */
const char *pap_next_line(const char *at, const char *end);

#endif
