#include "estimators/design/selector.h"

#include <stdlib.h>
#include <string.h>

#include "data/expression/columns.h"
#include "estimators/design/uses.h"

bool *pap_select_values(pap_arena *arena, const pap_column *column, size_t rows,
                        const pap_names *values)
{
    bool *picked = PAP_NEW(arena, bool, rows);
    bool *levels = pap_alloc(column->level_count + 1, sizeof *levels);
    for (size_t i = 0; i < values->count; i++) {
        if (column->codes) {
            (void)pap_column_select(column, values->items[i], levels);
            continue;
        }
        char *end;
        const double value = strtod(values->items[i], &end);
        for (size_t row = 0; !*end && row < rows; row++)
            picked[row] = picked[row] || column->numbers[row] == value;
    }
    for (size_t row = 0; column->codes && row < rows; row++)
        picked[row] = column->codes[row] != PAP_NO_CODE && levels[column->codes[row]];
    free(levels);
    return picked;
}

/* A value that no row has is most likely a slip, and is best caught before the data is logged. */
static pap_status check_present(pap_frame *frame, const pap_hypothesis *hypothesis,
                                const pap_column *column, const pap_names *values, pap_error *err)
{
    const pap_names levels = {column->levels, column->level_count, column->level_count};
    for (size_t i = 0; column->codes && i < values->count; i++)
        if (!pap_column_select(column, values->items[i], NULL))
            return pap_fail(err, PAP_EINPUT,
                            "%s: no row of column \"%s\" has the value \"%s\", which hypothesis "
                            "\"%s\" names. %s",
                            frame->table->source, column->name, values->items[i], hypothesis->id,
                            levels.count
                                ? pap_names_advice(&frame->arena, &levels, values->items[i])
                                : "The column is empty");
    return PAP_OK;
}

static pap_status check_clusters(pap_frame *frame, const pap_column *column, pap_error *err)
{
    const pap_layout *layout = &frame->layout;
    if (!layout->clustered || frame->plan->design.type == PAP_OBSERVATIONAL)
        return PAP_OK;
    uint32_t *arm = PAP_NEW(&frame->arena, uint32_t, layout->clusters); /* its code, plus one */
    for (size_t row = 0; row < layout->rows; row++) {
        const uint32_t code = column->codes[row], cluster = layout->cluster[row];
        if (code == PAP_NO_CODE)
            continue;
        if (arm[cluster] && arm[cluster] != code + 1)
            return pap_fail_at(
                err, PAP_EINPUT, pap_table_at(frame->table, column, row),
                "%s: cluster \"%s\" has the arm %s here and %s elsewhere. The design "
                "assigns whole clusters; take-up belongs in another column",
                pap_table_cell(&frame->arena, frame->table, column, row),
                layout->cluster_labels[cluster], column->levels[code],
                column->levels[arm[cluster] - 1]);
        arm[cluster] = code + 1;
    }
    return PAP_OK;
}

static void select_dose(const pap_column *column, size_t rows, pap_view *view)
{
    view->d = column->numbers;
    view->binary = true;
    for (size_t row = 0; row < rows; row++)
        view->binary =
            view->binary && (view->d[row] == 0 || view->d[row] == 1 || isnan(view->d[row]));
}

pap_status pap_select_contrast(pap_frame *frame, const pap_hypothesis *hypothesis, pap_view *view,
                               pap_error *err)
{
    const size_t rows = frame->layout.rows;
    const pap_column *column = pap_table_column(frame->table, hypothesis->treatment);
    if (pap_hypothesis_takes_dose(frame->plan, hypothesis)) {
        select_dose(column, rows, view);
        return PAP_OK;
    }
    /* Independent draws can leave an arm empty. */
    if (hypothesis->has_contrast && frame->plan->design.type != PAP_BERNOULLI &&
        (check_present(frame, hypothesis, column, &hypothesis->treated, err) != PAP_OK ||
         check_present(frame, hypothesis, column, &hypothesis->control, err) != PAP_OK))
        return PAP_EINPUT;
    const bool *treated = pap_select_values(&frame->arena, column, rows, &hypothesis->treated);
    const bool *control = pap_select_values(&frame->arena, column, rows, &hypothesis->control);
    double *d = PAP_NEW(&frame->arena, double, rows);
    for (size_t row = 0; row < rows; row++) {
        const uint32_t code = column->codes[row];
        d[row] = treated[row] ? 1 : control[row] ? 0 : NAN;
        if (treated[row] && control[row])
            return pap_fail_at(err, PAP_EINPUT, pap_table_at(frame->table, column, row),
                               "%s: %s is on both sides of the contrast of \"%s\". Keep it on one",
                               pap_table_cell(&frame->arena, frame->table, column, row),
                               column->levels[code], hypothesis->id);
        if (isnan(d[row]) && !hypothesis->has_contrast && code != PAP_NO_CODE)
            return pap_fail_at(err, PAP_EINPUT, pap_table_at(frame->table, column, row),
                               "%s: the treatment is \"%s\", not 1 or 0. Mend the cell, or give "
                               "hypothesis \"%s\" a \"contrast\": [treated, control]%s",
                               pap_table_cell(&frame->arena, frame->table, column, row),
                               column->levels[code], hypothesis->id,
                               frame->plan->design.type == PAP_OBSERVATIONAL
                                   ? ". For a treatment that is any number, use the method dml"
                                   : "");
    }
    view->d = d;
    view->binary = true;
    return check_clusters(frame, column, err);
}

/* Clears `holds` in the rows that do not meet the condition. */
static void apply_condition(pap_arena *scratch, const pap_condition *condition,
                            const pap_column *column, size_t rows, double *holds)
{
    if (isfinite(condition->min))
        pap_calculate(column->numbers, holds, rows, holds, "y & x >= %.17g", condition->min);
    if (isfinite(condition->max))
        pap_calculate(column->numbers, holds, rows, holds, "y & x <= %.17g", condition->max);
    const bool *equal = condition->equals.count
                            ? pap_select_values(scratch, column, rows, &condition->equals)
                            : NULL;
    for (size_t row = 0; equal && row < rows; row++)
        holds[row] = equal[row] ? holds[row] : 0;
}

pap_status pap_select_subgroup(pap_frame *frame, const pap_hypothesis *hypothesis, pap_view *view,
                               pap_error *err)
{
    const pap_model *model = hypothesis->model;
    const size_t rows = frame->layout.rows;
    if (!model->where_count && !model->filter)
        return PAP_OK;
    pap_arena scratch = {0};
    pap_column holds = {.numbers = PAP_NEW(&scratch, double, rows)};
    pap_status status = PAP_OK;
    if (model->filter)
        status = pap_table_evaluate(frame->columns, model->filter, PAP_WANT_NUMBERS, &scratch,
                                    &holds, err);
    else
        pap_calculate(NULL, NULL, rows, holds.numbers, "TRUE");
    for (size_t i = 0; status == PAP_OK && i < model->where_count; i++) {
        const pap_column *column = pap_table_column(frame->columns, model->where[i].column);
        status = check_present(frame, hypothesis, column, &model->where[i].equals, err);
        apply_condition(&scratch, &model->where[i], column, rows, holds.numbers);
    }
    bool *inside = PAP_NEW(&frame->arena, bool, rows);
    for (size_t row = 0; status == PAP_OK && row < rows; row++)
        inside[row] = holds.numbers[row] != 0 && !isnan(holds.numbers[row]);
    view->inside = inside;
    pap_arena_free(&scratch);
    return status != PAP_OK && model->filter
               ? pap_fail_in(err, status, "hypothesis \"%s\", where: ", hypothesis->id)
               : status;
}
