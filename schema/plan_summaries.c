/* Parses `describe`: numbers that a paper prints about its sample, and does not test. */
#include "schema/plan_parser.h"

#include <string.h>

#include "data/expression/expression.h"

const pap_summary_spec *pap_plan_summary(const pap_plan *plan, const char *id)
{
    for (size_t i = 0; i < plan->summary_count; i++)
        if (strcmp(plan->summaries[i].id, id) == 0)
            return &plan->summaries[i];
    return NULL;
}

static pap_status parse_value(pap_plan *plan, const char *text, const pap_node **out,
                              pap_error *err)
{
    const pap_scope scope = pap_scope_without_data(false);
    pap_series unused;
    double value;
    if (pap_expression_parse(&plan->arena, text, PAP_SYNTAX_R, out, err) != PAP_OK)
        return PAP_EINPUT;
    return pap_evaluate(&scope, *out, PAP_FOR_GROUP, &plan->arena, &value, &unused, err);
}

static pap_status parse_summary(pap_plan *plan, const json_t *json, const char *path,
                                pap_error *err)
{
    pap_summary_spec summary = {.id = pap_json_text(json, "id"),
                                .table = pap_json_text(json, "table"),
                                .dataset = pap_json_text(json, "dataset")};
    if (pap_plan_check_id(plan, summary.id, path, err) != PAP_OK)
        return PAP_EINPUT;
    if (pap_plan_summary(plan, summary.id))
        return pap_fail(err, PAP_EINPUT, "%s.id: \"%s\" already names a description. Rename one",
                        path, summary.id);
    if (summary.dataset ? !pap_names_has(&plan->datasets, summary.dataset)
                        : plan->datasets.count > 0)
        return pap_fail(err, PAP_EINPUT, "%s.dataset must be one of the plan's datasets: %s", path,
                        plan->datasets.count ? pap_names_join(&plan->arena, &plan->datasets)
                                             : "it has none");
    if (parse_value(plan, pap_json_text(json, "value"), &summary.value, err) != PAP_OK)
        return pap_fail_in(err, PAP_EINPUT, "%s.value: ", path);
    plan->summaries[plan->summary_count++] = summary;
    return PAP_OK;
}

pap_status pap_plan_parse_summaries(pap_plan *plan, pap_error *err)
{
    const json_t *list = json_object_get(plan->json, "describe");
    plan->summaries = PAP_NEW(&plan->arena, pap_summary_spec, json_array_size(list));
    for (size_t i = 0; i < json_array_size(list); i++)
        if (parse_summary(plan, json_array_get(list, i),
                          pap_arena_printf(&plan->arena, "describe[%zu]", i), err) != PAP_OK)
            return PAP_EINPUT;
    return PAP_OK;
}
