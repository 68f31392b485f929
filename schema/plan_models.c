/* Parses a plan's typed models, and the terms of the hypotheses about them. */
#include "schema/plan_parser.h"

#include <math.h>
#include <string.h>

const pap_option pap_model_options[] = {
    {"id", PAP_OPTION_TEXT, .help = "a short name, by which hypotheses refer to it"},
    {"type", PAP_OPTION_TEXT, .help = "the kind of model", .fallback = "\"linear\""},
    {"version", PAP_OPTION_INTEGER, .help = "the version of its arithmetic", .fallback = "1",
     .min = 1, .max = 1},
    {"table", PAP_OPTION_TEXT, .help = "the table that it is fitted to, if not the default one"},
    {"dataset", PAP_OPTION_TEXT, .help = "which of the plan's datasets it is fitted to"},
    {"where", PAP_OPTION_TEXT, .help = "a condition that its rows must meet"},
    {0}};

const pap_model *pap_plan_model(const pap_plan *plan, const char *id)
{
    for (size_t i = 0; i < plan->model_count; i++)
        if (plan->models[i].id && strcmp(plan->models[i].id, id) == 0)
            return &plan->models[i];
    return NULL;
}

static pap_status add_model(pap_plan *plan, json_t *json, const char *path, pap_model **out,
                            pap_error *err)
{
    if (pap_plan_apply_shared(pap_model_options, path, json, err) != PAP_OK)
        return PAP_EINPUT;
    *out = &plan->models[plan->model_count++];
    **out = (pap_model){.kind = PAP_MODEL_TYPED,
                        .type = pap_json_text(json, "type"),
                        .options = json,
                        .table = pap_json_text(json, "table"),
                        .path = path,
                        .dataset = pap_json_text(json, "dataset")};
    return PAP_OK;
}

pap_status pap_plan_parse_models(pap_plan *plan, pap_error *err)
{
    const json_t *list = json_object_get(plan->json, "models");
    const size_t in_place = json_array_size(json_object_get(plan->json, "hypotheses"));
    plan->models = PAP_NEW(&plan->arena, pap_model, json_array_size(list) + in_place);
    for (size_t i = 0; i < json_array_size(list); i++) {
        const char *path = pap_arena_printf(&plan->arena, "models[%zu]", i);
        pap_model *model;
        if (add_model(plan, json_array_get(list, i), path, &model, err) != PAP_OK)
            return PAP_EINPUT;
        const char *id = pap_json_text(model->options, "id");
        if (!id)
            return pap_fail(err, PAP_EINPUT, "%s.id is missing. Give the model a name", path);
        if (pap_plan_model(plan, id))
            return pap_fail(err, PAP_EINPUT, "%s.id: \"%s\" already names a model. Rename one",
                            path, id);
        if (pap_plan_check_id(plan, id, path, err) != PAP_OK)
            return PAP_EINPUT;
        model->id = model->seed_key = id;
    }
    return PAP_OK;
}

static pap_status refer(pap_plan *plan, const char *id, const char *path, const pap_model **out,
                        pap_error *err)
{
    pap_names ids = {0};
    if ((*out = pap_plan_model(plan, id)))
        return PAP_OK;
    for (size_t i = 0; i < plan->model_count; i++)
        pap_names_add(&plan->arena, &ids, plan->models[i].id);
    return pap_fail(err, PAP_EINPUT, "%s: no model has the id \"%s\". %s", path, id,
                    ids.count ? pap_names_advice(&plan->arena, &ids, id) : "List it in \"models\"");
}

static pap_status take_model(pap_plan *plan, pap_hypothesis *h, const char *path, pap_error *err)
{
    json_t *given = json_object_get(h->json, "model");
    pap_model *own;
    path = pap_arena_printf(&plan->arena, "%s.model", path);
    if (!given)
        return PAP_OK;
    if (json_is_string(given))
        return refer(plan, json_string_value(given), path, &h->model, err);
    if (!json_is_object(given) || json_object_get(given, "id"))
        return pap_fail(err, PAP_EINPUT,
                        "%s must be the id of one of \"models\", or a model with no id, such as "
                        "{\"formula\": \"y ~ arm\"}",
                        path);
    if (add_model(plan, given, path, &own, err) != PAP_OK)
        return PAP_EINPUT;
    own->seed_key = h->id;
    h->model = own;
    return PAP_OK;
}

static void list_model(pap_model_term *term, const pap_model *model)
{
    for (size_t m = 0; m < term->model_count; m++)
        if (term->models[m] == model)
            return;
    term->models[term->model_count++] = model;
}

static pap_status link_leaf(pap_plan *plan, pap_hypothesis *h, pap_term_leaf *leaf, pap_error *err)
{
    const bool alone = leaf->node == h->term.expressions[leaf->expression];
    if (leaf->has_wildcard && (!alone || h->term.kind != PAP_TERM_JOINT))
        return pap_node_fail(leaf->node, err,
                             "[*] stands for several coefficients, so it goes alone in \"terms\"");
    leaf->model = h->model;
    if (leaf->model_id && refer(plan, leaf->model_id, "before $", &leaf->model, err) != PAP_OK)
        return PAP_EINPUT;
    if (!leaf->model)
        return pap_node_fail(
            leaf->node, err,
            "say which model this is in: add \"model\", or write MODEL$ before it");
    list_model(&h->term, leaf->model);
    return PAP_OK;
}

static pap_status parse_expressions(pap_plan *plan, pap_hypothesis *h, const pap_names *texts,
                                    pap_error *err)
{
    pap_arena *arena = &plan->arena;
    pap_model_term *term = &h->term;
    size_t total = 0;
    term->expressions = PAP_NEW(arena, const pap_node *, texts->count);
    for (size_t e = 0, before = 0; e < texts->count; e++, before = total) {
        if (pap_expression_parse(arena, texts->items[e], PAP_SYNTAX_TERM, &term->expressions[e],
                                 err) != PAP_OK ||
            pap_term_leaves(arena, term->expressions[e], NULL, &total, err) != PAP_OK)
            return PAP_EINPUT;
        if (total == before)
            return pap_node_fail(term->expressions[e], err, "this names no coefficient");
        if (total > PAP_MAX_TERM_NAMES)
            return pap_fail(err, PAP_EINPUT, "more than %d coefficients are named, the limit",
                            PAP_MAX_TERM_NAMES);
    }
    term->count = texts->count;
    term->leaves = PAP_NEW(arena, pap_term_leaf, total);
    term->models = PAP_NEW(arena, const pap_model *, total);
    for (size_t e = 0, leaf = 0; e < term->count; e++) {
        if (pap_term_leaves(arena, term->expressions[e], term->leaves, &term->leaf_count, err) !=
            PAP_OK)
            return PAP_EINPUT;
        for (; leaf < term->leaf_count; leaf++) {
            term->leaves[leaf].expression = e;
            if (link_leaf(plan, h, &term->leaves[leaf], err) != PAP_OK)
                return PAP_EINPUT;
        }
    }
    h->model = term->models[0];
    return PAP_OK;
}

/* Writes each value as a label. */
static pap_status parse_at(pap_plan *plan, json_t *at, const char *column, const char *path,
                           pap_error *err)
{
    if (at && (!json_is_object(at) || json_object_get(at, column)))
        return pap_fail(
            err, PAP_EINPUT,
            "%s must give a value to columns other than \"%s\", such as {\"visit\": \"week12\"}",
            path, column);
    for (void *item = json_object_iter(at); item; item = json_object_iter_next(at, item)) {
        pap_names labels = {0};
        if (pap_plan_labels(plan, json_object_iter_value(item), path, &labels, err) != PAP_OK)
            return PAP_EINPUT;
        if (labels.count != 1)
            return pap_fail(err, PAP_EINPUT, "%s.%s must be one value", path,
                            json_object_iter_key(item));
        json_object_iter_set_new(at, item, json_string(labels.items[0]));
    }
    return PAP_OK;
}

static pap_status parse_average(pap_plan *plan, pap_hypothesis *h, const char *path, pap_error *err)
{
    const json_t *average = json_object_get(h->json, "average");
    pap_names values = {0};
    h->term.at = json_object_get(average, "at");
    if (parse_at(plan, h->term.at, pap_json_text(average, "column"),
                 pap_arena_printf(&plan->arena, "%s.average.at", path), err) != PAP_OK)
        return PAP_EINPUT;
    path = pap_arena_printf(&plan->arena, "%s.average.contrast", path);
    if (pap_plan_labels(plan, json_object_get(average, "contrast"), path, &values, err) != PAP_OK)
        return PAP_EINPUT;
    if (values.count != 2)
        return pap_fail(err, PAP_EINPUT, "%s must be two values, such as [\"cash\", \"control\"]",
                        path);
    if (!json_object_get(h->json, "compare"))
        json_object_set_new(h->json, "compare", json_string("difference"));
    h->term.column = pap_json_text(average, "column");
    h->term.values[0] = values.items[0];
    h->term.values[1] = values.items[1];
    h->term.ratio = pap_json_is(h->json, "compare", "ratio");
    plan->models[h->model - plan->models].is_averaged = true;
    return PAP_OK;
}

static pap_status parse_term(pap_plan *plan, pap_hypothesis *h, const char *path, pap_error *err)
{
    static const char *const keys[] = {"term", "terms", "average"}; /* as pap_term_kind */
    pap_model_term *term = &h->term;
    term->kind = PAP_TERM_TEST;
    for (size_t k = 0; k < PAP_COUNT(keys); k++) {
        if (json_object_get(h->json, keys[k]) && term->kind != PAP_TERM_TEST)
            return pap_fail(err, PAP_EINPUT, "%s has both %s and %s. Keep one", path,
                            keys[term->kind], keys[k]);
        term->kind = json_object_get(h->json, keys[k]) ? (pap_term_kind)k : term->kind;
    }
    if (term->kind == PAP_TERM_SINGLE || term->kind == PAP_TERM_JOINT) {
        pap_names texts = pap_plan_texts(plan, json_object_get(h->json, "terms"));
        pap_names_add(&plan->arena, &texts, pap_json_text(h->json, "term"));
        if (!texts.count)
            return pap_fail(err, PAP_EINPUT, "%s.terms is empty. List what is to be tested", path);
        return parse_expressions(plan, h, &texts, err) == PAP_OK
                   ? PAP_OK
                   : pap_fail_in(err, PAP_EINPUT, "%s.%s: ", path, keys[term->kind]);
    }
    if (!h->model)
        return pap_fail(err, PAP_EINPUT, "%s.model is missing. Name the model that predicts", path);
    term->models = PAP_NEW(&plan->arena, const pap_model *, 1);
    list_model(term, h->model);
    return term->kind == PAP_TERM_AVERAGE ? parse_average(plan, h, path, err) : PAP_OK;
}

static pap_status take_dataset(pap_hypothesis *h, const char *path, pap_error *err)
{
    for (size_t m = 0; m < h->term.model_count; m++) {
        const pap_model *model = h->term.models[m];
        if (h->dataset && model->dataset && strcmp(h->dataset, model->dataset) != 0)
            return pap_fail(err, PAP_EINPUT,
                            "%s is in the dataset \"%s\", but %s is in \"%s\". Give them one", path,
                            h->dataset, model->path, model->dataset);
        h->dataset = h->dataset ? h->dataset : model->dataset;
    }
    return PAP_OK;
}

bool pap_plan_is_about_term(const json_t *hypothesis)
{
    return json_object_get(hypothesis, "model") || json_object_get(hypothesis, "term") ||
           json_object_get(hypothesis, "terms") || json_object_get(hypothesis, "average");
}

pap_status pap_plan_parse_term(pap_plan *plan, pap_hypothesis *h, const char *path, pap_error *err)
{
    static const char *const others[] = {"outcome",    "estimator", "combine", "treatment",
                                         "covariates", "contrast",  "where",   "table"};
    h->kind = PAP_HYPOTHESIS_TERM;
    for (size_t k = 0; k < PAP_COUNT(others); k++)
        if (json_object_get(h->json, others[k]))
            return pap_fail(err, PAP_EINPUT,
                            "%s.%s has no meaning in a hypothesis about a model, which has its own "
                            "formula, table and where. Remove it",
                            path, others[k]);
    if (take_model(plan, h, path, err) != PAP_OK || parse_term(plan, h, path, err) != PAP_OK)
        return PAP_EINPUT;
    h->term.exponentiate = h->term.ratio || pap_json_flag(h->json, "exponentiate");
    return take_dataset(h, path, err);
}

static pap_status refuse_key(const pap_hypothesis *h, const char *key, const char *why,
                             const char *path, pap_error *err)
{
    const json_t *value = json_object_get(h->json, key);
    return value && !json_is_false(value)
               ? pap_fail(err, PAP_EINPUT, "%s.%s has no meaning %s. Remove it", path, key, why)
               : PAP_OK;
}

static pap_status refuse_unused(const pap_hypothesis *h, const char *path, pap_error *err)
{
    const char *const tested = "in a test, which has no estimate";
    const bool term = h->kind == PAP_HYPOTHESIS_TERM;
    if (term && h->term.kind == PAP_TERM_JOINT && !pap_json_is(h->json, "alternative", "two_sided"))
        return pap_fail(err, PAP_EINPUT, "%s.alternative: a joint test has no side. Remove it",
                        path);
    if ((!term && !pap_estimator_is_in_logs(h->model->options) &&
         refuse_key(h, "exponentiate",
                    "without a model, or an estimator of the family logit or poisson", path,
                    err) != PAP_OK) ||
        (!(term && h->term.kind == PAP_TERM_AVERAGE) &&
         refuse_key(h, "compare", "without \"average\"", path, err) != PAP_OK))
        return PAP_EINPUT;
    if (!term || pap_hypothesis_has_estimate(h))
        return PAP_OK;
    if (refuse_key(h, "null", tested, path, err) != PAP_OK ||
        refuse_key(h, "level", tested, path, err) != PAP_OK)
        return PAP_EINPUT;
    return refuse_key(h, "exponentiate", tested, path, err);
}

pap_status pap_plan_parse_null(pap_hypothesis *h, const char *path, pap_error *err)
{
    const json_t *given = json_object_get(h->json, "null");
    if (refuse_unused(h, path, err) != PAP_OK)
        return PAP_EINPUT;
    h->level = json_object_get(h->json, "level") ? pap_json_double(h->json, "level") : 0.95;
    h->equivalence = pap_json_is(h->json, "alternative", "equivalent");
    if (!given && !h->equivalence)
        return PAP_OK;
    const json_t *low = h->equivalence ? json_array_get(given, 0) : given;
    const json_t *high = h->equivalence ? json_array_get(given, 1) : given;
    h->null = json_number_value(low);
    h->upper_null = json_number_value(high);
    if (!json_is_number(low) || !json_is_number(high) ||
        (h->equivalence && (json_array_size(given) != 2 || h->null >= h->upper_null)))
        return pap_fail(err, PAP_EINPUT,
                        "%s.null must be a number; or, with \"alternative\": \"equivalent\", the "
                        "two margins [low, high]",
                        path);
    if (h->equivalence)
        h->alternative = PAP_GREATER;
    if (!h->term.exponentiate)
        return PAP_OK;
    if (h->null <= 0)
        return pap_fail(err, PAP_EINPUT,
                        "%s.null is a ratio here, so it must be above 0. No effect is 1", path);
    h->null = log(h->null);
    h->upper_null = log(h->upper_null);
    return PAP_OK;
}
