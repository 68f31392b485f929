#include "estimators/models/formula/model_matrix.h"

#include <assert.h>
#include <ctype.h>
#include <string.h>

#include "estimators/regression/controls.h"

/* The ways in which one variable enters a term. */
typedef struct {
    pap_coding *codings;
    size_t count;
} variable_codings;

typedef struct {
    pap_arena *arena;
    const pap_model_sample *sample;
    const pap_term_list *terms, *before;
    bool has_constant; /* an intercept, or a category with all its levels, has come already */
    pap_matrix_column *columns;
    size_t count;
} matrix_builder;

static bool any_holds(const pap_term_list *list, size_t count, const pap_interaction *inner)
{
    for (size_t t = 0; t < count; t++)
        if (pap_interaction_within(inner, &list->terms[t]))
            return true;
    return false;
}

/* A category leaves a level out if the rest of its term is in the model already (Chambers and
 * Hastie 1992, 2.4.1). */
static bool leaves_a_level_out(matrix_builder *builder, size_t t, size_t position)
{
    pap_interaction rest = builder->terms->terms[t];
    rest.variables[position] = rest.variables[--rest.count];
    if (!builder->has_constant) {
        builder->has_constant = true;
        return false;
    }
    return !rest.count || any_holds(builder->terms, t, &rest) ||
           (builder->before && any_holds(builder->before, builder->before->count, &rest));
}

static variable_codings code_variable(matrix_builder *builder, size_t t, size_t position)
{
    const size_t variable = builder->terms->terms[t].variables[position];
    const pap_values *values = &builder->sample->values[variable];
    variable_codings ways = {PAP_NEW(builder->arena, pap_coding, values->levels.count + 2), 0};
    if (values->numbers) {
        ways.codings[ways.count++] = (pap_coding){PAP_CODING_NUMBER, variable, 0};
        if (values->has_gaps)
            ways.codings[ways.count++] = (pap_coding){PAP_CODING_MISSING, variable, 0};
        return ways;
    }
    const bool contrasts = leaves_a_level_out(builder, t, position);
    const bool sum = contrasts && pap_json_is(builder->sample->model->options, "contrasts", "sum");
    for (uint32_t level = 0; level < values->levels.count; level++)
        if (!contrasts || level != values->reference)
            ways.codings[ways.count++] =
                (pap_coding){sum ? PAP_CODING_SUM : PAP_CODING_DUMMY, variable, level};
    return ways;
}

/* The term's column of that number, in which the first variable changes fastest. */
static pap_matrix_column column_of(const matrix_builder *builder, const variable_codings *ways,
                                   size_t count, size_t number)
{
    pap_coding *codings = PAP_NEW(builder->arena, pap_coding, count);
    pap_name_part *parts = PAP_NEW(builder->arena, pap_name_part, count);
    for (size_t i = 0; i < count; number /= ways[i++].count) {
        assert(ways[i].count);
        codings[i] = ways[i].codings[number % ways[i].count];
        const pap_values *values = &builder->sample->values[codings[i].variable];
        parts[i].variable = values->name;
        if (codings[i].kind != PAP_CODING_NUMBER)
            parts[i].level = values->numbers ? PAP_MISSING_LEVEL : values->labels[codings[i].level];
    }
    return (pap_matrix_column){{parts, count}, codings, count};
}

pap_status pap_model_matrix_build(pap_arena *arena, const pap_model_sample *sample,
                                  const pap_term_list *terms, const pap_term_list *before,
                                  pap_intercept intercept, pap_model_matrix *out, pap_error *err)
{
    static const pap_name_part constant = {"intercept", NULL};
    const bool has_intercept = terms->intercept && intercept == PAP_INTERCEPT_AS_WRITTEN;
    matrix_builder builder = {arena, sample, terms, before,
                              .has_constant = has_intercept || intercept == PAP_INTERCEPT_ABSORBED};
    variable_codings *ways = PAP_NEW(arena, variable_codings, terms->count * PAP_MAX_INTERACTION);
    double *widths = PAP_NEW(arena, double, terms->count), total = has_intercept;
    size_t widest = 0;
    for (size_t t = 0; t < terms->count; t++) {
        widths[t] = 1;
        for (size_t i = 0; i < terms->terms[t].count; i++) {
            ways[t * PAP_MAX_INTERACTION + i] = code_variable(&builder, t, i);
            widths[t] *= (double)ways[t * PAP_MAX_INTERACTION + i].count;
        }
        total += widths[t];
        widest = widths[t] > widths[widest] ? t : widest;
    }
    if (total > PAP_MAX_REGRESSORS || total * (double)sample->n > PAP_MAX_REGRESSION_CELLS)
        return pap_fail(err, PAP_EINPUT,
                        "the formula has %.0f columns for %zu rows, %.0f of them from \"%s\", and "
                        "the limits are %d columns and %d cells. Absorb a category of many levels, "
                        "as y ~ x | category",
                        total, sample->n, widths[widest],
                        sample->values[terms->terms[widest].variables[0]].name, PAP_MAX_REGRESSORS,
                        PAP_MAX_REGRESSION_CELLS);
    builder.columns = PAP_NEW(arena, pap_matrix_column, (size_t)total);
    if (has_intercept)
        builder.columns[builder.count++] = (pap_matrix_column){.name = {&constant, 1}};
    for (size_t t = 0; t < terms->count; t++)
        for (size_t number = 0; number < (size_t)widths[t]; number++)
            builder.columns[builder.count++] =
                column_of(&builder, ways + t * PAP_MAX_INTERACTION, terms->terms[t].count, number);
    *out = (pap_model_matrix){builder.columns, builder.count, has_intercept};
    return PAP_OK;
}

static void multiply(const pap_coding *coding, const pap_values *values, size_t n, double *out)
{
    const uint32_t *codes = values->levels.codes;
    switch (coding->kind) {
    case PAP_CODING_NUMBER:
        for (size_t i = 0; i < n; i++)
            out[i] *= isnan(values->numbers[i]) ? values->fill : values->numbers[i];
        break;
    case PAP_CODING_MISSING:
        for (size_t i = 0; i < n; i++)
            out[i] *= isnan(values->numbers[i]) ? 1 : 0;
        break;
    case PAP_CODING_DUMMY:
        for (size_t i = 0; i < n; i++)
            out[i] *= codes[i] == coding->level;
        break;
    case PAP_CODING_SUM:
        for (size_t i = 0; i < n; i++)
            out[i] *= (codes[i] == coding->level) - (codes[i] == values->reference);
        break;
    }
}

void pap_matrix_column_fill(const pap_matrix_column *column, const pap_values *values, size_t n,
                            double *out)
{
    for (size_t i = 0; i < n; i++)
        out[i] = 1;
    for (size_t k = 0; k < column->coding_count; k++)
        multiply(&column->codings[k], &values[column->codings[k].variable], n, out);
}

double **pap_model_matrix_dense(pap_arena *arena, const pap_model_sample *sample,
                                const pap_model_matrix *matrix)
{
    double **columns = PAP_NEW(arena, double *, matrix->count);
    for (size_t j = 0; j < matrix->count; j++) {
        columns[j] = PAP_NEW(arena, double, sample->n);
        pap_matrix_column_fill(&matrix->columns[j], sample->values, sample->n, columns[j]);
    }
    return columns;
}

static bool is_plain(const char *text, const char *also)
{
    for (const char *at = text; *at; at++)
        if (!isalnum((unsigned char)*at) && (unsigned char)*at < 128 && !strchr(also, *at))
            return false;
    return *text != '\0';
}

const char *pap_coefficient_text(pap_arena *arena, const pap_coefficient_name *name)
{
    const char *text = "";
    for (size_t i = 0; i < name->count; i++) {
        const pap_name_part *part = &name->parts[i];
        const char *tick =
            is_plain(part->variable, "._") && !isdigit((unsigned char)part->variable[0]) ? "" : "`";
        text =
            pap_arena_printf(arena, "%s%s%s%s%s", text, i ? ":" : "", tick, part->variable, tick);
        if (!part->level)
            continue;
        const char *quote = is_plain(part->level, "._-") ? ""
                            : strchr(part->level, '\'')  ? "\""
                                                         : "'";
        text = pap_arena_printf(arena, "%s[%s%s%s]", text, quote, part->level, quote);
    }
    return text;
}
