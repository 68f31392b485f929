#include "data/paper/openings.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

static size_t opening_length(const char *text, const char *words)
{
    for (const char *word = words; *word; word += strcspn(word, " ") + 1) {
        const size_t length = strcspn(word, " ");
        if (strncasecmp(text, word, length) == 0 &&
            !(isalpha((unsigned char)word[length - 1]) && isalpha((unsigned char)text[length])))
            return length;
    }
    return 0;
}

bool pap_opens_with(const char *text, const char *words)
{
    return opening_length(text, words) > 0;
}

/* The length of "3", "A.2", "S1b", "IV" or "IV.A"; or 0. */
static size_t numeral_length(const char *text)
{
    const size_t roman = strspn(text, "IVXL");
    if (roman && text[roman] == '.' && isupper((unsigned char)text[roman + 1]) &&
        !isalnum((unsigned char)text[roman + 2]))
        return roman + 2;
    if (roman && !isalnum((unsigned char)text[roman]))
        return roman;
    size_t at = strspn(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ");
    if (at > 3)
        return 0;
    if (at && (text[at] == '.' || text[at] == '-'))
        at++;
    if (!isdigit((unsigned char)text[at]))
        return 0;
    while (isdigit((unsigned char)text[at]) ||
           (text[at] == '.' && isdigit((unsigned char)text[at + 1])))
        at++;
    return at + (isalpha((unsigned char)text[at]) && !isalpha((unsigned char)text[at + 1]));
}

static size_t label_length(const char *text, const char *nouns)
{
    const char *at = text;
    for (size_t length; (length = opening_length(
                             at, "appendix supplementary supplemental online web extended data "));)
        at += length + (at[length] == ' ');
    const size_t noun = opening_length(at, nouns);
    if (!noun)
        return 0;
    at += noun + (at[noun] == ' ');
    const size_t numeral = numeral_length(at);
    const char *rest = at + numeral + strspn(at + numeral, " ");
    if (!numeral)
        return *at == ':' || *at == '.' ? (size_t)(at - text) - (at[-1] == ' ') : 0;
    const bool sentence =
        (islower((unsigned char)*rest) && !pap_opens_with(rest, "continued cont ")) ||
        *rest == ',' || *rest == ')' || *rest == ';' ||
        (*rest == '(' && islower((unsigned char)rest[1]) &&
         !pap_opens_with(rest + 1, "continued cont "));
    const bool placeholder = pap_opens_with(rest, "about here goes near ") ||
                             strstr(rest, ". . . .") || strstr(rest, "......");
    return sentence || placeholder ? 0 : (size_t)(at - text) + numeral;
}

size_t pap_table_label_length(const char *text)
{
    return label_length(text, "table etable tab. ");
}

bool pap_is_figure_caption(const char *text)
{
    return label_length(text, "figure efigure fig. fig ") > 0;
}

bool pap_is_table_note(const char *text)
{
    return pap_opens_with(
               text, "note notes source sources abbreviation abbreviations signif. significance "
                     "* ∗ † ‡ ^ + ") ||
           strstr(text, "in parenthes") || strstr(text, "in brackets") ||
           strstr(text, "in square brackets");
}
