#include "estimators/models/resolve.h"

#include <string.h>

#include "data/expression/expression.h"
#include "estimators/design/uses.h"
#include "estimators/varying/lowering.h"
#include "schema/plan_parser.h"
#include "schema/synonyms.h"

static const pap_option formula_options[] = {
    {"formula", PAP_OPTION_TEXT, .help = "as in R, such as y ~ arm * female + age",
     .required = true},
    {"reference", PAP_OPTION_ANY, .help = "for each category, the level that is left out",
     .schema = "{\"type\": \"object\", \"additionalProperties\": {\"type\": [\"string\", "
               "\"number\", \"boolean\"]}}"},
    {"contrasts", PAP_OPTION_CHOICE, .help = "treatment, or sum for a factorial ANOVA",
     .fallback = "\"treatment\"", .choices = PAP_CHOICES("treatment", "sum")},
    {"missing", PAP_OPTION_CHOICE,
     .help = "drop a row that lacks anything; fill in a control and add an indicator; or impute "
             "several times, and pool",
     .fallback = "\"drop\"", .choices = PAP_CHOICES("drop", "indicator", "impute")},
    {"imputations", PAP_OPTION_INTEGER, .help = "under impute, how many; by default 50", .min = 5,
     .max = 1000},
    {"auxiliary", PAP_OPTION_COLUMNS,
     .help = "under impute, further columns that predict the gaps"}};

static const pap_option weights_option = {"weights", PAP_OPTION_TEXT,
                                          .help = "a column, or an expression in columns"};
static const pap_option cluster_option = {
    "cluster", PAP_OPTION_COLUMNS, .labels = true,
    .help = "the columns that errors are clustered by: by default the design's, and [] for none"};

const pap_option *pap_model_type_options(pap_arena *arena, const pap_model_type *type)
{
    size_t own = 0;
    while (type->options && type->options[own].name)
        own++;
    pap_option *all = PAP_NEW(arena, pap_option, PAP_COUNT(formula_options) + own + 3), *next = all;
    for (size_t i = 0; type->has_formula && i < PAP_COUNT(formula_options); i++)
        *next++ = formula_options[i];
    if (type->takes_weights)
        *next++ = weights_option;
    if (type->clusters != PAP_CLUSTERS_IGNORED)
        *next++ = cluster_option;
    for (size_t i = 0; i < own; i++)
        *next++ = type->options[i];
    return all;
}

const char *pap_treatment_in(const pap_plan *plan, const pap_node *node)
{
    const char *found =
        node->kind == PAP_NODE_NAME && pap_design_of(&plan->design, node->text) ? node->text : NULL;
    for (size_t i = 0; !found && i < node->count; i++)
        found = pap_treatment_in(plan, node->arguments[i]);
    return found;
}

static pap_status take_expression(pap_plan *plan, pap_model *model, const char *key,
                                  const pap_node **out, pap_error *err)
{
    const char *text = pap_json_text(model->options, key);
    if (!text)
        return PAP_OK;
    if (pap_expression_parse(&plan->arena, text, PAP_SYNTAX_R, out, err) != PAP_OK ||
        pap_expression_check(*out, err) != PAP_OK)
        return pap_fail_in(err, PAP_EINPUT, "%s.%s: ", model->path, key);
    pap_model_reads(&plan->arena, model, *out, PAP_USE_COVARIATE | PAP_WANT_NUMBERS);
    return PAP_OK;
}

static bool must_be_numbers(const pap_formula *formula, const pap_model_type *type, size_t v)
{
    bool slope = false;
    for (size_t e = 0; e < formula->effect_count; e++)
        slope = slope || pap_term_list_has(&formula->effects[e].terms, v);
    return slope || v == formula->event || v == formula->offset ||
           (v == 0 && type->outcome == PAP_OUTCOME_NUMBERS);
}

static pap_status declare_variable(pap_plan *plan, pap_model *model, const pap_model_type *type,
                                   size_t v, pap_error *err)
{
    const pap_formula *formula = model->formula;
    pap_variable *variable = &formula->variables[v];
    const bool outcome = v == 0 || v == formula->event, numbers = must_be_numbers(formula, type, v);
    if (numbers && variable->factor)
        return pap_node_fail(variable->node, err, "this must be a number. Remove factor()");
    variable->factor = !numbers && (variable->factor || v == 0 || type->categorical ||
                                    pap_names_has(&plan->categorical, variable->name));
    variable->want = numbers            ? PAP_WANT_NUMBERS
                     : variable->factor ? PAP_WANT_LABELS
                                        : PAP_WANT_EITHER;
    variable->treatment = pap_treatment_in(plan, variable->node) != NULL;
    const bool drawn = variable->treatment && variable->node->kind == PAP_NODE_NAME;
    pap_model_reads(&plan->arena, model, variable->node,
                    variable->want | (drawn     ? PAP_USE_TREATMENT
                                      : outcome ? PAP_USE_OUTCOME
                                                : PAP_USE_COVARIATE));
    return PAP_OK;
}

/* Writes each reference as a label. */
static pap_status take_references(pap_plan *plan, const pap_model *model, pap_error *err)
{
    json_t *references = json_object_get(model->options, "reference");
    const char *path = pap_arena_printf(&plan->arena, "%s.reference", model->path);
    pap_names names = {0};
    if (references && !json_is_object(references))
        return pap_fail(err, PAP_EINPUT,
                        "%s must give each category its level, such as {\"arm\": \"control\"}",
                        path);
    for (size_t v = 1; v < model->formula->variable_count; v++)
        pap_names_add(&plan->arena, &names, model->formula->variables[v].name);
    for (void *at = json_object_iter(references); at; at = json_object_iter_next(references, at)) {
        const char *name = json_object_iter_key(at);
        pap_names labels = {0};
        if (!pap_names_has(&names, name))
            return pap_fail(err, PAP_EINPUT, "%s: \"%s\" is not in the formula. %s", path, name,
                            pap_names_advice(&plan->arena, &names, name));
        if (pap_plan_labels(plan, json_object_iter_value(at), path, &labels, err) != PAP_OK)
            return PAP_EINPUT;
        if (labels.count != 1)
            return pap_fail(err, PAP_EINPUT, "%s.%s must be one level", path, name);
        json_object_iter_set_new(references, at, json_string(labels.items[0]));
    }
    return PAP_OK;
}

/* An auxiliary column is often measured after treatment, and is no control. */
static pap_status take_imputation(pap_plan *plan, pap_model *model, pap_error *err)
{
    enum { USUAL_IMPUTATIONS = 50 };
    const json_t *auxiliary = json_object_get(model->options, "auxiliary");
    const bool counted = json_object_get(model->options, "imputations") != NULL;
    if (!pap_json_is(model->options, "missing", "impute"))
        return auxiliary || counted
                   ? pap_fail(err, PAP_EINPUT,
                              "%s.%s has no meaning without \"missing\": \"impute\". Add that",
                              model->path, counted ? "imputations" : "auxiliary")
                   : PAP_OK;
    if (!counted)
        json_object_set_new(model->options, "imputations", json_integer(USUAL_IMPUTATIONS));
    model->imputations = pap_json_count(model->options, "imputations");
    const pap_names names = pap_plan_texts(plan, auxiliary);
    for (size_t i = 0; i < names.count; i++)
        pap_model_reads_column(&plan->arena, model, names.items[i],
                               PAP_USE_OTHER | (pap_names_has(&plan->categorical, names.items[i])
                                                    ? PAP_WANT_LABELS
                                                    : PAP_WANT_EITHER));
    return PAP_OK;
}

static pap_status take_formula(pap_plan *plan, pap_model *model, const pap_model_type *type,
                               pap_error *err)
{
    pap_status status = pap_formula_parse(&plan->arena, pap_json_text(model->options, "formula"),
                                          type->formula_parts, type->name, &model->formula, err);
    for (size_t v = 0; status == PAP_OK && v < model->formula->variable_count; v++)
        status = declare_variable(plan, model, type, v, err);
    if (status != PAP_OK)
        return pap_fail_in(err, status, "%s.formula: ", model->path);
    model->fills_gaps = pap_json_is(model->options, "missing", "indicator");
    return take_imputation(plan, model, err) == PAP_OK ? take_references(plan, model, err)
                                                       : PAP_EINPUT;
}

static pap_status take_clusters(pap_plan *plan, pap_model *model, const pap_model_type *type,
                                pap_error *err)
{
    if (type->clusters == PAP_CLUSTERS_IGNORED)
        return PAP_OK;
    const json_t *given = json_object_get(model->options, "cluster");
    model->default_clusters = !given;
    model->clusters = pap_plan_texts(plan, given);
    if (!given)
        pap_names_add(&plan->arena, &model->clusters, plan->design.cluster);
    if (model->clusters.count && type->clusters == PAP_CLUSTERS_REFUSED)
        return pap_fail(err, PAP_EINPUT,
                        "%s: a model of type %s takes rows as independent, but these are in "
                        "clusters of \"%s\". Use a type that allows for them, or write "
                        "\"cluster\": []",
                        model->path, type->name, model->clusters.items[0]);
    if (model->clusters.count > (type->clusters == PAP_CLUSTERS_TWO_WAY ? 2U : 1U))
        return pap_fail(err, PAP_EINPUT, "%s.cluster: a model of type %s takes at most %s",
                        model->path, type->name,
                        type->clusters == PAP_CLUSTERS_TWO_WAY ? "two columns" : "one column");
    for (size_t way = 0; way < model->clusters.count; way++)
        pap_model_reads_column(&plan->arena, model, model->clusters.items[way],
                               PAP_USE_OTHER | PAP_WANT_LABELS);
    return PAP_OK;
}

static void declare_options(pap_plan *plan, pap_model *model, const pap_option *options)
{
    for (const pap_option *option = options; option && option->name; option++) {
        const json_t *value = json_object_get(model->options, option->name);
        const bool one = option->type == PAP_OPTION_COLUMN;
        pap_names names = pap_plan_texts(plan, option->type == PAP_OPTION_COLUMNS ? value : NULL);
        pap_names_add(&plan->arena, &names, one ? json_string_value(value) : NULL);
        for (size_t i = 0; i < names.count; i++) {
            const bool labels =
                option->labels || (!one && pap_names_has(&plan->categorical, names.items[i]));
            pap_model_reads_column(&plan->arena, model, names.items[i],
                                   PAP_USE_COVARIATE | (labels ? PAP_WANT_LABELS
                                                        : one  ? PAP_WANT_NUMBERS
                                                               : PAP_WANT_EITHER));
        }
    }
}

pap_status pap_model_resolve(pap_plan *plan, pap_model *model, pap_error *err)
{
    pap_arena *arena = &plan->arena;
    const pap_model_type *type = pap_model_type_find(model->type);
    if (!type) {
        pap_names names = {0};
        for (const pap_model_type *const *row = pap_model_types; *row; row++)
            pap_names_add(arena, &names, (*row)->name);
        return pap_fail(err, PAP_EINPUT, "%s.type: \"%s\" is unknown. %s", model->path, model->type,
                        pap_synonym_advice(arena, &names, model->type));
    }
    if (pap_options_apply(pap_model_options, pap_model_type_options(arena, type), model->path,
                          model->options, err) != PAP_OK ||
        (type->has_formula && take_formula(plan, model, type, err) != PAP_OK) ||
        take_expression(plan, model, "where", &model->filter, err) != PAP_OK ||
        take_expression(plan, model, "weights", &model->weights, err) != PAP_OK ||
        take_clusters(plan, model, type, err) != PAP_OK)
        return PAP_EINPUT;
    model->outcome = pap_json_text(model->options, "outcome");
    if (model->outcome)
        pap_model_reads_column(arena, model, model->outcome, PAP_USE_OUTCOME | PAP_WANT_NUMBERS);
    if (type->uses_scores && pap_scores_resolve(plan, model, err) != PAP_OK)
        return PAP_EINPUT;
    declare_options(plan, model, type->options);
    return type->resolve ? type->resolve(plan, model, arena, model->path, err) : PAP_OK;
}
