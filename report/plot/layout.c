/* A plot's layout: its title, legend, axes and rows around the marks. */
#include <math.h>

#include "report/plot/marks.h"

/* In pixels. */
enum { PANEL_HEIGHT = 280, PAGE_HEIGHT = 560, ROW_HEIGHT = 26, LINE = 20, EDGE = 10 };

static double widest(const char *const *texts, size_t count)
{
    double width = 0;
    for (size_t i = 0; texts && i < count; i++)
        width = fmax(width, pap_text_length(texts[i]));
    return width;
}

static const char *tick_text(const pap_plot_panel *panel, const pap_scale *scale, size_t tick)
{
    return pap_arena_printf(panel->drawing->arena, "%s", pap_scale_label(scale, tick).text);
}

/* Adds lines of text at the drawing's foot. `x` is where they are set. */
static void add_lines(pap_drawing *drawing, const char *text, double x, pap_text_setting setting,
                      bool bold)
{
    const double room =
        setting == PAP_CENTRED ? 2 * fmin(x, drawing->width - x) : drawing->width - x;
    const pap_names lines = pap_text_lines(drawing->arena, text, room / (bold ? 1.1 : 1));
    const pap_spot at = {x, drawing->height + PAP_LINE_HEIGHT / 2.0 + 2};
    drawing->height += pap_draw_lines(drawing, &lines, at, setting, bold) + (lines.count ? 4 : 0);
}

static void add_heading(pap_drawing *drawing, const pap_plot *plot, bool continued)
{
    const char *title = plot->title && continued
                            ? pap_arena_printf(drawing->arena, "%s (continued)", plot->title)
                            : plot->title;
    add_lines(drawing, title, 0, PAP_FROM_LEFT, true);
    double x = drawing->width;
    for (size_t i = 0; i < plot->count; i++) {
        const char *name = plot->series[i].name;
        if (!name)
            continue;
        const double width = 28 + pap_text_length(name);
        if (x + width > drawing->width) {
            x = 0;
            drawing->height += LINE;
        }
        const double y = drawing->height - LINE / 2.0;
        pap_marks_sample(drawing, plot, i, (pap_spot){x, y});
        pap_draw_text(drawing, PAP_INK_TEXT, (pap_spot){x + 28, y}, PAP_FROM_LEFT, name);
        x += width + EDGE;
    }
    drawing->height += EDGE;
}

/* Ticks are thinned to those whose labels have room. */
static bool has_room(const pap_plot_panel *panel, size_t tick)
{
    double longest = 0;
    for (size_t i = 0; i < panel->x.ticks; i++)
        longest = fmax(longest, pap_text_length(pap_scale_label(&panel->x, i).text));
    return tick % (size_t)ceil((longest + 4) * (double)panel->x.ticks / panel->width) == 0;
}

static void add_x_axis(const pap_plot_panel *panel, const pap_plot *plot, bool ruled)
{
    pap_drawing *drawing = panel->drawing;
    const double bottom = panel->top + panel->height;
    const pap_pen axis = {.ink = PAP_INK_GUIDE, .width = 1};
    for (size_t i = 0; i < panel->x.ticks; i++) {
        const double x = pap_panel_x(panel, panel->x.tick[i]);
        if (ruled)
            pap_draw_segment(drawing, (pap_pen){.ink = PAP_INK_RULE, .width = 1},
                             (pap_spot){x, panel->top}, (pap_spot){x, bottom});
        pap_draw_segment(drawing, axis, (pap_spot){x, bottom}, (pap_spot){x, bottom + 4});
        if (has_room(panel, i))
            pap_draw_text(drawing, PAP_INK_MUTED, (pap_spot){x, bottom + 14}, PAP_CENTRED,
                          tick_text(panel, &panel->x, i));
    }
    pap_draw_segment(drawing, axis, (pap_spot){panel->left, bottom},
                     (pap_spot){panel->left + panel->width, bottom});
    drawing->height = bottom + LINE + 4;
    add_lines(drawing, plot->x.label, panel->left + panel->width / 2, PAP_CENTRED, false);
}

static void add_y_axis(const pap_plot_panel *panel, const pap_plot *plot)
{
    for (size_t i = 0; i < panel->y.ticks; i++) {
        const double y = pap_panel_y(panel, panel->y.tick[i]);
        pap_draw_segment(panel->drawing, (pap_pen){.ink = PAP_INK_RULE, .width = 1},
                         (pap_spot){panel->left - 4, y}, (pap_spot){panel->left + panel->width, y});
        pap_draw_text(panel->drawing, PAP_INK_MUTED, (pap_spot){panel->left - 8, y}, PAP_FROM_RIGHT,
                      tick_text(panel, &panel->y, i));
    }
    if (plot->y.label)
        pap_draw_text(panel->drawing, PAP_INK_TEXT,
                      (pap_spot){EDGE, panel->top + panel->height / 2}, PAP_UPWARD, plot->y.label);
}

/* A name that does not fit beside its numbers stands above them. */
static void add_table(const pap_plot_panel *panel, const pap_axis_table *table)
{
    pap_drawing *drawing = panel->drawing;
    const bool beside = widest(table->names, table->rows) + LINE <= panel->left;
    add_lines(drawing, table->rows ? table->title : NULL, 0, PAP_FROM_LEFT, true);
    for (size_t row = 0; row < table->rows; row++) {
        add_lines(drawing, table->names[row] ? table->names[row] : " ", 0, PAP_FROM_LEFT, false);
        drawing->height += beside ? 0 : PAP_LINE_HEIGHT;
        for (size_t i = 0, tick = 0; i < table->columns; i++) {
            const pap_spot at = {pap_panel_x(panel, table->x[i]), drawing->height - LINE / 2.0};
            if (pap_scale_holds(&panel->x, table->x[i]) && has_room(panel, tick++) &&
                isfinite(table->values[row][i]))
                pap_draw_text(drawing, PAP_INK_MUTED, at, PAP_CENTRED,
                              pap_arena_printf(drawing->arena, "%.7g", table->values[row][i]));
        }
    }
}

static const pap_drawing *draw_plane(pap_arena *arena, const pap_plot *plot, double width)
{
    pap_plot_panel panel = {pap_drawing_new(arena, width), .y = pap_scale_fit(plot, true, 6)};
    add_heading(panel.drawing, plot, false);
    for (size_t i = 0; i < panel.y.ticks; i++)
        panel.left = fmax(panel.left, pap_text_length(pap_scale_label(&panel.y, i).text));
    panel.left += EDGE + (plot->y.label ? LINE + 4 : 0);
    const double names = widest(plot->table.names, plot->table.rows) + LINE;
    panel.left = names <= width / 4 ? fmax(panel.left, names) : panel.left;
    panel.width = width - panel.left - 2 * EDGE;
    panel.top = panel.drawing->height;
    panel.height = PANEL_HEIGHT;
    panel.x = pap_scale_fit(plot, false, (size_t)fmax(4, panel.width / 90));
    add_x_axis(&panel, plot, true);
    add_y_axis(&panel, plot);
    pap_marks_draw(&panel, plot);
    add_table(&panel, &plot->table);
    return panel.drawing;
}

/* Where a forest plot's labels stand: beside the intervals or, if room is short, above them. */
typedef struct {
    bool stacked;
    double label_width, note_width, row_height;
    pap_names *labels;
} forest;

static forest plan_forest(pap_arena *arena, const pap_plot *plot, double width)
{
    forest rows = {.note_width = widest(plot->notes, plot->row_count),
                   .label_width = fmin(widest(plot->rows, plot->row_count), width / 3),
                   .labels = PAP_NEW(arena, pap_names, plot->row_count)};
    rows.stacked = width - rows.label_width - rows.note_width < 240;
    const bool shared = widest(plot->rows, plot->row_count) + EDGE + rows.note_width <= width;
    size_t lines = 1;
    for (size_t i = 0; i < plot->row_count; i++) {
        rows.labels[i] =
            pap_text_lines(arena, plot->rows[i], rows.stacked ? width : rows.label_width);
        lines = rows.labels[i].count > lines ? rows.labels[i].count : lines;
    }
    lines += rows.stacked ? 1 + !shared : 0;
    rows.row_height = ROW_HEIGHT + (double)(lines - 1) * PAP_LINE_HEIGHT;
    return rows;
}

static void add_row(const pap_plot_panel *panel, const pap_plot *plot, const forest *rows,
                    size_t row)
{
    pap_drawing *drawing = panel->drawing;
    const pap_names *label = &rows->labels[row];
    const double y = pap_panel_y(panel, (double)row);
    const double first = rows->stacked ? y - rows->row_height + ROW_HEIGHT
                                       : y - ((double)label->count - 1) * PAP_LINE_HEIGHT / 2;
    pap_draw_lines(drawing, label, (pap_spot){0, first}, PAP_FROM_LEFT, false);
    if (plot->notes)
        pap_draw_text(drawing, PAP_INK_MUTED,
                      (pap_spot){drawing->width, rows->stacked ? y - PAP_LINE_HEIGHT : y},
                      PAP_FROM_RIGHT, plot->notes[row]);
}

static pap_drawing *draw_rows(pap_arena *arena, const pap_plot *plot, double width,
                              const forest *rows, size_t first, size_t end)
{
    pap_plot_panel panel = {.drawing = pap_drawing_new(arena, width)};
    add_heading(panel.drawing, plot, first > 0);
    panel.left = 2 * EDGE + (rows->stacked ? 0 : rows->label_width);
    panel.width = width - panel.left - 2 * EDGE - (rows->stacked ? 0 : rows->note_width);
    panel.top = panel.drawing->height;
    panel.height = (double)(end - first) * rows->row_height;
    panel.x = pap_scale_fit(plot, false, (size_t)fmax(4, panel.width / 80));
    const double below = rows->stacked ? ROW_HEIGHT / 2.0 / rows->row_height : 0.5;
    panel.y = (pap_scale){
        .min = (double)first - 1 + below, .max = (double)end - 1 + below, .reversed = true};
    add_x_axis(&panel, plot, !rows->stacked);
    pap_marks_draw(&panel, plot);
    for (size_t row = first; row < end; row++)
        add_row(&panel, plot, rows, row);
    return panel.drawing;
}

const pap_drawing *pap_plot_draw(pap_arena *arena, const pap_plot *plot, double width)
{
    if (!plot->row_count)
        return draw_plane(arena, plot, width);
    const forest rows = plan_forest(arena, plot, width);
    const double count = (double)plot->row_count;
    const size_t each = (size_t)ceil(count / ceil(count * rows.row_height / PAGE_HEIGHT));
    const pap_drawing *head = NULL, **link = &head;
    for (size_t first = 0; first < plot->row_count; first += each) {
        const size_t end = first + each < plot->row_count ? first + each : plot->row_count;
        pap_drawing *drawing = draw_rows(arena, plot, width, &rows, first, end);
        *link = drawing;
        link = &drawing->next;
    }
    return head;
}
