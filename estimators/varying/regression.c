#include "estimators/varying/regression.h"

#include "estimators/models/linear/guard.h"
#include "estimators/models/linear/least_squares.h"
#include "estimators/regression/correction.h"
#include "estimators/regression/vector.h"

pap_score_regression pap_scores_by_group(pap_arena *arena, const pap_effect_scores *scores,
                                         const double *y, const uint32_t *group, size_t groups)
{
    pap_score_regression out = {
        pap_basis_start(arena, scores->later, scores->later_count, NULL, group, groups),
        .estimates = PAP_NEW(arena, double, groups), .count = groups};
    out.residuals = pap_basis_take(arena, &out.basis, y);
    pap_basis_absorb(&out.basis, out.residuals, out.estimates);
    out.factors = pap_basis_vectors(arena, &out.basis, groups);
    for (size_t g = 0; g < groups; g++)
        for (size_t i = 0; i < out.basis.n; i++)
            out.factors[g][i] = pap_basis_group(&out.basis, i) == g ? 1 / out.basis.mass[g] : 0;
    return out;
}

pap_score_regression pap_scores_on(pap_arena *arena, const pap_effect_scores *scores,
                                   const double *x)
{
    const pap_folds *folds = scores->job.folds;
    pap_score_regression out = {pap_basis_start(arena, scores->later, scores->later_count, NULL,
                                                folds->of_row, folds->count),
                                .estimates = PAP_NEW(arena, double, 1)};
    double *within = pap_basis_take(arena, &out.basis, x);
    const double squares = pap_basis_absorb(&out.basis, within, NULL);
    if (!(squares > 0))
        return out;
    out.count = 1;
    out.factors = pap_basis_vectors(arena, &out.basis, 1);
    for (size_t i = 0; i < out.basis.n; i++)
        out.factors[0][i] = within[i] / squares;
    out.residuals = pap_basis_take(arena, &out.basis, scores->values);
    out.estimates[0] = pap_vectors()->dot(out.factors[0], out.residuals, out.basis.n);
    pap_basis_push(arena, &out.basis, within, squares);
    pap_basis_residual(&out.basis, out.residuals, 0);
    return out;
}

static pap_errors default_errors(const pap_layout *layout)
{
    const bool clustered = layout->clusters < layout->rows;
    return (pap_errors){.kind = clustered ? PAP_CR2 : PAP_HC2,
                        .clusters = {{{clustered ? layout->cluster : NULL, layout->clusters}}, 1}};
}

static pap_piece piece_of(pap_arena *arena, const pap_score_regression *regression,
                          const double *gradient)
{
    const pap_piece piece = {regression->basis, PAP_NEW(arena, double, regression->basis.n + 1),
                             regression->residuals};
    for (size_t j = 0; j < regression->count; j++)
        pap_vectors()->add_scaled(piece.influence, gradient[j], regression->factors[j],
                                  piece.basis.n);
    return piece;
}

void pap_score_covariance(const pap_score_regression *regression, const pap_layout *layout,
                          const double *gradients, size_t stride, pap_term_estimate *estimate)
{
    pap_arena arena = {0};
    const pap_errors errors = default_errors(layout);
    pap_piece *pieces = PAP_NEW(&arena, pap_piece, estimate->q);
    for (size_t s = 0; s < estimate->q; s++)
        pieces[s] = piece_of(&arena, regression, gradients + s * stride);
    pap_estimate_by_sandwich(pieces, &errors, estimate);
    pap_arena_free(&arena);
}

void pap_score_influence_add(const pap_score_regression *regression, const double *gradient,
                             double *by_row)
{
    for (size_t j = 0; j < regression->count; j++)
        for (size_t i = 0; gradient[j] != 0 && i < regression->basis.n; i++)
            by_row[i] += gradient[j] * regression->factors[j][i] * regression->residuals[i];
}

pap_spread pap_score_spread(const pap_score_regression *regression, const pap_layout *layout,
                            size_t j)
{
    const pap_piece piece = {regression->basis, regression->factors[j], regression->residuals};
    return pap_sandwich(&piece, 1, layout, default_errors(layout).kind, NULL);
}

void pap_score_guard(const pap_score_regression *regression, const pap_layout *layout,
                     const double *gradient, const pap_term_estimate *estimate, double null,
                     pap_term_guard *out)
{
    pap_arena arena = {0};
    const pap_piece piece = piece_of(&arena, regression, gradient);
    out->correction =
        pap_sandwich_correction(&piece, 1, layout, default_errors(layout).kind,
                                (pap_spread){estimate->covariance[0], estimate->df}, NULL);
    pap_piece_guard(&piece, estimate->values[0] - null, out);
    pap_arena_free(&arena);
}
