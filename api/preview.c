#include "api/preview.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/number.h"
#include "estimators/design/uses.h"
#include "report/terminal/grid.h"
#include "report/terminal/print.h"
#include "schema/synonyms.h"
#include "verifier/sample/fit.h"

enum { MOST_ARMS = 20, MOST_COLUMNS = 30 };

static const char *value_label(const pap_column *column, const char *level)
{
    for (size_t i = 0; i < column->value_label_count; i++)
        if (strcmp(pap_number_text(column->value_labels[i].value).text, level) == 0)
            return column->value_labels[i].text;
    return NULL;
}

static void add_arms(const pap_frame *frame, const pap_column *column, json_t *arms)
{
    if (!column->codes || column->level_count > MOST_ARMS)
        return;
    json_int_t counts[MOST_ARMS] = {0};
    for (size_t row = 0; row < frame->table->rows; row++)
        if (column->codes[row] != PAP_NO_CODE)
            counts[column->codes[row]]++;
    for (size_t i = 0; i < column->level_count; i++) {
        const char *label = value_label(column, column->levels[i]);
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

/* The range shows a missing code that the plan does not list. */
static json_t *column_json(const pap_frame *frame, const pap_column *column, unsigned uses)
{
    const size_t rows = frame->table->rows;
    const bool numbers = column->numbers && !pap_names_has(&frame->plan->categorical, column->name);
    json_t *object = json_pack("{ss ss ss sI}", "name", column->name, "role",
                               role_of(frame->plan, column->name, uses), "type",
                               column->missing == rows ? "empty"
                               : numbers               ? "numbers"
                                                       : "labels",
                               "missing", (json_int_t)column->missing);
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
    json_t *uses = pap_dataset_uses(frame->plan, frame->dataset);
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

static void print_arms(const json_t *arms)
{
    pap_buffer line = {0};
    for (size_t i = 0; i < json_array_size(arms); i++) {
        const json_t *arm = json_array_get(arms, i);
        const char *column = pap_json_text(arm, "column"), *label = pap_json_text(arm, "label");
        pap_buffer_item(&line, ", ", "%zu in \"%s\"", pap_json_count(arm, "rows"),
                        pap_json_text(arm, "value"));
        if (label)
            pap_buffer_printf(&line, " (%s)", label);
        if (!pap_json_is(json_array_get(arms, i + 1), "column", column)) {
            pap_print_folded("Arms:     ", "%s, by %s", pap_buffer_text(&line), column);
            pap_buffer_free(&line);
        }
    }
}

static void print_groups(const char *lead, const json_t *groups)
{
    if (json_is_null(groups))
        return;
    const size_t smallest = pap_json_count(groups, "smallest");
    const size_t largest = pap_json_count(groups, "largest");
    pap_print("%s%zu of %zu", lead, pap_json_count(groups, "count"), smallest);
    if (largest > smallest)
        pap_print(" to %zu", largest);
    pap_print(" row%s, by %s\n", largest == 1 ? "" : "s", pap_json_text(groups, "column"));
}

/* Of many covariates, those that are numbers and complete are only counted. */
static void print_columns(const json_t *columns)
{
    pap_grid grid = {.align = "llllr"};
    pap_grid_cells(&grid, "Column", "Role", "Type", "Values", "Missing", NULL);
    size_t hidden = 0;
    for (size_t i = 0; i < json_array_size(columns); i++) {
        const json_t *column = json_array_get(columns, i);
        const size_t missing = pap_json_count(column, "missing");
        const bool numbers = pap_json_is(column, "type", "numbers");
        if (i >= MOST_COLUMNS && numbers && !missing && pap_json_is(column, "role", "covariate")) {
            hidden++;
            continue;
        }
        pap_grid_cells(&grid, pap_json_text(column, "name"), pap_json_text(column, "role"),
                       pap_json_text(column, "type"), NULL);
        if (numbers)
            pap_grid_cell(&grid, "%.6g to %.6g", pap_json_double(column, "min"),
                          pap_json_double(column, "max"));
        else
            pap_grid_cell(&grid, "%zu distinct", pap_json_count(column, "levels"));
        pap_grid_cell(&grid, "%zu", missing);
    }
    pap_grid_print(&grid);
    if (hidden)
        pap_print("and %zu more covariates, all numbers with none missing\n", hidden);
}

static void print_absent(const pap_table *table, const json_t *absent)
{
    pap_arena arena = {0};
    for (size_t i = 0; i < json_array_size(absent); i++) {
        const char *name = json_string_value(json_array_get(absent, i));
        const char *nearest = i < MOST_COLUMNS ? pap_names_nearest(&table->others, name) : NULL;
        pap_print_folded(
            "", "\"%s\" is not in the file, so what depends on it will be unreported.%s", name,
            nearest ? pap_arena_printf(&arena, " The file has \"%s\".", nearest) : "");
    }
    pap_arena_free(&arena);
}

void pap_preview_print(const pap_frame *frame)
{
    json_t *preview = pap_preview_json(frame);
    pap_print("Data:     %zu rows in %s\n", frame->table->rows, frame->table->source);
    print_arms(json_object_get(preview, "arms"));
    print_groups("Blocks:   ", json_object_get(preview, "blocks"));
    print_groups("Clusters: ", json_object_get(preview, "clusters"));
    pap_print("\n");
    print_columns(json_object_get(preview, "columns"));
    print_absent(frame->table, json_object_get(preview, "absent"));
    json_decref(preview);
}

void pap_preview_warn_of_formulas(const pap_plan *plan)
{
    json_t *uses = pap_dataset_uses(plan, NULL);
    for (void *at = json_object_iter(uses); at; at = json_object_iter_next(uses, at)) {
        const char *name = json_object_iter_key(at), *advice = pap_formula_advice(name);
        if (advice && !pap_plan_derivation(plan, name))
            pap_warn("Warning: \"%s\" is taken as a column's name, not as a formula. %s.\n", name,
                     advice);
    }
    json_decref(uses);
}

pap_grade pap_preview_warn(const pap_frame *frame, bool drawn)
{
    pap_check check = {0};
    if (!drawn)
        pap_fit_shares(frame, frame->table->source, &check);
    pap_fit_balance(frame, frame->table->source, &check);
    for (const char *line = pap_buffer_text(&check.detail); *line; line += strspn(line, "\n")) {
        const size_t size = strcspn(line, "\n");
        pap_warn("Warning: %.*s\n", (int)size, line);
        line += size;
    }
    pap_buffer_free(&check.detail);
    return check.grade;
}
