#include "estimators/regression/controls.h"

#include <stdlib.h>

#include "estimators/numeric/gram.h"
#include "estimators/regression/absorb.h"
#include "estimators/regression/overlap.h"

static pap_feature category(const char *name, const uint32_t *codes, const char *const *labels,
                            size_t count, bool has_missing)
{
    return (pap_feature){.kind = PAP_FEATURE_CATEGORY,
                         .name = name,
                         .codes = codes,
                         .labels = labels,
                         .label_count = (uint32_t)count,
                         .levels = (uint32_t)count + has_missing};
}

pap_feature pap_controls_blocks(const pap_regression *model)
{
    const pap_layout *layout = model->layout;
    return category(model->job->frame->plan->design.block, layout->block, layout->block_labels,
                    layout->blocks, false);
}

/* The blocks come first, if there are several. */
static pap_status list_features(pap_regression *model, pap_controls_kind kind, pap_feature **out,
                                size_t *count, pap_error *err)
{
    const pap_layout *layout = model->layout;
    const pap_features *covariates = model->view.features;
    const json_t *effects = json_object_get(model->options, "fixed_effects");
    pap_feature *next = *out =
        PAP_NEW(&model->arena, pap_feature, 1 + json_array_size(effects) + covariates->count);
    if (layout->blocks > 1)
        *next++ = pap_controls_blocks(model);
    for (size_t i = 0; i < covariates->count; i++)
        if (kind != PAP_CONTROLS_KEPT || pap_regression_keeps(model, covariates->items[i].name))
            *next++ = covariates->items[i];
    for (size_t i = 0; i < json_array_size(effects); i++) {
        const pap_column *column;
        if (pap_regression_column(model, json_string_value(json_array_get(effects, i)), &column,
                                  err) != PAP_OK)
            return PAP_EINPUT;
        *next++ = category(column->name, column->codes, column->levels, column->level_count,
                           column->missing > 0);
    }
    *count = (size_t)(next - *out);
    return PAP_OK;
}

/* Whether each level of `inner` lies within one level of `outer`. */
static bool is_nested(const pap_sample *sample, const pap_feature *inner, const pap_feature *outer)
{
    uint32_t *within = pap_alloc(inner->levels, sizeof *within); /* plus one */
    bool nested = true;
    for (size_t i = 0; i < sample->count && nested; i++) {
        uint32_t *seen = &within[pap_feature_level(inner, sample->rows[i])];
        const uint32_t level = pap_feature_level(outer, sample->rows[i]) + 1;
        nested = !*seen || *seen == level;
        *seen = level;
    }
    free(within);
    return nested;
}

/* A dummy for each level in the sample but the first. Returns how many. */
static size_t add_dummies(const pap_sample *sample, const pap_feature *feature, pap_term *terms)
{
    bool *present = pap_alloc(feature->levels, sizeof *present);
    for (size_t i = 0; i < sample->count; i++)
        present[pap_feature_level(feature, sample->rows[i])] = true;
    size_t count = 0;
    for (uint32_t level = 0; level < feature->levels; level++)
        if (present[level] && count++)
            *terms++ = (pap_term){feature, level};
    free(present);
    return count - 1;
}

pap_status pap_controls_check_cells(const pap_regression *model, size_t count, pap_error *err)
{
    if ((uint64_t)count * model->sample.count <= PAP_MAX_REGRESSION_CELLS)
        return PAP_OK;
    return pap_fail(err, PAP_EINPUT,
                    "%zu rows by %zu columns, counting each level of a category, pass the limit "
                    "of %d cells. Use fewer covariates, or coarser categories",
                    model->sample.count, count, PAP_MAX_REGRESSION_CELLS);
}

pap_status pap_controls_check_width(const pap_regression *model, size_t count, pap_error *err)
{
    if (count <= PAP_MAX_REGRESSORS)
        return pap_controls_check_cells(model, count, err);
    return pap_fail(err, PAP_EINPUT,
                    "the regression has %zu columns, counting each level of a category, and the "
                    "limit is %d. Use fewer covariates, or coarser categories",
                    count, PAP_MAX_REGRESSORS);
}

static const pap_feature *choose_absorbed(const pap_regression *model, pap_controls_kind kind,
                                          const pap_feature *features, size_t count)
{
    if (kind == PAP_CONTROLS_BY_BLOCK)
        return model->layout->blocks > 1 ? features : NULL;
    const pap_feature *widest = NULL;
    for (size_t i = 0; kind != PAP_CONTROLS_UNABSORBED && i < count; i++)
        if (features[i].levels > (widest ? widest->levels : 1))
            widest = &features[i];
    return widest;
}

pap_status pap_controls_list(pap_regression *model, pap_controls_kind kind, pap_controls *out,
                             pap_error *err)
{
    enum { MOST_DUMMIES = 20 }; /* of one category; more are quicker to absorb */
    _Static_assert(PAP_MAX_CROSSED_COLUMNS / MOST_DUMMIES <= PAP_MAX_CROSSED_ENTRIES, "room");
    pap_feature *features;
    size_t count, room = 0;
    if (list_features(model, kind, &features, &count, err) != PAP_OK)
        return PAP_EINPUT;
    const pap_feature *absorbed = choose_absorbed(model, kind, features, count);
    for (size_t i = 0; i < count; i++)
        room += &features[i] == absorbed ? 0 : features[i].levels;
    pap_term *terms = PAP_NEW(&model->arena, pap_term, room);
    *out = (pap_controls){.absorbed = absorbed ? *absorbed : (pap_feature){0}, .terms = terms};
    out->crossed = PAP_NEW(&model->arena, const pap_feature *, count);
    for (const pap_feature *feature = features; feature < features + count; feature++) {
        if (feature->kind != PAP_FEATURE_CATEGORY) {
            terms[out->count++] = (pap_term){feature, 0};
        } else if (absorbed && is_nested(&model->sample, absorbed, feature)) {
            continue;
        } else if (absorbed && kind != PAP_CONTROLS_BY_BLOCK && feature->levels > MOST_DUMMIES &&
                   out->crossed_levels + feature->levels <= PAP_MAX_CROSSED_COLUMNS) {
            out->crossed[out->crossed_count++] = feature;
            out->crossed_levels += feature->levels;
        } else {
            out->count += add_dummies(&model->sample, feature, terms + out->count);
        }
    }
    return pap_controls_check_width(model, out->count, err);
}

enum { TERMS_FOR_A_TASK = 8 };

typedef struct {
    const pap_basis *basis;
    const pap_term *terms;
    size_t count;
    double **columns;
} residual_job;

static void take_residuals(void *context, size_t task)
{
    const residual_job *job = context;
    const size_t first = task * TERMS_FOR_A_TASK, left = job->count - first;
    const size_t count = left < TERMS_FOR_A_TASK ? left : TERMS_FOR_A_TASK;
    double squares[TERMS_FOR_A_TASK];
    for (size_t j = first; j < first + count; j++)
        pap_basis_term(job->basis, &job->terms[j], job->columns[j]);
    pap_basis_residuals(job->basis, job->columns + first, count, PAP_COLLINEAR, squares);
}

double **pap_controls_residuals(pap_regression *model, const pap_basis *basis,
                                const pap_term *terms, size_t count)
{
    residual_job job = {basis, terms, count, pap_basis_vectors(&model->arena, basis, count)};
    pap_pool_run(pap_regression_pool(model, count),
                 (count + TERMS_FOR_A_TASK - 1) / TERMS_FOR_A_TASK, take_residuals, &job);
    return job.columns;
}

/* The basis of the absorbed category, and of the first `crossed` of those beside it. */
static pap_basis absorbing(pap_regression *model, const pap_controls *controls, size_t crossed)
{
    const pap_sample *sample = &model->sample;
    const size_t count = controls->absorbed.codes ? 1 + crossed : 0;
    pap_effect_spec *effects = PAP_NEW(&model->arena, pap_effect_spec, count);
    for (size_t e = 0; e < count; e++) {
        const pap_feature *feature = e ? controls->crossed[e - 1] : &controls->absorbed;
        uint32_t *group = PAP_NEW(&model->arena, uint32_t, sample->count);
        for (size_t i = 0; i < sample->count; i++)
            group[i] = pap_feature_level(feature, sample->rows[i]);
        effects[e] = (pap_effect_spec){.group = group, .groups = feature->levels};
    }
    return pap_basis_of_effects(&model->arena, sample->rows, sample->count, model->weights, effects,
                                count, true);
}

pap_basis pap_controls_basis(pap_regression *model, const pap_controls *controls)
{
    pap_basis basis = absorbing(model, controls, controls->crossed_count);
    double **columns = pap_controls_residuals(model, &basis, controls->terms, controls->count);
    pap_basis_span(&model->arena, &basis, columns, controls->count,
                   pap_regression_pool(model, controls->count));
    return basis;
}

/* The controls whose coefficients, in a regression of `x`, are more than rounding. */
static pap_names culprits(pap_regression *model, const pap_controls *controls,
                          const pap_basis *basis, const double *x, double squares)
{
    const size_t count = controls->count;
    const double *const *columns =
        (const double *const *)pap_controls_residuals(model, basis, controls->terms, count);
    double *gram = PAP_NEW(&model->arena, double, count *count);
    double *slopes = PAP_NEW(&model->arena, double, count);
    pap_gram(columns, count, basis->n, model->pool, gram);
    pap_gram_cross(columns, count, &x, 1, basis->n, &slopes);
    const pap_factor factor = pap_factor_gram(&model->arena, gram, count, count, NULL);
    pap_factor_solve(&factor, slopes, slopes);
    pap_names names = {0};
    for (size_t j = 0; j < count; j++)
        if (slopes[j] * slopes[j] * gram[j * count + j] > 1e-8 * squares)
            pap_names_add(&model->arena, &names, controls->terms[j].feature->name);
    return names;
}

pap_status pap_controls_blame(pap_regression *model, const pap_controls *controls,
                              const double *values, const char *name, pap_error *err)
{
    enum { MOST_NAMED = 10 };
    pap_basis basis = absorbing(model, controls, 0);
    double *x = pap_basis_take(&model->arena, &basis, values);
    double squares = pap_basis_absorb(&basis, x, NULL);
    if (squares == 0 && !controls->absorbed.name)
        return pap_fail(err, PAP_EINPUT,
                        "\"%s\" has one value in the rows used, so it has no effect to estimate. "
                        "Check the column, the contrast and the subgroup",
                        name);
    if (squares == 0)
        return pap_fail(err, PAP_EINPUT,
                        "\"%s\" never varies within a value of \"%s\", so their effects cannot be "
                        "told apart. Do not control for it; if it is the unit of assignment, name "
                        "it as design.cluster",
                        name, controls->absorbed.name);
    pap_names names = {0};
    for (size_t e = 0; squares > 0 && e < controls->crossed_count; e++) {
        basis = absorbing(model, controls, e + 1);
        squares = pap_basis_absorb(&basis, x, NULL);
        if (squares == 0)
            pap_names_add(&model->arena, &names, controls->crossed[e]->name);
    }
    if (squares > 0)
        names = culprits(model, controls, &basis, x, squares);
    if (names.count > MOST_NAMED || pap_basis_size(&basis) + controls->count >= basis.n)
        return pap_fail(
            err, PAP_EINPUT,
            "the controls, %zu columns for %zu rows, determine \"%s\", so their effects "
            "cannot be told apart. Use fewer, or let the plug-in lasso of "
            "double_selection choose",
            pap_basis_size(&basis) - 1 + controls->count, basis.n, name);
    return pap_fail(err, PAP_EINPUT,
                    "\"%s\" is determined by the controls (%s), so their effects cannot be told "
                    "apart. Remove any that restates it or was measured after it",
                    name, pap_names_join(&model->arena, &names));
}

pap_status pap_controls_exposure(pap_regression *model, const pap_controls *controls,
                                 const pap_basis *basis, double **out, pap_error *err)
{
    *out = pap_basis_take(&model->arena, basis, model->exposure);
    if (pap_basis_residual(basis, *out, PAP_COLLINEAR) > 0)
        return PAP_OK;
    return pap_controls_blame(model, controls, model->exposure, model->exposure_name, err);
}
