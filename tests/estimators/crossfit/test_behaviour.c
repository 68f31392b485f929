/* Folds, schemes, options and refusals of the cross-fit. */
#include "tests/support/experiment.h"

#include <math.h>
#include <stdatomic.h>
#include <string.h>

#include "base/random.h"

#define MEAN "'estimator': {'learner': 'mean'}"
#define BLOCKED "'design': {'type': 'complete', 'block': 'block'}"

static experiment in_blocks(size_t rows, size_t size)
{
    experiment e = experiment_new(rows);
    for (size_t i = 0; i < rows; i++)
        e.units[i].block = (unsigned)(i / size);
    return e;
}

static double difference_in_means(const experiment *e)
{
    double sums[2] = {0}, counts[2] = {0};
    for (const subject *u = e->units; u < e->units + e->count; u++) {
        sums[u->treated] += u->y[u->treated];
        counts[u->treated]++;
    }
    return sums[1] / counts[1] - sums[0] / counts[0];
}

static size_t rank_of(const char *tag, const char *const *labels, size_t first, size_t end,
                      size_t i)
{
    const pap_digest seed = {0}, own = pap_seed_key(&seed, tag, labels[i]);
    size_t rank = first;
    for (size_t j = first; j < end; j++) {
        const pap_digest other = pap_seed_key(&seed, tag, labels[j]);
        rank += memcmp(&other, &own, sizeof own) < 0;
    }
    return rank;
}

static void folds_deal_units_within_blocks_or_else_small_blocks_whole(void **state)
{
    (void)state;
    static const struct {
        size_t rows, size;
        const char *plan;
        bool whole;
    } cases[] = {{40, 4, BLOCKED, true},
                 {36, 4, BLOCKED, false},
                 {50, 5, BLOCKED, false},
                 {70, 7, BLOCKED ", 'folds': {'by': 'block'}", true}};
    for (size_t c = 0; c < PAP_COUNT(cases); c++) {
        experiment e = in_blocks(cases[c].rows, cases[c].size);
        experiment_plan(&e, MEAN, cases[c].plan);
        experiment_run(&e);
        const pap_layout *layout = &e.data.frame->layout;
        for (size_t i = 0; i < e.count; i++) {
            const size_t block = i / cases[c].size, first = block * cases[c].size;
            const size_t rank =
                cases[c].whole ? rank_of("block", layout->block_labels, 0, layout->blocks, block)
                               : rank_of("fold", layout->ids, first, first + cases[c].size, i);
            assert_int_equal(e.result->folds[i], rank % 5);
        }
        experiment_free(&e);
    }
}

static void one_fold_needs_fifteen_expected_in_each_arm_of_a_cell(void **state)
{
    (void)state;
    for (size_t rows = 148; rows <= 150; rows += 2) {
        experiment e = experiment_new(rows);
        experiment_plan(&e, MEAN, "");
        assert_string_equal(text_at(experiment_run(&e)->details, "scheme"),
                            rows == 150 ? "one_fold" : "two_fold");
        experiment_free(&e);
    }
}

static void leaving_one_out_with_each_arms_mean_is_the_difference_in_means(void **state)
{
    (void)state;
    experiment e = experiment_new(31);
    experiment_plan(&e, "'estimator': {'learner': {'type': 'mean', 'by_arm': true}}",
                    "'folds': {'count': 'all'}");
    assert_close(experiment_run(&e)->estimate, difference_in_means(&e), 1e-12);
    experiment_free(&e);
}

static void shrinking_scales_the_estimate_and_leaves_the_test(void **state)
{
    (void)state;
    experiment e = experiment_new(200);
    experiment_plan(&e, MEAN, "");
    const pap_finding plain = *experiment_run(&e);
    experiment_plan(&e, "'estimator': {'learner': 'mean', 'shrink': 0.25}", "");
    const pap_finding *shrunk = experiment_run(&e);
    assert_close(shrunk->estimate, plain.estimate / 4, 1e-15);
    assert_close(shrunk->p, plain.p, 1e-12);
    assert_int_equal(plain.promise.guarantee, PAP_EXACT);
    assert_int_equal(shrunk->promise.guarantee, PAP_FIXED);
    experiment_free(&e);
}

static void the_gain_is_the_fall_in_variance(void **state)
{
    (void)state;
    experiment e = experiment_new(200);
    experiment_plan(&e, "'estimator': {'learner': 'none'}", "");
    const double plain = experiment_run(&e)->se;
    experiment_plan(&e, "'estimator': {'learner': 'ols'}", "");
    const pap_finding *found = experiment_run(&e);
    assert_near(number_at(found->details, "gain"), 1 - pow(found->se / plain, 2), 1e-12);
    experiment_free(&e);
}

static void a_block_with_one_arm_is_dropped_and_a_lone_unit_gives_no_error(void **state)
{
    (void)state;
    experiment e = in_blocks(30, 10);
    for (size_t i = 0; i < e.count; i++)
        e.units[i].treated = i == 0 || i >= 20;
    experiment_plan(&e, MEAN, BLOCKED);
    const pap_finding *found = experiment_run(&e);
    assert_int_equal(found->n, 10);
    assert_int_equal(number_at(found->details, "dropped_blocks"), 2);
    assert_true(isfinite(found->estimate) && isnan(found->se) && isnan(found->p));
    assert_true(isfinite(found->phi[9]) && isnan(found->phi[10]));
    experiment_free(&e);
}

/* With no effect and no covariates, both estimates have the variance of the plain difference. */
static void the_stack_does_not_overstate_its_error_in_small_blocks(void **state)
{
    (void)state;
    experiment e = in_blocks(600, 6);
    for (subject *u = e.units; u < e.units + e.count; u++)
        u->y[1] = u->y[0] += 3 * (u->block % 5);
    experiment_plan(&e, "'covariates': [], 'estimator': {'learner': 'none'}", BLOCKED);
    const double plain = experiment_run(&e)->se;
    experiment_plan(&e, "'covariates': []", BLOCKED);
    assert_close(experiment_run(&e)->se, plain, 0.02);

    /* In a subgroup the blocks' levels no longer cancel, so it keeps them. */
    experiment_plan(&e, "'covariates': [], 'where': {'column': 'woman', 'equals': 1}", BLOCKED);
    assert_true(number_at(experiment_run(&e)->details, "gain") > 0.1);
    experiment_free(&e);
}

static atomic_size_t steps_ahead, steps_done;

static void count_steps(size_t added, size_t done)
{
    steps_ahead += added;
    steps_done += done;
}

static void progress_counts_each_fit(void **state)
{
    (void)state;
    experiment e = experiment_new(100);
    e.services.progress = count_steps;
    experiment_plan(&e, MEAN, "");
    experiment_run(&e);
    assert_int_equal(steps_ahead, 15);
    assert_int_equal(steps_done, 15);
    experiment_free(&e);
}

static void analysts_predictions_are_taken_as_they_stand(void **state)
{
    (void)state;
    experiment e = experiment_new(200);
    double predictions[200];
    for (size_t i = 0; i < e.count; i++)
        predictions[i] = e.units[i].y[0];
    e.services.predictions = (const double *[]){predictions};
    experiment_plan(&e, "'estimator': {'learner': 'analysts'}", "'folds': {'count': 2}");
    assert_memory_equal(experiment_run(&e)->phi, predictions, sizeof predictions);
    assert_int_equal(e.result->findings->promise.guarantee, PAP_ASSUMED);
    predictions[7] = NAN;
    assert_int_equal(experiment_try(&e), PAP_EINPUT);
    assert_contains(e.err.message, "\"u00007\"");
    experiment_free(&e);
}

static void data_that_the_folds_cannot_serve_is_refused(void **state)
{
    (void)state;
    static const struct {
        size_t rows;
        const char *hypothesis, *plan, *cause;
    } cases[] = {{1, MEAN, "", "nothing to compare"},
                 {40, MEAN, "'folds': {'count': 2}", "3 folds or more"},
                 {40, "'estimator': {'learner': 'analysts'}", "", "needs the scheme one_fold"},
                 {1001, MEAN, "'folds': {'count': 'all'}", "at most 1000 units"},
                 {300, "'role': 'primary'", "'folds': {'count': 'all'}", "22500 fits"}};
    for (size_t c = 0; c < PAP_COUNT(cases); c++) {
        experiment e = experiment_new(cases[c].rows);
        experiment_plan(&e, cases[c].hypothesis, cases[c].plan);
        assert_int_equal(experiment_try(&e), PAP_EINPUT);
        assert_contains(e.err.message, cases[c].cause);
        experiment_free(&e);
    }
}

static void write_small_plan(const char *estimator, const char *folds)
{
    write_json("plan.json",
               json_of("{'pap': 1, 'title': 't', 'data': {'id': 'id', 'treatment': 'd'},"
                       " 'design': {'type': 'complete', 'cluster': 'c'}, 'folds': {%s},"
                       " 'hypotheses': [{'id': 'y', 'outcome': 'y', 'estimator': {%s}}]}",
                       folds, estimator));
}

static void an_option_outside_its_range_is_refused(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"'shrink': 0", "shrink"},
        {"'shrink': 1.5", "shrink"},
        {"'known_p': true", "design.p"},
        {"'learner': 'logit'", "propensity"},
        {"'learner': {'type': 'lasso', 'lambda': 0}", "lambda"},
        {"'learner': {'type': 'ridge', 'lambda': 'auto'}", "lambda"},
        {"'learner': {'type': 'stack', 'trees': 5}", "trees"},
        {"'learner': {'type': 'ols', 'version': 2}", "later pap"},
        {"'learner': {'type': 'analysts', 'by_arm': true}", "by_arm"},
        {"'learner': {'type': 'external', 'command': []}", "command"},
        {"'learner': {'type': 'external', 'command': 'a', 'time_limit': 0}", "time_limit"},
        {"'learner': {'type': 'external', 'command': 'a', 'files': 'b/../../a'}", "outside"}};
    for (size_t c = 0; c < PAP_COUNT(cases); c++) {
        write_small_plan(cases[c][0], "");
        refused(cases[c][1], "pap check plan.json");
    }
}

static void a_faulty_fold_file_is_refused_by_its_cell(void **state)
{
    (void)state;
    static const char *const cases[][2] = {{"1,1\n2,1\n3,0\n4,3\n", "line 4"},
                                           {"1,1\n2,1\n3,2.5\n4,3\n", "whole number"},
                                           {"1,1\n2,1\n3,\n4,3\n", "whole number"},
                                           {"1,2\n2,2\n3,2\n4,2\n", "fewer than 2 folds"},
                                           {"1,1\n2,1\n4,3\n", "no fold to the id \"3\""},
                                           {"1,1\n2,2\n3,2\n4,3\n", "cluster \"a\""}};
    write_text("data.csv", "id,c,d,y\n1,a,1,1\n2,a,1,2\n3,b,0,4\n4,c,0,3\n");
    write_small_plan("", "'file': 'folds.csv'");
    for (size_t c = 0; c < PAP_COUNT(cases); c++) {
        write_text("folds.csv", pap_arena_printf(&test_arena, "id,fold\n%s", cases[c][0]));
        refused(cases[c][1], "pap estimate plan.json data.csv");
    }
    write_text("folds.csv", "id,fold\n4,3\n0,1\n3,2\n1,1\n2,1\n");
    answer(0, "pap estimate plan.json data.csv --units units.csv");
    assert_contains(read_text("units.csv"), "\n4,3,");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(folds_deal_units_within_blocks_or_else_small_blocks_whole),
        cmocka_unit_test(one_fold_needs_fifteen_expected_in_each_arm_of_a_cell),
        cmocka_unit_test(leaving_one_out_with_each_arms_mean_is_the_difference_in_means),
        cmocka_unit_test(shrinking_scales_the_estimate_and_leaves_the_test),
        cmocka_unit_test(the_gain_is_the_fall_in_variance),
        cmocka_unit_test(a_block_with_one_arm_is_dropped_and_a_lone_unit_gives_no_error),
        cmocka_unit_test(the_stack_does_not_overstate_its_error_in_small_blocks),
        cmocka_unit_test(progress_counts_each_fit),
        cmocka_unit_test(analysts_predictions_are_taken_as_they_stand),
        cmocka_unit_test(data_that_the_folds_cannot_serve_is_refused),
        scratch_test(an_option_outside_its_range_is_refused),
        scratch_test(a_faulty_fold_file_is_refused_by_its_cell)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
