/* ReadStat has had memory faults on damaged files, so it runs in a child process that sends what it
 * finds down a pipe, as eight-byte words. A word is a double, or a tag with a 32-bit payload. */
#ifndef PAP_STATFILE_STREAM_H
#define PAP_STATFILE_STREAM_H

#include "data/read/statfile/statfile.h"

#define PAP_WORD_TAG 0x7FFDU /* the top 16 bits; the next 16 hold the kind */

typedef enum {
    PAP_WORD_FLOAT,    /* the payload is a 4-byte float */
    PAP_WORD_TEXT,     /* the payload is its size; it follows, padded to whole words */
    PAP_WORD_ROWS,     /* the payload is the declared number of rows, if known; then the encoding */
    PAP_WORD_VARIABLE, /* its name and the name of its set of labels follow */
    PAP_WORD_LABEL,    /* the set's name, the value and the label follow */
    PAP_WORD_END       /* the payload is ReadStat's error code */
} pap_word_kind;

enum { PAP_STREAM_WORDS = 8192 };

typedef struct {
    const pap_input *input;
    bool spss;
    /* NULL for the variables alone; else the requested columns' values, row by row, and labels */
    const pap_sheet *sheet;
} pap_stream_job;

/* The child's whole life. */
_Noreturn void pap_stream_send(const pap_stream_job *job, int pipe);

#endif
