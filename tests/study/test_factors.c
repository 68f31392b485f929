/* Shares by block, remainders that cancel, and further treatments, from the draw to the verdict. */
#include <string.h>

#include "tests/support/people.h"

/* Blocks of `size` units, named b0, b1 and so on. */
static void write_blocks(const char *path, int blocks, int size)
{
    shell("awk 'BEGIN { print \"id,block,x\"; for (i = 0; i < %d; i++) "
          "print 1000 + i \",b\" int(i / %d) \",\" i %% 7 }' >%s",
          blocks * size, size, path);
}

/* The roster with the draw's columns, and an outcome on which e has an effect of 1. */
static void write_data(void)
{
    shell("paste -d, roster.csv draw.csv | awk -F, 'NR == 1 { print \"id,block,x,d,e,y\"; next } "
          "{ print $1 \",\" $2 \",\" $3 \",\" $5 \",\" $6 \",\" $6 + (NR %% 5) / 100 }' >data.csv");
}

static void forty_blocks_of_three_give_sixty_treated(void **state)
{
    (void)state;
    write_blocks("roster.csv", 40, 3);
    for (int study = 0; study < 5; study++) {
        write_study_plan(
            "plan.json",
            "'title': 't%d', 'design': {'type': 'complete', 'block': 'block', 'p': 0.5}", study);
        const json_t *drawn =
            answer(0, ANN "assign %s roster.csv -o draw%d.csv", commit_study(""), study);
        assert_int_equal(number_at(drawn, "arms.1"), 60);
    }
}

static void a_listed_block_has_its_own_share(void **state)
{
    (void)state;
    write_blocks("roster.csv", 3, 20);
    write_study_plan("plan.json", "'design': {'type': 'complete', 'block': 'block', 'p': 0.5,"
                                  "'p_by_block': {'b0': 0.1, 'b2': 0.75}}");
    answer(0, ANN "assign %s roster.csv -o draw.csv", commit_study(""));
    assert_string_equal(
        shell("awk -F, 'NR > 1 { n[int((NR - 2) / 20)] += $2 } END { print n[0], n[1], n[2] }' "
              "draw.csv")
            .out,
        "2 10 15\n");
}

static void a_block_without_a_share_or_a_misspelt_one_is_refused(void **state)
{
    (void)state;
    write_blocks("roster.csv", 2, 20);
    write_study_plan("plan.json",
                     "'design': {'type': 'complete', 'block': 'block', 'p_by_block': {'b0': 0.1}}");
    refused("the block \"b1\" has no share", ANN "assign %s roster.csv -o draw.csv",
            commit_study(""));
    write_study_plan("plan.json", "'design': {'type': 'complete', 'block': 'block', 'p': 0.5,"
                                  "'p_by_block': {'B0': 0.1}}");
    refused("has no block \"B0\"", ANN "assign %s roster.csv -o draw.csv", commit_study(""));
    write_study_plan("plan.json", "'design': {'type': 'complete', 'block': 'block', 'p': 0.5,"
                                  "'p_by_block': {'b0': {'1': 0.2, '0': 0.4, '2': 0.4}}}");
    refused("design.p_by_block.b0 has other arms", ANN "check plan.json");
}

static void shares_that_are_swapped_between_blocks_do_not_fit(void **state)
{
    (void)state;
    shell("awk 'BEGIN { print \"id,block,x,d,y\"; for (i = 0; i < 200; i++) print i \",b\" "
          "int(i / 100) \",\" int(i / 5) %% 7 \",\" ((i %% 5 == 0) == (i < 100)) \",\" i %% 3 }' "
          ">data.csv");
    const char *const shares[] = {"'b0': 0.2, 'b1': 0.8", "'b0': 0.8, 'b1': 0.2"};
    for (int swapped = 0; swapped < 2; swapped++) {
        write_study_plan(
            "plan.json",
            "'title': 't%d', 'design': {'type': 'complete', 'block': 'block', 'p_by_block': {%s}}",
            swapped, shares[swapped]);
        const outcome checked = shell(ANN "check plan.json --data data.csv 2>&1");
        assert_int_equal(strstr(checked.out, "Chance does that") != NULL, swapped);
    }
}

static void a_factor_is_drawn_and_held_against_the_data(void **state)
{
    (void)state;
    const char *const plan =
        "'design': {'type': 'complete', 'block': 'block', 'p': 0.25, 'factors': {%s}},"
        "'hypotheses': [{'id': 'y', 'outcome': 'y', 'treatment': 'e', 'estimator': {'method': "
        "'difference'}}]";
    write_blocks("roster.csv", 5, 20);
    write_study_plan("plan.json", plan, "'e': 0.5");
    const char *study = commit_study("");
    const json_t *drawn = answer(0, ANN "assign %s roster.csv -o draw.csv", study);
    assert_int_equal(number_at(drawn, "arms.1"), 25);
    assert_int_equal(number_at(drawn, "factors.e.1"), 50);

    write_study_plan("more.json", plan, "'e': 0.5, 'f': 0.5");
    refused("design.factors is not as in version 1", ANN "amend %s more.json --reason more", study);

    write_data();
    shell("awk -F, -v OFS=, 'NR == 2 { $5 = 1 - $5 } 1' data.csv >moved.csv");
    assert_contains(shell(ANN "run %s moved.csv", study).err,
                    "column \"e\" differs from the registry's draw");
    assert_near(number_at(answer(0, ANN "run %s data.csv", study), "hypotheses.0.estimate"), 1,
                0.03);
    assert_string_equal(text_at(verdict_of(0, "ann", study, "--data data.csv"), "evidence"),
                        "randomized");
}

static void a_treatment_with_no_share_of_its_own_borrows_none(void **state)
{
    (void)state;
    write_study_plan("plan.json",
                     "'design': {'type': 'bernoulli', 'p': 0.2}, 'hypotheses': [{'id': "
                     "'y', 'outcome': 'y', 'treatment': 'e', 'estimator': {'known_p': true}}]");
    refused("design.factors", ANN "check plan.json");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        people_test(forty_blocks_of_three_give_sixty_treated),
        people_test(a_listed_block_has_its_own_share),
        people_test(a_block_without_a_share_or_a_misspelt_one_is_refused),
        people_test(shares_that_are_swapped_between_blocks_do_not_fit),
        people_test(a_factor_is_drawn_and_held_against_the_data),
        people_test(a_treatment_with_no_share_of_its_own_borrows_none)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
