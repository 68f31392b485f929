#include "report/study/preview.h"

#include <string.h>

#include "estimators/design/uses.h"
#include "report/terminal/grid.h"
#include "report/terminal/print.h"
#include "schema/synonyms.h"
#include "verifier/sample/fit.h"

enum { MOST_COLUMNS = 30 };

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

/* Of a long list, the first codes and the last, where those for missing answers lie. */
static void print_value_labels(const json_t *column)
{
    enum { SHOWN = 6 };
    const json_t *labels = json_object_get(column, "value_labels");
    const size_t count = json_array_size(labels);
    pap_buffer line = {0};
    for (size_t i = 0; i < count; i++) {
        const json_t *one = json_array_get(labels, i);
        if (i < SHOWN || i + SHOWN >= count)
            pap_buffer_item(&line, ", ", "%.15g = %s", pap_json_double(one, "value"),
                            pap_json_text(one, "label"));
        else if (i == SHOWN)
            pap_buffer_item(&line, ", ", "...");
    }
    if (count)
        pap_print_folded("  ", "%s: %s", pap_json_text(column, "name"), pap_buffer_text(&line));
    pap_buffer_free(&line);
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
    const json_t *columns = json_object_get(preview, "columns");
    print_columns(columns);
    for (size_t i = 0; i < json_array_size(columns); i++)
        print_value_labels(json_array_get(columns, i));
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
    pap_fit_balance(frame, frame->table->source, &check, NULL);
    for (const char *line = pap_buffer_text(&check.detail); *line; line += strspn(line, "\n")) {
        const size_t size = strcspn(line, "\n");
        pap_warn("Warning: %.*s\n", (int)size, line);
        line += size;
    }
    pap_buffer_free(&check.detail);
    return check.grade;
}
