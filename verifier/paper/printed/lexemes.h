/* A paper's text as words, numbers and signs, however it was typeset. */
#ifndef PAP_PAPER_LEXEMES_H
#define PAP_PAPER_LEXEMES_H

#include <stdbool.h>

#include "base/memory.h"

typedef enum {
    PAP_LEX_END,
    PAP_LEX_WORD,
    PAP_LEX_NUMBER, /* with its sign */
    PAP_LEX_OPEN,
    PAP_LEX_CLOSE,
    PAP_LEX_COMMA, /* or a semicolon or a colon */
    PAP_LEX_DASH,
    PAP_LEX_EQUALS,
    PAP_LEX_BELOW,
    PAP_LEX_ABOVE,
    PAP_LEX_PLUS_MINUS,
    PAP_LEX_SLASH,
    PAP_LEX_PERCENT,
    PAP_LEX_STARS,
    PAP_LEX_STOP /* the end of a sentence */
} pap_lexeme_kind;

typedef enum { PAP_BARE, PAP_ROUND, PAP_SQUARE, PAP_CURLY, PAP_BRACKETS } pap_bracket;

typedef struct {
    pap_lexeme_kind kind;
    const char *start, *end; /* in the text */
    const char *word;        /* in lower case, with "χ²" as "χ2"; "" if it is no word */
    double value;            /* of a number; or how many stars */
    int decimals;
    pap_bracket bracket; /* that opens or closes */
} pap_lexeme;

typedef struct {
    bool decimal_commas;   /* 1,234 is then less than two */
    bool spaced_thousands; /* as in a cell, where 1 234 is one number */
} pap_typography;

/* The list ends with PAP_LEX_END. Signs that mean nothing here are left out. */
pap_lexeme *pap_lexemes_of(pap_arena *arena, const char *text, pap_typography typography);

/* The words, numbers, "%" and "=" from `first` up to `end`, each between spaces: " mean sd ". */
const char *pap_wording_between(pap_arena *arena, const pap_lexeme *first, const pap_lexeme *end);
const char *pap_wording(pap_arena *arena, const char *text);

/* Where a wording first has one of `phrases`, as whole words; or NULL. Phrases are parted by "|",
 * and one that ends with "*" may end within a word. */
const char *pap_wording_find(const char *wording, const char *phrases);

/* Whether the wording is one of the phrases, and nothing more. */
bool pap_wording_is(const char *wording, const char *phrases);

/* Whether the lexeme is one of the words, which are parted by "|". */
bool pap_lexeme_is(const pap_lexeme *lexeme, const char *words);

#endif
