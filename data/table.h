/* A table: named columns of equal length, whose rows remember where they came from.
 *
 * A table is read from a file (data/read/read.h), or built here in an arena. A built table borrows
 * the columns that it is given, and lasts as long as they and the arena do. */
#ifndef PAP_TABLE_H
#define PAP_TABLE_H

#include <stdint.h>

#include "base/digest.h"
#include "base/names.h"
#include "base/pool.h"

#define PAP_NO_CODE UINT32_MAX
#define PAP_NO_ROW UINT32_MAX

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
    bool dates; /* `numbers` are days since 1970-01-01; a time of day is their fraction */
    double day,
        epoch;   /* of any dates: the units in a day, or else 0; and the number of 1970-01-01 */
    bool floats; /* `numbers` are a file's 4-byte floats, widened. Labels and the digest have the
                    shortest decimals that give them, so that 0.1 is still 0.1 there */
    const char *label; /* the variable's label in Stata, SPSS or SAS, or NULL */
} pap_column;

typedef struct {
    const char *source; /* the file's name, for messages */
    size_t rows;
    pap_column *columns; /* in the order in which they were put */
    size_t column_count;
    uint32_t *lines;        /* each row's line in the file, or its row in the sheet, from 1 */
    const char *row_word;   /* "line" or "row", as a message calls one of those */
    const char **spellings; /* each row's id as the file has it, such as "1.50"; NULL if all are as
                               their labels */
    pap_names others; /* the file's columns that were not asked for, to suggest in place of one that
                         is absent */
    pap_digest sha256;  /* of the file's bytes, if asked for */
    bool first_release; /* it was read by the rules of pap 0.1.0 */

    /* The rest is the builder's own. */
    size_t capacity; /* of `columns` */
    uint32_t *slots; /* a hash table of twice that size: a column's place plus one, by its name */
    pap_arena arena; /* owns all of a table that was read */
} pap_table;

/* A table with no columns. Its `lines` are all 0, for the caller to fill. */
pap_table *pap_table_new(pap_arena *arena, const char *source, size_t rows);

/* A table with the rows of `from`, and no columns. */
pap_table *pap_table_like(pap_arena *arena, const pap_table *from);

/* The same with all of its columns, so that more can be put without changing `from`. */
pap_table *pap_table_share(pap_arena *arena, const pap_table *from);

/* Adds the column, or replaces the one of that name. `arena` is the one that holds the table.
 * Adding may move `columns`. */
void pap_table_put(pap_arena *arena, pap_table *table, const pap_column *column);

/* Moves the column of that name, which the table has, before the others. */
void pap_table_put_first(pap_table *table, const char *name);

/* The given rows of a column, in that order. A row may repeat, and PAP_NO_ROW gives a missing cell.
 * The levels are shared with `from`, so some may have no row. */
pap_column pap_column_gather(pap_arena *arena, const pap_column *from, const uint32_t *rows,
                             size_t count);

/* The same for a whole table. */
pap_table *pap_table_gather(pap_arena *arena, const pap_table *from, const uint32_t *rows,
                            size_t count);

/* Only for a table that was read. */
void pap_table_free(pap_table *table);

/* The column of that name, or NULL. */
const pap_column *pap_table_column(const pap_table *table, const char *name);

/* `data.csv, line 12, column "age"`, for a message. */
const char *pap_table_cell(pap_arena *arena, const pap_table *table, const pap_column *column,
                           size_t row);

/* The same as an error's fields. */
pap_error_fields pap_table_at(const pap_table *table, const pap_column *column, size_t row);

/* The label that a cell holding a plan's value would get: "7.0" gives "7", and "yes" gives "1". */
const char *pap_cell_label(pap_arena *arena, const char *value);

/* The code of the level that a plan's value names, or PAP_NO_CODE. The value is read as a cell
 * would be, so "7.0" finds 7 and "yes" finds 1; a value label finds its number. */
uint32_t pap_column_find(const pap_column *column, const char *value);

/* The value label of one of the column's levels, or NULL. */
const char *pap_column_value_label(const pap_column *column, const char *level);

/* Marks every level that the value names, in `chosen` unless that is NULL, and returns their
 * number. There are several if several codes share a value label. */
size_t pap_column_select(const pap_column *column, const char *value, bool *chosen);

/* A column's content: BLAKE2b of its values in row order. It depends neither on the file's format
 * nor on how the column was asked for, except that the label 007 is not the number 7. */
pap_digest pap_column_digest(const pap_column *column, size_t rows);

#endif
