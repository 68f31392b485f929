/* P(max > c) is the sum over j of P(X_j > c, and X_j is the largest). Given the residuals of the
 * others on X_j, it is the largest when it exceeds a threshold, so that term is a normal tail:
 * exact however far out c is. Only the residuals are integrated, over Sobol points. */
#include "estimators/numeric/multinormal.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_qrng.h>
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/random.h"
#include "estimators/numeric/cells.h"
#include "estimators/numeric/maxima.h"
#include "estimators/numeric/student.h"

/* Fills the Cholesky factor of the shrunken matrix, if it has one. */
static bool factor(const double *correlation, size_t n, double *lower)
{
    for (size_t i = 0; i < n * n; i++)
        lower[i] = i / n == i % n ? correlation[i] : PAP_SHRINK * correlation[i];
    return pap_cholesky_lower(lower, n);
}

bool pap_multinormal_possible(const double *correlation, size_t count)
{
    double *lower = pap_alloc(count * count, sizeof *lower);
    const bool possible = factor(correlation, count, lower);
    free(lower);
    return possible;
}

/* Independent normals: Sobol's points under a fixed digital shift, and past the dimensions that
 * GSL has, a fixed random stream. */
static void spread(size_t n, size_t points, double *out)
{
    enum { SOBOL_DIMENSIONS = 40 };
    const size_t even = n < SOBOL_DIMENSIONS ? n : SOBOL_DIMENSIONS;
    gsl_qrng *sobol = gsl_qrng_alloc(gsl_qrng_sobol, (unsigned)even);
    if (!sobol)
        pap_memory_exhausted();
    pap_random random;
    pap_random_start(&random, &(pap_digest){{0}}, 0);
    uint32_t shift[SOBOL_DIMENSIONS];
    double point[SOBOL_DIMENSIONS] = {0};
    for (size_t i = 0; i < even; i++)
        shift[i] = pap_random_word(&random);
    for (size_t d = 0; d < points; d++) {
        for (size_t i = 0; i < n; i++) {
            const uint32_t word =
                i < even ? (uint32_t)(point[i] * 0x1p32) ^ shift[i] : pap_random_word(&random);
            out[d * n + i] = gsl_cdf_ugaussian_Pinv((word + 0.5) * 0x1p-32);
        }
        gsl_qrng_get(sobol, point);
    }
    gsl_qrng_free(sobol);
}

size_t pap_multinormal_points(size_t count)
{
    return count <= 3 ? 4096 : count <= 64 ? 16384 : count <= 256 ? 4096 : 1024;
}

double *pap_multinormal_draws(const pap_multinormal *normal, size_t points)
{
    const size_t n = normal->count;
    double *draws = pap_alloc(points * n, sizeof *draws),
           *lower = pap_alloc(n * n + n, sizeof *lower);
    factor(normal->correlation, n, lower);
    spread(n, points, draws);
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < i; j++)
            lower[j * n + i] = lower[i * n + j];
    PAP_KERNEL_CHOOSE(pap_rows_times_upper)(lower, n, draws, points, lower + n * n);
    free(lower);
    return draws;
}

typedef struct {
    const pap_multinormal *normal;
    size_t points;
    double *draws;
    size_t used;          /* the variables that compete: the first so many */
    double *handicap;     /* each competes by its value less this */
    double *cuts, *tails; /* for each step, a cut and its upper tail */
    double *out;          /* a row for each variable */
    pap_arena arena;
} contest;

static contest contest_new(const pap_multinormal *normal)
{
    const size_t n = normal->count;
    enum { ROUGH_POINTS = 256 };
    contest c = {.normal = normal,
                 .used = n,
                 .points = normal->rough ? ROUGH_POINTS : pap_multinormal_points(n)};
    c.draws = pap_multinormal_draws(normal, c.points);
    c.handicap = PAP_NEW(&c.arena, double, n);
    c.cuts = PAP_NEW(&c.arena, double, n);
    c.tails = PAP_NEW(&c.arena, double, n);
    return c;
}

static void contest_free(contest *c)
{
    free(c->draws);
    pap_arena_free(&c->arena);
}

static bool two_sided(const pap_multinormal *normal, size_t i)
{
    return !normal->two_sided || normal->two_sided[i];
}

/* What variable j faces in one rival. */
typedef struct {
    double r, lead;
    double above, below; /* 1 / (1 - r), and 1 / (1 + r) if the rival is two-sided */
} rival;

static rival *rivals_of(const contest *c, size_t j)
{
    rival *rivals = pap_alloc(c->used, sizeof *rivals);
    for (size_t i = 0; i < c->used; i++) {
        const double r = PAP_SHRINK * c->normal->correlation[j * c->normal->count + i];
        rivals[i] = (rival){r, c->handicap[j] - c->handicap[i], 1 / (1 - r),
                            two_sided(c->normal, i) ? 1 / (1 + r) : 0};
    }
    return rivals;
}

/* Raises `least` to the value from which X_j = t beats the rival, which is residual + r t. */
static double to_beat(const rival *other, double residual, double least)
{
    const double above = (residual + other->lead) * other->above;
    const double below = other->below > 0 ? (other->lead - residual) * other->below : above;
    const double needed = above > below ? above : below;
    return needed > least ? needed : least;
}

/* The case of -X_j is that of X_j with its correlations negated. */
static size_t sides_of(const contest *c, size_t j)
{
    return two_sided(c->normal, j) ? 2 : 1;
}

static void mirror(rival *rivals, size_t count)
{
    for (rival *other = rivals; other < rivals + count; other++)
        *other = (rival){-other->r, other->lead, 1 / (1 + other->r),
                         other->below > 0 ? other->above : 0};
}

/* For each step k from j on, the sum over draws of the chance that j is the largest of the first
 * k + 1, and beyond that step's cut. */
static void sum_steps(void *context, size_t j)
{
    const contest *c = context;
    const size_t n = c->normal->count;
    rival *rivals = rivals_of(c, j);
    for (size_t side = 0; side < sides_of(c, j); side++, mirror(rivals, c->used))
        for (const double *x = c->draws; x < c->draws + c->points * n; x += n) {
            const double own = side ? -x[j] : x[j];
            double least = two_sided(c->normal, j) ? 0 : -INFINITY, known = NAN, tail = 0;
            for (size_t k = 0; k < c->used; k++) {
                if (k != j)
                    least = to_beat(&rivals[k], x[k] - rivals[k].r * own, least);
                if (k < j)
                    continue;
                if (least > c->cuts[k] && least != known) {
                    known = least;
                    tail = pap_normal_tail(least);
                }
                c->out[j * n + k] += least > c->cuts[k] ? tail : c->tails[k];
            }
        }
    free(rivals);
}

/* For each draw and side, the chance that j is the largest of all. */
static void list_wins(void *context, size_t j)
{
    const contest *c = context;
    const size_t n = c->normal->count;
    rival *rivals = rivals_of(c, j);
    double *out = c->out + j * 2 * c->points;
    for (size_t side = 0; side < sides_of(c, j); side++, mirror(rivals, c->used))
        for (const double *x = c->draws; x < c->draws + c->points * n; x += n) {
            const double own = side ? -x[j] : x[j];
            double least = two_sided(c->normal, j) ? 0 : -INFINITY;
            for (size_t k = 0; k < c->used; k++)
                if (k != j)
                    least = to_beat(&rivals[k], x[k] - rivals[k].r * own, least);
            *out++ = pap_normal_tail(least);
        }
    free(rivals);
}

static double cut_for(const pap_multinormal *normal, size_t i, double p)
{
    return pap_normal_score(p, two_sided(normal, i) ? PAP_TWO_SIDED : PAP_GREATER, 1);
}

/* With variables of one kind, all have the same cut at each step, so one pass serves all steps. */
static void least_p_alike(contest *c, const double *p, double *chances)
{
    const size_t n = c->used;
    c->out = PAP_NEW(&c->arena, double, n *n);
    for (size_t k = 0; k < n; k++) {
        c->cuts[k] = cut_for(c->normal, k, p[k]);
        c->tails[k] = pap_normal_tail(c->cuts[k]);
    }
    pap_pool_run(c->normal->pool, n, sum_steps, c);
    for (size_t i = 0; i < n * n; i++)
        chances[i % n] += c->out[i];
}

/* Otherwise they compete by their distance past their own cuts, which change with the step. */
static void least_p_mixed(contest *c, const double *p, double *chances)
{
    const size_t n = c->used;
    c->out = PAP_NEW(&c->arena, double, n * 2 * c->points);
    for (size_t k = 0; k < n; k++) {
        c->used = k + 1;
        for (size_t j = 0; j <= k; j++)
            c->handicap[j] = cut_for(c->normal, j, p[k]);
        pap_pool_run(c->normal->pool, c->used, list_wins, c);
        for (size_t j = 0; j <= k; j++) {
            const double tail = pap_normal_tail(c->handicap[j]);
            for (size_t d = 0; d < sides_of(c, j) * c->points; d++)
                chances[k] += fmin(tail, c->out[j * 2 * c->points + d]);
        }
    }
}

void pap_multinormal_least_p(const pap_multinormal *normal, const double *p, double *chances)
{
    bool mixed = false;
    for (size_t k = 0; k < normal->count; k++) {
        mixed |= two_sided(normal, k) != two_sided(normal, 0);
        chances[k] = 0;
    }
    contest c = contest_new(normal);
    (mixed ? least_p_mixed : least_p_alike)(&c, p, chances);
    for (size_t k = 0; k < normal->count; k++)
        chances[k] =
            fmin(fmax(chances[k] / (double)c.points, p[k]), fmin(1, (double)(k + 1) * p[k]));
    contest_free(&c);
}
