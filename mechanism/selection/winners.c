#include "mechanism/selection/winners.h"

#include <gsl/gsl_cdf.h>
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "estimators/numeric/multinormal.h"
#include "estimators/numeric/search.h"

/* A slope or a gap below this, in standard errors, is rounding. */
static const double nothing = 1e-11;

/* How far the chosen estimate could move, in its standard errors, with the same choice made. */
typedef struct {
    double low, high;
} room;

/* The choice needs `gap` + `slope` * move to stay positive. */
static void confine(room *moves, double gap, double slope)
{
    if (slope > nothing)
        moves->low = fmax(moves->low, -gap / slope);
    else if (slope < -nothing)
        moves->high = fmin(moves->high, -gap / slope);
}

static double correlation(const pap_contest *contest, size_t i, size_t j)
{
    return contest->correlation ? contest->correlation[i * contest->count + j] : i == j;
}

static pap_status check(const pap_contest *contest, pap_error *err)
{
    if (!contest->count)
        return pap_fail(err, PAP_EINPUT, "there are no estimates to choose from");
    for (size_t i = 0; i < contest->count; i++)
        if (!isfinite(contest->estimates[i]) || !isfinite(contest->se[i]) || contest->se[i] <= 0)
            return pap_fail(err, PAP_EINPUT,
                            "estimate %zu must be finite, with a positive standard error", i + 1);
    if (contest->correlation && !pap_multinormal_possible(contest->correlation, contest->count))
        return pap_fail(err, PAP_EINPUT,
                        "this covariance is impossible: some mix of the estimates would have a "
                        "negative variance. Check its entries, or give them with more digits");
    return PAP_OK;
}

/* The share of alpha that the hybrid spends on its projection, as the authors advise. */
static const double projected_share = 0.1;

/* `reach` holds the projection's critical values at alpha and at the hybrid's share of it. */
static pap_status infer(room moves, double alpha, const double reach[2], pap_winner *out,
                        pap_error *err)
{
    const double estimate = out->estimate, se = out->se, beta = projected_share * alpha;
    out->usual = pap_uncorrected(estimate, se, alpha);
    out->projection = pap_corrected_in_units((pap_corrected){0, -reach[0], reach[0]}, estimate, se);
    out->tied = fmin(-moves.low, moves.high) <= nothing;
    out->conditional = (pap_corrected){NAN, NAN, NAN};
    out->hybrid = out->projection;
    out->close = true;
    if (!out->tied) {
        const pap_corrected given =
            pap_truncated_invert(&(pap_stretch){moves.low, moves.high, 0}, 1, alpha);
        const pap_corrected within = pap_truncated_invert_within(moves.low, moves.high, reach[1],
                                                                 (alpha - beta) / (1 - beta));
        out->conditional = pap_corrected_in_units(given, estimate, se);
        out->hybrid = pap_corrected_in_units(within, estimate, se);
        out->close = given.high - given.low > 4 * reach[0];
    }
    if (isinf(out->projection.high - out->projection.low) ||
        isinf(out->conditional.high - out->conditional.low))
        return pap_fail(err, PAP_EINPUT, "the intervals overflow. Use smaller units");
    return PAP_OK;
}

pap_status pap_winners(const pap_contest *contest, pap_winner *out, pap_error *err)
{
    const pap_status status = check(contest, err);
    if (status != PAP_OK)
        return status;
    const double *x = contest->estimates, *se = contest->se;
    size_t best = 0;
    for (size_t j = 1; j < contest->count; j++)
        if (x[j] > x[best])
            best = j;
    room moves = {-INFINITY, INFINITY};
    for (size_t j = 0; j < contest->count; j++)
        confine(&moves, (x[best] - x[j]) / se[best],
                1 - correlation(contest, best, j) * se[j] / se[best]);
    *out = (pap_winner){.winner = best, .estimate = x[best], .se = se[best]};
    const pap_multinormal normal = {contest->count, contest->correlation, .pool = contest->pool};
    const double alpha = 1 - contest->level;
    double reach[2];
    pap_multinormal_critical(&normal, (double[]){alpha, projected_share * alpha}, 2, reach);
    return infer(moves, alpha, reach, out, err);
}

bool pap_is_positive(const pap_contest *contest, size_t index, double threshold)
{
    return contest->estimates[index] / contest->se[index] > threshold;
}

/* Fills the mean and its standard error, and `moves`. `loads` has each estimate's weight times its
 * standard error. Returns whether the mean has any error. */
static bool pool_positives(const pap_contest *contest, const double *loads, double threshold,
                           pap_winner *out, room *moves)
{
    const size_t n = contest->count;
    double *shared = pap_alloc(n, sizeof *shared), scale = 0, variance = 0;
    for (size_t i = 0; i < n; i++)
        scale += loads[i];
    for (size_t i = 0; i < n; i++) {
        shared[i] = contest->correlation ? 0 : loads[i] / scale;
        for (size_t j = 0; contest->correlation && j < n; j++)
            shared[i] += correlation(contest, i, j) * loads[j] / scale;
        variance += loads[i] / scale * shared[i];
    }
    out->se = scale * sqrt(variance);
    for (size_t i = 0; i < n; i++) {
        const double side = pap_is_positive(contest, i, threshold) ? 1 : -1;
        confine(moves, side * (contest->estimates[i] / contest->se[i] - threshold),
                side * shared[i] / sqrt(variance));
    }
    free(shared);
    return variance > nothing;
}

static double excess_tail(double reach, void *context)
{
    const double *tail_and_df = context;
    return gsl_cdf_chisq_Q(reach * fabs(reach), tail_and_df[1]) / tail_and_df[0] - 1;
}

/* Scheffe's critical value, which holds for every weighted mean at once. */
static double scheffe_reach(double tail, double df)
{
    return pap_search_falling((gsl_function){excess_tail, (double[]){tail, df}}, sqrt(df));
}

pap_status pap_positives(const pap_contest *contest, const double *weights, double threshold,
                         pap_winner *out, pap_error *err)
{
    const pap_status status = check(contest, err);
    if (status != PAP_OK)
        return status;
    *out = (pap_winner){0};
    double *loads = pap_alloc(contest->count, sizeof *loads), total = 0;
    for (size_t i = 0; i < contest->count; i++)
        if (pap_is_positive(contest, i, threshold)) {
            total += loads[i] = weights ? weights[i] : 1;
            out->winner++;
        }
    for (size_t i = 0; out->winner && i < contest->count; i++) {
        out->estimate += loads[i] / total * contest->estimates[i];
        loads[i] = loads[i] / total * contest->se[i];
    }
    room moves = {-INFINITY, INFINITY};
    const bool pooled = out->winner && pool_positives(contest, loads, threshold, out, &moves);
    free(loads);
    if (!out->winner)
        return pap_fail(err, PAP_EINPUT,
                        "no estimate is above %g standard errors, so there is nothing to average",
                        threshold);
    if (!pooled)
        return pap_fail(err, PAP_EINPUT,
                        "under this covariance the average has no error at all. Check it");

    const double alpha = 1 - contest->level, df = (double)contest->count;
    const double reach[2] = {scheffe_reach(alpha, df), scheffe_reach(projected_share * alpha, df)};
    return infer(moves, alpha, reach, out, err);
}
