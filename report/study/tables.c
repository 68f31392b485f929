#include "report/study/tables.h"

#include "report/terminal/print.h"

enum { MOST_COLUMNS = 30 };

static json_t *columns_json(const pap_rows *rows)
{
    json_t *names = json_array();
    for (size_t i = 0; i < rows->column_count; i++)
        if (rows->columns[i].name)
            json_array_append_new(names, pap_json_string(rows->columns[i].name));
    return names;
}

json_t *pap_tables_preview_json(const pap_steps *run)
{
    const pap_pipeline *pipeline = run->demand->pipeline;
    json_t *list = json_array();
    for (size_t t = 0; t < pipeline->count; t++) {
        const pap_rows *rows = run->tables[t];
        const char *name = pipeline->tables[t].name;
        if (run->demand->tables[t].columns)
            json_array_append_new(
                list, json_pack("{ss sb so* so* sb sO*}", "name", name, "source",
                                t < pipeline->source_count, "rows",
                                rows ? json_integer((json_int_t)rows->count) : NULL, "columns",
                                rows ? columns_json(rows) : NULL, "waiting", !rows || rows->partial,
                                "flow", json_object_get(run->flow, name)));
    }
    return list;
}

static void print_flow(const json_t *flow)
{
    for (size_t i = 0; i < json_array_size(flow); i++) {
        const json_t *step = json_array_get(flow, i);
        const char *because = pap_json_text(step, "because");
        pap_print_folded("    ", "step %zu %s %zu of %zu rows%s%s", pap_json_count(step, "step"),
                         pap_json_is(step, "kind", "keep") ? "drops" : "finds no match for",
                         pap_json_count(step, "rows"), pap_json_count(step, "before"),
                         because ? ": " : "", because ? because : "");
    }
}

void pap_tables_preview_print(const json_t *preview)
{
    for (size_t t = 0; t < json_array_size(preview); t++) {
        const json_t *table = json_array_get(preview, t);
        const json_t *columns = json_object_get(table, "columns");
        const bool source = pap_json_flag(table, "source");
        pap_print("%s %s: ", source ? "Source" : "Table", pap_json_text(table, "name"));
        if (!columns) {
            pap_print("%s\n", source ? "not given" : "waits for a source");
            continue;
        }
        pap_print(
            "%zu rows, %zu columns%s\n", pap_json_count(table, "rows"), json_array_size(columns),
            pap_json_flag(table, "waiting") ? "; steps that need another source are left out" : "");
        pap_buffer names = {0};
        for (size_t i = 0; i < json_array_size(columns) && i <= MOST_COLUMNS; i++)
            pap_buffer_item(&names, ", ", "%s",
                            i < MOST_COLUMNS ? json_string_value(json_array_get(columns, i)) : "…");
        pap_print_folded("    ", "%s", pap_buffer_text(&names));
        pap_buffer_free(&names);
        print_flow(json_object_get(table, "flow"));
    }
    pap_print("\n");
}
