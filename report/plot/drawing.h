/* Lines, boxes, dots and text at their places: what a plot or a diagram is before it has a format.
 * Lengths are in pixels, from the top left. */
#ifndef PAP_DRAWING_H
#define PAP_DRAWING_H

#include "base/names.h"

enum {
    PAP_WIDE_DRAWING = 720,
    PAP_NARROW_DRAWING = 360, /* for a telephone, so that text keeps its size */
    PAP_TEXT_SIZE = 13,
    PAP_LINE_HEIGHT = 16,
    PAP_LETTER_WIDTH = 7, /* generous, since no format lets us measure text */
    PAP_MAX_TICKS = 24
};

/* Colours, as 0xRRGGBB. */
enum {
    PAP_INK_TEXT = 0x1c2430,
    PAP_INK_MUTED = 0x566170,
    PAP_INK_GUIDE = 0x77818f,
    PAP_INK_RULE = 0xe4e8ed,
    PAP_INK_WASH = 0xf4f6f8,
    PAP_INK_PAPER = 0xffffff
};

typedef struct {
    double x, y;
} pap_spot;

typedef struct {
    unsigned ink;
    double width;  /* of a line; for a dot, that of its ring, or 0 if it is filled */
    int dash, gap; /* 0 for a solid line */
    double faded;  /* from 0, opaque, to 1 */
} pap_pen;

typedef enum { PAP_SHAPE_LINE, PAP_SHAPE_BOX, PAP_SHAPE_DOT, PAP_SHAPE_TEXT } pap_shape_kind;
typedef enum { PAP_FROM_LEFT, PAP_CENTRED, PAP_FROM_RIGHT, PAP_UPWARD } pap_text_setting;

typedef struct pap_shape {
    pap_shape_kind kind;
    pap_pen pen;
    const pap_spot *at; /* a line's corners; a box's top left and bottom right; else one */
    size_t count;
    double radius;
    const char *text; /* one line, whose middle is at the height of `at` */
    pap_text_setting setting;
    bool bold;
    const struct pap_shape *next;
} pap_shape;

typedef struct pap_drawing {
    double width, height;
    const pap_shape *first;
    pap_shape *last;
    pap_arena *arena;
    const struct pap_drawing *next; /* what continues it, perhaps on another page */
} pap_drawing;

pap_drawing *pap_drawing_new(pap_arena *arena, double width);

/* These copy their positions, and borrow their text. */
void pap_draw_line(pap_drawing *drawing, pap_pen pen, const pap_spot *at, size_t count);
void pap_draw_segment(pap_drawing *drawing, pap_pen pen, pap_spot from, pap_spot to);
void pap_draw_box(pap_drawing *drawing, pap_pen pen, pap_spot corner, pap_spot opposite);
void pap_draw_dot(pap_drawing *drawing, pap_pen pen, pap_spot at, double radius);
pap_shape *pap_draw_text(pap_drawing *drawing, unsigned ink, pap_spot at, pap_text_setting setting,
                         const char *text);

/* The text in lines that fit `width`, broken at spaces or underscores where it can be. Nothing is
 * left out. NULL has no lines. */
pap_names pap_text_lines(pap_arena *arena, const char *text, double width);
double pap_text_length(const char *text);

/* Draws those lines one under another, with the first at `at`. Returns their height. */
double pap_draw_lines(pap_drawing *drawing, const pap_names *lines, pap_spot at,
                      pap_text_setting setting, bool bold);

#endif
