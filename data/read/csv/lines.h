/* The lines of a text, which end in LF, CR LF or CR. */
#ifndef PAP_CSV_LINES_H
#define PAP_CSV_LINES_H

#include <stdbool.h>
#include <stddef.h>

/* The number of line ends. */
size_t pap_count_lines(const char *start, const char *end);

bool pap_has_odd_quotes(const char *start, const char *end);

/* The start of the line after the one that holds `at`, or `end`. */
const char *pap_next_line(const char *at, const char *end);

#endif
