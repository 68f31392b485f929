/* Numbers with the digits that a reader wants. NaN gives "". */
#ifndef PAP_DIGITS_H
#define PAP_DIGITS_H

#include "base/number.h"

/* To the place of the third significant digit of `scale`, such as a standard error; or, if that
 * is NaN or 0, to four digits of its own. */
pap_numeral pap_digits(double value, double scale);

/* "0.034" or "<0.001", with more digits where three would hide which side of 0.05 it is on. */
pap_numeral pap_digits_p(double p);

#endif
