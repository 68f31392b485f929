#include "estimators/discontinuity/discontinuity.h"

#include <math.h>

/* A result may be published, so no bin is small enough to show one person's outcome. Equal values
 * share a bin. */
static void add_bins(const pap_side *side, json_t *x, json_t *y)
{
    enum { MOST_BINS = 20, LEAST_ROWS = 10 };
    const size_t even = (side->rows + MOST_BINS - 1) / MOST_BINS,
                 size = even > LEAST_ROWS ? even : LEAST_ROWS;
    for (size_t first = 0, end; side->rows - first >= LEAST_ROWS; first = end) {
        double running = 0, outcome = 0;
        for (end = first;
             end < side->rows && (end < first + size || side->rows - end < LEAST_ROWS ||
                                  side->running[end] == side->running[end - 1]);
             end++) {
            running += side->running[end];
            outcome += side->y[end];
        }
        json_array_append_new(x, pap_json_number(running / (double)(end - first)));
        json_array_append_new(y, pap_json_number(outcome / (double)(end - first)));
    }
}

static json_t *line_of(const pap_side *side, double cutoff, double bandwidth)
{
    pap_arena arena = {0};
    const pap_local_fit fit = pap_local_fit_of(&arena, side, 1, bandwidth);
    const double level =
        pap_weighted_sum(pap_local_weights(&arena, &fit, 0, fit.rows), side->y, fit.rows);
    const double slope =
        pap_weighted_sum(pap_local_weights(&arena, &fit, 1, fit.rows), side->y, fit.rows);
    const double last = side->x[side->rows - 1], end = copysign(fmin(bandwidth, fabs(last)), last);
    pap_arena_free(&arena);
    return json_pack("{ss s[oo] s[oo]}", "mark", "line", "x", pap_json_number(cutoff),
                     pap_json_number(cutoff + end), "y", pap_json_number(level),
                     pap_json_number(level + slope * end));
}

json_t *pap_jump_plot(const pap_side sides[PAP_SIDES], double cutoff, double bandwidth,
                      const char *running, const char *outcome)
{
    json_t *x = json_array(), *y = json_array();
    add_bins(&sides[PAP_LEFT], x, y);
    add_bins(&sides[PAP_RIGHT], x, y);
    json_t *left = line_of(&sides[PAP_LEFT], cutoff, bandwidth),
           *right = line_of(&sides[PAP_RIGHT], cutoff, bandwidth);
    json_object_set_new(left, "name",
                        json_string("Lines within the bandwidth, without covariates"));
    json_object_set_new(right, "same_colour", json_true());
    return json_pack("{ss s{so} s{so} s[{ss ss so so} o o {ss s[f] sb}]}", "title",
                     "The outcome on each side of the cutoff", "x", "label",
                     pap_json_string(running), "y", "label", pap_json_string(outcome), "series",
                     "mark", "points", "name", "Binned means", "x", x, "y", y, left, right, "mark",
                     "verticals", "x", cutoff, "guide", true);
}
