/* A plot's layout: its title, legend, axes and rows around the marks. */
#include "report/html/plot.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#include "base/file.h"
#include "report/html/marks.h"
#include "report/html/page.h"
#include "report/terminal/print.h"

/* In pixels. LETTER is a generous width for a character, since SVG cannot measure text. */
enum { WIDTH = 720, PANEL_HEIGHT = 300, ROW_HEIGHT = 28, LINE = 20, LETTER = 7, EDGE = 12 };

/* In characters. */
enum { LONGEST_LABEL = 32, LONGEST_TITLE = 84 };

static double text_width(const char *text)
{
    return LETTER * fmin((double)pap_text_width(text), LONGEST_LABEL);
}

static double widest(const char *const *texts, size_t count)
{
    double width = 0;
    for (size_t i = 0; texts && i < count; i++)
        width = fmax(width, texts[i] ? text_width(texts[i]) : 0);
    return width;
}

/* Text of more than `room` characters is cut short, and shown whole under the pointer. */
static void add_text(pap_html *html, const char *class_name, double x, double y, const char *text,
                     size_t room)
{
    if (!text)
        return;
    pap_html_open(html, "text", class_name);
    pap_html_attribute(html, "x", "%.1f", x);
    pap_html_attribute(html, "y", "%.1f", y + 4);
    if (pap_text_width(text) <= room)
        pap_html_text(html, "%s", text);
    else {
        pap_buffer start = {0};
        for (const char *at = text; pap_text_width(pap_buffer_text(&start)) < room - 1;)
            do
                pap_buffer_add(&start, at++, 1);
            while ((*at & 0xC0) == 0x80);
        pap_html_text(html, "%s…", pap_buffer_text(&start));
        pap_html_element(html, "title", NULL, "%s", text);
        pap_buffer_free(&start);
    }
    pap_html_close(html);
}

static void open_colour(pap_html *html, const pap_plot *plot, size_t index)
{
    static const char *const colours[] = {"s0", "s1", "s2", "s3", "s4", "s5"};
    size_t earlier = 0;
    for (size_t i = 0; i < index; i++)
        earlier += !plot->series[i].guide;
    pap_html_open(html, "g",
                  plot->series[index].guide ? "guide" : colours[earlier % PAP_COUNT(colours)]);
}

/* Returns the height at which the legend ends. With no writer, it only measures. */
static double add_legend(pap_html *html, const pap_plot *plot, double top)
{
    double x = WIDTH;
    for (size_t i = 0; i < plot->count; i++) {
        const pap_series *series = &plot->series[i];
        if (!series->name)
            continue;
        const double width = 34 + text_width(series->name);
        if (x + width > WIDTH - EDGE) {
            x = EDGE;
            top += LINE;
        }
        if (html) {
            open_colour(html, plot, i);
            pap_marks_sample(html, series, x, top - LINE / 2.0);
            pap_html_close(html);
            add_text(html, NULL, x + 28, top - LINE / 2.0, series->name, LONGEST_LABEL);
        }
        x += width + EDGE;
    }
    return top;
}

static double title_height(const pap_plot *plot)
{
    return plot->title ? EDGE + LINE : 0;
}

static pap_panel lay_out(const pap_plot *plot)
{
    pap_panel panel = {.y = pap_scale_fit(plot, true, 6)};
    double labels = widest(plot->rows, plot->row_count);
    for (size_t i = 0; i < panel.y.ticks; i++)
        labels = fmax(labels, text_width(pap_scale_label(&panel.y, i).text));
    panel.left = 2 * EDGE + labels + (plot->y.label ? LINE : 0);
    panel.width = WIDTH - panel.left - 2.5 * EDGE - widest(plot->notes, plot->row_count);
    panel.top = add_legend(NULL, plot, title_height(plot)) + EDGE;
    panel.height = plot->row_count ? (double)plot->row_count * ROW_HEIGHT : PANEL_HEIGHT;
    panel.x = pap_scale_fit(plot, false, (size_t)fmax(3, panel.width / 90));
    return panel;
}

static double image_height(const pap_plot *plot)
{
    const pap_panel panel = lay_out(plot);
    return panel.top + panel.height + LINE + (plot->x.label ? LINE : 0) + EDGE;
}

static void add_axes(pap_html *html, const pap_plot *plot, const pap_panel *panel)
{
    const double right = panel->left + panel->width, bottom = panel->top + panel->height;
    for (size_t i = 0; i < panel->x.ticks; i++) {
        const double x = pap_panel_x(panel, pap_scale_tick(&panel->x, i));
        pap_marks_segment(html, "rule", x, panel->top, x, bottom + 4);
        add_text(html, "tick middle", x, bottom + 14, pap_scale_label(&panel->x, i).text,
                 LONGEST_LABEL);
    }
    for (size_t i = 0; i < panel->y.ticks; i++) {
        const double y = pap_panel_y(panel, pap_scale_tick(&panel->y, i));
        pap_marks_segment(html, "rule", panel->left - 4, y, right, y);
        add_text(html, "tick end", panel->left - 8, y, pap_scale_label(&panel->y, i).text,
                 LONGEST_LABEL);
    }
    for (size_t i = 0; i < plot->row_count; i++) {
        const double y = pap_panel_y(panel, (double)i);
        add_text(html, "end", panel->left - EDGE, y, plot->rows[i], LONGEST_LABEL);
        add_text(html, "tick end", WIDTH - EDGE, y, plot->notes ? plot->notes[i] : NULL,
                 LONGEST_LABEL);
    }
    pap_marks_segment(html, "axis", panel->left, bottom, right, bottom);
    add_text(html, "middle", panel->left + panel->width / 2, bottom + 14 + LINE, plot->x.label,
             LONGEST_TITLE);
    pap_html_open(html, "g", NULL);
    pap_html_attribute(html, "transform", "rotate(-90)");
    add_text(html, "middle", -panel->top - panel->height / 2, EDGE + 6, plot->y.label,
             PANEL_HEIGHT / LETTER + 8);
    pap_html_close(html);
}

static void add_plot(pap_html *html, const pap_plot *plot)
{
    const pap_panel panel = lay_out(plot);
    add_text(html, "heading", EDGE, EDGE + 4, plot->title, LONGEST_TITLE);
    add_legend(html, plot, title_height(plot));
    add_axes(html, plot, &panel);
    for (size_t i = 0; i < plot->count; i++) {
        open_colour(html, plot, i);
        pap_marks_draw(html, &panel, &plot->series[i]);
        pap_html_close(html);
    }
}

static void add_image(pap_html *html, const pap_plot *plots, size_t count, bool alone)
{
    double height = 0;
    for (size_t i = 0; i < count; i++)
        height += image_height(&plots[i]);
    pap_html_open(html, "svg", "plot");
    pap_html_attribute(html, "viewBox", "0 0 %d %.0f", WIDTH, height);
    pap_html_attribute(html, "width", "%d", WIDTH);
    pap_html_attribute(html, "height", "%.0f", height);
    pap_html_attribute(html, "role", "img");
    pap_html_attribute(html, "aria-label", "%s", plots->title ? plots->title : "Plot");
    if (alone) {
        pap_html_attribute(html, "xmlns", "http://www.w3.org/2000/svg");
        pap_page_plot_style(html);
        pap_marks_box(html, "paper", 0, 0, WIDTH, height, 1);
    }
    double top = 0;
    for (size_t i = 0; i < count; i++) {
        pap_html_open(html, "g", NULL);
        pap_html_attribute(html, "transform", "translate(0 %.0f)", top);
        add_plot(html, &plots[i]);
        pap_html_close(html);
        top += image_height(&plots[i]);
    }
    pap_html_close(html);
}

void pap_plot_inline(pap_html *html, const pap_plot *plot)
{
    pap_html_open(html, "figure", NULL);
    add_image(html, plot, 1, false);
    pap_html_close(html);
}

static bool ends_in(const char *path, const char *ending)
{
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, ending) == 0;
}

pap_status pap_plot_check_path(const char *path, pap_error *err)
{
    if (ends_in(path, ".svg") || ends_in(path, ".html"))
        return PAP_OK;
    return pap_fail(err, PAP_EINPUT, "cannot draw a plot in %s. End its name in .svg or .html",
                    path);
}

pap_status pap_plot_write(const char *path, const pap_plot *plots, size_t count, pap_error *err)
{
    pap_status status = pap_plot_check_path(path, err);
    if (status != PAP_OK)
        return status;
    pap_html html = {0};
    if (ends_in(path, ".svg"))
        add_image(&html, plots, count, true);
    else {
        pap_page_begin(&html, plots->title ? plots->title : "Plot");
        for (size_t i = 0; i < count; i++)
            pap_plot_inline(&html, &plots[i]);
        pap_page_end(&html);
    }
    return pap_file_write_buffer(path, &html.out, PAP_FILE_PLAIN, err);
}
