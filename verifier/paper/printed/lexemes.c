#include "verifier/paper/printed/lexemes.h"

#include <ctype.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/buffer.h"
#include "data/read/spelling.h"

enum { MOST_DIGITS = 40 };

static const struct {
    const char *text;
    pap_lexeme_kind kind;
    pap_bracket bracket;
} signs[] = {{"(", PAP_LEX_OPEN, PAP_ROUND},      {"[", PAP_LEX_OPEN, PAP_SQUARE},
             {"{", PAP_LEX_OPEN, PAP_CURLY},      {")", PAP_LEX_CLOSE, PAP_ROUND},
             {"]", PAP_LEX_CLOSE, PAP_SQUARE},    {"}", PAP_LEX_CLOSE, PAP_CURLY},
             {",", PAP_LEX_COMMA, PAP_BARE},      {";", PAP_LEX_COMMA, PAP_BARE},
             {":", PAP_LEX_COMMA, PAP_BARE},      {"<=", PAP_LEX_BELOW, PAP_BARE},
             {">=", PAP_LEX_ABOVE, PAP_BARE},     {"=", PAP_LEX_EQUALS, PAP_BARE},
             {"≈", PAP_LEX_EQUALS, PAP_BARE},     {"<", PAP_LEX_BELOW, PAP_BARE},
             {"≤", PAP_LEX_BELOW, PAP_BARE},      {"⩽", PAP_LEX_BELOW, PAP_BARE},
             {">", PAP_LEX_ABOVE, PAP_BARE},      {"≥", PAP_LEX_ABOVE, PAP_BARE},
             {"±", PAP_LEX_PLUS_MINUS, PAP_BARE}, {"+/-", PAP_LEX_PLUS_MINUS, PAP_BARE},
             {"/", PAP_LEX_SLASH, PAP_BARE},      {"%", PAP_LEX_PERCENT, PAP_BARE}};

/* The size of the first of `choices`, a list that ends with NULL, which opens the text; or 0. */
static size_t opening(const char *text, const char *const *choices)
{
    for (; *choices; choices++)
        if (**choices == *text && strncmp(text, *choices, strlen(*choices)) == 0)
            return strlen(*choices);
    return 0;
}

#define OPENING(text, ...) opening(text, (const char *const[]){__VA_ARGS__, NULL})

static bool is_digit(const char *at)
{
    return isdigit((unsigned char)*at);
}

static size_t space_at(const char *at)
{
    return pap_spelling_space(at, strnlen(at, 3));
}

/* Gives the size of the character, which is well formed, and its code. */
static size_t character(const char *at, uint32_t *code)
{
    size_t size = 1;
    while (*at && (at[size] & 0xc0) == 0x80)
        size++;
    *code =
        size == 1 ? (unsigned char)*at : (unsigned char)*at & (0xffU >> (size < 5 ? size : 4)) / 2;
    for (size_t i = 1; i < size && i < 4; i++)
        *code = *code << 6 | (at[i] & 0x3fU);
    return size;
}

/* Appends the plain form of the letter that opens the text, and gives its size; or 0. */
static size_t take_letter(const char *at, pap_buffer *word)
{
    enum { MATH_LETTERS = 0x1d400, MATH_LETTERS_END = 0x1d6a4, CASES = 52, LETTERS = 26 };
    static const char *const typeset[][2] = {{"ﬀ", "ff"}, {"ﬁ", "fi"}, {"ﬂ", "fl"}, {"ﬃ", "ffi"},
                                             {"𝛽", "β"},  {"𝜒", "χ"},  {"𝜂", "η"},  {"∆", "Δ"}};
    uint32_t code;
    const size_t size = character(at, &code);
    if (code < 0x80 || (code >= MATH_LETTERS && code < MATH_LETTERS_END)) {
        const char letter = (char)(code < 0x80 ? (unsigned)tolower((int)code)
                                               : 'a' + (code - MATH_LETTERS) % CASES % LETTERS);
        if (!islower((unsigned char)letter))
            return 0;
        pap_buffer_add(word, &letter, 1);
        return size;
    }
    for (size_t i = 0; i < PAP_COUNT(typeset); i++)
        if (strncmp(at, typeset[i][0], size) == 0) {
            pap_buffer_puts(word, typeset[i][1]);
            return size;
        }
    /* Latin with accents, Greek, Cyrillic and the scripts that follow, up to the punctuation. */
    if (code < 0xc0 || code == 0xd7 || (code >= 0x2b0 && code < 0x370) ||
        (code >= 0x1d00 && code < 0x1e00) || (code >= 0x2000 && code < 0x3040))
        return 0;
    pap_buffer_add(word, at, size);
    return size;
}

/* A word holds its digits, as in "H1", "R²" and "PHQ-9". */
static const char *read_word(const char *at, pap_buffer *word)
{
    for (;;) {
        size_t size = take_letter(at, word);
        if (!size && word->size && is_digit(at))
            pap_buffer_add(word, at, size = 1);
        if (!size && word->size && (size = OPENING(at, "²")))
            pap_buffer_puts(word, "2");
        if (!size && word->size > 2 && *at == '-' && is_digit(at + 1) && at[2] != '.')
            size = 1;
        if (!size)
            return at;
        at += size;
    }
}

static const char *past_digits(const char *at)
{
    while (is_digit(at))
        at++;
    return at;
}

/* The size of a mark that parts thousands, if just three digits follow it. */
static size_t thousands_mark(const char *at, pap_typography typography)
{
    const size_t size = *at == (typography.decimal_commas ? '.' : ',') ||
                                (*at == ' ' && typography.spaced_thousands)
                            ? 1
                            : OPENING(at, "\u2009", "\u202f");
    return size && past_digits(at + size) == at + size + 3 ? size : 0;
}

/* Reads "e-5", "× 10⁻⁵" or "× 10^-5". */
static const char *read_exponent(const char *at, int *exponent)
{
    static const char *const raised[] = {"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
    const size_t lead = OPENING(at, "e", "E", " × 10^", " × 10", "×10^", "×10", " x 10^", " x 10");
    const size_t minus = pap_spelling_minus(at + lead) + OPENING(at + lead, "⁻");
    const char *const first = at + lead + (minus ? minus : at[lead] == '+'), *next = first;
    int size = 0;
    for (bool found = lead; found && size < 100;) {
        found = false;
        for (int digit = 0; !found && digit < 10; digit++) {
            const size_t step = *next == '0' + digit ? 1 : OPENING(next, raised[digit]);
            found = step;
            next += step;
            size = found ? size * 10 + digit : size;
        }
    }
    /* "2 × 100" is a product. */
    if (next == first || (lead > 1 && !minus && is_digit(first) && first[-1] != '^'))
        return at;
    *exponent = minus ? -size : size;
    return next;
}

static bool opens_number(const char *at)
{
    return is_digit(at + OPENING(at, ".", "·"));
}

static const char *read_number(const char *at, pap_typography typography, pap_buffer *plain,
                               pap_lexeme *out)
{
    const char *end = past_digits(at);
    pap_buffer_add(plain, at, (size_t)(end - at));
    const bool grouped = end > at && end - at <= 3 && *at != '0';
    for (size_t mark; grouped && (mark = thousands_mark(end, typography)); end += mark + 3)
        pap_buffer_add(plain, end + mark, 3);
    const size_t point = *end == ',' ? typography.decimal_commas : OPENING(end, ".", "·", "⋅");
    if (point && is_digit(end + point)) {
        at = end + point;
        end = past_digits(at);
        out->decimals = end - at < MOST_DIGITS ? (int)(end - at) : MOST_DIGITS;
        pap_buffer_add(plain, at, (size_t)out->decimals);
    }
    int exponent = 0;
    end = read_exponent(end, &exponent);
    out->decimals -= exponent;
    pap_buffer_printf(plain, "e%d", -out->decimals);
    out->value = strtod(plain->data, NULL);
    out->kind = PAP_LEX_NUMBER;
    return end;
}

/* Where the digits start if the dash at `at` is a minus, and not between two limits; or NULL. */
static const char *after_minus(const char *at, const pap_lexeme *last)
{
    const char *digits = at + pap_spelling_minus(at);
    const bool follows_number = last->kind == PAP_LEX_NUMBER || last->kind == PAP_LEX_PERCENT;
    if (last->end == at && (follows_number || last->kind == PAP_LEX_CLOSE ||
                            (last->kind == PAP_LEX_WORD && !pap_lexeme_is(last, "to"))))
        return NULL;
    if (!follows_number &&
        (last->kind != PAP_LEX_WORD || OPENING(at, "−") || pap_lexeme_is(last, "to")))
        digits += space_at(digits);
    digits += OPENING(digits, "$", "€", "£");
    return opens_number(digits) ? digits : NULL;
}

/* A point ends a sentence if a capital follows, and it closes no abbreviation. */
static bool is_stop(const char *at, const pap_lexeme *last)
{
    if (!strchr(".?!", *at) || (at[1] && !space_at(at + 1)))
        return false;
    if (last->end == at && (strlen(last->word) == 1 ||
                            pap_lexeme_is(last, "vs|al|fig|std|no|adj|est|coef|approx|cf|obs")))
        return !at[1];
    const char *next = at + 1 + space_at(at + 1);
    return !islower((unsigned char)*next) &&
           !(*last->word && !isupper((unsigned char)*next) && strlen(last->word) <= 3 && *next);
}

static size_t star_at(const char *at)
{
    return OPENING(at, "*", "∗", "⁎", "⋆", "★");
}

/* Gives where the lexeme ends. Its kind stays PAP_LEX_END if the character means nothing. */
static const char *read_lexeme(const char *at, const pap_lexeme *last, pap_typography typography,
                               pap_buffer *scratch, pap_lexeme *out)
{
    const char *end = read_word(at, scratch);
    if (end > at) {
        out->kind = PAP_LEX_WORD;
        return end;
    }
    if (is_digit(at) || (opens_number(at) && (last->end != at || !*last->word)))
        return read_number(at, typography, scratch, out);
    if (pap_spelling_minus(at)) {
        const char *digits = after_minus(at, last);
        out->kind = PAP_LEX_DASH;
        pap_buffer_puts(scratch, "-");
        return digits ? read_number(digits, typography, scratch, out) : at + pap_spelling_minus(at);
    }
    for (; star_at(end); end += star_at(end)) {
        out->kind = PAP_LEX_STARS;
        out->value++;
        if (end[star_at(end)] == ' ' && star_at(end + star_at(end) + 1) && OPENING(end, "∗"))
            end++;
    }
    for (size_t i = 0; end == at && i < PAP_COUNT(signs); i++)
        if (OPENING(at, signs[i].text)) {
            out->kind = signs[i].kind;
            out->bracket = signs[i].bracket;
            end += strlen(signs[i].text);
        }
    if (is_stop(at, last))
        out->kind = PAP_LEX_STOP;
    uint32_t code;
    return end > at ? end : at + character(at, &code);
}

pap_lexeme *pap_lexemes_of(pap_arena *arena, const char *text, pap_typography typography)
{
    pap_buffer list = {0}, scratch = {0};
    pap_lexeme last = {.word = ""}, before = last;
    for (const char *at = text; *at;) {
        pap_lexeme next = {.start = at, .word = ""};
        /* In "F(1,138)" the comma parts two numbers. */
        const bool degrees = last.kind == PAP_LEX_OPEN && pap_lexeme_is(&before, "f|χ2|x2") &&
                             is_digit(at) && *past_digits(at) == ',';
        pap_buffer_truncate(&scratch, 0);
        if (degrees)
            next = (pap_lexeme){PAP_LEX_NUMBER, at, .word = "", .value = strtod(at, NULL)};
        at = next.end = degrees      ? past_digits(at)
                        : *at == ' ' ? at + 1
                                     : read_lexeme(at, &last, typography, &scratch, &next);
        if (next.kind == PAP_LEX_END)
            continue;
        if (next.kind == PAP_LEX_WORD)
            next.word =
                memcpy(pap_arena_alloc(arena, scratch.size + 1, 1), scratch.data, scratch.size);
        pap_buffer_add(&list, &next, sizeof next);
        before = last;
        last = next;
    }
    const pap_lexeme end = {.start = text + strlen(text), .end = text + strlen(text), .word = ""};
    pap_buffer_add(&list, &end, sizeof end);
    pap_lexeme *all = memcpy(pap_arena_alloc(arena, list.size, 1), list.data, list.size);
    pap_buffer_free(&scratch);
    pap_buffer_free(&list);
    return all;
}

const char *pap_wording(pap_arena *arena, const char *text)
{
    return pap_wording_between(arena, pap_lexemes_of(arena, text, (pap_typography){0}), NULL);
}
