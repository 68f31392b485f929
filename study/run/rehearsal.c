#include "study/run/rehearsal.h"

#include "estimators/learners/learner.h"

enum { FEW_DRAWS = 99 };

static pap_status lighten(json_t *estimator, const char *key, pap_error *err)
{
    const json_t *learner = json_object_get(estimator, key);
    if (!learner || pap_learner_of(learner)->quick || pap_json_is(learner, "type", "analysts"))
        return PAP_OK;
    json_object_set_new(estimator, key, json_string("mean"));
    return pap_learner_resolve(estimator, key, key, err);
}

pap_status pap_rehearse(const pap_inputs *inputs, pap_error *err)
{
    pap_arena arena = {0};
    pap_plan plan = *inputs->frame->plan;
    plan.hypotheses = PAP_NEW(&arena, pap_hypothesis, plan.hypothesis_count);
    plan.test_count = 0;
    pap_status status = PAP_OK;
    for (size_t i = 0; i < plan.hypothesis_count; i++) {
        pap_hypothesis *h = &plan.hypotheses[i];
        *h = inputs->frame->plan->hypotheses[i];
        pap_model *light = PAP_NEW(&arena, pap_model, 1);
        *light = *h->model;
        h->model = light;
        light->options = json_copy(h->model->options);
        if (pap_json_count(h->model->options, "draws"))
            json_object_set_new(h->model->options, "draws", json_integer(FEW_DRAWS));
        if (status == PAP_OK)
            status = lighten(h->model->options, "learner", err);
        if (status == PAP_OK)
            status = lighten(h->model->options, "propensity", err);
    }
    pap_frame frame = *inputs->frame;
    frame.plan = &plan;
    const pap_analysis analysis = {
        .frame = &frame,
        .folds = &inputs->folds,
        .services = {.pool = inputs->analysis.services.pool,
                     .predictions = inputs->analysis.services.predictions,
                     .rough = true}};
    pap_result *result = NULL;
    if (status == PAP_OK)
        status = pap_analyse(&analysis, &result, err);
    pap_result_free(result);
    for (size_t i = 0; i < plan.hypothesis_count; i++)
        json_decref(plan.hypotheses[i].model->options);
    pap_arena_free(&arena);
    return status;
}
