/* With Φ = (X'V⁻¹X)⁻¹, P = V⁻¹ − V⁻¹X Φ X'V⁻¹ and σ² the residual variance, or 1 where there is
 * none,
 *
 *     gradient[a]     = (y'P V_a P y / σ² − tr(P V_a)) / 2
 *     expected[a][b]  = tr(P V_a P V_b) / 2
 *     observed[a][b]  = y'P V_a P V_b P y / σ² − expected[a][b]
 *
 * (Harville 1977). The residual variance is profiled out while searching. For inference it is one
 * more parameter, the last, whose V_a is V itself. The unrestricted likelihood has V⁻¹ for P in the
 * traces. */
#include "estimators/mixed/reml.h"

#include <math.h>
#include <string.h>

#include "base/elementary.h"
#include "estimators/mixed/roots.h"
#include "estimators/numeric/gram.h"
#include "estimators/numeric/least_squares.h"
#include "estimators/regression/vector.h"

pap_reml_basis pap_reml_basis_of(pap_arena *arena, const double *const *x, size_t count,
                                 const double *y, const double *root_weight, size_t rows)
{
    const pap_vector_ops *vectors = pap_vectors();
    double **columns = PAP_NEW(arena, double *, count + 1);
    for (size_t j = 0; j <= count; j++) {
        columns[j] = pap_dense_of(arena, j < count ? x[j] : y, 1, rows).values;
        if (root_weight)
            vectors->multiply(columns[j], columns[j], root_weight, rows);
    }
    const pap_dense gram = pap_dense_new(arena, count, count);
    pap_gram((const double *const *)columns, count, rows, NULL, gram.values);
    pap_dense_scale(gram, 1 / (double)rows);
    const pap_factor factor = pap_factor_gram(arena, gram.values, count, count, NULL);
    for (size_t i = 0; i <= factor.rank; i++)
        columns[i] = columns[i < factor.rank ? factor.kept[i] : count];
    vectors->solve(columns, factor.rank, factor.lower, count, 0, rows);

    pap_reml_basis basis = {rows, factor.rank, (const double *const *)columns,
                            pap_dense_invert(arena, gram, PAP_COLLINEAR).whitener,
                            .least_squares = PAP_NEW(arena, double, factor.rank)};
    double *residual = columns[factor.rank];
    const double total = vectors->dot(residual, residual, rows);
    for (size_t i = 0; i < factor.rank; i++) {
        basis.least_squares[i] = vectors->dot(columns[i], residual, rows) / (double)rows;
        vectors->add_scaled(residual, -basis.least_squares[i], columns[i], rows);
    }
    const double left = vectors->dot(residual, residual, rows);
    if (left > 1e-22 * total && rows > factor.rank) {
        basis.residual_sd = sqrt(left / (double)rows);
        vectors->shift_scale(residual, 0, 1 / basis.residual_sd, rows);
    }
    return basis;
}

/* The search, and what its last evaluation found. Squares over B have a row and column for the
 * outcome, which in Φ are zeros. */
typedef struct {
    const pap_reml_basis *basis;
    const pap_covariance_structure *structure;
    pap_arena arena;
    pap_dense phi;
    double restriction; /* how much of Φ the traces take: 1, or 0 if unrestricted */
    double *residual;   /* the coefficients on B that give y − Xβ */
    double variance, df;
    pap_covariance_slopes slopes;
    pap_dense *phi_crosses;   /* Φ times each of the crosses */
    double *traces, *squares; /* tr(P V_a), and y'P V_a P y / σ² */
    pap_dense jacobian;
} search;

static double restricted_likelihood(search *job, const double *roots)
{
    const pap_covariance_structure *structure = job->structure;
    const size_t rank = job->basis->rank;
    const pap_dense cross = pap_dense_new(&job->arena, rank + 1, rank + 1);
    double log_determinant = 0;
    if (!structure->factor(structure->context, roots, &log_determinant, cross))
        return NAN;
    const pap_dense regressors = pap_dense_of(&job->arena, cross.values, rank + 1, rank + 1);
    pap_dense_row(regressors, rank)[rank] = 0;
    const pap_inversion inversion = pap_dense_invert(&job->arena, regressors, 1e-14);
    job->phi = inversion.inverse;
    job->residual = PAP_NEW(&job->arena, double, rank + 1);
    for (size_t j = 0; j < rank; j++)
        job->residual[j] =
            -pap_vectors()->dot(pap_dense_row(job->phi, j), pap_dense_row(cross, rank), rank);
    job->residual[rank] = 1;
    const double squares = pap_dense_between(job->residual, cross, job->residual);
    if (inversion.rank < rank || !(squares > 0))
        return NAN;
    job->variance = structure->relative ? squares / job->df : 1;
    return -(log_determinant + job->restriction * inversion.log_determinant +
             (structure->relative ? job->df * pap_log(squares) : squares)) /
           2;
}

static void differentiate(search *job)
{
    pap_arena *arena = &job->arena;
    const size_t count = job->structure->count, width = job->phi.rows;
    job->slopes =
        (pap_covariance_slopes){PAP_NEW(arena, double, count), PAP_NEW(arena, pap_dense, count),
                                pap_dense_new(arena, count, count)};
    for (size_t a = 0; a < count; a++)
        job->slopes.crosses[a] = pap_dense_new(arena, width, width);
    job->structure->differentiate(job->structure->context, &job->slopes);
    job->phi_crosses = PAP_NEW(arena, pap_dense, count);
    job->traces = PAP_NEW(arena, double, count);
    job->squares = PAP_NEW(arena, double, count);
    for (size_t a = 0; a < count; a++) {
        const pap_dense cross = job->slopes.crosses[a];
        job->phi_crosses[a] = pap_dense_cross(arena, job->phi, cross);
        job->traces[a] =
            job->slopes.traces[a] - job->restriction * pap_dense_inner(job->phi, cross);
        job->squares[a] = pap_dense_between(job->residual, cross, job->residual) / job->variance;
    }
}

/* The information between an entry and the residual variance. */
static double with_variance(const search *job, size_t a, bool observed)
{
    return (observed ? job->squares[a] : job->traces[a]) / 2;
}

/* The information in the blocks' entries, less what estimating the residual variance costs. */
static pap_dense entry_information(search *job, bool observed)
{
    pap_arena *arena = &job->arena;
    const pap_covariance_structure *structure = job->structure;
    const size_t count = structure->count, width = job->phi.rows;
    const pap_dense residual = pap_dense_of(arena, job->residual, 1, width);
    pap_dense_scale(residual, observed ? 1 / sqrt(job->variance) : 0);
    const pap_dense k = pap_dense_cross(arena, residual, residual);
    pap_dense_add(k, job->restriction, job->phi);
    const pap_dense out = pap_dense_new(arena, count, count);
    structure->contract(structure->context, k, out);

    /* The terms in two crosses are tr(Φ M_a Φ M_b) / 2 + r'M_a Φ M_b r = tr(M_a (K − Φ/2) M_b Φ).
     */
    pap_dense_add(k, -job->restriction / 2, job->phi);
    for (size_t a = 0; a < count; a++) {
        const pap_dense left = pap_dense_cross(arena, job->slopes.crosses[a], k);
        for (size_t b = 0; b <= a; b++) {
            double *entry = &pap_dense_row(out, a)[b];
            *entry -= pap_dense_row(job->slopes.pair_traces, a)[b] / 2 +
                      pap_dense_inner(left, job->phi_crosses[b]);
            *entry = observed ? *entry : -*entry;
            if (structure->relative)
                *entry -= with_variance(job, a, observed) * with_variance(job, b, observed) /
                          (job->df / 2);
        }
    }
    pap_gram_mirror(out.values, count);
    return out;
}

static double evaluate(void *context, const double *roots, double needed, double *gradient,
                       pap_dense information)
{
    search *job = context;
    const pap_covariance_structure *structure = job->structure;
    pap_arena_free(&job->arena);
    const double value = restricted_likelihood(job, roots);
    if (!(value >= needed))
        return value;
    differentiate(job);
    double *slope = PAP_NEW(&job->arena, double, structure->count);
    job->jacobian = pap_roots_jacobian(&job->arena, structure->entries, structure->count, roots);
    for (size_t a = 0; a < structure->count; a++) {
        slope[a] = (job->squares[a] - job->traces[a]) / 2;
        pap_vectors()->add_scaled(gradient, slope[a], pap_dense_row(job->jacobian, a),
                                  structure->count);
    }
    const pap_dense in_entries = entry_information(job, true);
    pap_dense_add(information, 1,
                  pap_dense_form(&job->arena, job->jacobian, in_entries, job->jacobian));
    pap_roots_subtract_curvature(structure->entries, slope, information);
    return value;
}

/* The covariance of the entries, bordered by that of any residual variance. */
static pap_dense bordered(pap_arena *arena, const search *job, pap_dense of_entries, bool observed)
{
    const size_t count = of_entries.rows;
    const pap_dense map = pap_dense_new(arena, count, count + 1);
    for (size_t a = 0; a < count; a++) {
        pap_dense_row(map, a)[a] = 1;
        if (job->structure->relative)
            pap_dense_row(map, a)[count] = -with_variance(job, a, observed) / (job->df / 2);
    }
    const pap_dense out = pap_dense_form(arena, map, of_entries, map);
    pap_dense_row(out, count)[count] += job->structure->relative ? 2 / job->df : 0;
    return out;
}

/* Φ + 2 Φ [Σ W_ab (M_ab − M_a Φ M_b)] Φ, of Kenward and Roger (1997). Their term in second
 * derivatives is 0, since V is linear in the entries. */
static pap_dense corrected(search *job, pap_dense of_entries)
{
    pap_arena *arena = &job->arena;
    const size_t width = job->phi.rows;
    const pap_dense sum = pap_dense_new(arena, width, width);
    job->structure->combine(job->structure->context, of_entries, sum);
    for (size_t a = 0; a < of_entries.rows; a++) {
        const pap_dense weighted = pap_dense_new(arena, width, width);
        for (size_t b = 0; b < of_entries.rows; b++)
            pap_dense_add(weighted, -pap_dense_row(of_entries, a)[b], job->phi_crosses[b]);
        pap_dense_add_cross(sum, job->slopes.crosses[a], weighted);
    }
    const pap_dense out = pap_dense_form(arena, job->phi, sum, job->phi);
    pap_dense_scale(out, 2);
    pap_dense_add(out, 1, job->phi);
    return out;
}

/* Takes what the search found back to the model's own regressors and outcome. */
static void conclude(pap_arena *arena, search *job, const pap_maximum *maximum, pap_reml_fit *fit)
{
    pap_arena *scratch = &job->arena;
    const pap_reml_basis *basis = job->basis;
    const size_t count = job->structure->count, width = basis->whitener.columns;
    fit->roots = maximum->parameters;
    fit->residual_sd = basis->residual_sd * sqrt(job->variance);
    fit->coefficients = PAP_NEW(arena, double, width);
    for (size_t i = 0; i < basis->rank; i++)
        pap_vectors()->add_scaled(fit->coefficients,
                                  basis->least_squares[i] - basis->residual_sd * job->residual[i],
                                  pap_dense_row(basis->whitener, i), width);
    const pap_dense back = pap_dense_new(scratch, basis->rank + 1, width);
    memcpy(back.values, basis->whitener.values, basis->rank * width * sizeof(double));
    pap_dense_scale(back, fit->residual_sd);

    const bool observed = fit->method != PAP_KENWARD_ROGER_EXPECTED;
    const pap_dense turned = pap_dense_transpose(scratch, job->jacobian);
    const pap_dense of_entries =
        observed ? pap_dense_form(scratch, turned, maximum->covariance, turned)
                 : pap_dense_invert(scratch, entry_information(job, false), PAP_COLLINEAR).inverse;
    fit->uncertainty = bordered(arena, job, of_entries, observed);
    fit->plain = pap_dense_form(arena, back, job->phi, back);
    fit->covariance = fit->method == PAP_SATTERTHWAITE
                          ? fit->plain
                          : pap_dense_form(arena, back, corrected(job, of_entries), back);
    const pap_dense phi_back = pap_dense_cross(scratch, job->phi, back);
    fit->slopes = PAP_NEW(arena, pap_dense, count + 1);
    for (size_t a = 0; a < count; a++)
        fit->slopes[a] = pap_dense_form(arena, phi_back, job->slopes.crosses[a], phi_back);
    fit->slopes[count] = fit->plain;
}

pap_reml_fit pap_reml_maximise(pap_arena *arena, const pap_reml_basis *basis,
                               const pap_covariance_structure *structure, pap_small_sample method)
{
    search job = {basis, structure,
                  .df = (double)(basis->rows - (basis->unrestricted ? 0 : basis->rank)),
                  .restriction = !basis->unrestricted};
    const pap_likelihood likelihood = {structure->count, evaluate, &job, .unit = 1};
    const pap_maximum maximum = pap_maximise(arena, &likelihood, structure->start);
    pap_reml_fit fit = {.state = maximum.state,
                        .method = method,
                        .residual_df = (double)(basis->rows - basis->rank)};
    if (fit.state == PAP_CONVERGED)
        conclude(arena, &job, &maximum, &fit);
    pap_arena_free(&job.arena);
    return fit;
}
