#include "report/terminal/print.h"

#include <pthread.h>
#include <string.h>

enum { PAGE_WIDTH = 96 };

static pap_sink sink;

static struct {
    pthread_mutex_t lock;
    size_t total, done;
} steps = {.lock = PTHREAD_MUTEX_INITIALIZER};

void pap_print_to(const pap_sink *given)
{
    sink = given ? *given : (pap_sink){0};
    steps.total = steps.done = 0;
}

static void put(void (*take)(const char *text), const char *text)
{
    pap_buffer shown = {0};
    pap_buffer_puts_visible(&shown, text);
    if (take)
        take(pap_buffer_text(&shown));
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
    put(sink.print, pap_buffer_text(&text));
    pap_buffer_free(&text);
}

void pap_warn(const char *format, ...)
{
    pap_buffer text = {0};
    FORMATTED(&text, format);
    put(sink.warn, pap_buffer_text(&text));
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
    pap_buffer shown = {0};
    pap_buffer_puts_visible(&shown, text);
    if (sink.print_toned)
        sink.print_toned(tone, pap_buffer_text(&shown));
    pap_buffer_free(&shown);
}

bool pap_is_interactive(void)
{
    return sink.confirm != NULL;
}

bool pap_confirm(const char *question)
{
    return sink.confirm && sink.confirm(question);
}

void pap_progress(size_t added, size_t done)
{
    pthread_mutex_lock(&steps.lock);
    steps.total += added;
    steps.done += done;
    if (sink.progress && steps.total)
        sink.progress(steps.done, steps.total);
    pthread_mutex_unlock(&steps.lock);
}

void pap_progress_clear(void)
{
    if (sink.progress && steps.total)
        sink.progress(0, 0);
}
