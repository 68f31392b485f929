/* Labels that may or may not be the same. Either guess could change a result unseen. */
#ifndef PAP_SETTLE_CLASHES_H
#define PAP_SETTLE_CLASHES_H

#include "data/read/sheet.h"

/* The code of a label such as "Control" beside "control", with the latter's in `other`; or
 * PAP_NO_CODE. */
uint32_t pap_labels_case_twin(const pap_column *column, uint32_t *other);

/* Refuses "Control" beside "control". */
PAP_MUST_USE pap_status pap_labels_check_case(const pap_sheet *sheet, const pap_column *column,
                                              pap_error *err);

/* Refuses é as one character beside é as two. */
PAP_MUST_USE pap_status pap_labels_check_accents(const pap_sheet *sheet, const pap_column *column,
                                                 pap_error *err);

/* Refuses "1.1" beside "1.10", among cells that still have their spelling. */
PAP_MUST_USE pap_status pap_labels_check_zeros(const pap_sheet *sheet, const pap_sheet_column *raw,
                                               pap_error *err);

#endif
