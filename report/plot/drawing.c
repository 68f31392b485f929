#include "report/plot/drawing.h"

#include <math.h>
#include <string.h>

#include "report/terminal/print.h"

pap_drawing *pap_drawing_new(pap_arena *arena, double width)
{
    pap_drawing *drawing = PAP_NEW(arena, pap_drawing, 1);
    *drawing = (pap_drawing){.width = width, .arena = arena};
    return drawing;
}

static pap_shape *add_shape(pap_drawing *drawing, pap_shape_kind kind, pap_pen pen,
                            const pap_spot *at, size_t count)
{
    pap_spot *copy = PAP_NEW(drawing->arena, pap_spot, count);
    memcpy(copy, at, count * sizeof *at);
    pap_shape *shape = PAP_NEW(drawing->arena, pap_shape, 1);
    *shape = (pap_shape){.kind = kind, .pen = pen, .at = copy, .count = count};
    *(drawing->last ? &drawing->last->next : &drawing->first) = shape;
    drawing->last = shape;
    return shape;
}

void pap_draw_line(pap_drawing *drawing, pap_pen pen, const pap_spot *at, size_t count)
{
    if (count > 1)
        add_shape(drawing, PAP_SHAPE_LINE, pen, at, count);
}

void pap_draw_segment(pap_drawing *drawing, pap_pen pen, pap_spot from, pap_spot to)
{
    pap_draw_line(drawing, pen, (const pap_spot[]){from, to}, 2);
}

void pap_draw_box(pap_drawing *drawing, pap_pen pen, pap_spot corner, pap_spot opposite)
{
    const pap_spot corners[] = {{fmin(corner.x, opposite.x), fmin(corner.y, opposite.y)},
                                {fmax(corner.x, opposite.x), fmax(corner.y, opposite.y)}};
    add_shape(drawing, PAP_SHAPE_BOX, pen, corners, 2);
}

void pap_draw_dot(pap_drawing *drawing, pap_pen pen, pap_spot at, double radius)
{
    add_shape(drawing, PAP_SHAPE_DOT, pen, &at, 1)->radius = radius;
}

pap_shape *pap_draw_text(pap_drawing *drawing, unsigned ink, pap_spot at, pap_text_setting setting,
                         const char *text)
{
    pap_shape *shape = add_shape(drawing, PAP_SHAPE_TEXT, (pap_pen){.ink = ink}, &at, 1);
    shape->text = text ? text : "";
    shape->setting = setting;
    return shape;
}

double pap_text_length(const char *text)
{
    return text ? PAP_LETTER_WIDTH * (double)pap_text_width(text) : 0;
}

/* The bytes of the first line of `text`: at least one character. */
static size_t first_line(const char *text, double width)
{
    size_t length = 0, at_break = 0;
    while (text[length] && text[length] != '\n') {
        char letter[5] = {text[length]};
        for (size_t i = 1; i < 4 && (text[length + i] & 0xC0) == 0x80; i++)
            letter[i] = text[length + i];
        width -= pap_text_length(letter);
        if (width < 0 && length && *letter != ' ')
            return at_break ? at_break : length;
        length += strlen(letter);
        at_break = *letter == ' ' || *letter == '_' ? length : at_break;
    }
    return length;
}

pap_names pap_text_lines(pap_arena *arena, const char *text, double width)
{
    pap_names lines = {0};
    lines.items = PAP_NEW(arena, const char *, text ? strlen(text) : 0);
    while (text && *text) {
        const size_t length = first_line(text, width);
        const size_t shown = length - (length && text[length - 1] == ' ');
        lines.items[lines.count++] = pap_arena_printf(arena, "%.*s", (int)shown, text);
        text += length + (text[length] == '\n');
    }
    return lines;
}

double pap_draw_lines(pap_drawing *drawing, const pap_names *lines, pap_spot at,
                      pap_text_setting setting, bool bold)
{
    for (size_t i = 0; i < lines->count; i++) {
        pap_draw_text(drawing, PAP_INK_TEXT, at, setting, lines->items[i])->bold = bold;
        at.y += PAP_LINE_HEIGHT;
    }
    return (double)lines->count * PAP_LINE_HEIGHT;
}
