/* Stata's 4-byte floats, and the same numbers once another program has saved them. */
#ifndef PAP_SETTLE_FLOATS_H
#define PAP_SETTLE_FLOATS_H

#include "data/read/sheet.h"

/* Makes a column of numbers floats, or not, as the logged run had it. Returns whether it became
 * floats. */
bool pap_floats_settle(const pap_sheet *sheet, pap_sheet_column *column);

/* R has no floats, and widens Stata's. Whether all are such, and one is no short decimal. */
bool pap_floats_were_widened(const double *cells, size_t rows);

#endif
