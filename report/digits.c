#include "report/digits.h"

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

pap_numeral pap_digits(double value, double scale)
{
    pap_numeral out = {""};
    if (isnan(value))
        return out;
    const bool own = !isfinite(scale) || scale == 0;
    const double size = fabs(own ? value : scale);
    const int places = size > 0 && isfinite(size) ? (own ? 3 : 2) - (int)floor(log10(size)) : 0;
    if (places > 8 || fabs(value) >= 1e12)
        snprintf(out.text, sizeof out.text, "%.4g", value);
    else
        snprintf(out.text, sizeof out.text, "%.*f", places > 0 ? places : 0, value);
    if (*out.text == '-' && strtod(out.text, NULL) == 0)
        return pap_digits(0, own ? NAN : scale);
    return out;
}

pap_numeral pap_digits_p(double p)
{
    if (isnan(p))
        return (pap_numeral){""};
    if (p < 0.001)
        return (pap_numeral){"<0.001"};
    pap_numeral out;
    int places = 3;
    do
        snprintf(out.text, sizeof out.text, "%.*f", places, p);
    while (p != 0.05 && strtod(out.text, NULL) == 0.05 && ++places <= 8);
    return out;
}
