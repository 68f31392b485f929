/* One self-contained page: no script, no style attribute, nothing fetched.
 * Write reports as documents (report/document/document.h); the style sheet covers what they give.
 */
#ifndef PAP_PAGE_H
#define PAP_PAGE_H

#include "report/html/html.h"

/* Writes the head and opens `main`; the caller adds its own h1. */
void pap_page_begin(pap_html *html, const char *title);

/* Closes all that is open. The page is then in `html->out`. */
void pap_page_end(pap_html *html);

#endif
