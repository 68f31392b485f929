/* Shapes carry their own colours, so that an image needs no style sheet. */
#include "report/html/svg.h"

static void add_stroke(pap_html *html, const pap_pen *pen)
{
    pap_html_attribute(html, "fill", "none");
    pap_html_attribute(html, "stroke", "#%06x", pen->ink);
    pap_html_attribute(html, "stroke-width", "%g", pen->width);
    if (pen->dash)
        pap_html_attribute(html, "stroke-dasharray", "%d %d", pen->dash, pen->gap);
}

static void add_path(pap_html *html, const pap_shape *shape)
{
    const pap_spot *at = shape->at;
    pap_buffer path = {0};
    for (size_t i = 0; shape->kind == PAP_SHAPE_LINE && i < shape->count; i++)
        pap_buffer_printf(&path, "%c%.1f %.1f", i ? 'L' : 'M', at[i].x, at[i].y);
    if (shape->kind == PAP_SHAPE_BOX)
        pap_buffer_printf(&path, "M%.1f %.1fH%.1fV%.1fH%.1fZ", at[0].x, at[0].y, at[1].x, at[1].y,
                          at[0].x);
    pap_html_open(html, "path", NULL);
    pap_html_attribute(html, "d", "%s", pap_buffer_text(&path));
    if (shape->kind == PAP_SHAPE_BOX)
        pap_html_attribute(html, "shape-rendering", "crispEdges");
    pap_buffer_free(&path);
}

static void add_text(pap_html *html, const pap_shape *shape)
{
    static const char *const anchors[] = {
        [PAP_CENTRED] = "middle", [PAP_FROM_RIGHT] = "end", [PAP_UPWARD] = "middle"};
    const bool upward = shape->setting == PAP_UPWARD;
    pap_html_open(html, "text", NULL);
    pap_html_attribute(html, "x", "%.1f", upward ? -shape->at->y : shape->at->x);
    pap_html_attribute(html, "y", "%.1f", (upward ? shape->at->x : shape->at->y) + 4);
    if (upward)
        pap_html_attribute(html, "transform", "rotate(-90)");
    if (anchors[shape->setting])
        pap_html_attribute(html, "text-anchor", "%s", anchors[shape->setting]);
    if (shape->bold)
        pap_html_attribute(html, "font-weight", "600");
}

static void add_shape(pap_html *html, const pap_shape *shape)
{
    if (shape->kind == PAP_SHAPE_TEXT)
        add_text(html, shape);
    else if (shape->kind == PAP_SHAPE_DOT) {
        pap_html_open(html, "circle", NULL);
        pap_html_attribute(html, "cx", "%.1f", shape->at->x);
        pap_html_attribute(html, "cy", "%.1f", shape->at->y);
        pap_html_attribute(html, "r", "%g", shape->radius);
    } else
        add_path(html, shape);
    if (shape->pen.width > 0)
        add_stroke(html, &shape->pen);
    else
        pap_html_attribute(html, "fill", "#%06x", shape->pen.ink);
    if (shape->pen.faded > 0)
        pap_html_attribute(html, "opacity", "%.2f", 1 - shape->pen.faded);
    if (shape->text)
        pap_html_text(html, "%s", shape->text);
    pap_html_close(html);
}

static void open_image(pap_html *html, double width, double height, const char *title)
{
    pap_html_open(html, "svg", "plot");
    pap_html_attribute(html, "viewBox", "0 0 %.0f %.0f", width, height);
    pap_html_attribute(html, "width", "%.0f", width);
    pap_html_attribute(html, "height", "%.0f", height);
    pap_html_attribute(html, "font-family", "system-ui,sans-serif");
    pap_html_attribute(html, "font-size", "%d", PAP_TEXT_SIZE);
    pap_html_attribute(html, "stroke-linejoin", "round");
    pap_html_attribute(html, "role", "img");
    pap_html_attribute(html, "aria-label", "%s", title);
}

void pap_svg_inline(pap_html *html, const pap_drawing *drawing, const char *title)
{
    open_image(html, drawing->width, drawing->height, title);
    for (const pap_shape *shape = drawing->first; shape; shape = shape->next)
        add_shape(html, shape);
    pap_html_close(html);
}

void pap_svg_file(pap_html *html, const pap_drawing *const *drawings, size_t count,
                  const char *title)
{
    enum { MARGIN = 16 };
    pap_spot corners[] = {{0, 0}, {drawings[0]->width + 2 * MARGIN, MARGIN}};
    for (size_t i = 0; i < count; i++)
        for (const pap_drawing *drawing = drawings[i]; drawing; drawing = drawing->next)
            corners[1].y += drawing->height + MARGIN;
    open_image(html, corners[1].x, corners[1].y, title);
    pap_html_attribute(html, "xmlns", "http://www.w3.org/2000/svg");
    add_shape(html, &(pap_shape){.kind = PAP_SHAPE_BOX, .pen.ink = PAP_INK_PAPER, .at = corners});
    double top = MARGIN;
    for (size_t i = 0; i < count; i++)
        for (const pap_drawing *drawing = drawings[i]; drawing; drawing = drawing->next) {
            pap_html_open(html, "g", NULL);
            pap_html_attribute(html, "transform", "translate(%d %.0f)", MARGIN, top);
            for (const pap_shape *shape = drawing->first; shape; shape = shape->next)
                add_shape(html, shape);
            pap_html_close(html);
            top += drawing->height + MARGIN;
        }
    pap_html_close(html);
}
