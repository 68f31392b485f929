#include "base/platform/windows/include/libc.h"

#include <string.h>

void *memmem(const void *bytes, size_t size, const void *wanted, size_t wanted_size)
{
    for (size_t at = 0; at + wanted_size <= size; at++)
        if (memcmp((const char *)bytes + at, wanted, wanted_size) == 0)
            return (char *)bytes + at;
    return NULL;
}

char *strsep(char **text, const char *separators)
{
    char *start = *text, *end = start ? strpbrk(start, separators) : NULL;
    if (end)
        *end++ = '\0';
    *text = end;
    return start;
}
