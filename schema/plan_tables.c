/* Parses a plan's tables, and puts each after those that it takes. */
#include "schema/plan_parser.h"

#include <string.h>

#include "data/expression/expression.h"

const pap_option pap_step_options[] = {
    {"from", PAP_OPTION_TEXT, .help = "the first step: a source, or another table"},
    {"set", PAP_OPTION_TEXTS, .help = "columns to make, in order, each as name = expression"},
    {"keep", PAP_OPTION_TEXT, .help = "a condition; a row that fails it, or lacks it, is dropped"},
    {"join", PAP_OPTION_TEXT, .help = "a source or table, with one row for each value of by"},
    {"append", PAP_OPTION_TEXT, .help = "a source or table, whose rows are added"},
    {"collapse", PAP_OPTION_TEXTS, .help = "summaries of each group, each as name = expression"},
    {"longer", PAP_OPTION_COLUMNS, .help = "columns that become a row each"},
    {"wider", PAP_OPTION_COLUMN, .help = "the column whose values name the new columns"},
    {"by", PAP_OPTION_COLUMNS, .help = "the columns that make a group, or a join's key"},
    {"order", PAP_OPTION_COLUMNS, .help = "the columns that order a group's rows"},
    {"because", PAP_OPTION_TEXT, .help = "why keep drops rows, for the flow diagram"},
    {"columns", PAP_OPTION_COLUMNS, .help = "the only columns that a join takes"},
    {"prefix", PAP_OPTION_TEXT, .help = "put before the names of the columns that a join takes"},
    {"names_to", PAP_OPTION_COLUMN, .help = "longer's column of names; by default name"},
    {"values_to", PAP_OPTION_COLUMN, .help = "longer's column of values; by default value"},
    {"values", PAP_OPTION_COLUMNS, .help = "the columns that wider spreads"},
    {0}};

/* The keys that each kind takes beside its own, of which the first few are required. */
static const struct {
    const char *keys[4];
    size_t required;
} kinds[] = {[PAP_STEP_FROM] = {{NULL}, 0},
             [PAP_STEP_SET] = {{"by", "order"}, 0},
             [PAP_STEP_KEEP] = {{"because", "by", "order"}, 0},
             [PAP_STEP_JOIN] = {{"by", "columns", "prefix"}, 1},
             [PAP_STEP_APPEND] = {{NULL}, 0},
             [PAP_STEP_COLLAPSE] = {{"by", "order"}, 0},
             [PAP_STEP_LONGER] = {{"names_to", "values_to"}, 0},
             [PAP_STEP_WIDER] = {{"values", "by"}, 2}};

typedef struct {
    pap_plan *plan;
    json_t *given;
    pap_table_spec *tables;
    json_t *started; /* the tables that are being parsed, or have been */
    size_t steps, assignments, reshapes;
} parsing;

static const char *verb_for(const json_t *step)
{
    static const char *const verbs[][2] = {
        {"mutate", "set"},         {"gen", "set"},
        {"generate", "set"},       {"replace", "set"},
        {"egen", "set"},           {"recode", "set"},
        {"rename", "set"},         {"filter", "keep"},
        {"drop", "keep"},          {"where", "keep"},
        {"merge", "join"},         {"left_join", "join"},
        {"bind_rows", "append"},   {"summarise", "collapse"},
        {"summarize", "collapse"}, {"pivot_longer", "longer"},
        {"pivot_wider", "wider"},  {"reshape", "longer or wider"},
        {"use", "from"},           {"group_by", "by, beside a set, keep or collapse"}};
    for (size_t i = 0; i < PAP_COUNT(verbs); i++)
        if (json_object_get(step, verbs[i][0]))
            return verbs[i][1];
    return NULL;
}

static pap_status parse_kind(pap_plan *plan, json_t *json, const char *path, pap_step_kind *out,
                             pap_error *err)
{
    if (verb_for(json))
        return pap_fail(err, PAP_EINPUT, "%s is not a step of pap's. Write %s", path,
                        verb_for(json));
    if (json_is_object(json) &&
        pap_options_apply(pap_step_options, NULL, path, json, err) != PAP_OK)
        return PAP_EINPUT;
    size_t found = 0;
    for (size_t kind = 0; pap_step_kinds[kind]; kind++)
        if (json_object_get(json, pap_step_kinds[kind])) {
            *out = (pap_step_kind)kind;
            found++;
        }
    if (found != 1)
        return pap_fail(err, PAP_EINPUT,
                        "%s must have just one of from, set, keep, join, append, collapse, longer "
                        "and wider. Give each step an item of its own",
                        path);
    pap_names keys = {0};
    for (size_t i = 0; kinds[*out].keys[i]; i++) {
        pap_names_add(&plan->arena, &keys, kinds[*out].keys[i]);
        if (i < kinds[*out].required && !json_array_size(json_object_get(json, keys.items[i])))
            return pap_fail(err, PAP_EINPUT, "%s.%s is missing. List its columns", path,
                            keys.items[i]);
    }
    for (void *at = json_object_iter(json); at; at = json_object_iter_next(json, at)) {
        const char *key = json_object_iter_key(at);
        if (strcmp(key, pap_step_kinds[*out]) != 0 && !pap_names_has(&keys, key))
            return pap_fail(err, PAP_EINPUT,
                            "%s.%s has no meaning with %s, which takes %s. Remove it", path, key,
                            pap_step_kinds[*out],
                            keys.count ? pap_names_join(&plan->arena, &keys) : "no other key");
    }
    return PAP_OK;
}

/* Parses each expression, and finds the faults that need no data. */
static pap_status parse_expressions(pap_plan *plan, const json_t *given, pap_table_step *step,
                                    pap_error *err)
{
    const bool keep = step->kind == PAP_STEP_KEEP, collapse = step->kind == PAP_STEP_COLLAPSE;
    step->count = keep ? 1 : json_array_size(given);
    if (!step->count && !(collapse && step->by.count))
        return pap_fail(err, PAP_EINPUT, "it is empty. Add \"name = expression\"");
    pap_arena *arena = &plan->arena;
    pap_named_expression *all = PAP_NEW(arena, pap_named_expression, step->count);
    pap_series *results = PAP_NEW(arena, pap_series, step->count + 1);
    double *room = PAP_NEW(arena, double, 1);
    pap_scope scope = pap_scope_without_data(step->order.count > 0);
    scope.summary_values = results;
    step->expressions = all;
    for (size_t i = 0; i < step->count; i++) {
        const char *text = json_string_value(keep ? given : json_array_get(given, i));
        if ((keep ? pap_expression_parse(arena, text, PAP_SYNTAX_R, &all[i].node, err)
                  : pap_assignment_parse(arena, text, &all[i].name, &all[i].node, err)) != PAP_OK ||
            pap_evaluate(&scope, all[i].node, collapse ? PAP_FOR_GROUP : PAP_FOR_ROW, arena, room,
                         &results[step->count], err) != PAP_OK)
            return PAP_EINPUT;
        if (!keep && pap_names_has(&step->by, all[i].name))
            return pap_fail(err, PAP_EINPUT,
                            "\"%s\" is in \"by\", so this step cannot change it. Set it in another",
                            all[i].name);
        if (collapse) {
            pap_names_add(arena, &scope.summaries, all[i].name);
            results[pap_names_find(&scope.summaries, all[i].name)] = results[step->count];
        }
    }
    return PAP_OK;
}

static pap_status parse_longer(pap_plan *plan, json_t *json, pap_table_step *step, pap_error *err)
{
    json_object_update_missing_new(json,
                                   json_pack("{ss ss}", "names_to", "name", "values_to", "value"));
    step->columns = pap_plan_texts(plan, json_object_get(json, "longer"));
    step->names = pap_json_text(json, "names_to");
    step->values_to = pap_json_text(json, "values_to");
    if (!step->columns.count)
        return pap_fail(err, PAP_EINPUT, "it is empty. List the columns that become rows");
    return strcmp(step->names, step->values_to) != 0
               ? PAP_OK
               : pap_fail(err, PAP_EINPUT, "names_to and values_to are the same. Rename one");
}

static pap_status parse_table(parsing *job, const char *name, pap_error *err);

static pap_status refuse_name(pap_plan *plan, const char *path, const char *name, pap_error *err)
{
    pap_names known = {0};
    json_t *tables = json_object_get(plan->json, "tables");
    for (size_t i = 0; i < plan->source_count; i++)
        pap_names_add(&plan->arena, &known, plan->sources[i].name);
    for (void *at = json_object_iter(tables); at; at = json_object_iter_next(tables, at))
        pap_names_add(&plan->arena, &known, json_object_iter_key(at));
    return pap_fail(err, PAP_EINPUT, "%s: no source or table is called \"%.100s\". %s", path, name,
                    pap_names_advice(&plan->arena, &known, name));
}

static pap_status take_table(parsing *job, const char *name, const char *path, size_t *out,
                             pap_error *err)
{
    const pap_pipeline *pipeline = &job->plan->pipeline;
    *out = pap_pipeline_find(pipeline, name);
    if (*out < pipeline->count)
        return PAP_OK;
    if (!json_object_get(job->given, name))
        return refuse_name(job->plan, path, name, err);
    if (json_object_get(job->started, name))
        return pap_fail(err, PAP_EINPUT,
                        "%s: \"%s\" would be built from itself. Start from a source, or from "
                        "another table",
                        path, name);
    const pap_status status = parse_table(job, name, err);
    *out = pipeline->count - 1;
    return status;
}

static pap_status parse_step(parsing *job, json_t *json, const char *path, pap_table_step *step,
                             pap_error *err)
{
    pap_plan *plan = job->plan;
    if (parse_kind(plan, json, path, &step->kind, err) != PAP_OK)
        return PAP_EINPUT;
    const json_t *own = json_object_get(json, pap_step_kinds[step->kind]);
    const bool wider = step->kind == PAP_STEP_WIDER;
    step->by = pap_plan_texts(plan, json_object_get(json, "by"));
    step->order = pap_plan_texts(plan, json_object_get(json, "order"));
    step->columns = pap_plan_texts(plan, json_object_get(json, wider ? "values" : "columns"));
    step->because = pap_json_text(json, "because");
    step->prefix = json_object_get(json, "prefix") ? pap_json_text(json, "prefix") : "";
    step->names = wider ? json_string_value(own) : NULL;
    job->assignments += step->kind == PAP_STEP_LONGER ? 0 : json_array_size(own);
    job->reshapes += step->kind > PAP_STEP_KEEP;
    if (++job->steps > PAP_MAX_TABLE_STEPS || job->assignments > PAP_MAX_ASSIGNMENTS ||
        job->reshapes > PAP_MAX_RESHAPES)
        return pap_fail(err, PAP_EINPUT,
                        "%s is past the limits of a plan: %d steps, %d of which may join, append, "
                        "collapse or reshape; and %d columns made. Use fewer",
                        path, PAP_MAX_TABLE_STEPS, PAP_MAX_RESHAPES, PAP_MAX_ASSIGNMENTS);
    if (step->kind == PAP_STEP_FROM || step->kind == PAP_STEP_JOIN || step->kind == PAP_STEP_APPEND)
        return take_table(job, json_string_value(own), path, &step->other, err);
    const pap_status status = wider ? PAP_OK
                              : step->kind == PAP_STEP_LONGER
                                  ? parse_longer(plan, json, step, err)
                                  : parse_expressions(plan, own, step, err);
    if (status == PAP_OK)
        return PAP_OK;
    pap_error_locate(err, PAP_AT(.path = path));
    return pap_fail_in(err, PAP_EINPUT, "%s.%s: ", path, pap_step_kinds[step->kind]);
}

static pap_status parse_table(parsing *job, const char *name, pap_error *err)
{
    pap_plan *plan = job->plan;
    const json_t *list = json_object_get(job->given, name);
    const size_t count = json_array_size(list);
    pap_table_step *steps = PAP_NEW(&plan->arena, pap_table_step, count);
    json_object_set_new(job->started, name, json_true());
    if (!json_object_get(json_array_get(list, 0), "from"))
        return pap_fail(err, PAP_EINPUT,
                        "tables.%s must be a list of steps, of which the first is from. Start it "
                        "with {\"from\": \"%s\"}",
                        name, plan->sources->name);
    for (size_t i = 0; i < count; i++) {
        const char *path = pap_arena_printf(&plan->arena, "tables.%s[%zu]", name, i);
        if (parse_step(job, json_array_get(list, i), path, &steps[i], err) != PAP_OK)
            return PAP_EINPUT;
        if (i && steps[i].kind == PAP_STEP_FROM)
            return pap_fail(err, PAP_EINPUT, "%s: only the first step is from. Use join or append",
                            path);
    }
    job->tables[plan->pipeline.count++] = (pap_table_spec){name, steps, count};
    return PAP_OK;
}

static pap_status parse_all(parsing *job, pap_error *err)
{
    const char *name;
    json_t *list;
    json_object_foreach (job->given, name, list) {
        if (!pap_plan_is_plain_name(name))
            return pap_fail(err, PAP_EINPUT,
                            "tables: \"%.100s\" cannot name a table. Use letters, digits and _",
                            name);
        if (pap_plan_source(job->plan, name))
            return pap_fail(err, PAP_EINPUT, "tables.%s has the name of a source. Rename one",
                            name);
    }
    json_object_foreach (job->given, name, list)
        if (!json_object_get(job->started, name) && parse_table(job, name, err) != PAP_OK)
            return PAP_EINPUT;
    return PAP_OK;
}

static pap_status choose_default(pap_plan *plan, pap_error *err)
{
    const pap_pipeline *pipeline = &plan->pipeline;
    json_t *data = json_object_get(plan->json, "data");
    const char *name = pap_json_text(data, "table");
    if (!name && pipeline->count > 1 && pipeline->count != pipeline->source_count + 1)
        return pap_fail(err, PAP_EINPUT, "data.table is missing. %s",
                        pipeline->count > pipeline->source_count
                            ? "Name the table that hypotheses use unless they name another"
                            : "Add \"tables\", with one that joins or appends the sources");
    plan->table = name ? pap_pipeline_find(pipeline, name) : pipeline->count - 1;
    if (plan->table == pipeline->count)
        return refuse_name(plan, "data.table", name, err);
    /* Written in, so that an amendment which adds a table changes nothing else. */
    if (pap_plan_has_tables(plan))
        json_object_set_new(data, "table", json_string(pipeline->tables[plan->table].name));
    return PAP_OK;
}

pap_status pap_plan_parse_tables(pap_plan *plan, pap_error *err)
{
    json_t *given = json_object_get(plan->json, "tables");
    const size_t count = json_object_size(given);
    if (given && (!count || count > PAP_MAX_TABLES))
        return pap_fail(err, PAP_EINPUT,
                        "tables must name from 1 to %d lists of steps, as in {\"main\": "
                        "[{\"from\": \"data\"}]}",
                        PAP_MAX_TABLES);
    parsing job = {plan, given, PAP_NEW(&plan->arena, pap_table_spec, plan->source_count + count),
                   .started = json_object()};
    for (size_t i = 0; i < plan->source_count; i++)
        job.tables[i].name = plan->sources[i].name;
    plan->pipeline = (pap_pipeline){job.tables, plan->source_count, plan->source_count, plan->id,
                                    plan->treatment};
    const pap_status status = parse_all(&job, err);
    json_decref(job.started);
    return status == PAP_OK ? choose_default(plan, err) : status;
}

/* Checks the `table` of the item at `path`, and makes the default table's name NULL. */
static pap_status refer_to_table(pap_plan *plan, const char *path, const char **name,
                                 pap_error *err)
{
    const size_t table = pap_plan_table(plan, *name);
    if (table == plan->pipeline.count)
        return refuse_name(plan, pap_arena_printf(&plan->arena, "%s.table", path), *name, err);
    if (table == plan->table)
        *name = NULL;
    return PAP_OK;
}

pap_status pap_plan_link_tables(pap_plan *plan, pap_error *err)
{
    for (pap_model *model = plan->models; model < plan->models + plan->model_count; model++)
        if (refer_to_table(plan, model->path ? model->path : model->seed_key, &model->table, err) !=
            PAP_OK)
            return PAP_EINPUT;
    for (size_t i = 0; i < plan->summary_count; i++)
        if (refer_to_table(plan, pap_arena_printf(&plan->arena, "describe[%zu]", i),
                           &plan->summaries[i].table, err) != PAP_OK)
            return PAP_EINPUT;
    return PAP_OK;
}

size_t pap_plan_table(const pap_plan *plan, const char *name)
{
    return name ? pap_pipeline_find(&plan->pipeline, name) : plan->table;
}
