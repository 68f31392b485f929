#include "tests/support/support.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/random.h"
#include "data/csv_writer.h"
#include "data/units.h"

static const pap_column_request columns[] = {{"id", PAP_WANT_LABELS, false},
                                             {"d", PAP_WANT_EITHER | PAP_WANT_LABELS, false},
                                             {"net_pay", PAP_WANT_NUMBERS, false},
                                             {"place", PAP_WANT_EITHER, true}};
static const char *codes[] = {"-99", "refused"};
static const pap_table_request request = {
    .columns = columns, .column_count = 4, .id = "id", .missing = {codes, 2, 2}};
static const char clean[] = "id,d,net_pay,place\n1,1,1234.5,Oslo\n2,0,-0.25,\n10,1,,Ås\n";

static pap_table *table_of(const char *text, const pap_table_request *asked)
{
    pap_table *table;
    pap_error err;
    assert_ok(pap_units_parse(text, strlen(text), "t.csv", asked, &table, &err), &err);
    return table;
}

static void assert_same_content(const pap_table *a, const pap_table *b)
{
    assert_int_equal(a->rows, b->rows);
    assert_int_equal(a->column_count, b->column_count);
    for (size_t i = 0; i < a->column_count; i++)
        assert_memory_equal(pap_column_digest(&a->columns[i], a->rows).bytes,
                            pap_column_digest(&b->columns[i], b->rows).bytes, 32);
}

static void rows_are_sorted_by_id_as_bytes(void **state)
{
    (void)state;
    pap_table *table = table_of(clean, &request);
    const pap_column *id = table->columns, *d = id + 1, *pay = id + 2, *place = id + 3;
    assert_int_equal(table->rows, 3);
    assert_string_equal(id->levels[1], "10");
    assert_true(pay->numbers[0] == 1234.5 && isnan(pay->numbers[1]) && pay->numbers[2] == -0.25);
    assert_int_equal(pay->missing, 1);
    assert_null(place->numbers);
    assert_string_equal(place->levels[place->codes[1]], "Ås");
    assert_int_equal(place->codes[2], PAP_NO_CODE);
    assert_int_equal(pap_column_find(d, " Yes"), 1);
    assert_int_equal(pap_column_find(d, "0.0"), 0);
    assert_int_equal(pap_column_find(d, "2"), PAP_NO_CODE);
    assert_string_equal(pap_table_cell(&test_arena, table, pay, 1),
                        "t.csv, line 4, column \"net_pay\"");
    pap_table_free(table);
}

static void numbered_ids_sort_as_bytes_however_sparse(void **state)
{
    (void)state;
    pap_random random;
    pap_random_start(&random, &(pap_digest){{9}}, 0);
    for (uint32_t round = 0; round < 300; round++) {
        const uint32_t rows = round < 120 ? round + 1 : 1 + pap_random_below(&random, 1300);
        uint32_t id = round % 2;
        pap_buffer text = {0};
        pap_buffer_puts(&text, "id,d,net_pay\n");
        for (uint32_t row = 0; row < rows; row++) {
            pap_buffer_printf(&text, "%u,1,%u\n", id, id);
            id += 1 + pap_random_below(&random, 1 + round % 3 * 4);
        }
        pap_table *table = table_of(text.data, &request);
        const char **labels = table->columns[0].levels;
        assert_int_equal(table->columns[0].level_count, rows);
        for (uint32_t row = 0; row < rows; row++) {
            assert_true(!row || strcmp(labels[row - 1], labels[row]) < 0);
            assert_string_equal(
                labels[row], pap_arena_printf(&test_arena, "%g", table->columns[2].numbers[row]));
        }
        pap_table_free(table);

        pap_error err;
        pap_buffer_printf(&text, "%u,1,0\n", round % 2);
        assert_int_equal(pap_units_parse(text.data, text.size, "t.csv", &request, &table, &err),
                         PAP_EINPUT);
        assert_contains(err.message, "of line 2. Give every row its own id");
        pap_buffer_free(&text);
    }
}

/* Logged studies hold these digests, so they may never change. The values are from Python's
 * hashlib. */
static void digests_are_pinned(void **state)
{
    (void)state;
    pap_table *table = table_of(clean, &request);
    const pap_digest pay = pap_column_digest(&table->columns[2], 3),
                     place = pap_column_digest(&table->columns[3], 3);
    assert_string_equal(pap_digest_hex(&pay).text,
                        "221a6248f8bad1e5d62385047e259f3d6d6d863f598b591d001fae7941a5f7d5");
    assert_string_equal(pap_digest_hex(&place).text,
                        "4737892b85aa47c25b9d96044ef48d196218e49286bef65714553ce5b00ee619");
    pap_table_free(table);
}

static void habits_change_nothing(void **state)
{
    (void)state;
    const char *forms[] = {
        "\ufeffid,d,net_pay,place\r\n1,1,1234.5,Oslo\r\n2,0,-0.25,\r\n10,1,,Ås",
        "id,d,net_pay,place\r10,1,NA,Ås\r1,1,1234.50,Oslo\r2,0,-.25,.\r",
        "sep=;\nid;d;net_pay;place\n1;1;1.234,5;Oslo\n2;0;-0,25;\n10;1;-99,0;Ås\n",
        "id\td\tnet_pay\tplace\n1\tyes\t1 234,5\tOslo\n2\tNo\t\u22120,25\tNaN\n10\tTRUE\t.a\tÅs\n",
        "\"Pay\" survey, 2020\nnet_pay,,,\n\n ID , D ,Net Pay,PLACE\n,,,\n"
        "1.0,1.0,\"1,234.5\",\u00a0Oslo \n\n2,0,-2.5e-1,refused\n10,+1,,Ås\n,,,,,\n",
        "\"\",\"id\",\"d\",\"net_pay\",\"place\",\"note\"\n\"1\",\"1\",1,1234.5, \"Oslo\" ,"
        "\"a \"\"b\"\",\nc\"\n\"2\",2,0,-0.25,\"\",5'10\" \xe9\n\"3\",10,1,,\"Ås\",\"\"\"\"",
        "id|d|net_pay|place\n1|1|1234.5|Oslo|\n2|0|-0.25||\n10|1||Ås|\n\x1a"};
    pap_table *want = table_of(clean, &request);
    for (size_t i = 0; i < PAP_COUNT(forms); i++) {
        pap_table *got = table_of(forms[i], &request);
        assert_same_content(got, want);
        pap_table_free(got);
    }
    pap_table_free(want);
}

static void faults_are_named(void **state)
{
    (void)state;
    const char *cases[][2] = {
        {"", "is empty"},
        {"id,d,netpy\n1,1,2\n", "Did you mean \"netpy\""},
        {"id,d,NET_PAY,Net Pay\n1,1,2,3\n", "two columns"},
        {"id,d,net_pay,net_pay\n1,1,2,3\n", "two columns"},
        {"id,d,net_pay\n1,1,\"1,234\"\n2,0,5\n", "line 2, column \"net_pay\" holds \"1,234\""},
        {"id;d;net_pay\n1;1;5\n2;0;1.234\n", "line 3, column \"net_pay\": a point"},
        {"id;d;net_pay\n1;1;0,5\n2;0;1.234\n", "line 3, column \"net_pay\": a point"},
        {"id;d;net_pay\n1;1;0,5\n2;0;0.5\n", "mixes decimal"},
        {"id,d,net_pay\n1,1,2\n2,0,12%\n", "line 3, column \"net_pay\" holds \"12%\""},
        {"id,d,net_pay\n1,1,2\n2,0,no\n", "not a number"},
        {"id,d,net_pay\n1,1,1e999\n", "not a number"},
        {"id,d,net_pay\n1,1,2\n1.0,0,3\n", "line 3, column \"id\" repeats the id \"1\" of line 2"},
        {"id,d,net_pay\n1,1,2\n,0,3\n", "line 3, column \"id\" is empty"},
        {"id,d,net_pay\n1,1,2\n2,0", "line 3 has 2 cells"},
        {"id,d,net_pay,note\n1,1,2,\n2,0,1,234,\n", "line 3 has 5 cells"},
        {"id,d,net_pay,note\n1,1,2,\"a\n2,0,3,b\n", "line 2: a quote opens"},
        {"id,d,net_pay,note\n1,1,2,\"a\n2,0,3,\"b\n", "line 2: a quoted cell has a stray"},
        {"id,d,net_pay,place\n1,1,2,7\n2,0,3,8\n3,0,3,ten\n", "line 4, column \"place\""},
        {"id,d,net_pay\n1,Control,2\n2,control,3\n", "line 2, column \"d\" holds \"Control\" and"},
        {"id,d,net_pay\n1,1,2\n2,0,3\nTotal,1,5\n", "line 4, column \"id\" holds \"Total\""},
        {"id,d,net_pay\n1,1,2\nSource: own survey,,\n", "a total or a note"},
        {"id,d,net_pay\n1,a b,2\n2,ａ\u00a0b.,3\n", "differ only in"},
        {"id,d,net_pay\n2,1,1\n1,1,-8.9e307\n", "line 3, column \"net_pay\" holds \"-8.9e+307"},
        {"id,d,net_pay\n1,1,1\nID,d,\n2,1,1\n", "line 3, column \"id\" repeats the header"},
        {"PAR1\x15", "Parquet"},
        {"id,d,net_pay,place\n1,1,2,\xc5s\n", "UTF-8"}};
    for (size_t i = 0; i < PAP_COUNT(cases); i++) {
        pap_table *table;
        pap_error err;
        const char *text = cases[i][0];
        assert_int_equal(pap_units_parse(text, strlen(text), "t.csv", &request, &table, &err),
                         PAP_EINPUT);
        assert_contains(err.message, cases[i][1]);
    }
}

static void a_doubtful_comma_follows_the_evidence(void **state)
{
    (void)state;
    const struct {
        const char *text;
        double want;
    } cases[] = {{"id,d,net_pay\n1,1,\"1,234\"\n2,0,0.5\n", 1234},
                 {"id,d,net_pay\n1,1,\"1,234\"\n2,0,\"1,234,567\"\n", 1234},
                 {"id;d;net_pay\n1;1;1,234\n2;0;0,5\n", 1.234},
                 {"id;d;net_pay;place\n1;1;1,234;0,5\n", 1.234},
                 {"id;d;net_pay;place\n1;1;1.234;0.5\n", 1.234}};
    for (size_t i = 0; i < PAP_COUNT(cases); i++) {
        pap_table *table = table_of(cases[i].text, &request);
        assert_true(table->columns[2].numbers[0] == cases[i].want);
        pap_table_free(table);
    }
}

static void labels_keep_what_a_double_would_lose(void **state)
{
    (void)state;
    pap_table *table = table_of("id,d,net_pay,place\n12345678901234567890,1,1,no\n"
                                "12345678901234567891,0,1,maybe\n-99,0,1,yes\n",
                                &request);
    assert_string_equal(table->columns[0].levels[0], "-99");
    assert_string_equal(table->columns[0].levels[2], "12345678901234567891");
    assert_string_equal(table->columns[3].levels[1], "no");
    assert_int_equal(pap_column_find(&table->columns[3], "yes"), 2);
    pap_table_free(table);
}

static void leading_zeros_count_in_labels_and_not_in_numbers(void **state)
{
    (void)state;
    pap_buffer text = {0};
    pap_buffer_puts(&text, "id,d,net_pay\n");
    for (int i = 1; i < 40; i++)
        pap_buffer_printf(&text, "0%d,012,007\n%d,12,1000000000000000\n", i, i);
    pap_table *table = table_of(text.data, &request);
    const pap_column *d = &table->columns[1];
    assert_string_equal(table->columns->levels[0], "01");
    assert_true(d->level_count == 2 && d->numbers[0] == 12 && pap_column_find(d, "012") == 0);
    assert_true(table->columns[2].numbers[0] == 7 && table->columns[2].numbers[77] == 1e15);
    const pap_digest labels = pap_column_digest(d, 78);
    const pap_digest numbers = pap_column_digest(&(pap_column){.numbers = d->numbers}, 78);
    assert_false(pap_digest_equal(&labels, &numbers));
    assert_string_equal(pap_cell_label(&test_arena, "1000000000000000"), "1000000000000000");
    pap_table_free(table);
    pap_buffer_free(&text);
}

static void labels_that_differ_in_zeros_are_not_merged(void **state)
{
    (void)state;
    const pap_column_request village = {"village", PAP_WANT_LABELS, false};
    const char *text = "village\n1.1\n1.2\n1.10\n";
    pap_table *table;
    pap_error err;
    assert_int_equal(pap_units_parse(text, strlen(text), "t.csv",
                                     &(pap_table_request){.columns = &village, .column_count = 1},
                                     &table, &err),
                     PAP_EINPUT);
    assert_contains(err.message, "line 4, column \"village\" holds \"1.10\"");
}

static void ids_keep_their_spelling_or_number_the_rows(void **state)
{
    (void)state;
    pap_table *table = table_of("id,d,net_pay\nb,1,1\n7.0,0,1\n12,0,1\n", &request);
    assert_string_equal(table->columns->levels[1], "7");
    assert_string_equal(table->spellings[0], "12");
    assert_string_equal(table->spellings[1], "7.0");
    pap_table_free(table);
    const pap_column_request numbered[] = {{"_n", PAP_WANT_LABELS, false}, columns[2]};
    table =
        table_of(clean, &(pap_table_request){.columns = numbered, .column_count = 2, .id = "_n"});
    assert_string_equal(pap_table_column(table, "_n")->levels[2], "3");
    assert_true(pap_table_column(table, "net_pay")->numbers[1] == -0.25);
    pap_table_free(table);
}

static void the_kind_of_line_end_changes_nothing(void **state)
{
    (void)state;
    const char *cells[] = {"1",
                           "0",
                           "-0",
                           "-0.0",
                           "007",
                           "1.5",
                           "-.25",
                           "5.",
                           "1.234",
                           "0,5",
                           "1,234",
                           "1e3",
                           "",
                           "NA",
                           "\"\"",
                           "\"2\"",
                           "\"a;b\"",
                           "\"a\"\"b\"",
                           "a\"b",
                           " 3 ",
                           "-",
                           ".",
                           "yes",
                           "é",
                           "123456789012345",
                           "9007199254740993",
                           "0.1234567890123456789012",
                           "'=a",
                           "12345678901234567.891",
                           "1.2.3",
                           "\"a\nb\"",
                           "\"\"\"\"",
                           "\"1\r\n\"",
                           "\"\"\"a\"",
                           "1-2",
                           "1;2"};
    const unsigned wants[] = {PAP_WANT_LABELS, PAP_WANT_EITHER | PAP_WANT_LABELS, PAP_WANT_TEXT};
    pap_random random;
    pap_random_start(&random, &(pap_digest){{2}}, 0);
    size_t read = 0;
    for (int round = 0; round < 2000; round++) {
        const pap_column_request asked[] = {{"a", wants[round % 3], false},
                                            {"c", wants[round / 3 % 3], false}};
        const pap_table_request both = {.columns = asked, .column_count = 2};
        const char *few[3];
        for (size_t i = 0; i < 3; i++)
            few[i] = cells[pap_random_below(&random, PAP_COUNT(cells))];
        pap_buffer text[2] = {{0}};
        for (int i = 0; i < 200 * 3; i++) {
            const char *cell =
                i < 3 ? (const char *[]){"a", "b", "c"}[i] : few[pap_random_below(&random, 3)];
            pap_buffer_printf(&text[0], "%s%s", cell, i % 3 < 2 ? ";" : round % 2 ? "\n" : "\r\n");
            pap_buffer_printf(&text[1], "%s%s", cell, i % 3 < 2 ? ";" : "\r");
        }
        pap_table *tables[2] = {0};
        pap_error errors[2] = {{{0}}};
        for (int i = 0; i < 2; i++) {
            read += pap_units_parse(text[i].data, text[i].size, "t.csv", &both, &tables[i],
                                    &errors[i]) == PAP_OK;
            pap_buffer_free(&text[i]);
        }
        assert_string_equal(errors[0].message, errors[1].message);
        if (tables[0] && tables[1]) {
            assert_same_content(tables[0], tables[1]);
            assert_memory_equal(tables[0]->lines, tables[1]->lines, 4 * tables[0]->rows);
        }
        pap_table_free(tables[0]);
        pap_table_free(tables[1]);
    }
    assert_true(read > 2000);
}

static void a_digest_ignores_how_the_column_was_asked_for(void **state)
{
    (void)state;
    const char *text = "x\n3\n-0\n0.50\nNA\n1e21\n9007199254740994\n";
    pap_column_request x = {"x", PAP_WANT_NUMBERS, false};
    const pap_table_request one = {.columns = &x, .column_count = 1};
    pap_table *numbers = table_of(text, &one);
    x.want = PAP_WANT_LABELS;
    pap_table *labels = table_of(text, &one);
    assert_same_content(numbers, labels);
    pap_table_free(numbers);
    pap_table_free(labels);
}

/* Several chunks, against strtod: plain, with line breaks inside quotes, and with a stray quote
 * too. */
static void large_files_read_exactly_on_any_threads(void **state)
{
    (void)state;
    enum { ROWS = 100000 };
    static double want[ROWS];
    pap_random random;
    pap_random_start(&random, &(pap_digest){{1}}, 0);
    pap_table_request threaded = request;
    threaded.pool = pap_pool_new(3);
    for (int breaks = 0; breaks < 3; breaks++) {
        pap_buffer text = {0};
        pap_buffer_puts(&text, "id,d,net_pay,note\n");
        for (int row = 0; row < ROWS; row++) {
            char cell[80];
            const double size = pow(10, (double)pap_random_below(&random, 40) - 20);
            snprintf(cell, sizeof cell, row % 2 ? "%.*g" : "%.*f",
                     1 + (int)pap_random_below(&random, 21),
                     (pap_random_uniform(&random) - 0.5) * size);
            want[row] = strtod(cell, NULL) == -99 ? NAN : strtod(cell, NULL);
            pap_buffer_printf(&text, "participant-%d,1,%s,%s\n%s", row, cell,
                              breaks == 2 && !row ? "5'10\""
                              : breaks            ? "\"\n1,1,1,x\n1,1,1,x\n1,1,1,x\n\""
                                                  : "some words",
                              row % 1000 ? "" : "\n");
        }
        pap_table *table = table_of(text.data, &threaded);
        assert_int_equal(table->rows, ROWS);
        const char **ids = table->columns[0].levels;
        for (size_t row = 0; row < ROWS; row++) {
            const double got = table->columns[2].numbers[row], own = want[atoi(ids[row] + 12)];
            assert_true(got == own || (isnan(got) && isnan(own)));
            const uint32_t place = (uint32_t)atoi(ids[row] + 12);
            assert_true(breaks == 2 ||
                        table->lines[row] == 2 + place * (breaks ? 5 : 1) + (place + 999) / 1000);
            assert_true(!row || strcmp(ids[row - 1], ids[row]) < 0);
        }
        pap_table_free(table);
        pap_buffer_free(&text);
    }
    pap_pool_free(threaded.pool);
}

static void written_text_is_no_formula_and_reads_back(void **state)
{
    (void)state;
    const char *cells[] = {"=1+1", "'=a", "-5", "-a", "@b", "a,\"b\"\nc", "'plain", "a;b"};
    pap_csv_writer writer = {0};
    pap_csv_text(&writer, "text");
    pap_csv_end_row(&writer);
    for (size_t i = 0; i < PAP_COUNT(cells); i++) {
        pap_csv_text(&writer, cells[i]);
        pap_csv_end_row(&writer);
    }
    assert_contains(writer.text.data, "text\n'=1+1\n''=a\n-5\n'-a\n'@b\n");
    const pap_column_request text = {"text", PAP_WANT_TEXT, false};
    pap_table *table =
        table_of(writer.text.data, &(pap_table_request){.columns = &text, .column_count = 1});
    for (size_t i = 0; i < PAP_COUNT(cells); i++)
        assert_string_equal(table->columns->levels[table->columns->codes[i]], cells[i]);
    pap_table_free(table);
    pap_buffer_free(&writer.text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rows_are_sorted_by_id_as_bytes),
        cmocka_unit_test(habits_change_nothing),
        cmocka_unit_test(numbered_ids_sort_as_bytes_however_sparse),
        cmocka_unit_test(digests_are_pinned),
        cmocka_unit_test(faults_are_named),
        cmocka_unit_test(leading_zeros_count_in_labels_and_not_in_numbers),
        cmocka_unit_test(labels_that_differ_in_zeros_are_not_merged),
        cmocka_unit_test(ids_keep_their_spelling_or_number_the_rows),
        cmocka_unit_test(the_kind_of_line_end_changes_nothing),
        cmocka_unit_test(a_doubtful_comma_follows_the_evidence),
        cmocka_unit_test(labels_keep_what_a_double_would_lose),
        cmocka_unit_test(a_digest_ignores_how_the_column_was_asked_for),
        cmocka_unit_test(large_files_read_exactly_on_any_threads),
        cmocka_unit_test(written_text_is_no_formula_and_reads_back)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
