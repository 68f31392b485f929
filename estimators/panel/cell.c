#include "estimators/panel/cell.h"

#include <string.h>

#include "estimators/likelihood/glm.h"
#include "estimators/numeric/gram.h"

/* The cell's units: the controls, and then the cohort. */
typedef struct {
    pap_arena arena;
    size_t rows, controls, count;
    uint32_t *units;
    double **x; /* 1, and the covariates about their means */
    double *treated, *change;
} comparison;

static bool is_control(const pap_cohort_cell *cell, double start)
{
    const size_t later = cell->period > cell->base ? cell->period : cell->base;
    return cell->not_yet ? start > cell->panel->times[later] && start != cell->cohort
                         : isinf(start);
}

static void gather(const pap_cohort_cell *cell, comparison *both)
{
    const pap_panel *panel = cell->panel;
    const size_t earlier = cell->period < cell->base ? cell->period : cell->base;
    both->units = PAP_NEW(&both->arena, uint32_t, panel->units);
    for (uint32_t u = 0; u < panel->units; u++)
        if (is_control(cell, panel->start[u]))
            both->units[both->rows++] = u;
    both->controls = both->rows;
    for (uint32_t u = 0; u < panel->units; u++)
        if (panel->start[u] == cell->cohort)
            both->units[both->rows++] = u;
    both->count = 1 + panel->covariates.count;
    both->x = PAP_NEW(&both->arena, double *, both->count);
    for (size_t k = 0; k < both->count; k++) {
        double *x = both->x[k] = PAP_NEW(&both->arena, double, both->rows), sum = 0;
        for (size_t i = 0; i < both->rows; i++)
            sum += x[i] =
                k ? panel->covariates.columns[k - 1][both->units[i] * panel->periods + earlier] : 1;
        for (size_t i = 0; k && i < both->rows; i++)
            x[i] -= sum / (double)both->rows;
    }
    both->treated = PAP_NEW(&both->arena, double, both->rows);
    both->change = PAP_NEW(&both->arena, double, both->rows);
    for (size_t i = 0; i < both->rows; i++) {
        const double *y = panel->y + both->units[i] * panel->periods;
        both->treated[i] = i >= both->controls;
        both->change[i] = y[cell->period] - y[cell->base];
    }
}

/* For each row, x'M s, where s is the sum of x times `values` over the first `rows`. */
static double *project(comparison *both, pap_dense inverse, const double *values, size_t rows)
{
    double *sums = PAP_NEW(&both->arena, double, both->count),
           *out = PAP_NEW(&both->arena, double, both->rows);
    pap_gram_cross((const double *const *)both->x, both->count, &values, 1, rows, &sums);
    for (size_t j = 0; j < both->count; j++) {
        double coefficient = 0;
        for (size_t k = 0; k < both->count; k++)
            coefficient += pap_dense_row(inverse, j)[k] * sums[k];
        for (size_t i = 0; i < both->rows; i++)
            out[i] += coefficient * both->x[j][i];
    }
    return out;
}

/* Each unit's chance of being in the cohort, and the inverse of that logit's information; or NULL.
 */
static const double *propensities(comparison *both, pap_dense *inverse)
{
    double *chance = PAP_NEW(&both->arena, double, both->rows), slope;
    if (both->count == 1) {
        for (size_t i = 0; i < both->rows; i++)
            chance[i] = (double)(both->rows - both->controls) / (double)both->rows;
        *inverse = pap_dense_new(&both->arena, 1, 1); /* equal weights owe nothing to the fit */
        return chance;
    }
    const pap_glm model = {PAP_LOGIT, both->rows, both->count, (const double *const *)both->x,
                           .y = both->treated};
    const pap_glm_fit fit = pap_glm_maximise(&both->arena, &model);
    if (fit.maximum.state != PAP_CONVERGED)
        return NULL;
    pap_glm_predict(&model, fit.maximum.parameters, 0, both->rows, chance);
    for (size_t i = 0; i < both->rows; i++)
        chance[i] = pap_response_mean(PAP_LOGIT, chance[i], &slope);
    *inverse = fit.maximum.covariance;
    return chance;
}

/* 1 / n for the cohort's units, and for the controls less their odds, summing to -1. NULL if a
 * unit has next to no chance of being a control. */
static const double *signed_weights(comparison *both, const double *chance)
{
    const double no_overlap = 0.999, trimmed = 0.995;
    double *weights = PAP_NEW(&both->arena, double, both->rows), odds = 0;
    for (size_t i = 0; i < both->rows; i++) {
        if (chance[i] >= no_overlap)
            return NULL;
        odds += weights[i] =
            i < both->controls && chance[i] < trimmed ? chance[i] / (1 - chance[i]) : 0;
    }
    for (size_t i = 0; i < both->rows; i++)
        weights[i] =
            i < both->controls ? -weights[i] / odds : 1 / (double)(both->rows - both->controls);
    return odds > 0 ? weights : NULL;
}

static const char *compare(comparison *both, double *effect, double *influence)
{
    const pap_dense gram = pap_dense_new(&both->arena, both->count, both->count);
    pap_gram((const double *const *)both->x, both->count, both->controls, NULL, gram.values);
    const pap_inversion regression = pap_dense_invert(&both->arena, gram, 1e-11);
    if (regression.rank < both->count)
        return "a covariate is constant among its controls, or the others determine it";
    pap_dense logit;
    const double *chance = propensities(both, &logit),
                 *weights = chance ? signed_weights(both, chance) : NULL;
    if (!weights)
        return "its units do not overlap with the controls: they are too few, or the covariates "
               "tell them apart";

    double *residuals = project(both, regression.inverse, both->change, both->controls),
           means[2] = {0, 0};
    for (size_t i = 0; i < both->rows; i++) {
        residuals[i] = both->change[i] - residuals[i];
        means[i >= both->controls] += fabs(weights[i]) * residuals[i];
    }
    *effect = means[1] - means[0];
    double *direct = PAP_NEW(&both->arena, double, both->rows);
    for (size_t i = 0; i < both->rows; i++)
        direct[i] = weights[i] * (residuals[i] - means[i >= both->controls]);
    const double *by_regression = project(both, regression.inverse, weights, both->rows);
    const double *by_logit = project(both, logit, direct, both->controls);
    for (size_t i = 0; i < both->rows; i++)
        influence[both->units[i]] = direct[i] -
                                    (1 - both->treated[i]) * residuals[i] * by_regression[i] +
                                    (both->treated[i] - chance[i]) * by_logit[i];
    return NULL;
}

const char *pap_cell_estimate(const pap_cohort_cell *cell, double *effect, double *influence)
{
    comparison both = {0};
    memset(influence, 0, cell->panel->units * sizeof *influence);
    gather(cell, &both);
    const char *cause = compare(&both, effect, influence);
    pap_arena_free(&both.arena);
    return cause;
}
