#include "verifier/paper/stems.h"

#include <ctype.h>
#include <string.h>

#include "verifier/paper/printed/lexemes.h"

static const char empty_words[] =
    "a|an|the|of|on|in|at|to|for|by|and|or|with|from|as|is|was|were|are|be|per|vs|versus|than|that|"
    "this|their|its|among|after|being|any|all|full|whole|overall|sample|use|used|off|panel|table|"
    "effect|effects|impact|impacts|estimate|estimates|estimated|coefficient|coef|difference|diff|"
    "dependent|dep|variable|variables|var|outcome|outcomes|model|models|primary|secondary|se|ci|sd|"
    "ols|value|mean|ratio|odds|hazard|score|index|group|arm|pp|min|minutes|percentage|points|"
    "yes|dummy|indicator|binary";

static const char *const same_words[][2] = {
    {"women|woman|girl|girls", "female"}, {"men|man|boy|boys", "male"}, {"children", "child"},
    {"mortality|died|dead", "death"},     {"mo|mos", "month"},          {"wk|wks", "week"}};

static const char *const numbers[] = {"zero",  "one",   "two",  "three", "four",   "five",  "six",
                                      "seven", "eight", "nine", "ten",   "eleven", "twelve"};

static const char *stem_of(pap_arena *arena, const pap_lexeme *word)
{
    enum { SHORTEST = 3, LONGEST = 6 };
    static const char *const endings[] = {"s", "ment", "ing", "ion", "ed", "ly", "e"};
    const char *text = word->word;
    for (size_t i = 0; i < PAP_COUNT(numbers); i++)
        if (strcmp(text, numbers[i]) == 0)
            return pap_arena_printf(arena, "%zu", i);
    for (size_t i = 0; i < PAP_COUNT(same_words); i++)
        text = pap_lexeme_is(word, same_words[i][0]) ? same_words[i][1] : text;
    size_t size = strlen(text);
    for (size_t i = 0; i < PAP_COUNT(endings); i++) {
        const size_t ending = strlen(endings[i]);
        if (size >= SHORTEST + ending && strncmp(text + size - ending, endings[i], ending) == 0)
            size -= ending;
    }
    /* A name with digits, or in another script, is kept whole. */
    const bool plain = strspn(text, "abcdefghijklmnopqrstuvwxyz") == strlen(text);
    return pap_arena_printf(arena, "%.*s", (int)(plain && size > LONGEST ? LONGEST : size), text);
}

/* "logIncome" is two words. */
static const char *spaced(pap_arena *arena, const char *text)
{
    char *out = pap_arena_alloc(arena, 2 * strlen(text) + 1, 1), *next = out;
    for (const char *at = text; *at; at++) {
        if (at > text && islower((unsigned char)at[-1]) && isupper((unsigned char)*at) &&
            islower((unsigned char)at[1]))
            *next++ = ' ';
        *next++ = *at;
    }
    return out;
}

pap_names pap_stems_of(pap_arena *arena, const char *text)
{
    pap_names stems = {0};
    for (const pap_lexeme *at = pap_lexemes_of(arena, spaced(arena, text), (pap_typography){0});
         at->kind != PAP_LEX_END && stems.count < PAP_MOST_STEMS; at++) {
        /* The 2 of "Table 2" and of "(2)" names nothing, but that of "2 years" may. */
        const bool counts = at->kind == PAP_LEX_NUMBER && !at->decimals && at->value >= 0 &&
                            at->value < 1e4 && at[1].kind != PAP_LEX_PERCENT &&
                            at[1].kind != PAP_LEX_CLOSE;
        if (pap_lexeme_is(at, "table|model") && at[1].kind != PAP_LEX_END)
            at++;
        else if (counts)
            pap_names_add(arena, &stems, pap_arena_printf(arena, "%.0f", at->value));
        else if (strlen(at->word) > 1 && !pap_lexeme_is(at, empty_words))
            pap_names_add(arena, &stems, stem_of(arena, at));
    }
    return stems;
}
