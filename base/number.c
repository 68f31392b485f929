#include "base/number.h"

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Writes what "%.15g" would, if that has no exponent and reads back. A quotient of two exact whole
 * numbers is rounded just as strtod rounds the decimal. */
static bool write_short(double value, pap_numeral *out)
{
    const double size = fabs(value);
    double scale = 1;
    for (int places = 0; (size >= 1e-4 || size == 0) && size * scale < 1e15 - 1; places++) {
        uint64_t digits = (uint64_t)(size * scale + 0.5);
        if ((double)digits / scale == size) {
            char text[sizeof out->text], *at = text + sizeof text;
            *--at = '\0';
            for (int place = 0; digits || place <= places; place++, digits /= 10) {
                if (place && place == places)
                    *--at = '.';
                *--at = (char)('0' + digits % 10);
            }
            if (value < 0)
                *--at = '-';
            memcpy(out->text, at, (size_t)(text + sizeof text - at));
            return true;
        }
        scale *= 10;
    }
    return false;
}

pap_numeral pap_number_text(double value)
{
    pap_numeral numeral;
    if (write_short(value, &numeral))
        return numeral;
    for (int digits = 15; digits <= 17; digits++) {
        snprintf(numeral.text, sizeof numeral.text, "%.*g", digits, value + 0.0);
        if (strtod(numeral.text, NULL) == value)
            break;
    }
    return numeral;
}
