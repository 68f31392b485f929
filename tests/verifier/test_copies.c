/* A table that another program has saved again is the logged data, and a changed one is not. */
#include "tests/support/people.h"

#include <math.h>
#include <readstat.h>
#include <stdio.h>

enum { ROWS = 40 };

/* Stata holds y as a float, and x as a double of 17 digits. */
static float y_of(int row)
{
    return (float)(10.01 * (row % 7) + row % 2);
}

static double x_of(int row)
{
    return sqrt(row + 2.0) / 3;
}

static ssize_t append(const void *bytes, size_t size, void *file)
{
    return (ssize_t)fwrite(bytes, 1, size, file);
}

/* With `dated`, x is a day of 2020. */
static void write_stata(const char *path, bool dated)
{
    FILE *file = fopen(path, "wb");
    readstat_writer_t *writer = readstat_writer_init();
    readstat_set_data_writer(writer, append);
    readstat_variable_t *id = readstat_add_variable(writer, "id", READSTAT_TYPE_INT32, 0);
    readstat_variable_t *d = readstat_add_variable(writer, "d", READSTAT_TYPE_INT32, 0);
    readstat_variable_t *y = readstat_add_variable(writer, "y", READSTAT_TYPE_FLOAT, 0);
    readstat_variable_t *x = readstat_add_variable(writer, "x", READSTAT_TYPE_DOUBLE, 0);
    readstat_variable_set_format(x, dated ? "%td" : "%9.0g");
    assert_int_equal(readstat_begin_writing_dta(writer, file, ROWS), READSTAT_OK);
    for (int row = 0; row < ROWS; row++) {
        readstat_begin_row(writer);
        readstat_insert_int32_value(writer, id, row + 1);
        readstat_insert_int32_value(writer, d, row % 2);
        readstat_insert_float_value(writer, y, y_of(row));
        readstat_insert_double_value(writer, x, dated ? 21915 + row % 28 : x_of(row));
        readstat_end_row(writer);
    }
    assert_int_equal(readstat_end_writing(writer), READSTAT_OK);
    readstat_writer_free(writer);
    fclose(file);
}

typedef struct {
    int y_digits, x_digits;
    double y_change, x_change; /* of the second row */
    int status;
} copy;

static void write_copy(const char *path, const copy *how)
{
    pap_buffer csv = {0};
    pap_buffer_puts(&csv, "id,d,y,x\n");
    for (int row = 0; row < ROWS; row++)
        pap_buffer_printf(&csv, "%d,%d,%.*g,%.*g\n", row + 1, row % 2, how->y_digits,
                          y_of(row) + (row == 1) * how->y_change, how->x_digits,
                          x_of(row) + (row == 1) * how->x_change);
    write_text(path, csv.data);
    pap_buffer_free(&csv);
}

static void rounding_by_a_program_is_no_change(void **state)
{
    (void)state;
    static const copy copies[] = {{17, 17},
                                  {15, 15},
                                  {16, 16},
                                  {9, 17},
                                  {6, 15},
                                  {3, 17, .status = PAP_REFUTED},
                                  {17, 12, .status = PAP_REFUTED},
                                  {17, 17, .y_change = 1e-9, .status = PAP_REFUTED},
                                  {15, 15, .x_change = 1e-13, .status = PAP_REFUTED}};
    write_study_plan("plan.json", "'design': {'type': 'complete', 'units': %d}", ROWS);
    write_stata("data.dta", false);
    const char *study = commit_study("");
    const double want = number_at(answer(0, ANN "run %s data.dta", study), "hypotheses.0.estimate");
    for (const copy *how = copies; how < copies + PAP_COUNT(copies); how++) {
        write_copy("copy.csv", how);
        const json_t *verdict = verdict_of(how->status, "ann", study, "--data copy.csv");
        assert_string_equal(check_of(verdict, "data"), how->status ? "fail" : "pass");
        if (!how->status)
            assert_close(number_at(verdict, "result.hypotheses.0.estimate"), want, 1e-11);
    }
}

static void a_date_is_the_same_however_a_format_counts(void **state)
{
    (void)state;
    write_stata("dated.dta", true);
    write_json(
        "dated.json",
        json_of(
            "{'pap': 1, 'title': 'Dates', 'data': {'id': 'id', 'treatment': 'd'}, 'design': "
            "{'type': 'complete'},"
            " 'hypotheses': {'id': 'y', 'outcome': 'y', 'where': {'column': 'x', 'min': 21920}}}"));
    const char *study = text_at(answer(0, ANN "commit dated.json"), "study");
    assert_near(number_at(answer(0, ANN "run %s dated.dta", study), "hypotheses.0.n"), ROWS - 10,
                0);
    for (int later = 0; later < 2; later++) {
        pap_buffer csv = {0};
        pap_buffer_puts(&csv, "id,d,y,x\n");
        for (int row = 0; row < ROWS; row++)
            pap_buffer_printf(&csv, "%d,%d,%.9g,2020-01-%02d\n", row + 1, row % 2, y_of(row),
                              1 + later + row % 28);
        write_text("copy.csv", csv.data);
        pap_buffer_free(&csv);
        const json_t *verdict =
            verdict_of(later ? PAP_REFUTED : PAP_OK, "ann", study, "--data copy.csv");
        assert_string_equal(check_of(verdict, "data"), later ? "fail" : "pass");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {people_test(rounding_by_a_program_is_no_change),
                                       people_test(a_date_is_the_same_however_a_format_counts)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
