/* Stata, SPSS and Excel files, written here through ReadStat and a ZIP archive. */
#include "tests/support/support.h"

#include <math.h>
#include <readstat.h>
#include <string.h>

#include "data/units.h"
#include "schema/claims.h"
#include "tests/support/workbook.h"

static const pap_column_request columns[] = {{"id", PAP_WANT_LABELS, false},
                                             {"arm", PAP_WANT_LABELS, false},
                                             {"pay", PAP_WANT_NUMBERS, false},
                                             {"place", PAP_WANT_EITHER, false}};
static const pap_table_request request = {.columns = columns, .column_count = 4, .id = "id"};
static const char clean[] = "id,arm,pay,place\n1,1,0.346,Ås\n2,2,,Oslo\n3,1,-1.5,\n";

static pap_status parse(const pap_buffer *file, pap_table **table, pap_error *err)
{
    return pap_units_parse(file->data, file->size, "f", &request, table, err);
}

static bool has_content(const pap_table *table, const char *csv)
{
    pap_table *want;
    pap_error err;
    assert_ok(pap_units_parse(csv, strlen(csv), "f", &request, &want, &err), &err);
    bool same = table->rows == want->rows;
    for (size_t i = 0; same && i < PAP_COUNT(columns); i++) {
        const pap_digest a = pap_column_digest(&table->columns[i], table->rows);
        const pap_digest b = pap_column_digest(&want->columns[i], table->rows);
        same = pap_digest_equal(&a, &b);
    }
    pap_table_free(want);
    return same;
}

static ssize_t append(const void *bytes, size_t size, void *file)
{
    pap_buffer_add(file, bytes, size);
    return (ssize_t)size;
}

/* Version 0 is SPSS. Old Stata files hold Windows-1252. */
static pap_buffer statfile(int version, readstat_compress_t compression)
{
    pap_buffer file = {0};
    readstat_writer_t *writer = readstat_writer_init();
    readstat_set_data_writer(writer, append);
    readstat_label_set_t *labels = readstat_add_label_set(writer, READSTAT_TYPE_INT32, "arms");
    readstat_label_int32_value(labels, 1, "No");
    readstat_label_int32_value(labels, 2, "Yes");
    readstat_variable_t *id = readstat_add_variable(writer, "ID", READSTAT_TYPE_INT32, 0);
    readstat_variable_t *junk = readstat_add_variable(writer, "junk", READSTAT_TYPE_STRING, 8);
    readstat_variable_t *place = readstat_add_variable(writer, "place", READSTAT_TYPE_STRING, 8);
    readstat_variable_t *arm = readstat_add_variable(writer, "arm", READSTAT_TYPE_INT32, 0);
    readstat_variable_t *pay = readstat_add_variable(
        writer, "pay", version ? READSTAT_TYPE_FLOAT : READSTAT_TYPE_DOUBLE, 0);
    readstat_variable_set_label_set(arm, labels);
    readstat_writer_set_compression(writer, compression);
    if (version)
        readstat_writer_set_file_format_version(writer, (uint8_t)version);
    else
        readstat_variable_add_missing_double_value(pay, -9);
    assert_int_equal(
        (version ? readstat_begin_writing_dta : readstat_begin_writing_sav)(writer, &file, 3), 0);
    const char *places[] = {version && version < 118 ? "\xc5s" : "Ås", "Oslo ", ""};
    const double pays[] = {0.346, -9, -1.5};
    for (int row = 2; row >= 0; row--) {
        readstat_begin_row(writer);
        readstat_insert_int32_value(writer, id, row + 1);
        readstat_insert_string_value(writer, junk, "\x81\xff");
        readstat_insert_string_value(writer, place, places[row]);
        readstat_insert_int32_value(writer, arm, 1 + row % 2);
        if (!version)
            readstat_insert_double_value(writer, pay, pays[row]);
        else if (row == 1)
            readstat_insert_tagged_missing_value(writer, pay, 'b');
        else
            readstat_insert_float_value(writer, pay, (float)pays[row]);
        assert_int_equal(readstat_end_row(writer), READSTAT_OK);
    }
    assert_int_equal(readstat_end_writing(writer), READSTAT_OK);
    readstat_writer_free(writer);
    return file;
}

static void stata_and_spss_hold_the_content_of_the_csv(void **state)
{
    (void)state;
    pap_buffer files[] = {
        statfile(113, READSTAT_COMPRESS_NONE), statfile(117, READSTAT_COMPRESS_NONE),
        statfile(118, READSTAT_COMPRESS_NONE), statfile(0, READSTAT_COMPRESS_NONE),
        statfile(0, READSTAT_COMPRESS_ROWS),   statfile(0, READSTAT_COMPRESS_BINARY)};
    for (size_t i = 0; i < PAP_COUNT(files); i++) {
        pap_table *table;
        pap_error err;
        assert_ok(parse(&files[i], &table, &err), &err);
        assert_true(has_content(table, clean));
        const pap_column *arm = &table->columns[1];
        assert_string_equal(arm->levels[pap_column_find(arm, "yes")], "2");
        assert_string_equal(arm->levels[pap_column_find(arm, "No")], "1");
        assert_string_equal(pap_table_cell(&test_arena, table, arm, 0), "f, row 3, column \"arm\"");
        pap_table_free(table);
        pap_buffer_free(&files[i]);
    }
}

#define TEXT(cell, text) "<c r='" cell "' t='inlineStr'><is><t>" text "</t></is></c>"
#define HEADER                                                                                     \
    "<row r='3'>" TEXT("B3", "ID") TEXT("C3", "arm") TEXT("D3", "pay") TEXT("F3", "place") "</"    \
                                                                                           "row>"
#define FIRST "<row r='4'><c r='B4'><v>1</v></c><c t='n'><v>1</v></c>"

static const char rows[] = "<row r='1'>" TEXT(
    "A1", "Pay") "</row>" HEADER FIRST "<c s='1'><f>1</f><v>0.34599999999999997</v></c><c "
                 "t='e'><v>#REF!</v></c><c t='s'><v>0</v></c></row>"
                 "<row r='5'><c r='B5' s='1'/></row>"
                 "<x:row r='9'>" TEXT(
                     "B9", "2.0") "<x:c><x:v>2</x:v></x:c><c "
                                  "t='str'><f>1</f><v/></c>" TEXT(
                                      "F9", " Oslo") "</x:row>"
                                                     "<row><c "
                                                     "r='B10'><v>3</v></c><c><v>1</v></c>" TEXT(
                                                         "D10", "−1.5") "</row>";

static void excel_holds_the_content_of_the_csv(void **state)
{
    (void)state;
    pap_buffer file = workbook_of("<row>" TEXT("A1", "id") TEXT("B1", "A codebook") "</row>", rows);
    pap_table *table;
    pap_error err;
    assert_ok(parse(&file, &table, &err), &err);
    assert_true(has_content(table, clean));
    assert_int_equal(table->lines[2], 10);
    pap_table_free(table);
    pap_buffer_free(&file);
}

static void faults_of_workbooks_are_named(void **state)
{
    (void)state;
    const char *cases[][3] = {
        {rows, rows, "on two sheets, \"One\" and \"Two\""},
        {"", "", "is empty"},
        {HEADER FIRST "<c><f>1+1</f></c></row>", "", "row 4, column \"pay\" is a formula"},
        {HEADER FIRST "<c s='3'><v>43952</v></c></row>", "", "holds \"2020-05-01\""},
        {HEADER FIRST
         "<c t='b'><v>0</v></c></row><row><c r='B5'><v>2</v></c><c/><c><v>5</v></c></row>",
         "", "holds \"FALSE\""},
        {HEADER FIRST "<c t='s'><v>7</v></c></row>", "", "refers to nothing"},
        {HEADER FIRST "<c r='B4'><v>7</v></c></row>", "", "out of order"},
        {HEADER FIRST "<c><v>7</c></row>", "", "mismatched tag"}};
    for (size_t i = 0; i < PAP_COUNT(cases); i++) {
        pap_buffer file = workbook_of(cases[i][0], cases[i][1]);
        pap_table *table;
        pap_error err;
        assert_int_equal(parse(&file, &table, &err), PAP_EINPUT);
        assert_contains(err.message, cases[i][2]);
        pap_buffer_free(&file);
    }
}

static void claims_in_numeric_cells_keep_their_format(void **state)
{
    (void)state;
    pap_buffer file = workbook_of(
        "<row>" TEXT("A1", "id") TEXT("B1", "estimate") TEXT("C1", "se") TEXT(
            "D1", "p") "</row>"
                       "<row>" TEXT(
                           "A2", "y") "<c s='1'><v>0.1</v></c><c><v>-2.1000000000000001E-2</v></c>"
                                      "<c s='2'><v>0.07</v></c></row>",
        "");
    pap_claims *claims;
    pap_error err;
    assert_ok(pap_claims_parse(file.data, file.size, "f", &claims, &err), &err);
    const pap_printed *numbers = claims->rows->numbers;
    assert_string_equal(numbers[PAP_CLAIM_ESTIMATE].text, "0.100");
    assert_true(pap_printed_holds(&numbers[PAP_CLAIM_SE], 0.0214));
    assert_string_equal(numbers[PAP_CLAIM_P].text, "7.00%");
    assert_true(pap_printed_holds(&numbers[PAP_CLAIM_P], 0.07));
    pap_claims_free(claims);
    pap_buffer_free(&file);
}

static void a_file_cut_short_never_gives_other_numbers(void **state)
{
    (void)state;
    pap_buffer files[] = {
        statfile(113, READSTAT_COMPRESS_NONE), statfile(118, READSTAT_COMPRESS_NONE),
        statfile(0, READSTAT_COMPRESS_NONE),   statfile(0, READSTAT_COMPRESS_ROWS),
        statfile(0, READSTAT_COMPRESS_BINARY), workbook_of(rows, "")};
    for (size_t i = 0; i < PAP_COUNT(files); i++) {
        for (size_t cut = 1; cut < files[i].size; cut += 3 + cut / 8) {
            pap_table *table = NULL;
            pap_error err;
            const pap_buffer part = {files[i].data, files[i].size - cut, 0};
            const pap_status status = parse(&part, &table, &err);
            assert_true(status == PAP_EINPUT || (status == PAP_OK && has_content(table, clean)));
            pap_table_free(table);
        }
        pap_buffer_free(&files[i]);
    }
}

static void a_changed_byte_in_a_workbook_is_noticed(void **state)
{
    (void)state;
    pap_buffer file = workbook_of(rows, "");
    *(char *)memmem(file.data, file.size, "45999", 5) = '7';
    pap_table *table;
    pap_error err;
    assert_int_equal(parse(&file, &table, &err), PAP_EINPUT);
    assert_contains(err.message, "damaged");
    pap_buffer_free(&file);
}

static void utf16_is_read(void **state)
{
    (void)state;
    const uint16_t text[] =
        u"\ufeffid\tarm\tpay\tplace\r\n1\t1\t0,346\tÅs\r\n2\t2\t\tOslo\r\n3\t1\t-1,5\t";
    pap_table *table;
    pap_error err;
    assert_ok(parse(&(pap_buffer){(char *)text, sizeof text - 2, 0}, &table, &err), &err);
    assert_true(has_content(table, clean));
    pap_table_free(table);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(stata_and_spss_hold_the_content_of_the_csv),
                                       cmocka_unit_test(excel_holds_the_content_of_the_csv),
                                       cmocka_unit_test(faults_of_workbooks_are_named),
                                       cmocka_unit_test(claims_in_numeric_cells_keep_their_format),
                                       cmocka_unit_test(a_file_cut_short_never_gives_other_numbers),
                                       cmocka_unit_test(a_changed_byte_in_a_workbook_is_noticed),
                                       cmocka_unit_test(utf16_is_read)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
