#include "estimators/models/formula/covariates.h"

#include <string.h>

#include "data/expression/series.h"

static pap_names names_under(pap_model_fit *fit, const char *option)
{
    const json_t *value = json_object_get(fit->job->model->options, option);
    pap_names names = {0};
    pap_names_add(&fit->arena, &names, json_string_value(value));
    for (size_t i = 0; i < json_array_size(value); i++)
        pap_names_add(&fit->arena, &names, json_string_value(json_array_get(value, i)));
    return names;
}

/* Returns whether any row lacks it. */
static bool require(const pap_model_sample *sample, const pap_column *column, bool *keep)
{
    bool lacking = false;
    for (size_t i = 0; column->missing && i < sample->n; i++) {
        const uint32_t row = sample->rows[i];
        if (column->numbers ? isnan(column->numbers[row]) && !pap_is_undefined(column->numbers[row])
                            : column->codes[row] == PAP_NO_CODE) {
            keep[i] = false;
            lacking = true;
        }
    }
    return lacking;
}

pap_status pap_fit_drop_incomplete(pap_model_fit *fit, const char *const *options, pap_error *err)
{
    const pap_model_sample *whole = fit->sample;
    bool *keep = PAP_NEW(&fit->arena, bool, whole->n), lacking = false;
    pap_names names = {0};
    memset(keep, true, whole->n);
    for (; *options; options++) {
        const pap_names own = names_under(fit, *options);
        for (size_t i = 0; i < own.count; i++) {
            pap_names_add(&fit->arena, &names, own.items[i]);
            lacking |= require(whole, pap_frame_column(whole->frame, own.items[i]), keep);
        }
    }
    if (!memchr(keep, true, whole->n)) {
        fit->cause = pap_arena_printf(&fit->arena, "no row has a value in each of %s",
                                      pap_names_join(&fit->arena, &names));
        return PAP_OK;
    }
    if (lacking) {
        pap_promise_assume(&fit->promise, PAP_ASSUME_ROWS_INCOMPLETE);
        pap_model_sample *part = PAP_NEW(&fit->arena, pap_model_sample, 1);
        *part = pap_model_sample_subset(&fit->arena, whole, keep);
        fit->sample = part;
    }
    for (size_t i = 0; i < names.count; i++)
        if (pap_frame_check_finite(whole->frame, pap_frame_column(whole->frame, names.items[i]),
                                   fit->sample->kept, err) != PAP_OK)
            return PAP_EINPUT;
    return PAP_OK;
}

static const double *gathered(pap_model_fit *fit, const pap_column *column)
{
    double *values = PAP_NEW(&fit->arena, double, fit->sample->n);
    for (size_t i = 0; i < fit->sample->n; i++)
        values[i] = column->numbers[fit->sample->rows[i]];
    return values;
}

const double *pap_fit_option_column(pap_model_fit *fit, const char *option)
{
    const char *name = pap_json_text(fit->job->model->options, option);
    return name ? gathered(fit, pap_frame_column(fit->sample->frame, name)) : NULL;
}

static const double *dummy(pap_arena *arena, const pap_values *category, size_t level, size_t n)
{
    double *values = PAP_NEW(arena, double, n);
    for (size_t i = 0; i < n; i++)
        values[i] = category->levels.codes[i] == level;
    return values;
}

pap_status pap_fit_covariates(pap_model_fit *fit, pap_covariate_columns *out, pap_error *err)
{
    const pap_model_sample *sample = fit->sample;
    const pap_names names = names_under(fit, "covariates");
    *out =
        (pap_covariate_columns){PAP_NEW(&fit->arena, const double *, PAP_MAX_COVARIATE_COLUMNS), 0};
    for (size_t i = 0; i < names.count; i++) {
        const pap_column *column = pap_frame_column(sample->frame, names.items[i]);
        const bool numbers =
            column->numbers && !pap_names_has(&sample->frame->plan->categorical, names.items[i]);
        const pap_values category =
            numbers ? (pap_values){0}
                    : pap_values_category(&fit->arena, column, sample->rows, sample->n);
        const size_t count = out->count + (numbers ? 1 : category.levels.count - 1);
        if (count > PAP_MAX_COVARIATE_COLUMNS || (uint64_t)count * sample->n > 1U << 29)
            return pap_fail_at(
                err, PAP_EINPUT,
                PAP_AT(.path = sample->model->path, .column = names.items[i], .code = "limit"),
                "with \"%s\" the covariates pass the limit of %d columns, or of 2^29 "
                "cells. A category has a column for each level; use a coarser one",
                names.items[i], PAP_MAX_COVARIATE_COLUMNS);
        if (numbers)
            out->columns[out->count++] = gathered(fit, column);
        for (size_t level = 1; level < category.levels.count; level++)
            out->columns[out->count++] = dummy(&fit->arena, &category, level, sample->n);
    }
    return PAP_OK;
}
