/* The requested columns as a format's reader leaves them, before they are settled into numbers or
 * labels. A cell is eight bytes: a number, NaN, or a NaN whose payload points into a heap of text.
 * A column of numbers is therefore settled where it lies. */
#ifndef PAP_SHEET_H
#define PAP_SHEET_H

#include <math.h>

#include "data/read/date.h"
#include "data/read/request.h"
#include "data/read/spelling.h"
#include "data/table.h"

enum {
    PAP_TABLE_MAX_ROWS = 50000000,
    PAP_TABLE_MAX_COLUMNS = 120000,
    PAP_TABLE_MAX_CELLS = 1000000000, /* in the requested columns */
    PAP_TABLE_MAX_TEXT = 32767,       /* bytes in one of their cells */
    PAP_HEAP_RECENT = 1024,
    PAP_WANT_MIXED = 32, /* beside pap_want: numbers among words give labels */
    PAP_SHAPE_TEXT = 32  /* beside pap_decimal_shape: the column has a cell of text */
};

#define PAP_TABLE_MAX_NUMBER 1e100

/* One task's text. Repeats of a recent string are kept once. */
typedef struct {
    pap_buffer text;
    uint64_t recent[PAP_HEAP_RECENT]; /* an offset plus one */
} pap_heap;

typedef struct {
    const char *name;
    unsigned want;
    size_t position; /* among the file's columns */
    double *cells;
    unsigned shapes; /* all that its cells have shown */
    pap_value_label *value_labels;
    size_t value_label_count;
    const char *label;        /* the variable's own */
    bool floats;              /* the cells are 4-byte floats, widened */
    pap_date_scale dates;     /* if the cells are dates that are to become days */
    pap_date_scale raw_dates; /* if they are dates that stay as the file counts them */
} pap_sheet_column;

typedef struct {
    pap_table *table; /* gives the source and an arena, and takes `lines` */
    const pap_table_request *request;
    const char *part; /* the sheet or table that the request names, until an archive has found it */
    char delimiter;   /* 0 unless the file is delimited text */
    bool typed;       /* the format tells text from numbers, and has its own missing values */
    bool typed_by_hand; /* a number that is text may be written as in any country */
    pap_sheet_column *columns;
    size_t column_count;
    pap_sheet_column **at; /* for each of the file's columns; NULL if it is not requested */
    size_t width;
    pap_sheet_column *probe; /* a last column, read only to tell a survey's questions from data */
    size_t room;             /* the rows that its columns can hold */
    pap_heap *heaps;
    size_t heap_count;
    pap_arena arena;
} pap_sheet;

/* Makes room for that many rows in each column and in `lines`, and for that many heaps. Cells are
 * unset. Past a limit it is bad input. */
PAP_MUST_USE pap_status pap_sheet_reserve(pap_sheet *sheet, size_t rows, size_t heaps,
                                          pap_error *err);

/* For a reader that adds rows one by one, with one heap: makes room for the row after the table's
 * last, and gives it its line. */
PAP_MUST_USE pap_status pap_sheet_open_row(pap_sheet *sheet, size_t line, pap_error *err);

/* Makes `count` rows from `first` on follow the table's last, which is not after them. */
void pap_sheet_keep_rows(pap_sheet *sheet, size_t first, size_t count);

/* Gives back the memory of cells that are no longer needed. */
void pap_sheet_release(pap_sheet_column *column);
void pap_sheet_free(pap_sheet *sheet);

/* A cell holding the text, trimmed; NaN if nothing is left. Text that is too long or holds a NUL
 * gives a cell that is refused when its column is settled. */
double pap_sheet_text(pap_sheet *sheet, size_t heap, pap_span text);

/* A number as a cell of text in heap 0: its 15 digits, with zeros up to `decimals`, and `unit`. */
double pap_sheet_numeral(pap_sheet *sheet, double value, int decimals, const char *unit);

/* A number of a column that is wanted as text, as its program would show it. */
double pap_sheet_number_as_text(pap_sheet *sheet, pap_sheet_column *column, double value);

/* `data.csv, line 12, column "age"` and then the rest, as bad input. Thread-safe. */
PAP_MUST_USE pap_status pap_sheet_refuse(const pap_sheet *sheet, const char *column, size_t row,
                                         pap_error *err, const char *format, ...) PAP_FORMAT(5, 6);

/* The same, after `holds "CELL", `. */
PAP_MUST_USE pap_status pap_sheet_refuse_cell(const pap_sheet *sheet,
                                              const pap_sheet_column *column, size_t row,
                                              const char *rest, pap_error *err);

/* "FILE is KIND", and what to give in its place. */
PAP_MUST_USE pap_status pap_refuse_format(const pap_sheet *sheet, const char *kind, pap_error *err);

/* Whether the file is read to match a run of pap 0.1.0, whose misreadings are then kept. */
static inline bool pap_sheet_is_old(const pap_sheet *sheet)
{
    return sheet->request->logged.first_release;
}

/* Whether the column is asked for as labels or text alone. */
static inline bool pap_sheet_is_labels(const pap_sheet_column *column)
{
    return !(column->want & (PAP_WANT_NUMBERS | PAP_WANT_EITHER));
}

static inline bool pap_wants_row_numbers(const pap_column_request *wanted)
{
    return !wanted->optional && strcmp(wanted->name, PAP_ROW_NUMBER) == 0;
}

#define PAP_CELL_TEXT 0x7FFC000000000000U
enum { PAP_CELL_OFFSET_BITS = 34 };

static inline uint64_t pap_cell_bits(double cell)
{
    uint64_t bits;
    memcpy(&bits, &cell, sizeof bits);
    return bits;
}

/* The cell's text, or NULL for a number and for NaN. */
static inline const char *pap_cell_text(const pap_sheet *sheet, double cell)
{
    const uint64_t place = pap_cell_bits(cell) ^ PAP_CELL_TEXT;
    if (place >> 50)
        return NULL;
    return sheet->heaps[place >> PAP_CELL_OFFSET_BITS].text.data +
           (place & ((UINT64_C(1) << PAP_CELL_OFFSET_BITS) - 1));
}

static inline bool pap_cell_is_empty(double cell)
{
    return isnan(cell) && (pap_cell_bits(cell) ^ PAP_CELL_TEXT) >> 50;
}

#endif
