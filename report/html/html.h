/* The writer of HTML and SVG. All text and every attribute's value is escaped; tags, classes and
 * attributes' names must be the program's own. Bytes that are not UTF-8, controls and characters
 * that reorder text become U+FFFD. */
#ifndef PAP_HTML_H
#define PAP_HTML_H

#include <stdbool.h>

#include "base/buffer.h"

enum { PAP_HTML_DEPTH = 32 };

/* Starts as {0}. Release `out` with pap_buffer_free. */
typedef struct {
    pap_buffer out;
    const char *open[PAP_HTML_DEPTH];
    size_t depth;
    bool in_tag;
} pap_html;

/* Opens an element, of a class or NULL. Close every one, even `input` and `br`. */
void pap_html_open(pap_html *html, const char *tag, const char *class_name);
void pap_html_close(pap_html *html);

/* An attribute of the element just opened. */
void pap_html_attribute(pap_html *html, const char *name, const char *format, ...) PAP_FORMAT(3, 4);

void pap_html_text(pap_html *html, const char *format, ...) PAP_FORMAT(2, 3);

/* A whole element that holds only text. */
void pap_html_element(pap_html *html, const char *tag, const char *class_name, const char *format,
                      ...) PAP_FORMAT(4, 5);

/* A link to "/…", "#…", "?…", "http://…" or "https://…". Any other address gives the text alone. */
void pap_html_link(pap_html *html, const char *address, const char *text);

/* Opens a table with these headings, up to a NULL; one that starts with '>' is set right, for
 * cells of class "number". Add `tr` elements, then close it with pap_html_table_end. */
void pap_html_table(pap_html *html, ...) __attribute__((sentinel));
void pap_html_table_end(pap_html *html);

#endif
