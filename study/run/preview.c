#include "study/run/preview.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/number.h"
#include "estimators/design/table_uses.h"
#include "estimators/design/uses.h"

enum { MOST_ARMS = 20 };

static void add_arms(const pap_frame *frame, const pap_column *column, json_t *arms)
{
    if (!column->codes || column->level_count > MOST_ARMS)
        return;
    json_int_t counts[MOST_ARMS] = {0};
    for (size_t row = 0; row < frame->table->rows; row++)
        if (column->codes[row] != PAP_NO_CODE)
            counts[column->codes[row]]++;
    for (size_t i = 0; i < column->level_count; i++) {
        const char *label = pap_column_value_label(column, column->levels[i]);
        json_array_append_new(
            arms, json_pack("{ss ss so* sI}", "column", column->name, "value", column->levels[i],
                            "label", label ? pap_json_string(label) : NULL, "rows", counts[i]));
    }
}

/* Null if the design has no such column. */
static json_t *groups_json(const char *name, const uint32_t *group, size_t count, size_t rows)
{
    if (!name)
        return json_null();
    json_int_t *sizes = pap_alloc(count, sizeof *sizes), smallest = (json_int_t)rows, largest = 0;
    for (size_t row = 0; row < rows; row++)
        sizes[group[row]]++;
    for (size_t i = 0; i < count; i++) {
        smallest = sizes[i] < smallest ? sizes[i] : smallest;
        largest = sizes[i] > largest ? sizes[i] : largest;
    }
    free(sizes);
    return json_pack("{ss sI sI sI}", "column", name, "count", (json_int_t)count, "smallest",
                     smallest, "largest", largest);
}

static const char *role_of(const pap_plan *plan, const char *name, unsigned uses)
{
    if (strcmp(name, plan->id) == 0)
        return "id";
    if (plan->design.block && strcmp(name, plan->design.block) == 0)
        return "block";
    if (plan->design.cluster && strcmp(name, plan->design.cluster) == 0)
        return "cluster";
    return uses & PAP_USE_TREATMENT                        ? "treatment"
           : uses & PAP_USE_OUTCOME                        ? "outcome"
           : uses & (PAP_USE_COVARIATE | PAP_USE_BASELINE) ? "covariate"
                                                           : "option";
}

/* A code's label shows a yes that is 1 beside a no that is 2, or a 99 that means "refused". */
static json_t *value_labels_json(const pap_column *column)
{
    json_t *list = column->value_label_count ? json_array() : NULL;
    for (size_t i = 0; i < column->value_label_count; i++)
        json_array_append_new(list,
                              json_pack("{sf so}", "value", column->value_labels[i].value, "label",
                                        pap_json_string(column->value_labels[i].text)));
    return list;
}

/* The range shows a missing code that the plan does not list. */
static json_t *column_json(const pap_frame *frame, const pap_column *column, unsigned uses)
{
    const size_t rows = frame->table->rows;
    const bool numbers = column->numbers && !pap_names_has(&frame->plan->categorical, column->name);
    json_t *object = json_pack("{ss ss ss sI so*}", "name", column->name, "role",
                               role_of(frame->plan, column->name, uses), "type",
                               column->missing == rows ? "empty"
                               : numbers               ? "numbers"
                                                       : "labels",
                               "missing", (json_int_t)column->missing, "value_labels",
                               value_labels_json(column));
    double low = INFINITY, high = -INFINITY;
    for (size_t row = 0; numbers && row < rows; row++) {
        low = column->numbers[row] < low ? column->numbers[row] : low;
        high = column->numbers[row] > high ? column->numbers[row] : high;
    }
    if (low <= high)
        json_object_update_new(object, json_pack("{sf sf}", "min", low, "max", high));
    else if (column->level_count)
        json_object_set_new(object, "levels", json_integer((json_int_t)column->level_count));
    return object;
}

json_t *pap_preview_json(const pap_frame *frame)
{
    const pap_layout *layout = &frame->layout;
    const pap_design *design = &frame->plan->design;
    const pap_plan *plan = frame->plan;
    json_t *uses = pap_plan_has_tables(plan)
                       ? pap_table_uses(plan, frame->dataset, pap_plan_table(plan, frame->name))
                       : pap_dataset_uses(plan, frame->dataset);
    json_t *arms = json_array(), *columns = json_array(), *absent = json_array();
    for (void *at = json_object_iter(uses); at; at = json_object_iter_next(uses, at)) {
        const char *name = json_object_iter_key(at);
        const pap_column *column = pap_frame_column(frame, name);
        if (!column) {
            json_array_append_new(absent, json_string(name));
            continue;
        }
        json_array_append_new(columns, column_json(frame, column, pap_uses_of(uses, name)));
        if (pap_uses_of(uses, name) & PAP_USE_TREATMENT)
            add_arms(frame, column, arms);
    }
    json_decref(uses);
    return json_pack("{so sI so so so so so}", "file", pap_json_string(frame->table->source),
                     "rows", (json_int_t)layout->rows, "arms", arms, "blocks",
                     groups_json(design->block, layout->block, layout->blocks, layout->rows),
                     "clusters",
                     groups_json(design->cluster, layout->cluster, layout->clusters, layout->rows),
                     "columns", columns, "absent", absent);
}
