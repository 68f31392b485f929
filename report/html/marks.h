/* The marks of a plot, drawn inside its axes. */
#ifndef PAP_MARKS_H
#define PAP_MARKS_H

#include "report/html/scale.h"

/* A rectangle of the image, and the values at its sides. */
typedef struct {
    double left, top, width, height;
    pap_scale x, y;
} pap_panel;

double pap_panel_x(const pap_panel *panel, double value);
double pap_panel_y(const pap_panel *panel, double value);

void pap_marks_draw(pap_html *html, const pap_panel *panel, const pap_series *series);

/* A sample of the series for the legend, 22 wide and centred on the height `y`. */
void pap_marks_sample(pap_html *html, const pap_series *series, double x, double y);

/* A straight line, and a rectangle with these corners. */
void pap_marks_segment(pap_html *html, const char *class_name, double x, double y, double x_end,
                       double y_end);
void pap_marks_box(pap_html *html, const char *class_name, double x, double y, double x_end,
                   double y_end, double opacity);

#endif
