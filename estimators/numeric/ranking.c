#include "estimators/numeric/ranking.h"

#include <string.h>

/* Bits that order as the numbers do. Adding 0 turns −0 into 0. */
static uint64_t ordered_bits(double value)
{
    uint64_t bits;
    value += 0.0;
    memcpy(&bits, &value, sizeof bits);
    return bits ^ (bits >> 63 ? UINT64_MAX : UINT64_C(1) << 63);
}

/* A radix sort from the lowest digit, which skips the digits that all rows share. */
uint32_t *pap_rows_by_value(pap_arena *arena, const double *values, size_t rows)
{
    enum { BITS = 11, DIGITS = 1 << BITS };
    pap_arena scratch = {0};
    uint64_t *keys = PAP_NEW(&scratch, uint64_t, rows), varying = 0;
    uint32_t *sorted = PAP_NEW(arena, uint32_t, rows), *from = sorted;
    uint32_t *to = PAP_NEW(&scratch, uint32_t, rows);
    for (size_t i = 0; i < rows; i++) {
        from[i] = (uint32_t)i;
        keys[i] = ordered_bits(values[i]);
        varying |= keys[i] ^ keys[0];
    }
    for (unsigned shift = 0; shift < 64; shift += BITS) {
        if ((varying >> shift) % DIGITS == 0)
            continue;
        uint32_t next[DIGITS + 1] = {0};
        for (size_t i = 0; i < rows; i++)
            next[(keys[i] >> shift) % DIGITS + 1]++;
        for (size_t digit = 1; digit < DIGITS; digit++)
            next[digit] += next[digit - 1];
        for (size_t i = 0; i < rows; i++)
            to[next[(keys[from[i]] >> shift) % DIGITS]++] = from[i];
        uint32_t *const spare = from;
        from = to;
        to = spare;
    }
    memmove(sorted, from, rows * sizeof *sorted);
    pap_arena_free(&scratch);
    return sorted;
}

pap_grouped_rows pap_rows_by_group(pap_arena *arena, const uint32_t *group, size_t groups,
                                   const uint32_t *order, size_t rows)
{
    const size_t count = group ? groups : 1;
    const pap_grouped_rows out = {PAP_NEW(arena, uint32_t, rows),
                                  PAP_NEW(arena, size_t, count + 2)};
    for (size_t i = 0; i < rows; i++)
        out.starts[(group ? group[order ? order[i] : i] : 0) + 2]++;
    for (size_t g = 1; g < count; g++)
        out.starts[g + 1] += out.starts[g];
    for (size_t i = 0; i < rows; i++) {
        const uint32_t row = order ? order[i] : (uint32_t)i;
        out.rows[out.starts[(group ? group[row] : 0) + 1]++] = row;
    }
    return out;
}

double *pap_midranks(pap_arena *arena, const double *values, size_t rows, double *ties)
{
    const uint32_t *order = pap_rows_by_value(arena, values, rows);
    double *ranks = PAP_NEW(arena, double, rows);
    *ties = 0;
    for (size_t first = 0, end = 0; first < rows; first = end) {
        while (end < rows && values[order[end]] == values[order[first]])
            end++;
        const double run = (double)(end - first);
        *ties += run * run * run - run;
        for (size_t i = first; i < end; i++)
            ranks[order[i]] = (double)first + (run + 1) / 2;
    }
    return ranks;
}

uint32_t *pap_value_codes(pap_arena *arena, const double *values, size_t rows, size_t *count)
{
    const uint32_t *order = pap_rows_by_value(arena, values, rows);
    uint32_t *codes = PAP_NEW(arena, uint32_t, rows);
    *count = 0;
    for (size_t i = 0; i < rows; i++) {
        *count += !i || values[order[i]] != values[order[i - 1]];
        codes[order[i]] = (uint32_t)(*count - 1);
    }
    return codes;
}
