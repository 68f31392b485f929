/* Derived columns, subgroups and combinations, against values worked by hand. With a difference in
 * means, an estimate shows what the frame held. */
#include "tests/support/support.h"

#include <math.h>

static const char rows[] = "id,d,a,b,c,sex,arm\n"
                           "1,0,1,10,,f,none\n2,0,2,30,1,m,none\n3,0,3,20,2,f,none\n"
                           "4,0,6,60,3,m,none\n5,1,4,40,,f,cash\n6,1,5,10,4,m,cash\n"
                           "7,1,7,50,5,f,loan\n8,1,100,20,6,m,loan\n";

static void write_plan(const char *derive, const char *hypotheses)
{
    write_text("data.csv", rows);
    write_json("plan.json", json_of("{'pap': 1, 'title': 't', 'design': {'type': 'complete'}, "
                                    "'data': {'id': 'id', 'treatment': 'd'}, 'derive': [%s], "
                                    "'hypotheses': [%s]}",
                                    derive, hypotheses));
}

static const char *difference(const char *id, const char *members)
{
    return pap_arena_printf(&test_arena, "{'id': '%s', 'estimator': {'method': 'difference'}, %s}",
                            id, members);
}

static json_t *derived(const char *members)
{
    write_plan(pap_arena_printf(&test_arena, "{'name': 'y', %s}", members),
               difference("h", "'outcome': 'y'"));
    return json_at(answer(0, "pap estimate plan.json data.csv"), "hypotheses.0");
}

static void each_operation_builds_its_column(void **state)
{
    (void)state;
    const double sd_a = sqrt(14.0 / 3), sd_b = sqrt(1400.0 / 3); /* of the controls */
    const struct {
        const char *members, *guarantee;
        double estimate;
    } cases[] = {
        {"'op': 'sum', 'of': ['a', 'b'], 'signs': [1, -1]", "exact", 26},
        {"'op': 'mean', 'of': ['a', 'b']", "exact", 13},
        {"'op': 'mean', 'of': ['a', 'c'], 'min_present': 1", "exact", (67.5 - 9.5) / 4},
        {"'op': 'sum', 'of': ['a', 'c']", "assumed", (127 - 17) / 3.0},
        {"'op': 'log', 'of': 'a'", "exact", log(14000.0 / 36) / 4},
        {"'op': 'clip', 'of': 'a', 'min': 2, 'max': 6", "exact", (21 - 13) / 4.0},
        {"'op': 'winsorize', 'of': 'a', 'share': 0.125", "asymptotic", (23 - 13) / 4.0},
        {"'op': 'standardize', 'reference': 'control', 'of': 'a'", "asymptotic", 26 / sd_a},
        {"'op': 'index', 'reference': 'control', 'of': ['a', 'b'], 'signs': [-1, 1]", "asymptotic",
         (0 / sd_b - 26 / sd_a) / 2},
        /* In R, of the signed scores z: w <- rowSums(solve(cov(z, use = "complete"))); z
           %*% w / sum(w) */
        {"'op': 'index', 'reference': 'control', 'method': 'anderson', 'of': ['a', 'b', 'c'], "
         "'signs': [1, -1, 1]",
         "assumed", 0.81718279017727768}};
    for (size_t i = 0; i < PAP_COUNT(cases); i++) {
        const json_t *found = derived(cases[i].members);
        assert_close(number_at(found, "estimate"), cases[i].estimate, 1e-12);
        assert_string_equal(text_at(found, "guarantee"), cases[i].guarantee);
    }
    assert_string_equal(
        text_at(derived("'op': 'mean', 'of': ['a', 'absent'], 'min_present': 1"), "status"),
        "unreported");
}

static void contrasts_subgroups_and_combinations_pick_their_rows(void **state)
{
    (void)state;
    write_plan("",
               pap_arena_printf(
                   &test_arena, "%s, %s, %s, {'id': 'gap', 'combine': {'women': 1, 'men': -1}}",
                   difference("women", "'outcome': 'b', 'where': {'column': 'sex', 'equals': 'f'}"),
                   difference("men", "'outcome': 'b', 'where': {'column': 'sex', 'equals': 'm'}"),
                   difference("cash", "'outcome': 'b', 'treatment': 'arm', "
                                      "'contrast': ['cash', 'none']")));
    const json_t *found = json_at(answer(0, "pap estimate plan.json data.csv"), "hypotheses");
    assert_close(number_at(found, "0.estimate"), 45 - 15, 1e-12);
    assert_close(number_at(found, "1.estimate"), 15 - 45, 1e-12);
    assert_close(number_at(found, "2.estimate"), 25 - 30, 1e-12);
    assert_close(number_at(found, "3.estimate"), 60, 1e-12);
    assert_close(number_at(found, "3.se"),
                 hypot(number_at(found, "0.se"), number_at(found, "1.se")), 1e-9);
}

static void what_would_bias_or_mislead_is_refused(void **state)
{
    (void)state;
    const char *cases[][3] = {
        {"", "'outcome': 'a', 'covariates': ['a']", "covariates: \"a\" is an outcome"},
        {"", "'outcome': 'a', 'covariates': ['d']", "covariates: \"d\" is the treatment"},
        {"", "'outcome': 'a', 'where': {'column': 'a', 'min': 2}", "where: \"a\" is an outcome"},
        {"{'name': 'echo', 'op': 'asinh', 'of': 'a'}", "'outcome': 'a', 'covariates': ['echo']",
         "echo"},
        {"", "'outcome': 'a', 'where': {'column': 'sex', 'equals': 'f'}, 'contrast': [1, 2]",
         "no row of column \"d\" has the value \"2\""},
        {"", "'outcome': 'a', 'where': {'column': 'sex', 'equals': 'female'}", "female"},
        {"", "'outcome': 'a', 'treatment': 'arm'", "none"},
        {"{'name': 'y', 'op': 'log', 'of': 'd'}", "'outcome': 'y'", "\"d\" is also an outcome"}};
    for (size_t i = 0; i < PAP_COUNT(cases); i++) {
        write_plan(cases[i][0], difference("h", cases[i][1]));
        refused(cases[i][2], "pap estimate plan.json data.csv");
    }
}

static void an_outcome_cannot_come_back_through_an_option(void **state)
{
    (void)state;
    const char *options[] = {
        "'method': 'ols', 'weights': 'a'", "'method': 'lin', 'fixed_effects': 'b'",
        "'method': 'iv', 'endogenous': 'a'", "'method': 'iv', 'instruments': ['b']",
        "'method': 'double_selection', 'keep': 'a'"};
    const char *form =
        "{'id': 'h', 'outcome': 'a', 'estimator': {%s}}, {'id': 'first', 'outcome': 'b'}";
    for (size_t i = 0; i < PAP_COUNT(options); i++) {
        write_plan("{'name': 'echo', 'op': 'asinh', 'of': 'a'}",
                   pap_arena_printf(&test_arena, form, options[i]));
        refused("outcome", "pap check plan.json");
    }
    write_plan("", pap_arena_printf(&test_arena, form, "'method': 'iv', 'endogenous': 'b'"));
    answer(0, "pap check plan.json");
}

static void tables_keep_users_text_as_text(void **state)
{
    (void)state;
    write_plan("", difference("=a_1|&<b>", "'outcome': 'a'"));
    answer(0, "pap estimate plan.json data.csv --table t.csv --table t.md --table t.tex "
              "--table t.html");
    assert_contains(read_text("t.csv"), "\"'=a_1|&<b>\",reported,26,");
    assert_contains(read_text("t.md"), "=a\\_1\\|\\&\\<b\\>");
    assert_contains(read_text("t.tex"), "=a\\_1\\textbar{}\\&\\textless{}b\\textgreater{}");
    assert_contains(read_text("t.html"), "=a_1|&amp;&lt;b&gt;");
    assert_contains(read_text("t.html"), "<svg");
    refused(".tex", "pap estimate plan.json data.csv --table t.odt");
    refused("named twice", "pap estimate plan.json data.csv --table data.csv");
    refused("absent", "pap estimate plan.json data.csv --units absent/u.csv");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(each_operation_builds_its_column),
        scratch_test(contrasts_subgroups_and_combinations_pick_their_rows),
        scratch_test(what_would_bias_or_mislead_is_refused),
        scratch_test(an_outcome_cannot_come_back_through_an_option),
        scratch_test(tables_keep_users_text_as_text)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
