/* The lassos for binary outcomes and counts, against glm (reference.R). */
#include "tests/support/support.h"

static void prepare(const char *edit, const char *estimator, const char *more)
{
    shell("awk -F, -v OFS=, 'NR > 1 {%s} 1' '%s' >trial.csv", edit,
          source_path("docs/examples/who-benefits/trial.csv"));
    write_json("plan.json",
               json_of("{'pap': 1, 'title': 't', 'design': {'type': 'complete'},"
                       " 'data': {'id': 'id', 'treatment': 'coached', 'covariates': ['age', "
                       "'hours_before', 'city']},"
                       " 'hypotheses': [{'id': 'h', 'outcome': 'employed', 'estimator': {%s}%s}]}",
                       estimator, more));
}

static const json_t *found(const char *edit, const char *estimator, const char *more)
{
    prepare(edit, estimator, more);
    return json_at(answer(0, "pap estimate plan.json trial.csv"), "hypotheses.0");
}

/* Where the exposure's lasso adds nothing, the two methods solve one equation. */
static void the_fit_on_what_is_selected_is_glms(void **state)
{
    (void)state;
    static const struct {
        const char *family;
        double estimate, se;
    } cases[] = {{"logit", 0.635249829821, 0.128092437153},
                 {"poisson", 0.275018534352, 0.0557247593738}};
    for (size_t i = 0; i < 2 * PAP_COUNT(cases); i++) {
        const json_t *finding = found(
            "",
            pap_arena_printf(&test_arena, "'method': '%s', 'family': '%s', 'keep': ['city']",
                             i % 2 ? "partialling_out" : "double_selection", cases[i / 2].family),
            "");
        assert_true(json_equal(json_at(finding, "selected"), json_of("['hours_before']")));
        assert_close(number_at(finding, "estimate"), cases[i / 2].estimate, 1e-8);
        assert_close(number_at(finding, "se"), cases[i / 2].se, i % 2 ? 0.02 : 1e-7);
    }
}

static void a_ratio_is_tested_in_logs(void **state)
{
    (void)state;
    const json_t *finding =
        found("", "'method': 'double_selection', 'family': 'logit', 'keep': ['city']",
              ", 'exponentiate': true, 'null': 1.5");
    assert_close(number_at(finding, "estimate"), 1.8874936347566522, 1e-7);
    assert_close(number_at(finding, "statistic"),
                 (0.635249829821 - 0.405465108108) / 0.128092437153, 1e-6);
}

static void an_arm_with_no_event_gives_no_number(void **state)
{
    (void)state;
    const json_t *finding =
        found("if ($2 == 1) $7 = 0", "'method': 'double_selection', 'family': 'logit'", "");
    assert_string_equal(text_at(finding, "status"), "unreported");
    assert_contains(text_at(finding, "reason"), "no finite estimate");
}

static void what_the_family_cannot_take_is_refused(void **state)
{
    (void)state;
    prepare("if ($1 == 17) $7 = 9", "'method': 'double_selection', 'family': 'logit'", "");
    refused("is 9 for the id \"17\"", "pap estimate plan.json trial.csv");
    prepare("", "'method': 'double_selection', 'family': 'logit', 'penalty': 'cv'", "");
    refused("only the plugin penalty", "pap check plan.json");
    prepare("", "'method': 'double_selection'", ", 'exponentiate': true");
    refused("exponentiate has no meaning", "pap check plan.json");
}

int main(void)
{
    const struct CMUnitTest tests[] = {scratch_test(the_fit_on_what_is_selected_is_glms),
                                       scratch_test(a_ratio_is_tested_in_logs),
                                       scratch_test(an_arm_with_no_event_gives_no_number),
                                       scratch_test(what_the_family_cannot_take_is_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
