/* A grid in a document. Its cells stay text. Each of these frees the grid. */
#ifndef PAP_MARKUP_H
#define PAP_MARKUP_H

#include "report/html/html.h"
#include "report/terminal/grid.h"

void pap_grid_markdown(pap_grid *grid, pap_buffer *out);
void pap_grid_latex(pap_grid *grid, pap_buffer *out);
void pap_grid_html(pap_grid *grid, pap_html *html);

/* Appends one character of a user's text, so that LaTeX sets it as it is. */
void pap_latex_escape(char c, pap_buffer *out);

#endif
