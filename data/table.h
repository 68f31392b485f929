/* A data file as columns. Only the columns asked for are converted. */
#ifndef PAP_TABLE_H
#define PAP_TABLE_H

#include <stdint.h>

#include "base/digest.h"
#include "base/names.h"
#include "base/pool.h"

#define PAP_NO_CODE UINT32_MAX

/* An id of this name, in a file with no such column, numbers the rows from 1, as in Stata. It is
 * the table's last column. */
#define PAP_ROW_NUMBER "_n"

/* How a column is to be read. LABELS combines with NUMBERS or EITHER. */
typedef enum {
    PAP_WANT_NUMBERS = 1, /* a word is an error that names its cell */
    PAP_WANT_LABELS = 2, /* trimmed text, with numbers in their shortest form; digits with a leading
                            zero, or more than 15 of them, stay text */
    PAP_WANT_EITHER = 4, /* numbers, or labels if no cell is one; a mix is an error, unless
                            LABELS is set too, which then gives labels alone */
    PAP_WANT_TEXT = 8    /* as labels, but each cell is only trimmed: "1.50" and "NA" stay */
} pap_want;

typedef struct {
    const char *name;
    unsigned want;
    bool optional; /* otherwise its absence is an error that suggests the nearest name */
} pap_column_request;

/* A Stata or SPSS value label. */
typedef struct {
    double value;
    const char *text;
} pap_value_label;

typedef struct {
    const char *name;    /* as requested, whatever its spelling in the file */
    double *numbers;     /* a row each, NaN where missing; NULL if it holds labels alone */
    uint32_t *codes;     /* a row each, into `levels` or PAP_NO_CODE; NULL if numbers alone */
    const char **levels; /* the distinct labels, sorted as bytes */
    size_t level_count;
    size_t missing; /* the number of missing cells */
    const pap_value_label *value_labels;
    size_t value_label_count;
} pap_column;

typedef struct {
    const char *source; /* the file's name, for messages */
    size_t rows;
    pap_column *columns; /* those present, in the order requested */
    size_t column_count;
    uint32_t *by_name; /* the first `indexed` columns, in the order of their names */
    size_t indexed;
    pap_names others; /* the file's columns that were not asked for, to suggest in place of one that
                         is absent */
    uint32_t *lines;  /* each row's line in the file, or its row in the sheet, from 1 */
    const char **spellings; /* each row's id as the file has it, such as "1.50"; NULL if all are as
                               their labels */
    const char *row_word;   /* "line" or "row", as a message calls one of those */
    double *cells;          /* one block, which holds every column of numbers */
    pap_digest sha256;      /* of the file's bytes, if asked for */
    pap_arena arena;        /* owns the names */
} pap_table;

typedef struct {
    const pap_column_request *columns; /* NULL: every column, as EITHER | LABELS */
    size_t column_count;
    bool lenient; /* without `columns`: numbers get no labels, and a column that cannot be read is
                     left out */
    bool closed;  /* a column of the file that is not requested is an error */
    pap_names missing; /* codes such as "-99", beside empty, NA, NaN and "." */
    const char *id;    /* if set, a LABELS column that must be full and distinct: the rows are
                          sorted by it, so that row i has levels[i] */
    bool hash;         /* fill `sha256` */
    pap_pool *pool;
} pap_table_request;

/* Reads CSV, TSV, Stata, SPSS or Excel. */
PAP_MUST_USE pap_status pap_table_read(const char *path, const pap_table_request *request,
                                       pap_table **out, pap_error *err);

/* The same for a file's bytes; `source` names it in messages. */
PAP_MUST_USE pap_status pap_table_parse(const char *bytes, size_t size, const char *source,
                                        const pap_table_request *request, pap_table **out,
                                        pap_error *err);
void pap_table_free(pap_table *table);

/* The column of that requested name, or NULL if the file lacks it. */
const pap_column *pap_table_column(const pap_table *table, const char *name);

/* `data.csv, line 12, column "age"`, for a message. */
const char *pap_table_cell(pap_arena *arena, const pap_table *table, const pap_column *column,
                           size_t row);

/* The label that a cell holding a plan's value would get: "7.0" gives "7", and "yes" gives "1". */
const char *pap_cell_label(pap_arena *arena, const char *value);

/* The code of the level that a plan's value names, or PAP_NO_CODE. The value is read as a cell
 * would be, so "7.0" finds 7 and "yes" finds 1; a value label finds its number. */
uint32_t pap_column_find(const pap_column *column, const char *value);

/* A column's content: BLAKE2b of its values in row order. It depends neither on the file's format
 * nor on how the column was asked for, except that the label 007 is not the number 7. */
pap_digest pap_column_digest(const pap_column *column, size_t rows);

#endif
