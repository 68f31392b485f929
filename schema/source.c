#include "schema/source.h"

#include <ctype.h>
#include <string.h>

#include "schema/plan_parser.h"

const pap_option pap_source_options[] = {
    {"baseline", PAP_OPTION_ANY, .help = "true, or the columns, if measured before treatment",
     .schema = "{\"type\": [\"boolean\", \"array\"], \"items\": {\"type\": \"string\"}}"},
    {"missing", PAP_OPTION_ANY, .help = "codes for missing values, beside data.missing",
     .schema = "{\"type\": [\"array\", \"number\", \"string\"]}"},
    {"sheet", PAP_OPTION_TEXT,
     .help = "the sheet of a workbook, or the table of an .RData or .zip"},
    {"encoding", PAP_OPTION_TEXT, .help = "the file's encoding, such as windows-1252"},
    {"columns", PAP_OPTION_COLUMNS, .help = "the names of the columns, if the file has no header"},
    {"skip", PAP_OPTION_INTEGER, .help = "rows to drop below the header", .min = 0, .max = 1000},
    {"text", PAP_OPTION_COLUMNS, .help = "columns to read as text, whatever they hold"},
    {0}};

bool pap_source_is_baseline(const pap_source_spec *source, const char *column)
{
    return source->all_baseline || pap_names_has(&source->baseline, column);
}

pap_table_request pap_source_request(const pap_source_spec *source)
{
    return (pap_table_request){
        .missing = source->missing, .dates = source->declared, .file = source->file};
}

bool pap_plan_is_plain_name(const char *name)
{
    const size_t size = strlen(name);
    bool plain = size && size <= 100 && *name != '-';
    for (size_t i = 0; plain && i < size; i++)
        plain = isalnum((unsigned char)name[i]) || strchr("_-.", name[i]) ||
                (unsigned char)name[i] >= 0x80;
    return plain;
}

static pap_status parse_baseline(pap_plan *plan, const char *path, pap_source_spec *source,
                                 pap_error *err)
{
    const json_t *baseline = json_object_get(source->json, "baseline");
    bool sound = !baseline || json_is_boolean(baseline) || json_is_array(baseline);
    for (size_t i = 0; i < json_array_size(baseline); i++)
        sound = sound && json_is_string(json_array_get(baseline, i));
    if (!sound)
        return pap_fail(err, PAP_EINPUT, "%s.baseline must be true, or a list of columns", path);
    source->all_baseline = json_is_true(baseline);
    source->baseline = pap_plan_texts(plan, baseline);
    return PAP_OK;
}

static pap_status parse_source(pap_plan *plan, const char *name, json_t *json, pap_error *err)
{
    const char *path = pap_arena_printf(&plan->arena, "sources.%.100s", name);
    if (!pap_plan_is_plain_name(name))
        return pap_fail(err, PAP_EINPUT,
                        "sources: \"%.100s\" cannot name a source. Use letters, digits and _",
                        name);
    if (!json_is_object(json))
        return pap_fail(err, PAP_EINPUT, "%s must be an object, even if only {}", path);
    if (pap_options_apply(pap_source_options, NULL, path, json, err) != PAP_OK)
        return PAP_EINPUT;
    pap_source_spec *source = &plan->sources[plan->source_count++];
    *source =
        (pap_source_spec){.name = name,
                          .declared = true,
                          .file = {.sheet = pap_json_text(json, "sheet"),
                                   .encoding = pap_json_text(json, "encoding"),
                                   .header = pap_plan_texts(plan, json_object_get(json, "columns")),
                                   .skip = pap_json_count(json, "skip"),
                                   .text = pap_plan_texts(plan, json_object_get(json, "text"))},
                          .json = json};
    for (size_t i = 0; i < plan->missing.count; i++)
        pap_names_add(&plan->arena, &source->missing, plan->missing.items[i]);
    const json_t *missing = json_object_get(json, "missing");
    if (missing &&
        pap_plan_labels(plan, missing, pap_arena_printf(&plan->arena, "%s.missing", path),
                        &source->missing, err) != PAP_OK)
        return PAP_EINPUT;
    return parse_baseline(plan, path, source, err);
}

pap_status pap_plan_parse_sources(pap_plan *plan, pap_error *err)
{
    json_t *sources = json_object_get(plan->json, "sources"), *json;
    const size_t count = json_object_size(sources);
    plan->sources = PAP_NEW(&plan->arena, pap_source_spec, count + 1);
    if (!sources) {
        plan->sources[plan->source_count++] =
            (pap_source_spec){.name = PAP_DEFAULT_SOURCE, .missing = plan->missing};
        return PAP_OK;
    }
    if (!count || count > PAP_MAX_SOURCES)
        return pap_fail(err, PAP_EINPUT,
                        "sources must name from 1 to %d files, as in {\"survey\": {}}",
                        PAP_MAX_SOURCES);
    const char *name;
    json_object_foreach (sources, name, json)
        if (parse_source(plan, name, json, err) != PAP_OK)
            return PAP_EINPUT;
    return PAP_OK;
}

const pap_source_spec *pap_plan_source(const pap_plan *plan, const char *name)
{
    for (size_t i = 0; i < plan->source_count; i++)
        if (strcmp(plan->sources[i].name, name) == 0)
            return &plan->sources[i];
    return NULL;
}

const char *pap_source_column(pap_arena *arena, const pap_plan *plan, size_t source,
                              const char *column)
{
    const bool named = pap_plan_has_tables(plan);
    return pap_arena_printf(arena, "%s%s%s", named ? plan->sources[source].name : "",
                            named ? "$" : "", column);
}
