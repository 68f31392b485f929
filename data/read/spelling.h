/* How people spell a cell: spaces, numbers, yes and no, missing values and formula guards. */
#ifndef PAP_SPELLING_H
#define PAP_SPELLING_H

#include <stddef.h>

#include "base/buffer.h"
#include "data/read/decimal.h"

typedef struct {
    const char *start;
    size_t size;
} pap_span;

/* The size of the space that opens the text: ASCII's, no-break, thin or zero-width; or 0. */
size_t pap_spelling_space(const char *text, size_t size);
pap_span pap_spelling_trim(pap_span text);

/* The text as the eye reads it, in `out`: trimmed, in lower case (Latin-1's letters too), with
 * full-width characters as ASCII, and each run of spaces as `gap`. */
const char *pap_spelling_fold(const char *text, const char *gap, pap_buffer *out);

/* The size of the hyphen, minus sign or dash that opens the text, or 0. */
size_t pap_spelling_minus(const char *text);

/* Reads the whole of trimmed text as a number, with a plus or any minus sign, either decimal mark,
 * and thousands in groups. A doubtful shape is read as a decimal. */
bool pap_spelling_number(const char *text, pap_decimal *out);

/* The other reading of a doubtful shape: 1234 for "1,234". */
pap_decimal pap_spelling_thousands(pap_decimal doubtful);

/* 1 for yes or true, 0 for no or false, in any case; otherwise -1. */
int pap_spelling_answer(const char *text);

/* Empty, NA, NaN, or Stata's . and .a to .z */
bool pap_spelling_missing(const char *text);

/* Whether a spreadsheet would run the text as a formula, once past any apostrophes. */
bool pap_spelling_formula(pap_span text);

bool pap_spelling_utf8(const char *text);

#endif
