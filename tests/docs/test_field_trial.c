/* The field trial's example, against estimatr on the same file. */
#include "tests/support/support.h"

static void copy_example(void)
{
    assert_int_equal(shell("cp '%s'/* .", source_path("docs/examples/field-trial")).status, 0);
}

static void estimatr_agrees(void **state)
{
    (void)state;
    copy_example();
    const json_t *result = answer(0, "pap estimate plan.json endline.csv --table results.html");
    const struct {
        const char *path;
        double want;
    } values[] = {
        {"hypotheses.4.estimate", 0.504004998120}, {"hypotheses.4.se", 0.084717630381},
        {"hypotheses.4.df", 29.645215974979},      {"hypotheses.7.estimate", 0.2046193144162},
        {"hypotheses.7.se", 0.0266412198602},      {"hypotheses.8.estimate", 0.0520833333333},
        {"hypotheses.8.se", 0.0201468694277}};
    for (size_t i = 0; i < PAP_COUNT(values); i++)
        assert_close(number_at(result, values[i].path), values[i].want, 1e-9);
    assert_true(json_is_true(json_at(result, "tests.0.reject")));
}

static void it_is_verified_from_a_spreadsheets_copy(void **state)
{
    (void)state;
    copy_example();
    answer(0, "pap keygen --no-password");
    const char *study = text_at(answer(0, "pap commit plan.json"), "study");
    answer(0, "pap run %s endline.csv", study);
    answer(0, "pap claims %s -o claims.csv", study);
    shell("(echo Endline; head -1 endline.csv | tr a-z_ 'A-Z '; sed 1d endline.csv | sort -r) | "
          "tr ',\\n' ';\\r' > copy.csv");
    const json_t *verdict = answer(3, "pap verify %s --data copy.csv --claims claims.csv", study);
    assert_int_equal(json_array_size(json_at(verdict, "reasons")), 1);
    assert_contains(text_at(verdict, "reasons.0.reason"), "who is missing: cash_gap.");
    shell("grep -v ^cash_gap claims.csv > fewer.csv");
    verdict = answer(0, "pap verify %s --data copy.csv --claims fewer.csv", study);
    assert_string_equal(text_at(verdict, "verdict"), "verified");
}

static void the_preview_counts_what_is_read(void **state)
{
    (void)state;
    copy_example();
    shell("sed 1s/stress/stres/ endline.csv > slip.csv");
    const json_t *data = json_at(answer(0, "pap check plan.json --data slip.csv"), "data");
    assert_true(json_equal(json_at(data, "arms.1"),
                           json_of("{'column': 'arm', 'value': 'control', 'rows': 288}")));
    assert_true(
        json_equal(json_at(data, "clusters"),
                   json_of("{'column': 'village', 'count': 72, 'smallest': 12, 'largest': 12}")));
    assert_string_equal(text_at(data, "absent.0"), "stress");
    const char *text = shell("pap check plan.json --data slip.csv").out;
    assert_contains(text, "12 of 72 rows, by district");
    assert_contains(text, "42 to 438");
    assert_contains(text, "\"stres\"");
}

int main(void)
{
    const struct CMUnitTest tests[] = {scratch_test(estimatr_agrees),
                                       scratch_test(it_is_verified_from_a_spreadsheets_copy),
                                       scratch_test(the_preview_counts_what_is_read)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
