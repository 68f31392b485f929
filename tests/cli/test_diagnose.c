#include <math.h>
#include <stdio.h>
#include <string.h>

#include "tests/support/support.h"

enum { ROWS = 200 };

/* y takes each of -9.5 to 9.5 ten times, so a difference in means of two halves has exactly this
 * standard deviation: the root of 33.25 * 200/199 * 4/200. */
static const double SPREAD = 0.8175217;

static const char HALVES[] = "{'type': 'complete', 'p': 0.5}";

static void write_pilot(void)
{
    FILE *file = fopen("pilot.csv", "w");
    assert_non_null(file);
    fputs("id,y,z,x,village,pair,arm\n", file);
    for (int i = 0; i < ROWS; i++)
        fprintf(file, "%d,%g,%d,%d,v%d,%d,%s\n", i, i % 20 - 9.5, i * i % 23, i % 20 + i * 7 % 3,
                i % 20, i / 2, i % 4 ? "none" : "cash");
    fclose(file);
}

static void write_plan(const char *design, const char *hypotheses, const char *more)
{
    write_pilot();
    write_json("plan.json",
               json_of("{'pap': 1, 'title': '<b>A pilot', 'design': %s, 'hypotheses': [%s], "
                       "'data': {'id': 'id', 'treatment': 'd', 'covariates': ['x']} %s}",
                       design, hypotheses, more));
}

#define Y(more) "{'id': 'y', 'outcome': 'y', 'estimator': {'method': 'difference'}" more "}"
#define Z "{'id': 'z', 'outcome': 'z', 'estimator': {'method': 'difference'}}"
#define DIAGNOSE "pap diagnose plan.json --data pilot.csv "

static double figure(const json_t *diagnosis, const char *key)
{
    return number_at(json_at(diagnosis, "hypotheses.0"), key);
}

static void a_difference_in_means_has_its_textbook_properties(void **state)
{
    (void)state;
    write_plan(HALVES, Y(""), "");
    const json_t *found = answer(0, DIAGNOSE "--effect 2 --draws 10000");
    assert_near(figure(found, "bias"), 0, 0.025);
    assert_close(figure(found, "sd"), SPREAD, 0.025);
    assert_close(figure(found, "mean_se"), SPREAD, 0.005);
    assert_near(figure(found, "size"), 0.05, 0.007);
    assert_near(figure(found, "coverage"), 0.95, 0.007);
    /* R: power.t.test(100, 2, 5.78075), and the same with power = 0.8. */
    assert_near(figure(found, "power"), 0.6825, 0.015);
    assert_close(figure(found, "mde"), 2.3015, 0.02);
    assert_close(figure(found, "simulation_error.bias"), SPREAD / 100, 0.03);
    assert_close(figure(found, "simulation_error.power"), 0.00466, 0.03);
    assert_close(figure(found, "simulation_error.mde"), 0.0117, 0.35);
    assert_near(number_at(found, "tests.0.power"), figure(found, "power"), 0);
    assert_near(figure(found, "curve.power.0"), figure(found, "size"), 0);
}

static void the_detectable_effect_has_80_percent_power(void **state)
{
    (void)state;
    static const char *const hypotheses[] = {
        Y(", 'alternative': 'less'"), "{'id': 'y', 'outcome': 'y', 'estimator': {'method': 'lin'}}",
        "{'id': 'y', 'outcome': 'y', 'estimator': {'learner': 'ols', 'shrink': 0.5}}",
        "{'id': 'y', 'outcome': 'y', 'estimator': {'method': 'dml', 'learner': 'ols'}}"};
    for (size_t i = 0; i < PAP_COUNT(hypotheses); i++) {
        write_plan(HALVES, hypotheses[i], "");
        const double mde = figure(answer(0, DIAGNOSE "--draws 500"), "mde");
        assert_near(
            figure(answer(0, DIAGNOSE "--draws 500 --effect %.9g", i ? mde : -mde), "power"), 0.8,
            0.025);
    }
}

static void only_the_default_effect_follows_the_alternative(void **state)
{
    (void)state;
    write_plan(HALVES, Y(", 'alternative': 'less'"), "");
    assert_close(figure(answer(0, DIAGNOSE "--draws 10"), "effect"), -0.2 * 5.780751, 1e-6);
    const json_t *found = answer(0, DIAGNOSE "--draws 200 --effect 2");
    assert_near(figure(found, "power"), 0, 0.01);
    assert_contains(text_at(found, "notes.1"), "against its alternative");
}

static void draws_follow_the_design(void **state)
{
    (void)state;
    static const struct {
        const char *design;
        double spread;
    } designs[] = {{"{'type': 'complete', 'p': 0.2}", 1.02190},
                   {"{'type': 'bernoulli', 'p': 0.5}", 0.81958},
                   {"{'type': 'complete', 'p': 0.5, 'block': 'pair'}", 0.1}, /* pairs differ by 1 */
                   {"{'type': 'complete', 'p': 0.5, 'cluster': 'village'}",
                    2.64575}}; /* the root of 35 * 4/20 */
    for (size_t i = 0; i < PAP_COUNT(designs); i++) {
        write_plan(designs[i].design, Y(""), "");
        assert_close(figure(answer(0, DIAGNOSE "--draws 3000"), "sd"), designs[i].spread, 0.04);
    }
}

static void without_shares_the_files_own_arms_are_shuffled(void **state)
{
    (void)state;
    write_plan("{'type': 'complete'}", Y(", 'treatment': 'arm', 'contrast': ['cash', 'none']"), "");
    assert_close(figure(answer(0, DIAGNOSE "--draws 3000"), "sd"), SPREAD / sqrt(0.75), 0.04);
}

static void each_hypothesis_gets_its_effect_and_each_rule_its_rates(void **state)
{
    (void)state;
    write_plan(HALVES, Y("") "," Z ", {'id': 'gap', 'combine': {'y': 1, 'z': -2}}",
               ", 'tests': [{'id': 'a', 'rule': 'each', 'of': ['y', 'z']}, {'id': 'b', 'rule': "
               "'bonferroni', 'of': ['y', 'z']},"
               "{'id': 'c', 'rule': 'all', 'of': ['y', 'z']}, {'id': 'e', 'rule': 'max_t', 'of': "
               "['y', 'z']}]");
    const json_t *found = answer(0, DIAGNOSE "--effect 2 --effect z=0.1 --draws 3000");
    assert_near(number_at(found, "hypotheses.2.effect"), 1.8, 1e-12);
    assert_near(number_at(found, "hypotheses.2.coverage"), 0.95, 0.015);
    assert_near(number_at(found, "tests.0.size"), 0.0975, 0.018);
    assert_near(number_at(found, "tests.1.size"), 0.05, 0.013);
    assert_near(number_at(found, "tests.1.rejected.y"), 0.575, 0.03);
    assert_near(number_at(found, "tests.2.power"), 0.035, 0.012);
    assert_near(number_at(found, "tests.3.size"), 0.05, 0.013);
}

static void partial_take_up_divides_the_detectable_effect(void **state)
{
    (void)state;
    write_plan(HALVES,
               "{'id': 'y', 'outcome': 'y', 'covariates': [], 'estimator': {'method': 'iv', "
               "'endogenous': 'took'}}",
               "");
    refused("--take-up", DIAGNOSE);
    assert_close(figure(answer(0, DIAGNOSE "--take-up 0.5 --draws 2000"), "mde"), 2 * 2.3015, 0.06);
}

static void a_diagnosis_depends_on_its_seed_and_not_on_threads(void **state)
{
    (void)state;
    write_plan(HALVES, "{'id': 'y', 'outcome': 'y', 'estimator': {'learner': 'forest'}}", "");
    const json_t *one = answer(0, DIAGNOSE "--draws 12 --threads 1");
    assert_true(json_equal(one, answer(0, DIAGNOSE "--draws 12 --threads 3")));
    assert_false(json_equal(one, answer(0, DIAGNOSE "--draws 12 --seed other")));
}

static void assignments_that_cannot_be_analysed_are_counted(void **state)
{
    (void)state;
    write_plan("{'type': 'bernoulli', 'p': 0.005}", Y(""), "");
    assert_near(number_at(answer(0, DIAGNOSE "--draws 2000"), "failed") / 2000, pow(0.995, ROWS),
                0.035);
}

static void people_get_tables_and_a_curve(void **state)
{
    (void)state;
    write_plan(HALVES, Y("") ", {'id': 'later', 'outcome': 'absent'}", "");
    const outcome run = shell(DIAGNOSE "--draws 100 --html power.html");
    assert_int_equal(run.status, 0);
    assert_contains(run.out, "detectable effect");
    assert_contains(run.out, "Power for y");
    assert_contains(run.out, "unreported");
    assert_null(strstr(run.out, "nan"));
    assert_contains(read_text("power.html"), "<svg");
    assert_null(strstr(read_text("power.html"), "<b>"));
}

static void mistakes_are_named(void **state)
{
    (void)state;
    write_plan(HALVES, Y(""), "");
    refused("--effect must be a number", DIAGNOSE "--effect 5%%");
    refused("no hypothesis \"why\"", DIAGNOSE "--effect why=1");
    refused("twice", DIAGNOSE "--effect 1 --effect 2");
    refused("--draws", DIAGNOSE "--draws 2000000000");
    refused("--take-up", DIAGNOSE "--take-up 0.5");
    refused("pilot.csv", DIAGNOSE "--html pilot.csv");
    write_plan(HALVES, "{'id': 'y', 'outcome': 'endline'}", "");
    refused("endline", DIAGNOSE);
}

/* The learner's fits are shared between a draw's two analyses, and the effect must survive that. */
static void a_plan_with_learners_stops_once_it_is_precise(void **state)
{
    (void)state;
    write_plan(HALVES, "{'id': 'y', 'outcome': 'y', 'estimator': {'learner': 'lasso'}}", "");
    const json_t *diagnosis = answer(0, DIAGNOSE "--effect 0.3");
    assert_near(number_at(diagnosis, "draws"), 500, 0);
    const double sd = figure(diagnosis, "sd");
    assert_true(sd < SPREAD / 4);
    assert_true(fabs(figure(diagnosis, "bias")) < 4 * sd / sqrt(500));
    assert_true(fabs(figure(diagnosis, "power") - erfc((1.96 - 0.3 / sd) / sqrt(2)) / 2) < 0.07);
    assert_near(number_at(answer(0, DIAGNOSE "--draws 600"), "draws"), 600, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_difference_in_means_has_its_textbook_properties),
        scratch_test(the_detectable_effect_has_80_percent_power),
        scratch_test(only_the_default_effect_follows_the_alternative),
        scratch_test(draws_follow_the_design),
        scratch_test(without_shares_the_files_own_arms_are_shuffled),
        scratch_test(each_hypothesis_gets_its_effect_and_each_rule_its_rates),
        scratch_test(partial_take_up_divides_the_detectable_effect),
        scratch_test(a_diagnosis_depends_on_its_seed_and_not_on_threads),
        scratch_test(assignments_that_cannot_be_analysed_are_counted),
        scratch_test(people_get_tables_and_a_curve),
        scratch_test(a_plan_with_learners_stops_once_it_is_precise),
        scratch_test(mistakes_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
