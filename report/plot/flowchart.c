#include "report/plot/flowchart.h"

#include <math.h>
#include <string.h>

/* In pixels. */
enum { LEAST_COLUMN = 170, MOST_BOX = 260, GAP = 20, PADDING = 7, STEM = 16 };

static const pap_pen line = {.ink = PAP_INK_GUIDE, .width = 1};

/* A box's words, and the room that they take. */
typedef struct {
    pap_names heading, body;
    double height;
} wording;

static wording word(pap_arena *arena, const char *text, double width)
{
    const size_t first = strcspn(text, "\n");
    const double room = width - 2 * PADDING;
    wording words = {.heading = pap_text_lines(
                         arena, pap_arena_printf(arena, "%.*s", (int)first, text), room / 1.1),
                     .body = pap_text_lines(arena, text + first + (text[first] != '\0'), room)};
    words.height = 2 * PADDING + (double)(words.heading.count + words.body.count) * PAP_LINE_HEIGHT;
    return words;
}

/* Returns its height. */
static double draw_box(pap_drawing *drawing, const pap_flow_box *box, pap_spot corner, double width)
{
    const wording words = word(drawing->arena, box->text, width);
    const pap_spot end = {corner.x + width, corner.y + words.height};
    const pap_spot outline[] = {corner, {end.x, corner.y}, end, {corner.x, end.y}, corner};
    if (!box->loss)
        pap_draw_box(drawing, (pap_pen){.ink = PAP_INK_WASH}, corner, end);
    pap_draw_line(drawing, line, outline, PAP_COUNT(outline));
    const pap_text_setting setting = box->loss ? PAP_FROM_LEFT : PAP_CENTRED;
    pap_spot at = {corner.x + (box->loss ? PADDING : width / 2),
                   corner.y + PADDING + PAP_LINE_HEIGHT / 2.0};
    at.y += pap_draw_lines(drawing, &words.heading, at, setting, true);
    pap_draw_lines(drawing, &words.body, at, setting, false);
    return words.height;
}

static void draw_arrow_down(pap_drawing *drawing, double x, double from, double to)
{
    pap_draw_segment(drawing, line, (pap_spot){x, from}, (pap_spot){x, to});
    pap_draw_line(drawing, line, (const pap_spot[]){{x - 4, to - 6}, {x, to}, {x + 4, to - 6}}, 3);
}

/* A column of boxes that is drawn from the top down. */
typedef struct {
    double left, width; /* of its stages */
    double stem;        /* where the line between stages runs */
    double loss_left, loss_width;
    double stem_top; /* the foot of the last stage; NaN before the first */
} branch_place;

/* Draws the box with its top at `y`, and returns its foot. */
static double draw_step(pap_drawing *drawing, const pap_flow_box *box, branch_place *place,
                        double y)
{
    if (box->loss) {
        const double height =
            draw_box(drawing, box, (pap_spot){place->loss_left, y}, place->loss_width);
        pap_draw_segment(drawing, line, (pap_spot){place->stem, y + height / 2},
                         (pap_spot){place->loss_left, y + height / 2});
        return y + height;
    }
    if (!isnan(place->stem_top))
        draw_arrow_down(drawing, place->stem, place->stem_top, y);
    place->stem_top = y + draw_box(drawing, box, (pap_spot){place->left, y}, place->width);
    return place->stem_top;
}

/* Returns the foot of its last stage, from which the arms' line starts. */
static double draw_trunk(pap_drawing *drawing, const pap_flow_branch *trunk)
{
    const double middle = drawing->width / 2, width = fmin(MOST_BOX, drawing->width - 2);
    branch_place place = {
        middle - width / 2, width, middle, middle + STEM, fmin(MOST_BOX, middle - STEM - 1), NAN};
    for (size_t i = 0; i < trunk->count; i++)
        drawing->height = draw_step(drawing, &trunk->boxes[i], &place, drawing->height) + GAP;
    return place.stem_top;
}

/* The arms' boxes are level with each other. */
static void draw_arms(pap_drawing *drawing, const pap_flow_branch *arms, size_t count, double from)
{
    const double column = drawing->width / (double)count, bar = drawing->height;
    const double width = fmin(MOST_BOX, column - PADDING - 1);
    branch_place *places = PAP_NEW(drawing->arena, branch_place, count);
    size_t longest = 0;
    for (size_t a = 0; a < count; a++) {
        const double left = ((double)a + 0.5) * column - width / 2;
        places[a] =
            (branch_place){left, width, left + STEM, left + 2 * STEM, width - 2 * STEM, NAN};
        draw_arrow_down(drawing, left + width / 2, bar, bar + GAP);
        longest = arms[a].count > longest ? arms[a].count : longest;
    }
    pap_draw_segment(drawing, line, (pap_spot){drawing->width / 2, from},
                     (pap_spot){drawing->width / 2, bar});
    pap_draw_segment(drawing, line, (pap_spot){column / 2, bar},
                     (pap_spot){drawing->width - column / 2, bar});
    for (size_t i = 0; i < longest; i++) {
        const double top = drawing->height + GAP;
        for (size_t a = 0; a < count; a++)
            if (i < arms[a].count)
                drawing->height =
                    fmax(drawing->height, draw_step(drawing, &arms[a].boxes[i], &places[a], top));
    }
    drawing->height += 2;
}

/* Draws the question with its top left at `corner`, and its answers below it, in this width. */
static void draw_tree(pap_drawing *drawing, const pap_flow_question *question, pap_spot corner,
                      double room)
{
    const double width = fmin(MOST_BOX, room - PADDING), middle = corner.x + room / 2;
    const double foot = corner.y + draw_box(drawing, &question->box,
                                            (pap_spot){middle - width / 2, corner.y}, width);
    drawing->height = fmax(drawing->height, foot + 2);
    if (!question->yes)
        return;
    const double bar = foot + STEM, top = bar + GAP + PADDING;
    pap_draw_segment(drawing, line, (pap_spot){middle, foot}, (pap_spot){middle, bar});
    pap_draw_segment(drawing, line, (pap_spot){middle - room / 4, bar},
                     (pap_spot){middle + room / 4, bar});
    for (int no = 0; no < 2; no++) {
        const double left = corner.x + no * room / 2;
        const pap_names answer = pap_text_lines(drawing->arena, no ? "no" : "yes", room);
        draw_arrow_down(drawing, left + room / 4, bar, top);
        pap_draw_lines(drawing, &answer, (pap_spot){left + room / 4 + PADDING, (bar + top) / 2},
                       PAP_FROM_LEFT, false);
        draw_tree(drawing, no ? question->no : question->yes, (pap_spot){left, top}, room / 2);
    }
}

const pap_drawing *pap_flowchart_draw(pap_arena *arena, const pap_flowchart *chart, double width)
{
    pap_drawing *head = pap_drawing_new(arena, width), *drawing = head;
    const pap_names title = pap_text_lines(arena, chart->title, width / 1.1);
    head->height = PADDING +
                   pap_draw_lines(head, &title, (pap_spot){0, PADDING + 3}, PAP_FROM_LEFT, true) +
                   PADDING;
    if (chart->tree) {
        draw_tree(head, chart->tree, (pap_spot){0, head->height}, width);
        return head;
    }
    const double foot = draw_trunk(head, &chart->trunk);
    const size_t across = (size_t)(width / LEAST_COLUMN);
    for (size_t first = 0; first < chart->arm_count; first += across) {
        const size_t left = chart->arm_count - first;
        if (first) {
            pap_drawing *more = pap_drawing_new(arena, width);
            more->height = PADDING;
            drawing->next = more;
            drawing = more;
        }
        draw_arms(drawing, chart->arms + first, left < across ? left : across,
                  first || isnan(foot) ? drawing->height - PADDING : foot);
    }
    return head;
}
