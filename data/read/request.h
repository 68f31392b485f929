/* What a caller asks of a data file. */
#ifndef PAP_READ_REQUEST_H
#define PAP_READ_REQUEST_H

#include "base/json.h"
#include "base/names.h"
#include "base/pool.h"

/* In a file with no such column, a required column of this name numbers the rows from 1, as in
 * Stata. It is the table's last column. */
#define PAP_ROW_NUMBER "_n"

/* How a column is to be read. LABELS combines with NUMBERS or EITHER. */
typedef enum {
    PAP_WANT_NUMBERS = 1, /* a word is an error that names its cell */
    PAP_WANT_LABELS = 2, /* trimmed text, with numbers in their shortest form; digits with a leading
                            zero, or more than 15 of them, stay text */
    PAP_WANT_EITHER = 4, /* numbers, or labels if no cell is one; a mix is an error, unless
                            LABELS is set too, which then gives labels alone */
    PAP_WANT_TEXT = 8,   /* as labels, but each cell is only trimmed: "1.50" and "NA" stay */
    PAP_WANT_VALUES = 16 /* numbers if every cell is one and none is a code such as 007; otherwise
                            labels. Beside NUMBERS or TEXT it adds nothing */
} pap_want;

typedef struct {
    const char *name;
    unsigned want;
    bool optional; /* otherwise its absence is an error that suggests the nearest name */
} pap_column_request;

/* What a file cannot say about itself. It starts as {0}. */
typedef struct {
    const char *sheet;    /* of a workbook, or the table of an .RData or .zip */
    const char *encoding; /* a name for iconv; otherwise the one that the file declares, or UTF-8 */
    pap_names header;     /* the names of the columns, for a file that has none */
    size_t skip;          /* rows to drop below the header */
    pap_names text;       /* columns to read as text, whatever they hold */
} pap_file_options;

/* How the file of a logged run was read, so that it or a copy can be read to the same numbers. It
 * starts as {0}, for a file that need match nothing. */
typedef struct {
    bool first_release; /* by the rules of pap 0.1.0, misreadings included */
    pap_names floats;   /* columns that held 4-byte floats */
    pap_names others;   /* and those that did not */
    const json_t
        *dates; /* how each column of dates counted time: [units in a day, 1970's number] */
} pap_logged_reading;

typedef struct {
    const pap_column_request *columns; /* NULL: every column, as EITHER | LABELS */
    size_t column_count;
    bool lenient; /* without `columns`: numbers get no labels, and a column that cannot be read is
                     left out */
    bool closed;  /* a column of the file that is not requested is an error */
    pap_names missing; /* codes such as "-99", beside empty, NA, NaN and "." */
    const char *id;    /* the column that names units, if any. `missing` does not apply to it, and
                          its spellings are kept. See also data/units.h */
    bool dates;        /* a column of dates is read as days since 1970, and not as text */
    bool raw_text;     /* steps may yet clean its text, so "Yes" may stand beside "yes" */
    pap_file_options file;
    pap_logged_reading logged;
    bool hash; /* fill `sha256` */
    pap_pool *pool;
} pap_table_request;

#endif
