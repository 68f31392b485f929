#include "mechanism/plan/conditioning.h"

#include <string.h>

#include "estimators/design/uses.h"
#include "estimators/models/model.h"
#include "mechanism/plan/columns.h"

static void add_option(pap_arena *arena, const pap_hypothesis *h, const char *option,
                       pap_names *out)
{
    const json_t *value = json_object_get(h->model->options, option);
    for (size_t i = 0; i < (json_is_array(value) ? json_array_size(value) : 1); i++) {
        const char *name =
            json_string_value(json_is_array(value) ? json_array_get(value, i) : value);
        if (name && strcmp(name, h->treatment) != 0)
            pap_names_add(arena, out, name);
    }
}

static void add_estimator(pap_arena *arena, const pap_hypothesis *h, pap_conditioning *out)
{
    const pap_model *model = h->model;
    for (size_t i = 0; i < model->where_count; i++)
        pap_names_add(arena, &out->subgroup, model->where[i].column);
    const size_t count =
        pap_method_find(model->type)->ignores_covariates ? 0 : model->covariates.count;
    if (!out->covariates.count) /* there may be thousands, and they are distinct */
        out->covariates = (pap_names){model->covariates.items, count, count};
    else
        for (size_t i = 0; i < count; i++)
            pap_names_add(arena, &out->covariates, model->covariates.items[i]);
    add_option(arena, h, "weights", &out->weights);
    add_option(arena, h, "fixed_effects", &out->fixed_effects);
    add_option(arena, h, "endogenous", &out->take_up);
    add_option(arena, h, "instruments", &out->instruments);
}

static void add_terms(pap_arena *arena, const pap_formula *formula, const pap_term_list *terms,
                      pap_names *out)
{
    for (size_t v = 1; v < formula->variable_count; v++)
        if (pap_term_list_has(terms, v))
            pap_node_names(arena, formula->variables[v].node, out);
}

/* A column in a product with the treatment picks out the units whose effect a term is about. */
static void add_moderators(pap_arena *arena, const pap_formula *formula, pap_names *out)
{
    const pap_term_list *list = &formula->regressors;
    for (pap_interaction *term = list->terms; term < list->terms + list->count; term++) {
        bool treated = false;
        for (size_t k = 0; k < term->count; k++)
            treated = treated || formula->variables[term->variables[k]].treatment;
        if (treated)
            add_terms(arena, formula, &(pap_term_list){.terms = term, .count = 1}, out);
    }
}

static void add_model(pap_arena *arena, const pap_hypothesis *h, const pap_model *model,
                      pap_conditioning *out)
{
    const pap_formula *formula = model->formula;
    pap_names own = {0}; /* columns in a part that is no control */
    if (model->weights)
        pap_node_names(arena, model->weights, &out->weights);
    if (formula) {
        add_terms(arena, formula, &formula->instrumented, &out->take_up);
        add_terms(arena, formula, &formula->instruments, &out->instruments);
        add_terms(arena, formula, &formula->instrumented, &own);
        add_terms(arena, formula, &formula->instruments, &own);
        add_terms(arena, formula, &formula->regressors, &out->covariates);
        if (h->term.kind != PAP_TERM_AVERAGE)
            add_moderators(arena, formula, &out->subgroup);
    }
    for (size_t i = 0; i < model->moderators.count; i++)
        pap_names_add(arena, &out->subgroup, model->moderators.items[i]);
    /* Whatever else it reads counts too: effects, strata, an offset, an option's columns. */
    pap_names read = {0};
    for (const pap_model_read *r = model->reads; r < model->reads + model->read_count; r++)
        if ((r->use & PAP_USE_COVARIATE) && r->node != model->filter && r->node != model->weights)
            pap_node_names(arena, r->node, &read);
    for (size_t i = 0; i < read.count; i++)
        if (!pap_names_has(&own, read.items[i]))
            pap_names_add(arena, &out->covariates, read.items[i]);
}

static void add_hypothesis(pap_arena *arena, const pap_plan *plan, const pap_hypothesis *h,
                           pap_conditioning *out)
{
    for (size_t i = 0; i < h->part_count; i++)
        add_hypothesis(arena, plan, &plan->hypotheses[h->parts[i].hypothesis], out);
    if (h->kind == PAP_HYPOTHESIS_EFFECT)
        add_estimator(arena, h, out);
    else if (h->kind == PAP_HYPOTHESIS_TERM)
        for (size_t m = 0; m < h->term.model_count; m++)
            add_model(arena, h, h->term.models[m], out);
    for (size_t m = 0; m < (h->term.model_count ? h->term.model_count : 1); m++) {
        const pap_node *filter = (h->term.model_count ? h->term.models[m] : h->model)->filter;
        if (filter)
            pap_node_names(arena, filter, &out->subgroup);
    }
}

pap_conditioning pap_conditioning_of(pap_arena *arena, const pap_plan *plan,
                                     const pap_hypothesis *hypothesis)
{
    pap_conditioning controls = {0};
    add_hypothesis(arena, plan, hypothesis, &controls);
    return controls;
}

bool pap_column_is_of_design(const pap_plan *plan, const char *name)
{
    const pap_design *design = &plan->design;
    return strcmp(name, plan->id) == 0 || (design->block && strcmp(name, design->block) == 0) ||
           pap_design_of(design, name);
}

void pap_conditioning_sources(pap_arena *arena, const pap_plan *plan, const pap_names *columns,
                              pap_names *out)
{
    for (size_t i = 0; i < columns->count; i++) {
        pap_names sources = {0};
        pap_column_sources(arena, plan, columns->items[i], &sources);
        for (size_t k = 0; k < sources.count; k++)
            if (!pap_column_is_of_design(plan, sources.items[k]))
                pap_names_add(arena, out, sources.items[k]);
    }
}
