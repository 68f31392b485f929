#include "data/read/decimal.h"

#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

__extension__ typedef unsigned __int128 wide;

const double pap_tens[23] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                             1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

enum { MOST_DECIMALS = 27 }; /* 5^27 is the last power of five in 64 bits */

static uint64_t power_of_five(int k)
{
    static const uint64_t fives[] = {1,       5,        25,        125,       625,
                                     3125,    15625,    78125,     390625,    1953125,
                                     9765625, 48828125, 244140625, 1220703125};
    assert(k >= 0 && k <= MOST_DECIMALS);
    return fives[k / 3] * fives[k / 3] * fives[k / 3 + k % 3];
}

/* 10^k is 5^k 2^k. The quotient by 5^k has 62 or 63 bits, and a remainder sets the last of them,
 * so converting it rounds once and correctly. */
double pap_decimal_divide(uint64_t digits, int decimals)
{
    if (!digits)
        return 0;
    const uint64_t power = power_of_five(decimals);
    const int up = __builtin_clzll(digits), down = __builtin_clzll(power);
    const wide dividend = (wide)(digits << up) << 62;
    const uint64_t quotient = (uint64_t)(dividend / (power << down));
    const uint64_t inexact = (uint64_t)dividend != quotient * (power << down);
    const uint64_t bits = (uint64_t)(1023 + down - up - 62 - decimals) << 52;
    double scale;
    memcpy(&scale, &bits, sizeof scale);
    return (double)(int64_t)(quotient | inexact) * scale;
}

double pap_decimal_general(const char *start, const char *end)
{
    char text[512];
    const size_t size = (size_t)(end - start);
    if (size >= sizeof text)
        return NAN;
    for (size_t i = 0; i < size; i++)
        text[i] = (char)(start[i] == ',' ? '.' : start[i]);
    text[size] = '\0';
    const double value = strtod(text, NULL);
    return isinf(value) ? NAN : value;
}

/* A decimal of up to six digits survives a float, so rounding to six finds it; nine always do. */
double pap_decimal_of_float(float value)
{
    const double size = fabs((double)value);
    if (!isfinite(value) || value == 0)
        return isnan(value) ? NAN : value + 0.0;
    if (size >= 1e-12 && size < 0x1p23) {
        uint64_t bits;
        memcpy(&bits, &size, sizeof bits);
        const int tens = ((int)(bits >> 52) - 1023 + 4096) * 1233 / 4096 - 1233;
        int decimals = tens < 4 ? 4 - tens : 0;
        decimals += size * pap_tens[decimals] < 1e5;
        for (;; decimals++) {
            const double rounded = (value * pap_tens[decimals] + 0x1.8p52) - 0x1.8p52;
            if ((float)(rounded / pap_tens[decimals]) == value)
                return rounded / pap_tens[decimals];
        }
    }
    if (size >= 0x1p23 && size <= 0x1p24)
        return value;
    for (int digits = isnormal(value) ? 6 : 1;; digits++) {
        char text[32];
        snprintf(text, sizeof text, "%.*g", digits, (double)value);
        if (strtof(text, NULL) == value)
            return strtod(text, NULL);
    }
}

double pap_decimal_name_float(double widened)
{
    return fabs(widened) >= 0x1p23 ? widened : pap_decimal_of_float((float)widened);
}

/* A double is m 2^e, so its product with 10^k is m 5^k 2^(e+k), which 128 bits hold exactly. That
 * is rounded to a whole number, with ties to even. False if k is out of reach. */
static bool scale_exactly(double size, int decimals, uint64_t *out)
{
    uint64_t bits;
    memcpy(&bits, &size, sizeof bits);
    const int shift = 1075 - (int)(bits >> 52) - decimals;
    if (decimals < 1 || decimals > MOST_DECIMALS || shift < 1 || shift > 120)
        return false;
    const wide product =
        (wide)((bits & ((UINT64_C(1) << 52) - 1)) | UINT64_C(1) << 52) * power_of_five(decimals);
    const wide half = (wide)1 << (shift - 1);
    *out = (uint64_t)((product + half - 1 + (product >> shift & 1)) >> shift);
    return true;
}

double pap_decimal_round(double value, int digits)
{
    assert(digits >= 1 && digits <= 17);
    const double size = fabs(value);
    if (!isfinite(value) || (size < pap_tens[digits] && size == (double)(int64_t)size))
        return value;
    /* 1233/4096 is just under log10(2), so the first guess has a digit too many or none. */
    int exponent;
    (void)frexp(size, &exponent);
    int decimals = digits - 1 - ((exponent - 1 + 4096) * 1233 / 4096 - 1233);
    uint64_t scaled = 0;
    bool exact = scale_exactly(size, decimals, &scaled);
    if (exact && scaled > (uint64_t)pap_tens[digits])
        exact = scale_exactly(size, --decimals, &scaled);
    if (exact)
        return copysign(scaled >> 53 || decimals > 22 ? pap_decimal_divide(scaled, decimals)
                                                      : (double)scaled / pap_tens[decimals],
                        value);
    char text[40];
    snprintf(text, sizeof text, "%.*g", digits, value);
    return strtod(text, NULL);
}
