#include "estimators/models/likelihood/lost_levels.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Drops the kept rows of each group that has one extreme outcome alone. Returns how many. */
static size_t drop_groups(const pap_model_sample *sample, pap_grouping groups,
                          pap_extremes extremes, bool *keep)
{
    enum { ZERO = 1, ONE = 2, OTHER = 4 };
    const double *y = sample->event ? sample->event : sample->y;
    unsigned char *seen = pap_alloc(groups.count, 1);
    for (size_t i = 0; i < sample->n; i++)
        seen[groups.codes[i]] |= !keep[i] ? 0 : y[i] == 0 ? ZERO : y[i] == 1 ? ONE : OTHER;
    size_t dropped = 0;
    for (size_t i = 0; i < sample->n; i++) {
        const unsigned own = seen[groups.codes[i]];
        if (keep[i] && (own == ZERO || (own == ONE && extremes == PAP_LOSE_ZEROS_OR_ONES))) {
            keep[i] = false;
            dropped++;
        }
    }
    free(seen);
    return dropped;
}

void pap_fit_drop_lost_levels(pap_model_fit *fit, pap_extremes extremes)
{
    const pap_model_sample *sample = fit->sample;
    const pap_formula *formula = sample->model->formula;
    pap_grouping *groups =
        PAP_NEW(&fit->arena, pap_grouping, formula->regressors.count + formula->effect_count);
    size_t count = 0, dropped = 0;
    for (size_t t = 0; t < formula->regressors.count; t++) {
        const pap_interaction *term = &formula->regressors.terms[t];
        if (term->count == 1 && !sample->values[term->variables[0]].numbers)
            groups[count++] = sample->values[term->variables[0]].levels;
    }
    for (size_t e = 0; e < formula->effect_count; e++)
        if (formula->effects[e].terms.intercept)
            groups[count++] =
                pap_model_sample_cells(&fit->arena, sample, &formula->effects[e].group);
    if (!count)
        return;

    /* Dropping one level's ones may leave another level with zeros alone. */
    bool *keep = memset(PAP_NEW(&fit->arena, bool, sample->n), true, sample->n);
    for (size_t g = 0, unchanged = 0; unchanged < count; g = (g + 1) % count) {
        const size_t more = drop_groups(sample, groups[g], extremes, keep);
        unchanged = more ? 1 : unchanged + 1;
        dropped += more;
    }
    if (dropped == sample->n) {
        fit->cause = "a category or fixed effect predicts every outcome perfectly (separation)";
    } else if (dropped) {
        pap_model_sample *subset = PAP_NEW(&fit->arena, pap_model_sample, 1);
        *subset = pap_model_sample_subset(&fit->arena, sample, keep);
        fit->sample = subset;
        fit->is_recoded = true;
        json_object_set_new(fit->details, "perfectly_predicted", json_integer((json_int_t)dropped));
    }
}

/* The first label of `before` that `after` lacks, or NULL. Both are in the same order. */
static const char *lost_label(const pap_values *before, const pap_values *after)
{
    if (before->numbers || before->levels.count == after->levels.count)
        return NULL;
    size_t level = 0;
    while (level < after->levels.count && strcmp(before->labels[level], after->labels[level]) == 0)
        level++;
    return before->labels[level];
}

static bool involves(const pap_matrix_column *column, size_t variable)
{
    for (size_t k = 0; k < column->coding_count; k++)
        if (column->codings[k].variable == variable)
            return true;
    return false;
}

/* Whether the column is an effect at the variable's reference: `arm` is, in arm * site. */
static bool is_at_reference(const pap_term_list *terms, const pap_matrix_column *column,
                            size_t variable)
{
    for (const pap_interaction *term = terms->terms; term < terms->terms + terms->count; term++) {
        bool within = pap_interaction_has(term, variable);
        for (size_t k = 0; k < column->coding_count; k++)
            within &= pap_interaction_has(term, column->codings[k].variable);
        if (within)
            return true;
    }
    return false;
}

static bool has_coefficient(pap_model_fit *fit, const char *const *names, const char *name)
{
    for (size_t j = 0; j < fit->matrix->count; j++)
        if (strcmp(names[j], name) == 0)
            return true;
    return false;
}

pap_status pap_fit_withhold_lost_levels(pap_model_fit *fit, pap_intercept intercept, pap_error *err)
{
    const pap_model_sample *before = fit->job->sample, *after = fit->sample;
    const pap_formula *formula = before->model->formula;
    if (before == after)
        return PAP_OK;
    pap_model_matrix *whole = PAP_NEW(&fit->arena, pap_model_matrix, 1);
    const pap_status status = pap_model_matrix_build(&fit->arena, before, &formula->regressors,
                                                     NULL, intercept, whole, err);
    if (status != PAP_OK)
        return status;
    const size_t fitted = fit->matrix->count;
    const char **names = PAP_NEW(&fit->arena, const char *, fitted);
    pap_matrix_column *columns = PAP_NEW(&fit->arena, pap_matrix_column, fitted + whole->count);
    for (size_t j = 0; j < fitted; j++) {
        columns[j] = fit->matrix->columns[j];
        names[j] = pap_coefficient_text(&fit->arena, &columns[j].name);
    }
    pap_model_matrix lost = {columns + fitted, 0, false};
    for (const pap_matrix_column *column = whole->columns; column < whole->columns + whole->count;
         column++)
        if (!has_coefficient(fit, names, pap_coefficient_text(&fit->arena, &column->name)))
            columns[fitted + lost.count++] = *column;
    pap_fit_add_matrix(fit, &lost);

    for (size_t v = 0; v < formula->variable_count; v++) {
        const pap_values *was = &before->values[v], *is = &after->values[v];
        const char *label = lost_label(was, is);
        if (!label)
            continue;
        const bool rebased = pap_json_is(before->model->options, "contrasts", "sum") ||
                             strcmp(was->labels[was->reference], is->labels[is->reference]) != 0;
        const char *cause = pap_arena_printf(
            &fit->arena, "the outcomes where %s is %s are predicted perfectly (separation)",
            was->name, label);
        for (size_t j = 0; j < fit->count; j++)
            if (involves(&columns[j], v) ||
                (rebased && is_at_reference(&formula->regressors, &columns[j], v)))
                fit->coefficients[j].cause = cause;
    }
    return PAP_OK;
}
