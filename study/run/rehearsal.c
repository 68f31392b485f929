#include "study/run/rehearsal.h"

#include "estimators/learners/learner.h"
#include "estimators/script/script.h"

enum { FEW_DRAWS = 99, FEW_IMPUTATIONS = 2 };

static pap_status lighten(json_t *estimator, const char *key, pap_error *err)
{
    const json_t *learner = json_object_get(estimator, key);
    if (!learner || pap_learner_of(learner)->quick || pap_json_is(learner, "type", "analysts"))
        return PAP_OK;
    json_object_set_new(estimator, key, json_string("mean"));
    return pap_learner_resolve(estimator, key, key, err);
}

/* Makes a copy of a model cheap. `owned` keeps the options that it then has. */
static pap_status lighten_model(pap_model *model, json_t *owned, pap_error *err)
{
    if (!model->options)
        return PAP_OK;
    json_array_append_new(owned, model->options = json_copy(model->options));
    if (pap_json_count(model->options, "draws"))
        json_object_set_new(model->options, "draws", json_integer(FEW_DRAWS));
    if (model->imputations)
        model->imputations = FEW_IMPUTATIONS;
    const pap_status status = lighten(model->options, "learner", err);
    return status == PAP_OK ? lighten(model->options, "propensity", err) : status;
}

static pap_status lighten_effect(pap_arena *arena, pap_model *model, json_t *owned, pap_error *err)
{
    pap_hypothesis *effect = PAP_NEW(arena, pap_hypothesis, 1);
    pap_model *estimator = PAP_NEW(arena, pap_model, 1);
    *effect = *model->effect;
    *estimator = *effect->model;
    effect->model = estimator;
    model->effect = effect;
    return lighten_model(estimator, owned, err);
}

static pap_status lighten_plan(pap_arena *arena, pap_plan *plan, json_t *owned, pap_error *err)
{
    const pap_plan real = *plan;
    plan->models = PAP_NEW(arena, pap_model, real.model_count);
    plan->hypotheses = PAP_NEW(arena, pap_hypothesis, real.hypothesis_count);
    plan->test_count = 0;
    pap_status status = PAP_OK;
    for (size_t m = 0; status == PAP_OK && m < real.model_count; m++) {
        plan->models[m] = real.models[m];
        status = lighten_model(&plan->models[m], owned, err);
        if (status == PAP_OK && real.models[m].effect)
            status = lighten_effect(arena, &plan->models[m], owned, err);
    }
    for (size_t i = 0; i < real.hypothesis_count; i++) {
        pap_hypothesis *h = &plan->hypotheses[i];
        *h = real.hypotheses[i];
        /* A model that is not among the plan's is not fitted. */
        if (!pap_hypothesis_has_script_model(h))
            h->model = &plan->models[h->model - real.models];
    }
    return status;
}

pap_status pap_rehearse(const pap_analysis *real, pap_error *err)
{
    pap_arena arena = {0};
    pap_plan plan = *real->frame->plan;
    json_t *owned = json_array();
    pap_status status = lighten_plan(&arena, &plan, owned, err);
    pap_frame frame = *real->frame;
    frame.plan = &plan;
    const pap_analysis analysis = {.frame = &frame,
                                   .folds = real->folds,
                                   .services = {.pool = real->services.pool,
                                                .predictions = real->services.predictions,
                                                .rough = true}};
    pap_result *result = NULL;
    if (status == PAP_OK)
        status = pap_analyse(&analysis, &result, err);
    pap_result_free(result);
    json_decref(owned);
    pap_arena_free(&arena);
    return status;
}
