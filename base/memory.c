#include "base/memory.h"

#include <jansson.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct pap_arena_block {
    struct pap_arena_block *previous;
    void *adopted;
    max_align_t data[];
};

static void (*on_exhaustion)(void) = abort;

void pap_memory_exhausted(void)
{
    on_exhaustion();
    abort();
}

static void *checked(void *block)
{
    if (!block)
        pap_memory_exhausted();
    return block;
}

/* Never 0, so that NULL from the allocator always means failure. */
static size_t bytes_for(size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 4)
        pap_memory_exhausted();
    return bytes ? bytes : 1;
}

static void *json_allocate(size_t size)
{
    return pap_resize(NULL, size, 1);
}

pap_exhaustion_handler pap_memory_on_exhaustion(pap_exhaustion_handler handler)
{
    const pap_exhaustion_handler replaced = on_exhaustion;
    on_exhaustion = handler;
    json_set_alloc_funcs(json_allocate, free);
    return replaced;
}

void *pap_alloc(size_t count, size_t size)
{
    const size_t bytes = bytes_for(count, size);
    return checked(calloc(bytes, 1));
}

void *pap_resize(void *block, size_t count, size_t size)
{
    const size_t bytes = bytes_for(count, size);
    return checked(realloc(block, bytes));
}

char *pap_strdup(const char *text)
{
    return checked(strdup(text));
}

void *pap_arena_alloc(pap_arena *arena, size_t count, size_t size)
{
    struct pap_arena_block *block = pap_alloc(sizeof *block + bytes_for(count, size), 1);
    block->previous = arena->last;
    arena->last = block;
    return block->data;
}

void *pap_arena_adopt(pap_arena *arena, void *block)
{
    struct pap_arena_block *holder = pap_alloc(1, sizeof *holder);
    holder->previous = arena->last;
    holder->adopted = block;
    arena->last = holder;
    return block;
}

char *pap_arena_printf(pap_arena *arena, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    const size_t size = (size_t)vsnprintf(NULL, 0, format, args) + 1;
    va_end(args);
    char *text = pap_arena_alloc(arena, size, 1);
    va_start(args, format);
    vsnprintf(text, size, format, args);
    va_end(args);
    return text;
}

void pap_arena_free(pap_arena *arena)
{
    while (arena->last) {
        struct pap_arena_block *block = arena->last;
        arena->last = block->previous;
        free(block->adopted);
        free(block);
    }
}
