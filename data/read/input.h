/* A file's bytes, as a format's reader gets them. */
#ifndef PAP_READ_INPUT_H
#define PAP_READ_INPUT_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    const char *bytes;
    size_t size;
    bool mapped;
} pap_input;

/* Whether the file has these bytes, which hold no NUL, at that offset. */
bool pap_input_has(const pap_input *input, size_t offset, const char *signature);

/* Whether it has them anywhere. */
bool pap_input_holds(const pap_input *input, const char *signature);

/* Gives back the memory behind part of a mapped file, which can still be read. */
void pap_input_release(const pap_input *input, const char *start, const char *end);

#endif
