/* A plot is plain data that borrows its arrays and strings:
 *
 *   const pap_plot_series line = {.mark = PAP_MARK_LINE, .name = "Holm", .count = n, .x = x, .y =
 * y}; const pap_plot plot = {.title = "Power", .x.label = "Effect", .series = &line, .count = 1};
 *
 * A value that is NaN is skipped, and breaks a line. What lies beyond an axis is cut at its end. */
#ifndef PAP_PLOT_H
#define PAP_PLOT_H

#include "base/json.h"
#include "report/plot/drawing.h"

typedef enum {
    PAP_MARK_LINE,       /* through (x, y) */
    PAP_MARK_STEPS,      /* level at y from each x to the next */
    PAP_MARK_POINTS,     /* at (x, y); one that is off an axis is a ring at its end */
    PAP_MARK_BARS,       /* from x to x_end, and from 0 up to y */
    PAP_MARK_INTERVALS,  /* from x to x_end at height y, with a point at `value` if given */
    PAP_MARK_RANGES,     /* from y to y_end above x, likewise */
    PAP_MARK_CELLS,      /* from x to x_end and y to y_end, shaded by `value` from 0 to 1 */
    PAP_MARK_VERTICALS,  /* guide lines at x */
    PAP_MARK_HORIZONTALS /* guide lines at y */
} pap_mark;

typedef struct {
    pap_mark mark;
    const char *name; /* in the legend, unless NULL */
    size_t count;
    const double *x, *y, *x_end, *y_end, *value;
    bool guide;       /* grey, and dashed if a line; other series take the next of six colours */
    bool same_colour; /* as the series before it */
} pap_plot_series;

typedef struct {
    const char *label;
    double min, max; /* if equal, the axis fits the data */
    bool zero;       /* a fitted axis reaches 0 */
    bool reversed;
    bool whole; /* its ticks are whole numbers */
    bool log;   /* equal steps are equal ratios */
} pap_axis;

/* Numbers under the x axis, such as those at risk. Their places are the axis's ticks. */
typedef struct {
    const char *title;
    const double *x;
    size_t columns;
    const char *const *names;
    const double *const *values; /* for each name, one for each x */
    size_t rows;
} pap_axis_table;

typedef struct {
    const char *title;
    pap_axis x, y;
    const pap_plot_series *series;
    size_t count;

    /* A forest plot has labelled rows for its y axis: y = 0 is the top one, and intervals whose
     * `y` is NULL take the rows in turn. `notes`, if given, stand to the right of each. */
    const char *const *rows, *const *notes;
    size_t row_count;

    pap_axis_table table;
} pap_plot;

/* Lays the plot out `width` pixels wide. A forest plot that is too tall for a page gives several
 * drawings, each with the axis. */
const pap_drawing *pap_plot_draw(pap_arena *arena, const pap_plot *plot, double width);

/* The plot that a finding describes under "plot", as docs/formats.md has it; NULL if it has no
 * series. It borrows the JSON's strings. */
const pap_plot *pap_plot_from_json(pap_arena *arena, const json_t *json);

#endif
