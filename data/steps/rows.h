/* A table between two steps. Tables share columns, each of which is freed with its last user, and
 * remember which rows of the sources they come from. */
#ifndef PAP_ROWS_H
#define PAP_ROWS_H

#include "base/json.h"
#include "data/expression/expression.h"

/* An array that is freed with its last user. */
typedef struct pap_shared pap_shared;

typedef struct {
    const char *name; /* NULL once it is dropped */
    pap_series series;
    const char *raw;    /* its name in a source, while its values are still the source's */
    const void *origin; /* the source's column, or the expression or step, that gave its values */
    pap_shared *memory; /* NULL if the values are borrowed */
} pap_rows_column;

/* The rows of one source that lie behind a table's. */
typedef struct {
    const pap_table *source;
    const uint32_t *rows; /* PAP_NO_ROW where there is none; NULL if they are the same rows */
    bool joined;
    pap_shared *memory;
} pap_ancestry;

typedef struct {
    const char *name;
    size_t count;
    bool partial; /* a source that it needs was not given */
    pap_rows_column *columns;
    size_t column_count, capacity;
    json_t *places; /* of the columns that are not dropped, by name */
    pap_ancestry *ancestries;
    size_t ancestry_count;
} pap_rows;

/* With no columns and no ancestry. */
pap_rows *pap_rows_new(const char *name, size_t count);

/* Borrows from the source. */
pap_rows *pap_rows_of_source(const char *name, const pap_table *source);

/* Shares the columns. */
pap_rows *pap_rows_copy(const char *name, const pap_rows *from);
void pap_rows_free(pap_rows *rows);

/* The column of that name, which may be NULL; or NULL. */
const pap_rows_column *pap_rows_find(const pap_rows *rows, const char *name);

/* The same, or an error that names the nearest. */
PAP_MUST_USE pap_status pap_rows_require(const pap_rows *rows, const char *name,
                                         const pap_rows_column **out, pap_error *err);

/* Adds a column, or replaces the one of that name. It takes `values`, which are from
 * pap_values_new, as those of the series. */
void pap_rows_put(pap_rows *rows, pap_rows_column column, double *values);
double *pap_values_new(size_t count);
void pap_rows_drop(pap_rows *rows, const char *name);

/* Drops each column that is not a key of `names`. */
void pap_rows_narrow(pap_rows *rows, const json_t *names);

/* Puts in `to` these rows of the given columns, one for each of its own. PAP_NO_ROW gives a missing
 * value. The columns may be copies of its own, which are then freed as the work goes. */
void pap_rows_put_gathered(pap_rows *to, const pap_rows_column *columns, size_t count,
                           const uint32_t *rows, pap_pool *pool);

/* Gives `to`, likewise, the ancestry of these rows of `from`. */
void pap_rows_inherit(pap_rows *to, const pap_rows *from, const uint32_t *rows, bool joined);

/* Replaces the table's rows by these of them. */
void pap_rows_select(pap_rows *rows, const uint32_t *chosen, size_t count, pap_pool *pool);

/* A scope in which the names are its columns. */
pap_scope pap_rows_scope(const pap_rows *rows, pap_pool *pool);

/* For a message: `file, line 3`; the cell of a source behind a value; and `x = 1, y = "a"`. */
const char *pap_rows_line(pap_arena *arena, const pap_rows *rows, size_t row);
const char *pap_rows_cell(pap_arena *arena, const pap_rows *rows, const char *column, size_t row);
const char *pap_rows_values(pap_arena *arena, const pap_rows *rows, const pap_names *columns,
                            size_t row);

#endif
