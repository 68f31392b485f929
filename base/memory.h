/* Allocation that never returns NULL, and arenas that free a job's memory at once.
 *
 * When memory runs out, the program's handler ends the process. That is safe because the log is
 * transactional and output files appear whole or not at all. Check stated limits first. */
#ifndef PAP_MEMORY_H
#define PAP_MEMORY_H

#include <stddef.h>

#include "base/error.h"

#define PAP_COUNT(array) (sizeof(array) / sizeof *(array))
#define PAP_ALLOCATES __attribute__((returns_nonnull, warn_unused_result))

/* Sets the handler, which must not return, for pap's allocations and Jansson's. Call it before
 * any thread starts. Without one, exhaustion aborts. Gives the handler that it replaces. */
typedef void (*pap_exhaustion_handler)(void);
pap_exhaustion_handler pap_memory_on_exhaustion(pap_exhaustion_handler handler);

/* For a library that reports a failed allocation of its own. */
_Noreturn void pap_memory_exhausted(void);

/* Zeroed memory; a resized block keeps its start and leaves the rest unset. Release with free. */
PAP_ALLOCATES void *pap_alloc(size_t count, size_t size);
PAP_ALLOCATES void *pap_resize(void *block, size_t count, size_t size);
PAP_ALLOCATES char *pap_strdup(const char *text);

/* Starts as {0}. Not thread-safe: give each task its own. */
typedef struct {
    struct pap_arena_block *last;
} pap_arena;

PAP_ALLOCATES void *pap_arena_alloc(pap_arena *arena, size_t count, size_t size);
PAP_ALLOCATES char *pap_arena_printf(pap_arena *arena, const char *format, ...) PAP_FORMAT(2, 3);

/* Has the arena free a block from pap_alloc or pap_resize, or NULL. Returns the block. */
void *pap_arena_adopt(pap_arena *arena, void *block);

/* Zeroed room for `count` values of `type`. */
#define PAP_NEW(arena, type, count) ((type *)pap_arena_alloc(arena, count, sizeof(type)))

/* Frees all that the arena gave, and leaves it ready for use. */
void pap_arena_free(pap_arena *arena);

#endif
