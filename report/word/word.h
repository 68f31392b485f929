/* The parts of a Word file: WordprocessingML, as in ECMA-376. It is written with the writer of
 * HTML, which escapes text as XML needs. */
#ifndef PAP_REPORT_WORD_H
#define PAP_REPORT_WORD_H

#include "report/document/document.h"
#include "report/html/html.h"

/* The width of the text, in twentieths of a point: A4 less its margins, which Letter holds too. */
enum { PAP_WORD_LINE = 9026 };

/* Markup of the program's own. */
void pap_word_markup(pap_html *xml, const char *format, ...) PAP_FORMAT(2, 3);

/* A run of a user's text, with the markup of its properties, or "". NULL text gives nothing. */
void pap_word_run(pap_html *xml, const char *properties, const char *text);

void pap_word_table(pap_html *xml, const pap_element *table);

/* A paragraph that holds the drawing. `shapes` counts those of the file, which need ids. */
void pap_word_drawing(pap_html *xml, const pap_drawing *drawing, const char *title, size_t *shapes);

/* Appends the zip of the body and the parts that go with it. */
PAP_MUST_USE pap_status pap_word_package(const pap_buffer *body, pap_buffer *out, pap_error *err);

#endif
