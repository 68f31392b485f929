#include "report/html/marks.h"

#include <math.h>

enum { CROWD = 60 }; /* more points than this are drawn small and see-through */

double pap_panel_x(const pap_panel *panel, double value)
{
    return panel->left + panel->width * pap_scale_share(&panel->x, value);
}

double pap_panel_y(const pap_panel *panel, double value)
{
    return panel->top + panel->height * (1 - pap_scale_share(&panel->y, value));
}

static void add_path(pap_html *html, const char *class_name, pap_buffer *path)
{
    pap_html_open(html, "path", class_name);
    pap_html_attribute(html, "d", "%s", pap_buffer_text(path));
    pap_html_close(html);
    pap_buffer_free(path);
}

void pap_marks_segment(pap_html *html, const char *class_name, double x, double y, double x_end,
                       double y_end)
{
    pap_buffer path = {0};
    pap_buffer_printf(&path, "M%.1f %.1fL%.1f %.1f", x, y, x_end, y_end);
    add_path(html, class_name, &path);
}

void pap_marks_box(pap_html *html, const char *class_name, double x, double y, double x_end,
                   double y_end, double opacity)
{
    pap_html_open(html, "path", class_name);
    pap_html_attribute(html, "d", "M%.1f %.1fH%.1fV%.1fH%.1fZ", x, y, x_end, y_end, x);
    if (opacity < 1)
        pap_html_attribute(html, "opacity", "%.2f", opacity);
    pap_html_close(html);
}

static void add_point(pap_html *html, double x, double y, bool crowded)
{
    pap_html_open(html, "circle", crowded ? "point crowd" : "point");
    pap_html_attribute(html, "cx", "%.1f", x);
    pap_html_attribute(html, "cy", "%.1f", y);
    pap_html_attribute(html, "r", "%s", crowded ? "2.5" : "4");
    pap_html_close(html);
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

static void draw_line(pap_html *html, const pap_panel *panel, const pap_series *series)
{
    pap_buffer path = {0};
    bool joined = false;
    for (size_t i = 0; i + 1 < series->count; i++) {
        const double *x = series->x + i, *y = series->y + i;
        double part[2] = {0, 1};
        clip(&panel->x, x[0], x[1], part);
        clip(&panel->y, y[0], y[1], part);
        const bool seen = isfinite(x[1] - x[0]) && isfinite(y[1] - y[0]) && part[0] <= part[1];
        for (int end = joined; seen && end < 2; end++)
            pap_buffer_printf(&path, "%c%.1f %.1f", "ML"[end],
                              pap_panel_x(panel, x[0] + part[end] * (x[1] - x[0])),
                              pap_panel_y(panel, y[0] + part[end] * (y[1] - y[0])));
        joined = seen && part[1] == 1;
    }
    add_path(html, "line", &path);
}

/* An end that runs off the axis is an arrow. */
static void draw_interval(pap_html *html, const pap_panel *panel, const pap_series *series,
                          size_t i)
{
    const double height = series->y ? series->y[i] : (double)i, y = pap_panel_y(panel, height);
    const double ends[] = {series->x[i], series->x_end[i]};
    if (!pap_scale_holds(&panel->y, height))
        return;
    if (!isnan(ends[0]) && !isnan(ends[1])) {
        pap_buffer path = {0};
        pap_buffer_printf(&path, "M%.1f %.1fH%.1f", pap_panel_x(panel, ends[0]), y,
                          pap_panel_x(panel, ends[1]));
        for (int end = 0; end < 2; end++) {
            const double x = pap_panel_x(panel, ends[end]);
            const int back = pap_scale_holds(&panel->x, ends[end]) ? 0 : x > panel->left ? -6 : 6;
            pap_buffer_printf(&path, "M%.1f %.1fl%d 4l%d 4", x + back, y - 4, -back, back);
        }
        add_path(html, "range", &path);
    }
    if (series->value && pap_scale_holds(&panel->x, series->value[i]))
        add_point(html, pap_panel_x(panel, series->value[i]), y, false);
}

static void draw_box(pap_html *html, const pap_panel *panel, const pap_series *series, size_t i)
{
    const bool bar = series->mark == PAP_MARK_BARS;
    const double y_end = bar ? 0 : series->y_end[i];
    const double shade = bar || !series->value ? 1 : series->value[i];
    if (isnan(series->x[i]) || isnan(series->x_end[i]) || isnan(series->y[i]) || isnan(y_end))
        return;
    if (shade > 0 && series->y[i] != y_end)
        pap_marks_box(html, bar ? "bar" : "cell", pap_panel_x(panel, series->x[i]),
                      pap_panel_y(panel, series->y[i]), pap_panel_x(panel, series->x_end[i]),
                      pap_panel_y(panel, y_end), shade);
}

static void draw_guide(pap_html *html, const pap_panel *panel, bool vertical, double value)
{
    const double x = pap_panel_x(panel, value), y = pap_panel_y(panel, value);
    if (vertical && pap_scale_holds(&panel->x, value))
        pap_marks_segment(html, "line", x, panel->top, x, panel->top + panel->height);
    else if (!vertical && pap_scale_holds(&panel->y, value))
        pap_marks_segment(html, "line", panel->left, y, panel->left + panel->width, y);
}

static void draw_one(pap_html *html, const pap_panel *panel, const pap_series *series, size_t i)
{
    if (series->mark == PAP_MARK_VERTICALS)
        draw_guide(html, panel, true, series->x[i]);
    else if (series->mark == PAP_MARK_HORIZONTALS)
        draw_guide(html, panel, false, series->y[i]);
    else if (series->mark == PAP_MARK_INTERVALS)
        draw_interval(html, panel, series, i);
    else if (series->mark != PAP_MARK_POINTS)
        draw_box(html, panel, series, i);
    else if (pap_scale_holds(&panel->x, series->x[i]) && pap_scale_holds(&panel->y, series->y[i]))
        add_point(html, pap_panel_x(panel, series->x[i]), pap_panel_y(panel, series->y[i]),
                  series->count > CROWD);
}

void pap_marks_draw(pap_html *html, const pap_panel *panel, const pap_series *series)
{
    if (series->mark == PAP_MARK_LINE)
        draw_line(html, panel, series);
    else
        for (size_t i = 0; i < series->count; i++)
            draw_one(html, panel, series, i);
}

void pap_marks_sample(pap_html *html, const pap_series *series, double x, double y)
{
    const pap_mark mark = series->mark;
    if (mark == PAP_MARK_BARS || mark == PAP_MARK_CELLS)
        pap_marks_box(html, mark == PAP_MARK_BARS ? "bar" : "cell", x + 4, y - 6, x + 20, y + 6, 1);
    else if (mark != PAP_MARK_POINTS)
        pap_marks_segment(html, mark == PAP_MARK_INTERVALS ? "range" : "line", x, y, x + 22, y);
    if (mark == PAP_MARK_POINTS || (mark == PAP_MARK_INTERVALS && series->value))
        add_point(html, x + 11, y, false);
}
