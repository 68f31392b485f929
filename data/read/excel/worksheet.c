#include "data/read/excel/worksheet.h"

#include <stdlib.h>

enum { MOST_COLUMNS = 16384 };

typedef enum { NUMBER, SHARED, BOOLEAN, DATE, FAULT, TEXT } cell_type;

typedef struct {
    pap_xml xml;
    const pap_workbook *book;
    bool (*take)(void *context, const pap_excel_cell *cell);
    void *context;
    size_t row, next_column, style;
    cell_type type;
    bool formula, valued, phonetic;
    pap_buffer *merged;
    const char *fault;
} walk;

static void fail(walk *job, const char *why)
{
    job->fault = why;
    job->xml.done = true;
}

static void open_row(walk *job, const char **attributes)
{
    const char *number = pap_xml_attribute(attributes, "r");
    const size_t row = *number ? strtoul(number, NULL, 10) : job->row + 1;
    if (row <= job->row || row > UINT32_MAX)
        fail(job, "its rows are out of order");
    job->row = row;
    job->next_column = 0;
}

/* Reads the letters of a reference such as AB12, as a column from 1. */
static size_t column_of(const char **reference)
{
    size_t column = 0;
    for (; **reference >= 'A' && **reference <= 'Z' && column <= MOST_COLUMNS; ++*reference)
        column = 26 * column + (size_t)(**reference - 'A' + 1);
    return column;
}

static cell_type type_of(const char *type)
{
    if (*type == 's')
        return type[1] ? TEXT : SHARED;
    return *type == 'b' ? BOOLEAN : *type == 'd' ? DATE : *type == 'e' ? FAULT : TEXT;
}

static void open_cell(walk *job, const char **attributes)
{
    size_t column = 0; /* from 1 */
    job->type = NUMBER;
    job->style = 0;
    job->formula = job->valued = false;
    pap_buffer_truncate(&job->xml.text, 0);
    for (; *attributes; attributes += 2) {
        const char key = (char)(attributes[0][1] ? 0 : attributes[0][0]), *value = attributes[1];
        if (key == 'r')
            column = column_of(&value);
        if (key == 's')
            job->style = strtoul(value, NULL, 10);
        if (key == 't' && *value != 'n')
            job->type = type_of(value);
    }
    column = column ? column : job->next_column + 1;
    if (!job->row || column <= job->next_column || column > MOST_COLUMNS)
        fail(job, "its cells are out of order");
    job->next_column = column;
}

/* A program that writes formulas without working them out leaves no value, or a 0. */
static bool is_unsaved(const walk *job, pap_span text)
{
    const bool textual = job->type != NUMBER && job->type != SHARED && job->type != BOOLEAN;
    if (!job->formula || job->book->old)
        return job->formula && !text.size && !textual;
    if (!text.size)
        return !textual || !job->valued;
    return job->book->uncalculated && strcmp(text.start, "0") == 0;
}

static void close_cell(walk *job)
{
    if (job->type == TEXT)
        pap_workbook_unescape(job->book, &job->xml.text);
    pap_span text = {pap_buffer_text(&job->xml.text), job->xml.text.size};
    if (text.size && (job->type == SHARED || job->type == BOOLEAN)) {
        char *end;
        const size_t index = strtoul(text.start, &end, 10);
        text.start = job->type == SHARED ? pap_workbook_string(job->book, index)
                     : index             ? "TRUE"
                                         : "FALSE";
        if (*end || !text.start) {
            fail(job, "a cell refers to nothing");
            return;
        }
        text.size = strlen(text.start);
    }
    const pap_excel_cell cell = {.row = job->row,
                                 .column = job->next_column - 1,
                                 .text = pap_spelling_trim(text),
                                 .numeric = job->type == NUMBER,
                                 .iso_date = job->type == DATE,
                                 .error = job->type == FAULT,
                                 .unsaved = is_unsaved(job, text),
                                 .format = pap_workbook_format(job->book, job->style)};
    if (job->next_column && (cell.text.size || cell.unsaved))
        job->xml.done = !job->take(job->context, &cell);
    pap_buffer_truncate(&job->xml.text, 0);
    job->formula = false;
}

static bool is(const char *name, char letter)
{
    return name[0] == letter && !name[1];
}

static void on_open(pap_xml *xml, const char *name, const char **attributes)
{
    walk *job = (walk *)xml;
    if (is(name, 'c'))
        open_cell(job, attributes);
    else if (is(name, 'v'))
        xml->keeping = job->valued = true;
    else if (is(name, 'f'))
        job->formula = true;
    else if (strcmp(name, "row") == 0)
        open_row(job, attributes);
    else
        pap_string_element(xml, name, true, &job->phonetic);
}

static void open_merged(pap_xml *xml, const char *name, const char **attributes)
{
    const walk *job = (walk *)xml;
    if (!job->merged || strcmp(name, "mergeCell") != 0)
        return;
    const char *at = pap_xml_attribute(attributes, "ref");
    char *end;
    pap_excel_range range = {.first_column = column_of(&at) - 1};
    range.first_row = strtoul(at, &end, 10);
    at = end + (*end == ':');
    range.last_column = column_of(&at) - 1;
    range.last_row = strtoul(at, NULL, 10);
    if (range.first_row <= range.last_row && range.first_column <= range.last_column &&
        range.last_column < MOST_COLUMNS)
        pap_buffer_add(job->merged, &range, sizeof range);
}

/* The merged ranges follow the data, and the part's checksum is compared at its end. */
static void on_close(pap_xml *xml, const char *name)
{
    walk *job = (walk *)xml;
    if (is(name, 'c')) {
        close_cell(job);
    } else if (is(name, 'v')) {
        xml->keeping = false;
    } else if (strcmp(name, "sheetData") == 0) {
        xml->open = open_merged;
        xml->close = NULL;
    } else {
        pap_string_element(xml, name, false, &job->phonetic);
    }
}

pap_status pap_worksheet_walk(pap_workbook *book, size_t sheet,
                              bool (*take)(void *context, const pap_excel_cell *cell),
                              void *context, pap_buffer *merged, pap_error *err)
{
    walk job = {.xml = {.open = on_open, .close = on_close},
                .book = book,
                .take = take,
                .context = context,
                .merged = merged};
    const pap_status status =
        pap_xml_parse(&book->package, book->parts.items[sheet], &job.xml, err);
    return status == PAP_OK && job.fault ? pap_zip_damaged(&book->package, job.fault, err) : status;
}
