/* A category of many levels is not stored as dummies, and must give what its dummies would. */
#include "tests/support/support.h"

#include "base/random.h"

enum { LEVELS = 1010, COMMON = 10, ROWS = 3000 };

/* A few common levels move the outcome, and the rest are rare. */
static void write_data(pap_buffer *dummies)
{
    pap_random random;
    pap_random_start(&random, &(pap_digest){{0}}, 0);
    pap_buffer csv = {0};
    for (int k = 0; k < LEVELS; k++)
        pap_buffer_item(dummies, ",", "\"k%d\"", k);
    pap_buffer_printf(&csv, "id,d,y,block,x,town,%s\n", dummies->data);
    for (int row = 0; row < ROWS; row++) {
        const int town = row < LEVELS ? row : (int)pap_random_below(&random, COMMON);
        const double x = pap_random_uniform(&random), noise = pap_random_uniform(&random);
        pap_buffer_printf(&csv, "%d,%u,%.4f,%d,%.4f,t%04d", row, pap_random_below(&random, 2),
                          x + (town < COMMON ? town % 3 : 0) + noise, row % 7, x, town);
        for (int k = 0; k < LEVELS; k++)
            pap_buffer_puts(&csv, k == town ? ",1" : ",0");
        pap_buffer_puts(&csv, "\n");
    }
    write_text("data.csv", csv.data);
    pap_buffer_free(&csv);
}

static const json_t *estimated(const char *covariates, const char *penalty, int version)
{
    write_json(
        "plan.json",
        json_of("{'pap': 1, 'title': 't', 'design': {'type': 'complete', 'block': 'block'},"
                " 'data': {'id': 'id', 'treatment': 'd', 'covariates': [%s, 'x']}, 'hypotheses': "
                "[{'id': 'y', 'outcome': 'y',"
                " 'estimator': {'method': 'partialling_out', 'penalty': '%s', 'version': %d}}]}",
                covariates, penalty, version));
    return json_at(answer(0, "pap estimate plan.json data.csv"), "hypotheses.0");
}

static void a_category_is_selected_as_its_dummies_are(void **state)
{
    (void)state;
    static const char *const penalties[] = {"plugin", "sqrt"};
    pap_buffer dummies = {0};
    write_data(&dummies);
    for (size_t i = 0; i < PAP_COUNT(penalties); i++) {
        const json_t *got = estimated("'town'", penalties[i], 2),
                     *want = estimated(dummies.data, penalties[i], 2);
        assert_true(json_array_size(json_at(want, "selected")) > 5);
        assert_int_equal(json_array_size(json_at(got, "selected")),
                         json_array_size(json_at(want, "selected")));
        assert_close(number_at(got, "estimate"), number_at(want, "estimate"), 1e-9);
        assert_close(number_at(got, "se"), number_at(want, "se"), 1e-9);
    }
    /* Cross-validation's error is so flat here that rounding moves its choice. */
    const json_t *stored = estimated(dummies.data, "cv", 1);
    assert_near(number_at(estimated("'town'", "cv", 2), "estimate"), number_at(stored, "estimate"),
                number_at(stored, "se") / 2);
    assert_near(number_at(estimated("'town'", "cv", 1), "estimate"), number_at(stored, "estimate"),
                0);
    pap_buffer_free(&dummies);
}

static void balancing_weights_are_those_of_the_dummies(void **state)
{
    (void)state;
    pap_random random;
    pap_random_start(&random, &(pap_digest){{1}}, 0);
    pap_buffer csv = {0};
    pap_buffer_puts(&csv, "id,d,y,block,x\n");
    for (int row = 0; row < 900; row++) {
        const double x = pap_random_uniform(&random), noise = pap_random_uniform(&random);
        pap_buffer_printf(&csv, "%d,%d,%.4f,b%d,%.4f\n", row, row / 45 % 3 == 0,
                          x + row % 45 % 4 + noise, row % 45, x);
    }
    write_text("data.csv", csv.data);
    pap_buffer_free(&csv);
    const json_t *found[2];
    for (int version = 1; version <= 2; version++) {
        write_json("plan.json",
                   json_of("{'pap': 1, 'title': 't', 'design': {'type': 'complete', 'block': "
                           "'block'}, 'data': {'id': 'id', 'treatment': 'd', 'covariates': 'x'}, "
                           "'hypotheses': [{'id': 'y', 'outcome': 'y', 'estimator': {'method': "
                           "'residual_balancing', 'learner': 'none', 'version': %d}}]}",
                           version));
        found[version - 1] = json_at(answer(0, "pap estimate plan.json data.csv"), "hypotheses.0");
    }
    assert_close(number_at(found[1], "estimate"), number_at(found[0], "estimate"), 1e-8);
    assert_close(number_at(found[1], "se"), number_at(found[0], "se"), 1e-8);
}

int main(void)
{
    const struct CMUnitTest tests[] = {scratch_test(a_category_is_selected_as_its_dummies_are),
                                       scratch_test(balancing_weights_are_those_of_the_dummies)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
