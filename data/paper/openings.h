/* What the first words of a paragraph say that it is. */
#ifndef PAP_PAPER_OPENINGS_H
#define PAP_PAPER_OPENINGS_H

#include <stdbool.h>
#include <stddef.h>

/* Whether the text opens with one of these words, in any case. `words` has a space after each. */
bool pap_opens_with(const char *text, const char *words);

/* For a table's caption, the length of its label, such as "Appendix Table A.2"; otherwise 0.
 * "Table 2 shows…" is a sentence, and "Table 2 about here" holds a place. */
size_t pap_table_label_length(const char *text);

bool pap_is_figure_caption(const char *text);

/* "Notes: …", "* p < 0.1", "Standard errors in parentheses" and their like. */
bool pap_is_table_note(const char *text);

#endif
