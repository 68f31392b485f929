#include "estimators/varying/lowering.h"

#include "estimators/design/uses.h"
#include "estimators/observational/nuisance.h"
#include "schema/plan_parser.h"

pap_status pap_built_in_learner_resolve(pap_arena *arena, const pap_model *model, const char *key,
                                        pap_error *err)
{
    const char *path = pap_arena_printf(arena, "%s.%s", model->path, key);
    if (pap_learner_resolve(model->options, key, path, err) != PAP_OK)
        return PAP_EINPUT;
    const json_t *learner = json_object_get(model->options, key);
    if (pap_json_is(learner, "type", "external") || pap_json_is(learner, "type", "analysts"))
        return pap_fail(err, PAP_EINPUT,
                        "%s: a model of type %s takes only built-in learners. Use stack", path,
                        model->type);
    return PAP_OK;
}

static pap_status resolve_propensity(pap_plan *plan, const pap_model *model, pap_error *err)
{
    if (!json_object_get(model->options, "clip"))
        json_object_set_new(model->options, "clip", json_real(0.01));
    if (pap_nuisance_resolve(model->effect, true, model->path, err) != PAP_OK)
        return PAP_EINPUT;
    return pap_built_in_learner_resolve(&plan->arena, model, "propensity", err);
}

static pap_status resolve_learners(pap_plan *plan, const pap_model *model, pap_error *err)
{
    if (pap_built_in_learner_resolve(&plan->arena, model, "learner", err) != PAP_OK)
        return PAP_EINPUT;
    if (plan->design.type == PAP_OBSERVATIONAL)
        return resolve_propensity(plan, model, err);
    for (const char *const *key = PAP_CHOICES("propensity", "clip"); *key; key++)
        if (json_object_get(model->options, *key))
            return pap_fail(
                err, PAP_EINPUT,
                "%s.%s: the design gives a trial's chances of treatment. Remove this key",
                model->path, *key);
    return pap_learner_check_target(json_object_get(model->options, "learner"), false, model->path,
                                    err);
}

pap_status pap_scores_resolve(pap_plan *plan, pap_model *model, pap_error *err)
{
    pap_arena *arena = &plan->arena;
    if (!json_object_get(model->options, "covariates"))
        json_object_set_new(model->options, "covariates", pap_texts_json(&plan->covariates));
    const char *treatment = pap_json_text(model->options, "treatment");
    treatment = treatment ? treatment : plan->treatment;
    if (!treatment)
        return pap_fail(err, PAP_EINPUT,
                        "data.treatment is missing, and %s estimates its effects. Name its column",
                        model->path);
    if (plan->design.type != PAP_OBSERVATIONAL && !pap_design_of(&plan->design, treatment))
        return pap_fail(err, PAP_EINPUT,
                        "%s.treatment: the design does not draw \"%s\". List it in design.factors",
                        model->path, treatment);
    pap_model_reads_column(arena, model, treatment, PAP_USE_TREATMENT | PAP_WANT_LABELS);

    pap_model *estimator = PAP_NEW(arena, pap_model, 1);
    *estimator = (pap_model){
        .kind = PAP_MODEL_ESTIMATOR,
        .type = plan->design.type == PAP_OBSERVATIONAL ? "aipw" : "crossfit",
        .options = model->options,
        .seed_key = model->seed_key,
        .table = model->table,
        .outcome = model->outcome,
        .covariates = pap_plan_texts(plan, json_object_get(model->options, "covariates"))};
    pap_hypothesis *effect = PAP_NEW(arena, pap_hypothesis, 1);
    *effect = (pap_hypothesis){.kind = PAP_HYPOTHESIS_EFFECT,
                               .id = model->seed_key,
                               .model = estimator,
                               .treatment = treatment,
                               .dataset = model->dataset,
                               .level = 0.95,
                               .json = model->options};
    model->effect = effect;
    model->moderators = estimator->covariates;
    if (pap_plan_parse_contrast(plan, effect, model->path, err) != PAP_OK)
        return PAP_EINPUT;
    return resolve_learners(plan, model, err);
}

pap_status pap_model_require_own_terms(const pap_plan *plan, const pap_model *model,
                                       const char *coefficient, pap_error *err)
{
    for (const pap_hypothesis *h = plan->hypotheses; h < plan->hypotheses + plan->hypothesis_count;
         h++) {
        const pap_model_term *term = &h->term;
        if (h->model == model && (term->kind != PAP_TERM_SINGLE || term->exponentiate ||
                                  term->leaves->node != term->expressions[0]))
            return pap_fail(err, PAP_EINPUT,
                            "hypothesis \"%s\": a model of type %s has one term, which is tested "
                            "as it stands. Write \"term\": \"%s\"",
                            h->id, model->type, coefficient);
    }
    return PAP_OK;
}
