/* CSV and TSV: the encoding, the delimiter and the header. */
#include "data/read/encoding.h"
#include "data/read/formats.h"
#include "data/read/header.h"

enum { SEARCH_BYTES = 1 << 23 };

/* The file's first rows under one delimiter. */
typedef struct {
    pap_names rows[PAP_HEADER_ROWS + 1];
    pap_fields after[PAP_HEADER_ROWS + 1];
    size_t count, header, matches;
    bool complete;
} opening;

/* A row with a faulty quote comes back empty, and is skipped like a title. */
static pap_names read_row(pap_arena *arena, pap_fields *fields)
{
    pap_names row = {0};
    do {
        pap_span field;
        if (pap_fields_next(fields, &field) != PAP_FIELD_OK) {
            fields->at = pap_next_line(fields->at, fields->end);
            fields->line++;
            return (pap_names){0};
        }
        if (row.count <= PAP_TABLE_MAX_COLUMNS)
            pap_header_add(arena, &row, field);
    } while (pap_fields_step(fields));
    return row;
}

/* Reads as far as the row after a complete header. */
static void read_opening(pap_sheet *sheet, pap_fields fields, opening *out)
{
    enum { MOST_LINES = 1000 };
    *out = (opening){0};
    bool last = false;
    while (!last && fields.at < fields.end && fields.line < MOST_LINES) {
        const pap_names row = read_row(&sheet->arena, &fields);
        if (!pap_header_filled(&row))
            continue;
        out->rows[out->count] = row;
        out->after[out->count++] =
            (pap_fields){.at = fields.at, .delimiter = fields.delimiter, .line = fields.line};
        last = out->complete || out->count > PAP_HEADER_ROWS;
        if (!last)
            pap_header_matches(sheet->request, &row, &out->complete);
    }
    pap_buffer_free(&fields.unquoted);
    if (out->count) {
        out->header = pap_header_choose(sheet->request, out->rows, out->count);
        out->matches = pap_header_matches(sheet->request, &out->rows[out->header], &out->complete);
    }
}

/* Decimal commas split the rows below a header more finely than the header itself. */
static size_t merit(const opening *found)
{
    if (!found->count)
        return 0;
    const pap_names *header = &found->rows[found->header];
    const size_t filled = pap_header_filled(header);
    const size_t early = filled > 1 ? PAP_HEADER_ROWS + 1 - found->header : 0;
    const bool even = found->header + 1 == found->count || header[1].count == header->count;
    return found->matches << 32 | (size_t)(even && early) << 31 | early << 20 | filled;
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
        read_opening(sheet, (pap_fields){start, stop, *delimiter, 1, {0}}, &tried);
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
    pap_fields body = best.after[best.header];
    body.end = end;
    sheet->delimiter = body.delimiter;
    const pap_status status = pap_header_bind(sheet, &best.rows[best.header], err);
    return status == PAP_OK ? pap_delimited_rows(sheet, input, &body, row_width(&best), err)
                            : status;
}

/* UTF-16 is Excel's "Unicode Text", and what PowerShell writes. */
pap_status pap_delimited_read(pap_sheet *sheet, const pap_input *input, pap_error *err)
{
    if (!pap_input_starts(input, "\xff\xfe") && !pap_input_starts(input, "\xfe\xff"))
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
