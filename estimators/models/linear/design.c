#include "estimators/models/linear/design.h"

#include <string.h>

#include "estimators/models/formula/effects.h"
#include "estimators/models/formula/groups.h"
#include "estimators/regression/absorb.h"
#include "estimators/regression/vector.h"

typedef struct {
    pap_arena *arena;
    const pap_model_sample *sample;
    pap_pool *pool;
    pap_linear_design *design;
    const pap_effect_spec *effects;
} design_builder;

pap_status pap_linear_check_errors(const pap_model *model, size_t ways, const char *cluster,
                                   pap_error *err)
{
    const char *se = pap_json_text(model->options, "se");
    const pap_sandwich_kind kind =
        (pap_sandwich_kind)pap_option_choice(model->options, "se", pap_sandwich_kinds);
    if (se && ways && !pap_sandwich_is_clustered(kind))
        return pap_fail(err, PAP_EINPUT,
                        "%s.se: %s takes rows as independent, but these are in clusters of \"%s\". "
                        "Use cr2, or cr1 as in Stata; or write \"cluster\": []",
                        model->path, se, cluster);
    if (se && ways == 2 && kind == PAP_CR2)
        return pap_fail(err, PAP_EINPUT, "%s.se: cr2 takes one cluster. With two, use cr1",
                        model->path);
    if (se && !ways && !model->default_clusters && pap_sandwich_is_clustered(kind))
        return pap_fail(err, PAP_EINPUT,
                        "%s.se: %s needs clusters. Name them in \"cluster\", or use hc1 or hc2",
                        model->path, se);
    return PAP_OK;
}

static pap_basis basis_of(pap_arena *arena, const pap_model_sample *sample,
                          const pap_effect_spec *effects, size_t count, bool leverage)
{
    return pap_basis_of_effects(arena, NULL, sample->n, sample->weights, effects, count, leverage);
}

/* The levels of the effects that lie within a cluster, less the one that they count for. */
static size_t nested_parameters(const design_builder *builder)
{
    const pap_model_sample *sample = builder->sample;
    const size_t count = sample->model->formula->effect_count;
    pap_arena arena = {0};
    pap_effect_spec *nested = PAP_NEW(&arena, pap_effect_spec, count);
    size_t found = 0;
    for (const pap_effect_spec *effect = builder->effects; effect < builder->effects + count;
         effect++) {
        const pap_grouping cells = {effect->group, effect->groups};
        bool within = !sample->cluster_count && cells.count == sample->n;
        for (size_t way = 0; !within && way < sample->cluster_count; way++)
            within = pap_groups_nested(cells, sample->clusters[way], sample->n);
        if (within)
            nested[found++] = (pap_effect_spec){.group = cells.codes, .groups = cells.count};
    }
    size_t rank = found ? nested->groups : 1;
    if (found > 1) {
        const pap_basis together = basis_of(&arena, sample, nested, found, false);
        rank = pap_basis_size(&together);
    }
    pap_arena_free(&arena);
    return rank - 1;
}

static pap_status absorb_effects(design_builder *builder, pap_error *err)
{
    const pap_model_sample *sample = builder->sample;
    const pap_model *model = sample->model;
    const pap_formula *formula = model->formula;
    pap_linear_design *design = builder->design;
    if (!model->clusters.count && pap_linear_check_errors(model, sample->cluster_count,
                                                          sample->frame->plan->id, err) != PAP_OK)
        return PAP_EINPUT;
    const pap_sandwich_kind kind =
        json_object_get(model->options, "se")
            ? (pap_sandwich_kind)pap_option_choice(model->options, "se", pap_sandwich_kinds)
        : sample->cluster_count ? PAP_CR2
                                : PAP_HC2;
    if (pap_model_sample_effects(builder->arena, sample, &builder->effects, err) != PAP_OK)
        return PAP_EINPUT;
    const bool leverage = pap_sandwich_needs_leverage(kind);
    if (pap_effects_check(builder->effects, formula->effect_count, leverage, err) != PAP_OK)
        return PAP_EINPUT;
    design->centred = formula->effect_count || formula->regressors.intercept;
    design->basis = design->centred ? basis_of(builder->arena, sample, builder->effects,
                                               formula->effect_count, leverage)
                                    : pap_basis_empty(builder->arena, sample->n, sample->weights);
    design->errors = (pap_errors){
        kind,
        pap_clusterings_of(builder->arena, sample->clusters, sample->cluster_count, sample->n),
        kind == PAP_CR1_NESTED ? nested_parameters(builder) : 0, builder->pool};
    return PAP_OK;
}

/* The matrix of instrumented columns, or of instruments. */
static pap_status matrix_beside(const design_builder *builder, pap_term_list terms,
                                pap_model_matrix *out, pap_error *err)
{
    const pap_term_list *regressors = &builder->sample->model->formula->regressors;
    terms.intercept = false;
    return pap_model_matrix_build(
        builder->arena, builder->sample, &terms, regressors,
        builder->design->centred ? PAP_INTERCEPT_ABSORBED : PAP_INTERCEPT_AS_WRITTEN, out, err);
}

static pap_status build_matrix(const design_builder *builder, pap_error *err)
{
    const pap_formula *formula = builder->sample->model->formula;
    pap_model_matrix own, more;
    if (pap_model_matrix_build(builder->arena, builder->sample, &formula->regressors, NULL,
                               formula->effect_count ? PAP_INTERCEPT_ABSORBED
                                                     : PAP_INTERCEPT_AS_WRITTEN,
                               &own, err) != PAP_OK ||
        matrix_beside(builder, formula->instrumented, &more, err) != PAP_OK)
        return PAP_EINPUT;
    pap_matrix_column *columns = PAP_NEW(builder->arena, pap_matrix_column, own.count + more.count);
    for (size_t j = 0; j < own.count + more.count; j++)
        columns[j] = j < own.count ? own.columns[j] : more.columns[j - own.count];
    builder->design->matrix = (pap_model_matrix){columns, own.count + more.count, own.intercept};
    builder->design->instrumented = more.count;
    return PAP_OK;
}

void pap_linear_column(const pap_basis *basis, const pap_model_sample *sample,
                       const pap_matrix_column *column, double *x)
{
    pap_matrix_column_fill(column, sample->values, sample->n, x);
    if (basis->root)
        pap_vectors()->multiply(x, x, basis->root, sample->n);
}

typedef struct {
    const design_builder *builder;
    const pap_matrix_column *columns;
    double **x, *means, *squares;
} absorbed_columns;

static void absorb_column(void *context, size_t j)
{
    const absorbed_columns *job = context;
    const pap_linear_design *design = job->builder->design;
    const pap_basis *basis = &design->basis;
    pap_linear_column(basis, job->builder->sample, &job->columns[j], job->x[j]);
    job->means[j] = (basis->root ? pap_vectors()->dot(job->x[j], basis->root, basis->n)
                                 : pap_vectors()->sum(job->x[j], basis->n)) /
                    design->mass;
    job->squares[j] = pap_basis_absorb(basis, job->x[j], NULL);
}

/* New vectors: the matrix's columns less the effects. An intercept's is all 0. */
static absorbed_columns absorb_columns(const design_builder *builder,
                                       const pap_model_matrix *matrix)
{
    absorbed_columns job = {
        builder, matrix->columns,
        pap_basis_vectors(builder->arena, &builder->design->basis, matrix->count),
        PAP_NEW(builder->arena, double, matrix->count),
        PAP_NEW(builder->arena, double, matrix->count)};
    pap_pool_run(builder->pool, matrix->count, absorb_column, &job);
    return job;
}

/* Replaces each instrumented column by its fit on the regressors and instruments. */
static pap_status first_stage(const design_builder *builder, const absorbed_columns *all,
                              pap_error *err)
{
    pap_arena *arena = builder->arena;
    pap_linear_design *design = builder->design;
    const size_t exogenous = design->matrix.count - design->instrumented, n = design->basis.n;
    pap_model_matrix matrix;
    if (matrix_beside(builder, builder->sample->model->formula->instruments, &matrix, err) !=
        PAP_OK)
        return PAP_EINPUT;
    const absorbed_columns instruments = absorb_columns(builder, &matrix);
    double **copies = PAP_NEW(arena, double *, exogenous);
    for (size_t j = 0; j < exogenous; j++)
        copies[j] = pap_basis_copy(arena, &design->basis, all->x[j]);
    design->stage = design->basis;
    pap_basis_span(arena, &design->stage, copies, exogenous, builder->pool);
    design->first_instrument = design->stage.rank;
    pap_basis_residuals(&design->stage, instruments.x, matrix.count, PAP_COLLINEAR,
                        instruments.squares);
    pap_basis_span(arena, &design->stage, instruments.x, matrix.count, builder->pool);
    if (pap_basis_size(&design->stage) >= n)
        design->cause = "there are as many instruments and regressors as rows";
    design->stage_residuals = PAP_NEW(arena, double *, design->instrumented);
    for (size_t k = 0; k < design->instrumented; k++) {
        double *fitted = all->x[exogenous + k];
        design->stage_residuals[k] = pap_basis_copy(arena, &design->basis, fitted);
        pap_basis_residual(&design->stage, design->stage_residuals[k], 1e-22);
        pap_vectors()->add_scaled(fitted, -1, design->stage_residuals[k], n);
        if (!(pap_vectors()->dot(fitted, fitted, n) > 1e-20 * all->squares[exogenous + k]))
            memset(fitted, 0, n * sizeof *fitted);
    }
    return PAP_OK;
}

static const char *why_dropped(const design_builder *builder, const absorbed_columns *all, size_t j)
{
    if (all->squares[j] > 0)
        return "the regressors before it determine its column";
    return builder->sample->model->formula->effect_count
               ? "the absorbed effects determine its column"
               : "its column has one value";
}

static void span_columns(const design_builder *builder, const absorbed_columns *all)
{
    pap_linear_design *design = builder->design;
    const size_t count = design->matrix.count;
    const bool *dropped = pap_basis_span_mapped(builder->arena, &design->basis, all->x, count,
                                                builder->pool, &design->map);
    design->means = all->means;
    design->causes = PAP_NEW(builder->arena, const char *, count);
    for (size_t j = design->matrix.intercept; j < count; j++) {
        design->causes[j] = dropped[j] ? why_dropped(builder, all, j) : NULL;
        if (dropped[j] && j >= count - design->instrumented && !design->cause)
            design->cause = pap_arena_printf(
                builder->arena,
                "the instruments do not move %s apart from the other regressors and effects. Each "
                "instrumented column needs an instrument of its own",
                pap_coefficient_text(builder->arena, &design->matrix.columns[j].name));
    }
}

pap_status pap_linear_prepare(const pap_model_job *job, pap_arena *arena, const void **out,
                              pap_error *err)
{
    enum { WORTH_THREADS = 1 << 13 };
    const pap_model_sample *sample = job->sample;
    pap_linear_design *design = PAP_NEW(arena, pap_linear_design, 1);
    design_builder builder = {arena, sample, sample->n < WORTH_THREADS ? NULL : job->services->pool,
                              .design = design};
    *out = design;
    design->mass =
        sample->weights ? pap_vectors()->sum(sample->weights, sample->n) : (double)sample->n;
    if (absorb_effects(&builder, err) != PAP_OK || build_matrix(&builder, err) != PAP_OK)
        return PAP_EINPUT;
    const absorbed_columns all = absorb_columns(&builder, &design->matrix);
    if (design->instrumented && first_stage(&builder, &all, err) != PAP_OK)
        return PAP_EINPUT;
    span_columns(&builder, &all);
    if (pap_sandwich_needs_leverage(design->errors.kind))
        pap_basis_keep_leverage(arena, &design->basis);
    return PAP_OK;
}
