/* Drawings in LaTeX's own `picture`, which every journal's class has. A pixel is 3/4 of a point,
 * and heights count from the foot. */
#include <math.h>

#include "report/latex/latex.h"

/* `picture` has nothing see-through, so a faded ink is mixed with white. */
static void add_colour(const pap_pen *pen, pap_buffer *out)
{
    for (int shift = 16; shift >= 0; shift -= 8) {
        const double part = (pen->ink >> shift & 0xff) / 255.0;
        pap_buffer_printf(out, "%s%.2f", shift == 16 ? "\\color[rgb]{" : ",",
                          part + pen->faded * (1 - part));
    }
    pap_buffer_puts(out, "}");
}

static void add_rule(double x, double y, double width, double height, pap_buffer *out)
{
    pap_buffer_printf(out, "\\put(%.1f,%.1f){\\rule{%.1f\\unitlength}{%.1f\\unitlength}}%%\n", x, y,
                      width, height);
}

static void add_stroke(pap_spot from, pap_spot to, double width, pap_buffer *out)
{
    if (from.x == to.x || from.y == to.y)
        add_rule(fmin(from.x, to.x) - width / 2, fmin(from.y, to.y) - width / 2,
                 fabs(to.x - from.x) + width, fabs(to.y - from.y) + width, out);
    else
        pap_buffer_printf(out, "\\qbezier(%.1f,%.1f)(%.1f,%.1f)(%.1f,%.1f)%%\n", from.x, from.y,
                          (from.x + to.x) / 2, (from.y + to.y) / 2, to.x, to.y);
}

static pap_spot between(pap_spot from, pap_spot to, double share)
{
    return (pap_spot){from.x + share * (to.x - from.x), from.y + share * (to.y - from.y)};
}

static void add_line(const pap_shape *shape, double height, pap_buffer *out)
{
    const pap_pen *pen = &shape->pen;
    const double period = pen->dash + pen->gap;
    double walked = 0; /* dashes run on around corners */
    pap_buffer_printf(out, "\\linethickness{%g\\unitlength}", pen->width);
    for (size_t i = 0; i + 1 < shape->count; i++) {
        const pap_spot from = {shape->at[i].x, height - shape->at[i].y};
        const pap_spot to = {shape->at[i + 1].x, height - shape->at[i + 1].y};
        const double length = hypot(to.x - from.x, to.y - from.y);
        if (!pen->dash)
            add_stroke(from, to, pen->width, out);
        for (size_t k = 0; pen->dash && (double)k * period < length + fmod(walked, period); k++) {
            const double start = (double)k * period - fmod(walked, period);
            const double end = fmin(start + pen->dash - pen->width, length);
            if (end > fmax(start, 0))
                add_stroke(between(from, to, fmax(start, 0) / length),
                           between(from, to, end / length), pen->width, out);
        }
        walked += length;
    }
}

static void add_text(const pap_shape *shape, double height, pap_buffer *out)
{
    static const char *const boxes[] = {[PAP_FROM_LEFT] = "[l]{{",
                                        [PAP_CENTRED] = "{{",
                                        [PAP_FROM_RIGHT] = "[r]{{",
                                        [PAP_UPWARD] = "{\\rotatebox{90}{"};
    pap_buffer_printf(out, "\\put(%.1f,%.1f){\\makebox(0,0)%s\\strut%s ", shape->at->x,
                      height - shape->at->y, boxes[shape->setting],
                      shape->bold ? "\\bfseries" : "");
    pap_latex_text(shape->text, out);
    pap_buffer_puts(out, "}}}%\n");
}

void pap_latex_picture(const pap_drawing *drawing, pap_buffer *out)
{
    const double height = drawing->height;
    pap_buffer_printf(out,
                      "\\begin{center}\\sffamily\\setlength{\\unitlength}{0.75pt}%%\n"
                      "\\resizebox{\\linewidth}{!}{\\begin{picture}(%.0f,%.0f)%%\n",
                      drawing->width, height);
    for (const pap_shape *shape = drawing->first; shape; shape = shape->next) {
        const pap_spot *at = shape->at;
        add_colour(&shape->pen, out);
        if (shape->kind == PAP_SHAPE_LINE)
            add_line(shape, height, out);
        else if (shape->kind == PAP_SHAPE_BOX)
            add_rule(at[0].x, height - at[1].y, at[1].x - at[0].x, at[1].y - at[0].y, out);
        else if (shape->kind == PAP_SHAPE_DOT)
            pap_buffer_printf(out, "\\put(%.1f,%.1f){\\circle%s{%g}}%%\n", at->x, height - at->y,
                              shape->pen.width > 0 ? "" : "*", 2 * shape->radius);
        else
            add_text(shape, height, out);
    }
    pap_buffer_puts(out, "\\end{picture}}\n\\end{center}\n");
}
