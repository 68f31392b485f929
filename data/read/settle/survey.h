/* A first look at a column's text: what is missing, what is a number, and what else it holds. */
#ifndef PAP_SETTLE_SURVEY_H
#define PAP_SETTLE_SURVEY_H

#include "data/read/sheet.h"

/* Beside pap_decimal_shape. */
enum {
    PAP_SHAPE_WORD = 2 * PAP_SHAPE_TEXT,   /* text that is none of the following */
    PAP_SHAPE_ANSWER = 4 * PAP_SHAPE_TEXT, /* yes or no */
    PAP_SHAPE_BLANK = 8 * PAP_SHAPE_TEXT,  /* such as N/A: missing among numbers, else a word */
    PAP_SHAPE_AMOUNT = 16 * PAP_SHAPE_TEXT,
    PAP_SHAPE_DATE = 32 * PAP_SHAPE_TEXT,
    PAP_SHAPE_SIGNED = 64 * PAP_SHAPE_TEXT,  /* all of its numbers are amounts, with one sign */
    PAP_SHAPE_PERCENT = 128 * PAP_SHAPE_TEXT /* which is % */
};

/* Turns missing values, dates, and the numbers that are beyond doubt into what they mean, and adds
 * their shapes to the column's. `codes` are further words and numbers that mean missing; it is NULL
 * for an id. */
PAP_MUST_USE pap_status pap_survey(const pap_sheet *sheet, pap_sheet_column *column,
                                   const pap_names *codes, pap_error *err);

/* The number in a cell's text, less the sign that the whole column has. */
bool pap_survey_number(const pap_sheet_column *column, const char *text, pap_decimal *out);

/* Makes the numbers among `codes` missing. */
void pap_survey_drop_codes(const pap_sheet *sheet, pap_sheet_column *column,
                           const pap_names *codes);

#endif
