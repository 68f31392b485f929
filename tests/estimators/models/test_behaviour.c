/* What a formula refuses or leaves unreported, what cannot change its numbers, and its terms under
 * each rule. */
#include "tests/support/support.h"

#include "base/random.h"

static void write_plan(const char *rest)
{
    write_text("plan.yaml", pap_arena_printf(&test_arena,
                                             "pap: 1\ntitle: t\ndata: {id: id, treatment: d}\n"
                                             "design: {type: complete, p: 0.5}\n%s\n",
                                             rest));
    assert_int_equal(shell("cp '%s' .", source_path("tests/estimators/models/trial.csv")).status,
                     0);
}

static void write_term(const char *model, const char *term)
{
    write_plan(pap_arena_printf(&test_arena, "hypotheses: [{id: h, model: {%s}, term: '%s'}]",
                                model, term));
}

static void check_refuses_what_the_plan_alone_shows(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"formula: y ~ d + age", "aeg", "intercept, d, age"},
        {"formula: y ~ d | village", "intercept", "Its coefficients are: d"},
        {"formula: y ~ arm, reference: {arm: none}", "armcash", "arm[LEVEL]"},
        {"formula: y ~ arm, reference: {arm: none}", "arm[none]", "the reference"},
        {"formula: y ~ factor(year)", "year", "one for each level"},
        {"formula: y ~ age + log(age)", "log(age)", "`log(age)`"},
        {"formula: y ~ d, cluster: village, se: hc1", "d", "\"cluster\": []"},
        {"formula: y ~ d, cluster: [village, year], se: cr2", "d", "cr1"},
        {"formula: y ~ 1 | took ~ d, cluster: village, inference: wild", "took", "instruments"},
        {"formula: 'y ~ d##female'", "d", "a * b"}};
    for (size_t i = 0; i < PAP_COUNT(cases); i++) {
        write_term(cases[i][0], cases[i][1]);
        refused(cases[i][2], "pap check plan.yaml");
    }
}

static void the_data_show_the_rest(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"formula: y ~ arm + age", "arm", "Did you mean arm[loan]?"},
        {"formula: y ~ arm", "arm[laon]", "arm[loan], arm[none]"},
        {"formula: y ~ arm, reference: {arm: nobody}", "arm[loan]", "nobody"},
        {"formula: y ~ d + log(z)", "d", "log(z)"},
        {"formula: y ~ d, weights: z", "d", "negative"},
        {"formula: arm ~ d", "d", "arm"}};
    for (size_t i = 0; i < PAP_COUNT(cases); i++) {
        write_term(cases[i][0], cases[i][1]);
        refused(cases[i][2], "pap estimate plan.yaml trial.csv");
        refused(cases[i][2], "pap check plan.yaml --data trial.csv");
    }
}

static void a_term_with_no_estimate_says_why(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"formula: y ~ d + district | village", "district", "the absorbed effects determine"},
        {"formula: y ~ I(2 * age) + age", "age", "the regressors before it"},
        {"formula: y ~ d, where: age > 99", "d", "no row passes"},
        {"formula: y ~ arm, where: arm != 'loan'", "arm[loan]", "\"loan\" as its \"arm\""},
        {"formula: y ~ 1 | took + dose ~ d", "dose", "an instrument of its own"}};
    for (size_t i = 0; i < PAP_COUNT(cases); i++) {
        write_term(cases[i][0], cases[i][1]);
        const json_t *found =
            json_at(answer(0, "pap estimate plan.yaml trial.csv"), "hypotheses.0");
        assert_string_equal(text_at(found, "status"), "unreported");
        assert_contains(text_at(found, "reason"), cases[i][2]);
    }
}

static void rows_order_threads_and_company_change_no_bit(void **state)
{
    (void)state;
    const char *each = "hypotheses:\n"
                       "- {for: {v: [%s]}, id: '{v}', term: d, model: {formula: '{v} ~ d * arm | "
                       "village + year', cluster: district, weights: w, inference: usual}}";
    write_plan(pap_arena_printf(&test_arena, each, "y2, x, dose, y"));
    const json_t *all = answer(0, "pap estimate plan.yaml trial.csv --threads 4");
    shell("(head -n 1 trial.csv; tail -n +2 trial.csv | sort -t, -k12) >other.csv");
    assert_true(json_equal(all, answer(0, "pap estimate plan.yaml other.csv --threads 1")));
    static const char *const alone[][2] = {{"x", "hypotheses.1"}, {"y", "hypotheses.3"}};
    for (size_t i = 0; i < PAP_COUNT(alone); i++) {
        write_plan(pap_arena_printf(&test_arena, each, alone[i][0]));
        const json_t *one = answer(0, "pap estimate plan.yaml trial.csv");
        assert_true(json_equal(json_at(one, "hypotheses.0"), json_at(all, alone[i][1])));
    }
}

#define KINDS_OF_TERM                                                                              \
    "models: [{id: m, formula: y ~ d * female}]\nhypotheses:\n"                                    \
    "- {id: ratio, model: m, average: {column: d, contrast: [1, 0]}, compare: ratio}\n"            \
    "- {id: margin, model: m, term: d, null: -2, alternative: greater}\n"                          \
    "- {id: same, model: m, term: d, null: [-3, 3], alternative: equivalent}\n"                    \
    "- {id: joint, model: m, terms: [d, 'd:female']}\n"

static void every_kind_of_term_can_be_tested(void **state)
{
    (void)state;
    static const char *const rules[] = {"holm", "bonferroni", "hochberg", "fdr",         "max_t",
                                        "each", "sequence",   "all",      "k_of_n, k: 2"};
    for (size_t i = 0; i < PAP_COUNT(rules); i++) {
        write_plan(pap_arena_printf(
            &test_arena, KINDS_OF_TERM "tests: [{id: t, of: ['*'], rule: %s}]", rules[i]));
        assert_true(
            json_is_true(json_at(answer(0, "pap estimate plan.yaml trial.csv"), "tests.0.reject")));
    }
    write_plan(KINDS_OF_TERM "tests: [{id: t, of: [margin, joint], rule: index}]");
    refused("the joint test \"joint\" has none", "pap check plan.yaml");
    write_plan(KINDS_OF_TERM "tests: [{id: t, of: [margin, same], rule: best}]");
    refused("of equivalence", "pap check plan.yaml");
}

/* So far from its null and from the other, the winner needs no correction. */
static void best_ranks_by_distance_from_the_null(void **state)
{
    (void)state;
    write_plan(KINDS_OF_TERM "tests: [{id: t, of: [ratio, margin], rule: best}]");
    const json_t *result = answer(0, "pap estimate plan.yaml trial.csv");
    assert_string_equal(text_at(result, "tests.0.rejected.0"), "margin");
    assert_near(number_at(result, "tests.0.estimate"), number_at(result, "hypotheses.1.estimate"),
                0.01);
}

static void with_many_clusters_the_bootstrap_gives_the_usual_interval(void **state)
{
    (void)state;
    pap_random random;
    pap_random_start(&random, &(pap_digest){{0}}, 0);
    pap_buffer csv = {0};
    pap_buffer_puts(&csv, "id,d,y,home,year\n");
    for (int home = 0; home < 1200; home++) {
        const double shared = pap_random_uniform(&random);
        for (int k = 0; k < 2; k++)
            pap_buffer_printf(&csv, "%d,%d,%.4f,%d,%d\n", 2 * home + k, home % 2,
                              3 * shared + pap_random_uniform(&random), home, (home + k) % 7);
    }
    write_text("homes.csv", csv.data);
    pap_buffer_free(&csv);
    write_term("formula: y ~ d | year, cluster: home, se: cr1, inference: wild", "d");
    const json_t *found = json_at(answer(0, "pap estimate plan.yaml homes.csv"), "hypotheses.0");
    const double estimate = number_at(found, "estimate"), se = number_at(found, "se");
    assert_near((number_at(found, "ci.1") - estimate) / se, 1.96, 0.08);
    assert_near((number_at(found, "ci.0") - estimate) / se, -1.96, 0.08);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(check_refuses_what_the_plan_alone_shows),
        scratch_test(the_data_show_the_rest),
        scratch_test(with_many_clusters_the_bootstrap_gives_the_usual_interval),
        scratch_test(a_term_with_no_estimate_says_why),
        scratch_test(rows_order_threads_and_company_change_no_bit),
        scratch_test(every_kind_of_term_can_be_tested),
        scratch_test(best_ranks_by_distance_from_the_null)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
