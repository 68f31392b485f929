/* The parts of a LaTeX file. */
#ifndef PAP_REPORT_LATEX_H
#define PAP_REPORT_LATEX_H

#include "base/buffer.h"
#include "report/document/document.h"

/* Appends a user's text, so that LaTeX sets it as it is. */
void pap_latex_text(const char *text, pap_buffer *out);

/* A bare `tabular` that needs no package. */
void pap_latex_tabular(const pap_grid *grid, pap_buffer *out);

/* A table with its caption and notes. It needs the packages array, booktabs and longtable. */
void pap_latex_table(const pap_grid *grid, pap_buffer *out);

/* A `picture`, as wide as the line. It needs the packages color and graphicx. */
void pap_latex_picture(const pap_drawing *drawing, pap_buffer *out);

#endif
