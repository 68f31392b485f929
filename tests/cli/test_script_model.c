/* Script models: what they are handed and give, their replay, and placebo draws. */
#include "tests/support/people.h"

#include <math.h>
#include <string.h>

#include "base/platform/process.h"

#define ESTIMATE "pap estimate plan.json data.csv --allow-exec"
#define VERIFY "--data data.csv --allow-exec"

/* The difference in means, with an error that is `shrunk` times too small. */
#define DIFFERENCE(shrunk)                                                                         \
    "awk -F, 'NR > 1 { n[$2]++; s[$2] += $1; q[$2] += $1 * $1 } END {"                             \
    " for (d in n) { m[d] = s[d] / n[d]; v += (q[d] / n[d] - m[d] ^ 2) / (n[d] - 1) };"            \
    " printf \"term,estimate,se\\ngap,%.12g,%.12g\\n\", m[1] - m[0], sqrt(v) / " shrunk            \
    " }' $1 >$2\n"

static void write_study(const char *script, const char *columns, const char *term)
{
    write_text("fit.sh", script);
    write_units("data.csv", 96, NULL);
    write_study_plan(
        "plan.json",
        "'design': {'type': 'complete', 'units': 96}, 'models': [{'id': 'm', 'type': 'script', "
        "'command': ['sh', 'fit.sh'],"
        " 'files': ['fit.sh'], 'columns': [%s]}], 'hypotheses': [{'id': 'h', 'model': 'm', %s}]",
        columns, term);
}

static const json_t *finding_from(const char *out, const char *term)
{
    write_study(pap_arena_printf(&test_arena, "printf '%s' >$2\n", out), "'y', 'd'", term);
    return json_at(answer(0, ESTIMATE), "hypotheses.0");
}

/* In R, 2 * pnorm(-2), 2 * pt(-2, 10) and pnorm(-1). */
static void its_terms_are_tested_by_what_it_gives(void **state)
{
    (void)state;
    static const struct {
        const char *out, *term;
        double p;
    } cases[] = {
        {"term,estimate,se\\ngap,1,0.5", "'term': 'gap'", 0.04550026389635842},
        {"term,estimate,se,df\\nb,7,1,5\\ngap,1,0.5,Inf", "'term': '2 * gap'", 0.04550026389635842},
        {"term,estimate,se,df\\nd[1],1,0.5,10", "'term': 'd[1]'", 0.07338803477074039},
        {"term,estimate,se,p\\ngap,1,0.5,0.2", "'term': 'gap'", 0.2},
        {"term,estimate,p\\ngap,1,0.2", "'term': 'gap', 'alternative': 'greater'", 0.1},
        {"term,estimate,p\\ngap,1,0.2", "'term': 'gap', 'alternative': 'less'", 0.9},
        {"term,estimate,se,p\\ngap,1,0.5,0.2",
         "'term': 'gap', 'null': 0.5, 'alternative': 'greater'", 0.15865525393145705}};
    for (size_t i = 0; i < PAP_COUNT(cases); i++) {
        const json_t *found = finding_from(cases[i].out, cases[i].term);
        assert_close(number_at(found, "p"), cases[i].p, 1e-10);
        assert_string_equal(text_at(found, "guarantee"), "assumed");
    }
    assert_true(json_is_null(json_at(finding_from("term,estimate\\ngap,1", "'term': 'gap'"), "p")));
    assert_string_equal(text_at(finding_from("term,estimate\\ngap,NA", "'term': 'gap'"), "status"),
                        "unreported");
}

static void what_cannot_be_used_is_named(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"echo term,estimate,std; echo gap,1,1", "unknown column, \"std\""},
        {"echo term,estimate; echo gap,1; echo gap,2", "a term of its own"},
        {"echo term,estimate,p; echo gap,1,2", "a p outside 0 to 1"},
        {"echo term,estimate; echo other,1", "other"}};
    for (size_t i = 0; i < PAP_COUNT(cases); i++) {
        write_study(pap_arena_printf(&test_arena, "(%s) >$2\n", cases[i][0]), "'y', 'd'",
                    "'term': 'gap'");
        const outcome done = shell(ESTIMATE);
        assert_true(done.status == PAP_EINPUT || done.status == PAP_UNPROVEN);
        assert_contains(done.err, cases[i][1]);
    }
    assert_contains(shell("pap estimate plan.json data.csv").err, "--allow-exec");
    write_study("", "'y', 'd'", "'term': 'a - b'");
    refused("no covariance between its terms", "pap check plan.json");
}

static void it_sees_numbers_for_ids_and_a_seeded_order(void **state)
{
    (void)state;
    write_study("cp $1 $HERE/seen.csv; printf 'term,estimate\\ngap,1' >$2\n", "'id', 'd', 'y'",
                "'term': 'gap'");
    answer(0, "PAP_CONFINE=no HERE=$PWD " ESTIMATE);
    assert_string_equal(shell("cut -d, -f1 seen.csv").out, shell("echo id; seq 96").out);
    assert_int_equal(count_of("seen.csv", "d", "1"), 48);
    assert_string_not_equal(shell("tail -n +2 seen.csv | cut -d, -f2").out,
                            shell("tail -n +2 data.csv | cut -d, -f5").out);
    assert_string_not_equal(shell("tail -n +2 seen.csv | cut -d, -f2").out,
                            shell("tail -n +2 data.csv | LC_ALL=C sort | cut -d, -f5").out);
}

static const char *run_study(const char *script)
{
    write_study(script, "'y', 'd'", "'term': 'gap'");
    const char *study = commit_study("");
    answer(0, "ERROR=0 " ANN "run %s data.csv --allow-exec", study);
    assert_int_equal(shell("rm fit.sh").status, 0);
    return study;
}

static bool says(const json_t *verdict, const char *words)
{
    return strstr(pap_arena_adopt(&test_arena, json_dumps(verdict, 0)), words);
}

static void it_is_replayed_to_one_part_in_a_million(void **state)
{
    (void)state;
    const char *study = run_study("printf \"term,estimate,se\\ngap,2.00000$ERROR,1\" >$2\n");
    setenv("ERROR", "02", 1);
    assert_string_equal(
        check_of(verdict_of(PAP_UNPROVEN, "ann", study, "--data data.csv"), "replay"), "unproven");
    assert_true(says(verdict_of(PAP_OK, "ann", study, VERIFY),
                     pap_can_confine() ? "ran confined" : "ran unconfined"));
    setenv("ERROR", "9", 1);
    assert_true(says(verdict_of(PAP_UNPROVEN, "ann", study, VERIFY), "may answer differently"));
}

static void placebo_draws_pass_a_sound_test(void **state)
{
    (void)state;
    assert_true(says(verdict_of(PAP_OK, "ann", run_study(DIFFERENCE("1")), VERIFY " --placebo 40"),
                     "of 40 placebo draws"));
}

static void placebo_draws_catch_errors_that_are_too_small(void **state)
{
    (void)state;
    const char *study = run_study(DIFFERENCE("10"));
    verdict_of(PAP_OK, "ann", study, VERIFY);
    const json_t *verdict = verdict_of(PAP_UNPROVEN, "ann", study, VERIFY " --placebo 40");
    assert_string_equal(check_of(verdict, "size"), "unproven");
    assert_true(says(verdict, "too often"));
    refused("--allow-exec", ANN "verify %s --placebo 40", study);
}

/* The script fails unless each village has one arm, and each site three treated villages. */
static void placebo_draws_keep_to_the_design(void **state)
{
    (void)state;
    write_study(
        "awk -F, 'NR > 1 { v[$1] += $3; s[$2] += $3 } END { for (k in v) if (v[k] % 4) exit 1;"
        " for (k in s) if (s[k] != 12) exit 1; print \"term,estimate,p\\ngap,1,\" (v[1] ? 1 : "
        "0.01) }' $1 >$2\n",
        "'village', 'site', 'd'", "'term': 'gap'");
    json_t *plan = read_json("plan.json");
    json_object_update(json_at(plan, "design"), json_of("{'cluster': 'village', 'block': 'site'}"));
    write_json("plan.json", plan);
    const char *study = commit_study("");
    answer(0, ANN "run %s data.csv --allow-exec", study);
    assert_true(says(verdict_of(PAP_UNPROVEN, "ann", study, VERIFY " --placebo 40"), "too often"));
}

/* R gives 701 for the difference in medians, and 245 for its error on 5,000 draws. */
static void check_example(const char *program, const char *file)
{
    needs_program(program);
    write_text(file, read_text(source_path(
                         pap_arena_printf(&test_arena, "docs/examples/script/%s", file))));
    const json_t *result = answer(0,
                                  "sed 's/Rscript/%s/; s/fit.R/%s/g' '%s' >plan.json; pap estimate "
                                  "plan.json '%s' --allow-exec",
                                  program, file, source_path("docs/examples/script/medians.json"),
                                  source_path("docs/examples/training/trial.csv"));
    assert_near(number_at(result, "hypotheses.0.estimate"), 701, 1e-9);
    assert_close(number_at(result, "hypotheses.0.se"), 245, 0.25);
}

static void the_python_example_runs(void **state)
{
    (void)state;
    check_example("python3", "fit.py");
}

static void the_r_example_runs(void **state)
{
    (void)state;
    check_example("Rscript", "fit.R");
}

int main(void)
{
    const struct CMUnitTest tests[] = {people_test(its_terms_are_tested_by_what_it_gives),
                                       people_test(what_cannot_be_used_is_named),
                                       people_test(it_sees_numbers_for_ids_and_a_seeded_order),
                                       people_test(it_is_replayed_to_one_part_in_a_million),
                                       people_test(placebo_draws_pass_a_sound_test),
                                       people_test(placebo_draws_catch_errors_that_are_too_small),
                                       people_test(placebo_draws_keep_to_the_design),
                                       scratch_test(the_python_example_runs),
                                       scratch_test(the_r_example_runs)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
