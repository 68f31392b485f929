#include "report/html/html.h"

#include <assert.h>
#include <stdint.h>
#include <string.h>

enum { REPLACEMENT = 0xFFFD };

/* Reads one character, and returns the bytes that it took. */
static size_t decode(const unsigned char *text, uint32_t *code)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    const size_t length = *text < 0xE0 ? 2 : *text < 0xF0 ? 3 : 4;
    *code = *text < 0x80 ? *text : REPLACEMENT;
    if (*text < 0xC0 || *text > 0xF4)
        return 1;
    uint32_t value = *text & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xC0) != 0x80)
            return 1;
        value = value << 6 | (text[i] & 0x3FU);
    }
    if (value >= least[length] && value <= 0x10FFFF && (value < 0xD800 || value > 0xDFFF))
        *code = value;
    return length;
}

static bool is_shown(uint32_t code)
{
    const bool control =
        (code < ' ' && code != '\n' && code != '\t') || (code > '~' && code < 0xA0);
    const bool reorders = (code >= 0x202A && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
    return !control && !reorders && (code < REPLACEMENT || code > 0xFFFF);
}

static void escape(pap_buffer *out, const char *format, va_list args)
{
    pap_buffer text = {0};
    pap_buffer_vprintf(&text, format, args);
    for (size_t at = 0, length; at < text.size; at += length) {
        uint32_t code;
        length = decode((const unsigned char *)text.data + at, &code);
        if (code == '\r' && text.data[at + 1] == '\n')
            continue;
        const char *entity = code == '&'      ? "&amp;"
                             : code == '<'    ? "&lt;"
                             : code == '>'    ? "&gt;"
                             : code == '"'    ? "&quot;"
                             : code == '\''   ? "&#39;"
                             : is_shown(code) ? NULL
                                              : "\xEF\xBF\xBD";
        if (entity)
            pap_buffer_puts(out, entity);
        else
            pap_buffer_add(out, text.data + at, length);
    }
    pap_buffer_free(&text);
}

static bool is_among(const char *tag, const char *tags)
{
    const size_t length = strlen(tag);
    for (const char *at = tags; (at = strstr(at, tag)); at++)
        if (at[-1] == ' ' && at[length] == ' ')
            return true;
    return false;
}

static void finish_tag(pap_html *html)
{
    if (html->in_tag)
        pap_buffer_puts(&html->out, ">");
    html->in_tag = false;
}

void pap_html_open(pap_html *html, const char *tag, const char *class_name)
{
    assert(html->depth < PAP_HTML_DEPTH);
    finish_tag(html);
    pap_buffer_printf(&html->out, "<%s", tag);
    html->open[html->depth++] = tag;
    html->in_tag = true;
    if (class_name)
        pap_html_attribute(html, "class", "%s", class_name);
}

void pap_html_close(pap_html *html)
{
    assert(html->depth > 0);
    const char *tag = html->open[--html->depth];
    if (html->in_tag && is_among(tag, " meta link input br hr img col path rect circle ")) {
        pap_buffer_puts(&html->out, "/>");
        html->in_tag = false;
    } else {
        finish_tag(html);
        pap_buffer_printf(&html->out, "</%s>", tag);
    }
    if (is_among(tag, " head h1 h2 h3 p dd tr ul dl figure details g text path circle svg "))
        pap_buffer_puts(&html->out, "\n");
}

void pap_html_attribute(pap_html *html, const char *name, const char *format, ...)
{
    assert(html->in_tag);
    pap_buffer_printf(&html->out, " %s=\"", name);
    va_list args;
    va_start(args, format);
    escape(&html->out, format, args);
    va_end(args);
    pap_buffer_puts(&html->out, "\"");
}

void pap_html_text(pap_html *html, const char *format, ...)
{
    finish_tag(html);
    va_list args;
    va_start(args, format);
    escape(&html->out, format, args);
    va_end(args);
}

static void add_element(pap_html *html, const char *tag, const char *class_name, const char *format,
                        va_list args)
{
    pap_html_open(html, tag, class_name);
    finish_tag(html);
    escape(&html->out, format, args);
    pap_html_close(html);
}

void pap_html_element(pap_html *html, const char *tag, const char *class_name, const char *format,
                      ...)
{
    va_list args;
    va_start(args, format);
    add_element(html, tag, class_name, format, args);
    va_end(args);
}

/* Browsers drop tabs and line ends from an address, and read "//" or "/\" as another site. */
static bool is_safe_address(const char *address)
{
    if (strpbrk(address, "\t\r\n\\") || strncmp(address, "//", 2) == 0)
        return false;
    return strspn(address, "/#?") || strncmp(address, "http://", 7) == 0 ||
           strncmp(address, "https://", 8) == 0;
}

void pap_html_link(pap_html *html, const char *address, const char *text)
{
    const bool safe = is_safe_address(address);
    pap_html_open(html, safe ? "a" : "span", NULL);
    if (safe)
        pap_html_attribute(html, "href", "%s", address);
    pap_html_text(html, "%s", text);
    pap_html_close(html);
}

void pap_html_table(pap_html *html, ...)
{
    pap_html_open(html, "div", "scroll");
    pap_html_open(html, "table", NULL);
    pap_html_open(html, "thead", NULL);
    pap_html_open(html, "tr", NULL);
    va_list args;
    va_start(args, html);
    for (const char *heading; (heading = va_arg(args, const char *));) {
        const bool right = *heading == '>';
        pap_html_element(html, "th", right ? "number" : NULL, "%s", heading + right);
    }
    va_end(args);
    pap_html_close(html);
    pap_html_close(html);
    pap_html_open(html, "tbody", NULL);
}

void pap_html_table_end(pap_html *html)
{
    for (int level = 0; level < 3; level++)
        pap_html_close(html);
}
