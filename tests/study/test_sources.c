/* A study of several files, from its plan to its verdict. */
#include <string.h>

#include "tests/support/people.h"

#define FILES "households=households.csv members=members.csv"
#define DATA "--data households.csv --data members.csv"

static void must(const char *command)
{
    const outcome done = shell("%s", command);
    assert_string_equal(done.status ? done.err : "", "");
    assert_int_equal(done.status, 0);
}

/* The manual's example, with its plan edited by sed. */
static const char *start(const char *edit)
{
    shell("cp '%s'/* .", source_path("docs/examples/two-files"));
    assert_int_equal(shell("sed -i '%s' plan.yaml", edit).status, 0);
    return text_at(answer(0, ANN "commit plan.yaml"), "study");
}

static const char *text_of(const json_t *value)
{
    pap_buffer text = {0};
    pap_json_write(value, PAP_JSON_COMPACT, &text);
    return pap_arena_adopt(&test_arena, text.data);
}

static void the_example_verifies_from_its_raw_files(void **state)
{
    (void)state;
    const char *study = start("");
    assert_contains(shell("pap check plan.yaml --data households=households.csv").out,
                    "No consent");
    const json_t *result = answer(0, ANN "run %s " FILES " --save main=main.csv", study);
    assert_int_equal(number_at(result, "flow.main.0.rows"),
                     count_of("households.csv", "consent", "0"));
    assert_string_equal(text_at(result, "hypotheses.1.guarantee"), "asymptotic");
    assert_contains(text_of(verdict_of(0, "ann", study, DATA)),
                    "The plan builds log_income from members$wage");
    assert_contains(text_of(verdict_of(3, "ann", study, "--data members=members.csv")),
                    "also needs these sources");
    verdict_of(0, "ann", study, DATA " --html verdict.html");
    assert_contains(read_text("verdict.html"), "Flow of units");
    answer(0, ANN "report %s --data households=households.csv --data members=members.csv -o r.md",
           study);
    assert_contains(read_text("r.md"), "No consent");
    must("mkdir in && cp *.csv in");
    answer(0, ANN "export %s -o in/bundle.json", study);
    write_text("in/batch.csv", "bundle,data\nbundle.json,members=members.csv; households.csv\n");
    must("rm members.csv households.csv");
    assert_contains(shell(AS("editor") "verify --batch in/batch.csv --json").out,
                    "\"id\":\"replay\",\"status\":\"pass\"");
}

static void a_correction_names_its_source_and_a_shuffle_is_none(void **state)
{
    (void)state;
    const char *study = start("");
    answer(0, ANN "run %s " FILES, study);
    const size_t entries = logged_entries();
    must("(head -1 members.csv; tail -n +2 members.csv | sort -r) >turned.csv;"
         "sed '2s/$/0/' members.csv >mended.csv");
    answer(0, ANN "run %s households=households.csv members=turned.csv", study);
    assert_int_equal(logged_entries(), entries);
    refused("members$wage", ANN "run %s households=households.csv members=mended.csv", study);
    assert_string_equal(
        check_of(verdict_of(1, "ann", study, "--data households.csv --data mended.csv"), "data"),
        "fail");
    answer(0, ANN "run %s households=households.csv members=mended.csv --reason typo", study);
    assert_string_equal(check_of(verdict_of(0, "ann", study, DATA " --data mended.csv"), "replay"),
                        "pass");
}

static void a_new_column_leaves_the_old_hypotheses_as_planned(void **state)
{
    (void)state;
    const char *study = start("$a tests: [{id: own, rule: holm, of: [log_income]}]");
    answer(0, ANN "run %s " FILES, study);
    must("sed -i 's/\"poor = income < 2000\"/\"poor = income < 1500\", \"rich = income > 4000\"/'"
         " plan.yaml");
    answer(0, ANN "amend %s plan.yaml --reason threshold", study);
    assert_contains(shell(ANN "diff %s", study).out, "table \"main\", step 4");
    answer(0, ANN "run %s " FILES, study);
    answer(0, ANN "claims %s -o claims.csv", study);
    const json_t *verdict = verdict_of(3, "ann", study, DATA " --claims claims.csv");
    assert_string_equal(text_at(verdict, "hypotheses.0.standing"), "deviated");
    assert_string_equal(text_at(verdict, "hypotheses.1.standing"), "confirmatory");
}

static void a_keep_on_the_outcome_is_named_and_counts_as_attrition(void **state)
{
    (void)state;
    const char *study = start("s/^data:/    - keep: income < 3000\\n&/");
    const json_t *result = answer(0, ANN "run %s " FILES, study);
    assert_string_equal(text_at(result, "hypotheses.1.guarantee"), "assumed");
    answer(0, ANN "export %s -o bundle.json", study);
    const char *verdict = shell("pap verify bundle.json --json " DATA).out;
    assert_contains(verdict, "step 5 of main (keep income < 3000)");
    assert_contains(verdict, pap_arena_printf(&test_arena, "\\\"log_income\\\" lost %.0f of",
                                              number_at(result, "flow.main.2.arms.1.units")));
}

/* Gives the households the registry's draw, from a roster of these of their fields. */
static const char *draw(const char *fields, const char *edit)
{
    const char *study = start(edit);
    shell("cut -d, -f%s households.csv >roster.csv", fields);
    answer(0, ANN "assign %s roster.csv -o draw.csv", study);
    must("awk -F, -v OFS=, 'NR == FNR {arm[$1] = $2; next} {$2 = arm[$1]; print}' draw.csv "
         "households.csv >drawn.csv");
    refused("registry's draw", ANN "run %s " FILES, study);
    must("mv drawn.csv households.csv");
    return study;
}

static void a_roster_pins_the_columns_of_a_baseline_keep(void **state)
{
    (void)state;
    const char *study = draw("1,3,4", "");
    must("sed '2s/1$/0/' households.csv >altered.csv");
    refused("\"consent\" differs from the roster",
            ANN "run %s households=altered.csv members=members.csv", study);
    const json_t *result = answer(0, ANN "run %s " FILES, study);
    assert_int_equal(number_at(result, "rows"), count_of("households.csv", "consent", "1"));
    assert_string_equal(text_at(verdict_of(0, "ann", study, DATA), "evidence"), "randomized");
}

static void a_keep_that_no_roster_pinned_is_not_randomized_evidence(void **state)
{
    (void)state;
    const char *study = draw("1,3", "");
    answer(0, ANN "run %s " FILES, study);
    const json_t *verdict = verdict_of(0, "ann", study, DATA);
    assert_string_equal(text_at(verdict, "evidence"), "self_declared");
    assert_contains(text_of(verdict), "households$consent");
}

static void a_roster_puts_back_those_that_a_later_keep_drops(void **state)
{
    (void)state;
    const char *study =
        draw("1,3,4", "s/^data:/    - keep: income < 3000\\ndescribe: [{id: n, value: n()}]\\n&/");
    const json_t *result = answer(0, ANN "run %s " FILES, study);
    assert_int_equal(number_at(result, "rows"), count_of("households.csv", "consent", "1"));
    assert_int_equal(number_at(result, "described.n"),
                     number_at(result, "rows") - number_at(result, "flow.main.2.rows"));
}

static void each_dataset_takes_its_own_sources(void **state)
{
    (void)state;
    write_text("plan.yaml",
               "pap: 1\ntitle: Waves\ndatasets: [mid, end]\n"
               "sources: {base: {baseline: true}, a: {}, b: {}}\ntables:\n"
               "  mid: [{from: base}, {join: a, by: [id]}]\n"
               "  end: [{from: base}, {join: b, by: [id]}]\n"
               "data: {table: end, id: id, treatment: d}\ndesign: {type: complete}\nhypotheses:\n"
               "  - {id: y, outcome: y, table: mid, dataset: mid, estimator: {method: ols}}\n"
               "  - {id: z, outcome: z, dataset: end, estimator: {method: ols}}\n");
    write_units("all.csv", 200, NULL);
    must("cut -d, -f1,5 all.csv >base.csv; cut -d, -f1,6 all.csv >a.csv; cut -d, -f1,7 all.csv "
         ">b.csv");
    const char *study = text_at(answer(0, ANN "commit plan.yaml"), "study");
    answer(0, ANN "run %s base=base.csv a=a.csv --dataset mid", study);
    refused("b=FILE", ANN "run %s base=base.csv --dataset end", study);
    answer(0, ANN "run %s base=base.csv b=b.csv --dataset end", study);
    verdict_of(0, "ann", study, "--data b.csv --data a.csv --data base.csv");
    verdict_of(3, "ann", study, "--data b.csv --data base.csv");
}

static void a_custodian_releases_each_source(void **state)
{
    (void)state;
    const char *study = start(pap_arena_printf(
        &test_arena, "s|^data:|people: {custodian: \"%s\"}\\n&|; s/missing:/skip: 1, &/",
        new_person("kim")));
    answer(0, AS("kim") "seal %s " FILES, study);
    answer(0, AS("kim") "release %s " FILES " --to ann/key.pub -o sealed", study);
    answer(0, ANN "open sealed -o data.csv");
    assert_null(strstr(read_text("data-members.csv"), "person"));
    answer(0, ANN "run %s households=data-households.csv members=data-members.csv", study);
    assert_string_equal(text_at(verdict_of(0, "ann", study, DATA), "evidence"), "custodian");
}

static void a_model_takes_several_rows_a_unit_from_one_file(void **state)
{
    (void)state;
    write_text("plan.yaml", "pap: 1\ntitle: Visits\ndata: {id: village, treatment: d}\n"
                            "design: {type: complete}\nmodels: [{id: m, formula: y ~ d}]\n"
                            "hypotheses: [{id: y, model: m, term: d}]\n");
    write_units("data.csv", 200, NULL);
    must("(head -1 data.csv; tail -n +2 data.csv | sort -r) >turned.csv");
    const char *study = text_at(answer(0, ANN "commit plan.yaml"), "study");
    answer(0, ANN "run %s data.csv", study);
    verdict_of(0, "ann", study, "--data turned.csv");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        people_test(the_example_verifies_from_its_raw_files),
        people_test(a_correction_names_its_source_and_a_shuffle_is_none),
        people_test(a_new_column_leaves_the_old_hypotheses_as_planned),
        people_test(a_keep_on_the_outcome_is_named_and_counts_as_attrition),
        people_test(a_roster_pins_the_columns_of_a_baseline_keep),
        people_test(a_keep_that_no_roster_pinned_is_not_randomized_evidence),
        people_test(a_roster_puts_back_those_that_a_later_keep_drops),
        people_test(each_dataset_takes_its_own_sources),
        people_test(a_custodian_releases_each_source),
        people_test(a_model_takes_several_rows_a_unit_from_one_file)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
