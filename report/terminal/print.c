#include "report/terminal/print.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { PAGE_WIDTH = 96 };

/* The length of the control character at `text`, or 0: those of ASCII, of Latin-1, and the ones
 * that reverse the direction of writing. */
static size_t control_length(const unsigned char *text)
{
    if ((text[0] < ' ' && text[0] != '\n' && text[0] != '\t') || text[0] == 0x7f)
        return 1;
    if (text[0] == 0xc2 && text[1] >= 0x80 && text[1] < 0xa0)
        return 2;
    return text[0] == 0xe2 && text[1] == 0x80 && text[2] >= 0xaa && text[2] <= 0xae ? 3 : 0;
}

static void put(FILE *stream, const char *text)
{
    pap_progress_clear();
    if (stream == stderr)
        fflush(stdout);
    pap_buffer shown = {0};
    for (const unsigned char *at = (const unsigned char *)text; *at;) {
        size_t length = control_length(at);
        if (!length)
            pap_buffer_add(&shown, at++, 1);
        for (; length; length--)
            pap_buffer_printf(&shown, "\\x%02x", *at++);
    }
    fputs(pap_buffer_text(&shown), stream);
    pap_buffer_free(&shown);
}

#define FORMATTED(text, format)                                                                    \
    do {                                                                                           \
        va_list args;                                                                              \
        va_start(args, format);                                                                    \
        pap_buffer_vprintf(text, format, args);                                                    \
        va_end(args);                                                                              \
    } while (0)

void pap_print(const char *format, ...)
{
    pap_buffer text = {0};
    FORMATTED(&text, format);
    put(stdout, pap_buffer_text(&text));
    pap_buffer_free(&text);
}

void pap_warn(const char *format, ...)
{
    pap_buffer text = {0};
    FORMATTED(&text, format);
    put(stderr, pap_buffer_text(&text));
    pap_buffer_free(&text);
}

static size_t width_of(const char *text, size_t length)
{
    size_t width = 0;
    for (const unsigned char *at = (const unsigned char *)text; length; at++, length--) {
        const bool continues = (*at & 0xc0) == 0x80, combines = *at == 0xcc;
        const bool wide = (*at >= 0xe3 && *at <= 0xed) || *at == 0xf0;
        width += continues || combines ? 0 : wide ? 2 : 1;
    }
    return width;
}

size_t pap_text_width(const char *text)
{
    return width_of(text, strlen(text));
}

void pap_print_folded_after(size_t used, const char *lead, const char *text)
{
    pap_buffer page = {0};
    const size_t indent = used + pap_text_width(lead);
    size_t column = indent;
    pap_buffer_puts(&page, lead);
    for (const char *word = text; *word;) {
        const size_t length = strcspn(word, " \n"), width = width_of(word, length);
        if (*word == '\n' || (length && column > indent && column + 1 + width > PAGE_WIDTH)) {
            word += *word == '\n';
            if (*word)
                pap_buffer_printf(&page, "\n%*s", *word == '\n' ? 0 : (int)indent, "");
            column = indent;
            continue;
        }
        if (length) {
            pap_buffer_printf(&page, "%s%.*s", column > indent ? " " : "", (int)length, word);
            column += width + (column > indent);
        }
        word += length ? length : 1;
    }
    pap_print("%s\n", pap_buffer_text(&page));
    pap_buffer_free(&page);
}

void pap_print_folded(const char *lead, const char *format, ...)
{
    pap_buffer text = {0};
    FORMATTED(&text, format);
    pap_print_folded_after(0, lead, pap_buffer_text(&text));
    pap_buffer_free(&text);
}

void pap_print_lines(const char *lead, const char *text)
{
    while (text && *text) {
        const size_t length = strcspn(text, "\n");
        pap_print("%s%.*s\n", lead, (int)length, text);
        text += length + (text[length] == '\n');
    }
}

void pap_print_next(const char *format, ...)
{
    pap_buffer text = {0};
    FORMATTED(&text, format);
    pap_print("\n");
    pap_print_toned(PAP_TONE_BOLD, "Next:");
    pap_print(" %s\n", pap_buffer_text(&text));
    pap_buffer_free(&text);
}

void pap_print_toned(pap_tone tone, const char *text)
{
    static const char *const codes[] = {[PAP_TONE_BOLD] = "\033[1m",
                                        [PAP_TONE_GOOD] = "\033[1;32m",
                                        [PAP_TONE_WARY] = "\033[1;33m",
                                        [PAP_TONE_BAD] = "\033[1;31m"};
    const bool coloured = isatty(STDOUT_FILENO) && !getenv("NO_COLOR");
    pap_progress_clear();
    fputs(coloured ? codes[tone] : "", stdout);
    put(stdout, text);
    fputs(coloured ? "\033[0m" : "", stdout);
}

bool pap_is_interactive(void)
{
    return isatty(STDIN_FILENO) && isatty(STDERR_FILENO);
}

bool pap_confirm(const char *question)
{
    char reply[64];
    pap_warn("%s [y/N] ", question);
    return fgets(reply, sizeof reply, stdin) && (*reply == 'y' || *reply == 'Y');
}
