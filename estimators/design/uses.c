#include "estimators/design/uses.h"

#include <string.h>

#include "data/expression/expression.h"
#include "estimators/estimator.h"

unsigned pap_uses_of(const json_t *uses, const char *column)
{
    return (unsigned)json_integer_value(json_object_get(uses, column));
}

void pap_uses_add(json_t *uses, const char *column, unsigned bits)
{
    if (column && (pap_uses_of(uses, column) & bits) != bits)
        json_object_set_new_nocheck(uses, column, json_integer(pap_uses_of(uses, column) | bits));
}

void pap_uses_add_expression(json_t *uses, const pap_node *node, unsigned bits)
{
    if (node->kind == PAP_NODE_NAME)
        pap_uses_add(uses, node->text, bits);
    bits = (bits & ~(unsigned)PAP_USE_WANTS) | PAP_WANT_VALUES |
           (pap_node_spans_rows(node) ? PAP_USE_ACROSS : 0);
    for (size_t i = 0; i < node->count; i++)
        pap_uses_add_expression(uses, node->arguments[i], bits);
}

void pap_uses_add_summary(json_t *uses, const pap_summary_spec *summary, const char *dataset)
{
    if (!dataset || strcmp(summary->dataset, dataset) == 0)
        pap_uses_add_expression(uses, summary->value, PAP_USE_DESCRIBED);
}

static unsigned feature_want(const pap_plan *plan, const char *column)
{
    return pap_names_has(&plan->categorical, column) ? PAP_WANT_LABELS : PAP_WANT_EITHER;
}

void pap_uses_add_covariates(json_t *uses, const pap_plan *plan, const pap_names *covariates)
{
    for (size_t i = 0; i < covariates->count; i++)
        pap_uses_add(uses, covariates->items[i],
                     PAP_USE_COVARIATE | feature_want(plan, covariates->items[i]));
}

static void add_options(json_t *uses, const pap_plan *plan, const pap_hypothesis *hypothesis,
                        const pap_option *options)
{
    for (const pap_option *option = options; option && option->name; option++) {
        const bool one = option->type == PAP_OPTION_COLUMN;
        const json_t *value = json_object_get(hypothesis->model->options, option->name);
        const size_t count = one                                  ? 1
                             : option->type == PAP_OPTION_COLUMNS ? json_array_size(value)
                                                                  : 0;
        for (size_t i = 0; i < count; i++) {
            const char *name = json_string_value(one ? value : json_array_get(value, i));
            if (name && strcmp(name, hypothesis->treatment) != 0)
                pap_uses_add(uses, name,
                             PAP_USE_OTHER | (option->labels ? PAP_WANT_LABELS
                                              : one          ? PAP_WANT_NUMBERS
                                                             : feature_want(plan, name)));
        }
    }
}

static void add_hypothesis(json_t *uses, const pap_plan *plan, const pap_hypothesis *hypothesis)
{
    for (size_t i = 0; i < hypothesis->part_count; i++)
        add_hypothesis(uses, plan, &plan->hypotheses[hypothesis->parts[i].hypothesis]);
    for (size_t i = 0; i < hypothesis->term.model_count; i++) {
        const pap_model *model = hypothesis->term.models[i];
        for (size_t j = 0; j < model->read_count; j++)
            pap_uses_add_expression(uses, model->reads[j].node, model->reads[j].use);
    }
    if (hypothesis->kind != PAP_HYPOTHESIS_EFFECT)
        return;
    const pap_method *method = pap_method_find(hypothesis->model->type);
    pap_uses_add(
        uses, hypothesis->treatment,
        PAP_USE_TREATMENT |
            (pap_hypothesis_takes_dose(plan, hypothesis) ? PAP_WANT_NUMBERS : PAP_WANT_LABELS));
    pap_uses_add(uses, hypothesis->model->outcome, PAP_USE_OUTCOME | PAP_WANT_NUMBERS);
    if (!method->ignores_covariates)
        pap_uses_add_covariates(uses, plan, &hypothesis->model->covariates);
    for (size_t i = 0; i < hypothesis->model->where_count; i++)
        pap_uses_add(
            uses, hypothesis->model->where[i].column,
            PAP_USE_COVARIATE |
                (hypothesis->model->where[i].equals.count ? PAP_WANT_LABELS : PAP_WANT_NUMBERS));
    if (hypothesis->model->filter)
        pap_uses_add_expression(uses, hypothesis->model->filter,
                                PAP_USE_COVARIATE | PAP_WANT_NUMBERS);
    add_options(uses, plan, hypothesis, method->options);
}

/* Whether an input is the baseline of a change score. */
static bool is_subtracted(const pap_derivation *derivation, size_t input)
{
    const json_t *signs = json_object_get(derivation->json, "signs");
    bool adds = false;
    for (size_t i = 0; i < json_array_size(signs); i++)
        adds = adds || json_number_value(json_array_get(signs, i)) > 0;
    return adds && !json_object_get(derivation->json, "range") &&
           strcmp(derivation->op, "sum") == 0 &&
           json_number_value(json_array_get(signs, input)) < 0;
}

void pap_uses_expand(json_t *uses, const pap_plan *plan)
{
    for (size_t i = plan->derive_count; i-- > 0;) {
        const pap_derivation *derivation = &plan->derive[i];
        const unsigned roles = pap_uses_of(uses, derivation->name) & ~(unsigned)PAP_USE_WANTS;
        if (!roles)
            continue;
        for (size_t j = 0; j < derivation->of.count; j++) {
            const bool baseline = (roles & PAP_USE_OUTCOME) && is_subtracted(derivation, j);
            pap_uses_add(uses, derivation->of.items[j],
                         PAP_WANT_NUMBERS |
                             (baseline ? (roles ^ PAP_USE_OUTCOME) | PAP_USE_BASELINE : roles));
        }
        pap_uses_add(uses, pap_json_text(derivation->json, "treatment"),
                     PAP_USE_OTHER | PAP_WANT_LABELS);
    }
}

static json_t *design_uses(const pap_plan *plan)
{
    json_t *uses = json_object();
    pap_uses_add(uses, plan->id, PAP_USE_OTHER | PAP_WANT_LABELS);
    pap_uses_add(uses, plan->design.block, PAP_USE_OTHER | PAP_WANT_LABELS);
    pap_uses_add(uses, plan->design.cluster, PAP_USE_OTHER | PAP_WANT_LABELS);
    return uses;
}

json_t *pap_hypothesis_uses(const pap_plan *plan, const pap_hypothesis *hypothesis)
{
    json_t *uses = hypothesis->kind == PAP_HYPOTHESIS_MANUAL ? json_object() : design_uses(plan);
    add_hypothesis(uses, plan, hypothesis);
    pap_uses_expand(uses, plan);
    return uses;
}

json_t *pap_dataset_uses(const pap_plan *plan, const char *dataset)
{
    json_t *uses = design_uses(plan);
    if (plan->design.type != PAP_OBSERVATIONAL)
        pap_uses_add(uses, plan->treatment, PAP_USE_TREATMENT | PAP_WANT_LABELS);
    for (size_t i = 0; i < plan->hypothesis_count; i++)
        if (pap_hypothesis_in(&plan->hypotheses[i], dataset))
            add_hypothesis(uses, plan, &plan->hypotheses[i]);
    for (size_t i = 0; i < plan->summary_count; i++)
        pap_uses_add_summary(uses, &plan->summaries[i], dataset);
    if (!plan->datasets.count)
        pap_uses_add_covariates(uses, plan, &plan->covariates);
    if (plan->treatment && !pap_uses_of(uses, plan->treatment))
        pap_uses_add(uses, plan->treatment, PAP_USE_TREATMENT | PAP_WANT_LABELS);
    pap_uses_expand(uses, plan);
    return uses;
}

bool pap_hypothesis_in(const pap_hypothesis *hypothesis, const char *dataset)
{
    return !dataset || (hypothesis->dataset && strcmp(hypothesis->dataset, dataset) == 0);
}

bool pap_hypothesis_takes_dose(const pap_plan *plan, const pap_hypothesis *hypothesis)
{
    return plan->design.type == PAP_OBSERVATIONAL && !hypothesis->has_contrast &&
           pap_method_find(hypothesis->model->type)->numeric_treatment;
}

bool pap_same_table(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}
