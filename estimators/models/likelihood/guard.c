#include "estimators/models/likelihood/guard.h"

#include "estimators/models/formula/groups.h"
#include "estimators/regression/absorb.h"
#include "estimators/regression/correction.h"
#include "estimators/regression/vector.h"

bool pap_likelihood_needs_guard(const pap_model_fit *fit, const pap_term_estimate *estimate)
{
    enum { AMPLE_CLUSTERS = 2000, ROWS_A_COEFFICIENT = 200 };
    const pap_model_sample *sample = fit->sample;
    pap_arena arena = {0};
    const pap_layout layout = pap_model_sample_layout(&arena, sample);
    double *influence = PAP_NEW(&arena, double, sample->n),
           *totals = PAP_NEW(&arena, double, layout.clusters);
    pap_model_type_find(sample->model->type)->influence(fit, estimate->gradients, influence);
    for (size_t i = 0; i < sample->n; i++)
        totals[layout.cluster[i]] += influence[i];
    const double squares = pap_vectors()->dot(totals, totals, layout.clusters);
    const double effective =
        squares * squares / pap_vectors()->dot_squares(totals, totals, layout.clusters);
    pap_arena_free(&arena);
    return !(effective > AMPLE_CLUSTERS && sample->n > ROWS_A_COEFFICIENT * fit->count);
}

/* The term as a piece of the regression; its basis has no rank if the effects are too many for
 * that. */
static pap_piece piece_of(pap_arena *arena, const pap_model_fit *fit,
                          const pap_working_regression *working, const double *gradient)
{
    const size_t n = fit->sample->n, count = fit->matrix->count;
    const double least = 1e-10 * pap_vectors()->sum(working->information, n) / (double)n;
    pap_piece piece = {0};
    if (pap_effects_check(working->effects, working->effect_count, true, &(pap_error){0}) != PAP_OK)
        return piece;
    for (size_t i = 0; i < n; i++)
        working->information[i] = fmax(working->information[i], least);
    piece.basis = pap_basis_of_effects(arena, NULL, n, working->information, working->effects,
                                       working->effect_count, true);
    double **columns = PAP_NEW(arena, double *, count), **map;
    for (size_t j = 0; j < count; j++) {
        columns[j] = pap_basis_take(arena, &piece.basis, working->x[j]);
        pap_basis_absorb(&piece.basis, columns[j], NULL);
    }
    pap_basis_span_mapped(arena, &piece.basis, columns, count, fit->job->services->pool, &map);
    double **vectors = pap_basis_vectors(arena, &piece.basis, 2);
    piece.influence = vectors[0];
    piece.residuals = vectors[1];
    for (size_t k = 0; k < piece.basis.rank; k++)
        pap_vectors()->add_scaled(piece.influence, pap_vectors()->dot(map[k], gradient, count),
                                  piece.basis.columns[k], n);
    for (size_t i = 0; i < n; i++)
        piece.residuals[i] = working->score[i] / piece.basis.root[i];
    return piece;
}

/* The robust variance grows as the regression's does from the plain sandwich to Bell and
 * McCaffrey's. */
static pap_correction correction_of(pap_arena *arena, const pap_model_fit *fit,
                                    const pap_piece *piece, double variance)
{
    const pap_layout layout = pap_model_sample_layout(arena, fit->sample);
    double *totals = PAP_NEW(arena, double, layout.clusters);
    pap_piece_scores(piece, &layout, totals);
    const double clusters = (double)layout.clusters;
    const double plain =
        pap_vectors()->dot(totals, totals, layout.clusters) * clusters / (clusters - 1);
    pap_correction correction = pap_sandwich_correction(
        piece, 1, &layout, PAP_CR1, (pap_spread){plain, clusters - 1}, fit->job->services->pool);
    correction.variance *= variance / plain;
    return isfinite(correction.variance) ? correction : (pap_correction){0};
}

void pap_likelihood_guard(const pap_model_fit *fit, const pap_working_regression *working,
                          const pap_term_estimate *estimate, const pap_guard_test *test,
                          pap_term_guard *out)
{
    const pap_model_sample *sample = fit->sample;
    pap_arena arena = {0};
    const pap_piece piece = piece_of(&arena, fit, working, estimate->gradients);
    const double squares =
        piece.basis.rank ? pap_vectors()->dot(piece.influence, piece.influence, sample->n) : 0;
    if (!piece.basis.rank || !(squares > 0)) {
        out->residuals = NULL;
        pap_arena_free(&arena);
        return;
    }
    if (!fit->covariance)
        out->correction = correction_of(&arena, fit, &piece, estimate->covariance[0]);

    /* The scores, to first order, of the fit under which the term equals the null. */
    for (size_t i = 0; out->residuals && i < sample->n; i++)
        out->residuals[i] = (piece.residuals[i] +
                             (estimate->values[0] - test->null) / squares * piece.influence[i]) *
                            piece.basis.root[i] / (sample->weights ? sample->weights[i] : 1);
    for (size_t i = 0; out->residuals && out->loadings && i < sample->n; i++)
        out->loadings[i] = piece.influence[i] / piece.basis.root[i];
    pap_arena_free(&arena);
}
