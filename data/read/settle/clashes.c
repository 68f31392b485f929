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
    pap_arena arena = {0};
    pap_error_set(
        err,
        "%s holds \"%.80s\" and another row \"%.80s\", which %s. Spell them alike if they "
        "are one group, and otherwise rename one",
        pap_sheet_where(&arena, sheet, column->name, row), column->levels[code], other, why);
    pap_arena_free(&arena);
    return PAP_EINPUT;
}

pap_status pap_labels_check_case(const pap_sheet *sheet, const pap_column *column, pap_error *err)
{
    enum { MOST_TYPED = 250 }; /* more are codes, made by a program */
    json_t *seen = json_object();
    pap_buffer key = {0};
    pap_status status = PAP_OK;
    const size_t count = column->level_count <= MOST_TYPED ? column->level_count : 0;
    for (uint32_t i = 0; status == PAP_OK && i < count; i++) {
        pap_spelling_fold(column->levels[i], " ", &key);
        pap_buffer_truncate(&key, key.size - (key.size && key.data[key.size - 1] == '.'));
        const json_t *earlier = json_object_get(seen, pap_buffer_text(&key));
        if (earlier)
            status = refuse(sheet, column, (uint32_t)json_integer_value(earlier), column->levels[i],
                            "differ only in letter case, spaces, width or a full stop", err);
        json_object_set_new_nocheck(seen, pap_buffer_text(&key), json_integer(i));
    }
    pap_buffer_free(&key);
    json_decref(seen);
    return status;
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
