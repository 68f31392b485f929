#include "estimators/models/terms/average.h"

#include <string.h>

#include "base/elementary.h"
#include "data/expression/columns.h"
#include "estimators/models/formula/groups.h"

static bool reads(pap_arena *arena, const pap_variable *variable, const char *column)
{
    pap_names names = {0};
    pap_node_names(arena, variable->node, &names);
    return pap_names_has(&names, column);
}

static pap_status check_column(pap_arena *arena, const pap_formula *formula, const char *column,
                               pap_error *err)
{
    pap_names right = {0};
    for (size_t v = 1; v < formula->variable_count; v++) {
        const pap_variable *variable = &formula->variables[v];
        bool absorbed = v == formula->offset;
        for (size_t e = 0; e < formula->effect_count; e++)
            absorbed = absorbed || pap_interaction_has(&formula->effects[e].group, v) ||
                       pap_term_list_has(&formula->effects[e].terms, v);
        const bool regressor = pap_term_list_has(&formula->regressors, v) ||
                               pap_term_list_has(&formula->instrumented, v);
        if (regressor)
            pap_node_names(arena, variable->node, &right);
        if (absorbed && reads(arena, variable, column))
            return pap_fail(err, PAP_EINPUT,
                            "\"%s\" is in an absorbed effect or the offset, which has no "
                            "coefficient. Move it to the regressors",
                            column);
        if (regressor && pap_node_spans_rows(variable->node) && reads(arena, variable, column))
            return pap_fail(err, PAP_EINPUT,
                            "%s depends on other rows, so setting \"%s\" in all would undo it. "
                            "Build that column in a table, and average over it",
                            variable->name, column);
    }
    return pap_names_has(&right, column)
               ? PAP_OK
               : pap_fail(err, PAP_EINPUT, "\"%s\" is not among the model's regressors. %s", column,
                          pap_names_advice(arena, &right, column));
}

pap_status pap_average_check(pap_arena *arena, const pap_model *model, const pap_model_term *term,
                             pap_error *err)
{
    const pap_model_type *type = pap_model_type_find(model->type);
    if (!model->formula || !(type->inverse_link || type->mean))
        return pap_fail(err, PAP_EINPUT,
                        "a model of type %s predicts no mean. Test a \"term\" instead",
                        model->type);
    for (void *at = json_object_iter(term->at); at; at = json_object_iter_next(term->at, at))
        if (check_column(arena, model->formula, json_object_iter_key(at), err) != PAP_OK)
            return PAP_EINPUT;
    return check_column(arena, model->formula, term->column, err);
}

/* The column with one value in every row. */
static pap_status constant_column(pap_arena *arena, const pap_column *column, size_t rows,
                                  const char *value, pap_column *out, pap_error *err)
{
    const uint32_t code = column->codes ? pap_column_find(column, value) : PAP_NO_CODE;
    double number;
    *out = *column;
    out->missing = 0;
    if (column->numbers &&
        pap_label_number(code == PAP_NO_CODE ? pap_cell_label(arena, value) : column->levels[code],
                         &number)) {
        out->numbers = PAP_NEW(arena, double, rows);
        out->codes = NULL;
        for (size_t row = 0; row < rows; row++)
            out->numbers[row] = number;
        return PAP_OK;
    }
    if (code == PAP_NO_CODE)
        return pap_fail(
            err, PAP_EINPUT, "no row has \"%s\" as its \"%s\". %s", value, column->name,
            column->codes ? pap_names_advice(
                                arena, &(pap_names){column->levels, column->level_count, 0}, value)
                          : "Give a number");
    out->numbers = NULL;
    out->codes = PAP_NEW(arena, uint32_t, rows);
    for (size_t row = 0; row < rows; row++)
        out->codes[row] = code;
    return PAP_OK;
}

/* Replaces a variable's values by those of `column`. False if a level is new to it. */
static bool replace(pap_arena *arena, const pap_model_sample *sample, const pap_column *column,
                    pap_values *values)
{
    if (values->numbers) {
        double *numbers = PAP_NEW(arena, double, sample->n);
        bool known = true;
        for (size_t i = 0; i < sample->n; i++) {
            numbers[i] = column->numbers[sample->rows[i]];
            known = known && (isfinite(numbers[i]) || (values->has_gaps && isnan(numbers[i])));
        }
        values->numbers = numbers;
        return known;
    }
    const pap_values own = pap_values_category(arena, column, sample->rows, sample->n);
    uint32_t *place = PAP_NEW(arena, uint32_t, own.levels.count);
    uint32_t *codes = PAP_NEW(arena, uint32_t, sample->n);
    for (size_t level = 0; level < own.levels.count; level++)
        if ((place[level] = (uint32_t)pap_values_find(values, own.labels[level])) ==
            values->levels.count)
            return false;
    for (size_t i = 0; i < sample->n; i++)
        codes[i] = place[own.levels.codes[i]];
    values->levels.codes = codes;
    return true;
}

static pap_status set_column(pap_arena *arena, pap_table *table, const char *column,
                             const char *value, pap_error *err)
{
    pap_column constant;
    if (constant_column(arena, pap_table_column(table, column), table->rows, value, &constant,
                        err) != PAP_OK)
        return PAP_EINPUT;
    pap_table_put(arena, table, &constant);
    return PAP_OK;
}

/* The values of the formula's variables in the sample's rows, with the term's columns set for one
 * side. `cause` is set if the model has no coefficients for that. */
static pap_status values_setting(pap_arena *arena, const pap_model_sample *sample,
                                 const pap_model_term *term, size_t side, const pap_values **out,
                                 const char **cause, pap_error *err)
{
    const pap_formula *formula = sample->model->formula;
    pap_table *table = pap_table_share(arena, sample->frame->columns);
    pap_names columns = {0}, settings = {0};
    pap_names_add(arena, &columns, term->column);
    for (void *at = json_object_iter(term->at); at; at = json_object_iter_next(term->at, at))
        pap_names_add(arena, &columns, json_object_iter_key(at));
    for (size_t c = 0; c < columns.count; c++) {
        const char *value = c ? pap_json_text(term->at, columns.items[c]) : term->values[side];
        if (set_column(arena, table, columns.items[c], value, err) != PAP_OK)
            return PAP_EINPUT;
        pap_names_add(arena, &settings,
                      pap_arena_printf(arena, "\"%s\" is %s", columns.items[c], value));
    }
    pap_values *values = PAP_NEW(arena, pap_values, formula->variable_count);
    *out = memcpy(values, sample->values, formula->variable_count * sizeof *values);
    for (size_t v = 1; v < formula->variable_count; v++) {
        pap_column changed;
        bool moves = false;
        for (size_t c = 0; c < columns.count; c++)
            moves = moves || reads(arena, &formula->variables[v], columns.items[c]);
        if (!moves)
            continue;
        if (pap_table_evaluate(table, formula->variables[v].node,
                               values[v].numbers ? PAP_WANT_NUMBERS : PAP_WANT_LABELS, arena,
                               &changed, err) != PAP_OK)
            return PAP_EINPUT;
        if (!replace(arena, sample, &changed, &values[v]))
            *cause = pap_arena_printf(arena, "the model has no coefficient for %s where %s",
                                      values[v].name, pap_names_join(arena, &settings));
    }
    return PAP_OK;
}

static const char *lacks_estimate(pap_arena *arena, const pap_coefficient *coefficient)
{
    return pap_arena_printf(arena, "%s has no estimate: %s",
                            pap_coefficient_text(arena, &coefficient->name), coefficient->cause);
}

/* The matrix is that of `whole`, of which the fit may have kept only some rows. */
typedef struct {
    const pap_model_fit *fit;
    const pap_model_sample *whole;
    uint32_t *places; /* of the fit's rows, in `whole` */
    double *observed, *changed;
} predictor;

/* Each row's linear predictor under `values`; or NULL, with the cause. */
static double *predict(pap_arena *arena, const predictor *from, const pap_values *values,
                       const char **cause)
{
    const pap_model_fit *fit = from->fit;
    const size_t n = fit->sample->n;
    double *linear = memcpy(PAP_NEW(arena, double, n), fit->predictor, n * sizeof *linear);
    for (size_t j = 0; j < fit->matrix->count; j++) {
        const pap_coefficient *coefficient = &fit->coefficients[j];
        pap_matrix_column_fill(&fit->matrix->columns[j], from->whole->values, from->whole->n,
                               from->observed);
        pap_matrix_column_fill(&fit->matrix->columns[j], values, from->whole->n, from->changed);
        for (size_t i = 0; i < n; i++) {
            const double change = from->changed[from->places[i]] - from->observed[from->places[i]];
            if (change != 0 && coefficient->cause) {
                *cause = lacks_estimate(arena, coefficient);
                return NULL;
            }
            linear[i] += change != 0 ? change * coefficient->estimate : 0;
        }
    }
    return linear;
}

/* The mean prediction. `slopes` arrives as the linear predictors. */
static double mean_of(const predictor *from, const pap_values *values, double *slopes,
                      double *gradient)
{
    const pap_model_fit *fit = from->fit;
    const pap_model_type *type = pap_model_type_find(fit->job->model->type);
    const pap_model_sample *sample = fit->sample;
    double mass = 0, mean = 0;
    for (size_t i = 0; i < sample->n; i++)
        mass += sample->weights ? sample->weights[i] : 1;
    for (size_t i = 0; i < sample->n; i++) {
        const double share = (sample->weights ? sample->weights[i] : 1) / mass;
        mean += share * type->inverse_link(slopes[i], &slopes[i]);
        slopes[i] *= share;
    }
    for (size_t j = 0; j < fit->matrix->count; j++) {
        pap_matrix_column_fill(&fit->matrix->columns[j], values, from->whole->n, from->changed);
        for (size_t i = 0; !isnan(fit->coefficients[j].estimate) && i < sample->n; i++)
            gradient[j] += slopes[i] * from->changed[from->places[i]];
    }
    if (type->absorbed_gradient)
        type->absorbed_gradient(fit, slopes, gradient);
    return mean;
}

pap_status pap_average_estimate(pap_arena *arena, const pap_model_fit *fit,
                                const pap_model_term *term, pap_term_estimate *out, pap_error *err)
{
    const pap_model_type *type = pap_model_type_find(fit->job->model->type);
    const pap_model_sample *whole = fit->is_recoded ? fit->sample : fit->job->sample;
    const size_t size = pap_fit_parameters(fit);
    const predictor from = {fit, whole, PAP_NEW(arena, uint32_t, fit->sample->n),
                            PAP_NEW(arena, double, whole->n), PAP_NEW(arena, double, whole->n)};
    for (uint32_t i = 0, kept = 0; i < whole->n; i++)
        if (fit->sample->kept[whole->rows[i]])
            from.places[kept++] = i;
    *out = (pap_term_estimate){.q = 1,
                               .values = PAP_NEW(arena, double, 1),
                               .gradients = PAP_NEW(arena, double, size),
                               .covariance = PAP_NEW(arena, double, 1),
                               .f_scale = 1};
    double means[2], *gradients = PAP_NEW(arena, double, 2 * size);
    for (size_t side = 0; side < 2; side++) {
        const pap_values *values;
        if (values_setting(arena, whole, term, side, &values, &out->cause, err) != PAP_OK)
            return PAP_EINPUT;
        if (out->cause && fit->count > fit->matrix->count) /* those of lost levels come last */
            out->cause = fit->coefficients[fit->count - 1].cause;
        double *linear =
            out->cause || type->mean ? NULL : predict(arena, &from, values, &out->cause);
        if (out->cause)
            return PAP_OK;
        means[side] = type->mean ? type->mean(fit, values, gradients + side * size)
                                 : mean_of(&from, values, linear, gradients + side * size);
    }
    if (term->ratio && !(means[0] / means[1] > 0 && isfinite(means[0] / means[1])))
        out->cause = "the two means do not have one sign, so their ratio has no log";
    out->values[0] = term->ratio ? pap_log(means[0] / means[1]) : means[0] - means[1];
    for (size_t j = 0; j < size; j++)
        out->gradients[j] = term->ratio ? gradients[j] / means[0] - gradients[size + j] / means[1]
                                        : gradients[j] - gradients[size + j];
    for (size_t j = 0; j < fit->count; j++)
        if (fit->coefficients[j].cause && isnan(fit->coefficients[j].estimate) &&
            out->gradients[j] != 0)
            out->cause = lacks_estimate(arena, &fit->coefficients[j]);
    return PAP_OK;
}
