#include "estimators/redraw/residuals.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "estimators/design/rebuild.h"
#include "estimators/numeric/student.h"

/* How far the draws' p may exceed a fragile method's own. They test different statistics, so the
 * usual tolerance would often replace a p that is right. */
#define FRAGILE_TOLERANCE 1.5

void pap_guard_totals(const pap_guard_data *data, const double *residuals, double *means,
                      double *totals)
{
    const pap_layout *layout = data->layout;
    double *masses = means + layout->blocks;
    memset(means, 0, 2 * layout->blocks * sizeof *means);
    memset(totals, 0, layout->clusters * sizeof *totals);
    for (size_t i = 0; i < data->count;) { /* a run of one block's rows at a time */
        const uint32_t block = layout->block[data->rows[i]];
        double sum = 0, mass = 0;
        for (; i < data->count && layout->block[data->rows[i]] == block; i++) {
            if (isnan(data->d[data->rows[i]]))
                continue;
            const double weight = data->weights ? data->weights[data->rows[i]] : 1;
            sum += weight * residuals[i];
            mass += weight;
        }
        means[block] += sum;
        masses[block] += mass;
    }
    for (size_t block = 0; block < layout->blocks; block++)
        means[block] = masses[block] > 0 ? means[block] / masses[block] : 0;
    for (size_t i = 0; i < data->count; i++) {
        const uint32_t row = data->rows[i];
        if (!isnan(data->d[row]))
            totals[layout->cluster[row]] += (data->weights ? data->weights[row] : 1) *
                                            (residuals[i] - means[layout->block[row]]);
    }
}

/* False if a cluster is in both arms, so that it was not drawn whole. */
static bool find_arms(const pap_guard_data *data, unsigned char *arms)
{
    bool whole = true;
    for (size_t i = 0; i < data->count; i++) {
        const double d = data->d[data->rows[i]];
        unsigned char *arm = &arms[data->layout->cluster[data->rows[i]]];
        *arm |= (unsigned char)((d == 1) * PAP_ARM_TREATED | (d == 0) * PAP_ARM_CONTROL);
        whole &= *arm != (PAP_ARM_TREATED | PAP_ARM_CONTROL);
    }
    return whole;
}

/* Sums over a block's clusters. */
typedef struct {
    double count, treated, treated_sum, squares, cubes, fourths;
} block_moments;

static const block_moments *take_moments(pap_arena *arena, const pap_guard *guard)
{
    /* A comparison would become a branch, which a draw makes unpredictable. */
    static const double is_treated[] = {[PAP_ARM_TREATED] = 1};
    static const double is_in_arm[] = {[PAP_ARM_CONTROL] = 1, [PAP_ARM_TREATED] = 1};
    const pap_layout *layout = guard->data.layout;
    block_moments *blocks = PAP_NEW(arena, block_moments, layout->blocks);
    for (size_t c = 0; c < layout->clusters;) {
        const uint32_t block = layout->cluster_block[c];
        block_moments own = blocks[block];
        for (; c < layout->clusters && layout->cluster_block[c] == block; c++) {
            const double e = guard->totals[c], square = e * e;
            const double treated = is_treated[guard->arms[c]];
            own.count += is_in_arm[guard->arms[c]];
            own.treated += treated;
            own.treated_sum += treated * e;
            own.squares += square;
            own.cubes += square * e;
            own.fourths += square * square;
        }
        blocks[block] = own;
    }
    return blocks;
}

/* Sums over the blocks that have both arms. */
typedef struct {
    double clusters, difference, variance, third;
    double fourth, even_fourth; /* the second, as if a block's residuals were all of one size */
    bool lumpy;                 /* some block has a lone cluster in an arm */
} design_moments;

static design_moments sum_moments(const pap_guard *guard)
{
    pap_arena arena = {0};
    const block_moments *blocks = take_moments(&arena, guard);
    design_moments sum = {0};
    for (const block_moments *b = blocks; b < blocks + guard->data.layout->blocks; b++) {
        if (b->treated == 0 || b->treated == b->count)
            continue;
        const double p = b->treated / b->count, q = 1 - p, pq = p * q;
        /* A block without a variance of its own counts as one cluster towards the error. */
        const bool lone = fmin(b->treated, b->count - b->treated) == 1;
        const double kurtosis = (lone ? 2 : 1) * (p * p * p + q * q * q) / (pq * pq * pq);
        sum.lumpy = sum.lumpy || lone;
        sum.clusters += b->count;
        sum.difference += b->treated_sum / pq;
        sum.variance += b->squares / pq;
        sum.third += b->cubes * (q - p) / (pq * pq);
        sum.fourth += b->fourths * kurtosis;
        sum.even_fourth += b->squares * b->squares / b->count * kurtosis;
    }
    pap_arena_free(&arena);
    return sum;
}

/* A bound on the relative error of Student's tail at t. By Edgeworth's expansion of a studentised
 * sum (Hall 1992, section 2.6), that is about skewness times t^3 / 3, and then terms in t^4 and the
 * clusters' concentration. With many clusters, the part of those that Student's t already has, for
 * normal residuals in equal arms, is taken off. */
static double tail_error(const pap_guard *guard, const design_moments *sum, double t)
{
    enum { MANY_CLUSTERS = 100 };
    const double square = sum->variance * sum->variance, cube = t * t * t;
    const double fourth = sum->fourth / square, even = sum->even_fourth / square;
    const bool smooth = sum->clusters >= MANY_CLUSTERS && !sum->lumpy && !guard->data.fragile;
    const double concentration =
        smooth ? fmin(fabs(fourth - 3 * even), fourth) / 12 + (even - 1 / sum->clusters) / 3
               : fourth / 12 + even / 3;
    return fabs(sum->third) / (sum->variance * sqrt(sum->variance)) * cube / 3 +
           concentration * cube * t;
}

/* Whether the chance of a draw beyond t may be a tenth above Student's. A t beyond a tenth of the
 * level changes no decision, so the bound is taken no further out. One more unit of t divides the
 * tail by 17 or more, so from there a much larger error does no harm. */
static bool draws_may_matter(const pap_guard *guard)
{
    const design_moments sum = sum_moments(guard);
    if (!(sum.variance > 0))
        return false;
    if (guard->rebuilds)
        return true;
    const double furthest = pap_student_critical(fmin(guard->test.level / 10, 0.0025), INFINITY);
    const double t = fabs(sum.difference) / sqrt(sum.variance);
    if (t > furthest + 1 && tail_error(guard, &sum, furthest + 1) < 1)
        return false;
    return !(tail_error(guard, &sum, fmin(t + 1.5, furthest)) < 0.08);
}

static const void *keep(pap_arena *arena, const void *values, size_t count, size_t size)
{
    return memcpy(pap_arena_alloc(arena, count, size), values, count * size);
}

pap_guard *pap_guard_following(const pap_guard_data *data, const pap_guard_test *test,
                               const pap_follower *followers, size_t count)
{
    const pap_layout *layout = data->layout;
    pap_guard *guard = pap_alloc(1, sizeof *guard);
    pap_arena *arena = &guard->arena;
    *guard = (pap_guard){.data = *data, .test = *test, .followers = followers, .rebuilds = count};
    guard->arms = PAP_NEW(arena, unsigned char, layout->clusters);
    guard->totals = PAP_NEW(arena, double, layout->clusters);
    pap_guard_totals(data, data->residuals, PAP_NEW(arena, double, 2 * layout->blocks),
                     guard->totals);
    const bool whole = find_arms(data, guard->arms);
    guard->settled = whole && !draws_may_matter(guard);
    if (!whole || (guard->settled && !data->is_part)) {
        pap_guard_free(guard);
        return NULL;
    }
    const size_t kept = guard->rebuilds || data->is_part ? data->count : 0;
    guard->data.rows = keep(arena, data->rows, kept, sizeof *data->rows);
    guard->data.residuals = keep(arena, data->residuals, kept, sizeof *data->residuals);
    guard->data.count = kept;
    return guard;
}

pap_guard *pap_guard_new(const pap_guard_data *data, const pap_guard_test *test)
{
    const pap_follower own = {data->outcome, NULL};
    const bool follows =
        data->frame && pap_frame_follows(data->frame, data->outcome, data->treatment);
    pap_guard *guard = pap_guard_following(data, test, NULL, follows);
    if (guard && follows)
        guard->followers = keep(&guard->arena, &own, 1, sizeof own);
    return guard;
}

void pap_guard_free(pap_guard *guard)
{
    if (!guard)
        return;
    pap_arena_free(&guard->arena);
    pap_arena_free(&guard->inputs);
    free(guard);
}

/* Where controls predict the treatment, they take part of its effect out of the residuals, so the
 * draws' own p is too large. The finding's is raised by the square of their excess instead, which
 * spares it where the nominal p is nearly right, and reaches theirs where that is far out. */
void pap_guard_apply(const pap_guard *guard, pap_finding *finding)
{
    if (!guard)
        return;
    if (guard->data.fragile && guard->least_p > FRAGILE_TOLERANCE * finding->p)
        pap_guard_raise(finding, &guard->test, guard->own_p, PAP_CAUSE_DRAWS);
    const double p = guard->data.observational
                         ? fmin(guard->p, finding->p * guard->excess * guard->excess)
                         : guard->p;
    pap_guard_raise(finding, &guard->test, p, PAP_CAUSE_DRAWS);
}
