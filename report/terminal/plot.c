#include "report/terminal/plot.h"

#include <math.h>
#include <string.h>

#include "report/plot/scale.h"
#include "report/terminal/print.h"

enum { COLUMNS = 61, ROWS = 13, MARGIN = 10 };

typedef struct {
    pap_scale x, y;
    char cells[ROWS][COLUMNS + 1];
} canvas;

static size_t column_of(const canvas *sheet, double x)
{
    return (size_t)lround(pap_scale_share(&sheet->x, x) * (COLUMNS - 1));
}

static size_t row_of(const canvas *sheet, double y)
{
    return (size_t)lround((1 - pap_scale_share(&sheet->y, y)) * (ROWS - 1));
}

static void put(canvas *sheet, double x, double y, char symbol)
{
    if (!pap_scale_holds(&sheet->x, x) || !pap_scale_holds(&sheet->y, y))
        return;
    char *cell = &sheet->cells[row_of(sheet, y)][column_of(sheet, x)];
    if (*cell == ' ' || *cell == '.')
        *cell = symbol;
}

static double along(const pap_scale *scale, int at, int count)
{
    return scale->min + (scale->max - scale->min) * at / (count - 1);
}

static void draw(canvas *sheet, const pap_plot_series *series, char symbol)
{
    const double *x = series->x, *y = series->y;
    for (size_t i = 0; i < series->count; i++) {
        if (series->mark == PAP_MARK_POINTS)
            put(sheet, x[i], y[i], symbol);
        if (series->mark == PAP_MARK_RANGES && series->value)
            put(sheet, x[i], series->value[i], symbol);
        for (int row = 0; series->mark == PAP_MARK_RANGES && row < ROWS; row++)
            if (y[i] <= along(&sheet->y, row, ROWS) &&
                along(&sheet->y, row, ROWS) <= series->y_end[i])
                put(sheet, x[i], along(&sheet->y, row, ROWS), '|');
        for (int row = 0; series->mark == PAP_MARK_VERTICALS && row < ROWS; row++)
            put(sheet, x[i], along(&sheet->y, row, ROWS), symbol);
        for (int column = 0; column < COLUMNS; column++) {
            const double at = along(&sheet->x, column, COLUMNS);
            if (series->mark == PAP_MARK_HORIZONTALS)
                put(sheet, at, y[i], symbol);
            if ((series->mark != PAP_MARK_LINE && series->mark != PAP_MARK_STEPS) || i == 0)
                continue;
            const double share = (at - x[i - 1]) / (x[i] - x[i - 1]);
            if (share >= -1e-9 && share <= 1 + 1e-9)
                put(sheet, at,
                    y[i - 1] + (series->mark == PAP_MARK_LINE ? share * (y[i] - y[i - 1]) : 0),
                    symbol);
        }
    }
}

static void print_rows(canvas *sheet)
{
    for (size_t row = 0; row < ROWS; row++) {
        pap_numeral label = {""};
        for (size_t i = 0; i < sheet->y.ticks; i++)
            if (row_of(sheet, sheet->y.tick[i]) == row)
                label = pap_scale_label(&sheet->y, i);
        int length = COLUMNS;
        while (length && sheet->cells[row][length - 1] == ' ')
            length--;
        pap_print("%*s |%.*s\n", MARGIN - 2, label.text, length, sheet->cells[row]);
    }
}

static void print_axis(const canvas *sheet)
{
    char rule[COLUMNS + 1] = "";
    memset(rule, '-', COLUMNS);
    pap_buffer labels = {0};
    for (size_t i = 0; i < sheet->x.ticks; i++) {
        const size_t tick = sheet->x.reversed ? sheet->x.ticks - 1 - i : i;
        const size_t column = column_of(sheet, sheet->x.tick[tick]);
        const pap_numeral label = pap_scale_label(&sheet->x, tick);
        const size_t end = MARGIN + column + (strlen(label.text) + 1) / 2;
        rule[column] = '+';
        if (end > labels.size + strlen(label.text))
            pap_buffer_printf(&labels, "%*s", (int)(end - labels.size), label.text);
    }
    pap_print("%*s%s\n%s\n", MARGIN, "", rule, pap_buffer_text(&labels));
    pap_buffer_free(&labels);
}

void pap_plot_print(const pap_plot *plot)
{
    static const char symbols[] = "*o+x#@";
    canvas sheet = {.x = pap_scale_fit(plot, false, 6), .y = pap_scale_fit(plot, true, 4)};
    memset(sheet.cells, ' ', sizeof sheet.cells);
    pap_buffer legend = {0};
    for (size_t i = 0, used = 0; i < plot->count; i++) {
        const pap_plot_series *series = &plot->series[i];
        const char *symbol = series->guide
                                 ? "."
                                 : &symbols[(series->same_colour && used ? used - 1 : used++) %
                                            (sizeof symbols - 1)];
        draw(&sheet, series, *symbol);
        if (series->name)
            pap_buffer_item(&legend, "   ", "%c %s", *symbol, series->name);
    }
    if (plot->title || plot->y.label)
        pap_print("%s\n", plot->title ? plot->title : plot->y.label);
    print_rows(&sheet);
    print_axis(&sheet);
    if (plot->x.label)
        pap_print("%*s%s\n", MARGIN, "", plot->x.label);
    if (legend.size)
        pap_print("%*s%s\n", MARGIN, "", legend.data);
    pap_buffer_free(&legend);
}
