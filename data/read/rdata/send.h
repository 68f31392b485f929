/* librdata's side of the stream. */
#ifndef PAP_RDATA_SEND_H
#define PAP_RDATA_SEND_H

#include "data/read/stream.h"

typedef struct {
    pap_stream stream;
    size_t chosen; /* the table whose values are sent, from 1; or 0 for the one of an .rds */

    /* The sender's own. */
    size_t table, column;
    size_t value_bytes; /* in a value of the last vector that has a class */
    size_t texts_left;  /* of the column that is being sent */
} pap_rdata_stream;

/* For each object of an .RData a TABLE and its name. For each column a COLUMN, whose payload is its
 * length. For each column's name a LABEL and the name. */
void pap_rdata_send_names(void *stream);

/* For each of the sheet's columns in the file's order: for a factor, a LABEL and its text for each
 * level; then a COLUMN, whose payload is the units of a day if it holds dates; then its values. */
void pap_rdata_send_values(void *stream);

#endif
