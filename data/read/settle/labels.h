/* A column's distinct labels, and each row's code among them. */
#ifndef PAP_SETTLE_LABELS_H
#define PAP_SETTLE_LABELS_H

#include "data/read/sheet.h"

/* Fills `codes` and `levels` from cells that are numbers, missing or text to be kept as it is. */
void pap_labels_build(const pap_sheet *sheet, const double *cells, pap_column *out);

#endif
