#include "mechanism/selection/ascent.h"

#include <gsl/gsl_linalg.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST = PAP_MAX_PARAMETERS };

typedef struct {
    double cells[MOST][MOST];
} square;

/* In place; false unless the matrix is positive definite. */
static bool invert(square *matrix, size_t n)
{
    gsl_matrix_view view = gsl_matrix_view_array_with_tda(*matrix->cells, n, n, MOST);
    return !gsl_linalg_cholesky_decomp1(&view.matrix) && !gsl_linalg_cholesky_invert(&view.matrix);
}

/* Sets `out` to matrix times vector, and returns its product with the vector. */
static double apply(const square *matrix, const double *vector, size_t n, double *out)
{
    double form = 0;
    for (size_t j = 0; j < n; j++) {
        out[j] = 0;
        for (size_t k = 0; k < n; k++)
            out[j] += matrix->cells[j][k] * vector[k];
        form += out[j] * vector[j];
    }
    return form;
}

/* Evaluates the peak, and guesses the inverse curvature from the scores (Berndt, Hall, Hall and
 * Hausman). The ridge serves where sd or the tails are 0, and so have no score. */
static bool survey(const pap_selection_likelihood *model, pap_peak *peak, double *gradient,
                   square *inverse)
{
    const size_t n = model->free_count;
    double *scores = pap_alloc(model->count * n, sizeof *scores);
    peak->log_likelihood = pap_likelihood_at(model, peak->at, gradient, scores);
    *inverse = (square){0};
    for (const double *row = scores; row < scores + model->count * n; row += n)
        for (size_t j = 0; j < n; j++)
            for (size_t k = 0; k <= j; k++)
                inverse->cells[j][k] += row[j] * row[k];
    free(scores);
    for (size_t j = 0; j < n; j++)
        inverse->cells[j][j] = 1.001 * inverse->cells[j][j] + 1;
    return isfinite(peak->log_likelihood) && invert(inverse, n);
}

/* Broyden, Fletcher, Goldfarb and Shanno's update, for a step over which the gradient fell. */
static void learn(square *inverse, const double *step, const double *fall, size_t n)
{
    double bend = 0, mapped[MOST];
    for (size_t j = 0; j < n; j++)
        bend += step[j] * fall[j];
    const double form = apply(inverse, fall, n, mapped);
    for (size_t j = 0; j < n; j++)
        for (size_t k = 0; k < n; k++)
            inverse->cells[j][k] += bend > 0 ? ((1 + form / bend) * step[j] * step[k] -
                                                step[j] * mapped[k] - mapped[j] * step[k]) /
                                                   bend
                                             : inverse->cells[j][k];
}

/* GSL's BFGS starts from the identity, and so needs several times the evaluations. */
void pap_ascend(const pap_selection_likelihood *model, pap_peak *peak)
{
    enum { MAX_STEPS = 300, MAX_CUTS = 25 };
    const size_t n = model->free_count;
    const double rounding = 1e-14 * (double)model->count;
    double gradient[MOST], step[MOST], next[MOST], rise = INFINITY;
    square inverse;
    bool climbing = survey(model, peak, gradient, &inverse);
    for (int steps = 0; climbing && steps < MAX_STEPS; steps++) {
        rise = apply(&inverse, gradient, n, step);
        if (rise < 1e-11 + rounding)
            break;
        pap_peak trial = *peak;
        climbing = false;
        for (int cuts = 0; !climbing && cuts < MAX_CUTS; cuts++) {
            for (size_t j = 0; j < n; j++)
                trial.at[j] = peak->at[j] + step[j] * pow(0.3, cuts);
            trial.log_likelihood = pap_likelihood_at(model, trial.at, next, NULL);
            climbing = isfinite(trial.log_likelihood) &&
                       trial.log_likelihood > peak->log_likelihood + 1e-4 * pow(0.3, cuts) * rise;
        }
        if (!climbing)
            break;
        for (size_t j = 0; j < n; j++) {
            step[j] = trial.at[j] - peak->at[j];
            gradient[j] -= next[j];
        }
        learn(&inverse, step, gradient, n);
        memcpy(gradient, next, n * sizeof *next);
        *peak = trial;
    }
    peak->reached = fabs(rise) < 1e-7 + 1e3 * rounding;
}

bool pap_peak_errors(const pap_selection_likelihood *model, const pap_peak *peak,
                     const uint32_t *clusters, size_t cluster_count, double *se)
{
    const size_t n = model->free_count;
    const double step = 1e-4;
    square inverse;
    double above[MOST], below[MOST];
    for (size_t j = 0; j < n; j++) {
        pap_peak moved = *peak;
        moved.at[j] = peak->at[j] + step;
        const double high = pap_likelihood_at(model, moved.at, above, NULL);
        moved.at[j] = peak->at[j] - step;
        if (!isfinite(high + pap_likelihood_at(model, moved.at, below, NULL)))
            return false;
        for (size_t k = 0; k < n; k++)
            inverse.cells[j][k] = (below[k] - above[k]) / (2 * step);
    }
    if (!invert(&inverse, n))
        return false;

    double *scores = pap_alloc((model->count + cluster_count) * n, sizeof *scores);
    double *sums = scores + model->count * n, influence[MOST];
    pap_likelihood_at(model, peak->at, above, scores);
    for (size_t i = 0; i < model->count; i++)
        for (size_t j = 0; j < n; j++)
            sums[(clusters ? clusters[i] : i) * n + j] += scores[i * n + j];
    memset(se, 0, n * sizeof *se);
    for (size_t cluster = 0; cluster < cluster_count; cluster++) {
        apply(&inverse, sums + cluster * n, n, influence);
        for (size_t j = 0; j < n; j++)
            se[j] += influence[j] * influence[j];
    }
    free(scores);
    for (size_t j = 0; j < n; j++)
        se[j] = sqrt(se[j] * (double)cluster_count / (double)(cluster_count - 1));
    return true;
}
