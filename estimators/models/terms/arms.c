#include "estimators/models/terms/arms.h"

#include <stdlib.h>
#include <string.h>

#include "estimators/models/formula/groups.h"

/* The regressor that is the hypothesis's treatment itself, or PAP_NO_VARIABLE. */
static size_t treatment_variable(const pap_model_fit *fit, const pap_hypothesis *hypothesis)
{
    const pap_formula *formula = fit->sample->model->formula;
    for (size_t v = 1; formula && v < formula->variable_count; v++)
        if (formula->variables[v].node->kind == PAP_NODE_NAME &&
            strcmp(formula->variables[v].name, hypothesis->treatment) == 0 &&
            pap_term_list_has(&formula->regressors, v))
            return v;
    return PAP_NO_VARIABLE;
}

/* A number, or the place of a level; NaN if the variable has no such value. */
static double value_named(pap_arena *arena, const pap_values *values, const char *name)
{
    if (!values->numbers)
        return (double)pap_values_find(values, name);
    const pap_column *column = values->column;
    const uint32_t code = column->codes ? pap_column_find(column, name) : PAP_NO_CODE;
    double number;
    pap_label_number(code == PAP_NO_CODE ? pap_cell_label(arena, name) : column->levels[code],
                     &number);
    return number;
}

static bool is_binary(const double *x, size_t n)
{
    bool binary = true;
    for (size_t i = 0; i < n; i++)
        binary &= (x[i] == 0) | (x[i] == 1);
    return binary;
}

/* Sets the treated and the control value, if the term is the variable's own coefficient. */
static bool own_coefficient(const pap_model_fit *fit, const pap_model_term *term,
                            const pap_term_estimate *estimate, size_t variable, double sides[2])
{
    const pap_values *values = &fit->sample->values[variable];
    if (term->kind != PAP_TERM_SINGLE || term->leaves->node != term->expressions[0] || !fit->matrix)
        return false;
    const pap_coding *own = NULL;
    bool has_reference = false;
    for (size_t j = 0; j < fit->matrix->count; j++) {
        const pap_matrix_column *column = &fit->matrix->columns[j];
        if (column->coding_count != 1 || column->codings->variable != variable)
            continue;
        own = estimate->gradients[j] != 0 ? column->codings : own;
        has_reference =
            has_reference || (!values->numbers && column->codings->level == values->reference);
    }
    if (!own || has_reference || own->kind == PAP_CODING_SUM)
        return false;
    sides[0] = values->numbers ? 1 : own->level;
    sides[1] = values->numbers ? 0 : (double)values->reference;
    return !values->numbers || is_binary(values->numbers, fit->sample->n);
}

double *pap_term_arms(pap_arena *arena, const pap_model_fit *fit, const pap_hypothesis *hypothesis,
                      const pap_term_estimate *estimate)
{
    const pap_model_term *term = &hypothesis->term;
    const size_t variable = treatment_variable(fit, hypothesis);
    double sides[2];
    if (fit->arms && term->kind == PAP_TERM_SINGLE && term->leaves->node == term->expressions[0])
        return memcpy(PAP_NEW(arena, double, fit->sample->n), fit->arms,
                      fit->sample->n * sizeof *fit->arms);
    if (variable == PAP_NO_VARIABLE || fit->sample != fit->job->sample)
        return NULL;
    const pap_values *values = &fit->sample->values[variable];
    if (term->kind == PAP_TERM_AVERAGE)
        for (size_t side = 0; side < 2; side++)
            sides[side] = value_named(arena, values, term->values[side]);
    else if (!own_coefficient(fit, term, estimate, variable, sides))
        return NULL;
    double *arms = PAP_NEW(arena, double, fit->sample->n);
    for (size_t i = 0; i < fit->sample->n; i++) {
        const double value = values->numbers ? values->numbers[i] : values->levels.codes[i];
        const double choices[] = {NAN, 0, 1, NAN};
        arms[i] = choices[2 * (value == sides[0]) + (value == sides[1])];
    }
    return arms;
}

void pap_term_arms_narrow(const pap_model_fit *fit, const pap_hypothesis *hypothesis, double *arms)
{
    const size_t variable = treatment_variable(fit, hypothesis), n = fit->sample->n;
    for (size_t j = 0;
         fit->matrix && hypothesis->term.kind == PAP_TERM_SINGLE && j < fit->matrix->count; j++) {
        const pap_matrix_column *column = &fit->matrix->columns[j];
        pap_coding others[PAP_MAX_INTERACTION];
        size_t count = 0;
        for (size_t k = 0; k < column->coding_count; k++)
            if (column->codings[k].variable != variable)
                others[count++] = column->codings[k];
        if (!count || count == column->coding_count)
            continue;
        double *factor = pap_alloc(n, sizeof *factor);
        pap_matrix_column_fill(&(pap_matrix_column){.codings = others, .coding_count = count},
                               fit->sample->values, n, factor);
        for (size_t i = 0; i < n; i++)
            arms[i] = factor[i] == 0 ? arms[i] : NAN;
        free(factor);
    }
}

static bool is_built_on(pap_arena *arena, const pap_model_fit *fit, size_t variable,
                        const char *treatment)
{
    pap_names columns = {0};
    pap_node_names(arena, fit->sample->model->formula->variables[variable].node, &columns);
    return pap_names_has(&columns, treatment);
}

/* The first variable that is built on the treatment and moves the term, or PAP_NO_VARIABLE. */
static size_t moving_variable(pap_arena *arena, const pap_model_fit *fit, const char *treatment,
                              const double *gradients)
{
    for (size_t j = 0; fit->matrix && j < fit->matrix->count; j++) {
        const pap_matrix_column *column = &fit->matrix->columns[j];
        for (size_t k = 0; gradients[j] != 0 && k < column->coding_count; k++)
            if (is_built_on(arena, fit, column->codings[k].variable, treatment))
                return column->codings[k].variable;
    }
    return PAP_NO_VARIABLE;
}

/* The sum of the term's gradients on the columns of each level of a category. */
static const double *pulls_of(pap_arena *arena, const pap_model_fit *fit, size_t variable,
                              const double *gradients)
{
    double *pulls = PAP_NEW(arena, double, fit->sample->values[variable].levels.count);
    for (size_t j = 0; j < fit->matrix->count; j++) {
        const pap_matrix_column *column = &fit->matrix->columns[j];
        for (size_t k = 0; k < column->coding_count; k++)
            if (column->codings[k].variable == variable)
                pulls[column->codings[k].level] += gradients[j];
    }
    return pulls;
}

double *pap_term_sides(pap_arena *arena, const pap_model_fit *fit, const pap_hypothesis *hypothesis,
                       const double *gradients)
{
    const size_t variable = moving_variable(arena, fit, hypothesis->treatment, gradients),
                 n = fit->sample->n;
    if (fit->sides)
        return memcpy(PAP_NEW(arena, double, n), fit->sides, n * sizeof *fit->sides);
    if (variable == PAP_NO_VARIABLE || fit->sample != fit->job->sample)
        return NULL;
    const pap_values *values = &fit->sample->values[variable];
    double *sides = PAP_NEW(arena, double, n);
    if (values->numbers)
        return is_binary(values->numbers, n) ? memcpy(sides, values->numbers, n * sizeof *sides)
                                             : NULL;
    const double *pulls = pulls_of(arena, fit, variable, gradients);
    double strongest = 0, total = 0;
    for (size_t level = 0; level < values->levels.count; level++) {
        strongest = fabs(pulls[level]) > fabs(strongest) ? pulls[level] : strongest;
        total += pulls[level];
    }
    for (size_t i = 0; i < n; i++) {
        const uint32_t level = values->levels.codes[i];
        const bool counts = pulls[level] != 0 || (level == values->reference && total != 0);
        sides[i] = counts ? (double)(pulls[level] * strongest > 0) : NAN;
    }
    return sides;
}
