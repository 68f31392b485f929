/* The records of delimited text, as libcsv splits them. */
#ifndef PAP_CSV_RECORDS_H
#define PAP_CSV_RECORDS_H

#include <csv.h>

#include "data/read/spelling.h"

typedef enum { PAP_RECORD_OK, PAP_RECORD_OPEN_QUOTE, PAP_RECORD_STRAY_QUOTE } pap_record_status;

/* Takes one field, without its quotes. The last argument is the pap_records, so a caller that needs
 * more embeds that first in a struct of its own. */
typedef void (*pap_field_taker)(void *text, size_t size, void *records);

typedef struct {
    const char *at, *end;
    size_t line; /* of `at`, from 1 */
    pap_field_taker take;
    struct csv_parser parser;
    bool ended; /* the record that is being read */
} pap_records;

void pap_records_open(pap_records *records, pap_span text, size_t line, char delimiter,
                      pap_field_taker take);
void pap_records_close(pap_records *records);

/* Reads one record, which has no field if its line is blank. After a fault, the next starts on the
 * line below this one's first. */
pap_record_status pap_records_next(pap_records *records);

/* A field without the apostrophe that keeps a spreadsheet from running it as a formula. */
static inline pap_span pap_field_unguarded(const char *text, size_t size)
{
    const pap_span field = {text, size};
    return size && *text == '\'' && pap_spelling_formula(field) ? (pap_span){text + 1, size - 1}
                                                                : field;
}

#endif
