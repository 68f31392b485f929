/* The rows of delimited text, read in chunks that start at line ends. */
#include <stdlib.h>

#include "data/read/formats.h"
#include "data/read/tiles.h"

enum { CHUNK_BYTES = 1 << 21 };

typedef struct {
    const char *start, *end;
    size_t line;  /* of `start` */
    size_t lines; /* its line ends */
    size_t first; /* the first row that it may fill */
    size_t rows;
    bool odd;  /* in its number of quotes */
    bool open; /* it ends inside quotes */
} chunk;

typedef struct {
    pap_sheet *sheet;
    const pap_input *input;
    size_t width;
    chunk *chunks;
    size_t count;
} reading;

/* Where one of the file's columns goes. */
typedef struct {
    double *cells; /* NULL if it is not requested */
    unsigned shapes;
    bool spelled;
} target;

static void count_lines(void *context, size_t index)
{
    const reading *job = context;
    chunk *part = &job->chunks[index];
    part->lines = pap_count_lines(part->start, part->end);
    part->odd = pap_has_odd_quotes(part->start, part->end);
    pap_input_release(job->input, part->start, part->end);
}

/* Whether a number fills the field, and can be stored as one. */
static inline bool take_number(pap_fields *fields, target *column, size_t row)
{
    const char *at = fields->at, *end = fields->end;
    const char delimiter = fields->delimiter;
    pap_decimal number;
    const char *stop =
        at < end ? pap_decimal_scan(at, end, delimiter == ',' ? '.' : ',', &number) : NULL;
    if (!stop || (stop < end && *stop != delimiter && *stop != '\n' && *stop != '\r') ||
        number.shape == PAP_SHAPE_COMMA_DOUBT)
        return false;
    if (column->spelled && (number.shape || number.decimals || *at == '-'))
        return false;
    column->cells[row] = number.value;
    column->shapes |= number.shape & ~(unsigned)PAP_SHAPE_CODE;
    fields->at = stop;
    return true;
}

static void take_text(const reading *job, size_t index, pap_span field, target *column, size_t row)
{
    column->cells[row] = field.size ? pap_sheet_text(job->sheet, index, field) : NAN;
    column->shapes |= field.size ? PAP_SHAPE_TEXT : 0;
}

static pap_status refuse_quote(const reading *job, size_t line, pap_field_status fault,
                               pap_error *err)
{
    return pap_fail(err, PAP_EINPUT,
                    "%s, line %zu: %s. Close the quote, and double any quote inside it",
                    job->sheet->table->source, line,
                    fault == PAP_FIELD_OPEN_QUOTE ? "a quote opens and never closes"
                                                  : "a quoted cell has a stray quote");
}

static pap_status refuse_width(const reading *job, size_t line, size_t found, pap_error *err)
{
    return pap_fail(err, PAP_EINPUT, "%s, line %zu has %zu cell%s where the table has %zu. %s",
                    job->sheet->table->source, line, found, found == 1 ? "" : "s", job->width,
                    found < job->width
                        ? "Complete the line, or remove it if it is a note; if it is the last, "
                          "the file may be cut short"
                        : "Put quotes around any cell that holds the separator");
}

/* Reads one record, which counts as a row unless all its fields are empty. */
static pap_status read_record(const reading *job, size_t index, pap_fields *fields, target *targets,
                              pap_error *err)
{
    chunk *part = &job->chunks[index];
    const size_t row = part->first + part->rows, line = fields->line, width = job->width;
    size_t position = 0;
    bool filled = false;
    do {
        target *column = &targets[position < width ? position : width];
        position++;
        if (column->cells && take_number(fields, column, row)) {
            filled = true;
            continue;
        }
        pap_span field;
        const pap_field_status fault = pap_fields_next(fields, &field);
        if (fault != PAP_FIELD_OK) {
            part->open = fault == PAP_FIELD_OPEN_QUOTE;
            return refuse_quote(job, fields->line, fault, err);
        }
        const bool beyond = position > job->sheet->width;
        const bool holds = (beyond || !filled) && pap_spelling_trim(field).size;
        if (beyond && holds && position <= width)
            return pap_fail(err, PAP_EINPUT,
                            "%s, line %zu has a cell past the header's last column. Put quotes "
                            "around any cell that holds the separator",
                            job->sheet->table->source, line);
        filled |= holds;
        if (column->cells)
            take_text(job, index, field, column, row);
    } while (pap_fields_step(fields));
    if (filled && position != width)
        return refuse_width(job, line, position, err);
    job->sheet->table->lines[row] = (uint32_t)line;
    part->rows += filled;
    return PAP_OK;
}

static void read_tile_column(const reading *job, size_t index, const pap_tile *tile,
                             size_t position, target *column)
{
    const size_t first = job->chunks[index].first + job->chunks[index].rows;
    pap_fields fields = {.delimiter = tile->delimiter};
    bool words = false; /* the last cell was one, so the next is unlikely to be a number */
    for (size_t row = 0; row < tile->rows; row++) {
        if (!words)
            row = pap_tile_numbers(tile, position, row, column->spelled, column->cells + first,
                                   &column->shapes);
        if (row == tile->rows)
            break;
        const uint32_t *start = &tile->starts[row * tile->width + position];
        pap_span field;
        fields.at = tile->text + start[0];
        fields.end = tile->text + start[1];
        words = fields.at[*fields.at == '"'] >= 'A';
        if (!take_number(&fields, column, first + row) &&
            pap_fields_next(&fields, &field) == PAP_FIELD_OK)
            take_text(job, index, field, column, first + row);
    }
    pap_buffer_free(&fields.unquoted);
}

/* Reads the regular rows that come next, and says whether there were any. */
static bool read_tile(const reading *job, size_t index, pap_fields *fields, pap_tile *tile,
                      target *targets)
{
    const pap_sheet *sheet = job->sheet;
    const char *bytes = job->input->bytes, *past = bytes + job->input->size;
    chunk *part = &job->chunks[index];
    if (job->width > sheet->width || fields->at - bytes < PAP_TILE_MARGIN ||
        past - fields->at <= PAP_TILE_MARGIN)
        return false;
    tile->text = fields->at;
    pap_tile_find(tile,
                  past - fields->end > PAP_TILE_MARGIN ? fields->end : past - PAP_TILE_MARGIN);
    for (size_t i = 0; tile->rows && i < job->width; i++)
        if (targets[i].cells)
            read_tile_column(job, index, tile, i, &targets[i]);
    for (size_t row = 1; row <= tile->rows; row++) {
        const char *next = tile->text + tile->starts[row * tile->width];
        sheet->table->lines[part->first + part->rows++] = (uint32_t)fields->line;
        fields->line += tile->breaks ? pap_count_lines(fields->at, next) : 1;
        fields->at = next;
    }
    return tile->rows > 0;
}

static pap_status read_chunk(void *context, size_t index, pap_error *err)
{
    const reading *job = context;
    const pap_sheet *sheet = job->sheet;
    const chunk *part = &job->chunks[index];
    target *targets =
        pap_alloc((job->width > sheet->width ? job->width : sheet->width) + 1, sizeof *targets);
    for (size_t i = 0; i < sheet->column_count; i++)
        targets[sheet->columns[i].position] =
            (target){sheet->columns[i].cells, 0,
                     sheet->columns[i].want & (PAP_WANT_LABELS | PAP_WANT_TEXT | PAP_WANT_VALUES)};
    pap_fields fields = {part->start, part->end, sheet->delimiter, part->line, {0}};
    pap_status status = PAP_OK;
    pap_tile tile = {.width = job->width, .delimiter = sheet->delimiter};
    tile.starts =
        pap_resize(NULL, PAP_TILE_FIELDS + PAP_TILE_ROWS * job->width + 2 * PAP_TILE_MARGIN,
                   sizeof *tile.starts);
    for (const char *kept = fields.at; status == PAP_OK && fields.at < fields.end;) {
        if (!read_tile(job, index, &fields, &tile, targets))
            status = read_record(job, index, &fields, targets, err);
        if (fields.at == fields.end || fields.at - kept > CHUNK_BYTES) {
            pap_input_release(job->input, kept, fields.at);
            kept = fields.at;
        }
    }
    free(tile.starts);
    for (size_t i = 0; i < sheet->column_count; i++)
        __atomic_fetch_or(&sheet->columns[i].shapes, targets[sheet->columns[i].position].shapes,
                          __ATOMIC_RELAXED);
    pap_buffer_free(&fields.unquoted);
    free(targets);
    return status;
}

/* Gives the chunk the next one's first lines, if a few of them close its quote. */
static void take_to_closing_quote(chunk *part)
{
    enum { MOST_BYTES = 1 << 16 };
    chunk *next = part + 1;
    const char *limit = next->end - next->start > MOST_BYTES ? next->start + MOST_BYTES : next->end;
    const char *at = next->start;
    size_t lines = 0;
    for (bool open = true; open && at < limit; lines++) {
        const char *line = at;
        at = pap_next_line(at, limit);
        open ^= pap_has_odd_quotes(line, at);
    }
    if (at == limit)
        return;
    part->end = next->start = at;
    part->lines += lines;
    next->lines -= lines;
    next->odd = !next->odd;
}

/* A stray quote can still put a chunk's start in the middle of a record. The chunk before it
 * then ends inside quotes, and the rest is read as one. */
static pap_status read_chunks(reading *job, pap_error *err)
{
    const pap_status status =
        pap_pool_try(job->sheet->request->pool, job->count, read_chunk, job, err);
    size_t open = 0;
    while (open < job->count && !job->chunks[open].open)
        open++;
    if (open + 1 >= job->count)
        return status;
    job->count = open + 1;
    for (const chunk *next = &job->chunks[open + 1]; next->start; next++)
        job->chunks[open].end = next->end;
    for (size_t i = 0; i < job->count; i++)
        job->chunks[i].rows = 0;
    for (size_t i = 0; i < job->sheet->column_count; i++)
        job->sheet->columns[i].shapes = 0;
    return pap_pool_try(job->sheet->request->pool, job->count, read_chunk, job, err);
}

/* Empty rows leave gaps between chunks. */
static void close_gaps(const reading *job)
{
    pap_table *table = job->sheet->table;
    for (const chunk *part = job->chunks; part < job->chunks + job->count; part++) {
        for (size_t i = 0; part->first != table->rows && i < job->sheet->column_count; i++) {
            double *cells = job->sheet->columns[i].cells;
            memmove(cells + table->rows, cells + part->first, part->rows * sizeof *cells);
        }
        memmove(table->lines + table->rows, table->lines + part->first,
                part->rows * sizeof *table->lines);
        table->rows += part->rows;
    }
}

pap_status pap_delimited_rows(pap_sheet *sheet, const pap_input *input, const pap_fields *body,
                              size_t width, pap_error *err)
{
    const size_t most = (size_t)(body->end - body->at) / CHUNK_BYTES + 2;
    reading job = {sheet, input, width, PAP_NEW(&sheet->arena, chunk, most), 0};
    for (const char *at = body->at, *end; at < body->end; at = end) {
        end = body->end - at > CHUNK_BYTES ? pap_next_line(at + CHUNK_BYTES, body->end) : body->end;
        job.chunks[job.count++] = (chunk){.start = at, .end = end};
        pap_input_release(input, at, end);
    }
    pap_pool_run(sheet->request->pool, job.count, count_lines, &job);
    size_t lines = 0;
    for (size_t i = 0; i < job.count; i++) {
        if (job.chunks[i].odd && i + 1 < job.count)
            take_to_closing_quote(&job.chunks[i]);
        job.chunks[i].first = lines;
        job.chunks[i].line = body->line + lines;
        lines += job.chunks[i].lines;
    }
    pap_status status = pap_sheet_reserve(sheet, lines + 1, job.count, err);
    if (status == PAP_OK)
        status = read_chunks(&job, err);
    if (status == PAP_OK)
        close_gaps(&job);
    return status;
}
