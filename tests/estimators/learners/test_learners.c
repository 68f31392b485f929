/* What holds of every learner: its bits, what it cannot see, and what it finds. */
#include "tests/support/experiment.h"

#include <math.h>
#include <string.h>

#include "base/isa.h"

typedef struct {
    size_t rows, block_size, more_columns;
    const char *plan;
} shape;

#define BLOCKED "'design': {'type': 'complete', 'block': 'block'}"

static const shape tall = {600, 600, 21, ""}, small_blocks = {300, 20, 0, BLOCKED},
                   pairs = {200, 2, 0, BLOCKED ", 'folds': {'count': 2}"},
                   wide = {160, 160, 300, ""};
static const shape *const shapes[] = {&tall, &small_blocks, &pairs, &wide};

/* A change that moves one of these digests is a new version of the learner. */
static const struct {
    const char *learner, *digest;
} pins[] = {{"'mean'", "de2cebe9bee89e97"},
            {"'ols'", "20b107ed39a65719"},
            {"'ridge'", "5f24502357b307d3"},
            {"'lasso'", "3b82d6268f9ef8e4"},
            {"{'type': 'forest', 'trees': 20}", "70ef24375cf429ec"},
            {"{'type': 'boost', 'rounds': 20, 'version': 1}", "6ffa16411bd778e9"},
            {"{'type': 'boost', 'rounds': 20}", "8ec4ea70aad2fb57"},
            {"{'type': 'stack', 'version': 1}", "5192f48de8a8d38b"},
            {"'stack'", "4a280e9809c30fa2"},
            {"{'type': 'lasso', 'by_arm': true}", "dcdc5386a8ab9d82"}};

static experiment shaped(const shape *s, const char *learner)
{
    experiment e = experiment_new(s->rows);
    e.more_columns = s->more_columns;
    for (size_t i = 0; i < e.count; i++)
        e.units[i].block = (unsigned)(i / s->block_size);
    experiment_plan(
        &e, pap_arena_printf(&test_arena, "'estimator': {'version': 1, 'learner': %s}", learner),
        s->plan);
    return e;
}

static pap_hex digest_of(const char *learner, size_t threads)
{
    pap_buffer bytes = {0};
    for (size_t s = 0; s < PAP_COUNT(shapes); s++) {
        experiment e = shaped(shapes[s], learner);
        e.services.pool = pap_pool_new(threads);
        const pap_finding *found = experiment_run(&e);
        pap_buffer_add(&bytes, found->phi, e.count * sizeof *found->phi);
        pap_buffer_add(&bytes, (double[]){found->estimate, found->se}, 2 * sizeof(double));
        pap_pool_free(e.services.pool);
        experiment_free(&e);
    }
    const pap_digest digest = pap_sha256(bytes.data, bytes.size);
    pap_buffer_free(&bytes);
    pap_hex hex = pap_digest_hex(&digest);
    hex.text[16] = '\0';
    return hex;
}

static void bits_are_pinned_for_all_threads_and_instruction_sets(void **state)
{
    (void)state;
    size_t moved = 0;
    for (pap_isa isa = PAP_ISA_BASE; isa <= PAP_ISA_AVX512; isa++) {
        pap_isa_limit(isa);
        for (size_t l = 0; l < PAP_COUNT(pins); l++)
            for (size_t threads = 1; threads <= 3; threads += 2) {
                const pap_hex got = digest_of(pins[l].learner, threads);
                if (strcmp(got.text, pins[l].digest) == 0)
                    continue;
                print_error("%s is now %s for %s\n", pins[l].digest, got.text, pins[l].learner);
                moved++;
            }
    }
    assert_int_equal(moved, 0);
}

static void no_bit_of_a_fold_depends_on_its_own_outcomes(void **state)
{
    (void)state;
    for (size_t s = 0; s < PAP_COUNT(shapes); s++)
        for (size_t l = 0; l < PAP_COUNT(pins); l++) {
            experiment before = shaped(shapes[s], pins[l].learner);
            experiment after = shaped(shapes[s], pins[l].learner);
            const double *phi = experiment_run(&before)->phi;
            for (size_t i = 0; i < after.count; i++)
                if (before.result->folds[i] == 0)
                    after.units[i].y[0] = after.units[i].y[1] = 1e9 * after.units[i].x2;
            const double *moved = experiment_run(&after)->phi;
            size_t others_moved = 0;
            for (size_t i = 0; i < after.count; i++) {
                assert_true(before.result->folds[i] != 0 || phi[i] == moved[i]);
                others_moved += phi[i] != moved[i];
            }
            assert_true(others_moved > 0);
            experiment_free(&before);
            experiment_free(&after);
        }
}

static void no_bit_depends_on_the_outcomes_that_share_the_work(void **state)
{
    (void)state;
    for (size_t l = 0; l < PAP_COUNT(pins); l++) {
        experiment alone = shaped(&small_blocks, pins[l].learner);
        experiment shared = shaped(&small_blocks, pins[l].learner);
        experiment_plan(
            &shared, "'role': 'primary'",
            pap_arena_printf(&test_arena,
                             BLOCKED ", 'hypotheses': ["
                                     "{'id': 'z', 'outcome': 'z', 'estimator': {'learner': %s}},"
                                     "{'id': 'y', 'outcome': 'y', 'estimator': {'learner': %s}}]",
                             pins[l].learner, pins[l].learner));
        assert_memory_equal(experiment_run(&alone)->phi, experiment_run(&shared)[1].phi,
                            alone.count * sizeof(double));
        experiment_free(&alone);
        experiment_free(&shared);
    }
}

/* Refitting least squares without a row moves its residual by the factor 1 / (1 - leverage). */
static void leaving_out_one_of_many_rows_gives_the_press_residuals(void **state)
{
    (void)state;
    experiment e = experiment_new(150);
    experiment_plan(&e, "'covariates': ['x1'], 'estimator': {'learner': 'ols', 'known_p': true}",
                    "'design': {'type': 'bernoulli', 'p': 0.5}, 'folds': {'count': 'all'}");
    const double *phi = experiment_run(&e)->phi, n = (double)e.count;
    double mean_x = 0, mean_y = 0, xx = 0, xy = 0;
    for (const subject *u = e.units; u < e.units + e.count; u++) {
        mean_x += u->x1 / n;
        mean_y += u->y[u->treated] / n;
    }
    for (const subject *u = e.units; u < e.units + e.count; u++) {
        xx += (u->x1 - mean_x) * (u->x1 - mean_x);
        xy += (u->x1 - mean_x) * u->y[u->treated];
    }
    for (size_t i = 0; i < e.count; i++) {
        const double x = e.units[i].x1 - mean_x, y = e.units[i].y[e.units[i].treated];
        assert_near(y - phi[i], (y - mean_y - xy / xx * x) / (1 - 1 / n - x * x / xx), 1e-10);
    }
    experiment_free(&e);
}

static double se_of(const shape *s, const char *learner)
{
    experiment e = shaped(s, learner);
    for (subject *u = e.units; u < e.units + e.count; u++)
        u->y[1] = u->y[0] + 1;
    const double se = experiment_run(&e)->se;
    experiment_free(&e);
    return se;
}

/* Of y's variance of 9.4, noise is 1.4, the curve in x2 is 1.6, and the rest is linear. */
static void each_finds_what_it_should(void **state)
{
    (void)state;
    const double plain = se_of(&tall, "'mean'");
    assert_near(se_of(&tall, "'lasso'") / plain, sqrt(3.0 / 9.4), 0.04);
    assert_near(se_of(&tall, "'ridge'") / plain, sqrt(3.0 / 9.4), 0.04);
    assert_near(se_of(&tall, "'stack'") / plain, sqrt(1.4 / 9.4), 0.08);
    assert_true(se_of(&wide, "'lasso'") < 0.7 * se_of(&wide, "'mean'"));
    assert_true(se_of(&wide, "'ridge'") < 1.02 * se_of(&wide, "'mean'"));
}

static void shortlists_and_many_folds_cost_no_precision(void **state)
{
    (void)state;
    const shape many_columns = {3000, 3000, 100, ""},
                many_folds = {600, 600, 0, "'folds': {'count': 20}"};
    assert_near(se_of(&many_columns, "'boost'") /
                    se_of(&many_columns, "{'type': 'boost', 'version': 1}"),
                1, 0.02);
    assert_near(se_of(&many_folds, "'stack'") /
                    se_of(&many_folds, "{'type': 'stack', 'version': 1}"),
                1, 0.03);
}

static void the_stack_learns_a_whole_curve_from_pairs(void **state)
{
    (void)state;
    const shape many_pairs = {2000, 2, 0, BLOCKED};
    assert_near(se_of(&many_pairs, "'stack'") / se_of(&many_pairs, "'mean'"), sqrt(1.4 / 9.4),
                0.05);
}

static void any_training_set_gives_a_finite_estimate(void **state)
{
    (void)state;
    for (size_t rows = 2; rows < 9; rows++)
        for (size_t l = 0; l < PAP_COUNT(pins); l++) {
            experiment e = shaped(&(shape){rows, rows, 0, ""}, pins[l].learner);
            assert_true(isfinite(experiment_run(&e)->estimate));
            for (subject *u = e.units; u < e.units + e.count; u++)
                *u = (subject){.y = {3, 3}, .treated = u->treated};
            assert_true(isfinite(experiment_run(&e)->estimate));
            experiment_free(&e);
        }
}

static void extreme_numbers_give_an_estimate_or_a_refusal(void **state)
{
    (void)state;
    for (size_t l = 0; l < PAP_COUNT(pins); l++) {
        experiment e = shaped(&pairs, pins[l].learner);
        for (subject *u = e.units; u < e.units + e.count; u++)
            u->x1 *= 1e-120;
        e.units[5].x1 = 1e99;
        if (experiment_try(&e) == PAP_OK)
            assert_true(isfinite(e.result->findings->se));
        else
            assert_contains(e.err.message, "too large");
        e.units[5].x1 = 0;
        e.units[9].y[1] = 1e99;
        assert_true(isfinite(experiment_run(&e)->se));
        experiment_free(&e);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bits_are_pinned_for_all_threads_and_instruction_sets),
        cmocka_unit_test(no_bit_of_a_fold_depends_on_its_own_outcomes),
        cmocka_unit_test(no_bit_depends_on_the_outcomes_that_share_the_work),
        cmocka_unit_test(leaving_out_one_of_many_rows_gives_the_press_residuals),
        cmocka_unit_test(each_finds_what_it_should),
        cmocka_unit_test(shortlists_and_many_folds_cost_no_precision),
        cmocka_unit_test(the_stack_learns_a_whole_curve_from_pairs),
        cmocka_unit_test(any_training_set_gives_a_finite_estimate),
        cmocka_unit_test(extreme_numbers_give_an_estimate_or_a_refusal)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
