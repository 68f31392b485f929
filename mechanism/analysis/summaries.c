/* The numbers that a plan's `describe` asks for. */
#include "mechanism/analysis/steps.h"

#include <string.h>

#include "data/expression/columns.h"

/* The table as the steps left it, without the units that a roster then put back. */
static const pap_table *as_built(pap_arena *arena, const pap_frame *frame)
{
    const pap_table *table = frame->columns;
    if (!pap_plan_has_tables(frame->plan))
        return table;
    uint32_t *rows = PAP_NEW(arena, uint32_t, table->rows);
    size_t count = 0;
    for (uint32_t row = 0; row < table->rows; row++)
        if (table->lines[row])
            rows[count++] = row;
    return count && count < table->rows ? pap_table_gather(arena, table, rows, count) : table;
}

/* Like an outcome, it is null if the data lacks one of its columns. */
static pap_status summarise(pap_arena *arena, const pap_frame *frame,
                            const pap_summary_spec *summary, pap_pool *pool, double *out,
                            pap_error *err)
{
    const pap_scope scope = pap_scope_of_table(as_built(arena, frame), pool);
    pap_names names = {0};
    pap_series series;
    *out = NAN;
    pap_node_names(arena, summary->value, &names);
    for (size_t i = 0; i < names.count; i++)
        if (!pap_frame_column(frame, names.items[i]))
            return PAP_OK;
    if (pap_evaluate(&scope, summary->value, PAP_FOR_GROUP, arena, out, &series, err) != PAP_OK)
        return PAP_EINPUT;
    return series.type == PAP_TYPE_TEXT && !isnan(*out)
               ? pap_node_fail(summary->value, err, "this is text, and a description is a number")
               : PAP_OK;
}

pap_status pap_find_summaries(const pap_analysis *analysis, pap_result *result, pap_error *err)
{
    const pap_plan *plan = result->plan;
    const char *dataset = analysis->frame->dataset;
    const json_t *earlier = analysis->carried ? analysis->carried->described : NULL;
    result->described = plan->summary_count ? json_object() : NULL;
    for (const pap_summary_spec *summary = plan->summaries;
         summary < plan->summaries + plan->summary_count; summary++) {
        pap_arena arena = {0};
        double value = pap_json_double(earlier, summary->id);
        const pap_status status =
            dataset && strcmp(dataset, summary->dataset) != 0
                ? PAP_OK
                : summarise(&arena, pap_frame_of(analysis->frame, summary->table), summary,
                            analysis->services.pool, &value, err);
        pap_arena_free(&arena);
        if (status != PAP_OK)
            return pap_fail_in(err, status, "description \"%s\": ", summary->id);
        json_object_set_new(result->described, summary->id, pap_json_number(value));
    }
    return PAP_OK;
}
