/* What cannot be fitted gives no number, and bad input is named. */
#include "tests/support/support.h"

#include "base/buffer.h"

/* `sure` is 1 where x is above 12; `tied` is x with a tie at that edge. No treated row has a
 * `count`. */
static void write_plan(const char *model, const char *hypothesis)
{
    pap_buffer csv = {0};
    pap_buffer_puts(&csv, "id,d,x,tied,sure,y,zero,count,time,g,visit\n");
    for (int i = 1; i <= 24; i++)
        pap_buffer_printf(&csv, "%d,%d,%d,%d,%d,%d,0,%d,%d,g%d,v%d\n", i, i % 2, i,
                          i == 13 ? 12 : i, i > 12, i % 3 == 0, i % 2 ? 0 : i % 5, 30 - i,
                          (i - 1) / 4, i % 4);
    write_text("data.csv", pap_buffer_text(&csv));
    pap_buffer_free(&csv);
    write_json(
        "plan.json",
        json_of(
            "{'pap': 1, 'title': 'T', 'data': {'id': 'id', 'treatment': 'd'}, 'design': {'type': "
            "'complete'}, 'hypotheses': [{'id': 'h', 'model': {%s}%s%s}]}",
            model, *hypothesis ? ", " : "", hypothesis));
}

static void a_fit_with_no_maximum_gives_no_number(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"'type': 'logit', 'formula': 'sure ~ d + x'", "'term': 'd'", "separation"},
        {"'type': 'logit', 'formula': 'sure ~ d + tied'", "'term': 'd'", "separation"},
        {"'type': 'logit', 'formula': 'sure ~ d + I(x * 1e9)'", "'term': 'd'", "separation"},
        {"'type': 'probit', 'formula': 'sure ~ d + tied'", "'term': 'd'", "separation"},
        {"'type': 'logit', 'formula': 'zero ~ d'", "'term': 'd'", "separation"},
        {"'type': 'logit', 'formula': 'count > 0 ~ factor(d)'",
         "'average': {'column': 'd', 'contrast': [1, 0]}", "separation"},
        {"'type': 'poisson', 'formula': 'count ~ d'", "'term': 'd'", "separation"},
        {"'type': 'poisson', 'formula': 'count ~ d | g'", "'term': 'd'", "separation"},
        {"'type': 'negbin', 'formula': 'count ~ d'", "'term': 'd'", "separation"},
        {"'type': 'ordered', 'formula': 'floor(x / 6) ~ d + x'", "'term': 'd'", "separation"},
        {"'type': 'ordered', 'formula': 'zero ~ d'", "'term': 'd'", "same outcome"},
        {"'type': 'cox', 'formula': 'Surv(time, count > 0) ~ d'", "'term': 'd'", "separation"},
        {"'type': 'cox', 'formula': 'Surv(time, y) ~ d + x'", "'term': 'd'", "separation"},
        {"'type': 'cox', 'formula': 'Surv(time, zero) ~ d'", "'term': 'd'", "no row has an event"},
        {"'type': 'logrank', 'formula': 'Surv(time, zero) ~ d'", "", "no row has an event"},
        {"'type': 'glmer', 'formula': 'sure ~ d + (1 | g)'", "'term': 'd'", "separation"},
        {"'type': 'glmer', 'formula': 'count > 0 ~ d + (1 | g)'", "'term': 'd'", "separation"},
        {"'type': 'mixed', 'formula': 'x ~ d + (1 | id)'", "'term': 'd'",
         "cannot be told from noise"},
        {"'type': 'mixed', 'formula': 'sure ~ d + (1 | g)'", "'term': 'd'", "did not converge"},
        {"'type': 'mmrm', 'formula': 'x ~ d + us(visit | g)'", "'term': 'd'", "did not converge"},
        {"'type': 'fisher', 'formula': 'zero ~ d'", "", "same outcome"},
        {"'type': 'wilcoxon', 'formula': 'zero ~ d'", "", "same outcome"},
        {"'type': 'correlation', 'formula': 'zero ~ x'", "'term': 'r'", "constant"},
        {"'type': 'logit', 'formula': 'sure ~ d + na_if(x, 1)', 'missing': 'impute'", "'term': 'd'",
         "separation"}};
    for (size_t c = 0; c < PAP_COUNT(cases); c++) {
        write_plan(cases[c][0], cases[c][1]);
        const json_t *finding =
            json_at(answer(0, "pap estimate plan.json data.csv"), "hypotheses.0");
        if (json_is_number(json_at(finding, "estimate")) || json_is_number(json_at(finding, "p")))
            fail_msg("%s gave %s", cases[c][0], json_dumps(finding, 0));
        assert_contains(text_at(finding, "reason"), cases[c][2]);
    }
}

/* Miettinen and Nurminen's bound for no events in two arms of n solves δ / (1 − δ) = z² 2 / (2n −
 * 1). */
static void a_difference_in_risks_needs_no_events(void **state)
{
    (void)state;
    write_plan("'type': 'risk_difference', 'formula': 'zero ~ d'",
               "'term': 'd[1]', 'null': [-0.3, 0.4], 'alternative': 'equivalent'");
    const json_t *finding = json_at(answer(0, "pap estimate plan.json data.csv"), "hypotheses.0");
    const double odds = 1.959963984540054 * 1.959963984540054 * 2 / 23;
    assert_close(number_at(finding, "ci.1"), odds / (1 + odds), 1e-9);
    assert_close(number_at(finding, "statistic") * number_at(finding, "statistic"),
                 0.3 / 0.7 * 23 / 2, 1e-9);
}

/* No row of g0 to g2 has both `sure` and `y`. */
static void an_average_spares_the_rows_of_a_lost_level(void **state)
{
    (void)state;
    static const char *const average = "'average': {'column': 'd', 'contrast': [1, 0]}";
    write_plan("'type': 'logit', 'formula': 'sure * y ~ d + g'", average);
    const json_t *lost = json_at(answer(0, "pap estimate plan.json data.csv"), "hypotheses.0");
    write_plan("'type': 'logit', 'formula': 'sure * y ~ d + g', 'where': 'sure == 1'", average);
    const json_t *kept = json_at(answer(0, "pap estimate plan.json data.csv"), "hypotheses.0");
    assert_close(number_at(lost, "perfectly_predicted"), 12, 0);
    assert_near(number_at(lost, "estimate"), number_at(kept, "estimate"), 1e-9);
    assert_close(number_at(lost, "se"), number_at(kept, "se"), 1e-9);
}

/* The two treated die before all nine controls, as they would in one draw of 55. */
static void a_log_rank_test_of_few_events_is_no_surer_than_the_draws(void **state)
{
    (void)state;
    write_plan("'type': 'logrank', 'formula': 'Surv(time, x > 0) ~ d', 'where': '(d == 0 & x < 20) "
               "| (d == 1 & x > 20)'",
               "'alternative': 'greater'");
    const json_t *finding = json_at(answer(0, "pap estimate plan.json data.csv"), "hypotheses.0");
    assert_true(number_at(finding, "usual.p") < 0.001);
    assert_close(number_at(finding, "p"), 1.0 / 55, 1e-9);
}

static void bad_input_is_named(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"'type': 'logit', 'formula': 'count ~ d'", "'term': 'd'",
         "line 13, column \"count\" is 2"},
        {"'type': 'poisson', 'formula': 'I(x - 2) ~ d'", "'term': 'd'", "cannot be negative"},
        {"'type': 'cox', 'formula': 'Surv(time, count) ~ d'", "'term': 'd'",
         "the event of a cox model is 1 or 0"},
        {"'type': 'cox', 'formula': 'time ~ d'", "'term': 'd'", "Surv("},
        {"'type': 'logit', 'formula': 'y ~ d', 'cluster': 'g', 'se': 'classical'", "'term': 'd'",
         "classical"},
        {"'type': 'fisher', 'formula': 'y ~ d + x'", "", "no covariates"},
        {"'type': 'mixed', 'formula': 'x ~ d'", "'term': 'd'", "needs a random effect"},
        {"'type': 'mmrm', 'formula': 'x ~ d + us(d | g)'", "'term': 'd'", "repeats the visit"},
        {"'type': 'logit', 'formula': 'y ~ d', 'imputations': 20", "'term': 'd'",
         "\"missing\": \"impute\""},
        {"'type': 'logit', 'formula': 'y ~ d'",
         "'average': {'column': 'd', 'contrast': [1, 0], 'at': {'x': 3}}",
         "not among the model's regressors"}};
    for (size_t c = 0; c < PAP_COUNT(cases); c++) {
        write_plan(cases[c][0], cases[c][1]);
        refused(cases[c][2], "pap estimate plan.json data.csv");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_fit_with_no_maximum_gives_no_number),
        scratch_test(a_difference_in_risks_needs_no_events),
        scratch_test(an_average_spares_the_rows_of_a_lost_level),
        scratch_test(a_log_rank_test_of_few_events_is_no_surer_than_the_draws),
        scratch_test(bad_input_is_named)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
