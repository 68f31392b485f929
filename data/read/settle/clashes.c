#include "data/read/settle/clashes.h"

#include <jansson.h>
#include <stdlib.h>

#include "data/read/settle/labels.h"

static pap_status refuse(const pap_sheet *sheet, const pap_column *column, uint32_t code,
                         const char *other, const char *why, pap_error *err)
{
    size_t row = 0;
    while (column->codes[row] != code)
        row++;
    return pap_sheet_refuse(
        sheet, column->name, row, err,
        " holds \"%.80s\" and another row \"%.80s\", which %s. Spell them alike "
        "if they are one group, and otherwise rename one",
        column->levels[code], other, why);
}

/* The size of the accents that open the text, and combine with the letter before them: U+0300 to
 * U+036F, and the two of Japanese. */
static size_t accents(const unsigned char *text)
{
    const unsigned char *at = text;
    for (;;) {
        if (at[0] == 0xCC || (at[0] == 0xCD && at[1] < 0xB0))
            at += 2;
        else if (at[0] == 0xE3 && at[1] == 0x82 && (at[2] == 0x99 || at[2] == 0x9A))
            at += 3;
        else
            return (size_t)(at - text);
    }
}

/* The size of a character of sound UTF-8. */
static size_t character(const unsigned char *text)
{
    return *text < 0x80 ? 1 : *text < 0xE0 ? 2 : *text < 0xF0 ? 3 : 4;
}

static bool has_loose_accent(const char *label)
{
    for (const unsigned char *at = (const unsigned char *)label; *at; at += character(at))
        if (accents(at))
            return true;
    return false;
}

/* Whether they differ only where one has a letter and its accents apart, and the other has a
 * letter from beyond ASCII with fewer. */
static bool differ_in_composition(const char *first, const char *second)
{
    const unsigned char *a = (const unsigned char *)first, *b = (const unsigned char *)second;
    while (*a && *b) {
        const size_t on_a = accents(a + character(a)), on_b = accents(b + character(b));
        const bool same_letter = strncmp((const char *)a, (const char *)b, character(a)) == 0;
        const size_t size = character(a) + on_a;
        if (on_a == on_b ? strncmp((const char *)a, (const char *)b, size) != 0
                         : same_letter || *(on_a < on_b ? a : b) < 0x80)
            return false;
        a += size;
        b += character(b) + on_b;
    }
    return *a == *b;
}

pap_status pap_labels_check_accents(const pap_sheet *sheet, const pap_column *column,
                                    pap_error *err)
{
    enum { MOST_PAIRS = 20000000 };
    size_t pairs = 0;
    for (uint32_t i = 0; i < column->level_count && pairs < MOST_PAIRS; i++) {
        const size_t others = has_loose_accent(column->levels[i]) ? column->level_count : 0;
        for (size_t k = 0; k < others; k++)
            if (k != i && differ_in_composition(column->levels[i], column->levels[k]))
                return refuse(
                    sheet, column, i, column->levels[k],
                    "store an accent in two ways: apart from its letter, and joined to it", err);
        pairs += others;
    }
    return PAP_OK;
}

uint32_t pap_labels_case_twin(const pap_column *column, uint32_t *other)
{
    enum { MOST_TYPED = 250 }; /* more are codes, made by a program */
    json_t *seen = json_object();
    pap_buffer key = {0};
    uint32_t twin = PAP_NO_CODE;
    const size_t count = column->level_count <= MOST_TYPED ? column->level_count : 0;
    for (uint32_t i = 0; twin == PAP_NO_CODE && i < count; i++) {
        pap_spelling_fold(column->levels[i], " ", &key);
        pap_buffer_truncate(&key, key.size - (key.size && key.data[key.size - 1] == '.'));
        const json_t *earlier = json_object_get(seen, pap_buffer_text(&key));
        if (earlier)
            twin = (uint32_t)json_integer_value(earlier);
        *other = i;
        json_object_set_new_nocheck(seen, pap_buffer_text(&key), json_integer(i));
    }
    pap_buffer_free(&key);
    json_decref(seen);
    return twin;
}

pap_status pap_labels_check_case(const pap_sheet *sheet, const pap_column *column, pap_error *err)
{
    uint32_t other = 0;
    const uint32_t twin = pap_labels_case_twin(column, &other);
    return twin == PAP_NO_CODE
               ? PAP_OK
               : refuse(sheet, column, twin, column->levels[other],
                        "differ only in letter case, spaces, width or a full stop", err);
}

/* Whether `longer` is `shorter`, a number with a fraction, and then zeros. */
static bool is_padded(const char *shorter, const char *longer)
{
    const size_t size = strlen(shorter);
    pap_decimal number;
    return strncmp(shorter, longer, size) == 0 && !longer[size + strspn(longer + size, "0")] &&
           pap_spelling_number(shorter, &number) && number.value > floor(number.value) &&
           !strpbrk(shorter, "eE");
}

pap_status pap_labels_check_zeros(const pap_sheet *sheet, const pap_sheet_column *raw,
                                  pap_error *err)
{
    pap_column spellings = {.name = raw->name};
    pap_labels_build(sheet, raw->cells, &spellings);
    pap_status status = PAP_OK;
    for (uint32_t i = 1; status == PAP_OK && i < spellings.level_count; i++)
        if (is_padded(spellings.levels[i - 1], spellings.levels[i]))
            status = refuse(sheet, &spellings, i, spellings.levels[i - 1],
                            "are one number but may be two labels", err);
    free(spellings.codes);
    free(spellings.levels);
    return status;
}
