/* ReadStat's side of the stream. Text is sent as the file has it. */
#ifndef PAP_STATFILE_SEND_H
#define PAP_STATFILE_SEND_H

#include "data/read/statfile/formats.h"
#include "data/read/stream.h"

typedef struct {
    pap_stream stream;
    const pap_statfile_format *format;
} pap_statfile_stream;

/* The payload of a COLUMN. */
enum { PAP_VARIABLE_FLOAT = 1, PAP_VARIABLE_TEXT = 2, PAP_VARIABLE_STRL = 4 };

/* A TABLE, and then its declared encoding. For each variable a COLUMN, and then its name, the name
 * of its set of value labels, its display format and its label. */
void pap_statfile_send_variables(void *stream);

/* The values of the sheet's columns, row by row. At any point a LABEL, and then the set's name, the
 * value and its label. */
void pap_statfile_send_values(void *stream);

#endif
