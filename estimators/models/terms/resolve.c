/* What the plan alone shows of a term: whether its models can give it, and whether it is in a
 * treatment. */
#include "estimators/models/resolve.h"

#include <string.h>

#include "estimators/design/uses.h"
#include "estimators/models/terms/average.h"
#include "estimators/models/terms/names.h"

/* The unit is the cluster of a model that names none. */
static bool same_clusters(const pap_plan *plan, const pap_model *a, const pap_model *b)
{
    const pap_names unit = {(const char *[]){plan->id}, 1, 1};
    const pap_names *first = a->clusters.count ? &a->clusters : &unit;
    const pap_names *second = b->clusters.count ? &b->clusters : &unit;
    bool same = first->count == second->count;
    for (size_t way = 0; same && way < first->count; way++)
        same = pap_names_has(second, first->items[way]);
    return same;
}

static pap_status check_across(const pap_plan *plan, const pap_model_term *term, pap_error *err)
{
    for (size_t m = 0; m < term->model_count; m++) {
        const pap_model *model = term->models[m];
        if (!pap_model_type_find(model->type)->influence)
            return pap_fail(err, PAP_EINPUT,
                            "%s is of type %s, which has no scores, so its covariance with another "
                            "model is unknown. Keep the term within one model",
                            model->path, model->type);
        if (model->imputations)
            return pap_fail(err, PAP_EINPUT,
                            "%s has imputations of its own, so its covariance with another model "
                            "is unknown. Keep the term within one model",
                            model->path);
        if (!same_clusters(plan, term->models[0], model))
            return pap_fail(err, PAP_EINPUT,
                            "%s and %s have different clusters, so their covariance is unknown. "
                            "Give them the same \"cluster\"",
                            term->models[0]->path, model->path);
    }
    return PAP_OK;
}

static pap_status check_term(pap_plan *plan, const pap_hypothesis *h, pap_error *err)
{
    const pap_model_term *term = &h->term;
    for (size_t m = 0; m < term->model_count; m++) {
        const pap_model_type *type = pap_model_type_find(term->models[m]->type);
        if (type->is_test && term->kind != PAP_TERM_TEST)
            return pap_fail(err, PAP_EINPUT,
                            "a model of type %s is itself the test, and has no coefficients. Name "
                            "the model alone",
                            type->name);
        if (!type->is_test && term->kind == PAP_TERM_TEST)
            return pap_fail(err, PAP_EINPUT,
                            "say what is tested: a \"term\", several \"terms\", or an \"average\"");
    }
    if (term->kind == PAP_TERM_AVERAGE)
        return pap_average_check(&plan->arena, h->model, term, err);
    for (size_t e = 0; h->model->formula && e < term->count; e++)
        if (pap_term_check_backticks(&plan->arena, h->model->formula, term->expressions[e], err) !=
            PAP_OK)
            return PAP_EINPUT;
    for (const pap_term_leaf *leaf = term->leaves; leaf < term->leaves + term->leaf_count; leaf++)
        if (leaf->model->formula && !pap_model_type_find(leaf->model->type)->own_names &&
            pap_leaf_check(&plan->arena, plan, leaf, err) != PAP_OK)
            return PAP_EINPUT;
    return term->model_count > 1 ? check_across(plan, term, err) : PAP_OK;
}

static const char *treatment_of_product(const pap_plan *plan, const pap_formula *formula,
                                        const pap_interaction *product)
{
    const char *found = NULL;
    for (size_t i = 0; !found && i < product->count; i++)
        found = pap_treatment_in(plan, formula->variables[product->variables[i]].node);
    return found;
}

/* The treatment, if every instrument is in one. */
static const char *treatment_of_instruments(const pap_plan *plan, const pap_formula *formula)
{
    const char *found = NULL;
    for (size_t t = 0; t < formula->instruments.count; t++)
        if (!(found = treatment_of_product(plan, formula, &formula->instruments.terms[t])))
            return NULL;
    return found;
}

static const char *treatment_of_model(const pap_plan *plan, const pap_model *model)
{
    const char *found = NULL;
    for (size_t v = 1; model->formula && !found && v < model->formula->variable_count; v++)
        found = pap_treatment_in(plan, model->formula->variables[v].node);
    for (size_t i = 0; !model->formula && !found && i < model->read_count; i++)
        if (model->reads[i].node != model->filter)
            found = pap_treatment_in(plan, model->reads[i].node);
    return found;
}

static const char *treatment_of_leaf(const pap_plan *plan, const pap_term_leaf *leaf)
{
    const pap_formula *formula = leaf->model->formula;
    size_t variables[PAP_MAX_INTERACTION];
    if (!formula || pap_model_type_find(leaf->model->type)->own_names)
        return treatment_of_model(plan, leaf->model);
    const pap_interaction *product = pap_formula_term_of(formula, leaf, variables);
    for (size_t t = 0; t < formula->instrumented.count; t++)
        if (product == &formula->instrumented.terms[t])
            return treatment_of_instruments(plan, formula);
    return product ? treatment_of_product(plan, formula, product) : NULL;
}

/* Each coefficient must be in a treatment, but that an intercept may scale the others. */
static const char *treatment_of_term(const pap_plan *plan, const pap_hypothesis *h)
{
    const pap_model_term *term = &h->term;
    const char *found = NULL;
    if (term->kind == PAP_TERM_TEST)
        return treatment_of_model(plan, h->model);
    if (term->kind == PAP_TERM_AVERAGE)
        return pap_design_of(&plan->design, term->column) ? term->column : NULL;
    for (const pap_term_leaf *leaf = term->leaves; leaf < term->leaves + term->leaf_count; leaf++) {
        const char *own = treatment_of_leaf(plan, leaf);
        if (!own && !pap_leaf_is_intercept(leaf))
            return NULL;
        found = found ? found : own;
    }
    return found;
}

pap_status pap_term_resolve(pap_plan *plan, pap_hypothesis *hypothesis, const char *path,
                            pap_error *err)
{
    if (check_term(plan, hypothesis, err) != PAP_OK)
        return pap_fail_in(err, PAP_EINPUT, "%s: ", path);
    const char *treatment = treatment_of_term(plan, hypothesis);
    hypothesis->treatment = treatment ? treatment : "";
    return PAP_OK;
}
