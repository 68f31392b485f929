/* Any test of three hypotheses is refused, or else described, proved and decided. */

#include "mechanism/plan/resolver.h"
#include "mechanism/rules/rules.h"

static const char PLAN[] =
    "{\"pap\": 1, \"title\": \"T\", \"data\": {\"id\": \"id\", \"treatment\": \"treat\"},"
    " \"design\": {\"type\": \"complete\"}, \"hypotheses\": [{\"id\": \"a\", \"outcome\": \"a\"},"
    " {\"id\": \"b\", \"outcome\": \"b\"},"
    " {\"id\": \"c\", \"outcome\": \"c\", \"alternative\": \"less\"}]}";

static void use(const pap_plan *plan)
{
    pap_result *result = pap_result_new(plan);
    for (size_t i = 0; i < 3; i++) {
        result->findings[i] = (pap_finding){
            .status = PAP_REPORTED, .estimate = 2, .se = 1, .df = 50, .p = 0.03, .z = 2};
        for (size_t j = 0; j < 3; j++)
            result->correlation[3 * i + j] = i == j ? 1 : 0.3;
    }
    pap_check check = {.id = "size"};
    pap_tests_prove(plan, result, &check);
    pap_test_describe(&result->arena, plan, plan->tests);
    pap_test_decide(result, plan->tests, NULL, result->decisions);
    pap_test_decide(result, plan->tests, (bool[]){false, true, false}, result->decisions);
    pap_buffer_free(&check.detail);
    pap_result_free(result);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    json_t *test, *json;
    pap_plan *plan;
    pap_error err;
    if (pap_json_parse((const char *)data, size, "test", &test, &err) != PAP_OK)
        return 0;
    json = json_loads(PLAN, 0, NULL);
    json_object_set_new(json, "tests", json_pack("[o]", test));
    if (pap_plan_resolve(json, "plan.json", &plan, &err) == PAP_OK) {
        use(plan);
        pap_plan_free(plan);
    }
    json_decref(json);
    return 0;
}
