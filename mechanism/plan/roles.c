#include "mechanism/plan/roles.h"

#include <string.h>

#include "estimators/design/uses.h"
#include "estimators/estimator.h"

/* `all` holds the uses of the whole plan. */
static pap_status check_before_treatment(const pap_plan *plan, const json_t *all,
                                         const char *column, const char *treatment,
                                         const char *path, pap_error *err)
{
    json_t *sources = json_object(), *bits;
    const char *name;
    pap_uses_add(sources, column, PAP_USE_COVARIATE);
    if (pap_plan_derivation(plan, column))
        pap_uses_expand(sources, plan);
    pap_status status = PAP_OK;
    json_object_foreach (sources, name, bits) {
        const bool assigned = treatment && strcmp(name, treatment) == 0,
                   itself = strcmp(name, column) == 0;
        if (status == PAP_OK && (json_integer_value(bits) & PAP_USE_COVARIATE) &&
            (assigned || (pap_uses_of(all, name) & PAP_USE_OUTCOME)))
            status = pap_fail(err, PAP_EINPUT,
                              "%s: \"%s\" %s%s%s %s. Use only columns measured before treatment",
                              path, column, itself ? "is" : "is built from \"", itself ? "" : name,
                              itself ? "" : "\", which is",
                              assigned ? "the treatment" : "an outcome, or part of one");
    }
    json_decref(sources);
    return status;
}

static pap_status check_covariates(const pap_plan *plan, const json_t *all,
                                   const pap_names *covariates, const char *treatment,
                                   const char *path, pap_error *err)
{
    for (size_t i = 0; i < covariates->count; i++)
        if (check_before_treatment(plan, all, covariates->items[i], treatment, path, err) != PAP_OK)
            return PAP_EINPUT;
    return PAP_OK;
}

/* Weights, fixed effects, instruments and the like are no outcomes. An endogenous column may be
 * another hypothesis's outcome, as in a first stage. */
static pap_status check_options(pap_plan *plan, const json_t *all, const pap_hypothesis *h,
                                const char *path, pap_error *err)
{
    json_t *own = pap_hypothesis_uses(plan, h);
    pap_status status = PAP_OK;
    for (const pap_option *option = pap_method_find(h->model->type)->options; option->name;
         option++) {
        if (option->type != PAP_OPTION_COLUMN && option->type != PAP_OPTION_COLUMNS)
            continue;
        const json_t *value = json_object_get(h->model->options, option->name);
        const size_t count = json_is_string(value) ? 1 : json_array_size(value);
        for (size_t i = 0; status == PAP_OK && i < count; i++)
            status = check_before_treatment(
                plan, strcmp(option->name, "endogenous") == 0 ? own : all,
                json_string_value(json_is_string(value) ? value : json_array_get(value, i)), "",
                pap_arena_printf(&plan->arena, "%s.estimator.%s", path, option->name), err);
    }
    json_decref(own);
    return status;
}

static pap_status check_hypothesis(pap_plan *plan, const json_t *all, size_t index, pap_error *err)
{
    const pap_hypothesis *h = &plan->hypotheses[index];
    const char *path = pap_arena_printf(&plan->arena, "hypotheses[%zu]", index);
    if (h->kind == PAP_HYPOTHESIS_EFFECT && h->model->table &&
        pap_plan_derivation(plan, h->model->outcome))
        return pap_fail(err, PAP_EINPUT,
                        "%s.outcome: derive builds \"%s\" on the default table alone. Build it "
                        "with set, in \"%s\"",
                        path, h->model->outcome, h->model->table);
    const bool own = json_object_get(h->json, "covariates") != NULL;
    const char *covariates =
        own ? pap_arena_printf(&plan->arena, "%s.covariates", path) : "data.covariates";
    if ((own || h->treatment != plan->treatment) &&
        check_covariates(plan, all, &h->model->covariates, h->treatment, covariates, err) != PAP_OK)
        return PAP_EINPUT;
    for (size_t i = 0; i < h->model->where_count; i++)
        if (check_before_treatment(plan, all, h->model->where[i].column, h->treatment,
                                   pap_arena_printf(&plan->arena, "%s.where", path), err) != PAP_OK)
            return PAP_EINPUT;
    return h->kind == PAP_HYPOTHESIS_EFFECT ? check_options(plan, all, h, path, err) : PAP_OK;
}

/* The id, the design's columns and the treatments come from the file, and are no outcomes. */
static pap_status check_given(const pap_plan *plan, const json_t *all, const char *column,
                              const char *path, pap_error *err)
{
    if (column && pap_plan_derivation(plan, column))
        return pap_fail(err, PAP_EINPUT, "%s: \"%s\" is derived. Name a column of the file", path,
                        column);
    if (column && (pap_uses_of(all, column) & (PAP_USE_OUTCOME | PAP_USE_BASELINE)))
        return pap_fail(err, PAP_EINPUT,
                        "%s: \"%s\" is also an outcome, or part of one. A column can be only one "
                        "of the two",
                        path, column);
    return PAP_OK;
}

static pap_status check_treatment(const pap_plan *plan, const json_t *all, const char *column,
                                  const char *path, pap_error *err)
{
    if (!column || !*column)
        return PAP_OK;
    if (strcmp(column, plan->id) == 0 ||
        (plan->design.block && strcmp(column, plan->design.block) == 0))
        return pap_fail(
            err, PAP_EINPUT,
            "%s: \"%s\" is also the id or the block. Name the column of the assigned arm", path,
            column);
    return check_given(plan, all, column, path, err);
}

static pap_status check_all(pap_plan *plan, const json_t *all, pap_error *err)
{
    if (check_given(plan, all, plan->id, "data.id", err) != PAP_OK ||
        check_treatment(plan, all, plan->treatment, "data.treatment", err) != PAP_OK ||
        check_given(plan, all, plan->design.block, "design.block", err) != PAP_OK ||
        check_given(plan, all, plan->design.cluster, "design.cluster", err) != PAP_OK ||
        check_covariates(plan, all, &plan->covariates, plan->treatment, "data.covariates", err) !=
            PAP_OK)
        return PAP_EINPUT;
    for (size_t i = 0; i < plan->categorical.count; i++) {
        const char *column = plan->categorical.items[i];
        if (check_given(plan, all, column, "data.categorical", err) != PAP_OK)
            return PAP_EINPUT;
        if (!pap_uses_of(all, column))
            return pap_fail(err, PAP_EINPUT,
                            "data.categorical: \"%s\" is not a covariate. Add it to "
                            "data.covariates, or remove it here",
                            column);
    }
    for (size_t i = 0; i < plan->hypothesis_count; i++)
        if (check_treatment(plan, all, plan->hypotheses[i].treatment,
                            pap_arena_printf(&plan->arena, "hypotheses[%zu].treatment", i),
                            err) != PAP_OK ||
            check_hypothesis(plan, all, i, err) != PAP_OK)
            return PAP_EINPUT;
    return PAP_OK;
}

/* A model says itself what its columns are: one's outcome may be another's control, as in a balance
 * table. So only estimators have outcomes here.
 */
static void forget_models_outcomes(const pap_plan *plan, json_t *all)
{
    json_t *outcomes = json_object();
    for (size_t i = 0; i < plan->hypothesis_count; i++)
        if (plan->hypotheses[i].kind == PAP_HYPOTHESIS_EFFECT)
            pap_uses_add(outcomes, plan->hypotheses[i].model->outcome, PAP_USE_OUTCOME);
    pap_uses_expand(outcomes, plan);
    const unsigned roles = PAP_USE_OUTCOME | PAP_USE_BASELINE;
    for (void *at = json_object_iter(all); at; at = json_object_iter_next(all, at)) {
        const char *name = json_object_iter_key(at);
        json_integer_set(json_object_iter_value(at),
                         (pap_uses_of(all, name) & ~roles) | (pap_uses_of(outcomes, name) & roles));
    }
    json_decref(outcomes);
}

/* A plan that says what is baseline may test such a column for balance, and adjust for a later one:
 * their lineage then decides the guarantee. */
static void leave_to_lineage(const pap_plan *plan, json_t *all)
{
    bool declared = false;
    for (size_t i = 0; i < plan->source_count; i++)
        declared = declared || json_object_get(plan->sources[i].json, "baseline");
    for (void *at = json_object_iter(all); declared && at; at = json_object_iter_next(all, at))
        json_integer_set(json_object_iter_value(at),
                         pap_uses_of(all, json_object_iter_key(at)) &
                             ~(unsigned)(PAP_USE_OUTCOME | PAP_USE_BASELINE));
}

pap_status pap_roles_check(pap_plan *plan, pap_error *err)
{
    json_t *all = pap_dataset_uses(plan, NULL);
    forget_models_outcomes(plan, all);
    leave_to_lineage(plan, all);
    pap_uses_add_covariates(all, plan, &plan->covariates);
    for (size_t i = 0; i < plan->hypothesis_count; i++)
        if (json_object_get(plan->hypotheses[i].json, "covariates"))
            pap_uses_add_covariates(all, plan, &plan->hypotheses[i].model->covariates);
    const pap_status status = check_all(plan, all, err);
    json_decref(all);
    return status;
}
