/* What a column's cells mean: which are numbers, and which stay words. */
#ifndef PAP_VALUES_H
#define PAP_VALUES_H

#include "data/read/sheet.h"

/* Decides what the survey left, given the shapes of all the columns read. `*words` says whether any
 * word is left; where the column may not hold it, that is bad input. */
PAP_MUST_USE pap_status pap_values_decide(const pap_sheet *sheet, pap_sheet_column *column,
                                          const pap_names *codes, unsigned file_shapes, bool *words,
                                          pap_error *err);

/* Once a column without words has its labels, turns those such as 007 into numbers. */
void pap_values_read_codes(const pap_sheet *sheet, pap_sheet_column *column);

#endif
