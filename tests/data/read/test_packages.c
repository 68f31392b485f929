/* One table as R and ReadStat save it in each format: see tests/fuzz/seeds/write.R. */
#include "tests/support/support.h"

#include <math.h>
#include <string.h>

#include "base/file.h"
#include "data/read/read.h"

static const pap_column_request columns[] = {{"id", PAP_WANT_LABELS, false},
                                             {"y", PAP_WANT_NUMBERS, false},
                                             {"b", PAP_WANT_LABELS, false},
                                             {"day", PAP_WANT_VALUES, false}};

static const char *const files[] = {
    "statfile/trial.dta", "statfile/trial.sav", "statfile/trial.xpt", "statfile/trial.sas7bdat",
    "statfile/trial.por", "rdata/trial.rds",    "rdata/version2.rds", "rdata/one.RData",
    "archive/gzip.rds",   "archive/bzip2.rds",  "archive/xz.rds",     "archive/trial.csv.gz",
    "archive/one.zip"};

static pap_buffer bytes_of(const char *name)
{
    pap_buffer bytes = {0};
    pap_error err;
    const char *path = source_path(pap_arena_printf(&test_arena, "tests/fuzz/seeds/%s", name));
    assert_ok(pap_file_read(path, 1 << 20, &bytes, &err), &err);
    return bytes;
}

static pap_status parse(const char *name, const char *sheet, double share, pap_table **out,
                        pap_error *err)
{
    pap_buffer bytes = bytes_of(name);
    const pap_table_request request = {columns, PAP_COUNT(columns), .dates = true,
                                       .file.sheet = sheet};
    const pap_status status =
        pap_table_parse(bytes.data, (size_t)(share * (double)bytes.size), name, &request, out, err);
    pap_buffer_free(&bytes);
    return status;
}

/* It frees the table. A portable file holds numbers in base 30, and this one marks no dates. */
static void assert_trial(pap_table *table)
{
    const pap_column *y = pap_table_column(table, "y"), *b = pap_table_column(table, "b");
    const double *day = pap_table_column(table, "day")->numbers;
    assert_int_equal(table->rows, 3);
    const bool portable = strstr(table->source, ".por");
    assert_near(y->numbers[0], 0.346, portable ? 1e-15 : 0);
    assert_true(isnan(y->numbers[1]) && y->numbers[2] == -1.5);
    assert_string_equal(b->levels[b->codes[1]], "south");
    assert_string_equal(b->levels[b->codes[2]], "north");
    if (!portable)
        assert_true(day[0] == 18383 && day[1] == -1 && isnan(day[2]));
    pap_table_free(table);
}

static void every_format_gives_the_table(void **state)
{
    (void)state;
    for (size_t i = 0; i < PAP_COUNT(files); i++) {
        pap_table *table;
        pap_error err;
        assert_ok(parse(files[i], NULL, 1, &table, &err), &err);
        if (strstr(files[i], "statfile"))
            assert_string_equal(pap_table_column(table, "y")->label, "Monthly pay");
        assert_trial(table);
    }
}

static void one_of_several_tables_must_be_named(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"rdata/two.RData", "trial", "several tables: pilot, trial"},
        {"archive/two.zip", "trial.dta", "several tables: pilot.csv, statfile/trial.dta"}};
    for (size_t i = 0; i < PAP_COUNT(cases); i++) {
        pap_table *table;
        pap_error err;
        assert_int_equal(parse(cases[i][0], NULL, 1, &table, &err), PAP_EINPUT);
        assert_contains(err.message, cases[i][2]);
        assert_int_equal(parse(cases[i][0], "absent", 1, &table, &err), PAP_EINPUT);
        assert_ok(parse(cases[i][0], cases[i][1], 1, &table, &err), &err);
        assert_trial(table);
    }
}

static void an_r_object_that_is_no_table_is_refused_with_the_way_out(void **state)
{
    (void)state;
    pap_table *table;
    pap_error err;
    assert_int_equal(parse("rdata/list.rds", NULL, 1, &table, &err), PAP_EINPUT);
    assert_contains(err.message, "saveRDS(data.frame(x), file, version = 2)");
}

static void a_file_cut_short_is_refused_or_whole(void **state)
{
    (void)state;
    for (size_t i = 0; i < PAP_COUNT(files); i++)
        for (int percent = 50; percent < 100; percent++) {
            pap_table *table;
            pap_error err;
            if (parse(files[i], NULL, percent / 100.0, &table, &err) != PAP_OK)
                continue;
            if (table->rows != 3)
                fail_msg("%d%% of %s gave %zu rows", percent, files[i], table->rows);
            assert_trial(table);
        }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_format_gives_the_table),
        cmocka_unit_test(one_of_several_tables_must_be_named),
        cmocka_unit_test(an_r_object_that_is_no_table_is_refused_with_the_way_out),
        cmocka_unit_test(a_file_cut_short_is_refused_or_whole)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
