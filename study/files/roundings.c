#include "study/files/roundings.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "data/read/decimal.h"

/* In units of a double's last place. Rounding to 15 digits moves it by at most 46. */
enum { STEP = 1 << 26, MARGIN = 64 };

static uint64_t bits_of(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static json_t *digest_json(double *numbers, size_t rows)
{
    const pap_digest digest = pap_column_digest(&(pap_column){.numbers = numbers}, rows);
    return json_string(pap_digest_hex(&digest).text);
}

/* The grid's lines avoid numbers with few bits, such as whole ones, which would all be shifted. */
static uint64_t on_grid(double value)
{
    return bits_of(value + 0.0) + STEP / 3;
}

static json_t *coarse_digest(const pap_column *column, size_t rows, const json_t *shifted)
{
    double *places = pap_resize(NULL, rows, sizeof *places);
    for (size_t row = 0, next = 0; row < rows; row++) {
        const json_t *listed = json_array_get(shifted, next);
        const bool shift = listed && (size_t)json_integer_value(listed) == row;
        const uint64_t place = (on_grid(column->numbers[row]) + (shift ? STEP / 2 : 0)) / STEP;
        places[row] = isnan(column->numbers[row]) ? NAN : (double)place;
        next += shift;
    }
    json_t *digest = digest_json(places, rows);
    free(places);
    return digest;
}

json_t *pap_roundings_of(const pap_column *column, size_t rows)
{
    const double *numbers = column->floats ? NULL : column->numbers;
    size_t row = 0;
    while (numbers && row < rows &&
           (isnan(numbers[row]) || pap_decimal_round(numbers[row], 15) == numbers[row]))
        row++;
    if (!numbers || row == rows)
        return NULL;
    json_t *digests = json_array(), *shifted = json_array();
    double *rounded = pap_resize(NULL, rows, sizeof *rounded);
    for (int digits = 15; digits <= 16; digits++) {
        for (row = 0; row < rows; row++)
            rounded[row] = pap_decimal_round(numbers[row], digits);
        json_array_append_new(digests, digest_json(rounded, rows));
    }
    free(rounded);
    for (row = 0; row < rows; row++)
        if (!isnan(numbers[row]) && (on_grid(numbers[row]) + MARGIN) % STEP < (uint64_t)2 * MARGIN)
            json_array_append_new(shifted, json_integer((json_int_t)row));
    return json_pack("{so so so}", "digests", digests, "coarse",
                     coarse_digest(column, rows, shifted), "shifted", shifted);
}

bool pap_roundings_are_sound(json_t *roundings, size_t rows)
{
    const char *hex[3];
    json_t *shifted;
    pap_digest digest;
    if (json_unpack(roundings, "{s[ss!] ss so!}", "digests", &hex[0], &hex[1], "coarse", &hex[2],
                    "shifted", &shifted))
        return false;
    bool sound = json_is_array(shifted);
    for (size_t i = 0; i < PAP_COUNT(hex); i++)
        sound = sound && pap_digest_parse(hex[i], &digest);
    json_int_t last = -1;
    for (size_t i = 0; sound && i < json_array_size(shifted); i++) {
        const json_t *row = json_array_get(shifted, i);
        sound = json_is_integer(row) && json_integer_value(row) > last &&
                (uint64_t)json_integer_value(row) < rows;
        last = json_integer_value(row);
    }
    return sound;
}

bool pap_roundings_match(const json_t *roundings, const pap_column *column, size_t rows,
                         const char *digest)
{
    const json_t *digests = json_object_get(roundings, "digests");
    bool listed = false;
    for (size_t i = 0; column->numbers && i < json_array_size(digests); i++)
        listed = listed || strcmp(json_string_value(json_array_get(digests, i)), digest) == 0;
    if (!listed)
        return false;
    json_t *coarse = coarse_digest(column, rows, json_object_get(roundings, "shifted"));
    const bool same = json_equal(coarse, json_object_get(roundings, "coarse"));
    json_decref(coarse);
    return same;
}
