/* The encoding, the delimiter and the header. */
#include "data/read/csv/csv.h"

#include "data/read/csv/chunks.h"
#include "data/read/csv/lines.h"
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

/* Reads as far as the first row of data under a complete header. A row with a faulty quote is
 * skipped, like a title. */
static void read_opening(pap_sheet *sheet, pap_span text, char delimiter, opening *out)
{
    enum { MOST_LINES = 1000 };
    *out = (opening){.delimiter = delimiter};
    row_reader reader = {.arena = &sheet->arena};
    pap_records *records = &reader.records;
    pap_records_open(records, text, 1, delimiter, take_field);
    size_t below = 0; /* rows under a complete header */
    for (bool last = false; !last && records->at < records->end && records->line < MOST_LINES;) {
        reader.row = (pap_names){0};
        if (pap_records_next(records) != PAP_RECORD_OK || !pap_header_filled(&reader.row))
            continue;
        out->rows[out->count] = reader.row;
        out->after[out->count++] = (place){records->at, records->line};
        below += out->complete;
        last = below > sheet->request->file.skip || out->count > PAP_HEADER_ROWS;
        if (!last && !out->complete)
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

/* With the names given, every row is data, and the best delimiter splits the first as they are. */
static uint64_t merit_without_header(const opening *found, const pap_names *names)
{
    return found->count ? 1U + (found->rows->count > 1) + 2U * (found->rows->count == names->count)
                        : 0;
}

/* Spaces also align columns and part words, so they are the delimiter only if nothing else is, and
 * the header and the row below it agree. */
static bool splits_at_spaces(const opening *found, const opening *best)
{
    const pap_names *header = &found->rows[found->header];
    if (!found->count || (best->count && best->rows[best->header].count > 1))
        return false;
    return pap_header_filled(header) == header->count &&
           (found->complete ||
            (found->header + 1 < found->count && header[1].count - header->count <= 1));
}

static void choose_delimiter(pap_sheet *sheet, pap_span text, opening *best)
{
    const pap_names *names = &sheet->request->file.header;
    text.size = text.size > SEARCH_BYTES ? SEARCH_BYTES : text.size;
    *best = (opening){0};
    for (const char *delimiter = ",;\t| "; *delimiter && !best->complete; delimiter++) {
        opening tried;
        read_opening(sheet, text, *delimiter, &tried);
        if (names->count ? merit_without_header(&tried, names) > merit_without_header(best, names)
                         : merit(&tried) > merit(best) &&
                               (*delimiter != ' ' || splits_at_spaces(&tried, best)))
            *best = tried;
    }
}

/* R's write.table starts each row with its name, and the header with nothing in its place. The
 * names are quoted, or else they count from 1. */
static bool has_row_names(const opening *found, const char *end)
{
    const pap_names *header = &found->rows[found->header], *first = header + 1;
    const char *below = found->after[found->header].at;
    if (found->header + 1 == found->count || first->count != header->count + 1 ||
        !*first->items[header->count])
        return false;
    if (below < end && *below == '"')
        return true;
    return found->delimiter != ',' && strcmp(first->items[0], "1") == 0;
}

/* The header's width, or the first row's if they differ only by empty fields at the end. */
static size_t row_width(const pap_names *header, const pap_names *first)
{
    const pap_names *longer = first->count > header->count ? first : header;
    for (size_t i = first->count + header->count - longer->count; i < longer->count; i++)
        if (*longer->items[i])
            return header->count;
    return first->count;
}

static pap_names with_row_names(pap_arena *arena, const pap_names *header)
{
    pap_names wider = {PAP_NEW(arena, const char *, header->count + 1), header->count + 1,
                       header->count + 1};
    wider.items[0] = "";
    memcpy(wider.items + 1, header->items, header->count * sizeof *wider.items);
    return wider;
}

static pap_status read_text(pap_sheet *sheet, const pap_input *input, pap_error *err)
{
    const char *source = sheet->table->source, *start = input->bytes, *end = start + input->size;
    while (end - start >= 3 && memcmp(start, "\ufeff", 3) == 0)
        start += 3;
    end -= end > start && end[-1] == '\x1a'; /* DOS's end of file */
    opening best;
    choose_delimiter(sheet, (pap_span){start, (size_t)(end - start)}, &best);
    if (!best.count)
        return pap_fail_at(err, PAP_EINPUT, PAP_AT(.file = source),
                           "%s is empty: it has no header row of column names", source);
    if (!best.matches && memchr(start, 0, (size_t)(best.after[best.count - 1].at - start)))
        return pap_fail_at(err, PAP_EINPUT, PAP_AT(.file = source),
                           "%s is not text, nor in a format that pap reads. Save it as CSV; or if "
                           "it is UTF-16 text, name that encoding",
                           source);
    pap_names header = sheet->request->file.header;
    place body = {start, 1};
    const pap_names *first = best.rows;
    if (!header.count) {
        header = has_row_names(&best, end) ? with_row_names(&sheet->arena, &best.rows[best.header])
                                           : best.rows[best.header];
        body = best.after[best.header];
        const size_t below = best.header + 1 + sheet->request->file.skip;
        first = below < best.count ? &best.rows[below] : &header;
    }
    sheet->delimiter = best.delimiter;
    if (pap_header_bind(sheet, &header, err) != PAP_OK)
        return PAP_EINPUT;
    return pap_csv_read_body(sheet, input, (pap_span){body.at, (size_t)(end - body.at)}, body.line,
                             row_width(&header, first), err);
}

/* A byte-order mark declares the encoding. UTF-16 is Excel's "Unicode Text", and what PowerShell
 * writes. */
static const char *encoding_of(const pap_sheet *sheet, const pap_input *input)
{
    if (pap_input_has(input, 0, "\xff\xfe") || pap_input_has(input, 0, "\xfe\xff"))
        return "UTF-16";
    const char *given = sheet->request->file.encoding;
    return given && !pap_input_has(input, 0, "\ufeff") ? given : "UTF-8";
}

pap_status pap_csv_read(pap_sheet *sheet, const pap_input *input, pap_error *err)
{
    const char *source = sheet->table->source, *encoding = encoding_of(sheet, input);
    pap_decoder decoder;
    pap_span text;
    pap_status status = pap_decoder_open(encoding, source, &decoder, err);
    if (status != PAP_OK)
        return status;
    if (pap_decode(&decoder, (pap_span){input->bytes, input->size}, &text)) {
        status = read_text(sheet, decoder.open ? &(pap_input){text.start, text.size, false} : input,
                           err);
    } else {
        const size_t line = 1 + pap_count_lines(text.start, text.start + text.size);
        status = pap_fail_at(err, PAP_EINPUT, PAP_AT(.file = source, .row = line),
                             "%s, line %zu is not %s text. " PAP_ENCODING_ADVICE, source, line,
                             encoding);
    }
    pap_decoder_close(&decoder);
    return status;
}
