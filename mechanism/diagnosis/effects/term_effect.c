#include "mechanism/diagnosis/effects/term_effect.h"

#include <gsl/gsl_statistics_double.h>
#include <string.h>

#include "estimators/models/formula/groups.h"
#include "estimators/models/groups/arms.h"
#include "estimators/models/likelihood/setup.h"
#include "mechanism/diagnosis/effects/hazards.h"
#include "mechanism/diagnosis/effects/outcomes.h"

static const pap_model_type *type_of(const pap_hypothesis *hypothesis)
{
    return pap_model_type_find(hypothesis->model->type);
}

static pap_outcome_law law_of(const pap_hypothesis *hypothesis)
{
    return pap_json_is(hypothesis->model->options, "family", "poisson") ? PAP_LAW_LOG
                                                                        : type_of(hypothesis)->law;
}

static size_t variable_named(const pap_formula *formula, const char *name)
{
    for (size_t v = 1; v < formula->variable_count; v++)
        if (pap_variable_named(formula->variables[v].name, name))
            return v;
    return PAP_NO_VARIABLE;
}

static bool is_treatment(const pap_formula *formula, size_t variable)
{
    return variable != PAP_NO_VARIABLE && formula->variables[variable].treatment;
}

/* The variable of a model that compares arms and has no covariates. */
static size_t arm_variable(const pap_formula *formula)
{
    return formula->regressors.count ? formula->regressors.terms->variables[0] : PAP_NO_VARIABLE;
}

static bool involves_treatment(const pap_term_leaf *leaf)
{
    const pap_formula *formula = leaf->model->formula;
    if (!formula)
        return false;
    const pap_model_type *type = pap_model_type_find(leaf->model->type);
    if (type->own_names)
        return type->categorical && is_treatment(formula, arm_variable(formula));
    bool involves = false;
    for (size_t k = 0; k < leaf->name.count; k++)
        involves = involves ||
                   is_treatment(formula, variable_named(formula, leaf->name.parts[k].variable));
    return involves;
}

/* The slope of the first expression in its first coefficient where the arms are alike, or NaN
 * unless the expression is then 0. Arms that have a coefficient each share some value, and
 * contrasts are 0. */
static double slope_at_no_effect(const pap_hypothesis *hypothesis)
{
    const pap_model_term *term = &hypothesis->term;
    const pap_formula *formula = hypothesis->model->formula;
    const bool own_levels = type_of(hypothesis)->own_names ||
                            (!formula->regressors.intercept && !formula->effect_count &&
                             !type_of(hypothesis)->categorical);
    pap_arena arena = {0};
    double *values = PAP_NEW(&arena, double, 2 * term->leaf_count),
           *slopes = values + term->leaf_count;
    for (size_t l = 0; l < term->leaf_count; l++)
        values[l] = own_levels;
    const double slope =
        pap_term_differentiate(term->expressions[0], values, slopes) == 0 ? slopes[0] : NAN;
    pap_arena_free(&arena);
    return slope;
}

bool pap_term_is_contrast(const pap_hypothesis *hypothesis)
{
    const pap_model_term *term = &hypothesis->term;
    const pap_formula *formula = hypothesis->model->formula;
    if (!formula || formula->instrumented.count)
        return false;
    if (term->kind == PAP_TERM_TEST)
        return is_treatment(formula, arm_variable(formula));
    if (term->kind == PAP_TERM_AVERAGE)
        return is_treatment(formula, variable_named(formula, term->column));
    for (size_t l = 0; l < term->leaf_count; l++)
        if (!involves_treatment(&term->leaves[l]))
            return false;
    const double slope = slope_at_no_effect(hypothesis);
    return isfinite(slope) && slope != 0;
}

bool pap_effect_is_estimated(const pap_hypothesis *hypothesis)
{
    return hypothesis->kind != PAP_HYPOTHESIS_TERM ||
           (pap_hypothesis_has_estimate(hypothesis) && !type_of(hypothesis)->own_names);
}

bool pap_effect_is_ratio(const pap_hypothesis *hypothesis)
{
    if (hypothesis->kind != PAP_HYPOTHESIS_TERM)
        return hypothesis->term.exponentiate;
    const pap_outcome_law law = law_of(hypothesis);
    return pap_effect_is_estimated(hypothesis)
               ? hypothesis->term.exponentiate
               : law != PAP_LAW_SHIFT && law != PAP_LAW_RISK && law != PAP_LAW_PROBIT;
}

/* The outcome as numbers: for a category, or an ordered one, the codes of its levels. */
static const double *outcome_of(pap_arena *arena, const pap_model_sample *sample,
                                pap_outcome_law law)
{
    size_t count;
    if (sample->y && law != PAP_LAW_ORDERED)
        return sample->y;
    const uint32_t *codes = sample->y ? pap_value_codes(arena, sample->y, sample->n, &count)
                                      : sample->values->levels.codes;
    double *y = PAP_NEW(arena, double, sample->n);
    for (size_t i = 0; i < sample->n; i++)
        y[i] = codes[i];
    return y;
}

double pap_term_effect_of_size(const pap_hypothesis *hypothesis, const pap_model_sample *sample,
                               double deviations)
{
    pap_arena arena = {0};
    const pap_outcome_law law = law_of(hypothesis);
    const double *y = outcome_of(&arena, sample, law), mean = gsl_stats_mean(y, 1, sample->n);
    const double step = sample->n > 1 ? deviations * gsl_stats_sd_m(y, 1, sample->n, mean) : 0;
    const double relative = mean > 0 ? copysign(log1p(fabs(step) / mean), step) : 0;
    pap_arena_free(&arena);
    if (hypothesis->term.kind == PAP_TERM_AVERAGE)
        return hypothesis->term.ratio ? relative : step;
    switch (law) {
    case PAP_LAW_LOGIT:
    case PAP_LAW_ORDERED:
        return deviations * M_PI / sqrt(3);
    case PAP_LAW_PROBIT:
        return deviations;
    case PAP_LAW_LOG:
        return relative;
    case PAP_LAW_HAZARD: /* a higher hazard lowers what a curve measures */
        return (type_of(hypothesis)->own_names ? -copysign(1, slope_at_no_effect(hypothesis)) : 1) *
               deviations * M_PI / sqrt(6);
    default:
        return step;
    }
}

/* The column of a variable at a level, or at the first that is not the reference. */
static pap_coding coding_of(const pap_model_sample *sample, size_t variable, const char *level,
                            bool contrast)
{
    const pap_values *values = &sample->values[variable];
    if (values->numbers)
        return (pap_coding){PAP_CODING_NUMBER, variable, 0};
    const size_t code =
        level && level != pap_any_level ? pap_values_find(values, level) : values->reference == 0;
    const bool sum = contrast && pap_json_is(sample->model->options, "contrasts", "sum");
    return (pap_coding){sum ? PAP_CODING_SUM : PAP_CODING_DUMMY, variable, (uint32_t)code};
}

/* How much of the shift each row gets: the column of the first coefficient that the term names. */
static double *doses_of(pap_arena *arena, const pap_hypothesis *hypothesis,
                        const pap_model_sample *sample)
{
    const pap_model_term *term = &hypothesis->term;
    const pap_formula *formula = sample->model->formula;
    pap_coding codings[PAP_MAX_INTERACTION];
    size_t count = 0;
    if (term->kind == PAP_TERM_AVERAGE)
        codings[count++] =
            coding_of(sample, variable_named(formula, term->column), term->values[0], false);
    else if (type_of(hypothesis)->categorical)
        codings[count++] =
            coding_of(sample, arm_variable(formula),
                      term->kind == PAP_TERM_TEST ? NULL : term->leaves->name.parts->level, false);
    else
        for (size_t k = 0; k < term->leaves->name.count && count < PAP_MAX_INTERACTION; k++) {
            const pap_name_part *part = &term->leaves->name.parts[k];
            if (variable_named(formula, part->variable) != PAP_NO_VARIABLE)
                codings[count++] =
                    coding_of(sample, variable_named(formula, part->variable), part->level, true);
        }
    double *doses = PAP_NEW(arena, double, sample->n);
    pap_matrix_column_fill(&(pap_matrix_column){.codings = codings, .coding_count = count},
                           sample->values, sample->n, doses);
    if (term->kind == PAP_TERM_AVERAGE && codings->kind == PAP_CODING_NUMBER) {
        double treated = 1;
        pap_label_number(pap_cell_label(arena, term->values[0]), &treated);
        for (size_t i = 0; i < sample->n; i++)
            doses[i] = doses[i] == treated;
    }
    return doses;
}

/* The regressors that involve no treatment, with no intercept. */
static pap_status controls_of(pap_arena *arena, const pap_model_sample *sample, pap_glm *out,
                              pap_error *err)
{
    const pap_formula *formula = sample->model->formula;
    pap_term_list controls = {true, PAP_NEW(arena, pap_interaction, formula->regressors.count), 0};
    for (size_t t = 0; t < formula->regressors.count; t++) {
        const pap_interaction *term = &formula->regressors.terms[t];
        bool treated = false;
        for (size_t k = 0; k < term->count; k++)
            treated = treated || is_treatment(formula, term->variables[k]);
        if (!treated)
            controls.terms[controls.count++] = *term;
    }
    pap_model_matrix matrix;
    const pap_status status = pap_model_matrix_build(arena, sample, &controls, NULL,
                                                     PAP_INTERCEPT_ABSORBED, &matrix, err);
    if (status == PAP_OK) {
        out->count = matrix.count;
        out->x = pap_matrix_columns(arena, sample, &matrix);
    }
    return status;
}

/* The shift that moves the mean outcome by the effect, or NaN if none does. */
static double shift_for_average(const pap_untreated *base, const pap_model_term *term,
                                double effect)
{
    enum { HALVINGS = 40, FARTHEST = 20 };
    const double mean = pap_untreated_mean(base, 0),
                 wanted = term->ratio ? mean * exp(effect) : mean + effect;
    if (base->law == PAP_LAW_SHIFT)
        return wanted - mean;
    double low = -FARTHEST, high = FARTHEST;
    if (!(pap_untreated_mean(base, low) < wanted && wanted < pap_untreated_mean(base, high)))
        return NAN;
    for (int step = 0; step < HALVINGS; step++)
        *(pap_untreated_mean(base, (low + high) / 2) < wanted ? &low : &high) = (low + high) / 2;
    return (low + high) / 2;
}

static double shift_of(const pap_hypothesis *hypothesis, const pap_untreated *base, double effect)
{
    const pap_model_term *term = &hypothesis->term;
    if (term->kind == PAP_TERM_AVERAGE)
        return shift_for_average(base, term, effect);
    const double shift =
        pap_effect_is_estimated(hypothesis) ? effect / slope_at_no_effect(hypothesis) : effect;
    return base->law == PAP_LAW_RISK && fabs(pap_untreated_mean(base, shift) - 0.5) > 0.5 ? NAN
                                                                                          : shift;
}

static void replace_outcome(pap_arena *arena, pap_model_sample *sample, const double *y,
                            const double *event)
{
    const pap_formula *formula = sample->model->formula;
    pap_values *values = PAP_NEW(arena, pap_values, formula->variable_count);
    sample->values = memcpy(values, sample->values, formula->variable_count * sizeof *values);
    if (event)
        sample->event = values[formula->event].numbers = event;
    if (sample->y) {
        sample->y = values->numbers = y;
        return;
    }
    uint32_t *codes = PAP_NEW(arena, uint32_t, sample->n);
    for (size_t i = 0; i < sample->n; i++)
        codes[i] = (uint32_t)y[i];
    values->levels.codes = codes;
}

pap_status pap_term_effect_give(pap_arena *arena, const pap_hypothesis *hypothesis, double effect,
                                pap_random *random, pap_model_sample *sample, pap_error *err)
{
    if (effect == 0 || sample->model != hypothesis->model)
        return PAP_OK;
    const pap_outcome_law law = law_of(hypothesis);
    if (!sample->y && sample->values->levels.count > 2)
        return pap_fail(
            err, PAP_EINPUT,
            "%s has %zu values, and a difference in risks is for two. Give this hypothesis "
            "--effect %s=0, or test the outcome with an ordered model",
            sample->values->name, sample->values->levels.count, hypothesis->id);
    pap_glm controls = {
        .rows = sample->n, .y = outcome_of(arena, sample, law), .offset = sample->offset};
    if (law != PAP_LAW_SHIFT && controls_of(arena, sample, &controls, err) != PAP_OK)
        return PAP_EINPUT;
    const pap_untreated base = law == PAP_LAW_HAZARD ? (pap_untreated){.law = law}
                                                     : pap_untreated_fit(arena, law, &controls);
    const double shift = shift_of(hypothesis, &base, effect);
    if (isnan(shift))
        return pap_fail(err, PAP_EINPUT,
                        "the mean of %s is %.3g, which leaves no room for that effect. Give a "
                        "smaller one, with --effect %s=X",
                        sample->values->name, pap_untreated_mean(&base, 0), hypothesis->id);
    double *shifts = doses_of(arena, hypothesis, sample);
    for (size_t i = 0; i < sample->n; i++)
        shifts[i] *= shift;
    if (law != PAP_LAW_HAZARD) {
        replace_outcome(arena, sample, pap_treat_outcomes(arena, &base, shifts, random), NULL);
        return PAP_OK;
    }
    const pap_cox model = {pap_sample_follow_up(arena, sample), controls.count, controls.x,
                           .offset = sample->offset};
    const pap_follow_up treated = pap_treat_hazards(arena, &model, shifts, random);
    replace_outcome(arena, sample, treated.time, treated.event);
    return PAP_OK;
}
