#include "study/draw/leftovers.h"

#include <string.h>
#include <strings.h>

#include "data/read/spelling.h"

/* Dashes alone, a word for nothing, or an error value such as #REF! or #NAME?. */
static bool is_placeholder(const char *text)
{
    static const char *const words[] = {"#N/A", "n/a", "null", "<NA>", "?"};
    for (size_t i = 0; i < PAP_COUNT(words); i++)
        if (strcasecmp(text, words[i]) == 0)
            return true;
    if (*text == '#')
        return strchr("!?", text[strlen(text) - 1]) != NULL;
    while (pap_spelling_minus(text))
        text += pap_spelling_minus(text);
    return !*text;
}

/* 1,001 has gained a separator, and 1.23E+15 has lost digits. */
static bool is_reformatted(const char *text)
{
    pap_decimal number;
    return (strchr(text, ',') || strstr(text, "E+")) && pap_spelling_number(text, &number);
}

static pap_status check_column(const pap_table *file, const pap_column *column, pap_error *err)
{
    const bool id = column == file->columns;
    for (size_t row = 0; column && column->codes && row < file->rows; row++) {
        if (column->codes[row] == PAP_NO_CODE)
            continue;
        const char *text =
            id && file->spellings ? file->spellings[row] : column->levels[column->codes[row]];
        const char *fault = is_placeholder(text)
                                ? "marks a gap or an error. Fill it in, or remove the row"
                            : id && is_reformatted(text)
                                ? "a spreadsheet has formatted as a number. Save the ids as text"
                                : NULL;
        if (fault)
            return pap_fail_at(err, PAP_EINPUT, pap_table_at(file, column, row),
                               "%s, %s %u, column \"%s\" holds \"%.80s\", which %s", file->source,
                               file->row_word, file->lines[row], column->name, text, fault);
    }
    return PAP_OK;
}

pap_status pap_roster_check_leftovers(const pap_table *file, const pap_design *design,
                                      pap_error *err)
{
    const char *const names[] = {file->columns->name, design->block, design->cluster};
    for (size_t i = 0; i < PAP_COUNT(names); i++)
        if (names[i] && check_column(file, pap_table_column(file, names[i]), err) != PAP_OK)
            return PAP_EINPUT;
    return PAP_OK;
}
