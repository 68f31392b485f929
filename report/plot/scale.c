#include "report/plot/scale.h"

#include <math.h>
#include <stdio.h>

/* Beyond this, the width of an axis could overflow. */
static const double largest = 1e300;

/* While it is being fitted, a log scale holds the logarithms of its ends. */
static void cover(pap_scale *scale, const double *values, size_t count)
{
    for (size_t i = 0; values && i < count; i++)
        if (fabs(values[i]) <= largest && (!scale->log || values[i] > 0)) {
            const double value = scale->log ? log10(values[i]) : values[i];
            scale->min = fmin(scale->min, value);
            scale->max = fmax(scale->max, value);
        }
}

/* Returns whether marks at the ends need room around them. */
static bool cover_data(const pap_plot *plot, bool vertical, pap_scale *scale)
{
    bool room = false, filled = false;
    for (const pap_plot_series *series = plot->series; series < plot->series + plot->count;
         series++) {
        cover(scale, vertical ? series->y : series->x, series->count);
        cover(scale, vertical ? series->y_end : series->x_end, series->count);
        if (series->mark == (vertical ? PAP_MARK_RANGES : PAP_MARK_INTERVALS))
            cover(scale, series->value, series->count);
        if (series->mark == PAP_MARK_BARS && vertical)
            cover(scale, &(double){0}, 1);
        room |= vertical || series->mark == PAP_MARK_POINTS || series->mark == PAP_MARK_INTERVALS ||
                series->mark == PAP_MARK_RANGES;
        filled |= series->mark == PAP_MARK_CELLS;
    }
    return room && !filled;
}

static void fit_range(const pap_plot *plot, bool vertical, pap_scale *scale)
{
    const pap_axis *axis = vertical ? &plot->y : &plot->x;
    if (axis->min < axis->max)
        cover(scale, (const double[]){axis->min, axis->max}, 2);
    else {
        const bool room = cover_data(plot, vertical, scale);
        if (axis->zero)
            cover(scale, &(double){0}, 1);
        const double margin = room && scale->min < scale->max ? (scale->max - scale->min) / 25 : 0;
        const bool from_zero =
            scale->min == 0 && (vertical || axis->zero) && !plot->row_count && !scale->log;
        scale->min -= from_zero ? 0 : margin;
        scale->max += margin;
    }
    if (scale->min > scale->max)
        cover(scale, (const double[]){0, 1}, 2);
    const double size = fmax(fabs(scale->min), fabs(scale->max));
    if (scale->max - scale->min <= fmax(1e-12 * size, 1 / largest)) {
        const double margin = size > 1 / largest ? size / 2 : 1;
        scale->min -= margin;
        scale->max += margin;
    }
}

static void add_tick(pap_scale *scale, double value)
{
    if (scale->ticks < PAP_MAX_TICKS && pap_scale_holds(scale, value))
        scale->tick[scale->ticks++] = value;
}

static void tick_evenly(pap_scale *scale, size_t ticks, bool whole)
{
    const double rough = (scale->max - scale->min) / (double)ticks;
    const double power = pow(10, floor(log10(rough))), digit = rough / power;
    scale->step = fmax(power * (digit < 1.5 ? 1 : digit < 3.5 ? 2 : digit < 7.5 ? 5 : 10), whole);
    const double first = ceil(scale->min / scale->step - 1e-9);
    scale->ticks = 0;
    for (int i = 0; i < PAP_MAX_TICKS; i++)
        add_tick(scale, (first + i) * scale->step + 0.0);
}

/* At 1, 2 and 5 times the powers of ten; or, over a wide range, at some of the powers alone. */
static void tick_in_logs(pap_scale *scale, size_t ticks)
{
    const double decades = log10(scale->max) - log10(scale->min);
    const int stride = (int)ceil(decades / (double)ticks);
    for (int power = (int)floor(log10(scale->min)); power <= log10(scale->max); power++) {
        if (power % stride == 0)
            add_tick(scale, pow(10, power));
        for (int times = 2; 3 * decades <= 1.5 * (double)ticks && times <= 5; times += 3)
            add_tick(scale, times * pow(10, power));
    }
}

pap_scale pap_scale_fit(const pap_plot *plot, bool vertical, size_t ticks)
{
    const pap_axis *axis = vertical ? &plot->y : &plot->x;
    pap_scale scale = {INFINITY, -INFINITY, .reversed = axis->reversed, .log = axis->log};
    fit_range(plot, vertical, &scale);
    if (scale.log) {
        scale.min = pow(10, fmax(fmin(scale.min, 299), -300));
        scale.max = pow(10, fmax(fmin(scale.max, 300), -299));
    }
    for (size_t i = 0; !vertical && i < plot->table.columns; i++)
        add_tick(&scale, plot->table.x[i]);
    if (scale.ticks)
        return scale;
    if (scale.log)
        tick_in_logs(&scale, ticks);
    if (scale.ticks < 3)
        tick_evenly(&scale, ticks, axis->whole);
    return scale;
}

double pap_scale_share(const pap_scale *scale, double value)
{
    const double along = scale->log ? (log(fmax(value, scale->min)) - log(scale->min)) /
                                          (log(scale->max) - log(scale->min))
                                    : (value - scale->min) / (scale->max - scale->min);
    const double share = fmin(1, fmax(0, along));
    return scale->reversed ? 1 - share : share;
}

bool pap_scale_holds(const pap_scale *scale, double value)
{
    const double slack = 1e-9 * (scale->log ? scale->min : scale->max - scale->min);
    return value >= scale->min - slack && value <= scale->max + slack;
}

pap_numeral pap_scale_label(const pap_scale *scale, size_t tick)
{
    pap_numeral label;
    const double value = scale->tick[tick];
    const double size = fmax(fabs(scale->min), fabs(scale->max));
    const int last = scale->step > 0 ? (int)floor(log10(scale->step) + 1e-9) : 0;
    if (scale->step == 0)
        snprintf(label.text, sizeof label.text, "%g", value);
    else if (size >= 1e8 || size < 1e-5)
        snprintf(label.text, sizeof label.text, "%.*g", (int)floor(log10(size)) - last + 1, value);
    else
        snprintf(label.text, sizeof label.text, "%.*f", last < 0 ? -last : 0, value);
    return label;
}
