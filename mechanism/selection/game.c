/* The Bayes risk m.R is concave in the prior m, with gradient R. It is maximised over m >= 0 with
 * m.w = 1 by primal-dual Newton steps, where the slack s stands for A w - R. For any m, the value
 * lies between m.R / m.w and the largest R / w. */
#include "mechanism/selection/game.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "mechanism/selection/newton.h"

typedef struct {
    const pap_game *game;
    double *prior, *shift;
    double *slack, *barrier, *risk, *marginal, *moments, *slopes, *factor, *extra, *step, *tilt;
    double value, lower, upper;
} search;

size_t pap_game_stride(size_t atoms)
{
    return (atoms + PAP_NEWTON_BLOCK - 1) / PAP_NEWTON_BLOCK * PAP_NEWTON_BLOCK;
}

/* In four sums, so that each addition need not wait for the last. */
static double dot(const double *a, const double *b, size_t count)
{
    double sums[4] = {0};
    size_t i = 0;
    for (; i + 4 <= count; i += 4)
        for (size_t k = 0; k < 4; k++)
            sums[k] += a[i + k] * b[i + k];
    for (; i < count; i++)
        sums[0] += a[i] * b[i];
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

/* The Bayes rule of the prior, its risks, and the bounds that they give. */
static void respond(search *at)
{
    const pap_game *game = at->game;
    for (size_t q = 0; q < game->cells; q++) {
        const double total = dot(at->prior, game->mass + q * game->stride, game->atoms);
        const double moment = dot(at->prior, at->moments + q * game->stride, game->atoms);
        at->marginal[q] = total;
        at->shift[q] = total > 0 ? moment / total : 0;
    }
    memcpy(at->risk, game->base, game->atoms * sizeof *at->risk);
    PAP_KERNEL_CHOOSE(pap_newton_risk)(game, at->shift, at->marginal, at->risk, at->slopes);
    at->lower = dot(at->prior, at->risk, game->atoms) / dot(at->prior, game->weight, game->atoms);
    at->upper = 0;
    for (size_t i = 0; i < game->atoms; i++)
        at->upper = fmax(at->upper, at->risk[i] / game->weight[i]);
}

static void solve_factored(const search *at, double *x)
{
    const size_t n = at->game->atoms, stride = at->game->stride;
    PAP_KERNEL_CHOOSE(pap_newton_forward)(at->game, at->factor, x);
    for (size_t i = n; i-- > 0;) {
        const double *row = at->factor + i * stride;
        x[i] = (x[i] - dot(row + i + 1, x + i + 1, n - i - 1)) / row[i];
    }
}

static void advance(search *at)
{
    const size_t n = at->game->atoms;
    const double *weight = at->game->weight;
    double *prior = at->prior, *slack = at->slack, *step = at->step, *tilt = at->tilt, total = 0;
    for (size_t i = 0; i < n; i++)
        total += at->barrier[i];
    const double centre = 0.2 * dot(prior, slack, n) / total;
    for (size_t i = 0; i < n; i++) {
        at->extra[i] = slack[i] / prior[i];
        step[i] = at->risk[i] - at->value * weight[i] + centre * at->barrier[i] / prior[i];
        tilt[i] = weight[i];
    }
    PAP_KERNEL_CHOOSE(pap_newton_factor)(at->game, at->slopes, at->extra, at->factor);
    solve_factored(at, step);
    solve_factored(at, tilt);

    const double rise = dot(weight, step, n) / dot(weight, tilt, n);
    double *slack_step = tilt, fall = 0.9;
    for (size_t i = 0; i < n; i++) {
        step[i] -= rise * tilt[i];
        slack_step[i] = (centre * at->barrier[i] - slack[i] * step[i]) / prior[i] - slack[i];
        fall = fmax(fall, fmax(-step[i] / prior[i], -slack_step[i] / slack[i]));
    }
    const double length = 0.9 / fall;
    for (size_t i = 0; i < n; i++) {
        prior[i] += length * step[i];
        slack[i] += length * slack_step[i];
    }
    at->value += length * rise;
}

bool pap_game_solve(const pap_game *game, double *prior, double *shift, double *bound)
{
    enum { MAX_STEPS = 200 };
    pap_arena arena = {0};
    search at = {.game = game, .prior = prior, .shift = shift};
    double **vectors[] = {&at.slack, &at.barrier, &at.risk, &at.extra, &at.step, &at.tilt};
    for (size_t i = 0; i < PAP_COUNT(vectors); i++)
        *vectors[i] = PAP_NEW(&arena, double, game->stride);
    at.marginal = PAP_NEW(&arena, double, game->cells);
    at.slopes = PAP_NEW(&arena, double, game->cells * game->stride);
    at.moments = PAP_NEW(&arena, double, game->cells * game->stride);
    for (size_t i = 0; i < game->cells * game->stride; i++)
        at.moments[i] = game->mass[i] * game->target[i];
    at.factor = PAP_NEW(&arena, double, game->stride * game->stride);

    const double total = dot(game->start, game->weight, game->atoms);
    for (size_t i = 0; i < game->atoms; i++)
        prior[i] = at.barrier[i] = game->start[i] / total;
    respond(&at);
    at.value = 1.1 * at.upper;
    for (size_t i = 0; i < game->atoms; i++)
        at.slack[i] = at.value * game->weight[i] - at.risk[i];
    int step = 0;
    for (; step < MAX_STEPS && at.upper - at.lower > game->tolerance * at.lower; step++) {
        advance(&at);
        respond(&at);
    }
    pap_arena_free(&arena);
    *bound = at.lower;
    return at.upper - at.lower <= 1e-4 * at.lower;
}
