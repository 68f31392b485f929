#include "data/read/spelling.h"

#include <ctype.h>
#include <math.h>
#include <strings.h>

#include "base/memory.h"

/* The size of the first of the strings that opens the text, or 0. */
static size_t opening(const char *text, size_t size, const char *const *strings, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const size_t length = strlen(strings[i]);
        if (length <= size && memcmp(text, strings[i], length) == 0)
            return length;
    }
    return 0;
}

size_t pap_spelling_space(const char *text, size_t size)
{
    static const char *const wide[] = {"\u00a0", "\u2009", "\u202f", "\u200b", "\u3000", "\ufeff"};
    if (!size)
        return 0;
    if ((unsigned char)*text < 0x80)
        return *text == ' ' || (*text >= '\t' && *text <= '\r');
    return opening(text, size, wide, PAP_COUNT(wide));
}

static size_t closing_space(pap_span text)
{
    const char *end = text.start + text.size;
    if ((unsigned char)end[-1] < 0x80)
        return pap_spelling_space(end - 1, 1);
    for (size_t size = 2; size <= 3 && size <= text.size; size++)
        if (pap_spelling_space(end - size, size) == size)
            return size;
    return 0;
}

pap_span pap_spelling_trim(pap_span text)
{
    for (size_t size; (size = pap_spelling_space(text.start, text.size));)
        text = (pap_span){text.start + size, text.size - size};
    for (size_t size; text.size && (size = closing_space(text));)
        text.size -= size;
    return text;
}

/* The ASCII character that U+FF01 to U+FF5E widen, or 0. */
static int narrowed(const unsigned char *at)
{
    if (at[0] != 0xEF || (at[1] != 0xBC && at[1] != 0xBD) || !at[2])
        return 0;
    const int ascii = (at[1] & 1) * 64 + (at[2] & 63) + 32;
    return ascii > ' ' && ascii < 127 ? ascii : 0;
}

const char *pap_spelling_fold(const char *text, const char *gap, pap_buffer *out)
{
    const pap_span span = pap_spelling_trim((pap_span){text, strlen(text)});
    const unsigned char *bytes = (const unsigned char *)span.start;
    pap_buffer_truncate(out, 0);
    bool spaced = false;
    for (size_t i = 0; i < span.size;) {
        const size_t space = pap_spelling_space(span.start + i, span.size - i);
        const int narrow = narrowed(bytes + i);
        const bool accented = i && bytes[i - 1] == 0xC3 && bytes[i] >= 0x80 && bytes[i] <= 0x9E;
        if (space && !spaced)
            pap_buffer_puts(out, gap);
        if (!space)
            *pap_buffer_grow(out, 1) =
                (char)(accented ? bytes[i] + 32 : tolower(narrow ? narrow : bytes[i]));
        spaced = space != 0;
        i += space ? space : narrow ? 3 : 1;
    }
    return pap_buffer_text(out);
}

size_t pap_spelling_minus(const char *text)
{
    static const char *const signs[] = {"\u2212", "\u2013", "\u2010", "\u2011", "\u2012", "\u2014"};
    if ((unsigned char)*text < 0x80)
        return *text == '-';
    return opening(text, strnlen(text, 3), signs, PAP_COUNT(signs));
}

static size_t digit_run(const char *text)
{
    size_t count = 0;
    while (isdigit((unsigned char)text[count]))
        count++;
    return count;
}

static size_t separator_size(const char *text)
{
    static const char *const marks[] = {",", ".", "'", "\u2019", " ", "\u00a0", "\u2009", "\u202f"};
    return opening(text, strnlen(text, 3), marks, PAP_COUNT(marks));
}

/* Copies a whole part in groups, such as 1,234,567 or India's 12,34,567, without its separators.
 * Returns its end, or `text` if it has no groups or reads as well as a decimal. */
static const char *ungroup(const char *text, char *out, size_t *size, unsigned *shape)
{
    size_t count = digit_run(text), last = 0, groups = 0;
    const char *separator = text + count, *at = separator;
    const size_t width = count && count <= 3 && *text != '0' ? separator_size(at) : 0;
    memcpy(out, text, count);
    for (; width && strncmp(at, separator, width) == 0; at += width + last, groups++) {
        last = digit_run(at + width);
        if (last != 3 && (last != 2 || *separator != ','))
            return text;
        memcpy(out + count, at + width, last);
        count += last;
    }
    const bool marked = *separator == ',' || *separator == '.';
    if (last != 3 || (marked && groups == 1 && *at != ',' && *at != '.'))
        return text;
    *size += count;
    *shape = *separator == ',' ? PAP_SHAPE_POINT : *separator == '.' ? PAP_SHAPE_COMMA : 0;
    return at;
}

enum { LONGEST = 400 };

static bool read_number(const char *text, size_t minus, pap_decimal *out)
{
    char plain[LONGEST] = "-";
    size_t size = minus != 0;
    unsigned shape = 0;
    const char *at = ungroup(text, plain + size, &size, &shape);
    const bool grouped = at != text;
    while (*at) {
        const size_t sign = pap_spelling_minus(at);
        plain[size++] = (char)(sign ? '-' : *at);
        at += sign ? sign : 1;
    }
    if (pap_decimal_scan(plain, plain + size, ',', out) != plain + size)
        return false;
    if (grouped && !out->shape)
        out->shape = shape;
    return true;
}

bool pap_spelling_number(const char *text, pap_decimal *out)
{
    const size_t minus = pap_spelling_minus(text);
    text += minus ? minus : *text == '+';
    return (isdigit((unsigned char)*text) || *text == '.' || *text == ',') &&
           strnlen(text, LONGEST) < LONGEST - 1 && read_number(text, minus, out);
}

pap_decimal pap_spelling_thousands(pap_decimal doubtful)
{
    return (pap_decimal){.value = round(doubtful.value * 1000)};
}

int pap_spelling_answer(const char *text)
{
    switch (*text | 32) {
    case 'y':
    case 't':
        return strcasecmp(text, "yes") == 0 || strcasecmp(text, "true") == 0 ? 1 : -1;
    case 'n':
    case 'f':
        return strcasecmp(text, "no") == 0 || strcasecmp(text, "false") == 0 ? 0 : -1;
    default:
        return -1;
    }
}

bool pap_spelling_missing(const char *text)
{
    if (*text == '.')
        return !text[1] || (islower((unsigned char)text[1]) && !text[2]);
    return !*text ||
           ((*text | 32) == 'n' && (strcmp(text, "NA") == 0 || strcasecmp(text, "nan") == 0));
}

bool pap_spelling_formula(pap_span text)
{
    size_t at = 0;
    while (at < text.size && text.start[at] == '\'')
        at++;
    return at < text.size && text.start[at] && strchr("=+-@\t\r", text.start[at]);
}

bool pap_spelling_utf8(const char *text)
{
    static const uint32_t least[] = {0, 0x80, 0x800, 0x10000};
    for (const unsigned char *at = (const unsigned char *)text; *at;) {
        uint32_t point = *at++;
        if (point < 0x80)
            continue;
        if (point < 0xC0 || point > 0xF4)
            return false;
        const int more = 1 + (point >= 0xE0) + (point >= 0xF0);
        point &= 0x3FU >> more;
        for (int i = 0; i < more; i++, at++) {
            if ((*at & 0xC0) != 0x80)
                return false;
            point = point << 6 | (*at & 0x3FU);
        }
        if (point < least[more] || point > 0x10FFFF || (point >= 0xD800 && point < 0xE000))
            return false;
    }
    return true;
}
