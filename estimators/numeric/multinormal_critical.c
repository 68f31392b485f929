/* As in multinormal.c, the chance beyond a cut is the mean over draws of the sum, over variables
 * and signs, of the normal tail at the cut or at what it takes to win, whichever is farther. One
 * count of those in fine bins serves every cut. */
#include "estimators/numeric/multinormal.h"

#include <gsl/gsl_cdf.h>
#include <stdint.h>
#include <stdlib.h>

#include "base/memory.h"
#include "estimators/numeric/cells.h"
#include "estimators/numeric/maxima.h"

enum { TASKS = 4, BINS_IN_ONE = 256, BINS = 16 * BINS_IN_ONE };

typedef struct {
    const pap_multinormal *normal;
    size_t points;
    double *draws, *near, *far;
    uint32_t counts[TASKS][BINS];
} census;

static void count_part(void *context, size_t task)
{
    census *job = context;
    const size_t n = job->normal->count, share = job->points / TASKS;
    double *block = pap_alloc(n * PAP_DRAW_BLOCK, sizeof *block), least[2][PAP_DRAW_BLOCK];
    for (size_t first = task * share; first < (task + 1) * share; first += PAP_DRAW_BLOCK) {
        for (size_t d = 0; d < PAP_DRAW_BLOCK; d++)
            for (size_t k = 0; k < n; k++)
                block[k * PAP_DRAW_BLOCK + d] = job->draws[(first + d) * n + k];
        for (size_t j = 0; j < n; j++) {
            PAP_KERNEL_CHOOSE(pap_least_to_win)
            (block, n, j, job->normal->correlation + j * n, job->near + j * n, job->far + j * n,
             least);
            for (size_t i = 0; i < 2 * PAP_DRAW_BLOCK; i++) {
                const double place = least[i / PAP_DRAW_BLOCK][i % PAP_DRAW_BLOCK] * BINS_IN_ONE;
                job->counts[task][place < BINS ? (size_t)place : BINS - 1]++;
            }
        }
    }
    free(block);
}

/* Walks in from the farthest bin until the cut falls beyond the bin in hand. */
static double cut_with(const census *job, double tail)
{
    const double points = (double)job->points;
    double beyond = 0, within = 2 * points * (double)job->normal->count;
    for (size_t bin = BINS; bin-- > 0;) {
        double count = 0;
        for (size_t task = 0; task < TASKS; task++)
            count += job->counts[task][bin];
        const double chance = pap_normal_tail(((double)bin + 0.5) / BINS_IN_ONE);
        if (count == within || beyond + within * chance > tail * points)
            break;
        beyond += count * chance;
        within -= count;
    }
    return gsl_cdf_ugaussian_Qinv((tail * points - beyond) / within);
}

void pap_multinormal_critical(const pap_multinormal *normal, const double *tails, size_t count,
                              double *cuts)
{
    const size_t n = normal->count;
    if (!normal->correlation) {
        for (size_t i = 0; i < count; i++)
            cuts[i] = gsl_cdf_ugaussian_Qinv(-expm1(log1p(-tails[i]) / (double)n) / 2);
        return;
    }
    census *job = pap_alloc(1, sizeof *job);
    job->normal = normal;
    job->points = pap_multinormal_points(n);
    job->draws = pap_multinormal_draws(normal, job->points);
    job->near = pap_alloc(2 * n * n, sizeof *job->near);
    job->far = job->near + n * n;
    for (size_t i = 0; i < n * n; i++)
        if (i / n != i % n) {
            job->near[i] = 1 / (1 - PAP_SHRINK * normal->correlation[i]);
            job->far[i] = 1 / (1 + PAP_SHRINK * normal->correlation[i]);
        }
    pap_pool_run(normal->pool, TASKS, count_part, job);
    for (size_t i = 0; i < count; i++)
        cuts[i] = cut_with(job, tails[i]);
    free(job->draws);
    free(job->near);
    free(job);
}
