/* The guard, against p-values that can be counted by hand. */
#include "tests/support/experiment.h"

#include <gsl/gsl_randist.h>
#include <math.h>

#include "mechanism/analysis/least_p.h"

#define DIFFERENCE "'estimator': {'method': 'difference'}"
#define PAIRED "'design': {'type': 'complete', 'block': 'block'}"

/* No event among 20 treated units, and 12 among 180 controls. */
static experiment rare_events(void)
{
    experiment e = experiment_new(200);
    for (size_t i = 0; i < e.count; i++) {
        e.units[i].treated = i < 20;
        e.units[i].y[0] = e.units[i].y[1] = i >= 188;
    }
    return e;
}

static double twice_the_chance_of_no_event(void)
{
    return 2 * gsl_ran_hypergeometric_pdf(0, 12, 188, 20);
}

static experiment pairs(size_t count)
{
    experiment e = experiment_new(2 * count);
    for (unsigned i = 0; i < e.count; i++) {
        e.units[i].block = i / 2;
        e.units[i].y[0] = 0;
        e.units[i].y[1] = 5 + i / 10.0;
    }
    return e;
}

static void an_arm_with_no_event_gets_fishers_p_in_any_design(void **state)
{
    (void)state;
    static const char *const plans[][2] = {
        {DIFFERENCE, ""},
        {"'estimator': {'learner': 'none'}", ""},
        {"'estimator': {'method': 'ols'}", "'design': {'type': 'observational'}"}};
    experiment e = rare_events();
    for (size_t i = 0; i < PAP_COUNT(plans); i++) {
        experiment_plan(&e, plans[i][0], plans[i][1]);
        const pap_finding *found = experiment_run(&e);
        assert_true(found->usual.replaced && found->usual.p < 0.05);
        assert_near(found->p, twice_the_chance_of_no_event(), 0.06);
        assert_true(found->ci[0] < 0 && found->ci[1] > 0);
    }
    experiment_free(&e);
}

static void the_usual_numbers_are_kept_and_can_be_asked_for(void **state)
{
    (void)state;
    experiment e = rare_events();
    experiment_plan(&e, DIFFERENCE, "");
    const pap_finding guarded = *experiment_run(&e);
    experiment_plan(&e, "'estimator': {'method': 'difference', 'inference': 'usual'}", "");
    const pap_finding *usual = experiment_run(&e);
    assert_false(usual->usual.replaced);
    assert_near(usual->p, guarded.usual.p, 0);
    assert_near(usual->ci[1], guarded.usual.ci[1], 0);
    assert_near(usual->se, guarded.se, 0);
    experiment_free(&e);
}

static void a_combination_is_no_way_round_the_guard(void **state)
{
    (void)state;
    experiment e = rare_events();
    experiment_plan(&e, DIFFERENCE,
                    "'hypotheses': [{'id': 'less', 'combine': {'y': -2}},"
                    " {'id': 'y', 'outcome': 'y', " DIFFERENCE "}]");
    const pap_finding *found = experiment_run(&e);
    assert_close(found->usual.p, found[1].usual.p, 1e-9);
    assert_near(found->p, twice_the_chance_of_no_event(), 0.06);
    experiment_free(&e);
}

static void a_large_difference_between_subgroups_keeps_its_small_p(void **state)
{
    (void)state;
    experiment e = experiment_new(60);
    for (size_t i = 0; i < e.count; i++)
        e.units[i].y[1] = e.units[i].y[0] + 20 * e.units[i].woman;
    experiment_plan(
        &e, DIFFERENCE,
        "'hypotheses': [{'id': 'gap', 'combine': {'women': 1, 'men': -1}},"
        " {'id': 'women', 'outcome': 'y', 'where': {'column': 'woman', 'equals': 1}, " DIFFERENCE
        "}, {'id': 'men', 'outcome': 'y', 'where': {'column': 'woman', 'equals': 0}, " DIFFERENCE
        "}]");
    assert_true(experiment_run(&e)->p < 0.001);
    experiment_free(&e);
}

static void pairs_give_no_p_below_their_least(void **state)
{
    (void)state;
    for (size_t count = 5; count <= 8; count++) {
        experiment e = pairs(count);
        experiment_plan(&e, DIFFERENCE, PAIRED);
        assert_close(experiment_run(&e)->p, 2 / pow(2, (double)count), 1e-12);
        assert_close(pap_least_p(e.data.frame, 0), 2 / pow(2, (double)count), 1e-12);
        const pap_names notes = pap_least_p_notes(&test_arena, e.data.frame);
        assert_int_equal(notes.count, 1);
        if (count == 5)
            assert_contains(notes.items[0], "0.0625, for y. That cannot reject at 0.05");
        experiment_free(&e);
    }
    experiment e = pairs(20);
    experiment_plan(&e, DIFFERENCE, PAIRED);
    experiment_run(&e);
    assert_int_equal(pap_least_p_notes(&test_arena, e.data.frame).count, 0);
    experiment_free(&e);
}

static void threads_change_no_draw(void **state)
{
    (void)state;
    experiment e = rare_events();
    experiment_plan(&e, "'estimator': {'method': 'lin'}", "");
    const pap_finding alone = *experiment_run(&e);
    e.services.pool = pap_pool_new(3);
    assert_true(alone.usual.replaced);
    assert_near(experiment_run(&e)->p, alone.p, 0);
    pap_pool_free(e.services.pool);
    experiment_free(&e);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_arm_with_no_event_gets_fishers_p_in_any_design),
        cmocka_unit_test(the_usual_numbers_are_kept_and_can_be_asked_for),
        cmocka_unit_test(a_combination_is_no_way_round_the_guard),
        cmocka_unit_test(a_large_difference_between_subgroups_keeps_its_small_p),
        cmocka_unit_test(pairs_give_no_p_below_their_least),
        cmocka_unit_test(threads_change_no_draw)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
