/* Lists of names, and the nearest one to a mistyped one. */
#ifndef PAP_NAMES_H
#define PAP_NAMES_H

#include <stdbool.h>
#include <stddef.h>

#include "base/memory.h"

/* Starts as {0}. The list borrows its strings. */
typedef struct {
    const char **items;
    size_t count, capacity;
} pap_names;

/* The name's position, or `count` if it is absent. */
size_t pap_names_find(const pap_names *names, const char *name);
bool pap_names_has(const pap_names *names, const char *name);

/* Adds the name unless it is NULL or already there. */
void pap_names_add(pap_arena *arena, pap_names *names, const char *name);

/* "a, b, c". */
const char *pap_names_join(pap_arena *arena, const pap_names *names);

/* The name that `wrong` is most likely a typo for, or NULL. */
const char *pap_names_nearest(const pap_names *names, const char *wrong);

/* What to say of a name that is not in the list: `Did you mean "x"?`, or the choices. */
const char *pap_names_advice(pap_arena *arena, const pap_names *names, const char *wrong);

#endif
