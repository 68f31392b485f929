#include "data/expression/rounding.h"

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

#include "data/read/decimal.h"

static bool is_small_whole(double x)
{
    return fabs(x) < 1e9 && (double)(int32_t)x == x;
}

/* fmod is exact, but slow. */
double pap_floored_remainder(double x, double divisor)
{
    const double rest = is_small_whole(x) && is_small_whole(divisor) && divisor != 0
                            ? (double)((int32_t)x % (int32_t)divisor)
                            : fmod(x, divisor);
    return rest != 0 && (rest < 0) != (divisor < 0) ? rest + divisor : rest + 0.0;
}

double pap_floored_quotient(double x, double divisor)
{
    const double quotient = x / divisor;
    if (!(fabs(quotient) < 0x1p52))
        return quotient;
    if (isinf(divisor))
        return x != 0 && (x < 0) != (divisor < 0) ? -1 : 0;
    return rint((x - pap_floored_remainder(x, divisor)) / divisor);
}

static double power_of_ten(int exponent)
{
    double power = 1;
    int left = exponent < 0 ? -exponent : exponent;
    for (; left > 22; left -= 22)
        power *= pap_tens[22];
    power *= pap_tens[left];
    return exponent < 0 ? 1 / power : power;
}

/* The rule of R 4.0.0 (Maechler, "Rounding to Decimal Digits in Binary"). */
double pap_round_to_digits(double x, double digits)
{
    if (isnan(x) || isnan(digits))
        return NAN;
    digits = floor(digits + 0.5);
    if (digits == 0 || isinf(x) || x == 0)
        return rint(x);
    if (digits < -308)
        return 0;
    if (digits > 308 || digits + (logb(x) + 0.5) * 0.30102999566398120 > 15)
        return x;
    const double size = fabs(x), scale = power_of_ten((int)digits), lower = floor(size * scale);
    const double below = lower / scale, above = ceil(size * scale) / scale;
    const bool down =
        size - below < above - size || (size - below == above - size && fmod(lower, 2) == 0);
    return copysign(down ? below : above, x);
}

/* The upper 26 bits of a double (Dekker 1971). */
static double upper_half(double x)
{
    const double spread = x * (0x1p27 + 1);
    return spread - (spread - x);
}

double pap_precise_quotient(double sum, double error, double count)
{
    const double quotient = sum / count;
    if (!(fabs(quotient) < 0x1p960))
        return quotient;
    const double high = upper_half(quotient), low = quotient - high;
    const double count_high = upper_half(count), count_low = count - count_high;
    const double product = quotient * count;
    const double lost =
        high * count_high - product + high * count_low + low * count_high + low * count_low;
    return quotient + (sum - product - lost + error) / count;
}
