/* The registry's draw, and data held against it. */
#include <string.h>

#include "schema/option.h"
#include "tests/support/people.h"

static const char *label(const char *prefix, int number)
{
    return pap_arena_printf(&test_arena, "%s%d", prefix, number);
}

static void arms_fill_each_block_by_their_shares(void **state)
{
    (void)state;
    write_study_plan(
        "plan.json",
        "'design': {'type': 'complete', 'block': 'site', 'p': {'cash': 0.25, 'loan': 0.3, 'none': "
        "0.45}},"
        "'hypotheses': [{'id': 'y', 'outcome': 'y', 'contrast': [['cash', 'loan'], 'none'],"
        "                'estimator': {'learner': 'ols'}}]");
    write_roster("roster.csv", 96);
    const char *study = commit_study("");
    const json_t *drawn = answer(0, ANN "assign %s roster.csv -o draw.csv", study);
    assert_int_equal(number_at(drawn, "arms.cash"), 24);
    assert_string_equal(text_at(drawn, "pinned.0"), "x");
    for (int site = 0; site < 4; site++) {
        size_t cash = 0, loan = 0;
        for (int id = 24 * site + 1; id <= 24 * site + 24; id++) {
            cash += strcmp(cell_of("draw.csv", label("", id), "d"), "cash") == 0;
            loan += strcmp(cell_of("draw.csv", label("", id), "d"), "loan") == 0;
        }
        assert_int_equal(cash, 6);
        assert_in_range(loan, 7, 8);
    }
    write_units("data.csv", 96, "draw.csv");
    assert_null(json_at(answer(0, ANN "run %s data.csv --units units.csv", study), "fold_seed"));
    for (int id = 1; id <= 96; id++)
        assert_string_equal(cell_of("units.csv", label("", id), "fold"),
                            cell_of("draw.csv", label("", id), "fold"));
    assert_string_equal(text_at(verdict_of(0, "ann", study, "--data data.csv"), "evidence"),
                        "randomized");
}

static void a_roster_is_drawn_once_whoever_sends_it_in_whatever_order(void **state)
{
    (void)state;
    write_study_plan("plan.json", "'people': {'authors': ['%s']}", new_person("bo"));
    write_roster("roster.csv", 40);
    write_roster("longer.csv", 41);
    shell("(head -1 roster.csv; tail -n +2 roster.csv | sort -r) >turned.csv;"
          "sed '2,$s/^/new/' roster.csv >renamed.csv");
    const char *study = commit_study("");
    answer(0, AS("bo") "cosign %s", study);
    answer(0, ANN "assign %s roster.csv -o draw.csv", study);
    refused("cannot be made again", ANN "assign %s longer.csv -o other.csv", study);
    refused("cannot be made again", ANN "assign %s renamed.csv -o other.csv", study);
    refused("--attach", AS("bo") "assign %s roster.csv -o other.csv", study);
    assert_int_not_equal(shell("test -e other.csv").status, 0);
    answer(0, ANN "export %s --colleague -o files.json", study);
    answer(0, AS("bo") "assign %s turned.csv -o other.csv --attach files.json", study);
    assert_string_equal(read_text("other.csv"), read_text("draw.csv"));
    assert_int_equal(logged_entries(), 3);
}

static void data_at_odds_with_the_roster_are_refused_by_unit(void **state)
{
    (void)state;
    write_study_plan("plan.json", "'design': {'type': 'complete', 'p': 0.5, 'block': 'site'}");
    write_roster("roster.csv", 48);
    const char *study = commit_study("");
    answer(0, ANN "assign %s roster.csv -o draw.csv", study);
    write_units("data.csv", 48, "draw.csv");
    static const char *const faults[][2] = {
        {"$5 = 1 - $5", "\"d\" differs from the registry's draw for unit 17"},
        {"$5 = \"\"", "\"d\" differs from the registry's draw for unit 17"},
        {"$3 = \"s2\"", "\"site\" differs from the roster for unit 17"},
        {"$4 = 0.123", "\"x\" differs from the roster for unit 17"},
        {"$1 = 170", "no roster has unit 170"}};
    for (size_t i = 0; i < PAP_COUNT(faults); i++) {
        shell("awk -F, -v OFS=, '$1 == 17 {%s} 1' data.csv >bad.csv", faults[i][0]);
        refused(faults[i][1], ANN "run %s bad.csv", study);
    }
    write_study_plan("plan.json", "");
    refused("design.block", ANN "amend %s plan.json --reason simpler", study);
    assert_int_equal(logged_entries(), 2);
}

static void a_unit_that_the_data_lack_is_a_missing_outcome(void **state)
{
    (void)state;
    write_study_plan("plan.json", "'design': {'type': 'complete', 'p': 0.5, 'block': 'site'}");
    write_roster("roster.csv", 96);
    const char *study = commit_study("");
    answer(0, ANN "assign %s roster.csv -o draw.csv", study);
    write_units("data.csv", 96, "draw.csv");
    shell("awk -F, '$1 != 7 && $3 != \"s3\"' data.csv >fewer.csv;"
          "awk -F, -v OFS=, '$1 == 7 || $3 == \"s3\" {$6 = \"\"} 1' data.csv >blank.csv");
    const json_t *fewer = answer(0, ANN "run %s fewer.csv", study);
    const json_t *blank = answer(0, ANN "run %s blank.csv --reason 'rows kept'", study);
    assert_true(json_equal(fewer, blank));
    assert_int_equal(number_at(fewer, "hypotheses.0.missing"), 25);
    assert_string_equal(text_at(fewer, "hypotheses.0.guarantee"), "assumed");
    verdict_of(0, "ann", study, "--data fewer.csv");
}

static void clusters_are_drawn_before_their_units_are_known(void **state)
{
    (void)state;
    write_study_plan(
        "plan.json",
        "'design': {'type': 'complete', 'p': 0.5, 'block': 'site', 'cluster': 'village'}");
    write_units("units.csv", 96, NULL);
    shell("cut -d, -f2,3 units.csv | uniq >roster.csv");
    const char *study = commit_study("");
    assert_int_equal(number_at(answer(0, ANN "assign %s roster.csv -o draw.csv", study), "rows"),
                     24);
    assert_int_equal(count_of("draw.csv", "d", "1"), 12);
    write_units("data.csv", 92, "draw.csv");
    const json_t *result = answer(0, ANN "run %s data.csv --units adjusted.csv", study);
    assert_string_equal(text_at(result, "hypotheses.0.guarantee"), "assumed");
    for (int id = 1; id <= 92; id++)
        assert_string_equal(cell_of("adjusted.csv", label("", id), "fold"),
                            cell_of("draw.csv", label("v", (id + 3) / 4), "fold"));
    assert_string_equal(text_at(verdict_of(0, "ann", study, "--data data.csv"), "evidence"),
                        "self_declared");
}

/* Enrols units 1 to `count` in waves, and checks the run against the draws. */
static const char *enrol_in_waves(int count, int wave)
{
    write_roster("all.csv", (size_t)count);
    const char *study = commit_study("");
    write_text("draw.csv", "id,d,fold\n");
    for (int from = 0; from < count; from += wave) {
        shell("sed -n '1p;%d,%dp' all.csv >wave.csv", from + 2, from + wave + 1);
        answer(0, ANN "assign %s wave.csv -o part.csv", study);
        shell("tail -n +2 part.csv >>draw.csv");
    }
    write_units("data.csv", (size_t)count, "draw.csv");
    answer(0, ANN "run %s data.csv --units units.csv", study);
    for (int id = 1; id <= count; id++)
        assert_string_equal(cell_of("units.csv", label("", id), "fold"),
                            cell_of("draw.csv", label("", id), "fold"));
    return study;
}

static void later_rosters_add_only_new_blocks(void **state)
{
    (void)state;
    write_study_plan("plan.json",
                     "'design': {'type': 'complete', 'p': 0.5, 'block': 'site', 'units': 72}");
    const char *study = enrol_in_waves(72, 24);
    write_text("wave.csv", "id,site\n500,s2\n501,s2\n");
    refused("block \"s2\" is on an earlier roster", ANN "assign %s wave.csv -o part.csv", study);
    write_text("wave.csv", "id,site\n5,s9\n501,s9\n");
    refused("unit \"5\" is on an earlier roster", ANN "assign %s wave.csv -o part.csv", study);
    assert_string_equal(text_at(verdict_of(0, "ann", study, "--data data.csv"), "evidence"),
                        "randomized");
}

static void small_waves_fill_the_folds_evenly(void **state)
{
    (void)state;
    write_study_plan("plan.json", "'design': {'type': 'bernoulli', 'p': 0.5}");
    enrol_in_waves(30, 2);
    for (int fold = 1; fold <= 5; fold++)
        assert_int_equal(count_of("draw.csv", "fold", label("", fold)), 6);
}

static void ids_are_written_as_the_roster_spells_them(void **state)
{
    (void)state;
    write_study_plan("plan.json", "");
    write_text("roster.csv", "id\n007\n012\n130\n044\n");
    answer(0, ANN "assign %s roster.csv -o draw.csv", commit_study(""));
    assert_non_null(cell_of("draw.csv", "007", "d"));
    assert_int_equal(count_of("draw.csv", "d", "1"), 2);
}

static void a_long_roster_is_written_whole_whatever_the_threads(void **state)
{
    (void)state;
    write_study_plan("plan.json", "");
    shell("(echo id; seq 300000) >roster.csv");
    const char *study = commit_study("");
    answer(0, ANN "assign %s roster.csv -o draw.csv --threads 1", study);
    answer(0, ANN "assign %s roster.csv -o again.csv --threads 4", study);
    assert_string_equal(
        shell("cmp draw.csv again.csv && awk -F, 'NR > 1 {ids += $1; d += $2; folds += $3}"
              " END {printf \"%%.0f %%d %%d\", ids, d, folds}' draw.csv")
            .out,
        "45000150000 150000 900000");
}

static void nothing_is_drawn_without_shares_or_after_the_data(void **state)
{
    (void)state;
    write_units("data.csv", 48, NULL);
    write_study_plan("plan.json", "'design': {'type': 'complete'}");
    refused("design.p", ANN "assign %s data.csv -o draw.csv", commit_study(""));
    write_study_plan("plan.json", "");
    const char *study = commit_study("");
    write_text("twice.csv", "id\n8\n8\n");
    refused("repeats the id \"8\"", ANN "assign %s twice.csv -o draw.csv", study);
    for (const char *const *id = PAP_CHOICES("1,001", "#REF!", "N/A", "--", "1.23E+15"); *id;
         id++) {
        write_text("odd.csv", pap_arena_printf(&test_arena, "id\n997\n998\n\"%s\"\n999\n", *id));
        refused(pap_arena_printf(&test_arena, "line 4, column \"id\" holds \"%s\"", *id),
                ANN "assign %s odd.csv -o draw.csv", study);
    }
    answer(0, ANN "run %s data.csv", study);
    refused("too late", ANN "assign %s data.csv -o draw.csv", study);
    assert_int_equal(logged_entries(), 4);
}

static void a_unit_that_a_joined_file_lacks_keeps_its_drawn_arm(void **state)
{
    (void)state;
    write_study_plan(
        "plan.json",
        "'sources': {'before': {'baseline': true}, 'after': {}}, 'tables': {'main': "
        "[{'from': 'before'}, {'join': 'after', 'by': 'id', 'columns': ['d', 'y']}]}, "
        "'data': {'table': 'main', 'id': 'id', 'treatment': 'd', 'covariates': ['x']}, "
        "'design': {'type': 'complete', 'p': 0.5}");
    write_roster("roster.csv", 96);
    const char *study = commit_study("");
    answer(0, ANN "assign %s roster.csv -o draw.csv", study);
    write_units("all.csv", 96, "draw.csv");
    assert_int_equal(shell("sed '3d;9d' all.csv >after.csv").status, 0);
    const json_t *result = answer(0, ANN "run %s before=roster.csv after=after.csv", study);
    assert_int_equal(number_at(result, "hypotheses.0.n"), 94);
    assert_int_equal(number_at(result, "hypotheses.0.missing"), 2);
    verdict_of(0, "ann", study, "--data before=roster.csv --data after=after.csv");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        people_test(a_unit_that_a_joined_file_lacks_keeps_its_drawn_arm),
        people_test(arms_fill_each_block_by_their_shares),
        people_test(a_roster_is_drawn_once_whoever_sends_it_in_whatever_order),
        people_test(data_at_odds_with_the_roster_are_refused_by_unit),
        people_test(a_unit_that_the_data_lack_is_a_missing_outcome),
        people_test(clusters_are_drawn_before_their_units_are_known),
        people_test(later_rosters_add_only_new_blocks),
        people_test(small_waves_fill_the_folds_evenly),
        people_test(ids_are_written_as_the_roster_spells_them),
        people_test(a_long_roster_is_written_whole_whatever_the_threads),
        people_test(nothing_is_drawn_without_shares_or_after_the_data),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
