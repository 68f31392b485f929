/* The marks of a plot, drawn inside its axes. */
#ifndef PAP_MARKS_H
#define PAP_MARKS_H

#include "report/plot/scale.h"

/* A rectangle of a drawing, and the values at its sides. */
typedef struct {
    pap_drawing *drawing;
    double left, top, width, height;
    pap_scale x, y;
} pap_plot_panel;

double pap_panel_x(const pap_plot_panel *panel, double value);
double pap_panel_y(const pap_plot_panel *panel, double value);

/* Each of the plot's series, in its colour. */
void pap_marks_draw(const pap_plot_panel *panel, const pap_plot *plot);

/* A sample of a series for the legend, 22 wide and starting at `at`. */
void pap_marks_sample(pap_drawing *drawing, const pap_plot *plot, size_t series, pap_spot at);

#endif
