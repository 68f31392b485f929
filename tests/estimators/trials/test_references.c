/* The models of trials against R, on made-up data. reference.R wrote the data and the values. */
#include "tests/support/support.h"

#include <string.h>

static void assert_finding(const json_t *finding, json_t *want, double tolerance,
                           const char *formula)
{
    const char *key;
    json_t *value;
    json_object_foreach (want, key, value) {
        const json_t *got = json_at(finding, key);
        const double number = json_number_value(value), miss = json_number_value(got) - number;
        const bool agrees =
            json_is_string(value)
                ? json_equal(got, value)
                : json_is_number(got) && miss * miss <= tolerance * tolerance * number * number;
        if (!agrees)
            fail_msg("%s: %s should be %.12g in %s", formula, key, number, json_dumps(finding, 0));
    }
}

static void assert_case(json_t *reference)
{
    json_t *plan = json_of("{'pap': 1, 'title': 'T', 'data': {'id': 'id'}, 'design': {'type': "
                           "'observational'}, 'models': [{'id': 'm'}], 'hypotheses': []}");
    json_object_update(json_at(plan, "models.0"), json_at(reference, "model"));
    const json_t *hypotheses = json_at(reference, "hypotheses");
    for (size_t h = 0; h < json_array_size(hypotheses); h++) {
        json_t *hypothesis = json_of("{'id': 'h%zu', 'model': 'm'}", h);
        json_object_update(hypothesis, json_at(json_array_get(hypotheses, h), "keys"));
        json_array_append(json_at(plan, "hypotheses"), hypothesis);
    }
    write_json("plan.json", plan);
    const json_t *result =
        answer(0, "pap estimate plan.json %s/%s", source_path("tests/estimators/trials"),
               text_at(reference, "data"));
    for (size_t h = 0; h < json_array_size(hypotheses); h++)
        assert_finding(json_array_get(json_at(result, "hypotheses"), h),
                       json_at(json_array_get(hypotheses, h), "want"),
                       number_at(reference, "tolerance"), text_at(reference, "model.formula"));
}

static void agrees_with_r(void **state)
{
    const char *type = *state;
    const json_t *cases =
        json_at(read_json(source_path("tests/estimators/trials/reference.json")), "cases");
    assert_int_equal(enter_scratch(NULL), 0);
    size_t tried = 0;
    for (size_t c = 0; c < json_array_size(cases); c++)
        if (strcmp(text_at(json_array_get(cases, c), "model.type"), type) == 0) {
            assert_case(json_array_get(cases, c));
            tried++;
        }
    assert_true(tried > 0);
}

#define AGREES(type)                                                                               \
    {                                                                                              \
#type "_agrees_with_r", agrees_with_r, NULL, NULL, (void *)#type                           \
    }

int main(void)
{
    const struct CMUnitTest tests[] = {
        AGREES(logit),           AGREES(probit), AGREES(poisson), AGREES(negbin),
        AGREES(ordered),         AGREES(cox),    AGREES(logrank), AGREES(kaplan_meier),
        AGREES(fisher),          AGREES(chisq),  AGREES(cmh),     AGREES(wilcoxon),
        AGREES(mixed),           AGREES(mmrm),   AGREES(glmer),   AGREES(correlation),
        AGREES(risk_difference),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
