#include "data/paper/latex/stream.h"

#include <ctype.h>
#include <string.h>

int pap_tex_peek(const pap_tex *tex)
{
    return tex->pending.size && !tex->blocks->excess
               ? (unsigned char)tex->pending.data[tex->pending.size - 1]
               : PAP_TEX_END;
}

int pap_tex_take(pap_tex *tex)
{
    const int next = pap_tex_peek(tex);
    tex->pending.size -= next != PAP_TEX_END;
    return next;
}

void pap_tex_push(pap_tex *tex, const char *format, ...)
{
    enum { LEAST_COST = 16 }; /* so that a macro which only calls itself ends soon */
    pap_buffer text = {0};
    va_list args;
    va_start(args, format);
    pap_buffer_vprintf(&text, format, args);
    va_end(args);
    if (text.size + LEAST_COST > tex->allowance) {
        tex->blocks->excess = "64 MB of text, with its macros expanded";
    } else {
        tex->allowance -= text.size + LEAST_COST;
        char *to = pap_buffer_grow(&tex->pending, text.size);
        for (size_t i = text.size; i-- > 0;)
            *to++ = text.data[i];
    }
    pap_buffer_free(&text);
}

void pap_tex_push_source(pap_tex *tex, const char *source)
{
    pap_buffer text = {0};
    for (const char *at = source; *at;) {
        if (*at == '%') {
            /* A comment takes its line's end, unless a blank line follows. */
            at += strcspn(at, "\n");
            const size_t indent = *at ? 1 + strspn(at + 1, " \t\r") : 0;
            at += at[indent] == '\n' ? 0 : indent;
            continue;
        }
        const size_t length = *at == '\\' && at[1] ? 2 : 1 + strcspn(at + 1, "%\\");
        pap_buffer_add(&text, at, length);
        at += length;
    }
    pap_tex_push(tex, "%s\n", pap_buffer_text(&text));
    pap_buffer_free(&text);
}

static bool is_letter(int character)
{
    return character == '@' || (character > 0 && character < 128 && isalpha(character));
}

/* Stops before a blank line, which ends a paragraph. */
static void skip_spaces(pap_tex *tex)
{
    bool broken = false;
    for (int next; (next = pap_tex_peek(tex)) > 0 && next <= ' '; pap_tex_take(tex)) {
        if (next == '\n' && broken) {
            pap_tex_push(tex, "\n");
            return;
        }
        broken = broken || next == '\n';
    }
}

bool pap_tex_blank_line(const pap_tex *tex)
{
    size_t at = tex->pending.size;
    while (at && strchr(" \t\r", tex->pending.data[at - 1]))
        at--;
    return at && tex->pending.data[at - 1] == '\n';
}

void pap_tex_read_command(pap_tex *tex)
{
    size_t length = 0;
    while (length < PAP_TEX_MAX_NAME && is_letter(pap_tex_peek(tex)))
        tex->command[length++] = (char)pap_tex_take(tex);
    if (length)
        skip_spaces(tex);
    else if (pap_tex_peek(tex) > 0 && pap_tex_peek(tex) < 128)
        tex->command[length++] = (char)pap_tex_take(tex);
    tex->command[length] = '\0';
}

bool pap_tex_accept(pap_tex *tex, char character)
{
    size_t at = tex->pending.size, breaks = 0;
    while (at && breaks < 2 && tex->pending.size - at < PAP_TEX_MAX_NAME &&
           isspace((unsigned char)tex->pending.data[at - 1]))
        breaks += tex->pending.data[--at] == '\n';
    if (!at || breaks > 1 || tex->pending.data[at - 1] != character)
        return false;
    tex->pending.size = at - 1;
    return true;
}

const char *pap_tex_optional(pap_tex *tex, char open, char close)
{
    if (!pap_tex_accept(tex, open))
        return NULL;
    pap_buffer text = {0};
    long depth = 0;
    for (int next; (next = pap_tex_take(tex)) != PAP_TEX_END && (depth > 0 || next != close);) {
        depth += (next == '{') - (next == '}');
        *pap_buffer_grow(&text, 1) = (char)next;
        if (next == '\\' && pap_tex_peek(tex) != PAP_TEX_END)
            *pap_buffer_grow(&text, 1) = (char)pap_tex_take(tex);
    }
    const char *copy = pap_arena_printf(&tex->scratch, "%s", pap_buffer_text(&text));
    pap_buffer_free(&text);
    return copy;
}

const char *pap_tex_argument(pap_tex *tex)
{
    const char *group = pap_tex_optional(tex, '{', '}');
    if (group)
        return group;
    if (pap_tex_accept(tex, '\\')) {
        pap_tex_read_command(tex);
        return pap_arena_printf(&tex->scratch, "\\%s", tex->command);
    }
    skip_spaces(tex);
    char *character = PAP_NEW(&tex->scratch, char, 5);
    for (size_t i = 0; i < 4 && pap_tex_peek(tex) > 0 && pap_tex_peek(tex) != '}' &&
                       (i == 0 || (pap_tex_peek(tex) & 0xC0) == 0x80);
         i++)
        character[i] = (char)pap_tex_take(tex);
    return character;
}

void pap_tex_skip_past(pap_tex *tex, const char *text)
{
    for (const char *wanted = text; *wanted && pap_tex_peek(tex) != PAP_TEX_END;) {
        const int next = pap_tex_take(tex);
        wanted =
            next == (unsigned char)*wanted ? wanted + 1 : text + (next == (unsigned char)*text);
    }
}

void pap_tex_skip_length(pap_tex *tex)
{
    (void)pap_tex_accept(tex, '=');
    skip_spaces(tex);
    bool number = false;
    for (; pap_tex_peek(tex) > 0 && strchr("+-.0123456789", pap_tex_peek(tex)); number = true)
        pap_tex_take(tex);
    skip_spaces(tex);
    for (int unit = 0; number && unit < 2 && is_letter(pap_tex_peek(tex)); unit++)
        pap_tex_take(tex);
}

bool pap_tex_among(const char *name, const char *names)
{
    const size_t length = strlen(name);
    for (const char *at = names; length && (at = strstr(at, name)); at++)
        if ((at == names || at[-1] == ' ') && (at[length] == ' ' || !at[length]))
            return true;
    return false;
}
