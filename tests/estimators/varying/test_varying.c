/* What makes the tests of effects that vary valid: no part sees what it must not. */
#include "tests/support/experiment.h"

#include <string.h>

static void plan_model(experiment *e, const char *model, const char *term, const char *more)
{
    experiment_plan(
        e, "'role': 'primary'",
        pap_arena_printf(&test_arena,
                         "'models': [{'id': 'm', 'outcome': 'y', %s}], 'hypotheses': [{'id': 'h', "
                         "'model': 'm', 'term': '%s', 'alternative': 'greater'}]%s",
                         model, term, more));
}

static const double *unit_column(const experiment *e, const char *name)
{
    const size_t at = pap_names_find(&e->result->unit_names, name);
    assert_true(at < e->result->unit_names.count);
    return memcpy(PAP_NEW(&test_arena, double, e->count), e->result->unit_values[at],
                  e->count * sizeof(double));
}

static void a_fold_is_judged_by_the_earlier_ones_alone(void **state)
{
    (void)state;
    static const char *const models[][2] = {
        {"'type': 'heterogeneity', 'learner': 'none', 'effect_learner': {'type': 'causal_forest', "
         "'trees': 20}",
         "slope"},
        {"'type': 'heterogeneity', 'learner': 'none', 'effect_learner': 'lasso'", "slope"},
        {"'type': 'policy', 'learner': 'none'", "gain"}};
    for (size_t m = 0; m < PAP_COUNT(models); m++) {
        experiment e = experiment_new(400);
        plan_model(&e, models[m][0], models[m][1], "");
        experiment_run(&e);
        const double *before = unit_column(&e, "m_sequential");
        for (size_t i = 0; i < e.count; i++)
            e.units[i].y[1] += e.result->folds[i] == 2 ? 200 * e.units[i].x2 : 0;
        experiment_run(&e);
        const double *after = unit_column(&e, "m_sequential");
        size_t moved = 0;
        for (size_t i = 0; i < e.count; i++) {
            assert_int_equal(isnan(after[i]) != 0, e.result->folds[i] == 0);
            if (e.result->folds[i] <= 2)
                assert_memory_equal(&before[i], &after[i], sizeof(double));
            moved += e.result->folds[i] > 2 && before[i] != after[i];
        }
        assert_true(moved > 20);
        experiment_free(&e);
    }
}

static void the_forest_finds_the_effects_with_the_same_bits_on_any_threads(void **state)
{
    (void)state;
    experiment e = experiment_new(1500);
    for (subject *u = e.units; u < e.units + e.count; u++)
        u->y[1] = u->y[0] + (u->x1 > 0 ? 3 : 0);
    plan_model(&e,
               "'type': 'heterogeneity', 'effect_learner': {'type': 'causal_forest', 'trees': 100}",
               "slope", "");
    const double slope = experiment_run(&e)->estimate, *effects = unit_column(&e, "m_effect");
    assert_near(slope, 1, 0.25);
    double error = 0;
    for (size_t i = 0; i < e.count; i++)
        error += pow(effects[i] - (e.units[i].y[1] - e.units[i].y[0]), 2) / (double)e.count;
    assert_true(error < 0.2); /* the effects' own variance is 2.25 */
    e.services.pool = pap_pool_new(3);
    assert_near(experiment_run(&e)->estimate, slope, 0);
    pap_pool_free(e.services.pool);
    experiment_free(&e);
}

static void predictions_that_do_not_vary_have_a_p_of_one(void **state)
{
    (void)state;
    experiment e = experiment_new(100);
    plan_model(&e, "'type': 'heterogeneity', 'learner': 'ols', 'effect_learner': 'mean'", "slope",
               "");
    const pap_finding *found = experiment_run(&e);
    assert_true(found->estimate == 0 && isnan(found->se) && found->p == 1);
    plan_model(&e, "'type': 'policy', 'learner': 'ols', 'cost': 1000", "gain", "");
    found = experiment_run(&e);
    assert_true(found->estimate == 0 && found->p == 1);
    experiment_free(&e);
}

/* Over every draw of the rest, for each of two draws of the pickers. */
static void the_best_subgroups_effect_is_exactly_unbiased(void **state)
{
    (void)state;
    enum { UNITS = 18, REST = 9, TREATED = 4 };
    experiment e = experiment_new(UNITS);
    plan_model(&e,
               "'type': 'best_subgroup', 'learner': 'ols', 'covariates': ['x1'], 'share': 0.5, "
               "'inference': 'usual', 'subgroups': {'men': 'woman == 0', 'women': 'woman == 1'}",
               "effect", "");
    experiment_run(&e);
    const double *picks = unit_column(&e, "m_picks");
    for (unsigned pickers_draw = 0; pickers_draw < 2; pickers_draw++) {
        double mean = 0, draws = 0;
        bool women = false;
        for (unsigned draw = 0; draw < 1U << REST; draw++) {
            if (__builtin_popcount(draw) != TREATED)
                continue;
            unsigned in_rest = 0;
            for (size_t i = 0; i < UNITS; i++)
                e.units[i].treated = picks[i] == 1 ? (i + pickers_draw) % 2 : draw >> in_rest++ & 1;
            assert_int_equal(in_rest, REST);
            const pap_finding *found = experiment_run(&e);
            const bool now = pap_json_is(found->details, "chosen", "women");
            assert_true(draws == 0 || now == women);
            women = now;
            mean += found->estimate;
            draws++;
        }
        double effect = 0, count = 0;
        for (size_t i = 0; i < UNITS; i++)
            if (picks[i] == 0 && e.units[i].woman == women) {
                effect += e.units[i].y[1] - e.units[i].y[0];
                count++;
            }
        assert_near(mean / draws, effect / count, 1e-10);
    }
    experiment_free(&e);
}

static void what_cannot_be_tested_is_refused_in_the_plan(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"'type': 'policy'", "'term': 'gain'", "\"alternative\": \"greater\""},
        {"'type': 'policy'", "'term': '2 * gain', 'alternative': 'greater'", "tested as it stands"},
        {"'type': 'heterogeneity', 'covariates': []", "'term': 'slope'", "no covariates"},
        {"'type': 'heterogeneity', 'propensity': 'logit'", "'term': 'slope'", "the design gives"},
        {"'type': 'heterogeneity', 'effect_learner': 'analysts'", "'term': 'slope'", "built-in"},
        {"'type': 'best_subgroup', 'subgroups': {'a': 'x > 0', 'b': 'd == 1'}", "'term': 'effect'",
         "reads the treatment"}};
    for (size_t i = 0; i < PAP_COUNT(cases); i++) {
        write_json("plan.json",
                   json_of("{'pap': 1, 'title': 't', 'design': {'type': 'complete'}, 'data': "
                           "{'id': 'id', 'treatment': 'd', 'covariates': ['x']},"
                           " 'hypotheses': [{'id': 'h', 'model': {'outcome': 'y', %s}, %s}]}",
                           cases[i][0], cases[i][1]));
        refused(cases[i][2], "pap check plan.json");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fold_is_judged_by_the_earlier_ones_alone),
        cmocka_unit_test(the_forest_finds_the_effects_with_the_same_bits_on_any_threads),
        cmocka_unit_test(predictions_that_do_not_vary_have_a_p_of_one),
        cmocka_unit_test(the_best_subgroups_effect_is_exactly_unbiased),
        scratch_test(what_cannot_be_tested_is_refused_in_the_plan)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
