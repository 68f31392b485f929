/* Replays a logged result, one dataset after another. */
#include "verifier/verification.h"

#include "estimators/design/uses.h"
#include "estimators/script/script.h"

void pap_finding_copy(const pap_finding *from, pap_finding *to)
{
    json_t *details = json_deep_copy(from->details);
    json_decref(to->details);
    *to = *from;
    to->details = details;
    to->phi = NULL;
}

pap_result *pap_result_under(const pap_plan *plan, const pap_result *result)
{
    json_t *json = pap_result_json(result);
    pap_result *copy = pap_result_from_json(plan, json);
    json_decref(json);
    return copy;
}

/* The logged findings of just those datasets that the result rests on and no file gives. */
static pap_result *taken_on_trust(const pap_attempt *attempt)
{
    const pap_logged_result *logged = attempt->logged;
    const pap_plan *plan = logged->version->plan;
    const size_t count = plan->hypothesis_count;
    pap_result *result = pap_result_new(plan);
    for (size_t k = 0; k < logged->rests_on_count; k++)
        for (size_t i = 0; !attempt->readings[k] && i < count; i++) {
            if (!pap_hypothesis_in(&plan->hypotheses[i], logged->rests_on[k]->dataset))
                continue;
            pap_finding_copy(&attempt->as_logged->findings[i], &result->findings[i]);
            for (size_t j = 0; j < count; j++)
                result->correlation[i * count + j] = attempt->as_logged->correlation[i * count + j];
        }
    return result;
}

static bool has_cross_fit(const pap_plan *plan, const char *dataset)
{
    for (const pap_hypothesis *h = plan->hypotheses; h < plan->hypotheses + plan->hypothesis_count;
         h++)
        if (pap_json_is(h->model->options, "method", "crossfit") && pap_hypothesis_in(h, dataset))
            return true;
    return false;
}

static bool has_script_model(const pap_plan *plan)
{
    for (size_t i = 0; i < plan->hypothesis_count; i++)
        if (pap_hypothesis_has_script_model(&plan->hypotheses[i]))
            return true;
    return false;
}

static pap_status take_step(pap_verification *verification, pap_attempt *attempt, size_t step,
                            const pap_result *carried)
{
    const pap_logged_result *logged = attempt->logged;
    const pap_data *data = logged->rests_on[step];
    const pap_status status = pap_inputs_build(
        verification->history, logged->version, data, attempt->readings[step]->tables,
        &verification->request->services, &attempt->inputs[step], &attempt->failure);
    attempt->misassigned = status == PAP_REFUTED;
    if (status != PAP_OK)
        return status;
    pap_analysis *analysis = &attempt->inputs[step]->analysis;
    analysis->carried = carried;
    analysis->wants_units = /* for the check `unbiased` */
        attempt == verification->chosen && has_cross_fit(logged->version->plan, data->dataset);
    return pap_inputs_analyse(attempt->inputs[step], &attempt->steps[step], &attempt->failure);
}

static void replay(pap_verification *verification, pap_attempt *attempt)
{
    const size_t count = attempt->logged->rests_on_count;
    pap_result *trusted = taken_on_trust(attempt), *last = trusted;
    for (size_t k = 0; attempt->status == PAP_OK && k < count; k++)
        if (attempt->readings[k]) {
            attempt->status = take_step(verification, attempt, k, last);
            last = attempt->steps[k];
        }
    pap_result_free(trusted);
    if (attempt->status == PAP_ESYSTEM)
        verification->status =
            pap_fail(verification->err, PAP_ESYSTEM, "%s", attempt->failure.message);
    if (attempt->status != PAP_OK)
        return;
    if (!attempt->readings[count - 1]) {
        last->seed = attempt->as_logged->seed;
        last->fold_seed = attempt->as_logged->fold_seed;
        last->hides_fold_seed = attempt->as_logged->hides_fold_seed;
        last->rows = attempt->as_logged->rows;
        json_decref(last->flow);
        last->flow = json_incref(attempt->as_logged->flow);
    }
    attempt->replayed = last;
    json_t *json = pap_logged_json(verification->history, last);
    attempt->differences = pap_results_differ(verification->arena, attempt->logged->json, json,
                                              has_script_model(attempt->logged->version->plan));
    json_decref(json);
}

bool pap_attempt_replay(pap_verification *verification, pap_attempt *attempt)
{
    if (!attempt->tried && attempt->covered) {
        attempt->tried = true;
        replay(verification, attempt);
    }
    return attempt->replayed && !attempt->differences.count && pap_attempt_is_whole(attempt);
}

void pap_attempt_free(pap_attempt *attempt)
{
    for (size_t k = 0; k < attempt->logged->rests_on_count; k++) {
        pap_result_free(attempt->steps[k]);
        pap_inputs_free(attempt->inputs[k]);
    }
    pap_result_free(attempt->as_logged);
}
