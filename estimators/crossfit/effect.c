#include "estimators/crossfit/effect.h"

#include <stdlib.h>

#include "estimators/inference.h"
#include "estimators/learners/trainer.h"

/* What is taken from each outcome: `phi`, or without it `level`. */
typedef struct {
    const pap_fold_cells *cells;
    const double *y, *phi;
    double level;
    bool pools; /* the variance is at least that which would hold if the arms varied alike */
} residuals;

typedef struct {
    double estimate, variance; /* the variance is n^2 times the estimate's */
    double df;
    double *scores; /* u, for each cluster */
} effect;

/* A group's scores in each arm. */
typedef struct {
    double sum[2], squares[2];
} spread;

static double residual(const residuals *r, uint32_t row)
{
    return r->y[row] - (r->phi ? r->phi[row] : r->level);
}

double pap_effect_score(const pap_fold_cells *cells, uint32_t row, double adjusted)
{
    return pap_arm_weight(cells->d[row], pap_cells_chance(cells, row)) * adjusted;
}

static double score_rows(const residuals *r, double *scores)
{
    const pap_fold_cells *cells = r->cells;
    const pap_sample *summed = &cells->summed;
    double sum = 0;
    for (size_t i = 0; i < summed->count; i++) {
        const uint32_t row = summed->rows[i];
        const double psi = pap_effect_score(cells, row, residual(r, row));
        scores[cells->layout->cluster[row]] += psi;
        sum += psi;
    }
    const double estimate = sum / (double)summed->count;
    for (size_t i = 0; i < summed->count; i++)
        scores[cells->layout->cluster[summed->rows[i]]] -= estimate;
    return estimate;
}

/* S(v): m/(m - 1) times the sum of squared deviations, or a lone value's square. */
static double scatter(const double *values, size_t count)
{
    double sum = 0, squares = 0;
    for (size_t i = 0; i < count; i++)
        sum += values[i];
    const double m = (double)count, mean = count > 1 ? sum / m : 0;
    for (size_t i = 0; i < count; i++)
        squares += (values[i] - mean) * (values[i] - mean);
    return count > 1 ? squares * m / (m - 1) : squares;
}

static uint32_t group_of(const pap_fold_cells *cells, size_t cluster)
{
    return cells->two_fold ? cells->layout->cluster_block[cluster] : cells->of_cluster[cluster];
}

static spread *spread_groups(const pap_fold_cells *cells, const pap_fold_cell *groups, size_t count,
                             const double *scores)
{
    spread *spreads = pap_alloc(count, sizeof *spreads);
    for (size_t c = 0; c < cells->layout->clusters; c++)
        if (cells->of_cluster[c])
            spreads[group_of(cells, c)].sum[cells->arm[c]] += scores[c];
    for (size_t c = 0; c < cells->layout->clusters; c++)
        if (cells->of_cluster[c]) {
            const uint32_t g = group_of(cells, c), arm = cells->arm[c];
            const double deviation = scores[c] - spreads[g].sum[arm] / groups[g].clusters[arm];
            spreads[g].squares[arm] += deviation * deviation;
        }
    return spreads;
}

static void vary_by_groups(const pap_fold_cells *cells, bool pools, effect *e)
{
    const pap_fold_cell *groups = cells->two_fold ? cells->blocks : cells->cells;
    const size_t count = cells->two_fold ? cells->layout->blocks : cells->cell_count;
    spread *spreads = spread_groups(cells, groups, count, e->scores);
    double *totals = pap_alloc(count, sizeof *totals), separate = 0, pooled = 0;
    size_t small = 0;
    for (size_t g = 0; g < count; g++) {
        const double m0 = groups[g].clusters[0], m1 = groups[g].clusters[1], m = m0 + m1;
        const double *q = spreads[g].squares;
        if (m0 >= 2 && m1 >= 2) {
            separate += m1 / (m1 - 1) * q[1] + m0 / (m0 - 1) * q[0];
            pooled += m / (m - 2) * (m1 / m0 * q[1] + m0 / m1 * q[0]);
            e->df += m - 2;
        } else if (m > 0) {
            totals[small++] = spreads[g].sum[0] + spreads[g].sum[1];
        }
    }
    e->variance = fmax(separate, pools ? pooled : 0) + scatter(totals, small);
    e->df += small ? (double)small - 1 : 0;
    free(spreads);
    free(totals);
}

static void vary_by_draws(const residuals *r, effect *e)
{
    const pap_fold_cells *cells = r->cells;
    const pap_layout *layout = cells->layout;
    const double p = pap_cells_chance(cells, cells->summed.rows[0]);
    double *totals = pap_alloc(layout->clusters, sizeof *totals), under_null = 0;
    for (size_t i = 0; i < cells->summed.count; i++) {
        const uint32_t row = cells->summed.rows[i];
        totals[layout->cluster[row]] += residual(r, row) - e->estimate * (cells->d[row] - 1 + p);
    }
    for (size_t c = 0; c < layout->clusters; c++)
        under_null += totals[c] * totals[c];
    size_t count = 0;
    for (size_t c = 0; c < layout->clusters; c++)
        if (cells->of_cluster[c])
            totals[count++] = e->scores[c];
    e->variance = fmax(scatter(totals, count), r->pools ? under_null / (p * (1 - p)) : 0);
    e->df = (double)count - 1;
    free(totals);
}

static effect effect_of(const residuals *r)
{
    effect e = {.scores = pap_alloc(r->cells->layout->clusters, sizeof *e.scores)};
    e.estimate = score_rows(r, e.scores);
    if (r->cells->known_p)
        vary_by_draws(r, &e);
    else
        vary_by_groups(r->cells, r->pools, &e);
    return e;
}

/* What unequal clusters leave of the degrees of freedom; 0 if an arm has fewer than two. */
static double evenness(const pap_fold_cells *cells)
{
    const uint32_t *sizes = cells->sizes;
    double clusters = 0, squares = 0;
    size_t in_arm[2] = {0};
    for (size_t c = 0; c < cells->layout->clusters; c++) {
        clusters += cells->of_cluster[c] != 0;
        squares += (double)sizes[c] * sizes[c];
        in_arm[cells->arm[c]] += sizes[c] > 0;
    }
    const double n = (double)cells->summed.count;
    return in_arm[0] < 2 || in_arm[1] < 2 ? 0 : n * n / (clusters * squares);
}

/* The variance with nothing predicted: each outcome less the weighted mean of all. */
static double unadjusted_variance(const residuals *r)
{
    const pap_fold_cells *cells = r->cells;
    const double *y = r->y;
    double sum = 0, weight = 0;
    for (size_t i = 0; i < cells->summed.count; i++) {
        const uint32_t row = cells->summed.rows[i];
        const double root = pap_arm_weight(cells->d[row], cells->share[cells->layout->block[row]]);
        sum += root * root * y[row];
        weight += root * root;
    }
    const effect e = effect_of(&(residuals){cells, y, NULL, sum / weight, r->pools});
    free(e.scores);
    return e.variance;
}

static double explained_share(const residuals *r)
{
    const pap_sample *summed = &r->cells->summed;
    double mean = 0, mean_left = 0, total = 0, left = 0;
    for (size_t i = 0; i < summed->count; i++) {
        mean += r->y[summed->rows[i]];
        mean_left += residual(r, summed->rows[i]);
    }
    mean /= (double)summed->count;
    mean_left /= (double)summed->count;
    for (size_t i = 0; i < summed->count; i++) {
        const double y = r->y[summed->rows[i]] - mean, e = residual(r, summed->rows[i]) - mean_left;
        total += y * y;
        left += e * e;
    }
    return 1 - left / total;
}

static void describe(const residuals *r, double variance, pap_fit *fit)
{
    const pap_fold_cells *cells = r->cells;
    json_object_set_new(fit->details, "scheme",
                        json_string(cells->two_fold ? "two_fold" : "one_fold"));
    json_object_set_new(fit->details, "r2", pap_json_number(explained_share(r)));
    if (fit->se > 0)
        json_object_set_new(fit->details, "gain",
                            pap_json_number(1 - variance / unadjusted_variance(r)));
    if (cells->kept.dropped_blocks)
        json_object_set_new(fit->details, "dropped_blocks",
                            json_integer((json_int_t)cells->kept.dropped_blocks));
}

/* `null` is the effect under the null, before it is shrunk. */
static void guard(const pap_job *job, const residuals *r, double null, pap_fit *fit)
{
    const pap_sample *summed = &r->cells->summed;
    double *net = pap_resize(NULL, summed->count, sizeof *net);
    for (size_t i = 0; i < summed->count; i++)
        net[i] = residual(r, summed->rows[i]) - null * r->cells->d[summed->rows[i]];
    pap_job_guard(job, NULL, summed->rows, summed->count, net, fit);
    free(net);
}

void pap_effect_report(const pap_job *job, const pap_fold_cells *cells, const double *phi,
                       pap_fit *fit)
{
    const residuals r = {cells, job->view->y, phi, 0,
                         pap_inference_is_usual(job->hypothesis->model->options)};
    const double shrink = fmin(pap_json_double(job->hypothesis->model->options, "shrink"), 1);
    const double n = (double)cells->summed.count, even = evenness(cells);
    const effect e = effect_of(&r);
    fit->n = cells->summed.count;
    fit->estimate = shrink * e.estimate;
    if (even > 0) {
        fit->se = shrink * sqrt(e.variance) / n;
        fit->df = fmax(1, e.df * even);
    } else {
        json_object_set_new(fit->details, "reason",
                            json_string(cells->layout->clustered
                                            ? "an arm has fewer than two clusters"
                                            : "an arm has fewer than two units"));
    }
    if (job->wants_scores) {
        pap_scores_centre(cells->layout, job->view, &cells->kept,
                          cells->two_fold ? NULL : cells->of_cluster, cells->cell_count, e.scores);
        fit->scores = e.scores;
    } else {
        free(e.scores);
    }
    describe(&r, e.variance, fit);
    if (pap_job_is_redrawn(job))
        guard(job, &r, job->hypothesis->null / shrink, fit);
}
