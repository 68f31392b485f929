#include "study/analyst/predictions.h"

#include "estimators/design/uses.h"
#include "estimators/learners/learner.h"
#include "study/files/pack.h"
#include "study/plan/changes.h"

pap_names pap_predicted_hypotheses(pap_arena *arena, const pap_plan *plan, const char *dataset)
{
    pap_names ids = {0};
    for (size_t i = 0; i < plan->hypothesis_count; i++)
        if (pap_hypothesis_in(&plan->hypotheses[i], dataset) &&
            pap_hypothesis_learns_by(&plan->hypotheses[i], "analysts"))
            pap_names_add(arena, &ids, plan->hypotheses[i].id);
    return ids;
}

pap_status pap_predictions_check(const pap_table *table, pap_error *err)
{
    for (size_t i = 1; i < table->column_count; i++)
        if (!table->columns[i].numbers || table->columns[i].missing)
            return pap_fail(err, PAP_EINPUT, "\"%s\" is not a number for every unit",
                            table->columns[i].name);
    return PAP_OK;
}

pap_status pap_plan_check_releases(const pap_history *history, const pap_plan *plan, pap_error *err)
{
    bool predicted = false;
    for (size_t i = 0; i < plan->hypothesis_count; i++)
        predicted = predicted || pap_hypothesis_learns_by(&plan->hypotheses[i], "analysts");
    for (size_t i = 0; predicted && i < history->release_count; i++) {
        const pap_release *release = &history->releases[i];
        const pap_version *then = pap_history_version_at(history, release->entry);
        if (release->entry->statement.fold && then->plan && !pap_same_setting(then->plan, plan))
            return pap_fail(
                err, PAP_EINPUT,
                "the plan's data, design or folds have changed since version %zu, under "
                "which folds were released to analysts. Restore them, or choose "
                "another learner",
                then->number);
    }
    return PAP_OK;
}

static pap_status take_fold(const pap_predictions *logged, double **values, pap_inputs *inputs,
                            pap_error *err)
{
    const pap_plan *plan = inputs->frame->plan;
    const pap_layout *layout = &inputs->frame->layout;
    const pap_table *table = logged->table;
    const size_t fold = logged->entry->statement.fold;
    const uint32_t *rows = pap_labels_match(&inputs->arena, table->columns->levels, table->rows,
                                            layout->ids, layout->rows);
    for (size_t i = 0; i < table->rows; i++)
        if (rows[i] != PAP_NO_CODE && inputs->folds.of_row[rows[i]] + 1 != fold)
            return pap_fail(err, PAP_EINPUT, "%s predict unit \"%s\", which is not in fold %zu",
                            table->source, layout->ids[rows[i]], fold);
    for (size_t h = 0; h < plan->hypothesis_count; h++) {
        if (!values[h])
            continue;
        const pap_column *column = pap_table_column(table, plan->hypotheses[h].id);
        if (!column || !column->numbers)
            return pap_fail(err, PAP_EINPUT,
                            "%s lack the hypothesis \"%s\", and a fold is predicted once. Give it "
                            "another learner",
                            table->source, plan->hypotheses[h].id);
        for (size_t i = 0; i < table->rows; i++)
            if (rows[i] != PAP_NO_CODE)
                values[h][rows[i]] = column->numbers[i];
    }
    return PAP_OK;
}

pap_status pap_predictions_gather(const pap_history *history, const pap_data *data,
                                  pap_inputs *inputs, pap_error *err)
{
    const pap_plan *plan = inputs->frame->plan;
    const size_t rows = inputs->frame->layout.rows;
    const pap_names ids = pap_predicted_hypotheses(&inputs->arena, plan, data->dataset);
    if (!ids.count)
        return PAP_OK;
    double **values = PAP_NEW(&inputs->arena, double *, plan->hypothesis_count);
    for (size_t i = 0; i < ids.count; i++)
        values[pap_plan_hypothesis(plan, ids.items[i]) - plan->hypotheses] =
            PAP_NEW(&inputs->arena, double, rows);
    inputs->analysis.services.predictions = (const double *const *)values;

    bool *awaited = PAP_NEW(&inputs->arena, bool, inputs->folds.count);
    for (size_t row = 0; row < rows; row++)
        awaited[inputs->folds.of_row[row]] = true;
    pap_status status = pap_plan_check_releases(history, plan, err);
    for (size_t i = 0; status == PAP_OK && i < history->predictions_count; i++) {
        const pap_predictions *logged = &history->predictions[i];
        const size_t fold = logged->entry->statement.fold;
        if (logged->data->first == data->first && logged->table && fold <= inputs->folds.count) {
            awaited[fold - 1] = false;
            status = take_fold(logged, values, inputs, err);
        }
    }
    for (size_t fold = inputs->folds.count; fold > 0; fold--)
        inputs->unpredicted = awaited[fold - 1] ? fold : inputs->unpredicted;
    return status;
}
