/* The encoding, the delimiter and the header. */
#include "data/read/csv/csv.h"

#include "data/read/csv/chunks.h"
#include "data/read/csv/records.h"
#include "data/read/encoding.h"
#include "data/read/header.h"

enum { SEARCH_BYTES = 1 << 23 };

typedef struct {
    const char *at;
    size_t line;
} place;

/* The file's first rows under one delimiter. */
typedef struct {
    char delimiter;
    pap_names rows[PAP_HEADER_ROWS + 1];
    place after[PAP_HEADER_ROWS + 1];
    size_t count, header, matches;
    bool complete;
} opening;

typedef struct {
    pap_records records;
    pap_arena *arena;
    pap_names row;
} row_reader;

static void take_field(void *text, size_t size, void *context)
{
    row_reader *reader = context;
    if (reader->row.count <= PAP_TABLE_MAX_COLUMNS)
        pap_header_add(reader->arena, &reader->row, pap_field_unguarded(text, size));
}

/* Reads as far as the row after a complete header. A row with a faulty quote is skipped, like a
 * title. */
static void read_opening(pap_sheet *sheet, pap_span text, char delimiter, opening *out)
{
    enum { MOST_LINES = 1000 };
    *out = (opening){.delimiter = delimiter};
    row_reader reader = {.arena = &sheet->arena};
    pap_records *records = &reader.records;
    pap_records_open(records, text, 1, delimiter, take_field);
    for (bool last = false; !last && records->at < records->end && records->line < MOST_LINES;) {
        reader.row = (pap_names){0};
        if (pap_records_next(records) != PAP_RECORD_OK || !pap_header_filled(&reader.row))
            continue;
        out->rows[out->count] = reader.row;
        out->after[out->count++] = (place){records->at, records->line};
        last = out->complete || out->count > PAP_HEADER_ROWS;
        if (!last)
            pap_header_matches(sheet->request, &reader.row, &out->complete);
    }
    pap_records_close(records);
    if (out->count) {
        out->header = pap_header_choose(sheet->request, out->rows, out->count);
        out->matches = pap_header_matches(sheet->request, &out->rows[out->header], &out->complete);
    }
}

/* Decimal commas split the rows below a header more finely than the header itself. */
static uint64_t merit(const opening *found)
{
    if (!found->count)
        return 0;
    const pap_names *header = &found->rows[found->header];
    const size_t filled = pap_header_filled(header);
    const size_t early = filled > 1 ? PAP_HEADER_ROWS + 1 - found->header : 0;
    const bool even = found->header + 1 == found->count || header[1].count == header->count;
    return (uint64_t)found->matches << 32 | (uint64_t)(even && early) << 31 | early << 20 | filled;
}

/* The header's width, or the first row's if they differ only by empty fields at the end. */
static size_t row_width(const opening *found)
{
    const pap_names *header = &found->rows[found->header];
    if (found->header + 1 == found->count)
        return header->count;
    const pap_names *first = header + 1, *longer = first->count > header->count ? first : header;
    for (size_t i = first->count + header->count - longer->count; i < longer->count; i++)
        if (*longer->items[i])
            return header->count;
    return first->count;
}

static pap_status read_text(pap_sheet *sheet, const pap_input *input, pap_error *err)
{
    const char *start = input->bytes, *end = start + input->size;
    while (end - start >= 3 && memcmp(start, "\ufeff", 3) == 0)
        start += 3;
    end -= end > start && end[-1] == '\x1a'; /* DOS's end of file */
    opening best = {0}, tried;
    for (const char *delimiter = ",;\t|"; *delimiter && !best.complete; delimiter++) {
        const char *stop = end - start > SEARCH_BYTES ? start + SEARCH_BYTES : end;
        read_opening(sheet, (pap_span){start, (size_t)(stop - start)}, *delimiter, &tried);
        if (merit(&tried) > merit(&best))
            best = tried;
    }
    if (!best.count)
        return pap_fail(err, PAP_EINPUT, "%s is empty: it has no header row of column names",
                        sheet->table->source);
    if (!best.matches && memchr(start, 0, (size_t)(best.after[best.count - 1].at - start)))
        return pap_fail(err, PAP_EINPUT,
                        "%s is damaged, or is not a CSV, Stata, SPSS or Excel file. Save it again "
                        "as one of those",
                        sheet->table->source);
    const place body = best.after[best.header];
    sheet->delimiter = best.delimiter;
    const pap_status status = pap_header_bind(sheet, &best.rows[best.header], err);
    if (status != PAP_OK)
        return status;
    return pap_csv_read_body(sheet, input, (pap_span){body.at, (size_t)(end - body.at)}, body.line,
                             row_width(&best), err);
}

/* UTF-16 is Excel's "Unicode Text", and what PowerShell writes. */
pap_status pap_csv_read(pap_sheet *sheet, const pap_input *input, pap_error *err)
{
    if (!pap_input_has(input, 0, "\xff\xfe") && !pap_input_has(input, 0, "\xfe\xff"))
        return read_text(sheet, input, err);
    pap_buffer text = {0};
    const pap_status status =
        pap_to_utf8("UTF-16", (pap_span){input->bytes, input->size}, &text)
            ? read_text(sheet, &(pap_input){text.data, text.size, false}, err)
            : pap_fail(err, PAP_EINPUT, "%s is damaged UTF-16 text. Save it again as UTF-8",
                       sheet->table->source);
    pap_buffer_free(&text);
    return status;
}
