#include "estimators/models/likelihood/setup.h"

#include <math.h>
#include <string.h>

static pap_status refuse_classical(const char *path, pap_error *err)
{
    return pap_fail_at(err, PAP_EINPUT, PAP_AT(.path = path),
                       "%s.se: classical errors take rows as independent, but these are in "
                       "clusters. Use \"robust\", or write \"cluster\": []",
                       path);
}

void pap_guard_by_default(pap_model *model)
{
    if (!json_object_get(model->options, "inference"))
        json_object_set_new(model->options, "inference", json_string("guarded"));
}

pap_status pap_likelihood_resolve(const pap_plan *plan, pap_model *model, pap_arena *arena,
                                  const char *path, pap_error *err)
{
    (void)plan;
    (void)arena;
    pap_guard_by_default(model);
    if (model->clusters.count && pap_json_is(model->options, "se", "classical"))
        return refuse_classical(path, err);
    return PAP_OK;
}

void pap_likelihood_promise(const pap_plan *plan, const pap_model *model, pap_promise *promise)
{
    (void)plan;
    pap_promise_assume(promise, PAP_ASSUME_LIKELIHOOD);
    if (model->formula->event != PAP_NO_VARIABLE)
        pap_promise_assume(promise, PAP_ASSUME_CENSORING);
}

pap_status pap_values_require(const pap_model_sample *sample, size_t variable,
                              pap_value_range range, const char *what, pap_error *err)
{
    const pap_values *values = &sample->values[variable];
    const double *x = values->numbers;
    size_t i = 0;
    while (i < sample->n && (range == PAP_ZERO_OR_ONE ? (x[i] == 0) | (x[i] == 1) : x[i] >= 0))
        i++;
    if (i == sample->n)
        return PAP_OK;
    pap_arena arena = {0};
    const char *cell =
        pap_table_cell(&arena, sample->frame->table, values->column, sample->rows[i]);
    if (range == PAP_ZERO_OR_ONE)
        pap_error_set(
            err,
            "%s is %.15g, but the %s of a %s model is 1 or 0. Write a condition in the "
            "formula, such as `%s == %.15g`, or list a code for no answer in data.missing",
            cell, x[i], what, sample->model->type, values->name, x[i]);
    else
        pap_error_set(
            err,
            "%s is %.15g, but the %s of a %s model cannot be negative. Correct the cell, or "
            "list a code for no answer in data.missing",
            cell, x[i], what, sample->model->type);
    pap_arena_free(&arena);
    return PAP_EINPUT;
}

pap_status pap_survival_require(const pap_model_sample *sample, pap_error *err)
{
    const pap_status status = pap_values_require(sample, 0, PAP_NOT_NEGATIVE, "time", err);
    return status != PAP_OK ? status
                            : pap_values_require(sample, sample->model->formula->event,
                                                 PAP_ZERO_OR_ONE, "event", err);
}

const double *const *pap_matrix_columns(pap_arena *arena, const pap_model_sample *sample,
                                        const pap_model_matrix *matrix)
{
    const double **x = PAP_NEW(arena, const double *, matrix->count);
    for (size_t j = 0; j < matrix->count; j++) {
        const pap_matrix_column *column = &matrix->columns[j];
        if (column->coding_count == 1 && column->codings->kind == PAP_CODING_NUMBER &&
            !sample->values[column->codings->variable].has_gaps) {
            x[j] = sample->values[column->codings->variable].numbers;
            continue;
        }
        double *filled = PAP_NEW(arena, double, sample->n);
        pap_matrix_column_fill(column, sample->values, sample->n, filled);
        x[j] = filled;
    }
    return x;
}

pap_status pap_fit_add_regressors(pap_model_fit *fit, pap_intercept intercept,
                                  const double *const **x, pap_error *err)
{
    const pap_model_sample *sample = fit->sample;
    pap_model_matrix *matrix = PAP_NEW(&fit->arena, pap_model_matrix, 1);
    const pap_status status = pap_model_matrix_build(
        &fit->arena, sample, &sample->model->formula->regressors, NULL, intercept, matrix, err);
    if (status != PAP_OK)
        return status;
    pap_fit_add_matrix(fit, matrix);
    *x = pap_matrix_columns(&fit->arena, sample, matrix);
    return PAP_OK;
}

bool pap_fit_converged(pap_model_fit *fit, pap_convergence state)
{
    if (state == PAP_SEPARATED)
        fit->cause =
            "the regressors predict some outcomes perfectly (separation), so the likelihood "
            "has no maximum";
    if (state == PAP_NOT_CONVERGED)
        fit->cause = "the fit did not converge";
    return state == PAP_CONVERGED;
}

void pap_fit_take_estimates(pap_model_fit *fit, const double *estimates, pap_dense covariance)
{
    for (size_t j = 0; j < fit->matrix->count; j++)
        if (pap_dense_row(covariance, j)[j] > 0)
            fit->coefficients[j].estimate = estimates[j];
        else
            fit->coefficients[j].cause = "the other regressors determine its column";
}

void pap_fit_take_covariance(pap_model_fit *fit, pap_dense covariance)
{
    const pap_dense whole = pap_dense_new(&fit->arena, fit->count, fit->count);
    for (size_t j = 0; j < fit->matrix->count; j++)
        memcpy(pap_dense_row(whole, j), pap_dense_row(covariance, j),
               fit->matrix->count * sizeof(double));
    fit->covariance = whole.values;
}

pap_status pap_fit_take_errors(pap_model_fit *fit, pap_dense covariance, pap_error *err)
{
    if (!pap_json_is(fit->sample->model->options, "se", "classical"))
        return PAP_OK;
    if (fit->sample->cluster_count)
        return refuse_classical(fit->sample->model->path, err);
    pap_fit_take_covariance(fit, covariance);
    return PAP_OK;
}
