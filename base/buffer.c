#include "base/buffer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

char *pap_buffer_grow(pap_buffer *buffer, size_t size)
{
    const size_t needed = buffer->size + size + 1;
    if (!buffer->data || needed > buffer->capacity) {
        buffer->capacity = needed > 2 * buffer->capacity ? needed + 63 : 2 * buffer->capacity;
        buffer->data = pap_resize(buffer->data, buffer->capacity, 1);
    }
    char *start = buffer->data + buffer->size;
    buffer->size += size;
    start[size] = '\0';
    return start;
}

void pap_buffer_truncate(pap_buffer *buffer, size_t size)
{
    if (size < buffer->size) {
        buffer->size = size;
        buffer->data[size] = '\0';
    }
}

void pap_buffer_add(pap_buffer *buffer, const void *bytes, size_t size)
{
    char *start = pap_buffer_grow(buffer, size);
    if (size)
        memcpy(start, bytes, size);
}

void pap_buffer_puts(pap_buffer *buffer, const char *text)
{
    pap_buffer_add(buffer, text, strlen(text));
}

void pap_buffer_vprintf(pap_buffer *buffer, const char *format, va_list args)
{
    va_list again;
    va_copy(again, args);
    const size_t size = (size_t)vsnprintf(NULL, 0, format, args);
    vsnprintf(pap_buffer_grow(buffer, size), size + 1, format, again);
    va_end(again);
}

void pap_buffer_printf(pap_buffer *buffer, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    pap_buffer_vprintf(buffer, format, args);
    va_end(args);
}

void pap_buffer_item(pap_buffer *buffer, const char *separator, const char *format, ...)
{
    if (buffer->size)
        pap_buffer_puts(buffer, separator);
    va_list args;
    va_start(args, format);
    pap_buffer_vprintf(buffer, format, args);
    va_end(args);
}

const char *pap_buffer_text(const pap_buffer *buffer)
{
    return buffer->data ? buffer->data : "";
}

void pap_buffer_free(pap_buffer *buffer)
{
    free(buffer->data);
    *buffer = (pap_buffer){0};
}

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

void pap_buffer_puts_visible(pap_buffer *buffer, const char *text)
{
    for (const unsigned char *at = (const unsigned char *)text; *at;) {
        size_t length = control_length(at);
        if (!length)
            pap_buffer_add(buffer, at++, 1);
        for (; length; length--)
            pap_buffer_printf(buffer, "\\x%02x", *at++);
    }
}
