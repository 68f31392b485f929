/* What a syntax tree offers. */
#include "data/expression/syntax.h"

#include <string.h>

#include "base/buffer.h"

bool pap_node_calls(const pap_node *node, const char *function)
{
    return node->kind == PAP_NODE_CALL && strcmp(node->text, function) == 0;
}

const char *pap_node_text(pap_arena *arena, const pap_node *node)
{
    return pap_arena_printf(arena, "%.*s", (int)(node->end - node->start),
                            node->source + node->start);
}

void pap_node_names(pap_arena *arena, const pap_node *node, pap_names *names)
{
    if (node->kind == PAP_NODE_NAME)
        pap_names_add(arena, names, node->text);
    for (size_t i = 0; i < node->count; i++)
        pap_node_names(arena, node->arguments[i], names);
}

static bool continues_character(char byte)
{
    return ((unsigned char)byte & 0xC0) == 0x80;
}

/* A long expression is cut to a window that holds the node's start. */
static void show_place(const pap_node *node, pap_buffer *out)
{
    enum { BEFORE = 40, WIDTH = 80 };
    const char *source = node->source;
    const size_t size = strlen(source);
    size_t first = size > WIDTH && node->start > BEFORE ? node->start - BEFORE : 0;
    size_t last = size - first > WIDTH ? first + WIDTH : size;
    while (first && continues_character(source[first]))
        first--;
    while (continues_character(source[last]))
        last++;
    pap_buffer_puts(out, first ? "\n    ..." : "\n    ");
    for (size_t at = first; at < last; at++)
        pap_buffer_add(out, (unsigned char)source[at] < ' ' ? " " : source + at, 1);
    pap_buffer_printf(out, "%s\n    %s", last < size ? "..." : "", first ? "   " : "");
    for (size_t at = first; at <= node->start || (at < node->end && at < last); at++)
        if (!continues_character(source[at]))
            pap_buffer_puts(out, at < node->start ? " " : "^");
}

void pap_node_error(const pap_node *node, pap_error *err, const char *format, ...)
{
    pap_buffer words = {0}, place = {0};
    va_list args;
    va_start(args, format);
    pap_buffer_vprintf(&words, format, args);
    va_end(args);
    show_place(node, &place);
    pap_error_set(err, "%.1200s%s", pap_buffer_text(&words), pap_buffer_text(&place));
    pap_buffer_free(&words);
    pap_buffer_free(&place);
}
