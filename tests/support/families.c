#include "tests/support/families.h"

#include <gsl/gsl_cdf.h>
#include <math.h>

#include "mechanism/analysis/steps.h"
#include "mechanism/plan/resolver.h"

json_t *family_json(const char *sides, const char *test)
{
    json_t *plan = json_of(
        "{'pap': 1, 'title': 'T', 'data': {'id': 'id', 'treatment': 'treat'}, 'design': {'type': "
        "'complete'}, 'hypotheses': [], 'tests': [{'id': 'family', 'of': [], %s}]}",
        test);
    for (size_t i = 0; sides[i]; i++) {
        const char id[] = {(char)('a' + i), 0};
        const char *side = sides[i] == 'g' ? "greater" : sides[i] == 'l' ? "less" : "two_sided";
        json_array_append(json_at(plan, "hypotheses"),
                          json_of("{'id': '%s', 'outcome': '%s', 'alternative': '%s', 'estimator': "
                                  "{'method': 'difference'}}",
                                  id, id, side));
        json_array_append_new(json_at(plan, "tests.0.of"), json_string(id));
        if (pap_json_is(json_at(plan, "tests.0"), "rule", "sequential")) {
            json_object_set(plan, "datasets", json_at(plan, "tests.0.of"));
            json_object_set_new(json_array_get(json_at(plan, "hypotheses"), i), "dataset",
                                json_string(id));
        }
    }
    return plan;
}

pap_result *family_new(const char *sides, const char *test)
{
    pap_plan *plan = NULL;
    pap_error err;
    assert_ok(pap_plan_resolve(family_json(sides, test), "plan.json", &plan, &err), &err);
    return pap_result_new(plan);
}

void family_free(pap_result *result)
{
    pap_plan *plan = (pap_plan *)result->plan;
    pap_result_free(result);
    pap_plan_free(plan);
}

void family_report(pap_result *result, const double *estimates, double correlation)
{
    const size_t n = result->plan->hypothesis_count;
    for (size_t i = 0; i < n; i++) {
        pap_finding *finding = &result->findings[i];
        finding->status = isnan(estimates[i]) ? PAP_UNREPORTED : PAP_REPORTED;
        finding->estimate = estimates[i];
        finding->se = 1;
        finding->df = INFINITY;
        finding->p = NAN;
        pap_finding_infer(finding, &result->plan->hypotheses[i]);
        for (size_t j = 0; j < n; j++)
            result->correlation[i * n + j] = i == j ? 1 : correlation;
    }
}

const pap_decision *family_decide(pap_result *result, unsigned hidden)
{
    bool flags[32];
    for (size_t i = 0; i < PAP_COUNT(flags); i++)
        flags[i] = hidden >> i & 1;
    pap_test_decide(result, result->plan->tests, flags, result->decisions);
    return result->decisions;
}

const json_t *family_prove(const pap_result *result, bool with_data)
{
    pap_check check = {.id = "size"};
    pap_tests_prove(result->plan, with_data ? result : NULL, &check);
    const json_t *checks = keep(pap_checks_json(&check, 1));
    pap_buffer_free(&check.detail);
    return json_array_get(checks, 0);
}

pap_random family_random(uint64_t index)
{
    pap_random random;
    pap_random_start(&random, &(pap_digest){{7}}, index);
    return random;
}

void family_draw(pap_random *random, size_t count, double correlation, double *out)
{
    double mean = 0;
    for (size_t i = 0; i < count; i++) {
        out[i] = gsl_cdf_ugaussian_Pinv(pap_random_uniform(random));
        mean += out[i] / (double)count;
    }
    for (size_t i = 0; i < count; i++)
        out[i] = sqrt(1 - correlation) * (out[i] - mean) +
                 sqrt(1 + correlation * (double)(count - 1)) * mean;
}
