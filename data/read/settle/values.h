/* What a column's cells mean: which are missing, which are numbers, and which stay words. */
#ifndef PAP_VALUES_H
#define PAP_VALUES_H

#include "data/read/sheet.h"

/* Turns missing words and the numbers that are beyond doubt into what they mean, and adds their
 * shapes to the column's. `codes` are further words and numbers that mean missing. */
PAP_MUST_USE pap_status pap_values_survey(const pap_sheet *sheet, pap_sheet_column *column,
                                          const pap_names *codes, pap_error *err);

/* Decides the rest, given the shapes of all the columns read. `*words` says whether any word is
 * left; where the column may not hold it, that is bad input. */
PAP_MUST_USE pap_status pap_values_decide(const pap_sheet *sheet, pap_sheet_column *column,
                                          const pap_names *codes, unsigned file_shapes, bool *words,
                                          pap_error *err);

/* Once a column without words has its labels, turns those such as 007 into numbers. */
void pap_values_read_codes(const pap_sheet *sheet, pap_sheet_column *column);

#endif
