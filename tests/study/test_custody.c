/* Custodians and analysts. */
#include <readstat.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/support/people.h"

#define KIM AS("kim")

static const char *analysts[2];

/* Kim is the custodian, and a1 and a2 the analysts. */
static const char *start(const char *flags)
{
    analysts[0] = new_person("a1");
    analysts[1] = new_person("a2");
    write_study_plan(
        "plan.json",
        "'folds': {'count': 2}, 'people': {'custodian': '%s', 'analysts': ['%s', '%s']},"
        "'hypotheses': [{'id': 'y', 'outcome': 'y', 'estimator': {'learner': 'analysts'}}]",
        new_person("kim"), analysts[0], analysts[1]);
    write_units("data.csv", 200, NULL);
    return commit_study(flags);
}

/* Leaves openK.csv, and guessK.csv with 2x + 2 for every unit. */
static void hand_over(const char *study, int fold)
{
    answer(0, KIM "release %s data.csv --fold %d --to %s -o sealed%d", study, fold,
           analysts[fold - 1], fold);
    answer(0, AS("a%d") "open sealed%d -o open%d.csv", fold, fold, fold);
    shell("awk -F, 'NR == 1 {print \"id,y\"; next} {print $1 \",\" 2 * $4 + 2}' data.csv "
          ">guess%d.csv",
          fold);
}

static void predict(const char *study, int fold)
{
    answer(0, AS("a%d") "predict %s guess%d.csv --fold %d -o fold%d", fold, study, fold, fold,
           fold);
}

static void the_analysts_predictions_adjust_the_estimate(void **state)
{
    (void)state;
    const char *study = start("--embargo");
    answer(0, ANN "export %s --colleague -o files.json", study);
    refused("--attach", KIM "seal %s data.csv", study);
    answer(0, KIM "seal %s data.csv --attach files.json", study);
    for (int fold = 1; fold <= 2; fold++) {
        hand_over(study, fold);
        refused(fold == 1 ? "fold 1 has no predictions" : "--attach", KIM "run %s data.csv", study);
        predict(study, fold);
    }
    answer(0, KIM "run %s data.csv --attach fold1 --attach fold2 --units units.csv", study);
    for (int id = 1; id <= 200; id++) {
        const char *key = pap_arena_printf(&test_arena, "%d", id);
        const char *own =
            pap_arena_printf(&test_arena, "open%s.csv", cell_of("units.csv", key, "fold"));
        assert_near(strtod(cell_of("units.csv", key, "y"), NULL),
                    2 * strtod(cell_of(own, key, "x"), NULL) + 2, 1e-9);
        assert_string_equal(cell_of(own, key, "y"), "");
        assert_string_equal(cell_of(own, key, "d"), "");
    }
    assert_int_equal(count_of("open1.csv", "y", ""), 100);
    assert_string_equal(text_at(verdict_of(0, "kim", study, "--data data.csv"), "evidence"),
                        "custodian");
    assert_int_equal(shell("grep -rq pap_manifest a1").status, 1);
}

static void each_step_is_refused_out_of_turn(void **state)
{
    (void)state;
    const char *study = start("");
    refused("only the custodian", ANN "seal %s data.csv", study);
    refused("pap seal", KIM "release %s data.csv --fold 1 --to %s -o out", study, analysts[0]);
    refused("has no predictions", KIM "run %s data.csv", study);
    answer(0, KIM "seal %s data.csv", study);
    refused("pap release", AS("a1") "predict %s data.csv --fold 1 -o out", study);
    refused("no fold 3", KIM "release %s data.csv --fold 3 --to %s -o out", study, analysts[0]);
    refused("not an analyst", KIM "release %s data.csv --fold 1 --to %s -o out", study,
            new_person("eve"));
    hand_over(study, 1);
    refused("first", KIM "release %s data.csv --fold 2 --to %s -o out", study, analysts[0]);
    refused("has had the outcomes", AS("a1") "predict %s guess1.csv --fold 2 -o out", study);
    shell("head -20 guess1.csv >short.csv; sed '2,$s/,.*/,/' guess1.csv >empty.csv");
    refused("lacks unit", AS("a1") "predict %s short.csv --fold 1 -o out", study);
    refused("is empty", AS("a1") "predict %s empty.csv --fold 1 -o out", study);
    predict(study, 1);
    refused("predicted once", AS("a1") "predict %s data.csv --fold 1 -o out", study);
    assert_int_not_equal(shell("test -e out").status, 0);
    assert_int_equal(logged_entries(), 4);
}

static void data_too_few_for_analysts_are_refused_before_any_works(void **state)
{
    (void)state;
    start("");
    json_t *plan = read_json("plan.json");
    json_object_set_new(json_at(plan, "folds"), "count", json_integer(3));
    write_json("plan.json", plan);
    const char *study = commit_study("");
    write_units("few.csv", 24, NULL);
    refused("analysts", KIM "seal %s few.csv", study);
    assert_int_equal(logged_entries(), 2);
}

static void repeated_steps_give_their_files_again(void **state)
{
    (void)state;
    const char *study = start("");
    for (int round = 0; round < 2; round++) {
        answer(0, KIM "seal %s data.csv", study);
        hand_over(study, 1);
        predict(study, 1);
        shell("mv fold1 round%d; find kim a1 -type f ! -name key -delete", round);
    }
    assert_string_equal(shell("cmp round0 round1 && echo same").out, "same\n");
    assert_int_equal(logged_entries(), 4);
}

static void a_release_opens_only_whole_and_for_its_recipient(void **state)
{
    (void)state;
    const char *study = start("");
    answer(0, KIM "seal %s data.csv", study);
    hand_over(study, 1);
    refused(analysts[0], AS("a2") "open sealed1 -o out.csv");
    shell("head -c -1 sealed1 >short; cat sealed1 sealed1 >long");
    refused("short", AS("a1") "open short -o out.csv");
    refused("long", AS("a1") "open long -o out.csv");
    refused("data.csv", AS("a1") "open data.csv -o out.csv");
    assert_int_not_equal(shell("test -e out.csv").status, 0);
}

static void an_author_runs_a_large_release_of_everything(void **state)
{
    (void)state;
    write_study_plan("plan.json", "'people': {'custodian': '%s'}", new_person("kim"));
    write_units("plain.csv", 30000, NULL);
    shell("sed '2s/^1/=1+1/; 3s/^2/\"a, b\"/; 4s/^3/Ñu/' plain.csv >data.csv");
    const char *study = commit_study("");
    answer(0, KIM "seal %s data.csv", study);
    answer(0, KIM "release %s data.csv --to ann/key.pub -o sealed", study);
    answer(0, ANN "open sealed -o mine.csv");
    assert_int_equal(shell("grep -q village mine.csv").status, 1);
    answer(0, ANN "run %s mine.csv", study);
    assert_int_equal(logged_entries(), 4);
    assert_string_equal(text_at(verdict_of(0, "ann", study, "--data data.csv"), "evidence"),
                        "custodian");
}

static ssize_t put(const void *bytes, size_t size, void *file)
{
    return (ssize_t)fwrite(bytes, 1, size, file);
}

/* Arm 2 has an effect of 5 against arm 1. */
static void write_stata(const char *path, const char *first, const char *second)
{
    enum { ROWS = 60 };
    static const char *const names[] = {"id", "d", "x", "y"};
    FILE *file = fopen(path, "wb");
    readstat_writer_t *writer = readstat_writer_init();
    readstat_set_data_writer(writer, put);
    readstat_label_set_t *labels = readstat_add_label_set(writer, READSTAT_TYPE_INT32, "arms");
    readstat_label_int32_value(labels, 1, first);
    readstat_label_int32_value(labels, 2, second);
    for (size_t i = 0; i < PAP_COUNT(names); i++)
        readstat_add_variable(writer, names[i], READSTAT_TYPE_INT32, 0);
    readstat_variable_set_label_set(readstat_get_variable(writer, 1), labels);
    assert_int_equal(readstat_begin_writing_dta(writer, file, ROWS), READSTAT_OK);
    for (int row = 0; row < ROWS; row++) {
        const int values[] = {row + 1, 1 + row % 2, row % 7, row % 7 + 5 * (row % 2) + row % 3};
        readstat_begin_row(writer);
        for (int i = 0; i < 4; i++)
            readstat_insert_int32_value(writer, readstat_get_variable(writer, i), values[i]);
        readstat_end_row(writer);
    }
    assert_int_equal(readstat_end_writing(writer), READSTAT_OK);
    readstat_writer_free(writer);
    fclose(file);
}

static void the_seal_pins_what_the_value_labels_mean(void **state)
{
    (void)state;
    write_study_plan(
        "plan.json",
        "'people': {'custodian': '%s'}, 'design': {'type': 'complete'}, 'hypotheses': ["
        "{'id': 'y', 'outcome': 'y', 'contrast': ['job', 'none'], 'estimator': {'learner': "
        "'ols'}}]",
        new_person("kim"));
    write_stata("data.dta", "none", "job");
    write_stata("swapped.dta", "job", "none");
    const char *study = commit_study("");
    answer(0, KIM "seal %s data.dta", study);
    answer(0, KIM "release %s data.dta --to ann/key.pub -o sealed", study);
    answer(0, ANN "open sealed -o codes.csv");
    refused("it differs in d", ANN "run %s swapped.dta", study);
    assert_near(number_at(answer(0, ANN "run %s codes.csv", study), "hypotheses.0.estimate"), 5,
                0.5);
    verdict_of(0, "ann", study, "--data codes.csv");
    verdict_of(0, "ann", study, "--data data.dta");
    assert_string_equal(check_of(verdict_of(1, "ann", study, "--data swapped.dta"), "data"),
                        "fail");
}

static void folds_cannot_be_dealt_anew_under_the_analysts(void **state)
{
    (void)state;
    const char *study = start("");
    answer(0, KIM "seal %s data.csv", study);
    hand_over(study, 1);
    shell("(echo id,fold; seq 200 | awk '{print $1 \",\" 1 + $1 %% 2}') >folds.csv");
    json_t *plan = read_json("plan.json");
    json_object_set_new(json_at(plan, "folds"), "file", json_string("folds.csv"));
    write_json("plan.json", plan);
    refused("released to analysts", ANN "amend %s plan.json --reason 'my folds'", study);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        people_test(the_analysts_predictions_adjust_the_estimate),
        people_test(each_step_is_refused_out_of_turn),
        people_test(data_too_few_for_analysts_are_refused_before_any_works),
        people_test(repeated_steps_give_their_files_again),
        people_test(a_release_opens_only_whole_and_for_its_recipient),
        people_test(an_author_runs_a_large_release_of_everything),
        people_test(the_seal_pins_what_the_value_labels_mean),
        people_test(folds_cannot_be_dealt_anew_under_the_analysts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
