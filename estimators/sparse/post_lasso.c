/* The plug-in penalty is that of Belloni, Chen, Chernozhukov and Hansen (2012), iterated as R's hdm
 * does. Its clustered loadings are from Belloni, Chernozhukov, Hansen and Kozbur (2016). */
#include "estimators/sparse/post_lasso.h"

#include <stdlib.h>
#include <string.h>

#include "estimators/numeric/student.h"
#include "estimators/regression/vector.h"
#include "estimators/sparse/problem.h"
#include "estimators/sparse/square_root.h"

enum { FIRST_COLUMNS = 5, MOST_PASSES = 15, COLUMNS_FOR_A_TASK = 32 };

typedef struct {
    pap_regressand regressand;
    pap_lasso_data data;
    pap_lasso *lasso;
    double *loadings;
    double total, squares; /* of y, and of the residuals */
    pap_post_lasso *out;
} selection;

static void refit(selection *job)
{
    const pap_candidates *candidates = job->regressand.candidates;
    const size_t width = job->data.count;
    pap_arena arena = {0};
    uint32_t *which = PAP_NEW(&arena, uint32_t, width);
    size_t count = 0;
    for (uint32_t j = 0; j < width; j++)
        if (job->out->chosen[j])
            which[count++] = j;
    pap_candidates_store(candidates, which, count);
    pap_candidates_multiply(candidates, which, count);
    double *gram = PAP_NEW(&arena, double, count *count), *slopes = PAP_NEW(&arena, double, count);
    for (size_t j = 0; j < count; j++) {
        slopes[j] = job->regressand.cross[which[j]];
        for (size_t k = 0; k <= j; k++)
            gram[j * count + k] = candidates->products[which[j]][which[k]];
    }
    const pap_factor factor = pap_factor_gram(&arena, gram, count, count, NULL);
    pap_factor_solve(&factor, slopes, slopes);
    double *coefficients = PAP_NEW(&arena, double, width);
    for (size_t j = 0; j < count; j++)
        coefficients[which[j]] = slopes[j];
    job->squares = pap_lasso_residuals(&job->data, coefficients, job->out->residuals);
    job->out->perfect = job->squares <= PAP_COLLINEAR * job->total;
    pap_arena_free(&arena);
}

/* Takes the solver's selection, and says whether it is another than before and not empty. */
static bool adopt(selection *job)
{
    const double *coefficients = pap_lasso_coefficients(job->lasso);
    bool changed = false, any = false;
    for (size_t j = 0; j < job->data.count; j++) {
        changed = changed || job->out->chosen[j] != (coefficients[j] != 0);
        job->out->chosen[j] = coefficients[j] != 0;
        any = any || job->out->chosen[j];
    }
    refit(job);
    return changed && any;
}

static void choose_most_correlated(selection *job)
{
    const double *cross = job->regressand.cross, *squares = job->regressand.candidates->squares;
    for (int k = 0; k < FIRST_COLUMNS; k++) {
        bool *best = NULL;
        double most = 0;
        for (size_t j = 0; j < job->data.count; j++)
            if (!job->out->chosen[j] && squares[j] > 0 &&
                fabs(cross[j]) / sqrt(squares[j]) > most) {
                most = fabs(cross[j]) / sqrt(squares[j]);
                best = &job->out->chosen[j];
            }
        if (best)
            *best = true;
    }
    refit(job);
}

typedef struct {
    const pap_candidates *candidates;
    size_t width;
    double *residuals, *loadings;
} loading;

static void load_some(void *context, size_t task)
{
    const loading *job = context;
    const pap_candidates *candidates = job->candidates;
    const pap_layout *layout = candidates->model->layout;
    const size_t n = candidates->basis.n, first = task * COLUMNS_FOR_A_TASK;
    double *scores = pap_alloc(layout->clustered ? layout->clusters : 0, sizeof *scores);
    double *room = pap_resize(NULL, n + 1, sizeof *room);
    for (size_t j = first; j < job->width && j < first + COLUMNS_FOR_A_TASK; j++) {
        const pap_piece piece = {candidates->basis, pap_candidates_column(candidates, j, room),
                                 job->residuals};
        double squares;
        if (layout->clustered) {
            memset(scores, 0, layout->clusters * sizeof *scores);
            pap_piece_scores(&piece, layout, scores);
            squares = pap_vectors()->dot(scores, scores, layout->clusters);
        } else {
            squares = pap_vectors()->dot_squares(piece.influence, piece.residuals, n);
        }
        job->loadings[j] = sqrt(squares / (double)n);
    }
    free(room);
    free(scores);
}

void pap_score_loadings(const pap_candidates *candidates, size_t width, double *residuals,
                        double *out)
{
    pap_pool_run(pap_regression_pool(candidates->model, width),
                 (width + COLUMNS_FOR_A_TASK - 1) / COLUMNS_FOR_A_TASK, load_some,
                 &(loading){candidates, width, residuals, out});
}

static void load(selection *job)
{
    pap_score_loadings(job->regressand.candidates, job->data.count, job->out->residuals,
                       job->loadings);
}

double pap_plugin_threshold(const pap_candidates *candidates, size_t width)
{
    double varying = 0;
    for (size_t j = 0; j < width; j++)
        varying += candidates->squares[j] > 0;
    const double chance = 0.1 / log(fmax((double)candidates->clusters, 2));
    return 1.1 * pap_student_critical(chance / (2 * fmax(varying, 1)), INFINITY);
}

static bool plug_in(selection *job)
{
    const double lambda = pap_plugin_threshold(job->regressand.candidates, job->data.count) *
                          sqrt((double)job->data.n);
    choose_most_correlated(job);
    for (int pass = 0; pass < MOST_PASSES && !job->out->perfect; pass++) {
        load(job);
        if (!pap_lasso_solve(job->lasso, pass ? lambda : lambda / 2, job->loadings, 1e-11))
            return false;
        if (pass == 0) /* so that only an empty selection ends the first pass */
            memset(job->out->chosen, 0, job->data.count * sizeof *job->out->chosen);
        if (!adopt(job))
            break;
    }
    return true;
}

/* Loadings are the columns' standard deviations. With clusters, later passes take them from the
 * clustered scores, over the residuals' deviation. */
static bool square_root(selection *job)
{
    const pap_candidates *candidates = job->regressand.candidates;
    const double n = (double)job->data.n,
                 lambda = pap_plugin_threshold(candidates, job->data.count) / sqrt(n);
    for (size_t j = 0; j < job->data.count; j++)
        job->loadings[j] = sqrt(candidates->squares[j] / n);
    for (int pass = 0; pass < MOST_PASSES; pass++) {
        if (!pap_square_root_lasso(job->lasso, &job->data, lambda, job->loadings))
            return false;
        if (!adopt(job) || job->out->perfect || !candidates->model->layout->clustered)
            break;
        load(job);
        for (size_t j = 0; j < job->data.count; j++)
            job->loadings[j] =
                fmax(job->loadings[j] / sqrt(job->squares / n), sqrt(candidates->squares[j] / n));
    }
    return true;
}

static bool cross_validated(selection *job)
{
    pap_sparse_cross_validate(&job->regressand, job->lasso);
    adopt(job);
    return true;
}

pap_status pap_post_lasso_fit(const pap_candidates *candidates, size_t width, const double *y,
                              const char *name, pap_post_lasso *out, pap_error *err)
{
    pap_regression *model = candidates->model;
    const size_t n = candidates->basis.n;
    const double total = pap_vectors()->dot(y, y, n);
    *out = (pap_post_lasso){PAP_NEW(&model->arena, bool, candidates->count),
                            pap_basis_copy(&model->arena, &candidates->basis, y), total == 0};
    if (width == 0 || total == 0)
        return PAP_OK;
    selection job = {.regressand = pap_regressand_of(candidates, width, y),
                     .data = {(const double *const *)candidates->columns, width, y, n},
                     .loadings = PAP_NEW(&model->arena, double, width),
                     .total = total,
                     .out = out};
    job.lasso = pap_sparse_solver(&job.regressand);
    const bool converged = pap_json_is(model->options, "penalty", "cv")     ? cross_validated(&job)
                           : pap_json_is(model->options, "penalty", "sqrt") ? square_root(&job)
                                                                            : plug_in(&job);
    pap_lasso_free(job.lasso);
    if (converged)
        return PAP_OK;
    return pap_fail(err, PAP_EINPUT,
                    "the lasso for \"%s\" did not converge. Remove covariates that nearly repeat "
                    "others, or choose another penalty",
                    name);
}
