/* What a settled column offers: its levels by a plan's value, and its digest. */
#include <math.h>
#include <sodium.h>
#include <stdlib.h>
#include <strings.h>

#include "base/number.h"
#include "data/read/amount.h"
#include "data/read/date.h"
#include "data/read/sheet.h"

static const char *trimmed(pap_arena *arena, const char *value)
{
    const pap_span text = pap_spelling_trim((pap_span){value, strlen(value)});
    return pap_arena_printf(arena, "%.*s", (int)text.size, text.start);
}

const char *pap_cell_label(pap_arena *arena, const char *value)
{
    const char *text = trimmed(arena, value);
    const int answer = pap_spelling_answer(text);
    pap_decimal number;
    if (answer >= 0)
        return answer ? "1" : "0";
    if (!pap_spelling_number(text, &number) ||
        number.shape & (PAP_SHAPE_COMMA_DOUBT | PAP_SHAPE_CODE))
        return text;
    return pap_arena_printf(arena, "%s", pap_number_text(number.value).text);
}

static int compare_level(const void *label, const void *level)
{
    return strcmp(label, *(const char *const *)level);
}

static uint32_t code_of(const pap_column *column, const char *label)
{
    const char **found = column->level_count ? bsearch(label, column->levels, column->level_count,
                                                       sizeof *column->levels, compare_level)
                                             : NULL;
    return found ? (uint32_t)(found - column->levels) : PAP_NO_CODE;
}

/* The number that the text would be in a column of amounts, or of dates. */
static uint32_t code_of_quantity(const pap_column *column, const char *text)
{
    pap_amount amount;
    double days;
    if (column->dates && pap_date_parse(text, &days))
        return code_of(column, pap_number_text(days).text);
    if (!column->numbers || !pap_amount_parse(text, &amount))
        return PAP_NO_CODE;
    const double value = amount.number.shape == PAP_SHAPE_COMMA_DOUBT
                             ? pap_spelling_thousands(amount.number).value
                             : amount.number.value;
    return code_of(
        column,
        pap_number_text(pap_amount_is_percent(&amount) ? pap_hundredth(value) : value).text);
}

typedef struct {
    uint32_t code; /* the last that was found */
    size_t count;
    bool *chosen; /* may be NULL */
} findings;

static void note(findings *found, uint32_t code)
{
    if (code == PAP_NO_CODE)
        return;
    found->code = code;
    found->count++;
    if (found->chosen)
        found->chosen[code] = true;
}

/* A number is always its code. "Yes" is first a value label, since surveys often code it 1 against
 * 2, or 2 against 1. */
static void search(const pap_column *column, const char *value, findings *found)
{
    pap_arena arena = {0};
    const char *text = trimmed(&arena, value);
    pap_decimal number;
    bool labelled = false;
    note(found, code_of(column, text));
    const bool word = !found->count && !pap_spelling_number(text, &number);
    for (size_t i = 0; word && i < column->value_label_count; i++)
        if (strcasecmp(column->value_labels[i].text, text) == 0) {
            note(found, code_of(column, pap_number_text(column->value_labels[i].value).text));
            labelled = true;
        }
    if (!found->count && !labelled)
        note(found, code_of(column, pap_cell_label(&arena, text)));
    if (!found->count && !labelled)
        note(found, code_of_quantity(column, text));
    pap_arena_free(&arena);
}

uint32_t pap_column_find(const pap_column *column, const char *value)
{
    findings found = {0};
    search(column, value, &found);
    return found.count == 1 ? found.code : PAP_NO_CODE;
}

size_t pap_column_select(const pap_column *column, const char *value, bool *chosen)
{
    findings found = {.chosen = chosen};
    search(column, value, &found);
    return found.count;
}

static uint64_t little_endian(uint64_t word)
{
    return __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? word : __builtin_bswap64(word);
}

static uint64_t number_word(double value)
{
    return isnan(value) ? 0x7FF8000000000000U : pap_cell_bits(value + 0.0);
}

/* Hashes the levels that are words, and gives each level the eight bytes that stand for it. */
static uint64_t *level_words(const pap_column *column, crypto_generichash_state *hash)
{
    uint64_t *words = pap_resize(NULL, column->level_count, sizeof *words), rank = 0;
    for (size_t i = 0; i < column->level_count; i++) {
        const char *level = column->levels[i];
        const size_t size = strlen(level);
        pap_decimal number;
        if (size && pap_decimal_scan(level, level + size, '.', &number) == level + size &&
            (number.shape != PAP_SHAPE_CODE ||
             strcmp(pap_number_text(number.value).text, level) == 0)) {
            words[i] = number_word(number.value);
        } else {
            crypto_generichash_update(hash, (const unsigned char *)level, size + 1);
            words[i] = PAP_CELL_TEXT | rank++;
        }
    }
    return words;
}

static inline uint64_t row_word(const pap_column *column, const uint64_t *words, size_t row)
{
    if (column->codes)
        return column->codes[row] == PAP_NO_CODE ? number_word(NAN) : words[column->codes[row]];
    return number_word(column->floats ? pap_decimal_name_float(column->numbers[row])
                                      : column->numbers[row]);
}

/* The input is the distinct words in order, each with its NUL; one more NUL; and eight bytes a row,
 * little-endian: a number's double, the quiet NaN if missing, or 0x7FFC << 48 plus a word's rank.
 */
pap_digest pap_column_digest(const pap_column *column, size_t rows)
{
    enum { BLOCK = 2048 };
    pap_digest digest;
    crypto_generichash_state hash;
    crypto_generichash_init(&hash, NULL, 0, sizeof digest.bytes);
    uint64_t *words = column->codes ? level_words(column, &hash) : NULL, block[BLOCK];
    crypto_generichash_update(&hash, (const unsigned char *)"", 1);
    for (size_t row = 0; row < rows;) {
        size_t count = 0;
        for (; count < BLOCK && row < rows; row++)
            block[count++] = little_endian(row_word(column, words, row));
        crypto_generichash_update(&hash, (const unsigned char *)block, count * sizeof *block);
    }
    free(words);
    crypto_generichash_final(&hash, digest.bytes, sizeof digest.bytes);
    return digest;
}

const char *pap_column_value_label(const pap_column *column, const char *level)
{
    for (size_t i = 0; i < column->value_label_count; i++)
        if (strcmp(pap_number_text(column->value_labels[i].value).text, level) == 0)
            return column->value_labels[i].text;
    return NULL;
}
