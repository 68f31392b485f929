#include "estimators/discontinuity/discontinuity.h"

#include <math.h>

#include "estimators/numeric/ranking.h"

static const double *in_order(pap_arena *arena, const double *values, const uint32_t *order,
                              size_t rows)
{
    double *out = values ? PAP_NEW(arena, double, rows) : NULL;
    for (size_t i = 0; values && i < rows; i++)
        out[i] = values[order[i]];
    return out;
}

static pap_side side_of(pap_arena *arena, const pap_side *all, const uint32_t *order, size_t rows,
                        double cutoff)
{
    pap_side side = *all;
    const double **covariates = PAP_NEW(arena, const double *, all->covariate_count);
    uint32_t *cluster = all->cluster ? PAP_NEW(arena, uint32_t, rows) : NULL;
    double *x = PAP_NEW(arena, double, rows);
    side.rows = rows;
    side.running = in_order(arena, all->running, order, rows);
    side.y = in_order(arena, all->y, order, rows);
    side.takeup = in_order(arena, all->takeup, order, rows);
    for (size_t k = 0; k < all->covariate_count; k++)
        covariates[k] = in_order(arena, all->covariates[k], order, rows);
    for (size_t i = 0; i < rows; i++) {
        x[i] = side.running[i] - cutoff;
        if (cluster)
            cluster[i] = all->cluster[order[i]];
    }
    side.x = x;
    side.covariates = covariates;
    side.cluster = cluster;
    return side;
}

void pap_sides_split(pap_arena *arena, const pap_side *all, double cutoff,
                     pap_side sides[PAP_SIDES])
{
    const uint32_t *rising = pap_rows_by_value(arena, all->running, all->rows);
    size_t left = 0;
    while (left < all->rows && all->running[rising[left]] < cutoff)
        left++;
    uint32_t *falling = PAP_NEW(arena, uint32_t, left);
    for (size_t i = 0; i < left; i++)
        falling[i] = rising[left - 1 - i];
    sides[PAP_LEFT] = side_of(arena, all, falling, left, cutoff);
    sides[PAP_RIGHT] = side_of(arena, all, rising + left, all->rows - left, cutoff);
}

static const char *too_few(pap_arena *arena, const pap_local_fit *fit, size_t side)
{
    return pap_arena_printf(arena,
                            "too few rows are near the cutoff: %zu lie within %.4g %s it, or their "
                            "values are too few for a curve",
                            fit->rows, fit->bandwidth, side == PAP_LEFT ? "below" : "above");
}

static double jump_of(double *const weights[PAP_SIDES], const double *left, const double *right,
                      const size_t rows[PAP_SIDES])
{
    return pap_weighted_sum(weights[PAP_RIGHT], right, rows[PAP_RIGHT]) -
           pap_weighted_sum(weights[PAP_LEFT], left, rows[PAP_LEFT]);
}

/* Takes from the line's weights the bias that the curve's second derivative implies. */
static void correct_bias(pap_arena *arena, const pap_local_fit *curve, double *weights, size_t rows)
{
    const double *x = curve->side->x, *curvature = pap_local_weights(arena, curve, 2, rows);
    double exposure = 0;
    for (size_t i = 0; i < rows; i++)
        exposure += weights[i] * x[i] * x[i];
    for (size_t i = 0; i < rows; i++)
        weights[i] -= curvature[i] * exposure;
}

pap_jump pap_jump_estimate(pap_arena *arena, const pap_side sides[PAP_SIDES],
                           pap_bandwidths bandwidths)
{
    pap_jump jump = {.first_stage = NAN};
    pap_local_fit lines[PAP_SIDES], curves[PAP_SIDES];
    size_t rows[PAP_SIDES];
    double *weights[PAP_SIDES];
    for (size_t s = 0; s < PAP_SIDES; s++) {
        lines[s] = pap_local_fit_of(arena, &sides[s], 1, bandwidths.main);
        curves[s] = pap_local_fit_of(arena, &sides[s], 2, bandwidths.bias);
        if (lines[s].singular || curves[s].singular)
            return (pap_jump){.cause =
                                  too_few(arena, lines[s].singular ? &lines[s] : &curves[s], s)};
        rows[s] = lines[s].rows > curves[s].rows ? lines[s].rows : curves[s].rows;
        weights[s] = pap_local_weights(arena, &lines[s], 0, rows[s]);
        jump.within[s] = lines[s].rows;
    }
    pap_net_values net[PAP_SIDES];
    pap_local_adjust(arena, lines, rows, PAP_SIDES, net);
    jump.estimate = jump_of(weights, net[PAP_LEFT].y, net[PAP_RIGHT].y, rows);
    if (sides->takeup) {
        jump.first_stage = jump_of(weights, net[PAP_LEFT].takeup, net[PAP_RIGHT].takeup, rows);
        if (!(fabs(jump.first_stage) > 1e-9 * fmax(1, fabs(*sides->takeup))))
            return (pap_jump){.cause = "take-up does not change at the cutoff"};
        for (size_t s = 0; s < PAP_SIDES; s++)
            pap_net_linearise(&net[s], rows[s], jump.estimate, jump.first_stage);
        jump.estimate /= jump.first_stage;
    }
    jump.corrected = jump.estimate - jump_of(weights, net[PAP_LEFT].y, net[PAP_RIGHT].y, rows);
    for (size_t s = 0; s < PAP_SIDES; s++) {
        jump.variance += pap_local_variance(&lines[s], weights[s], net[s].y, rows[s]);
        correct_bias(arena, &curves[s], weights[s], rows[s]);
        jump.corrected_variance += pap_local_variance(&curves[s], weights[s], net[s].y, rows[s]);
    }
    jump.corrected += jump_of(weights, net[PAP_LEFT].y, net[PAP_RIGHT].y, rows);
    if (isnan(jump.variance))
        jump.cause = "the rows near the cutoff on one side are all in one cluster";
    return jump;
}
