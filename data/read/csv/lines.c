#include "data/read/csv/lines.h"

#include <string.h>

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

/* It searches a window at a time, since a file whose lines end in CR has no LF to stop at. */
const char *pap_next_line(const char *at, const char *end)
{
    enum { WINDOW = 1024 };
    while (at < end) {
        const size_t size = end - at < WINDOW ? (size_t)(end - at) : WINDOW;
        const char *feed = memchr(at, '\n', size);
        const char *back = memchr(at, '\r', feed ? (size_t)(feed - at) : size);
        if (back)
            return back + 1 + (back + 1 < end && back[1] == '\n');
        if (feed)
            return feed + 1;
        at += size;
    }
    return end;
}
