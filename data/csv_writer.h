/* Writes CSV that pap and spreadsheets read alike. */
#ifndef PAP_CSV_WRITER_H
#define PAP_CSV_WRITER_H

#include <stdbool.h>

#include "base/buffer.h"

/* Starts as {0}. Write `text` with pap_file_write, and release it with pap_buffer_free. */
typedef struct {
    pap_buffer text;
    bool in_row;
} pap_csv_writer;

/* A cell of text, quoted if need be; NULL is an empty cell. Text that a spreadsheet would take for
 * a formula starts with ', which pap's reader drops. A number such as -5 is left as it is. */
void pap_csv_text(pap_csv_writer *writer, const char *text);

/* The shortest decimal that reads back as `value`; an empty cell for NaN and the infinities. */
void pap_csv_number(pap_csv_writer *writer, double value);

void pap_csv_end_row(pap_csv_writer *writer);

#endif
