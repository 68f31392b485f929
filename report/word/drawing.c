/* Drawings as groups of Word's own shapes, which an author can edit. */
#include <math.h>

#include "report/word/word.h"

/* English Metric Units to a pixel, so that a wide drawing fills the line. */
static const double unit = 635.0 * PAP_WORD_LINE / PAP_WIDE_DRAWING;

typedef struct {
    pap_spot corner, size;
} frame;

static frame frame_of(const pap_shape *shape)
{
    pap_spot least = *shape->at, most = least;
    for (size_t i = 1; i < shape->count; i++) {
        least = (pap_spot){fmin(least.x, shape->at[i].x), fmin(least.y, shape->at[i].y)};
        most = (pap_spot){fmax(most.x, shape->at[i].x), fmax(most.y, shape->at[i].y)};
    }
    if (shape->kind == PAP_SHAPE_TEXT) {
        const double length = 1.15 * pap_text_length(shape->text) + PAP_LETTER_WIDTH;
        const double before = shape->setting == PAP_FROM_LEFT    ? 0
                              : shape->setting == PAP_FROM_RIGHT ? 1
                                                                 : 0.5;
        if (shape->setting == PAP_UPWARD)
            return (frame){{least.x - PAP_LINE_HEIGHT / 2.0, least.y - length / 2},
                           {PAP_LINE_HEIGHT, length}};
        return (frame){{least.x - before * length, least.y - PAP_LINE_HEIGHT / 2.0},
                       {length, PAP_LINE_HEIGHT}};
    }
    return (frame){{least.x - shape->radius, least.y - shape->radius},
                   {fmax(most.x - least.x + 2 * shape->radius, 0.01),
                    fmax(most.y - least.y + 2 * shape->radius, 0.01)}};
}

static void add_geometry(pap_html *xml, const pap_shape *shape, const frame *box)
{
    if (shape->kind != PAP_SHAPE_LINE) {
        pap_word_markup(xml, "<a:prstGeom prst=\"%s\"><a:avLst/></a:prstGeom>",
                        shape->kind == PAP_SHAPE_DOT ? "ellipse" : "rect");
        return;
    }
    pap_word_markup(xml, "<a:custGeom><a:pathLst><a:path w=\"%.0f\" h=\"%.0f\" fill=\"none\">",
                    box->size.x * unit, box->size.y * unit);
    for (size_t i = 0; i < shape->count; i++) {
        const char *move = i ? "lnTo" : "moveTo";
        pap_word_markup(xml, "<a:%s><a:pt x=\"%.0f\" y=\"%.0f\"/></a:%s>", move,
                        (shape->at[i].x - box->corner.x) * unit,
                        (shape->at[i].y - box->corner.y) * unit, move);
    }
    pap_word_markup(xml, "</a:path></a:pathLst></a:custGeom>");
}

static void add_paint(pap_html *xml, const pap_shape *shape)
{
    const pap_pen *pen = &shape->pen;
    if (shape->kind == PAP_SHAPE_TEXT) {
        pap_word_markup(xml, "<a:noFill/><a:ln><a:noFill/></a:ln>");
        return;
    }
    if (pen->width > 0)
        pap_word_markup(xml, "<a:noFill/><a:ln w=\"%.0f\">", pen->width * unit);
    pap_word_markup(xml,
                    "<a:solidFill><a:srgbClr val=\"%06X\"><a:alpha val=\"%.0f\"/></a:srgbClr>"
                    "</a:solidFill>",
                    pen->ink, 1e5 * (1 - pen->faded));
    if (pen->width > 0)
        pap_word_markup(xml, "<a:prstDash val=\"%s\"/></a:ln>",
                        !pen->dash             ? "solid"
                        : pen->dash > pen->gap ? "dash"
                                               : "sysDash");
    else
        pap_word_markup(xml, "<a:ln><a:noFill/></a:ln>");
}

static void add_text(pap_arena *arena, pap_html *xml, const pap_shape *shape)
{
    pap_word_markup(xml,
                    "<wps:txbx><w:txbxContent><w:p><w:pPr><w:pStyle w:val=\"FigureText\"/>"
                    "<w:jc w:val=\"%s\"/></w:pPr>",
                    shape->setting == PAP_FROM_LEFT    ? "left"
                    : shape->setting == PAP_FROM_RIGHT ? "right"
                                                       : "center");
    pap_word_run(xml,
                 pap_arena_printf(arena, "%s<w:color w:val=\"%06X\"/>", shape->bold ? "<w:b/>" : "",
                                  shape->pen.ink),
                 shape->text);
    pap_word_markup(xml, "</w:p></w:txbxContent></wps:txbx>");
}

static void add_shape(pap_arena *arena, pap_html *xml, const pap_shape *shape, size_t id)
{
    const frame box = frame_of(shape);
    pap_word_markup(
        xml,
        "<wps:wsp><wps:cNvPr id=\"%zu\" name=\"Shape %zu\"/><wps:cNvSpPr/><wps:spPr>"
        "<a:xfrm><a:off x=\"%.0f\" y=\"%.0f\"/><a:ext cx=\"%.0f\" cy=\"%.0f\"/></a:xfrm>",
        id, id, box.corner.x * unit, box.corner.y * unit, box.size.x * unit, box.size.y * unit);
    add_geometry(xml, shape, &box);
    add_paint(xml, shape);
    pap_word_markup(xml, "</wps:spPr>");
    if (shape->kind == PAP_SHAPE_TEXT)
        add_text(arena, xml, shape);
    pap_word_markup(xml,
                    "<wps:bodyPr vert=\"%s\" lIns=\"0\" tIns=\"0\" rIns=\"0\" bIns=\"0\" "
                    "anchor=\"ctr\"/></wps:wsp>\n",
                    shape->setting == PAP_UPWARD ? "vert270" : "horz");
}

void pap_word_drawing(pap_html *xml, const pap_drawing *drawing, const char *title, size_t *shapes)
{
    pap_arena arena = {0};
    const char *size = pap_arena_printf(&arena, "cx=\"%.0f\" cy=\"%.0f\"", drawing->width * unit,
                                        drawing->height * unit);
    pap_word_markup(xml,
                    "<w:p><w:r><w:drawing><wp:inline><wp:extent %s/><wp:docPr id=\"%zu\" "
                    "name=\"Figure\" descr=\"",
                    size, ++*shapes);
    pap_html_text(xml, "%s", title);
    pap_word_markup(xml,
                    "\"/><a:graphic><a:graphicData uri=\"http://schemas.microsoft.com/office/word/"
                    "2010/wordprocessingGroup\"><wpg:wgp><wpg:cNvGrpSpPr/><wpg:grpSpPr><a:xfrm>"
                    "<a:off x=\"0\" y=\"0\"/><a:ext %s/><a:chOff x=\"0\" y=\"0\"/><a:chExt %s/>"
                    "</a:xfrm></wpg:grpSpPr>\n",
                    size, size);
    /* LibreOffice sizes a group by its shapes, so one of them is the whole sheet. */
    const pap_spot corners[] = {{0, 0}, {drawing->width, drawing->height}};
    add_shape(
        &arena, xml,
        &(pap_shape){.kind = PAP_SHAPE_BOX, .pen.ink = PAP_INK_PAPER, .at = corners, .count = 2},
        ++*shapes);
    for (const pap_shape *shape = drawing->first; shape; shape = shape->next)
        add_shape(&arena, xml, shape, ++*shapes);
    pap_word_markup(xml,
                    "</wpg:wgp></a:graphicData></a:graphic></wp:inline></w:drawing></w:r></w:p>\n");
    pap_arena_free(&arena);
}
