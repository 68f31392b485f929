/* Standings after second tries, and the evidence that a plan came first. */
#include "tests/support/paper.h"

#define SCHOOL "{'id': 'school', 'outcome': 'schooling', " BY_DIFFERENCE "}"
#define TWO_DATASETS                                                                               \
    "'datasets': ['mid', 'end'], 'hypotheses': [{'id': 'hours', 'outcome': 'hours', 'dataset': "   \
    "'mid', " BY_DIFFERENCE                                                                        \
    "}, {'id': 'earnings', 'outcome': '%s', 'dataset': 'end', " BY_DIFFERENCE "}]"

static json_t *judge_latest(int status, const char *data)
{
    answer(0, "pap claims $STUDY -o claims.csv");
    return judge_paper(status,
                       pap_arena_printf(&test_arena, "--claims claims.csv --data %s", data));
}

static void only_the_changed_column_is_corrected(void **state)
{
    (void)state;
    run_paper("");
    vary_trial("mended.csv", "if (NR == 2) $9 += 1");
    answer(0, "pap run $STUDY mended.csv --reason 'a slip'");
    const json_t *verdict = judge_latest(0, "mended.csv");
    assert_string_equal(text_at(verdict, "hypotheses.0.standing"), "confirmatory");
    assert_string_equal(text_at(verdict, "hypotheses.1.standing"), "corrected");
    assert_check(verdict, "order", "note", "a slip");
    assert_check(verdict, "order", "note", "0.52333");
    assert_check(judge_latest(1, "trial.csv"), "claims", "fail", "do match result 2 of 2");
}

static void a_correction_that_gains_or_loses_a_rejection_is_unproven(void **state)
{
    (void)state;
    run_paper("");
    vary_trial("lifted.csv", "$9 += 3 * $2");
    answer(0, "pap run $STUDY lifted.csv --reason recoded");
    assert_check(judge_paper(3, "--data lifted.csv"), "order", "unproven", "they are absent");
    judge_paper(0, "--data trial.csv");
    vary_trial("flat.csv", "$8 -= 690 * $2");
    answer(0, "pap run $STUDY flat.csv --reason recoded");
    assert_check(judge_paper(3, "--data trial.csv"), "order", "unproven", "later correction");
}

static void a_correction_that_reverses_a_rejection_is_unproven(void **state)
{
    (void)state;
    run_paper("'tests': [{'id': 'family', 'of': ['earnings', 'hours']}, "
              "{'id': 'joint', 'rule': 'k_of_n', 'k': 1, 'of': ['earnings', 'hours']}]");
    vary_trial("hours.csv", "$9 = -$9");
    answer(0, "pap run $STUDY hours.csv --reason recoded");
    judge_latest(0, "hours.csv --data trial.csv");
    vary_trial("turned.csv", "$8 = -$8");
    answer(0, "pap run $STUDY turned.csv --reason recoded");
    assert_check(judge_paper(3, "--data turned.csv"), "order", "unproven",
                 "a standard error smaller: earnings");
    assert_check(judge_paper(3, "--data trial.csv"), "order", "unproven",
                 "reverses these findings");
}

static void an_outcome_that_appears_later_is_a_correction(void **state)
{
    (void)state;
    begin_paper("");
    vary_trial("early.csv", "$8 = \"\"");
    answer(0, "pap run $STUDY early.csv");
    answer(0, "pap run $STUDY trial.csv --reason 'it arrived'");
    assert_string_equal(text_at(judge_paper(3, "--data trial.csv"), "hypotheses.0.standing"),
                        "corrected");
}

static void an_amended_test_is_a_note_only_if_it_decides_the_same(void **state)
{
    (void)state;
    run_paper("");
    amend_paper("'tests': [{'id': 'plain', 'rule': 'each', 'of': ['earnings', 'hours']}]");
    answer(0, "pap run $STUDY trial.csv");
    const json_t *verdict = judge_latest(0, "trial.csv");
    assert_string_equal(text_at(verdict, "hypotheses.0.standing"), "deviated");
    assert_check(verdict, "order", "note", "must pass the original");
    amend_paper(
        "'tests': [{'id': 'lax', 'rule': 'each', 'alpha': 0.5, 'of': ['earnings', 'hours']}]");
    answer(0, "pap run $STUDY trial.csv");
    assert_check(judge_latest(3, "trial.csv"), "order", "unproven",
                 "do not give these findings: hours");
}

static void dropping_a_disappointment_from_a_family_is_caught(void **state)
{
    (void)state;
    const char *test = "'tests': [{'id': 't', 'rule': 'all', 'of': [%s]}], 'hypotheses': [%s]";
    run_paper(pap_arena_printf(&test_arena, test, "'earnings', 'hours'", EARNINGS ", " HOURS));
    amend_paper(pap_arena_printf(&test_arena, test, "'earnings'", EARNINGS));
    answer(0, "pap run $STUDY trial.csv");
    const json_t *verdict = judge_latest(3, "trial.csv");
    assert_check(verdict, "order", "unproven", "It removed: hours");
}

static void an_addition_must_be_called_exploratory(void **state)
{
    (void)state;
    run_paper("");
    amend_paper("'hypotheses': [" EARNINGS ", " HOURS ", " SCHOOL "]");
    answer(0, "pap run $STUDY trial.csv --reason 'one more column'");
    const json_t *verdict =
        judge_claims(0, "id,reject,exploratory\nearnings,yes,\nschool,no,yes\n");
    assert_string_equal(text_at(verdict, "hypotheses.2.standing"), "exploratory");
    assert_check(judge_claims(3, "id,reject\nschool,no\n"), "order", "unproven",
                 "exploratory: school");
    assert_null(json_at(judge_claims(0, "id,reject\nearnings,yes\n"), "hypotheses.2"));
}

/* Holm doubles the p of earnings, 0.0017, and would triple it with the addition. */
static void an_addition_does_not_refute_the_original_test(void **state)
{
    (void)state;
    const char *plain =
        "'hypotheses': [{'id': 'earnings', 'outcome': 'earnings', " BY_DIFFERENCE "}, " HOURS "%s";
    run_paper(pap_arena_printf(&test_arena, plain, "]"));
    amend_paper(pap_arena_printf(
        &test_arena, plain,
        ", " SCHOOL "], 'tests': [{'id': 'primary', 'of': ['earnings', 'hours', 'school']}]"));
    answer(0, "pap run $STUDY trial.csv --reason 'one more column'");
    const json_t *verdict =
        judge_claims(0, "id,adjusted_p,n,exploratory\nearnings,0.003,,\nschool,,600,yes\n");
    assert_string_equal(text_at(verdict, "hypotheses.0.standing"), "confirmatory");
    assert_check(verdict, "claims", "note", "another logged result");
    judge_claims(0, "id,adjusted_p,n,exploratory\nearnings,0.005,,\nschool,,600,yes\n");
    judge_claims(1, "id,adjusted_p,n,exploratory\nearnings,0.003,,\nschool,,599,yes\n");
    judge_claims(1, "id,adjusted_p,n,exploratory\nearnings,0.003,,\nschool,,600,\n");
}

static void a_file_run_as_two_datasets_is_a_note(void **state)
{
    (void)state;
    begin_paper(pap_arena_printf(&test_arena, TWO_DATASETS, "hours"));
    answer(0, "pap run $STUDY trial.csv --dataset mid");
    answer(0, "pap run $STUDY trial.csv --dataset end");
    assert_check(judge_latest(0, "trial.csv"), "data", "note", "second measurement: hours");
    vary_trial("end.csv", "$9 += NR % 2");
    answer(0, "pap run $STUDY end.csv --dataset end --reason 'the right file'");
    assert_check(judge_latest(0, "trial.csv --data end.csv"), "data", "pass", "end.csv");
}

static void a_second_dataset_does_not_launder_a_first(void **state)
{
    (void)state;
    begin_paper(pap_arena_printf(&test_arena, TWO_DATASETS, "schooling"));
    answer(0, "pap run $STUDY trial.csv --dataset mid");
    amend_paper(pap_arena_printf(&test_arena, TWO_DATASETS, "earnings"));
    answer(0, "pap run $STUDY trial.csv --dataset end");
    assert_string_equal(text_at(judge_latest(3, "trial.csv"), "hypotheses.1.standing"), "deviated");
}

static void each_dataset_needs_its_file(void **state)
{
    (void)state;
    begin_paper(pap_arena_printf(&test_arena, TWO_DATASETS, "earnings"));
    vary_trial("mid.csv", "$8 = \"\"");
    vary_trial("end.csv", "$9 = \"\"");
    answer(0, "pap run $STUDY mid.csv --dataset mid");
    answer(0, "pap run $STUDY end.csv --dataset end");
    assert_string_equal(text_at(judge_paper(0, "--data mid.csv"), "result.hypotheses.1.status"),
                        "pending");
    assert_check(judge_latest(3, "mid.csv"), "data", "unproven", "\"end\"");
    assert_check(judge_latest(3, "end.csv"), "replay", "unproven", "\"mid\"");
    judge_latest(0, "end.csv --data mid.csv");
    assert_string_equal(text_at(judge_paper(0, "--data trial.csv"), "result.hypotheses.1.status"),
                        "reported");
}

static void the_draw_covers_only_what_preceded_it(void **state)
{
    (void)state;
    const char *form = "'design': {'type': 'complete', 'p': 0.5}, 'hypotheses': [" EARNINGS
                       ", {'id': 'own', 'outcome': 'hours', 'treatment': 'female', 'role': "
                       "'secondary', " BY_DIFFERENCE "}%s]";
    begin_paper(pap_arena_printf(&test_arena, form, ""));
    assert_int_equal(shell("cut -d, -f1,3,7 trial.csv > roster.csv").status, 0);
    answer(0, "pap assign $STUDY roster.csv -o drawn.csv");
    amend_paper(pap_arena_printf(
        &test_arena, form,
        ", {'id': 'late', 'outcome': 'hours', 'role': 'secondary', " BY_DIFFERENCE "}"));
    assert_int_equal(shell("awk -F, -v OFS=, 'NR == FNR { arm[$1] = $2; next } { $2 = arm[$1] } 1' "
                           "drawn.csv trial.csv > data.csv")
                         .status,
                     0);
    answer(0, "pap run $STUDY data.csv");
    const json_t *verdict = judge_paper(0, "--data data.csv");
    assert_string_equal(text_at(verdict, "hypotheses.0.evidence"), "randomized");
    assert_string_equal(text_at(verdict, "hypotheses.1.evidence"), "self_declared");
    assert_string_equal(text_at(verdict, "hypotheses.2.evidence"), "self_declared");
    assert_string_equal(text_at(verdict, "evidence"), "self_declared");
    assert_string_equal(text_at(judge_paper(3, ""), "hypotheses.0.evidence"), "self_declared");
}

#define AS_CUSTODIAN "PAP_HOME=custodian PAP_REGISTRY=home/registry.db pap "

static void a_custodian_vouches_for_the_columns_as_sealed(void **state)
{
    (void)state;
    const char *key = text_at(answer(0, AS_CUSTODIAN "keygen --no-password"), "public_key");
    begin_paper(pap_arena_printf(&test_arena, "'people': {'custodian': '%s'}", key));
    answer(0, AS_CUSTODIAN "seal $STUDY trial.csv");
    answer(0, AS_CUSTODIAN "release $STUDY trial.csv --to home/key.pub -o sealed");
    answer(0, "pap open sealed -o opened.csv");
    answer(0, "pap run $STUDY opened.csv");
    assert_string_equal(text_at(judge_paper(0, "--data trial.csv"), "evidence"), "custodian");
    vary_trial("mended.csv", "if (NR == 2) $9 += 1");
    answer(0, "pap run $STUDY mended.csv --reason 'a slip'");
    const json_t *verdict = judge_paper(0, "--data mended.csv");
    assert_string_equal(text_at(verdict, "hypotheses.0.evidence"), "custodian");
    assert_string_equal(text_at(verdict, "hypotheses.1.evidence"), "self_declared");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(only_the_changed_column_is_corrected),
        scratch_test(a_correction_that_gains_or_loses_a_rejection_is_unproven),
        scratch_test(a_correction_that_reverses_a_rejection_is_unproven),
        scratch_test(an_outcome_that_appears_later_is_a_correction),
        scratch_test(an_amended_test_is_a_note_only_if_it_decides_the_same),
        scratch_test(dropping_a_disappointment_from_a_family_is_caught),
        scratch_test(an_addition_must_be_called_exploratory),
        scratch_test(an_addition_does_not_refute_the_original_test),
        scratch_test(a_file_run_as_two_datasets_is_a_note),
        scratch_test(a_second_dataset_does_not_launder_a_first),
        scratch_test(each_dataset_needs_its_file),
        scratch_test(the_draw_covers_only_what_preceded_it),
        scratch_test(a_custodian_vouches_for_the_columns_as_sealed)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
