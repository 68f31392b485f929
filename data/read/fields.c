#include "data/read/fields.h"

#include <csv.h>

#include "base/memory.h"

typedef signed char bytes __attribute__((vector_size(16)));

size_t pap_count_lines(const char *start, const char *end)
{
    enum { WIDTH = sizeof(bytes), ROUNDS = 127 };
    size_t count = 0;
    for (; end - start > WIDTH * ROUNDS; start += WIDTH * ROUNDS) {
        bytes found = {0};
        for (size_t i = 0; i < ROUNDS; i++) {
            bytes here, next;
            memcpy(&here, start + i * WIDTH, WIDTH);
            memcpy(&next, start + i * WIDTH + 1, WIDTH);
            found -= (here == '\n') | ((here == '\r') & (next != '\n'));
        }
        for (size_t i = 0; i < WIDTH; i++)
            count += (size_t)found[i];
    }
    for (; start < end; start++)
        count += *start == '\n' || (*start == '\r' && (start + 1 == end || start[1] != '\n'));
    return count;
}

bool pap_has_odd_quotes(const char *start, const char *end)
{
    start = memchr(start, '"', (size_t)(end - start));
    if (!start)
        return false;
    bytes found = {0}, here;
    for (; end - start >= (ptrdiff_t)sizeof here; start += sizeof here) {
        memcpy(&here, start, sizeof here);
        found ^= here == '"';
    }
    bool odd = false;
    for (size_t i = 0; i < sizeof found; i++)
        odd ^= found[i] != 0;
    for (; start < end; start++)
        odd ^= *start == '"';
    return odd;
}

static const char *field_end(const char *at, const char *end, char delimiter)
{
    while (at < end && *at != delimiter && *at != '\n' && *at != '\r')
        at++;
    return at;
}

const char *pap_next_line(const char *at, const char *end)
{
    pap_fields rest = {.at = field_end(at, end, '\n'), .end = end};
    pap_fields_step(&rest);
    return rest.at;
}

typedef struct {
    pap_buffer *text;
    bool done;
} capture;

static void keep_field(void *text, size_t size, void *context)
{
    capture *field = context;
    pap_buffer_add(field->text, text, size);
    field->done = true;
}

static int is_blank(unsigned char byte)
{
    return byte == ' ';
}

/* Feeds libcsv up to each place where the field might end, until it does. */
static pap_field_status unquote(pap_fields *fields, const char *quote, pap_span *out)
{
    struct csv_parser parser;
    capture field = {.text = &fields->unquoted};
    pap_buffer_truncate(field.text, 0);
    csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI);
    csv_set_delim(&parser, (unsigned char)fields->delimiter);
    csv_set_space_func(&parser, is_blank);
    csv_set_blk_size(&parser, 1 << 16);
    pap_field_status status = PAP_FIELD_OK;
    const char *stop = quote;
    for (const char *at = quote; status == PAP_FIELD_OK && !field.done;) {
        const char *closing = at < fields->end ? memchr(at, '"', (size_t)(fields->end - at)) : NULL;
        if (!closing) {
            if (csv_fini(&parser, keep_field, NULL, &field) != 0)
                status = PAP_FIELD_OPEN_QUOTE;
            break;
        }
        stop = field_end(closing, fields->end, fields->delimiter);
        const size_t size = (size_t)(stop - at) + (stop < fields->end);
        if (csv_parse(&parser, at, size, keep_field, NULL, &field) != size)
            status = PAP_FIELD_STRAY_QUOTE;
        at += size;
    }
    if (csv_error(&parser) == CSV_ENOMEM)
        pap_memory_exhausted();
    csv_free(&parser);
    if (status == PAP_FIELD_OK) {
        fields->line += pap_count_lines(quote, stop);
        fields->at = stop;
        *out = (pap_span){pap_buffer_text(field.text), field.text->size};
    }
    return status;
}

pap_field_status pap_fields_next(pap_fields *fields, pap_span *out)
{
    const char *start = fields->at, *end = fields->end;
    while (start < end && *start == ' ')
        start++;
    if (start == end || *start != '"') {
        fields->at = field_end(start, end, fields->delimiter);
        *out = (pap_span){start, (size_t)(fields->at - start)};
    } else {
        const char *quote = field_end(start + 1, end, '"');
        if (quote < end && *quote == '"' &&
            field_end(quote + 1, end, fields->delimiter) == quote + 1) {
            fields->at = quote + 1;
            *out = (pap_span){start + 1, (size_t)(quote - start - 1)};
        } else {
            const pap_field_status status = unquote(fields, start, out);
            if (status != PAP_FIELD_OK)
                return status;
        }
    }
    if (out->size && *out->start == '\'' && pap_spelling_formula(*out))
        *out = (pap_span){out->start + 1, out->size - 1};
    return PAP_FIELD_OK;
}
