/* No number of draws can show a chance of one in a million quickly, so Chernoff's bound on the
 * permutation distribution comes first. Draws then settle a case that the bound leaves near the
 * level. */
#include "verifier/sample/gap.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "estimators/redraw/engine.h"

enum {
    NARROW = 2,          /* standard deviations, within which a gap is not looked into */
    SMALL_BLOCK = 200,   /* its moments are exact; a larger one's are a saddlepoint's, to 1 in n */
    SLACK = 30,          /* the most by which the bound is taken to exceed the chance */
    HITS = 50,           /* draws expected to reach a gap whose chance is the level */
    MOST_WORK = 50000000 /* draws times clusters */
};

/* An observational study's clusters may hold both arms; its rows are then compared one by one. */
static pap_layout layout_to_draw(pap_arena *arena, const pap_layout *layout, const double *d)
{
    unsigned char *seen = PAP_NEW(arena, unsigned char, layout->clusters);
    bool mixed = false;
    for (size_t row = 0; layout->clusters < layout->rows && !mixed && row < layout->rows; row++)
        mixed = !isnan(d[row]) && (seen[layout->cluster[row]] |= d[row] != 0 ? 2 : 1) == 3;
    if (!mixed)
        return *layout;
    uint32_t *own = PAP_NEW(arena, uint32_t, layout->rows);
    for (uint32_t row = 0; row < layout->rows; row++)
        own[row] = row;
    return (pap_layout){.rows = layout->rows,
                        .clusters = layout->rows,
                        .blocks = layout->blocks,
                        .cluster = own,
                        .cluster_block = layout->block};
}

pap_two_arms pap_two_arms_take(pap_arena *arena, const pap_layout *layout, const double *d,
                               const bool *chosen)
{
    const pap_layout drawn = layout_to_draw(arena, layout, d);
    pap_two_arms two = {.rows = PAP_NEW(arena, uint32_t, drawn.rows),
                        .values = PAP_NEW(arena, double, drawn.rows),
                        .cluster = drawn.cluster,
                        .block = drawn.cluster_block,
                        .clusters = drawn.clusters,
                        .arms = PAP_NEW(arena, unsigned char, drawn.clusters),
                        .sizes = PAP_NEW(arena, double, drawn.clusters),
                        .centred = PAP_NEW(arena, double, drawn.clusters)};
    for (uint32_t row = 0; row < drawn.rows; row++)
        if (chosen[row] && !isnan(d[row])) {
            two.rows[two.count++] = row;
            two.arms[drawn.cluster[row]] = d[row] != 0 ? PAP_ARM_TREATED : PAP_ARM_CONTROL;
            two.sizes[drawn.cluster[row]]++;
        }
    two.redraw = pap_redraw_of_arms(arena, &drawn, two.arms);
    return two;
}

/* The treated clusters' total, once each cluster's mean is centred in its block. */
typedef struct {
    double excess, variance;
    double weight, spread; /* for its width */
    double largest;        /* square of one cluster */
} total;

static total centre(const pap_two_arms *two)
{
    const pap_redraw *redraw = &two->redraw;
    double *x = two->centred;
    memset(x, 0, two->clusters * sizeof *x);
    /* From the first value, so that a constant is exactly zero and leaves no rounding to test. */
    for (size_t i = 0; i < two->count; i++)
        x[two->cluster[two->rows[i]]] += two->values[i] - two->values[0];
    total all = {0};
    for (size_t b = 0; b < redraw->blocks; b++) {
        const uint32_t *first = redraw->members + redraw->starts[b];
        const uint32_t *end = redraw->members + redraw->starts[b + 1];
        const double n = (double)(end - first), m = redraw->treated[b];
        const bool both = m > 0 && m < n;
        double sum = 0, squares = 0;
        for (const uint32_t *c = first; c < end; c++)
            sum += x[*c] /= two->sizes[*c];
        const double mean = both ? sum / n : 0;
        for (const uint32_t *c = first; c < end; c++) {
            x[*c] = both && fabs(x[*c] - mean) > 1e-9 * fabs(mean) ? x[*c] - mean : 0;
            all.excess += (two->arms[*c] == PAP_ARM_TREATED) * x[*c];
            squares += x[*c] * x[*c];
            all.largest = x[*c] * x[*c] > all.largest ? x[*c] * x[*c] : all.largest;
        }
        if (both) {
            all.variance += m * (n - m) / n * squares / (n - 1);
            all.weight += m * (n - m) / n;
            all.spread += m * (n - m) / n * squares / n;
        }
    }
    return all;
}

/* log E exp(t × the total of m of these n), by the mean product over the subsets of each size. */
static double small_block_moment(const double *x, const uint32_t *members, size_t n, size_t m,
                                 double t)
{
    double means[SMALL_BLOCK + 1] = {1};
    for (size_t j = 1; j <= n; j++) {
        const double factor = exp(t * x[members[j - 1]]);
        for (size_t k = j < m ? j : m; k > 0; k--)
            means[k] = ((double)k * factor * means[k - 1] + (double)(j - k) * means[k]) / (double)j;
    }
    return log(means[m]);
}

/* The same from independent draws whose log odds are u + t x, with u such that m are expected. */
static double large_block_moment(const double *x, const uint32_t *members, size_t n, size_t m,
                                 double t)
{
    const double share = (double)m / (double)n, start = log(share / (1 - share));
    double u = start;
    for (int step = 0; step < 100; step++) {
        double expected = 0, variance = 0, logs = 0;
        for (size_t j = 0, end = 0; j < n; j = end) { /* a run of equal values at a time */
            while (++end < n && x[members[end]] == x[members[j]])
                continue;
            const double odds = u + t * x[members[j]], small = exp(-fabs(odds));
            const double p = (odds > 0 ? 1 : small) / (1 + small), run = (double)(end - j);
            expected += run * p;
            variance += run * p * (1 - p);
            logs += run * (fmax(odds, 0) + log1p(small));
        }
        if (fabs((double)m - expected) < 1e-3)
            return logs + (double)n * log1p(-share) - (u - start) * (double)m +
                   log((double)m * (1 - share) / variance) / 2;
        u += fmax(-2, fmin(2, ((double)m - expected) / variance));
    }
    return INFINITY;
}

/* The logarithm of the bound that `t` gives on the chance of a total beyond `excess`. */
static double log_bound(const pap_two_arms *two, double excess, double t)
{
    const pap_redraw *redraw = &two->redraw;
    double sum = -t * excess;
    for (size_t b = 0; b < redraw->blocks; b++) {
        const size_t n = redraw->starts[b + 1] - redraw->starts[b], m = redraw->treated[b];
        if (m > 0 && m < n)
            sum += (n <= SMALL_BLOCK ? small_block_moment : large_block_moment)(
                two->centred, redraw->members + redraw->starts[b], n, m, t);
    }
    return sum;
}

/* Every t gives a bound. The search starts from the best one for a normal total. */
static double chernoff(const pap_two_arms *two, total all)
{
    enum { FAR = 12 }; /* standard deviations: no verdict needs more */
    const double sd = sqrt(all.variance), z = fmax(-FAR, fmin(FAR, all.excess / sd));
    double best = fmin(0, log_bound(two, all.excess, z / sd));
    for (int upward = 1; fabs(z) < FAR && upward >= 0; upward--) {
        double t = z / sd;
        for (int step = 0; step < 10; step++) {
            t *= upward ? 1.25 : 0.8;
            const double next = log_bound(two, all.excess, t);
            if (!(next < best))
                break;
            best = next;
        }
    }
    return fmin(1, 2 * exp(best));
}

typedef struct {
    const pap_two_arms *two;
    double sign;
} drawing;

static void measure(const void *context, const pap_draw *draw, pap_arena *arena, void **room,
                    double *statistics)
{
    (void)arena;
    (void)room;
    const drawing *job = context;
    const pap_redraw *redraw = &job->two->redraw;
    double sum = 0;
    for (size_t b = 0; b < redraw->blocks; b++)
        for (size_t i = 0; i < draw->treated[b]; i++)
            sum += job->two->centred[draw->order[redraw->starts[b] + i]];
    *statistics = job->sign * sum;
}

static double by_draws(const pap_two_arms *two, total all, size_t draws)
{
    const double observed = fabs(all.excess), rounding = 1e-9 * observed;
    pap_tally tally = {0};
    pap_redraw_tally(&(pap_redrawing){.redraw = &two->redraw,
                                      .sampling = PAP_SAMPLING_SHUFFLE,
                                      .count = 1,
                                      .observed = &observed,
                                      .rounding = &rounding,
                                      .measure = measure,
                                      .context = &(drawing){two, all.excess > 0 ? 1 : -1}},
                     0, draws, &tally);
    return 2 * (double)(tally.beyond + tally.tied + 1) / (double)(draws + 1);
}

pap_gap pap_gap_measure(const pap_two_arms *two, double level)
{
    const total all = centre(two);
    if (!(all.variance > 0))
        return (pap_gap){1, 0};
    pap_gap gap = {1, fabs(all.excess) / sqrt(all.weight * all.spread)};
    /* A total of many small parts is near normal, and then this far is near the root of `level`. */
    const double far = all.largest < all.variance / 400 ? -log(level) : 0;
    if (all.excess * all.excess < fmax(NARROW * NARROW, far) * all.variance)
        return gap;
    gap.chance = chernoff(two, all);
    const double draws = 2 * HITS / level;
    if (gap.chance >= level && gap.chance < SLACK * level &&
        draws * two->redraw.starts[two->redraw.blocks] <= MOST_WORK) {
        gap.chance = fmin(gap.chance, by_draws(two, all, (size_t)draws));
    } else if (gap.chance >= level && gap.chance < SLACK * level &&
               two->redraw.starts[two->redraw.blocks] > SMALL_BLOCK) {
        /* Too many clusters to draw, and enough for Mills's ratio to take up the bound's slack. */
        gap.chance /= sqrt(-4 * M_PI * log(gap.chance / 2));
    }
    return gap;
}

bool pap_gap_may_be_wide(const pap_two_arms *two, const uint32_t *ones, size_t count)
{
    const pap_redraw *redraw = &two->redraw;
    struct {
        double sum, treated_sum, squares;
    } *blocks = pap_alloc(redraw->blocks, sizeof *blocks);
    double *x = two->centred, excess = 0, variance = 0;
    for (size_t i = 0; i < count; i++)
        x[two->cluster[two->rows[ones[i]]]] = 0;
    for (size_t i = 0; i < count; i++)
        x[two->cluster[two->rows[ones[i]]]]++;
    for (size_t i = 0; i < count; i++) {
        const uint32_t c = two->cluster[two->rows[ones[i]]];
        const double mean = x[c] / two->sizes[c];
        blocks[two->block[c]].sum += mean;
        blocks[two->block[c]].treated_sum += (two->arms[c] == PAP_ARM_TREATED) * mean;
        blocks[two->block[c]].squares += mean * mean;
        x[c] = 0; /* so that the cluster's other rows add nothing */
    }
    for (size_t b = 0; b < redraw->blocks; b++) {
        const double n = redraw->starts[b + 1] - redraw->starts[b], m = redraw->treated[b];
        if (m == 0 || m == n)
            continue;
        const double sum = blocks[b].sum;
        excess += blocks[b].treated_sum - m * sum / n;
        variance += m * (n - m) / n * (blocks[b].squares - sum * sum / n) / (n - 1);
    }
    free(blocks);
    return excess != 0 && excess * excess > 0.99 * NARROW * NARROW * variance;
}
