#include "estimators/models/mixed/random_model.h"

#include <math.h>

enum { SATTERTHWAITE, KENWARD_ROGER, RESIDUAL, NORMAL };
static const char *const df_methods[] = {"satterthwaite", "kenward_roger", "residual", "normal",
                                         NULL};

const pap_option pap_reml_options[] = {
    {"df", PAP_OPTION_CHOICE, .help = "the degrees of freedom", .fallback = "\"satterthwaite\"",
     .choices = df_methods},
    {"ml", PAP_OPTION_FLAG, .help = "fit by maximum likelihood, not REML"},
    {0}};

static size_t df_method(const pap_model *model)
{
    return (size_t)pap_option_choice(model->options, "df", df_methods);
}

pap_status pap_reml_model_check(const pap_model *model, const char *path, pap_error *err)
{
    if (pap_json_flag(model->options, "ml") && df_method(model) == KENWARD_ROGER)
        return pap_fail_at(
            err, PAP_EINPUT, PAP_AT(.path = path),
            "%s: Kenward and Roger's correction is for REML. Remove ml, or choose another df",
            path);
    return PAP_OK;
}

pap_status pap_brackets_resolve(const pap_plan *plan, pap_model *model, pap_arena *arena,
                                const char *path, pap_error *err)
{
    (void)plan;
    (void)arena;
    if (!model->formula->bracket_count)
        return pap_fail_at(
            err, PAP_EINPUT, PAP_AT(.path = path),
            "%s.formula: a %s model needs a random effect. Add one, such as + (1 | id)", path,
            model->type);
    return PAP_OK;
}

void pap_covariance_model_promise(const pap_plan *plan, const pap_model *model,
                                  pap_promise *promise)
{
    (void)plan;
    (void)model;
    pap_promise_assume(promise, PAP_ASSUME_MODELLED_COVARIANCE);
}

pap_status pap_fit_brackets(pap_model_fit *fit, const double *root_weight, bool residual,
                            pap_random_brackets *out, pap_error *err)
{
    pap_arena *arena = &fit->arena;
    const pap_model_sample *sample = fit->sample;
    const pap_formula *formula = sample->model->formula;
    pap_random_term *terms = PAP_NEW(arena, pap_random_term, formula->bracket_count);
    *out = (pap_random_brackets){NULL, PAP_NEW(arena, pap_model_matrix, formula->bracket_count)};
    for (size_t b = 0; b < formula->bracket_count && !fit->cause; b++) {
        const pap_grouped_terms *bracket = &formula->brackets[b];
        pap_model_matrix *matrix = &out->matrices[b];
        const pap_status status = pap_model_matrix_build(arena, sample, &bracket->terms, NULL,
                                                         PAP_INTERCEPT_AS_WRITTEN, matrix, err);
        if (status != PAP_OK)
            return status;
        const pap_grouping levels = pap_model_sample_cells(arena, sample, &bracket->group);
        if (levels.count < 2)
            fit->cause = pap_arena_printf(arena, "every row has the same %s", bracket->name);
        else if (matrix->count > PAP_MAX_EFFECTS_A_LEVEL)
            fit->cause =
                pap_arena_printf(arena, "a bracket of %s has %zu columns, and the limit is %d",
                                 bracket->name, matrix->count, PAP_MAX_EFFECTS_A_LEVEL);
        else if (residual && levels.count * matrix->count >= sample->n)
            fit->cause = pap_arena_printf(
                arena, "%s has %zu random effects for %zu rows, so they cannot be told from noise",
                bracket->name, levels.count * matrix->count, sample->n);
        else
            terms[b] = (pap_random_term){matrix->count, pap_matrix_columns(arena, sample, matrix),
                                         levels.codes, levels.count};
    }
    if (!fit->cause)
        out->design =
            pap_random_design_of(arena, terms, formula->bracket_count, root_weight, sample->n);
    if (!fit->cause && !out->design)
        fit->cause =
            pap_arena_printf(arena,
                             "its random effects are all of columns of zeros, or more than %d "
                             "are crossed with those of the largest grouping",
                             PAP_MAX_CROSSED_EFFECTS);
    return PAP_OK;
}

void pap_fit_describe_brackets(pap_model_fit *fit, const pap_random_brackets *brackets,
                               const double *roots, double scale)
{
    const pap_formula *formula = fit->sample->model->formula;
    json_t *deviations = json_object();
    for (size_t b = 0; b < formula->bracket_count; b++) {
        const pap_dense covariance = pap_random_covariance(&fit->arena, brackets->design, b, roots);
        for (size_t j = 0; j < covariance.rows; j++) {
            const char *column =
                pap_coefficient_text(&fit->arena, &brackets->matrices[b].columns[j].name);

            /* At a boundary the search stops within rounding of 0, which no replay would repeat. */
            const double relative = sqrt(pap_dense_row(covariance, j)[j]);
            json_object_set_new(
                deviations,
                pap_arena_printf(&fit->arena, "%s | %s", column, formula->brackets[b].name),
                pap_json_number(relative < 1e-7 ? 0 : scale * relative));
        }
    }
    json_object_set_new(fit->details, "random_sd", deviations);
}

pap_status pap_reml_model_start(pap_model_fit *fit, const double *root_weight,
                                pap_reml_basis *basis, pap_error *err)
{
    const pap_model_sample *sample = fit->sample;
    const double *const *x;
    const pap_status status = pap_fit_add_regressors(fit, PAP_INTERCEPT_AS_WRITTEN, &x, err);
    if (status != PAP_OK)
        return status;
    *basis = pap_reml_basis_of(&fit->arena, x, fit->count, sample->y, root_weight, sample->n);
    basis->unrestricted = pap_json_flag(sample->model->options, "ml");
    if (basis->residual_sd == 0)
        fit->cause = "the regressors fit the outcome perfectly";
    return PAP_OK;
}

pap_small_sample pap_reml_model_method(const pap_model *model, pap_small_sample kenward_roger)
{
    return df_method(model) == KENWARD_ROGER ? kenward_roger : PAP_SATTERTHWAITE;
}

bool pap_reml_model_take(pap_model_fit *fit, const pap_reml_fit *reml)
{
    if (!pap_fit_converged(fit, reml->state))
        return false;
    pap_reml_fit *own = PAP_NEW(&fit->arena, pap_reml_fit, 1);
    *own = *reml;
    fit->state = own;
    pap_fit_take_estimates(fit, reml->coefficients, reml->plain);
    pap_fit_take_covariance(fit, reml->covariance);
    return true;
}

void pap_reml_model_df(const pap_model_fit *fit, pap_term_estimate *estimate)
{
    const size_t method = df_method(fit->sample->model);
    if (method == RESIDUAL || method == NORMAL) {
        const pap_reml_fit *reml = fit->state;
        estimate->df = method == RESIDUAL ? reml->residual_df : INFINITY;
        return;
    }
    pap_arena arena = {0};
    const pap_joint_reference reference = pap_reml_joint(
        fit->state, pap_dense_of(&arena, estimate->gradients, estimate->q, fit->count));
    estimate->df = reference.df;
    estimate->f_scale = reference.scale;
    if (!(reference.df > 0 && reference.scale > 0))
        estimate->cause = "the data are too few to give it degrees of freedom";
    pap_arena_free(&arena);
}
