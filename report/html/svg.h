/* Drawings as SVG. */
#ifndef PAP_SVG_H
#define PAP_SVG_H

#include "report/html/html.h"
#include "report/plot/drawing.h"

/* One drawing within a page, without those that continue it. */
void pap_svg_inline(pap_html *html, const pap_drawing *drawing, const char *title);

/* A file of several drawings and all that continue them, one under another. */
void pap_svg_file(pap_html *html, const pap_drawing *const *drawings, size_t count,
                  const char *title);

#endif
