/* Each bandwidth weighs variance against a bias, which a wider fit of higher order estimates. */
#include "estimators/discontinuity/discontinuity.h"

#include <math.h>

#include "base/elementary.h"

typedef struct {
    size_t order, power;
    bool regularised; /* the bias's own variance counts with its square */
} stage;

typedef struct {
    double variance, bias, bias_variance;
} side_error;

static side_error error_of(const pap_side *side, stage step, double pilot, double wide)
{
    pap_arena arena = {0};
    side_error error = {NAN, NAN, NAN};
    const pap_local_fit near = pap_local_fit_of(&arena, side, step.order, pilot);
    const pap_local_fit far = pap_local_fit_of(&arena, side, step.order + 1, wide);
    if (near.singular || far.singular)
        goto done;
    const size_t rows = near.rows > far.rows ? near.rows : far.rows;
    const double *weights = pap_local_weights(&arena, &near, step.power, near.rows);
    const double *next = pap_local_weights(&arena, &far, step.order + 1, far.rows);
    pap_net_values net;
    pap_local_adjust(&arena, &near, &rows, 1, &net);
    if (net.takeup)
        pap_net_linearise(&net, rows, pap_weighted_sum(weights, net.y, near.rows),
                          pap_weighted_sum(weights, net.takeup, near.rows));
    double exposure = 0;
    for (size_t i = 0; i < near.rows; i++) {
        double term = weights[i];
        for (size_t k = 0; k <= step.order; k++)
            term *= side->x[i] / pilot;
        exposure += term;
    }
    for (size_t k = 0; k < step.power; k++)
        exposure *= pilot;
    error = (side_error){pap_local_variance(&near, weights, net.y, near.rows),
                         exposure * pap_weighted_sum(next, net.y, far.rows),
                         step.regularised ? 3 * exposure * exposure *
                                                pap_local_variance(&far, next, net.y, far.rows)
                                          : 0};
done:
    pap_arena_free(&arena);
    return error;
}

static double farthest(const pap_side *side)
{
    return fabs(side->x[side->rows - 1]);
}

/* NaN stays NaN. */
static double capped(const pap_side sides[PAP_SIDES], double bandwidth)
{
    const double most = fmax(farthest(&sides[PAP_LEFT]), farthest(&sides[PAP_RIGHT]));
    return bandwidth > most ? most : bandwidth;
}

static double next_bandwidth(const pap_side sides[PAP_SIDES], stage step, double pilot,
                             double wide_left, double wide_right)
{
    const side_error left = error_of(&sides[PAP_LEFT], step, pilot, wide_left);
    const side_error right = error_of(&sides[PAP_RIGHT], step, pilot, wide_right);
    const double bias = right.bias - left.bias, odd = (double)(2 * step.power + 1);
    const double ratio = odd * pap_pow(pilot, odd) * (left.variance + right.variance) /
                         (2 * (double)(step.order + 1 - step.power) *
                          (bias * bias + left.bias_variance + right.bias_variance));
    return capped(sides, pap_pow(ratio, 1 / (double)(2 * step.order + 3)));
}

static double ranked(const pap_side sides[PAP_SIDES], size_t rank)
{
    const size_t left = sides[PAP_LEFT].rows;
    return rank < left ? sides[PAP_LEFT].x[left - 1 - rank] : sides[PAP_RIGHT].x[rank - left];
}

/* R's type 2, which averages at a step. */
static double quartile(const pap_side sides[PAP_SIDES], size_t which)
{
    const size_t quarters = which * (sides[PAP_LEFT].rows + sides[PAP_RIGHT].rows);
    return quarters % 4 ? ranked(sides, quarters / 4)
                        : (ranked(sides, quarters / 4 - 1) + ranked(sides, quarters / 4)) / 2;
}

static double spread(const pap_side sides[PAP_SIDES])
{
    const size_t rows = sides[PAP_LEFT].rows + sides[PAP_RIGHT].rows;
    double mean = 0, squares = 0;
    for (size_t i = 0; i < rows; i++)
        mean += ranked(sides, i);
    mean /= (double)rows;
    for (size_t i = 0; i < rows; i++)
        squares += (ranked(sides, i) - mean) * (ranked(sides, i) - mean);
    return fmin(sqrt(squares / (double)(rows - 1)),
                (quartile(sides, 3) - quartile(sides, 1)) / 1.349);
}

/* Also raises `reach` to take in ten of them. */
static size_t distinct_values(const pap_side *side, double *reach)
{
    enum { ENOUGH = 10 };
    size_t count = 0;
    for (size_t i = 0; i < side->rows; i++)
        if ((!i || side->running[i] != side->running[i - 1]) && ++count <= ENOUGH)
            *reach = fmax(*reach, fabs(side->x[i]) + 1e-8);
    return count;
}

static bool takeup_varies(const pap_side *side)
{
    for (size_t i = 1; side->takeup && i < side->rows; i++)
        if (side->takeup[i] != *side->takeup)
            return true;
    return false;
}

pap_bandwidths pap_bandwidths_optimal(const pap_side given[PAP_SIDES])
{
    pap_side sides[PAP_SIDES] = {given[PAP_LEFT], given[PAP_RIGHT]};
    if (!takeup_varies(&sides[PAP_LEFT]) || !takeup_varies(&sides[PAP_RIGHT]))
        sides[PAP_LEFT].takeup = sides[PAP_RIGHT].takeup = NULL;
    double reach = 0, distinct = 0;
    bool mass_points = false;
    for (size_t s = 0; s < PAP_SIDES; s++) {
        const size_t count = distinct_values(&sides[s], &reach);
        mass_points = mass_points || 5 * count <= 4 * sides[s].rows;
        distinct += (double)count;
    }
    const double least = mass_points ? reach : 0;
    const double pilot =
        fmax(least, capped(sides, 2.576 * spread(sides) * pap_pow(distinct, -0.2)));
    double widest = next_bandwidth(sides, (stage){3, 3, false}, pilot, farthest(&sides[PAP_LEFT]),
                                   farthest(&sides[PAP_RIGHT]));
    widest = widest < least ? least : widest;
    const double bias = next_bandwidth(sides, (stage){2, 2, true}, pilot, widest, widest);
    return (pap_bandwidths){next_bandwidth(sides, (stage){1, 0, true}, pilot, bias, bias), bias};
}
