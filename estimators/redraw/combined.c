/* A weighted sum of comparisons, as one comparison of rows' contributions to it. */
#include "estimators/redraw/residuals.h"

#include <math.h>
#include <string.h>

#include "estimators/regression/vector.h"

/* For each row of the layout. */
typedef struct {
    double *contribution; /* to the sum */
    unsigned char *arms;  /* the pap_cluster_arm bits that the parts give it */
    double **factors;     /* for each part that is rebuilt, its outcome's in the contribution */
} summed_rows;

/* With `turned`, the part's control rows count as treated. */
static void add_part(const pap_guard_part *part, bool turned, double *factors, summed_rows *sum)
{
    const pap_guard_data *data = &part->guard->data;
    const pap_layout *layout = data->layout;
    pap_arena arena = {0};
    double *means = PAP_NEW(&arena, double, 2 * layout->blocks), masses[2] = {0};
    pap_guard_totals(data, data->residuals, means, PAP_NEW(&arena, double, layout->clusters));
    for (size_t i = 0; i < data->count; i++)
        if (!isnan(data->d[data->rows[i]]))
            masses[data->d[data->rows[i]] != 0] += data->weights ? data->weights[data->rows[i]] : 1;
    for (size_t i = 0; i < data->count; i++) {
        const uint32_t row = data->rows[i];
        if (isnan(data->d[row]))
            continue;
        const bool treated = data->d[row] != 0;
        const double share = (data->weights ? data->weights[row] : 1) / masses[treated];
        const double factor = (treated ? part->weight : -part->weight) * share;
        sum->contribution[row] += factor * (data->residuals[i] - means[layout->block[row]]);
        if (factors)
            factors[row] = factor;
        sum->arms[row] |= treated != turned ? PAP_ARM_TREATED : PAP_ARM_CONTROL;
    }
    pap_arena_free(&arena);
}

/* The blocks' differences in mean residuals, averaged by their sizes. */
static double blocked_difference(pap_arena *arena, const pap_guard_data *data)
{
    const pap_layout *layout = data->layout;
    double *sums = PAP_NEW(arena, double, 2 * layout->blocks);
    double *counts = PAP_NEW(arena, double, 2 * layout->blocks), total = 0, rows = 0;
    for (size_t i = 0; i < data->count; i++) {
        const size_t cell =
            2 * (size_t)layout->block[data->rows[i]] + (data->d[data->rows[i]] != 0);
        sums[cell] += data->residuals[i];
        counts[cell]++;
    }
    for (size_t cell = 0; cell < 2 * layout->blocks; cell += 2)
        if (counts[cell] > 0 && counts[cell + 1] > 0) {
            const double size = counts[cell] + counts[cell + 1];
            total += size * (sums[cell + 1] / counts[cell + 1] - sums[cell] / counts[cell]);
            rows += size;
        }
    return rows > 0 ? total / rows : 0;
}

/* Whether two parts compare the same arms, or arms that have no row in common, as subgroups do. */
static bool run_parallel(const pap_guard_data *a, const pap_guard_data *b)
{
    bool same = true, apart = true;
    for (size_t row = 0; a->d != b->d && row < a->layout->rows; row++) {
        same = same && (a->d[row] == b->d[row] || (isnan(a->d[row]) && isnan(b->d[row])));
        apart = apart && (isnan(a->d[row]) || isnan(b->d[row]));
    }
    return same || apart;
}

/* Parts of one contrast keep its arms. Otherwise the arms are the rows that raise the sum and those
 * that lower it, and a row that does both, as a shared control does, is left out. */
static summed_rows sum_parts(pap_arena *arena, const pap_guard_part *parts, size_t count)
{
    const size_t rows = parts->guard->data.layout->rows;
    summed_rows sum = {PAP_NEW(arena, double, rows), PAP_NEW(arena, unsigned char, rows),
                       PAP_NEW(arena, double *, count)};
    bool one_contrast = true;
    for (size_t k = 0; k < count; k++)
        one_contrast = one_contrast && run_parallel(&parts[k].guard->data, &parts->guard->data);
    for (size_t k = 0; k < count; k++) {
        sum.factors[k] = parts[k].guard->rebuilds ? PAP_NEW(arena, double, rows) : NULL;
        add_part(&parts[k], !one_contrast && parts[k].weight < 0, sum.factors[k], &sum);
    }
    return sum;
}

/* Keeps the rows that are in one arm. Sets what turns each one's contribution into a residual. */
static void take_arms(pap_arena *arena, const summed_rows *sum, pap_guard_data *data,
                      double *scales)
{
    const size_t all = data->layout->rows;
    double *d = PAP_NEW(arena, double, all), sizes[2] = {0};
    uint32_t *rows = PAP_NEW(arena, uint32_t, all);
    for (uint32_t row = 0; row < all; row++) {
        const bool treated = sum->arms[row] == PAP_ARM_TREATED;
        const bool kept = treated || sum->arms[row] == PAP_ARM_CONTROL;
        d[row] = kept ? (double)treated : NAN;
        sizes[treated] += kept;
        if (kept)
            rows[data->count++] = row;
    }
    for (size_t i = 0; i < data->count; i++)
        scales[rows[i]] = d[rows[i]] != 0 ? sizes[1] : -sizes[0];
    data->d = d;
    data->rows = rows;
}

pap_guard *pap_guard_combine(const pap_guard_part *parts, size_t count, double estimate,
                             const pap_guard_test *test)
{
    for (size_t k = 0; k < count; k++)
        if (!parts[k].guard || parts[k].guard->data.layout != parts->guard->data.layout)
            return NULL;
    const pap_guard_data *first = &parts->guard->data;
    pap_arena arena = {0};
    const summed_rows sum = sum_parts(&arena, parts, count);
    double *residuals = PAP_NEW(&arena, double, first->layout->rows);
    double *scales = PAP_NEW(&arena, double, first->layout->rows);
    pap_guard_data data = {.layout = first->layout,
                           .residuals = residuals,
                           .frame = first->frame,
                           .treatment = first->treatment,
                           .observational = first->observational};
    take_arms(&arena, &sum, &data, scales);
    for (size_t i = 0; i < data.count; i++)
        residuals[i] = sum.contribution[data.rows[i]] * scales[data.rows[i]];
    /* This restores what rows that are left out contribute, and moves the null to the sum's. */
    const double shift = estimate - test->null - blocked_difference(&arena, &data);
    for (size_t i = 0; i < data.count; i++)
        residuals[i] += shift * data.d[data.rows[i]];
    pap_follower *followers = PAP_NEW(&arena, pap_follower, count);
    size_t rebuilds = 0;
    for (size_t k = 0; k < count; k++)
        if (sum.factors[k] && data.frame &&
            strcmp(parts[k].guard->data.treatment, data.treatment) == 0) {
            pap_vectors()->multiply(sum.factors[k], sum.factors[k], scales, data.layout->rows);
            followers[rebuilds++] = (pap_follower){parts[k].guard->data.outcome, sum.factors[k]};
        }
    pap_guard *guard = pap_guard_following(&data, test, followers, rebuilds);
    if (guard)
        guard->inputs = arena;
    else
        pap_arena_free(&arena);
    return guard;
}
