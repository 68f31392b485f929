/* The rows of delimited text below its header. */
#ifndef PAP_CSV_ROWS_H
#define PAP_CSV_ROWS_H

#include "data/read/input.h"
#include "data/read/sheet.h"

/* Whole records of a file, and what reading them found. */
typedef struct {
    const char *start, *end;
    size_t line;  /* of `start` */
    size_t heap;  /* of the sheet, for its text */
    size_t first; /* the first row that it may fill */
    size_t rows;  /* that it filled */
    bool open;    /* it ends inside quotes */
} pap_csv_chunk;

/* Fills the sheet from `chunk->first` on. Each row must have `width` fields, unless all are empty.
 * Chunks with heaps of their own can be read at once. */
PAP_MUST_USE pap_status pap_csv_read_rows(pap_sheet *sheet, const pap_input *input, size_t width,
                                          pap_csv_chunk *chunk, pap_error *err);

#endif
