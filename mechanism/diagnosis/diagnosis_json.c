#include "mechanism/diagnosis/diagnosis.h"

#include "mechanism/analysis/least_p.h"

/* Sets the figure in `object`, and its error under the same key of `simulation_error`. */
static void set_figure(json_t *object, const char *key, pap_figure figure)
{
    json_object_set_new(object, key, pap_json_number(figure.value));
    json_object_set_new(json_object_get(object, "simulation_error"), key,
                        pap_json_number(figure.error));
}

static json_t *hypothesis_json(const char *id, const pap_characteristics *found)
{
    const bool reported = found->status == PAP_REPORTED;
    json_t *json =
        json_pack("{ss ss so s{}}", "id", id, "status", pap_finding_statuses[found->status],
                  "effect", pap_json_number(reported ? found->effect : NAN), "simulation_error");
    set_figure(json, "bias", found->bias);
    set_figure(json, "sd", found->deviation);
    set_figure(json, "rmse", found->rmse);
    set_figure(json, "mean_se", found->se);
    set_figure(json, "coverage", found->coverage);
    set_figure(json, "size", found->size);
    set_figure(json, "power", found->power);
    set_figure(json, "mde", found->mde);
    const size_t points = isnan(found->mde.value) ? 0 : PAP_CURVE_POINTS;
    json_object_set_new(json, "curve",
                        json_pack("{so so}", "effect", pap_json_numbers(found->effects, points),
                                  "power", pap_json_numbers(found->powers, points)));
    return json;
}

static json_t *test_json(const pap_plan *plan, const pap_test *test, const pap_test_rates *rates)
{
    json_t *each = json_object(), *errors = json_object();
    for (size_t i = 0; i < test->count; i++) {
        const char *id = plan->hypotheses[test->of[i]].id;
        json_object_set_new(each, id, pap_json_number(rates->powers[i].value));
        json_object_set_new(errors, id, pap_json_number(rates->powers[i].error));
    }
    json_t *json = json_pack("{ss ss sf so s{so}}", "id", test->id, "rule", test->rule, "alpha",
                             test->alpha, "rejected", each, "simulation_error", "rejected", errors);
    set_figure(json, "size", rates->size);
    set_figure(json, "power", rates->power);
    if (!isnan(rates->expected_information))
        json_object_set_new(json, "expected_information", json_real(rates->expected_information));
    return json;
}

json_t *pap_diagnosis_json(const pap_diagnosis *diagnosis)
{
    const pap_frame *frame = diagnosis->pilot->frame;
    const pap_plan *plan = frame->plan;
    json_t *hypotheses = json_array(), *tests = json_array();
    for (size_t i = 0; i < plan->hypothesis_count; i++) {
        json_t *own = hypothesis_json(plan->hypotheses[i].id, &diagnosis->hypotheses[i]);
        json_object_set_new(own, "least_p", pap_json_number(pap_least_p(frame, i)));
        json_array_append_new(hypotheses, own);
    }
    for (size_t i = 0; i < plan->test_count; i++)
        json_array_append_new(tests, test_json(plan, &plan->tests[i], &diagnosis->tests[i]));
    return json_pack("{sI sI sI so so so}", "rows", (json_int_t)frame->layout.rows, "draws",
                     (json_int_t)diagnosis->draws, "failed", (json_int_t)diagnosis->failed,
                     "hypotheses", hypotheses, "tests", tests, "notes",
                     pap_texts_json(&diagnosis->notes));
}
