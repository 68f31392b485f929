#include "report/plot/marks.h"

#include <math.h>

enum { CROWD = 60 }; /* more points than this are drawn small and see-through */

double pap_panel_x(const pap_plot_panel *panel, double value)
{
    return panel->left + panel->width * pap_scale_share(&panel->x, value);
}

double pap_panel_y(const pap_plot_panel *panel, double value)
{
    return panel->top + panel->height * (1 - pap_scale_share(&panel->y, value));
}

static pap_spot place(const pap_plot_panel *panel, double x, double y)
{
    return (pap_spot){pap_panel_x(panel, x), pap_panel_y(panel, y)};
}

/* Most colour-blind readers tell these colours apart; lines differ in their dashes too. */
static pap_pen pen_of(const pap_plot *plot, size_t index)
{
    static const pap_pen pens[] = {{0x0b66b0, 2, 0, 0, 0}, {0xd55e00, 2, 9, 3, 0},
                                   {0x008a63, 2, 3, 3, 0}, {0xa8498a, 2, 14, 4, 0},
                                   {0xb58500, 2, 6, 6, 0}, {PAP_INK_TEXT, 2, 0, 0, 0}};
    if (plot->series[index].guide)
        return (pap_pen){PAP_INK_GUIDE, 1, 4, 4, 0};
    size_t colours = 0;
    for (size_t i = 0; i <= index; i++)
        colours += !plot->series[i].guide && (!plot->series[i].same_colour || !colours);
    return pens[(colours - 1) % PAP_COUNT(pens)];
}

static pap_pen solid(pap_pen pen, double width)
{
    return (pap_pen){.ink = pen.ink, .width = width};
}

/* Narrows `part`, a range of shares of the way from `from` to `to`, to what the scale holds. */
static void clip(const pap_scale *scale, double from, double to, double part[2])
{
    if (from == to) {
        part[1] = pap_scale_holds(scale, from) ? part[1] : -1;
        return;
    }
    const double at_min = (scale->min - from) / (to - from);
    const double at_max = (scale->max - from) / (to - from);
    part[0] = fmax(part[0], fmin(at_min, at_max));
    part[1] = fmin(part[1], fmax(at_min, at_max));
}

/* A line's corners, in the axes' values. Steps have two for each point but the first. */
static pap_spot corner_of(const pap_plot_series *series, size_t i)
{
    if (series->mark == PAP_MARK_STEPS)
        return (pap_spot){series->x[(i + 1) / 2], series->y[i / 2]};
    return (pap_spot){series->x[i], series->y[i]};
}

static void draw_line(const pap_plot_panel *panel, const pap_plot_series *series, pap_pen pen)
{
    const size_t corners =
        series->mark == PAP_MARK_STEPS && series->count ? 2 * series->count - 1 : series->count;
    pap_spot *run = PAP_NEW(panel->drawing->arena, pap_spot, corners);
    size_t length = 0;
    for (size_t i = 0; i + 1 < corners; i++) {
        const pap_spot from = corner_of(series, i), to = corner_of(series, i + 1);
        const double across = to.x - from.x, up = to.y - from.y;
        double part[2] = {0, 1};
        clip(&panel->x, from.x, to.x, part);
        clip(&panel->y, from.y, to.y, part);
        const bool seen = isfinite(across) && isfinite(up) && part[0] <= part[1];
        for (int end = length > 0; seen && end < 2; end++)
            run[length++] = place(panel, from.x + part[end] * across, from.y + part[end] * up);
        if (!seen || part[1] < 1) {
            pap_draw_line(panel->drawing, pen, run, length);
            length = 0;
        }
    }
    pap_draw_line(panel->drawing, pen, run, length);
}

/* A bar across the end of an interval, or an arrow if the end runs off the axis. `along` is a step
 * of one pixel outwards. */
static void draw_end(pap_drawing *drawing, pap_pen pen, pap_spot at, pap_spot along, bool open)
{
    const double back = open ? 6 : 0;
    const pap_spot base = {at.x - back * along.x, at.y - back * along.y};
    const pap_spot corners[] = {{base.x - 4 * along.y, base.y - 4 * along.x},
                                at,
                                {base.x + 4 * along.y, base.y + 4 * along.x}};
    pap_draw_line(drawing, pen, corners, PAP_COUNT(corners));
}

static void draw_interval(const pap_plot_panel *panel, const pap_plot_series *series, size_t i,
                          pap_pen pen)
{
    const bool upright = series->mark == PAP_MARK_RANGES;
    const pap_scale *along = upright ? &panel->y : &panel->x;
    const double at = upright ? series->x[i] : series->y ? series->y[i] : (double)i;
    const double values[] = {upright ? series->y[i] : series->x[i],
                             upright ? series->y_end[i] : series->x_end[i],
                             series->value ? series->value[i] : NAN};
    if (!pap_scale_holds(upright ? &panel->x : &panel->y, at))
        return;
    pap_spot places[PAP_COUNT(values)];
    for (size_t k = 0; k < PAP_COUNT(values); k++)
        places[k] = upright ? place(panel, at, values[k]) : place(panel, values[k], at);
    if (!isnan(values[0]) && !isnan(values[1])) {
        pap_draw_segment(panel->drawing, solid(pen, 2), places[0], places[1]);
        for (size_t end = 0; end < 2; end++) {
            const double out = pap_scale_share(along, values[end]) > 0.5 ? 1 : -1;
            draw_end(panel->drawing, solid(pen, 2), places[end],
                     upright ? (pap_spot){0, -out} : (pap_spot){out, 0},
                     !pap_scale_holds(along, values[end]));
        }
    }
    if (pap_scale_holds(along, values[2]))
        pap_draw_dot(panel->drawing, solid(pen, 0), places[2], 4);
}

static void draw_box(const pap_plot_panel *panel, const pap_plot_series *series, size_t i,
                     pap_pen pen)
{
    const bool bar = series->mark == PAP_MARK_BARS;
    const double y_end = bar ? 0 : series->y_end[i];
    const double shade = bar ? 0.7 : series->value ? series->value[i] : 1;
    if (isnan(series->x[i]) || isnan(series->x_end[i]) || isnan(series->y[i]) || isnan(y_end))
        return;
    pap_spot opposite = place(panel, series->x_end[i], y_end);
    opposite.x -= bar; /* a gap between neighbours */
    if (shade > 0 && series->y[i] != y_end)
        pap_draw_box(panel->drawing, (pap_pen){.ink = pen.ink, .faded = 1 - fmin(shade, 1)},
                     place(panel, series->x[i], series->y[i]), opposite);
}

static void draw_point(const pap_plot_panel *panel, const pap_plot_series *series, size_t i,
                       pap_pen pen)
{
    const double x = series->x[i], y = series->y[i];
    const bool inside = pap_scale_holds(&panel->x, x) && pap_scale_holds(&panel->y, y);
    const bool crowded = inside && series->count > CROWD;
    if (!isnan(x) && !isnan(y))
        pap_draw_dot(panel->drawing,
                     (pap_pen){.ink = pen.ink, .width = inside ? 0 : 1.5, .faded = 0.55 * crowded},
                     place(panel, x, y), crowded ? 2.5 : 4);
}

static void draw_one(const pap_plot_panel *panel, const pap_plot_series *series, size_t i,
                     pap_pen pen)
{
    switch (series->mark) {
    case PAP_MARK_VERTICALS:
        if (pap_scale_holds(&panel->x, series->x[i]))
            pap_draw_segment(panel->drawing, pen, place(panel, series->x[i], panel->y.min),
                             place(panel, series->x[i], panel->y.max));
        break;
    case PAP_MARK_HORIZONTALS:
        if (pap_scale_holds(&panel->y, series->y[i]))
            pap_draw_segment(panel->drawing, pen, place(panel, panel->x.min, series->y[i]),
                             place(panel, panel->x.max, series->y[i]));
        break;
    case PAP_MARK_INTERVALS:
    case PAP_MARK_RANGES:
        draw_interval(panel, series, i, pen);
        break;
    case PAP_MARK_POINTS:
        draw_point(panel, series, i, pen);
        break;
    default:
        draw_box(panel, series, i, pen);
    }
}

void pap_marks_draw(const pap_plot_panel *panel, const pap_plot *plot)
{
    for (size_t s = 0; s < plot->count; s++) {
        const pap_plot_series *series = &plot->series[s];
        const pap_pen pen = pen_of(plot, s);
        if (series->mark == PAP_MARK_LINE || series->mark == PAP_MARK_STEPS)
            draw_line(panel, series, pen);
        else
            for (size_t i = 0; i < series->count; i++)
                draw_one(panel, series, i, pen);
    }
}

void pap_marks_sample(pap_drawing *drawing, const pap_plot *plot, size_t series, pap_spot at)
{
    const pap_mark mark = plot->series[series].mark;
    const pap_pen pen = pen_of(plot, series);
    const bool interval = mark == PAP_MARK_INTERVALS || mark == PAP_MARK_RANGES;
    if (mark == PAP_MARK_BARS || mark == PAP_MARK_CELLS)
        pap_draw_box(drawing, solid(pen, 0), (pap_spot){at.x + 4, at.y - 6},
                     (pap_spot){at.x + 20, at.y + 6});
    else if (mark != PAP_MARK_POINTS)
        pap_draw_segment(drawing, interval ? solid(pen, 2) : pen, at, (pap_spot){at.x + 22, at.y});
    if (mark == PAP_MARK_POINTS || (interval && plot->series[series].value))
        pap_draw_dot(drawing, solid(pen, 0), (pap_spot){at.x + 11, at.y}, 4);
}
