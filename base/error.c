#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { MESSAGE_BYTES = sizeof((pap_error){0}).message };

/* Formats the text, and gives where its second sentence starts, or 0. Sentences are found in the
 * format, since a user's text may hold full stops of its own. */
static size_t format_sentences(char text[MESSAGE_BYTES], const char *format, va_list args)
{
    const char *stop = strstr(format, ". ");
    int first = 0;
    if (stop) {
        char cause[MESSAGE_BYTES];
        va_list again;
        va_copy(again, args);
        snprintf(cause, sizeof cause, "%.*s", (int)(stop + 2 - format), format);
        first = vsnprintf(NULL, 0, cause, again);
        va_end(again);
    }
    vsnprintf(text, MESSAGE_BYTES, format, args);
    return first > 0 && (size_t)first < strlen(text) ? (size_t)first : 0;
}

/* Adds what fits, and ends the text. */
static void add(char *text, size_t capacity, const char *more)
{
    const size_t used = strlen(text);
    snprintf(text + used, capacity - used, "%s", more);
}

void pap_error_set(pap_error *err, const char *format, ...)
{
    pap_error fresh = {0}; /* an argument may be the old message */
    va_list args;
    va_start(args, format);
    fresh.hint = format_sentences(fresh.message, format, args);
    va_end(args);
    *err = fresh;
}

void pap_error_prefix(pap_error *err, const char *format, ...)
{
    char text[MESSAGE_BYTES];
    va_list args;
    va_start(args, format);
    vsnprintf(text, sizeof text, format, args);
    va_end(args);
    const size_t hint = err->hint + strlen(text);
    add(text, sizeof text, err->message);
    memcpy(err->message, text, strlen(text) + 1);
    err->hint = err->hint && hint < strlen(text) ? hint : 0;
}

void pap_error_append(pap_error *err, const char *format, ...)
{
    char text[MESSAGE_BYTES];
    va_list args;
    va_start(args, format);
    const size_t second = format_sentences(text, format, args),
                 hint = strlen(err->message) + second;
    va_end(args);
    add(err->message, sizeof err->message, text);
    if (!err->hint && second && hint < strlen(err->message))
        err->hint = hint;
}

static void fill(char *field, size_t capacity, const char *value)
{
    if (value && !*field)
        add(field, capacity, value);
}

void pap_error_locate(pap_error *err, pap_error_fields fields)
{
    err->code = err->code ? err->code : fields.code;
    err->row = err->row ? err->row : fields.row;
    fill(err->file, sizeof err->file, fields.file);
    fill(err->column, sizeof err->column, fields.column);
    fill(err->path, sizeof err->path, fields.path);
}
