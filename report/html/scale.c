#include "report/html/scale.h"

#include <math.h>
#include <stdio.h>

/* Beyond this, the width of an axis could overflow. */
static const double largest = 1e300;

static void cover(pap_scale *scale, const double *values, size_t count)
{
    for (size_t i = 0; values && i < count; i++)
        if (fabs(values[i]) <= largest) {
            scale->min = fmin(scale->min, values[i]);
            scale->max = fmax(scale->max, values[i]);
        }
}

/* Returns whether marks at the ends need room around them. */
static bool cover_data(const pap_plot *plot, bool vertical, pap_scale *scale)
{
    bool room = false, filled = false;
    for (const pap_series *series = plot->series; series < plot->series + plot->count; series++) {
        cover(scale, vertical ? series->y : series->x, series->count);
        cover(scale, vertical ? series->y_end : series->x_end, series->count);
        if (series->mark == PAP_MARK_INTERVALS && !vertical)
            cover(scale, series->value, series->count);
        if (series->mark == PAP_MARK_BARS && vertical)
            cover(scale, &(double){0}, 1);
        room |= vertical || series->mark == PAP_MARK_POINTS || series->mark == PAP_MARK_INTERVALS;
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
        const bool from_zero = scale->min == 0 && (vertical || axis->zero) && !plot->row_count;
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

pap_scale pap_scale_fit(const pap_plot *plot, bool vertical, size_t ticks)
{
    if (vertical && plot->row_count)
        return (pap_scale){.min = -0.5, .max = (double)plot->row_count - 0.5, .reversed = true};
    pap_scale scale = {INFINITY, -INFINITY, .reversed = (vertical ? plot->y : plot->x).reversed};
    fit_range(plot, vertical, &scale);
    const double rough = (scale.max - scale.min) / (double)ticks;
    const double power = pow(10, floor(log10(rough))), digit = rough / power;
    scale.step = power * (digit < 1.5 ? 1 : digit < 3.5 ? 2 : digit < 7.5 ? 5 : 10);
    if ((vertical ? plot->y : plot->x).whole)
        scale.step = fmax(scale.step, 1);
    scale.first = ceil(scale.min / scale.step - 1e-9);
    scale.ticks = (size_t)(floor(scale.max / scale.step + 1e-9) - scale.first + 1);
    return scale;
}

double pap_scale_share(const pap_scale *scale, double value)
{
    const double share = fmin(1, fmax(0, (value - scale->min) / (scale->max - scale->min)));
    return scale->reversed ? 1 - share : share;
}

bool pap_scale_holds(const pap_scale *scale, double value)
{
    const double slack = 1e-9 * (scale->max - scale->min);
    return value >= scale->min - slack && value <= scale->max + slack;
}

double pap_scale_tick(const pap_scale *scale, size_t tick)
{
    return (scale->first + (double)tick) * scale->step;
}

pap_numeral pap_scale_label(const pap_scale *scale, size_t tick)
{
    pap_numeral label;
    const double value = pap_scale_tick(scale, tick);
    const double size = fmax(fabs(scale->min), fabs(scale->max));
    const int last = (int)floor(log10(scale->step) + 1e-9);
    if (size >= 1e8 || size < 1e-5)
        snprintf(label.text, sizeof label.text, "%.*g", (int)floor(log10(size)) - last + 1, value);
    else
        snprintf(label.text, sizeof label.text, "%.*f", last < 0 ? -last : 0, value);
    return label;
}
