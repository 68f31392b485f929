/* Looking for phrases in a paper's words. */
#include "verifier/paper/printed/lexemes.h"

#include <string.h>

#include "base/buffer.h"

const char *pap_wording_between(pap_arena *arena, const pap_lexeme *first, const pap_lexeme *end)
{
    pap_buffer words = {0};
    pap_buffer_puts(&words, " ");
    for (const pap_lexeme *at = first; at != end && at->kind != PAP_LEX_END; at++) {
        if (at->kind == PAP_LEX_WORD)
            pap_buffer_puts(&words, at->word);
        else if (at->kind == PAP_LEX_NUMBER || at->kind == PAP_LEX_PERCENT ||
                 at->kind == PAP_LEX_EQUALS)
            pap_buffer_add(&words, at->start, (size_t)(at->end - at->start));
        else
            continue;
        pap_buffer_puts(&words, " ");
    }
    const char *wording = pap_arena_printf(arena, "%s", words.data);
    pap_buffer_free(&words);
    return wording;
}

/* The size of the first phrase that opens `words` and is followed by `after`; or 0. */
static size_t phrase_at(const char *words, const char *phrases, const char *after)
{
    for (const char *phrase = phrases; phrase; phrase = strchr(phrase, '|')) {
        phrase += *phrase == '|';
        if (*phrase != *words)
            continue;
        const size_t whole = strcspn(phrase, "|"), size = whole - (phrase[whole - 1] == '*');
        if (strncmp(words, phrase, size) != 0)
            continue;
        const size_t end = size < whole ? size + strcspn(words + size, " ") : size;
        if (after ? strcmp(words + end, after) == 0 : words[end] == ' ')
            return end;
    }
    return 0;
}

const char *pap_wording_find(const char *wording, const char *phrases)
{
    for (const char *at = strchr(wording, ' '); at && at[1]; at = strchr(at + 1, ' '))
        if (phrase_at(at + 1, phrases, NULL))
            return at;
    return NULL;
}

bool pap_wording_is(const char *wording, const char *phrases)
{
    return wording[1] && phrase_at(wording + 1, phrases, " ");
}

bool pap_lexeme_is(const pap_lexeme *lexeme, const char *words)
{
    return *lexeme->word && phrase_at(lexeme->word, words, "");
}
