/* What a settled column offers: its levels by a plan's value, and its digest. */
#include <math.h>
#include <sodium.h>
#include <stdlib.h>
#include <strings.h>

#include "base/number.h"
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

/* The level that has this value label, if only one does. */
static uint32_t code_of_labelled(const pap_column *column, const char *text, bool *labelled)
{
    uint32_t code = PAP_NO_CODE;
    size_t count = 0;
    for (size_t i = 0; i < column->value_label_count; i++)
        if (strcasecmp(column->value_labels[i].text, text) == 0) {
            code = code_of(column, pap_number_text(column->value_labels[i].value).text);
            count++;
        }
    *labelled = count > 0;
    return count == 1 ? code : PAP_NO_CODE;
}

/* A number is always its code. "Yes" is first a value label, since surveys often code it 1 against
 * 2, or 2 against 1. */
uint32_t pap_column_find(const pap_column *column, const char *value)
{
    pap_arena arena = {0};
    const char *text = trimmed(&arena, value);
    pap_decimal number;
    bool labelled = false;
    uint32_t code = code_of(column, text);
    if (code == PAP_NO_CODE && !pap_spelling_number(text, &number))
        code = code_of_labelled(column, text, &labelled);
    if (code == PAP_NO_CODE && !labelled)
        code = code_of(column, pap_cell_label(&arena, text));
    pap_arena_free(&arena);
    return code;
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
            block[count++] =
                little_endian(!column->codes ? number_word(column->numbers[row])
                              : column->codes[row] == PAP_NO_CODE ? number_word(NAN)
                                                                  : words[column->codes[row]]);
        crypto_generichash_update(&hash, (const unsigned char *)block, count * sizeof *block);
    }
    free(words);
    crypto_generichash_final(&hash, digest.bytes, sizeof digest.bytes);
    return digest;
}
