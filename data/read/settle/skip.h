/* Rows under the header that are no data. */
#ifndef PAP_SETTLE_SKIP_H
#define PAP_SETTLE_SKIP_H

#include "data/read/sheet.h"

/* Drops the rows that the request skips, and those of a Qualtrics export; and then the probe. */
void pap_skip_rows(pap_sheet *sheet);

#endif
