#include "base/isa.h"
#include "base/random.h"
#include "estimators/learners/trees/boost.h"
#include "estimators/learners/trees/forest.h"
#include "tests/support/support.h"

enum { COLUMNS = 11, LEVELS = 60 };

typedef enum { FOREST, BOOST, STOPPED_BOOST, KINDS } kind;

/* The first four fifths of the rows train, and the rest are predicted. */
typedef struct {
    size_t rows, trained;
    double *columns[COLUMNS], *truth, *y, *w;
    uint32_t *codes, *order;
    pap_feature items[COLUMNS + 1];
    pap_features features;
    bool probability;
} study;

static double *doubles(size_t count)
{
    return PAP_NEW(&test_arena, double, count);
}

/* The noise has a variance of 1/12. Only sums and products enter, so the bits are portable. */
static study *make_study(size_t rows, bool with_sites)
{
    study *s = PAP_NEW(&test_arena, study, 1);
    *s = (study){.rows = rows,
                 .trained = rows / 5 * 4,
                 .truth = doubles(rows),
                 .y = doubles(rows),
                 .w = doubles(rows),
                 .codes = PAP_NEW(&test_arena, uint32_t, rows),
                 .order = PAP_NEW(&test_arena, uint32_t, rows)};
    pap_random random;
    pap_random_start(&random, &(pap_digest){{1}}, 0);
    for (size_t j = 0; j < COLUMNS; j++) {
        s->columns[j] = doubles(rows);
        for (size_t i = 0; i < rows; i++)
            s->columns[j][i] =
                j % 3 == 2 ? pap_random_below(&random, 2 + j / 3) : pap_random_uniform(&random);
        s->items[j] =
            (pap_feature){.kind = PAP_FEATURE_NUMBER, .numbers = s->columns[j], .levels = 1};
    }
    for (uint32_t i = 0; i < rows; i++) {
        s->order[i] = i;
        s->codes[i] = pap_random_below(&random, LEVELS);
        s->truth[i] = 2 * (s->columns[0][i] > 0.3) + 2 * s->columns[1][i] * s->columns[2][i] +
                      (with_sites ? s->codes[i] * 7 % 5 : 0);
        s->y[i] = s->truth[i] + pap_random_uniform(&random) - 0.5;
        s->w[i] = 1 + i % 2;
    }
    s->items[COLUMNS] = (pap_feature){
        .kind = PAP_FEATURE_CATEGORY, .codes = s->codes, .label_count = LEVELS, .levels = LEVELS};
    s->features = (pap_features){.items = s->items, .count = COLUMNS + with_sites};
    return s;
}

static void make_binary(study *s)
{
    pap_random random;
    pap_random_start(&random, &(pap_digest){{2}}, 0);
    s->probability = true;
    for (size_t i = 0; i < s->rows; i++) {
        s->truth[i] = s->columns[0][i] > 0.5 ? 0.7 : 0.05;
        s->y[i] = pap_random_uniform(&random) < s->truth[i];
    }
}

/* Predicts `count` rows after the training ones. The result is by row, with any held-out
 * predictions at the training rows. */
static double *fit(const study *s, kind learner, size_t count, bool held_out, size_t threads)
{
    pap_pool *pool = pap_pool_new(threads);
    pap_arena arena = {0};
    const pap_bins bins = pap_bins_build(
        &arena, &s->features, s->rows,
        learner == FOREST ? PAP_MOST_BINS : pap_boost_height(s->rows), learner != FOREST, pool);
    double *out = doubles(s->rows);
    const pap_tree_task task = {.bins = &bins,
                                .rows = s->order,
                                .y = s->y,
                                .w = s->w,
                                .count = s->trained,
                                .cluster = s->order,
                                .probability = s->probability,
                                .targets = s->order + s->trained,
                                .target_count = count,
                                .pool = pool,
                                .predictions = out + s->trained,
                                .held_out = held_out ? out : NULL};
    if (learner == FOREST)
        pap_forest_fit(&task, &(pap_forest_options){.trees = 40, .min_leaf = 5, .percent = 63});
    else
        pap_boost_fit(&task, &(pap_boost_options){
                                 .rounds = learner == BOOST ? 40 : 0, .min_leaf = 10, .rate = 0.2});
    pap_arena_free(&arena);
    pap_pool_free(pool);
    return out;
}

static double *predict(const study *s, kind learner)
{
    return fit(s, learner, s->rows - s->trained, false, 1);
}

static double squared_error(const double *a, const double *b, size_t first, size_t end)
{
    double sum = 0;
    for (size_t i = first; i < end; i++)
        sum += (a[i] - b[i]) * (a[i] - b[i]);
    return sum / (double)(end - first);
}

static void a_step_a_product_and_a_wide_category_are_learnt(void **state)
{
    (void)state;
    for (int sites = 0; sites < 2; sites++) {
        const study *s = make_study(3000, sites);
        for (kind learner = 0; learner < KINDS; learner++)
            assert_near(squared_error(predict(s, learner), s->truth, s->trained, s->rows), 0, 0.06);
    }
}

static void a_chance_is_learnt_and_stays_a_chance(void **state)
{
    (void)state;
    study *s = make_study(3000, false);
    make_binary(s);
    for (kind learner = 0; learner < KINDS; learner++) {
        const double *out = predict(s, learner);
        assert_near(squared_error(out, s->truth, s->trained, s->rows), 0, 0.01);
        for (size_t i = s->trained; i < s->rows; i++)
            assert_true(out[i] >= 0 && out[i] <= 1);
    }
}

static void boosting_finds_a_product_whose_columns_do_nothing_alone(void **state)
{
    (void)state;
    study *s = make_study(3000, false);
    for (size_t i = 0; i < s->rows; i++) {
        const double product = 8 * (s->columns[3][i] - 0.5) * (s->columns[4][i] - 0.5);
        s->y[i] += product;
        s->truth[i] += product;
    }
    assert_near(squared_error(predict(s, BOOST), s->truth, s->trained, s->rows), 0, 0.1);
}

static void a_bell_shaped_column_has_narrow_bins_in_its_middle(void **state)
{
    (void)state;
    const study *s = make_study(8000, false);
    for (size_t i = 0; i < s->rows; i++)
        s->columns[0][i] += s->columns[1][i] + s->columns[3][i] + s->columns[4][i];
    const pap_bins bins =
        pap_bins_build(&test_arena, &(pap_features){.items = s->items, .count = 1}, s->rows,
                       PAP_MOST_BINS, false, NULL);
    size_t sizes[PAP_MOST_BINS] = {0};
    for (size_t i = 0; i < s->rows; i++)
        assert_in_range(++sizes[bins.by_row[i]], 1, 34); /* equal bins would have 31.25 */
}

static void held_out_predictions_do_not_know_their_own_noise(void **state)
{
    (void)state;
    study *s = make_study(2000, true);
    for (size_t i = 0; i < s->rows; i++)
        s->y[i] -= s->truth[i];
    const double variance = squared_error(s->y, doubles(s->rows), 0, s->trained);
    for (kind learner = 0; learner < KINDS; learner++)
        assert_true(squared_error(fit(s, learner, 0, true, 1), s->y, 0, s->trained) >
                    0.99 * variance);
}

static void a_prediction_does_not_depend_on_what_else_is_predicted(void **state)
{
    (void)state;
    const study *s = make_study(1000, true);
    for (kind learner = 0; learner < KINDS; learner++)
        assert_memory_equal(fit(s, learner, 3, false, 1) + s->trained,
                            predict(s, learner) + s->trained, 3 * sizeof(double));
}

static void the_outcomes_units_do_not_matter(void **state)
{
    (void)state;
    const study *plain = make_study(500, false);
    for (int power = -600; power <= 600; power += 1200) {
        study *scaled = make_study(500, false);
        for (size_t i = 0; i < scaled->rows; i++)
            scaled->y[i] = ldexp(scaled->y[i], power);
        for (kind learner = 0; learner < KINDS; learner++)
            assert_close(ldexp(predict(scaled, learner)[450], -power), predict(plain, learner)[450],
                         1e-12);
    }
}

static void any_training_set_gives_predictions_within_its_range(void **state)
{
    (void)state;
    for (size_t trained = 1; trained < 40; trained += 1 + trained / 3) {
        study *s = make_study(50, trained % 2);
        s->trained = trained;
        s->features.count = trained % 5 ? s->features.count : 0;
        s->y[2] = 1e15;
        s->w[3] = 1e9;
        double least = INFINITY, most = -INFINITY;
        for (size_t i = 0; i < trained; i++) {
            least = fmin(least, s->y[i]);
            most = fmax(most, s->y[i]);
        }
        for (kind learner = 0; learner < KINDS; learner++) {
            const double *out = fit(s, learner, s->rows - trained, true, 1);
            for (size_t i = 0; i < s->rows; i++)
                assert_true(out[i] >= least && out[i] <= most);
        }
    }
}

static void check_bits(const study *s, kind learner, const char *pinned)
{
    for (pap_isa isa = PAP_ISA_BASE; isa <= PAP_ISA_AVX512; isa++) {
        pap_isa_limit(isa);
        const double *out = fit(s, learner, s->rows - s->trained, s->rows < 5000, 1 + (size_t)isa);
        const pap_digest digest = pap_sha256(out, s->rows * sizeof *out);
        pap_hex hex = pap_digest_hex(&digest);
        hex.text[12] = 0;
        assert_string_equal(hex.text, pinned);
    }
}

/* These bits are part of version 1 of each learner. The long study is shared among threads. */
static void bits_are_the_same_for_any_threads_and_instruction_set(void **state)
{
    (void)state;
    const study *small = make_study(700, true), *large = make_study(32000, false);
    study *binary = make_study(3000, true);
    make_binary(binary);
    check_bits(small, FOREST, "dd85a5e61514");
    check_bits(small, BOOST, "5cdb21217ce1");
    check_bits(small, STOPPED_BOOST, "a40b8a9e4dd4");
    check_bits(binary, FOREST, "8d559ecda792");
    check_bits(binary, STOPPED_BOOST, "a0beee842f89");
    check_bits(large, FOREST, "2077697efd8f");
    check_bits(large, BOOST, "61cc5e912abd");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_step_a_product_and_a_wide_category_are_learnt),
        cmocka_unit_test(a_chance_is_learnt_and_stays_a_chance),
        cmocka_unit_test(boosting_finds_a_product_whose_columns_do_nothing_alone),
        cmocka_unit_test(a_bell_shaped_column_has_narrow_bins_in_its_middle),
        cmocka_unit_test(held_out_predictions_do_not_know_their_own_noise),
        cmocka_unit_test(a_prediction_does_not_depend_on_what_else_is_predicted),
        cmocka_unit_test(the_outcomes_units_do_not_matter),
        cmocka_unit_test(any_training_set_gives_predictions_within_its_range),
        cmocka_unit_test(bits_are_the_same_for_any_threads_and_instruction_set),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
