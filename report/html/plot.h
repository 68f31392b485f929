/* Plots as SVG. A plot is plain data that borrows its arrays and strings:
 *
 *   const pap_series series[] = {{.mark = PAP_MARK_LINE, .name = "Holm", .count = n, .x = x, .y =
 * y}}; const pap_plot plot = {.title = "Power", .x.label = "Effect", .series = series, .count = 1};
 *
 * A value that is NaN is skipped, and breaks a line. What lies beyond an axis is cut at its end. */
#ifndef PAP_HTML_PLOT_H
#define PAP_HTML_PLOT_H

#include "report/html/html.h"

typedef enum {
    PAP_MARK_LINE,       /* through (x, y) */
    PAP_MARK_POINTS,     /* at (x, y) */
    PAP_MARK_BARS,       /* from x to x_end, and from 0 up to y */
    PAP_MARK_INTERVALS,  /* from x to x_end at height y, with a point at `value` if given */
    PAP_MARK_CELLS,      /* from x to x_end and y to y_end, shaded by `value` from 0 to 1 */
    PAP_MARK_VERTICALS,  /* guide lines at x */
    PAP_MARK_HORIZONTALS /* guide lines at y */
} pap_mark;

typedef struct {
    pap_mark mark;
    const char *name; /* in the legend, unless NULL */
    size_t count;
    const double *x, *y, *x_end, *y_end, *value;
    bool guide; /* grey, and dashed if a line; other series take the next of six colours */
} pap_series;

typedef struct {
    const char *label;
    double min, max; /* if equal, the axis fits the data */
    bool zero;       /* a fitted axis reaches 0 */
    bool reversed;
    bool whole; /* its ticks are whole numbers */
} pap_axis;

typedef struct {
    const char *title;
    pap_axis x, y;
    const pap_series *series;
    size_t count;

    /* A forest plot has labelled rows for its y axis: y = 0 is the top one, and intervals whose
     * `y` is NULL take the rows in turn. `notes`, if given, stand to the right of each. */
    const char *const *rows, *const *notes;
    size_t row_count;
} pap_plot;

/* Adds the plot to a page, as a `figure`. */
void pap_plot_inline(pap_html *html, const pap_plot *plot);

/* Refuses a name that ends in neither .svg nor .html. */
PAP_MUST_USE pap_status pap_plot_check_path(const char *path, pap_error *err);

/* Writes the plots, one under another, as an image or as a page, by the name's ending. */
PAP_MUST_USE pap_status pap_plot_write(const char *path, const pap_plot *plots, size_t count,
                                       pap_error *err);

#endif
