/* Trimming bounds the effect on the outcome less any function of what preceded the draw, as it does
 * that on the outcome. So the outcome is taken net of a linear fit on the controls, and what
 * trimming then adds and takes away is put around the estimate. */
#include "verifier/sample/bounds.h"

#include "estimators/estimator.h"
#include "estimators/regression/basis.h"

/* With fewer rows than this for each control, residuals are too small to trim. Leaving controls out
 * only widens the bounds. */
enum { ROWS_A_CONTROL = 10, MOST_COLUMNS = 200 };

/* The basis of the blocks, or of a fixed effect with more levels. */
static pap_basis absorbing(pap_arena *arena, const pap_analysed *a, const uint32_t *rows, size_t n)
{
    const pap_layout *layout = &a->frame->layout;
    const uint32_t *group = layout->blocks * ROWS_A_CONTROL <= n ? layout->block : NULL;
    size_t groups = group ? layout->blocks : 1;
    for (const pap_feature *f = a->effects->items; f < a->effects->items + a->effects->count; f++) {
        if (f->kind != PAP_FEATURE_CATEGORY || f->levels <= groups ||
            (size_t)f->levels * ROWS_A_CONTROL > n)
            continue;
        uint32_t *levels = PAP_NEW(arena, uint32_t, layout->rows);
        for (size_t row = 0; row < layout->rows; row++)
            levels[row] = pap_feature_level(f, row);
        group = levels;
        groups = f->levels;
    }
    return pap_basis_start(arena, rows, n, a->weights, group, groups);
}

static void add_terms(pap_arena *arena, pap_basis *basis, const pap_features *features)
{
    const size_t count = features->term_count, width = basis->groups + basis->rank + count;
    if (!count || count > MOST_COLUMNS || width * ROWS_A_CONTROL > basis->n)
        return;
    double **columns = pap_basis_vectors(arena, basis, count);
    for (size_t j = 0; j < count; j++) {
        pap_basis_term(basis, &features->terms[j], columns[j]);
        (void)pap_basis_residual(basis, columns[j], 1e-10);
    }
    (void)pap_basis_span(arena, basis, columns, count, NULL);
}

/* The outcome net of the controls, and of all that the estimate ascribes to treatment; NaN in the
 * rows that are lost. */
static double *net_outcome(pap_arena *arena, const pap_analysed *a, double estimate)
{
    const pap_hypothesis *h = a->hypothesis;
    const double *exposure = a->take_up ? a->take_up : a->d;
    double *net = PAP_NEW(arena, double, a->frame->layout.rows);
    uint32_t *rows = PAP_NEW(arena, uint32_t, a->frame->layout.rows);
    size_t n = 0;
    for (uint32_t row = 0; row < a->frame->layout.rows; row++) {
        net[row] = a->used[row] ? a->y[row] - estimate * exposure[row] : NAN;
        rows[n] = row;
        n += a->used[row];
    }
    if (!n || a->scale != PAP_SCALE_DIFFERENCE ||
        (h->kind == PAP_HYPOTHESIS_EFFECT && pap_method_find(h->model->type)->ignores_covariates))
        return net;
    pap_basis basis = absorbing(arena, a, rows, n);
    add_terms(arena, &basis, a->covariates);
    add_terms(arena, &basis, a->effects);
    double *x = pap_basis_take(arena, &basis, net);
    (void)pap_basis_residual(&basis, x, 0);
    for (size_t i = 0; i < n; i++)
        net[rows[i]] = basis.root ? x[i] / basis.root[i] : x[i];
    return net;
}

/* A row that has no weight stands for as many as the others do on average. */
static double *weights_of_all(pap_arena *arena, const pap_analysed *a)
{
    const size_t rows = a->frame->layout.rows;
    double *weights = PAP_NEW(arena, double, rows), sums[2] = {0}, counts[2] = {0};
    for (size_t row = 0; row < rows; row++)
        if (a->used[row]) {
            sums[a->d[row] == 1] += weights[row] = a->weights ? a->weights[row] : 1;
            counts[a->d[row] == 1]++;
        }
    for (size_t row = 0; row < rows; row++)
        if (!a->used[row])
            weights[row] = a->weights && a->weights[row] > 0
                               ? a->weights[row]
                               : fmax(sums[a->d[row] == 1], 1) / fmax(counts[a->d[row] == 1], 1);
    return weights;
}

/* What the method lee_bounds makes of `y`. */
typedef struct {
    double difference, bounds[2], ci[2];
} trimmed;

static bool trim(pap_arena *arena, const pap_analysed *a, const double *y, trimmed *out)
{
    const pap_method *lee = pap_method_find("lee_bounds");
    pap_table *columns = pap_table_like(arena, a->frame->table);
    pap_table_put(arena, columns,
                  &(pap_column){.name = "weight", .numbers = weights_of_all(arena, a)});
    pap_frame frame = *a->frame;
    frame.columns = columns;
    const pap_model model = {.kind = PAP_MODEL_ESTIMATOR,
                             .type = lee->name,
                             .options = json_pack("{ss}", "weights", "weight")};
    const pap_hypothesis hypothesis = {
        .id = a->hypothesis->id, .model = &model, .treatment = "treatment", .level = 0.95};
    const pap_view view = {.y = y, .d = a->d, .binary = true, .inside = a->meant};
    pap_fit fit = {.details = json_object(), .ci = {NAN, NAN}};
    pap_error no_bounds;
    const bool known =
        lee->estimate(&(pap_job){.frame = &frame, .hypothesis = &hypothesis, .view = &view}, &fit,
                      &no_bounds) == PAP_OK;
    const json_t *bounds = json_object_get(fit.details, "bounds");
    *out = (trimmed){fit.estimate,
                     {json_number_value(json_array_get(bounds, 0)),
                      json_number_value(json_array_get(bounds, 1))},
                     {fit.ci[0], fit.ci[1]}};
    json_decref(fit.details);
    json_decref(model.options);
    return known;
}

/* By how much assignment moves take-up, among the rows that are used. */
static double first_stage(pap_arena *arena, const pap_analysed *a)
{
    trimmed stage;
    double *took = PAP_NEW(arena, double, a->frame->layout.rows);
    for (size_t row = 0; row < a->frame->layout.rows; row++)
        took[row] = a->used[row] ? a->take_up[row] : NAN;
    return trim(arena, a, took, &stage) ? stage.difference : NAN;
}

pap_lee_bounds pap_lee_bounds_of(const pap_analysed *a, const pap_finding *finding)
{
    pap_lee_bounds found = {.of_estimate = a->scale == PAP_SCALE_DIFFERENCE, .holds_null = true};
    if (!a->y || !a->binary || a->scale == PAP_SCALE_OTHER)
        return found;
    pap_arena arena = {0};
    trimmed net;
    const double stage = a->take_up && found.of_estimate ? first_stage(&arena, a) : 1;
    found.known =
        fabs(stage) > 0 &&
        trim(&arena, a, net_outcome(&arena, a, found.of_estimate ? finding->estimate : 0), &net);
    pap_arena_free(&arena);
    if (!found.known)
        return found;
    const double centre = found.of_estimate ? finding->estimate : net.difference;
    const double null = found.of_estimate ? a->hypothesis->null : 0;
    const size_t low = stage < 0;
    found.low = centre + (net.bounds[low] - net.difference) / stage;
    found.high = centre + (net.bounds[!low] - net.difference) / stage;
    const double from = centre + (net.ci[low] - net.difference) / stage;
    const double to = centre + (net.ci[!low] - net.difference) / stage;
    found.holds_null = a->hypothesis->equivalence ? !(from > null && to < a->hypothesis->upper_null)
                                                  : !(from > null || to < null);
    return found;
}
