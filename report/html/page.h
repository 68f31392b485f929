/* One self-contained page: no script, no style attribute, nothing fetched.
 *
 * The style sheet covers h1 to h3, p, ul, dl, table, pre, code, nav, footer, form, input, button,
 * details, figure and figcaption, and these classes:
 *   number            a cell set right
 *   muted             lesser text
 *   digest            a long string that may break anywhere
 *   prose             users' text, with its line breaks
 *   listing, timeline lists of ruled items; those of a timeline hold two divs
 *   sides, member     around a table of before and after; a line in one of its cells
 *   badge, banner     a word, or a block, that stands out; add one of the next three
 *   good, wary, bad   its colour */
#ifndef PAP_PAGE_H
#define PAP_PAGE_H

#include "report/html/html.h"

/* Writes the head and opens `main`; the caller adds its own h1. */
void pap_page_begin(pap_html *html, const char *title);

/* Closes all that is open. The page is then in `html->out`. */
void pap_page_end(pap_html *html);

/* The rules for plots, as a `style` element: for an SVG that stands outside a page. */
void pap_page_plot_style(pap_html *html);

#endif
