#include "data/read/tiles.h"

#include <math.h>

#ifdef __x86_64__
#include <immintrin.h>

#define WIDE __attribute__((target("avx2,bmi,bmi2,lzcnt,popcnt")))

#define BYTES(byte) _mm256_set1_epi64x((long long)(0x0101010101010101U * (byte)))

WIDE static inline __m256i load(const void *at)
{
    return _mm256_loadu_si256(at);
}

WIDE static inline uint32_t equal_bits(__m256i bytes, char byte)
{
    return (uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(bytes, _mm256_set1_epi8(byte)));
}

/* A bit for each of 64 bytes. */
WIDE static inline uint64_t block_bits(const char *at, char byte)
{
    return equal_bits(load(at), byte) | (uint64_t)equal_bits(load(at + 32), byte) << 32;
}

/* Whether the row shows, in ASCII, that it is not empty. */
static bool is_filled(const char *at, char delimiter)
{
    while (*at == delimiter || *at == '"' || *at == ' ')
        at++;
    return (signed char)*at > ' ';
}

/* Takes what is quoted out of `*separators`, and returns the bits that end a tile. Each bit of
 * `inside` is the parity of the quotes up to it (Langdale and Lemire 2019). */
WIDE static uint64_t mask_quoted(const char *at, char delimiter, bool first, uint64_t *quoted,
                                 uint64_t *separators)
{
    const uint64_t quotes = block_bits(at, '"');
    uint64_t inside = quotes;
    for (int step = 1; step < 64; step *= 2)
        inside ^= inside << step;
    inside ^= *quoted;
    *quoted = 0 - (inside >> 63);
    const bool follows = first || at[-1] == delimiter || at[-1] == '\n' || at[-1] == '"';
    const uint64_t starts = (*separators | quotes) << 1 | follows;
    const uint64_t ends = block_bits(at + 1, delimiter) | block_bits(at + 1, '\n') |
                          block_bits(at + 1, '\r') | block_bits(at + 1, '"');
    *separators &= ~inside;
    return (quotes & inside & ~starts) | (quotes & ~inside & ~ends);
}

WIDE static size_t find_rows(pap_tile *tile, size_t size)
{
    const char *text = tile->text;
    uint32_t *starts = tile->starts;
    size_t fields = 0, rows = 0;
    uint64_t quoted = 0;
    starts[0] = 0;
    for (size_t offset = 0; offset < size; offset += 64) {
        const char *at = text + offset;
        uint64_t lines = block_bits(at, '\n'), faults = block_bits(at, '\r');
        uint64_t separators = lines | block_bits(at, tile->delimiter);
        if (faults)
            faults &= ~block_bits(at + 1, '\n');
        if (quoted | block_bits(at, '"'))
            faults |= mask_quoted(at, tile->delimiter, !offset, &quoted, &separators);
        tile->breaks |= (lines & ~separators) != 0;
        lines &= separators;
        if (size - offset < 64)
            faults |= UINT64_C(1) << (size - offset);
        const size_t count = (size_t)_mm_popcnt_u64(separators);
        uint64_t rest = separators;
        for (size_t i = 1; i <= count; i += 8) {
#pragma GCC unroll 8
            for (size_t k = 0; k < 8; k++, rest = _blsr_u64(rest))
                starts[fields + i + k] = (uint32_t)(offset + 1 + _tzcnt_u64(rest));
        }
        for (lines &= (faults - 1) & ~faults; lines; lines = _blsr_u64(lines)) {
            const size_t seen = fields + (size_t)_mm_popcnt_u64(separators & _blsmsk_u64(lines));
            if (seen != (rows + 1) * tile->width ||
                !is_filled(text + starts[rows * tile->width], tile->delimiter))
                return rows;
            rows++;
            if (seen >= PAP_TILE_FIELDS && rows >= PAP_TILE_ROWS)
                return rows;
        }
        fields += count;
        if (faults || fields >= (rows + 1) * tile->width)
            break;
    }
    return rows;
}

/* The last `count` of 32 bytes are set. */
WIDE static inline __m256i last_bytes(size_t count)
{
    static const uint64_t ramp[] = {0, 0, 0, 0, UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX};
    return load((const char *)ramp + count);
}

enum { BATCH = 64, LANES = 4 };

/* Numbers on their way: each as four groups of eight digits, and a signed power of ten. */
typedef struct {
    __m128i groups[BATCH + LANES];
    double divisors[BATCH + LANES];
} batch;

/* The `count` digits before `end`, of which the last `fraction` follow a mark that is left out. */
WIDE static inline __m128i groups_before(const char *end, size_t count, size_t fraction)
{
    __m256i digits = _mm256_blendv_epi8(load(end - 33), load(end - 32), last_bytes(fraction));
    digits = _mm256_and_si256(_mm256_and_si256(digits, last_bytes(count)), BYTES(15));
    digits = _mm256_maddubs_epi16(digits, _mm256_set1_epi16(10 | 1 << 8));
    digits = _mm256_madd_epi16(digits, _mm256_set1_epi32(100 | 1 << 16));
    const __m128i fours =
        _mm_packus_epi32(_mm256_castsi256_si128(digits), _mm256_extracti128_si256(digits, 1));
    return _mm_madd_epi16(fours, _mm_set1_epi32(10000 | 1 << 16));
}

/* Takes up to `count` fields while they are [-]digits[mark digits] or missing. */
WIDE static inline __attribute__((always_inline)) size_t
gather(const char *text, const uint32_t *field, size_t width, size_t count, char mark, bool spelled,
       batch *out, unsigned *shapes)
{
    unsigned seen = 0;
    size_t i = 0;
    for (; i < count; i++, field += width) {
        const char *start = text + field[0], *end = text + field[1] - 1;
        if (__builtin_expect(end[-1] < '0', 0)) {
            end -= end[-1] == '\r';
            const bool quoted = *start == '"';
            start += quoted;
            end -= quoted;
        }
        const size_t negative = *start == '-', size = (size_t)(end - start) - negative;
        const __m256i shifted = _mm256_add_epi8(load(end - 32), BYTES(127 - '9'));
        const uint32_t others =
            (uint32_t)_mm256_movemask_epi8(_mm256_cmpgt_epi8(BYTES(118), shifted)) &
            ~(UINT32_MAX >> (size & 31));
        size_t fraction = _lzcnt_u32(others);
        if (!others && size - 1 < 15 && !(spelled && (negative || (*start == '0' && size > 1)))) {
            out->groups[i] = groups_before(end, size, size);
            fraction = 0;
        } else if (!spelled && fraction - 1 < 22 && !_blsr_u32(others) && size < 32 &&
                   *(end - fraction - 1) == mark) {
            const bool doubt = fraction == 3 && size - 5 < 3 && start[negative] != '0';
            if (doubt && mark != '.')
                break;
            seen |= doubt ? PAP_SHAPE_POINT_DOUBT : mark == '.' ? PAP_SHAPE_POINT : PAP_SHAPE_COMMA;
            out->groups[i] = groups_before(end, size - 1, fraction);
        } else if (start == end || (!spelled && end - start == 2 && memcmp(start, "NA", 2) == 0)) {
            out->groups[i] = _mm_setzero_si128();
            out->divisors[i] = NAN;
            continue;
        } else {
            break;
        }
        uint64_t divisor;
        memcpy(&divisor, &pap_tens[fraction], sizeof divisor);
        divisor |= (uint64_t)negative << 63;
        memcpy(&out->divisors[i], &divisor, sizeof divisor);
    }
    *shapes |= seen;
    return i;
}

/* A number whose digits may pass 2^53, or NaN if they pass 10^19. */
WIDE static double long_number(__m128i groups, double divisor)
{
    uint32_t group[4];
    memcpy(group, &groups, sizeof group);
    if (group[0] || group[1] >= 1000)
        return NAN;
    const uint64_t digits = (group[1] * UINT64_C(100000000) + group[2]) * 100000000 + group[3];
    uint64_t bits;
    memcpy(&bits, &divisor, sizeof bits);
    const int decimals = (((int)(bits >> 52 & 2047) - 1022) * 1233) >> 12;
    return copysign(pap_decimal_divide(digits, decimals), divisor);
}

/* Divides four at a time, and returns how many were stored. */
WIDE static size_t finish(batch *in, size_t count, double *cells)
{
    for (size_t i = count; i < count + LANES; i++) {
        in->groups[i] = _mm_setzero_si128();
        in->divisors[i] = 1;
    }
    for (size_t i = 0; i < count; i += LANES) {
        const __m128i *four = &in->groups[i];
        const __m128i low = _mm_unpackhi_epi32(four[0], four[1]);
        const __m128i high = _mm_unpackhi_epi32(four[2], four[3]);
        const __m256d digits = _mm256_cvtepi32_pd(_mm_unpacklo_epi64(low, high)) * 1e8 +
                               _mm256_cvtepi32_pd(_mm_unpackhi_epi64(low, high));
        const __m256i wanted = _mm256_cmpgt_epi64(_mm256_set1_epi64x((long long)(count - i)),
                                                  _mm256_setr_epi64x(0, 1, 2, 3));
        _mm256_maskstore_pd(cells + i, wanted, digits / _mm256_loadu_pd(in->divisors + i) + 0.0);
        const __m256i tops = _mm256_set_m128i(_mm_unpacklo_epi64(four[2], four[3]),
                                              _mm_unpacklo_epi64(four[0], four[1]));
        const __m256d small =
            _mm256_and_pd(_mm256_castsi256_pd(_mm256_cmpeq_epi64(tops, _mm256_setzero_si256())),
                          _mm256_cmp_pd(digits, _mm256_set1_pd(0x1p53), _CMP_LT_OQ));
        for (unsigned rest = (unsigned)_mm256_movemask_pd(small) ^ 15; rest; rest &= rest - 1) {
            const size_t at = i + _tzcnt_u32(rest);
            cells[at] = long_number(in->groups[at], in->divisors[at]);
            if (isnan(cells[at]))
                return at;
        }
    }
    return count;
}

WIDE static size_t read_numbers(const pap_tile *tile, size_t column, size_t row, bool spelled,
                                double *cells, unsigned *shapes)
{
    const size_t width = tile->width;
    batch numbers;
    for (size_t count = BATCH; count == BATCH; row += count) {
        const uint32_t *field = tile->starts + row * width + column;
        count = tile->rows - row < BATCH ? tile->rows - row : BATCH;
        count = spelled ? gather(tile->text, field, width, count, '.', true, &numbers, shapes)
                : *shapes & PAP_SHAPE_COMMA && tile->delimiter != ','
                    ? gather(tile->text, field, width, count, ',', false, &numbers, shapes)
                    : gather(tile->text, field, width, count, '.', false, &numbers, shapes);
        count = count ? finish(&numbers, count, cells + row) : 0;
    }
    return row;
}
#endif

void pap_tile_find(pap_tile *tile, const char *end)
{
    tile->rows = 0;
    tile->breaks = false;
#ifdef __x86_64__
    if (end > tile->text && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2"))
        tile->rows =
            find_rows(tile, end - tile->text < INT32_MAX ? (size_t)(end - tile->text) : INT32_MAX);
#else
    (void)end;
#endif
}

size_t pap_tile_numbers(const pap_tile *tile, size_t column, size_t row, bool spelled,
                        double *cells, unsigned *shapes)
{
#ifdef __x86_64__
    return read_numbers(tile, column, row, spelled, cells, shapes);
#else
    (void)tile, (void)column, (void)spelled, (void)cells, (void)shapes;
    return row;
#endif
}
