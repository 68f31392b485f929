/* Plain decimals to doubles, correctly rounded. It is inline because a file's every cell passes
 * through it. */
#ifndef PAP_DECIMAL_H
#define PAP_DECIMAL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* What a number's spelling says about the decimal mark of its column. */
typedef enum {
    PAP_SHAPE_POINT = 1,       /* 0.5 or 1,234.5 */
    PAP_SHAPE_COMMA = 2,       /* 0,5 or 1.234,5 */
    PAP_SHAPE_POINT_DOUBT = 4, /* 1.234, which may be thousands */
    PAP_SHAPE_COMMA_DOUBT = 8, /* 1,234, likewise */
    PAP_SHAPE_CODE = 16        /* digits with a leading zero, or more than 15: as a label, text */
} pap_decimal_shape;

typedef struct {
    double value;
    unsigned shape; /* 0 without a decimal mark */
    int decimals;   /* digits after the mark, less the exponent */
} pap_decimal;

/* The powers of ten that a double holds exactly. */
extern const double pap_tens[23];

/* digits / 10^decimals, for any digits and 1 to 27 decimals. */
double pap_decimal_divide(uint64_t digits, int decimals);

/* The magnitude of any other decimal, through strtod; NaN if it is too long or too large. */
double pap_decimal_general(const char *start, const char *end);

/* The shortest decimal that gives the float, as a double. */
double pap_decimal_of_float(float value);

/* The same for a float that was widened, except that a whole number stays itself. */
double pap_decimal_name_float(double widened);

/* The value to so many significant digits, from 1 to 17, as printf rounds and strtod reads back. */
double pap_decimal_round(double value, int digits);

/* Appends a run of digits to `*digits`, and returns its end. */
static inline const char *pap_decimal_digits(const char *at, const char *end, uint64_t *digits)
{
    uint64_t sum = *digits;
    for (unsigned digit; at < end && (digit = (unsigned)(*at - '0')) <= 9; at++)
        sum = sum * 10 + digit;
    *digits = sum;
    return at;
}

/* Reads "e-5" if it is there, and returns its end. */
static inline const char *pap_decimal_exponent(const char *at, const char *end, int *exponent)
{
    if (end - at < 2 || (*at | 32) != 'e')
        return at;
    const char *first = at + 1 + (at[1] == '-' || at[1] == '+');
    uint64_t digits = 0;
    const char *last = pap_decimal_digits(first, end, &digits);
    if (last == first || last - first > 3)
        return at;
    *exponent = at[1] == '-' ? -(int)digits : (int)digits;
    return last;
}

/* Reads [-]digits[mark digits][exponent] from the start of non-empty text, where the mark is a
 * point or `other_mark`. Returns the number's end, or NULL if there is none. */
static inline const char *pap_decimal_scan(const char *start, const char *end, char other_mark,
                                           pap_decimal *out)
{
    const uint64_t negative = *start == '-';
    const char *first = start + negative;
    uint64_t digits = 0;
    const char *at = pap_decimal_digits(first, end, &digits);
    const ptrdiff_t whole = at - first;
    ptrdiff_t count = whole, fraction = 0;
    unsigned shape = 0;
    if (at < end && (*at == '.' || *at == other_mark)) {
        const char *mark = at;
        const bool leads = whole && *first != '0';
        at = pap_decimal_digits(mark + 1, end, &digits);
        fraction = at - mark - 1;
        count += fraction;
        shape = (*mark == '.' ? PAP_SHAPE_POINT : PAP_SHAPE_COMMA)
                << 2 * (leads & (fraction == 3) & (whole <= 3));
    }
    if (!count || count > 400)
        return NULL;
    int exponent = 0;
    const char *last = pap_decimal_exponent(at, end, &exponent);
    if (last != at)
        shape = (shape | shape >> 2) & (PAP_SHAPE_POINT | PAP_SHAPE_COMMA);
    else if (!shape && (whole > 15 || (whole > 1 && *start == '0')))
        shape = PAP_SHAPE_CODE;
    for (const char *lead = first; count > 19 && lead < at && *lead <= '0'; lead++)
        count -= *lead == '0';

    const int decimals = (int)fraction - exponent;
    double value;
    if (count <= 15 && decimals >= 0 && decimals <= 22) {
        value = (double)(int64_t)digits / pap_tens[decimals];
    } else if (count <= 19 && decimals > 0 && decimals <= 27) {
        value = pap_decimal_divide(digits, decimals);
    } else {
        value = pap_decimal_general(first, last);
        if (value != value)
            return NULL;
    }
    uint64_t bits;
    memcpy(&bits, &value, 8);
    bits |= (negative & (bits != 0)) << 63;
    memcpy(&out->value, &bits, 8);
    out->shape = shape;
    out->decimals = decimals;
    return last;
}

#endif
