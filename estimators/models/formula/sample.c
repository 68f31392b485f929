#include "estimators/models/formula/sample.h"

#include <assert.h>
#include <string.h>

#include "data/expression/series.h"
#include "estimators/models/formula/groups.h"

/* The columns of a sample in the whole table, and the rows that are still in it. */
typedef struct {
    pap_arena *arena;
    const pap_frame *frame;
    const pap_model *model;
    size_t rows, variable_count, cluster_count;
    pap_column *variables, weights, clusters[2];
    bool *kept;
    pap_error *err;
} sample_builder;

/* An undefined number is not missing: it is refused if its row stays. */
static bool is_missing(const pap_column *column, size_t row)
{
    return column->numbers ? isnan(column->numbers[row]) && !pap_is_undefined(column->numbers[row])
                           : column->codes[row] == PAP_NO_CODE;
}

/* Returns how many rows that costs. */
static size_t require(const sample_builder *builder, const pap_column *column)
{
    size_t lost = 0;
    for (size_t row = 0; column->missing && row < builder->rows; row++)
        if (builder->kept[row] && is_missing(column, row)) {
            builder->kept[row] = false;
            lost++;
        }
    return lost;
}

static const char *absent_column(pap_arena *arena, const pap_frame *frame, const pap_model *model)
{
    pap_names names = {0};
    for (size_t i = 0; i < model->read_count; i++)
        pap_node_names(arena, model->reads[i].node, &names);
    for (size_t i = 0; i < names.count; i++)
        if (!pap_frame_column(frame, names.items[i]))
            return pap_arena_printf(arena, "the column \"%s\" is absent", names.items[i]);
    return NULL;
}

/* Under "missing": "indicator", a control's gaps are filled and marked. */
static bool is_filled(const sample_builder *builder, size_t variable)
{
    const pap_formula *formula = builder->model->formula;
    bool control = pap_term_list_has(&formula->regressors, variable);
    for (size_t e = 0; e < formula->effect_count; e++)
        control = control || pap_interaction_has(&formula->effects[e].group, variable);
    for (size_t e = 0; e < formula->effect_count; e++)
        control = control && !pap_term_list_has(&formula->effects[e].terms, variable);
    return control && !formula->variables[variable].treatment && builder->model->fills_gaps;
}

static pap_status apply_filter(sample_builder *builder)
{
    pap_column passes;
    memset(builder->kept, true, builder->rows);
    if (!builder->model->filter)
        return PAP_OK;
    if (pap_frame_evaluate(builder->frame, builder->model->filter, PAP_WANT_NUMBERS, builder->arena,
                           &passes, builder->err) != PAP_OK)
        return PAP_EINPUT;
    for (size_t row = 0; row < builder->rows; row++) {
        const double value = passes.numbers[row];
        if (!isnan(value) && value != 0 && value != 1)
            return pap_fail(builder->err, PAP_EINPUT,
                            "\"where\" must be true or false, but %s is %g. Write a comparison, "
                            "such as x == 1",
                            pap_table_cell(builder->arena, builder->frame->table, &passes, row),
                            value);
        builder->kept[row] = value == 1;
    }
    return PAP_OK;
}

static pap_status apply_weights(sample_builder *builder)
{
    const pap_column *weights = &builder->weights;
    if (pap_frame_check_finite(builder->frame, weights, builder->kept, builder->err) != PAP_OK)
        return PAP_EINPUT;
    for (size_t row = 0; row < builder->rows; row++) {
        if (builder->kept[row] && weights->numbers[row] < 0)
            return pap_fail(builder->err, PAP_EINPUT,
                            "%s is negative. Give every row a weight, or 0 to leave it out",
                            pap_table_cell(builder->arena, builder->frame->table, weights, row));
        builder->kept[row] = builder->kept[row] && weights->numbers[row] > 0;
    }
    return PAP_OK;
}

static pap_status evaluate_variable(pap_arena *arena, const pap_frame *frame,
                                    const pap_variable *variable, pap_column *out, pap_error *err)
{
    return pap_frame_evaluate(frame, variable->node, variable->want, arena, out, err);
}

static pap_status evaluate_all(sample_builder *builder)
{
    const pap_model *model = builder->model;
    const pap_frame *frame = builder->frame;
    pap_error *err = builder->err;
    pap_names clusters = model->clusters;
    if (model->default_clusters && !clusters.count && frame->layout.units < frame->layout.rows)
        pap_names_add(builder->arena, &clusters, frame->plan->id);
    assert(clusters.count <= PAP_COUNT(builder->clusters));
    builder->cluster_count = clusters.count;
    for (size_t way = 0; way < clusters.count; way++)
        builder->clusters[way] = *pap_frame_column(frame, clusters.items[way]);
    for (size_t v = 0; v < builder->variable_count; v++)
        if (evaluate_variable(builder->arena, frame, &model->formula->variables[v],
                              &builder->variables[v], err) != PAP_OK)
            return PAP_EINPUT;
    return model->weights ? pap_frame_evaluate(frame, model->weights, PAP_WANT_NUMBERS,
                                               builder->arena, &builder->weights, err)
                          : PAP_OK;
}

static pap_status choose_rows(sample_builder *builder, pap_model_sample *sample)
{
    const pap_formula *formula = builder->model->formula;
    if (apply_filter(builder) != PAP_OK)
        return PAP_EINPUT;
    const bool any_pass = memchr(builder->kept, true, builder->rows) != NULL;
    const char *emptier = builder->model->outcome; /* the column that takes the last rows */
    if (emptier)
        sample->incomplete = sample->lack_outcome =
            require(builder, pap_frame_column(builder->frame, emptier));
    const size_t count = builder->variable_count + builder->cluster_count;
    for (size_t k = 0; k < count + (builder->model->weights != NULL); k++) {
        const bool variable = k < builder->variable_count;
        const pap_column *column = variable    ? &builder->variables[k]
                                   : k < count ? &builder->clusters[k - builder->variable_count]
                                               : &builder->weights;
        const size_t lost = variable && is_filled(builder, k) ? 0 : require(builder, column);
        sample->incomplete += lost;
        sample->lack_outcome += variable && (k == 0 || k == formula->event) ? lost : 0;
        emptier = lost ? column->name : emptier;
    }
    const bool any_complete = memchr(builder->kept, true, builder->rows) != NULL;
    if (builder->model->weights && apply_weights(builder) != PAP_OK)
        return PAP_EINPUT;
    uint32_t *rows = PAP_NEW(builder->arena, uint32_t, builder->rows + 1);
    for (uint32_t row = 0; row < builder->rows; row++) {
        rows[sample->n] = row;
        sample->n += builder->kept[row];
    }
    sample->rows = rows;
    if (!sample->n)
        sample->cause =
            !any_pass      ? "no row passes its \"where\""
            : any_complete ? "every weight is 0"
                           : pap_arena_printf(builder->arena,
                                              "no row that is left has a value of \"%s\"", emptier);
    return PAP_OK;
}

static const double *gather(pap_arena *arena, const double *from, const uint32_t *rows, size_t n)
{
    if (!from || pap_rows_lead(rows, n))
        return from;
    double *values = PAP_NEW(arena, double, n);
    for (size_t i = 0; i < n; i++)
        values[i] = from[rows[i]];
    return values;
}

static pap_values numbers_of(pap_arena *arena, const pap_column *column, size_t table_rows,
                             const pap_model_sample *sample)
{
    pap_values values = {.column = column,
                         .numbers = gather(arena, column->numbers, sample->rows, sample->n)};
    for (size_t i = 0; column->missing && i < sample->n; i++)
        values.has_gaps = values.has_gaps || isnan(values.numbers[i]);
    double sum = 0, count = 0;
    for (size_t row = 0; values.has_gaps && row < table_rows; row++)
        if (isfinite(column->numbers[row])) {
            sum += column->numbers[row];
            count++;
        }
    values.fill = count > 0 ? sum / count : 0;
    return values;
}

static bool is_also_category(const pap_formula *formula, const char *name)
{
    for (size_t v = 1; v < formula->variable_count; v++)
        if (formula->variables[v].factor && strcmp(formula->variables[v].name, name) == 0)
            return true;
    return false;
}

static pap_status choose_reference(const sample_builder *builder, pap_values *values,
                                   pap_model_sample *sample)
{
    const json_t *options = builder->model->options;
    const char *given = pap_json_text(json_object_get(options, "reference"), values->name);
    if (values->numbers && given && !is_also_category(builder->model->formula, values->name))
        return pap_fail(builder->err, PAP_EINPUT,
                        "\"reference\" names \"%s\", which holds numbers. List it in "
                        "data.categorical, or write factor(%s) in the formula",
                        values->name, values->name);
    if (values->numbers)
        return PAP_OK;
    values->reference = given                                      ? pap_values_find(values, given)
                        : pap_json_is(options, "contrasts", "sum") ? values->levels.count - 1
                                                                   : 0;
    if (values->reference < values->levels.count)
        return PAP_OK;
    const pap_names levels = {values->column->levels, values->column->level_count, 0};
    if (pap_column_find(values->column, given) == PAP_NO_CODE)
        return pap_fail(builder->err, PAP_EINPUT,
                        "\"reference\": no row has \"%s\" as its \"%s\". %s", given, values->name,
                        pap_names_advice(builder->arena, &levels, given));
    sample->cause = pap_arena_printf(builder->arena,
                                     "no row that is left has the reference \"%s\" as its \"%s\"",
                                     given, values->name);
    return PAP_OK;
}

static void name_parts(pap_model_sample *sample)
{
    const pap_formula *formula = sample->model->formula;
    if (!formula)
        return;
    sample->y = sample->values[0].numbers;
    sample->event =
        formula->event == PAP_NO_VARIABLE ? NULL : sample->values[formula->event].numbers;
    sample->offset =
        formula->offset == PAP_NO_VARIABLE ? NULL : sample->values[formula->offset].numbers;
}

static pap_status take_values(const sample_builder *builder, pap_model_sample *sample)
{
    pap_arena *arena = builder->arena;
    pap_values *values = PAP_NEW(arena, pap_values, builder->variable_count);
    sample->values = values;
    for (size_t v = 0; v < builder->variable_count; v++) {
        const pap_variable *variable = &builder->model->formula->variables[v];
        const pap_column *column = &builder->variables[v];
        if (pap_frame_check_finite(builder->frame, column, builder->kept, builder->err) != PAP_OK)
            return PAP_EINPUT;
        values[v] = variable->factor || !column->numbers
                        ? pap_values_category(arena, column, sample->rows, sample->n)
                        : numbers_of(arena, column, builder->rows, sample);
        values[v].name = variable->name;
        if (choose_reference(builder, &values[v], sample) != PAP_OK)
            return PAP_EINPUT;
    }
    name_parts(sample);
    if (builder->model->outcome) {
        const pap_column *outcome = pap_frame_column(builder->frame, builder->model->outcome);
        if (pap_frame_check_finite(builder->frame, outcome, builder->kept, builder->err) != PAP_OK)
            return PAP_EINPUT;
        sample->y = gather(arena, outcome->numbers, sample->rows, sample->n);
    }
    sample->weights = gather(arena, builder->weights.numbers, sample->rows, sample->n);
    sample->cluster_count = builder->cluster_count;
    for (size_t way = 0; way < builder->cluster_count; way++) {
        const pap_column *column = &builder->clusters[way];
        sample->clusters[way] =
            pap_values_of_codes(arena, (pap_grouping){column->codes, column->level_count}, NULL,
                                sample->rows, sample->n, false)
                .levels;
    }
    sample->n = sample->cause ? 0 : sample->n;
    return PAP_OK;
}

pap_status pap_model_sample_take(pap_arena *arena, const pap_frame *frame, const pap_model *model,
                                 pap_model_sample *out, pap_error *err)
{
    const size_t count = model->formula ? model->formula->variable_count : 0;
    *out = (pap_model_sample){frame, model, .cause = absent_column(arena, frame, model)};
    if (out->cause)
        return PAP_OK;
    sample_builder builder = {arena,
                              frame,
                              model,
                              frame->layout.rows,
                              count,
                              .variables = PAP_NEW(arena, pap_column, count),
                              .kept = PAP_NEW(arena, bool, frame->layout.rows),
                              .err = err};
    if (evaluate_all(&builder) != PAP_OK || choose_rows(&builder, out) != PAP_OK)
        return PAP_EINPUT;
    out->kept = builder.kept;
    return out->n ? take_values(&builder, out) : PAP_OK;
}

pap_model_sample pap_model_sample_subset(pap_arena *arena, const pap_model_sample *sample,
                                         const bool *keep)
{
    const size_t count = sample->model->formula ? sample->model->formula->variable_count : 0;
    uint32_t *positions = PAP_NEW(arena, uint32_t, sample->n),
             *rows = PAP_NEW(arena, uint32_t, sample->n);
    bool *kept = PAP_NEW(arena, bool, sample->frame->layout.rows);
    pap_values *values = PAP_NEW(arena, pap_values, count);
    pap_model_sample part = *sample;
    part.n = 0;
    for (uint32_t i = 0; i < sample->n; i++)
        if (keep[i]) {
            kept[rows[part.n] = sample->rows[i]] = true;
            positions[part.n++] = i;
        }
    for (size_t v = 0; v < count; v++) {
        const pap_values *whole = &sample->values[v];
        values[v] = *whole;
        values[v].numbers = gather(arena, whole->numbers, positions, part.n);
        if (whole->numbers)
            continue;
        const pap_values left =
            pap_values_of_codes(arena, whole->levels, whole->labels, positions, part.n, false);
        values[v].levels = left.levels;
        values[v].labels = left.labels;
        values[v].reference = pap_values_find(&left, whole->labels[whole->reference]);
        values[v].reference *= values[v].reference < left.levels.count;
    }
    for (size_t way = 0; way < sample->cluster_count; way++)
        part.clusters[way] =
            pap_values_of_codes(arena, sample->clusters[way], NULL, positions, part.n, false)
                .levels;
    part.rows = rows;
    part.kept = kept;
    part.values = values;
    part.weights = gather(arena, sample->weights, positions, part.n);
    part.y = count ? NULL : gather(arena, sample->y, positions, part.n);
    name_parts(&part);
    return part;
}

pap_status pap_model_sample_share(pap_arena *arena, const pap_model_sample *like,
                                  const pap_model *model, pap_model_sample *out, pap_error *err)
{
    const pap_formula *formula = model->formula;
    const size_t rows = like->frame->layout.rows;
    pap_column *outcome = PAP_NEW(arena, pap_column, 1);
    *out = (pap_model_sample){0};
    if (!like->n || !like->y || absent_column(arena, like->frame, model))
        return PAP_OK;
    if (evaluate_variable(arena, like->frame, &formula->variables[0], outcome, err) != PAP_OK)
        return PAP_EINPUT;
    const pap_column *other = like->values[0].column;
    for (size_t row = 0; (outcome->missing || other->missing) && row < rows; row++)
        if (is_missing(outcome, row) != is_missing(other, row))
            return PAP_OK;
    if (pap_frame_check_finite(like->frame, outcome, like->kept, err) != PAP_OK)
        return PAP_EINPUT;
    pap_values *values = PAP_NEW(arena, pap_values, formula->variable_count);
    memcpy(values, like->values, formula->variable_count * sizeof *values);
    values[0] = (pap_values){.name = formula->variables[0].name,
                             .column = outcome,
                             .numbers = gather(arena, outcome->numbers, like->rows, like->n)};
    *out = *like;
    out->model = model;
    out->values = values;
    name_parts(out);
    return PAP_OK;
}
