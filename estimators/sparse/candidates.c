#include "estimators/sparse/candidates.h"

#include <stdlib.h>
#include <string.h>

#include "estimators/design/order.h"
#include "estimators/inference.h"
#include "estimators/regression/vector.h"

/* The sample's clusters, dealt in turn in an order that the seed draws. Returns each one's fold. */
static uint32_t *deal_clusters(const pap_regression *model)
{
    const pap_layout *layout = model->layout;
    const pap_labelling labelling = {&model->job->seed, "penalty", layout->cluster_labels,
                                     layout->clusters};
    uint32_t *order = pap_draw_order(&labelling, NULL, 1, model->pool);
    uint32_t *fold = pap_alloc(layout->clusters, sizeof *fold);
    for (size_t i = 0; i < model->sample.count; i++)
        fold[layout->cluster[model->sample.rows[i]]] = 1;
    for (size_t i = 0, dealt = 0; i < layout->clusters; i++)
        if (fold[order[i]])
            fold[order[i]] = (uint32_t)(dealt++ % PAP_PENALTY_FOLDS);
    free(order);
    return fold;
}

static void sort_into_folds(pap_candidates *candidates)
{
    pap_regression *model = candidates->model;
    const pap_sample *sample = &model->sample;
    uint32_t *fold = deal_clusters(model);
    uint32_t *rows = PAP_NEW(&model->arena, uint32_t, sample->count);
    for (size_t k = 0, at = 0; k < PAP_PENALTY_FOLDS; k++) {
        for (size_t i = 0; i < sample->count; i++)
            if (fold[model->layout->cluster[sample->rows[i]]] == k)
                rows[at++] = sample->rows[i];
        candidates->starts[k + 1] = at;
    }
    model->sample.rows = rows;
    free(fold);
}

/* The dummies of a category with two levels are one column twice over, so the first is left out. */
static size_t add_terms(const pap_regression *model, const pap_features *features, bool may_keep,
                        pap_term *out)
{
    size_t count = 0;
    for (const pap_term *term = features->terms; term < features->terms + features->term_count;
         term++)
        if (!(term->feature->levels == 2 && term->level == 0) &&
            !(may_keep && pap_regression_keeps(model, term->feature->name)))
            out[count++] = *term;
    return count;
}

double *pap_candidates_column(const pap_candidates *candidates, size_t j, double *room)
{
    if (candidates->columns[j])
        return candidates->columns[j];
    pap_basis_term(&candidates->basis, &candidates->terms[j], room);
    pap_basis_residual(&candidates->basis, room, PAP_COLLINEAR);
    return room;
}

static double *stored_column(const pap_candidates *candidates, size_t j)
{
    if (!candidates->columns[j]) {
        double *room = *pap_basis_vectors(&candidates->model->arena, &candidates->basis, 1);
        pap_candidates_column(candidates, j, room);
        candidates->columns[j] = room;
    }
    return candidates->columns[j];
}

static bool is_deferred(const pap_candidates *candidates, size_t j)
{
    return !candidates->dense && j < candidates->covariates &&
           candidates->covariates > PAP_FEW_CANDIDATES && candidates->terms[j].feature->levels > 2;
}

static pap_status store_columns(pap_candidates *candidates, pap_error *err)
{
    pap_regression *model = candidates->model;
    pap_term *terms = PAP_NEW(&model->arena, pap_term, candidates->count);
    size_t count = 0;
    for (size_t j = 0; j < candidates->count; j++)
        if (!is_deferred(candidates, j))
            terms[count++] = candidates->terms[j];
    if (pap_controls_check_cells(model, candidates->kept.count + candidates->count, err) != PAP_OK)
        return PAP_EINPUT;
    candidates->basis = pap_controls_basis(model, &candidates->kept);
    double **stored = pap_controls_residuals(model, &candidates->basis, terms, count);
    candidates->columns = PAP_NEW(&model->arena, double *, candidates->count);
    for (size_t j = 0; j < candidates->count; j++)
        candidates->columns[j] = is_deferred(candidates, j) ? NULL : *stored++;
    return PAP_OK;
}

static void measure_columns(pap_candidates *candidates)
{
    const pap_vector_ops *ops = pap_vectors();
    pap_arena *arena = &candidates->model->arena;
    const size_t folds = candidates->starts[PAP_PENALTY_FOLDS] ? PAP_PENALTY_FOLDS : 0;
    double *squares = PAP_NEW(arena, double, candidates->count);
    double *room = *pap_basis_vectors(arena, &candidates->basis, 1);
    for (size_t k = 0; k < folds; k++) {
        candidates->fold_sums[k] = PAP_NEW(arena, double, candidates->count);
        candidates->fold_squares[k] = PAP_NEW(arena, double, candidates->count);
    }
    for (size_t j = 0; j < candidates->count; j++) {
        const double *column = pap_candidates_column(candidates, j, room);
        squares[j] = ops->dot(column, column, candidates->basis.n);
        for (size_t k = 0; k < folds; k++) {
            const double *inside = column + candidates->starts[k];
            const size_t size = candidates->starts[k + 1] - candidates->starts[k];
            candidates->fold_sums[k][j] = ops->sum(inside, size);
            candidates->fold_squares[k][j] = ops->dot(inside, inside, size);
        }
    }
    candidates->squares = squares;
}

static pap_status take(pap_regression *model, const pap_features *instruments,
                       const pap_term *also_kept, pap_candidates *out, pap_error *err)
{
    const pap_sample *sample = &model->sample;
    *out = (pap_candidates){
        .model = model,
        .dense = pap_estimator_version(model->options) == 1,
        .clusters = pap_clusters_among(model->layout, sample->rows, sample->count),
    };
    if (pap_json_is(model->options, "penalty", "cv")) {
        if (out->clusters < PAP_PENALTY_FOLDS)
            return pap_fail(err, PAP_EINPUT,
                            "the cv penalty needs %d units or clusters, and there are %zu. Use the "
                            "plugin penalty",
                            PAP_PENALTY_FOLDS, out->clusters);
        sort_into_folds(out);
    }
    pap_term *terms =
        PAP_NEW(&model->arena, pap_term,
                model->view.features->term_count + (instruments ? instruments->term_count : 0));
    out->terms = terms;
    out->count = out->covariates = add_terms(model, model->view.features, true, terms);
    if (instruments)
        out->count += add_terms(model, instruments, false, terms + out->count);
    if (pap_controls_list(model, PAP_CONTROLS_KEPT, &out->kept, err) != PAP_OK)
        return PAP_EINPUT;
    if (also_kept) {
        pap_term *kept = PAP_NEW(&model->arena, pap_term, out->kept.count + 1);
        out->kept.terms = memcpy(kept, out->kept.terms, out->kept.count * sizeof *kept);
        kept[out->kept.count++] = *also_kept;
    }
    if (store_columns(out, err) != PAP_OK)
        return PAP_EINPUT;
    measure_columns(out);
    out->products = PAP_NEW(&model->arena, double *, out->count);
    return PAP_OK;
}

pap_status pap_candidates_take(pap_regression *model, const pap_features *instruments,
                               pap_candidates *out, pap_error *err)
{
    return take(model, instruments, NULL, out, err);
}

pap_status pap_candidates_take_beside(pap_regression *model, const pap_term *also_kept,
                                      pap_candidates *out, pap_error *err)
{
    return take(model, NULL, also_kept, out, err);
}

enum { COLUMNS_FOR_A_TASK = 64 };

/* The columns from `first` up to `end`, none of which is deferred. */
typedef struct {
    double *const *columns;
    const pap_crossing *crossing;
    size_t first, end;
} cross_job;

static void cross_some(void *context, size_t task)
{
    const cross_job *job = context;
    const pap_crossing *crossing = job->crossing;
    const size_t first = job->first + task * COLUMNS_FOR_A_TASK, left = job->end - first;
    const size_t width = left < COLUMNS_FOR_A_TASK ? left : COLUMNS_FOR_A_TASK;
    const double *columns[COLUMNS_FOR_A_TASK],
        **vectors = pap_alloc(crossing->count, sizeof *vectors);
    double **out = pap_alloc(crossing->count, sizeof *out);
    for (size_t j = 0; j < width; j++)
        columns[j] = job->columns[first + j] + crossing->first_row;
    for (size_t v = 0; v < crossing->count; v++) {
        vectors[v] = crossing->vectors[v] + crossing->first_row;
        out[v] = crossing->out[v] + first;
    }
    pap_vectors()->cross(columns, width, vectors, crossing->count, crossing->rows, out);
    free(out);
    free(vectors);
}

/* A residual's product with a dummy's residual is its sum over that level's rows. A vector that
 * counts in some rows only is set to 0 in the others, and made a residual again. The columns from
 * `first` up to `end` are of one category. */
static void cross_levels(const pap_candidates *candidates, const pap_crossing *crossing,
                         size_t first, size_t end)
{
    const pap_basis *basis = &candidates->basis;
    const pap_feature *category = candidates->terms[first].feature;
    for (size_t v = 0; v < crossing->count; v++) {
        const double *residual = crossing->vectors[v];
        double *sums = pap_alloc(category->levels, sizeof *sums), *part = NULL;
        if (crossing->rows < basis->n) {
            part = pap_alloc(basis->n + 1, sizeof *part);
            memcpy(part + crossing->first_row, residual + crossing->first_row,
                   crossing->rows * sizeof *part);
            pap_basis_residual(basis, part, 0);
            residual = part;
        }
        for (size_t i = 0; i < basis->n; i++)
            sums[pap_feature_level(category, pap_basis_row(basis, i))] +=
                pap_basis_root(basis, i) * residual[i];
        for (size_t j = first; j < end; j++)
            crossing->out[v][j] = candidates->squares[j] > 0 ? sums[candidates->terms[j].level] : 0;
        free(part);
        free(sums);
    }
}

void pap_candidates_cross(const pap_candidates *candidates, const pap_crossing *crossing)
{
    const pap_term *terms = candidates->terms;
    for (size_t first = 0, end = 0; first < crossing->width; first = end) {
        const bool deferred = is_deferred(candidates, first);
        while (end < crossing->width && is_deferred(candidates, end) == deferred &&
               (!deferred || terms[end].feature == terms[first].feature))
            end++;
        if (deferred)
            cross_levels(candidates, crossing, first, end);
        else
            pap_pool_run(pap_regression_pool(candidates->model, end - first),
                         (end - first + COLUMNS_FOR_A_TASK - 1) / COLUMNS_FOR_A_TASK, cross_some,
                         &(cross_job){candidates->columns, crossing, first, end});
    }
}

void pap_candidates_cross_columns(const pap_candidates *candidates, const uint32_t *which,
                                  const pap_crossing *crossing)
{
    const double *columns[COLUMNS_FOR_A_TASK];
    double *rooms[COLUMNS_FOR_A_TASK] = {0};
    for (size_t first = 0; first < crossing->count; first += COLUMNS_FOR_A_TASK) {
        pap_crossing some = *crossing;
        some.vectors = columns;
        some.out += first;
        some.count -= first;
        some.count = some.count < COLUMNS_FOR_A_TASK ? some.count : COLUMNS_FOR_A_TASK;
        for (size_t k = 0; k < some.count; k++) {
            if (!rooms[k] && !candidates->columns[which[first + k]])
                rooms[k] = pap_resize(NULL, candidates->basis.n + 1, sizeof *rooms[k]);
            columns[k] = pap_candidates_column(candidates, which[first + k], rooms[k]);
        }
        pap_candidates_cross(candidates, &some);
    }
    for (size_t k = 0; k < COLUMNS_FOR_A_TASK; k++)
        free(rooms[k]);
}

void pap_candidates_multiply(const pap_candidates *candidates, const uint32_t *which, size_t count)
{
    uint32_t *lacking = pap_alloc(count, sizeof *lacking);
    double **out = pap_alloc(count, sizeof *out);
    pap_crossing crossing = {NULL, 0, candidates->count, 0, candidates->basis.n, out};
    for (size_t k = 0; k < count; k++)
        if (!candidates->products[which[k]]) {
            /* Cross-validation tries far more columns than it chooses. */
            if (!candidates->starts[PAP_PENALTY_FOLDS])
                stored_column(candidates, which[k]);
            lacking[crossing.count] = which[k];
            out[crossing.count++] = candidates->products[which[k]] =
                PAP_NEW(&candidates->model->arena, double, candidates->count);
        }
    pap_candidates_cross_columns(candidates, lacking, &crossing);
    free(out);
    free(lacking);
}

void pap_candidates_store(const pap_candidates *candidates, const uint32_t *which, size_t count)
{
    for (size_t k = 0; k < count; k++)
        stored_column(candidates, which[k]);
}

json_t *pap_candidates_names(const pap_candidates *candidates, const bool *chosen, size_t first,
                             size_t end)
{
    json_t *names = json_array();
    for (size_t j = first; j < end; j++)
        if (chosen[j])
            json_array_append_new(names, pap_json_string(pap_term_name(&candidates->model->arena,
                                                                       &candidates->terms[j])));
    return names;
}

pap_controls pap_candidates_controls(const pap_candidates *candidates, const bool *chosen)
{
    pap_controls controls = candidates->kept;
    pap_term *terms =
        PAP_NEW(&candidates->model->arena, pap_term, controls.count + candidates->covariates);
    controls.terms = memcpy(terms, controls.terms, controls.count * sizeof *terms);
    for (size_t j = 0; j < candidates->covariates; j++)
        if (chosen[j])
            terms[controls.count++] = candidates->terms[j];
    return controls;
}

pap_basis pap_candidates_basis(const pap_candidates *candidates, const bool *chosen)
{
    pap_regression *model = candidates->model;
    pap_basis basis = candidates->basis;
    double **columns = PAP_NEW(&model->arena, double *, candidates->covariates);
    size_t count = 0;
    for (size_t j = 0; j < candidates->covariates; j++)
        if (chosen[j])
            columns[count++] = pap_basis_copy(&model->arena, &basis, stored_column(candidates, j));
    pap_basis_span(&model->arena, &basis, columns, count, pap_regression_pool(model, count));
    return basis;
}
