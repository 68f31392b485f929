#include "data/read/csv/rows.h"

#include <assert.h>
#include <stdlib.h>

#include "data/read/csv/records.h"

/* Where one of the file's columns goes. */
typedef struct {
    double *cells; /* NULL if it is not requested */
    unsigned shapes;
    bool spelled;     /* only a number in its shortest form loses nothing as a number */
    unsigned as_text; /* shapes that are left for settling to decide */
} target;

typedef struct {
    pap_records records;
    pap_sheet *sheet;
    size_t heap, width;
    char other_mark; /* a decimal mark beside the point */
    target *targets; /* one for each field of a row, and a last for any beyond */

    /* The record that is being read. */
    size_t row, fields;
    bool filled;  /* some field holds something */
    bool unnamed; /* one past the header's last column does */
} reading;

/* Whether a number fills the field, and can be stored as one. */
static inline bool take_number(const reading *job, const char *text, size_t size, target *column)
{
    pap_decimal number;
    if (*text > '9' ||
        pap_decimal_scan(text, text + size, job->other_mark, &number) != text + size ||
        number.shape & column->as_text ||
        (column->spelled && (number.shape || number.decimals || *text == '-')))
        return false;
    column->cells[job->row] = number.value;
    column->shapes |= number.shape & ~(unsigned)PAP_SHAPE_CODE;
    return true;
}

static void take_text(reading *job, pap_span field, size_t position, target *column)
{
    const bool beyond = position >= job->sheet->width;
    if ((beyond || !job->filled) && pap_spelling_trim(field).size) {
        job->filled = true;
        job->unnamed |= beyond && position < job->width;
    }
    if (column->cells) {
        column->cells[job->row] = field.size ? pap_sheet_text(job->sheet, job->heap, field) : NAN;
        column->shapes |= field.size ? PAP_SHAPE_TEXT : 0;
    }
}

static void take_field(void *text, size_t size, void *context)
{
    reading *job = context;
    const size_t position = job->fields++;
    target *column = &job->targets[position < job->width ? position : job->width];
    if (column->cells && size && take_number(job, text, size, column))
        job->filled = true;
    else
        take_text(job, pap_field_unguarded(text, size), position, column);
}

static pap_status refuse_record(const reading *job, size_t line, pap_record_status fault,
                                pap_error *err)
{
    const char *source = job->sheet->table->source;
    const char *quote = job->sheet->delimiter == ' '
                            ? "The cells are split at single spaces: save the table as CSV"
                            : "Put quotes around any cell that holds the separator";
    if (fault != PAP_RECORD_OK)
        pap_error_set(err, "%s, line %zu: %s. Close the quote, and double any quote inside it",
                      source, line,
                      fault == PAP_RECORD_OPEN_QUOTE ? "a quote opens and never closes"
                                                     : "a quoted cell has a stray quote");
    else if (job->unnamed)
        pap_error_set(err, "%s, line %zu has a cell past the header's last column. %s", source,
                      line, quote);
    else
        pap_error_set(err, "%s, line %zu has %zu cell%s where the table has %zu. %s", source, line,
                      job->fields, job->fields == 1 ? "" : "s", job->width,
                      job->fields < job->width
                          ? "Complete the line, or remove it if it is a note; if it is the last, "
                            "the file may be cut short"
                          : quote);
    pap_error_locate(err, PAP_AT(.file = source, .row = line));
    return PAP_EINPUT;
}

/* A record counts as a row unless all its fields are empty. */
static pap_status read_record(reading *job, pap_csv_chunk *chunk, pap_error *err)
{
    const size_t line = job->records.line;
    job->row = chunk->first + chunk->rows;
    job->fields = 0;
    job->filled = job->unnamed = false;
    assert(job->row < job->sheet->room);
    const pap_record_status fault = pap_records_next(&job->records);
    chunk->open = fault == PAP_RECORD_OPEN_QUOTE;
    const bool skipped = job->row < job->sheet->request->file.skip;
    for (size_t i = job->fields; skipped && i < job->width; i++)
        if (job->targets[i].cells)
            job->targets[i].cells[job->row] = NAN;
    if (fault != PAP_RECORD_OK ||
        (!skipped && (job->unnamed || (job->filled && job->fields != job->width))))
        return refuse_record(job, line, fault, err);
    job->sheet->table->lines[job->row] = (uint32_t)line;
    chunk->rows += job->filled;
    return PAP_OK;
}

static target *targets_of(const pap_sheet *sheet, size_t width)
{
    target *targets = pap_alloc(width + 1, sizeof *targets);
    for (size_t i = 0; i < sheet->column_count; i++) {
        const pap_sheet_column *column = &sheet->columns[i];
        assert(column->position < width);
        targets[column->position] =
            (target){.cells = column->cells,
                     .spelled = column->want & (PAP_WANT_LABELS | PAP_WANT_TEXT),
                     .as_text = PAP_SHAPE_COMMA_DOUBT |
                                (column->want & PAP_WANT_VALUES ? PAP_SHAPE_CODE : 0)};
    }
    return targets;
}

pap_status pap_csv_read_rows(pap_sheet *sheet, const pap_input *input, size_t width,
                             pap_csv_chunk *chunk, pap_error *err)
{
    enum { KEPT_BYTES = 1 << 21 };
    reading job = {.sheet = sheet,
                   .heap = chunk->heap,
                   .width = width,
                   .other_mark = sheet->delimiter == ',' ? '.' : ',',
                   .targets = targets_of(sheet, width)};
    pap_records *records = &job.records;
    pap_records_open(records, (pap_span){chunk->start, (size_t)(chunk->end - chunk->start)},
                     chunk->line, sheet->delimiter, take_field);
    pap_status status = PAP_OK;
    chunk->rows = 0;
    for (const char *kept = records->at; status == PAP_OK && records->at < records->end;) {
        status = read_record(&job, chunk, err);
        if (records->at == records->end || records->at - kept > KEPT_BYTES) {
            pap_input_release(input, kept, records->at);
            kept = records->at;
        }
    }
    for (size_t i = 0; i < sheet->column_count; i++)
        __atomic_fetch_or(&sheet->columns[i].shapes, job.targets[sheet->columns[i].position].shapes,
                          __ATOMIC_RELAXED);
    pap_records_close(records);
    free(job.targets);
    return status;
}
