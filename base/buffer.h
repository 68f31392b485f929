/* Growable bytes. A buffer starts as {0}; once written, a NUL follows its last byte. */
#ifndef PAP_BUFFER_H
#define PAP_BUFFER_H

#include <stdarg.h>
#include <stddef.h>

#include "base/error.h"

typedef struct {
    char *data;
    size_t size;
    size_t capacity;
} pap_buffer;

/* Lengthens the buffer by `size` unset bytes, and returns the first of them. */
char *pap_buffer_grow(pap_buffer *buffer, size_t size) __attribute__((returns_nonnull));
void pap_buffer_truncate(pap_buffer *buffer, size_t size);

void pap_buffer_add(pap_buffer *buffer, const void *bytes, size_t size);
void pap_buffer_puts(pap_buffer *buffer, const char *text);
void pap_buffer_printf(pap_buffer *buffer, const char *format, ...) PAP_FORMAT(2, 3);
void pap_buffer_vprintf(pap_buffer *buffer, const char *format, va_list args) PAP_FORMAT(2, 0);

/* Adds the text with its control characters spelt out, so that no terminal obeys them. */
void pap_buffer_puts_visible(pap_buffer *buffer, const char *text);

/* Adds one item of a list: `separator` first, unless the buffer is empty. */
void pap_buffer_item(pap_buffer *buffer, const char *separator, const char *format, ...)
    PAP_FORMAT(3, 4);

/* The contents as a string; "" for a buffer never written. */
const char *pap_buffer_text(const pap_buffer *buffer) __attribute__((returns_nonnull));

/* Leaves the buffer empty and ready for use. */
void pap_buffer_free(pap_buffer *buffer);

#endif
