/* The worked examples run as their pages say, and agree with R or with how their data were made. */
#include "tests/support/support.h"

#include <string.h>

/* The text of a page's first block of that language. */
static const char *block_of(const char *page, const char *language)
{
    const char *start = strstr(read_text(page), pap_arena_printf(&test_arena, "```%s\n", language));
    assert_non_null(start);
    start = strchr(start, '\n') + 1;
    return pap_arena_printf(&test_arena, "%.*s", (int)(strstr(start, "```") - start), start);
}

/* Runs the commands of the example's page, and keeps the last result in result.json. */
static void follow(const char *example)
{
    assert_int_equal(shell("cp '%s/%s'/* .", source_path("docs/examples"), example).status, 0);
    answer(0, "pap keygen --no-password");
    const char *study = "";
    for (const char *line = block_of("README.md", "sh"); *line; line = strchr(line, '\n') + 1) {
        const int length = (int)strcspn(line, "\n");
        const char *command = pap_arena_printf(&test_arena, "%.*s", length, line),
                   *id = strstr(command, "STUDY");
        const json_t *reply =
            id ? answer(0, "%.*s%s%s", (int)(id - command), command, study, id + strlen("STUDY"))
               : answer(0, "%s", command);
        if (strstr(command, "pap commit"))
            study = text_at(reply, "study");
        if (strstr(command, "pap run"))
            write_json("result.json", reply);
        if (strstr(command, "pap verify"))
            assert_string_equal(text_at(reply, "verdict"), "verified");
    }
}

static void the_manuals_plan_runs(void **state)
{
    (void)state;
    write_text("plan.yaml", block_of(source_path("docs/trials.md"), "yaml"));
    const json_t *findings = json_at(answer(0, "pap estimate plan.yaml '%s'",
                                            source_path("tests/estimators/trials/patients.csv")),
                                     "hypotheses");
    assert_int_equal(json_array_size(findings), 5);
    for (size_t h = 0; h < json_array_size(findings); h++)
        assert_true(number_at(json_array_get(findings, h), "p") < 0.05);
}

static void the_trial_goes_on_and_its_high_dose_passes_both_gates(void **state)
{
    (void)state;
    follow("clinical-trial");
    const json_t *result = read_json("result.json");
    const struct {
        const char *path;
        double want;
    } values[] = {{"hypotheses.0.estimate", 0.635062886243},
                  {"hypotheses.1.estimate", 0.619385802335},
                  {"hypotheses.1.se", 0.140385520372},
                  {"hypotheses.5.estimate", 0.615845837477},
                  {"hypotheses.6.estimate", 15.9283825303 - 13.3635128058},
                  {"hypotheses.7.estimate", 18.3983572895},
                  {"hypotheses.9.p", 0.0911886349885}};
    for (size_t i = 0; i < PAP_COUNT(values); i++)
        assert_close(number_at(result, values[i].path), values[i].want, 1e-8);
    assert_string_equal(text_at(result, "tests.0.stopped"), "high_survival");
    assert_true(json_equal(json_at(result, "tests.1.rejected"),
                           json_of("['high_survival', 'high_response']")));
    assert_contains(read_text("report.html"), "Number at risk");
}

static void the_experiment_has_lmertests_anova(void **state)
{
    (void)state;
    follow("survey-experiment");
    const json_t *found = json_at(read_json("result.json"), "hypotheses");
    assert_close(number_at(found, "0.statistic"), 10.76058641686, 1e-6);
    assert_close(number_at(found, "0.df"), 151, 1e-6);
    assert_close(number_at(found, "1.statistic"), 28.22485848798, 1e-6);
    assert_close(number_at(found, "2.estimate"), 0.450678526628, 1e-9);
    assert_close(number_at(found, "2.se"), 0.1644752873, 1e-6);
    assert_close(number_at(found, "3.estimate"), 0.724163094689, 1e-9);
    assert_string_equal(text_at(found, "0.guarantee"), "assumed");
}

static void the_rollout_has_the_estimates_of_rs_did(void **state)
{
    (void)state;
    follow("rollout");
    const json_t *found = json_at(read_json("result.json"), "hypotheses");
    assert_close(number_at(found, "0.estimate"), 2.703352839629, 1e-9);
    assert_close(number_at(found, "0.se"), 0.1219760057764, 1e-9);
    assert_true(number_at(found, "3.ci.0") < 3 && number_at(found, "3.ci.1") > 3);
    assert_contains(read_text("report.html"), "Event study");
    write_text("page.yaml", block_of(source_path("docs/panels.md"), "yaml"));
    assert_close(number_at(answer(0, "pap estimate page.yaml towns.csv"), "hypotheses.0.estimate"),
                 number_at(found, "0.estimate"), 0);
}

static void the_search_finds_whom_coaching_helps(void **state)
{
    (void)state;
    follow("who-benefits");
    const json_t *found = json_at(read_json("result.json"), "hypotheses");
    assert_near(number_at(found, "1.estimate"), 8, 2);
    assert_string_equal(text_at(found, "3.chosen"), "young");
    write_text("page.yaml", block_of(source_path("docs/heterogeneity.md"), "yaml"));
    assert_true(number_at(answer(0, "pap estimate page.yaml trial.csv"), "hypotheses.0.p") < 0.001);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(the_manuals_plan_runs),
        scratch_test(the_trial_goes_on_and_its_high_dose_passes_both_gates),
        scratch_test(the_experiment_has_lmertests_anova),
        scratch_test(the_rollout_has_the_estimates_of_rs_did),
        scratch_test(the_search_finds_whom_coaching_helps)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
