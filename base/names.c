#include "base/names.h"

#include <ctype.h>
#include <string.h>

#include "base/buffer.h"

size_t pap_names_find(const pap_names *names, const char *name)
{
    size_t at = 0;
    while (at < names->count && strcmp(names->items[at], name) != 0)
        at++;
    return at;
}

bool pap_names_has(const pap_names *names, const char *name)
{
    return pap_names_find(names, name) < names->count;
}

void pap_names_add(pap_arena *arena, pap_names *names, const char *name)
{
    if (!name || pap_names_has(names, name))
        return;
    if (names->count >= names->capacity) {
        names->capacity = 2 * names->count + 8;
        const char **items = PAP_NEW(arena, const char *, names->capacity);
        if (names->count)
            memcpy(items, names->items, names->count * sizeof *items);
        names->items = items;
    }
    names->items[names->count++] = name;
}

const char *pap_names_join(pap_arena *arena, const pap_names *names)
{
    pap_buffer list = {0};
    for (size_t i = 0; i < names->count; i++)
        pap_buffer_item(&list, ", ", "%s", names->items[i]);
    const char *text = pap_arena_printf(arena, "%s", pap_buffer_text(&list));
    pap_buffer_free(&list);
    return text;
}

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Levenshtein's distance between the first 63 bytes of each, ignoring case. */
static size_t distance(const char *a, const char *b)
{
    enum { LONGEST = 63 };
    const size_t width = strnlen(b, LONGEST), height = strnlen(a, LONGEST);
    size_t row[LONGEST + 1];
    for (size_t j = 0; j <= LONGEST; j++)
        row[j] = j;
    for (size_t i = 0; i < height; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 0; j < width; j++) {
            const bool differ = tolower((unsigned char)a[i]) != tolower((unsigned char)b[j]);
            const size_t best = least(diagonal + differ, least(row[j], row[j + 1]) + 1);
            diagonal = row[j + 1];
            row[j + 1] = best;
        }
    }
    return row[width];
}

const char *pap_names_nearest(const pap_names *names, const char *wrong)
{
    const char *nearest = NULL;
    size_t limit = strlen(wrong) / 3 + 2;
    for (size_t i = 0; i < names->count; i++) {
        const size_t apart = distance(wrong, names->items[i]);
        if (apart < limit && apart < strlen(wrong)) {
            limit = apart;
            nearest = names->items[i];
        }
    }
    return nearest;
}

const char *pap_names_advice(pap_arena *arena, const pap_names *names, const char *wrong)
{
    enum { LISTED = 30 };
    const char *nearest = pap_names_nearest(names, wrong);
    if (nearest)
        return pap_arena_printf(arena, "Did you mean \"%s\"?", nearest);
    if (!names->count)
        return "Leave it out";
    const pap_names shown = {.items = names->items, .count = least(names->count, LISTED)};
    return pap_arena_printf(arena, "Choose from: %s%s", pap_names_join(arena, &shown),
                            names->count > LISTED ? ", ..." : "");
}
