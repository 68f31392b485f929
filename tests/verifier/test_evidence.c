/* What `randomized` takes: each need is broken once, beside an honest twin. */
#include "tests/support/scores.h"

#define STRONG "y = score(9, 1)"

/* Insists on the evidence, and that the verdict says what it lacks unless that is NULL. */
static void assert_evidence(const char *lack)
{
    const json_t *verdict = judge_scores(0, FINDS_Y, NULL);
    assert_string_equal(text_at(verdict, "evidence"), lack ? "self_declared" : "randomized");
    if (lack)
        assert_contains(text_at(verdict, "evidence_notes.0"), lack);
}

static void drawn(const char *members, const char *roster, const char *statement)
{
    begin_scores(members);
    draw_scores(1, 200, roster);
    run_scores(statement);
}

static void the_roster_must_pin_something_that_varies(void **state)
{
    (void)state;
    drawn(DRAWN, "", STRONG);
    assert_evidence("pins no column");
    assert_check(judge_scores(3, FINDS_Y, "'evidence': ['randomized']"), "policy", "unproven",
                 ": y.");
    drawn(DRAWN, "flag", STRONG);
    assert_evidence("pins no column");
    drawn(DRAWN, "name", STRONG);
    assert_evidence(NULL);
    judge_scores(0, FINDS_Y, "'require': ['randomized']");
    judge_scores(3, FINDS_Y, "'require': ['randomized', 'custodian']");
    write_scores("swapped.csv", STRONG "; if (id == 3) name = \"other\"; if (id == 4) y++");
    refused("\"name\" differs from the roster", "pap run $STUDY swapped.csv --reason slip");
}

static void a_roster_of_clusters_leaves_the_units_to_be_chosen(void **state)
{
    (void)state;
    begin_scores("'design': {'type': 'complete', 'p': 0.5, 'cluster': 'village'}");
    assert_int_equal(shell("(echo village; seq 0 39) > villages.csv").status, 0);
    assert_contains(shell("pap assign $STUDY villages.csv -o drawn.csv").err, "only clusters");
    assert_int_equal(shell("awk -F, 'NR > 1 { for (id = $1 + 40; id < 240; id += 40) print id "
                           "\",\" $2 }' drawn.csv > arms.csv")
                         .status,
                     0);
    run_scores("y = score(30, 131)");
    assert_evidence("only clusters");
    drawn("'design': {'type': 'complete', 'p': 0.5, 'cluster': 'village'}", "village,name",
          "y = score(30, 131)");
    assert_evidence(NULL);
}

static void a_control_must_be_pinned_or_not_needed(void **state)
{
    (void)state;
    const char *plan = DRAWN "," HYPOTHESES(
        "{'id': 'y', 'outcome': 'y', 'covariates': ['z'], 'estimator': {'method': 'ols'}}");
    drawn(plan, "name", "y = score(6, 1) + 10 * z");
    assert_evidence("not pinned before the draw: z");
    drawn(plan, "name", "y = score(6, 1) + z / 2");
    assert_evidence(NULL);
    drawn(DRAWN "," HYPOTHESES(
              "{'id': 'y', 'outcome': 'y', 'covariates': ['x'], 'estimator': {'method': 'ols'}}"),
          "x", "y = score(6, 131) + x");
    assert_evidence(NULL);
}

static void a_subgroup_must_be_pinned(void **state)
{
    (void)state;
    const char *plan = DRAWN "," HYPOTHESES(ON("y", ", 'where': {'column': 'x', 'min': 5}"));
    drawn(plan, "name", STRONG);
    assert_evidence("subgroup");
    drawn(plan, "x", STRONG);
    assert_evidence(NULL);
}

static void so_must_the_columns_that_effects_may_vary_with(void **state)
{
    (void)state;
#define SEARCH(model, term)                                                                        \
    DRAWN "," HYPOTHESES("{'id': 'y', 'term': '" term "', 'model': {'outcome': 'y', "              \
                         "'learner': 'mean', " model "}}")
    const char *const plans[] = {
        SEARCH("'type': 'best_subgroup', 'subgroups': {'low': 'x < 48', 'high': 'x >= 48'}",
               "effect"),
        SEARCH("'type': 'heterogeneity', 'covariates': ['x'], 'groups': 2", "group[2]")};
    for (size_t i = 0; i < PAP_COUNT(plans); i++) {
        drawn(plans[i], "name", "y = score(30, 1)");
        assert_evidence("subgroup");
        drawn(plans[i], "x", "y = score(30, 1)");
        assert_evidence(NULL);
    }
}

static void nothing_may_be_removed_after_the_draw(void **state)
{
    (void)state;
    begin_scores(DRAWN "," HYPOTHESES(ON("y", "") "," ON(
        "z", "")) ", 'tests': [{'id': 'one', 'of': ['y']}, {'id': 'two', 'of': ['z']}]");
    draw_scores(1, 200, "name");
    amend_scores(DRAWN ", 'tests': [{'id': 'one', 'of': ['y']}]");
    run_scores(STRONG);
    assert_evidence("removed after the draw");
}

static void an_instrument_must_be_the_draw(void **state)
{
    (void)state;
#define INSTRUMENTED(by)                                                                           \
    DRAWN "," HYPOTHESES("{'id': 'y', 'outcome': 'y', 'estimator': {'method': 'iv', "              \
                         "'endogenous': 'took', 'instruments': ['" by "']}}")
    const char *data = STRONG "; flag = d != (r % 10 == 0); took = flag * (r % 7 > 0)";
    drawn(INSTRUMENTED("flag"), "name", data);
    assert_evidence("instrument");
    drawn(INSTRUMENTED("d"), "name", data);
    assert_evidence(NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(the_roster_must_pin_something_that_varies),
        scratch_test(a_roster_of_clusters_leaves_the_units_to_be_chosen),
        scratch_test(a_control_must_be_pinned_or_not_needed),
        scratch_test(a_subgroup_must_be_pinned),
        scratch_test(so_must_the_columns_that_effects_may_vary_with),
        scratch_test(nothing_may_be_removed_after_the_draw),
        scratch_test(an_instrument_must_be_the_draw)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
