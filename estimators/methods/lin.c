/* Lin's (2013) regression on the treatment, centred covariates and their products. That is one
 * regression in each arm, with blocks absorbed, read off at the covariates' overall mean. */
#include "estimators/regression/ols.h"
#include "estimators/regression/slope.h"
#include "estimators/regression/strata.h"
#include "estimators/regression/vector.h"

typedef struct {
    pap_piece piece;
    double **columns; /* each term, less its blocks' means; its spare place has the target's */
    double *means;    /* of each term in each block */
    const bool *aliased;
} arm_fit;

typedef struct {
    const pap_regression *model;
    const pap_controls *controls;
    pap_arena *arena;
    pap_pool *pool;
    pap_strata strata;
    arm_fit arms[2];
    bool borrows; /* an arm cannot tell some slope, and takes the other's */
} lin_fit;

static void take_term(void *context, size_t task)
{
    const lin_fit *lin = context;
    const arm_fit *arm = &lin->arms[task % 2];
    const pap_basis *basis = &arm->piece.basis;
    const size_t j = task / 2;
    pap_basis_term(basis, &lin->controls->terms[j], arm->columns[j]);
    pap_basis_absorb(basis, arm->columns[j], arm->means + j * basis->groups);
}

/* How far the overall mean of a term lies from the arm's, with blocks weighted by their shares. */
static double gap(const lin_fit *lin, int arm, size_t term)
{
    const size_t blocks = lin->model->layout->blocks;
    const double *own = lin->arms[arm].means + term * blocks;
    const double *other = lin->arms[!arm].means + term * blocks;
    double total = 0;
    for (size_t j = 0; j < blocks; j++) {
        const pap_stratum *block = &lin->strata.blocks[j];
        if (block->share > 0)
            total += block->share * block->mass[!arm] / (block->mass[0] + block->mass[1]) *
                     (other[j] - own[j]);
    }
    return total;
}

/* Each arm's target is the overall mean, less `shifts`, a value for each arm of each term. */
static void span_arms(lin_fit *lin, const double *shifts)
{
    const size_t count = lin->controls->count;
    lin->arms[0].piece.basis.rank = lin->arms[1].piece.basis.rank = 0;
    pap_pool_run(lin->pool, 2 * count, take_term, lin);
    for (int a = 0; a < 2; a++) {
        arm_fit *arm = &lin->arms[a];
        for (size_t j = 0; j < count; j++)
            arm->columns[j][arm->piece.basis.n] = gap(lin, a, j) - shifts[2 * j + a];
        arm->aliased =
            pap_basis_span(lin->arena, &arm->piece.basis, arm->columns, count, lin->pool);
    }
}

/* The part of an aliased term's target that the arm's other terms do not reach. */
static double unreached(const pap_basis *basis, const double *x)
{
    double rest = x[basis->n], size = fabs(rest);
    for (size_t k = 0; k < basis->rank; k++) {
        const double *column = basis->columns[k];
        const double part = pap_vectors()->dot(column, x, basis->n) * column[basis->n];
        rest -= part;
        size += fabs(part);
    }
    return fabs(rest) > 1e-9 * size ? rest : 0;
}

/* Where one arm cannot tell a slope, as of a level that it lacks, the product with the treatment
 * is dropped, so the other arm's slope serves for both. */
static void borrow_slopes(lin_fit *lin, double *shifts)
{
    for (size_t j = 0; j < lin->controls->count; j++)
        for (int a = 0; a < 2; a++)
            if (lin->arms[a].aliased[j]) {
                shifts[2 * j + !a] = unreached(&lin->arms[a].piece.basis, lin->arms[a].columns[j]);
                lin->borrows = lin->borrows || shifts[2 * j + !a] != 0;
            }
    if (lin->borrows)
        span_arms(lin, shifts);
}

/* Gives the piece its residuals and its covariates' influence; returns what they add. */
static double adjust(pap_arena *arena, pap_piece *piece, const double *y, double sign)
{
    const pap_vector_ops *ops = pap_vectors();
    const pap_basis *basis = &piece->basis;
    double added = 0;
    piece->residuals = pap_basis_take(arena, basis, y);
    pap_basis_absorb(basis, piece->residuals, NULL);
    for (size_t k = 0; k < basis->rank; k++) {
        const double *column = basis->columns[k];
        const double slope = ops->dot(column, piece->residuals, basis->n);
        ops->add_scaled(piece->residuals, -slope, column, basis->n);
        ops->add_scaled(piece->influence, sign * column[basis->n], column, basis->n);
        added += sign * slope * column[basis->n];
    }
    return added;
}

static void span_both(lin_fit *lin, const pap_view *view, const pap_sample *sample)
{
    const size_t count = lin->controls->count;
    lin->strata = pap_strata_build(lin->arena, lin->model, view, sample);
    if (!sample->count)
        return;
    for (int a = 0; a < 2; a++) {
        arm_fit *arm = &lin->arms[a];
        arm->piece = pap_strata_piece(lin->arena, lin->model, &lin->strata, a);
        if (!arm->columns)
            arm->columns = pap_basis_vectors(lin->arena, &arm->piece.basis, count);
        arm->means = PAP_NEW(lin->arena, double, count * arm->piece.basis.groups);
    }
    double *shifts = PAP_NEW(lin->arena, double, 2 * count);
    span_arms(lin, shifts);
    borrow_slopes(lin, shifts);
}

/* Room for each arm's columns under any draw. Fresh pages would cost a third of a draw's time. */
static double **lasting_columns(const pap_regression *model, size_t count, pap_kept_room *kept)
{
    if (!kept->room)
        kept->room =
            pap_basis_vectors(kept->arena, &(pap_basis){.n = model->layout->rows}, 2 * count);
    return kept->room;
}

static bool redrawn(const pap_regression *model, const void *context, const pap_view *view,
                    pap_kept_room *kept, double *factors)
{
    pap_arena arena = {0};
    const pap_sample sample =
        pap_sample_take(&arena, model->layout, view, PAP_SAMPLE_SUBGROUP | PAP_SAMPLE_BOTH_ARMS);
    lin_fit lin = {.model = model, .controls = context, .arena = &arena};
    lin.arms[0].columns = lasting_columns(model, lin.controls->count, kept);
    lin.arms[1].columns = lin.arms[0].columns + lin.controls->count;
    span_both(&lin, view, &sample);
    pap_strata_factors(model, &lin.strata, factors);
    for (int a = 0; sample.count && a < 2; a++) {
        const pap_basis *basis = &lin.arms[a].piece.basis;
        double *pull = PAP_NEW(&arena, double, basis->n);
        for (size_t k = 0; k < basis->rank; k++)
            pap_vectors()->add_scaled(pull, basis->columns[k][basis->n], basis->columns[k],
                                      basis->n);
        for (size_t i = 0; i < basis->n; i++)
            factors[basis->rows[i]] += (a ? pull[i] : -pull[i]) * pap_basis_root(basis, i);
    }
    pap_arena_free(&arena);
    return sample.count;
}

/* With this many rows for each of an arm's slopes and blocks, no row sways the fit. */
enum { AMPLE_ROWS = 1000 };

/* The guard's residuals are those of one regression on both arms, without the treatment. In a large
 * study each arm's own serve as well, with the effect put back, and cost nothing. */
static void guard(pap_regression *model, const lin_fit *lin, pap_fit *fit)
{
    if (!pap_job_is_redrawn(model->job))
        return;
    const pap_piece *arms[] = {&lin->arms[0].piece, &lin->arms[1].piece};
    if (arms[0]->basis.n > AMPLE_ROWS * pap_basis_size(&arms[0]->basis) &&
        arms[1]->basis.n > AMPLE_ROWS * pap_basis_size(&arms[1]->basis)) {
        double *residuals = PAP_NEW(&model->arena, double, model->sample.count);
        size_t taken[2] = {0};
        for (size_t i = 0; i < model->sample.count; i++) {
            const int a = model->view.d[model->sample.rows[i]] != 0;
            const size_t at = taken[a]++;
            residuals[i] =
                arms[a]->residuals[at] / pap_basis_root(&arms[a]->basis, at) + a * fit->estimate;
        }
        pap_regression_guard(model, residuals, fit);
        return;
    }
    const pap_basis pooled = pap_controls_basis(model, lin->controls);
    double *d = pap_basis_take(&model->arena, &pooled, model->view.d);
    pap_basis_residual(&pooled, d, PAP_COLLINEAR);
    pap_slope_guard(model, &pooled, &(pap_residuals){pap_outcome_residuals(model, &pooled), d, d},
                    fit);
}

static pap_status check_fit(pap_regression *model, const lin_fit *lin, pap_error *err)
{
    bool any_large = model->layout->blocks == 1;
    for (size_t j = 0; j < model->layout->blocks; j++)
        any_large = any_large || (lin->strata.blocks[j].share > 0 &&
                                  !pap_stratum_is_small(&lin->strata.blocks[j]));
    if (!any_large)
        return pap_fail(err, PAP_EINPUT,
                        "lin fits each arm of each block, which pairs do not allow: no block of "
                        "\"%s\" has two in both arms. Use ols, difference or crossfit",
                        model->job->frame->plan->design.block);
    for (int a = 0; a < 2; a++) {
        const pap_basis *basis = &lin->arms[a].piece.basis;
        if (basis->rank && basis->groups_used + basis->rank >= basis->n)
            return pap_fail(err, PAP_EINPUT,
                            "the covariates and blocks fit all %zu rows of the %s arm exactly, so "
                            "lin has no error to report. Use fewer, or ols or crossfit",
                            basis->n, a ? "treated" : "control");
    }
    if (!lin->borrows)
        return PAP_OK;
    const pap_basis pooled = pap_controls_basis(model, lin->controls);
    return pap_controls_exposure(model, lin->controls, &pooled, &(double *){NULL}, err);
}

static pap_status by_arm(pap_regression *model, pap_fit *fit, pap_error *err)
{
    pap_controls controls;
    if (pap_controls_list(model, PAP_CONTROLS_BY_BLOCK, &controls, err) != PAP_OK)
        return PAP_EINPUT;
    lin_fit lin = {.model = model,
                   .controls = &controls,
                   .arena = &model->arena,
                   .pool = pap_regression_pool(model, controls.count)};
    span_both(&lin, &model->view, &model->sample);
    fit->estimate = lin.strata.estimate;
    for (int a = 0; a < 2; a++)
        fit->estimate += adjust(lin.arena, &lin.arms[a].piece, model->view.y, a ? 1 : -1);
    if (check_fit(model, &lin, err) != PAP_OK)
        return PAP_EINPUT;
    const pap_piece pieces[] = {lin.arms[0].piece, lin.arms[1].piece};
    double *scores = model->job->wants_scores ? pap_regression_scores(model, NULL) : NULL;
    pap_spread spread = pap_regression_sandwich(model, pieces, 2, scores, fit);
    const pap_spread small = pap_strata_small(model, &lin.strata, scores);
    spread.variance += small.variance;
    pap_correction_add(&fit->correction, small);
    pap_regression_report(model, spread, scores, fit);
    guard(model, &lin, fit);
    pap_randomization_test(model, redrawn, &controls);
    return PAP_OK;
}

/* The product of the treatment with a centred term, as a term. */
static pap_term product(pap_regression *model, const pap_basis *plain, const pap_term *term)
{
    double *x = pap_basis_vectors(&model->arena, plain, 1)[0];
    double *values = PAP_NEW(&model->arena, double, model->layout->rows);
    pap_basis_term(plain, term, x);
    pap_basis_absorb(plain, x, NULL);
    for (size_t i = 0; i < plain->n; i++)
        values[plain->rows[i]] = x[i] / pap_basis_root(plain, i) * model->view.d[plain->rows[i]];
    pap_feature *feature = PAP_NEW(&model->arena, pap_feature, 1);
    *feature = (pap_feature){.name = term->feature->name, .numbers = values, .levels = 1};
    return (pap_term){feature, 0};
}

/* A treatment that is any number has no arms, so the products are written out. */
static pap_status by_products(pap_regression *model, pap_fit *fit, pap_error *err)
{
    pap_controls controls;
    if (pap_controls_list(model, PAP_CONTROLS_UNABSORBED, &controls, err) != PAP_OK ||
        pap_controls_check_width(model, 2 * controls.count, err) != PAP_OK)
        return PAP_EINPUT;
    const pap_basis plain = pap_controls_basis(model, &(pap_controls){0});
    pap_term *terms = PAP_NEW(&model->arena, pap_term, 2 * controls.count);
    for (size_t j = 0; j < controls.count; j++) {
        terms[j] = controls.terms[j];
        terms[controls.count + j] = product(model, &plain, &terms[j]);
    }
    return pap_ols(model, &(pap_controls){.terms = terms, .count = 2 * controls.count}, fit, err);
}

static pap_status estimate(const pap_job *job, pap_fit *fit, pap_error *err)
{
    return pap_regression_run(job, PAP_SAMPLE_BOTH_ARMS, job->view->binary ? by_arm : by_products,
                              fit, err);
}

static const pap_option options[] = {PAP_REGRESSION_OPTIONS, {0}};

const pap_method pap_method_lin = {
    .name = "lin",
    .help = "Least squares with the centred covariates interacted with the treatment",
    .options = options,
    .version = 2,
    .fragility = PAP_FRAGILE_IN_CLUSTERS,
    .outputs = PAP_OUTPUTS(&pap_output_draws),
    .numeric_treatment = true,
    .resolve = pap_resolve_regression,
    .promise = pap_promise_regression,
    .estimate = estimate};
