/* Cells and headers as spreadsheets and survey tools export them. */
#include "tests/support/support.h"

#include <math.h>
#include <string.h>

#include "data/read/read.h"
#include "tests/support/workbook.h"

static const pap_column_request columns[] = {{"id", PAP_WANT_LABELS, false},
                                             {"x", PAP_WANT_EITHER, false}};

/* Column x as its numbers or labels with | between them; or the refusal. */
static const char *x_of(const char *bytes, size_t size, pap_table_request request)
{
    pap_table *table;
    pap_error err;
    request.columns = columns;
    request.column_count = PAP_COUNT(columns);
    if (pap_table_parse(bytes, size, "f", &request, &table, &err) != PAP_OK)
        return pap_arena_printf(&test_arena, "refused: %s", err.message);
    const pap_column *x = pap_table_column(table, "x");
    pap_buffer text = {0};
    for (size_t row = 0; row < table->rows; row++)
        if (x->numbers)
            pap_buffer_item(&text, "|", "%.15g", x->numbers[row]);
        else
            pap_buffer_item(&text, "|", "'%s'",
                            x->codes[row] == PAP_NO_CODE ? "" : x->levels[x->codes[row]]);
    pap_table_free(table);
    return pap_arena_adopt(&test_arena, text.data);
}

static void assert_gives(const char *got, const char *want)
{
    if (strncmp(want, "refused: ", 9) != 0) {
        assert_string_equal(got, want);
        return;
    }
    assert_contains(got, "refused: ");
    assert_contains(got, want + 9);
}

#define IMPORT "\"{\"\"ImportId\"\":\"\"QID1\"\"}\""

static void text_is_read_as_it_is_meant(void **state)
{
    (void)state;
    static const char *names[] = {"id", "x"};
    static const struct {
        const char *text, *want;
        pap_table_request request;
    } cases[] = {{"id,x\n1,\"$8,772.00\"\n2,-$5.50\n3,\n", "8772|-5.5|nan"},
                 {"id;x\n1;8.772,50 €\n2;3 €\n", "8772.5|3"},
                 {"id,x\n1,43.86%\n2,7%\n", "0.4386|0.07"},
                 {"id,x\n1,$5\n2,6 €\n", "refused: line 3, column \"x\""},
                 {"id,x\n1,12 kg\n2,13 kg\n3,14.5 kg\n", "refused: column \"x\""},
                 {"id,x\n1,Site 1\n2,Site 2\n", "'Site 1'|'Site 2'"},
                 {"id,x\n1,#N/A\n2,NULL\n3,<NA>\n4,n/a\n5,2\n", "nan|nan|nan|nan|2"},
                 {"id,x\n1,NULL\n2,north\n", "'NULL'|'north'"},
                 {"id,x\n1,R\u00e9o\n2,Re\u0301o\n", "refused: accent"},
                 {"id,x\nWho?,How much?\n" IMPORT "," IMPORT "\n1,5\n", "5"},
                 {"id,x\nWho?,How much?\n" IMPORT "," IMPORT "\n1,5\n", "5", {.file.skip = 2}},
                 {"ResponseId,id,x\nResponse ID,Who?,How much?\nR_1,1,5\n", "5"},
                 {"id,x\nWho?,How much?\n1,5\n", "refused: \"How much?\""},
                 {"id,x\nWho?,How much?\n1,5\n", "5", {.file.skip = 1}},
                 {"1,5\n2,6\n", "refused: If it has no header"},
                 {"1,5\n2,6\n", "5|6", {.file.header = {names, 2, 2}}},
                 {"\"id\" \"x\"\n\"1\" 7 5\n\"2\" 8 6\n", "5|6"},
                 {"id,x\n1,1.50\n2,NA\n", "'1.50'|'NA'", {.file.text = {names + 1, 1, 1}}},
                 {"id,x\n1,C\x9cur\n", "refused: encoding"},
                 {"id,x\n1,C\x9cur\n", "'Cœur'", {.file.encoding = "windows-1252"}},
                 {"id,x\n1,5\n", "refused: \"klingon\"", {.file.encoding = "klingon"}},
                 {"id,x\n1,2020-05-01\n2,1970-01-01 12:00\n", "18383|0.5", {.dates = true}},
                 {"id,x\n1,2020-05-01\n", "'2020-05-01'"},
                 {"PAR1\x15 and so on", "refused: is a Parquet file"},
                 {"id,x\n1,$5\n2,$6\n", "'$5'|'$6'", {.logged.first_release = true}}};
    for (size_t i = 0; i < PAP_COUNT(cases); i++)
        assert_gives(x_of(cases[i].text, strlen(cases[i].text), cases[i].request), cases[i].want);
}

#define TEXT(cell, text) "<c r='" cell "' t='inlineStr'><is><t>" text "</t></is></c>"
#define ROW(n, x) "<row r='" #n "'><c r='A" #n "'><v>" #n "</v></c>" x "</row>"
#define HEADER "<row r='1'>" TEXT("A1", "id") TEXT("B1", "x") "</row>"
#define FIVE HEADER ROW(2, "<c r='B2'><v>5</v></c>")
#define SIX HEADER ROW(2, "<c r='B2'><v>6</v></c>")

static void a_workbook_is_read_as_it_is_shown(void **state)
{
    (void)state;
    static const struct {
        const char *first, *second, *want;
        pap_table_request request;
    } cases[] = {
        {HEADER ROW(2, TEXT("B2", "east")) ROW(3, "")
             ROW(4, "") "</sheetData><mergeCells><mergeCell ref='B2:B3'/></mergeCells><sheetData>",
         "", "'east'|'east'|''"},
        {HEADER ROW(2, TEXT("B2", "east_x000D_")) ROW(3, TEXT("B3", "east")), "", "'east'|'east'"},
        {FIVE ROW(3, "<c r='B3' t='e'><v>#N/A</v></c>"), "", "5|nan"},
        {HEADER ROW(2, "<c r='B2' t='str'><f>A2</f></c>"), "", "refused: formula"},
        {HEADER ROW(2, "<c r='B2' s='3'><v>43952</v></c>")
             ROW(3, "<c r='B3' t='d'><v>2020-05-02</v></c>"),
         "",
         "18383|18384",
         {.dates = true}},
        {HEADER ROW(2, TEXT("B2", "9.917")), "", "refused: is ambiguous"},
        {FIVE, SIX, "refused: \"Two\""},
        {FIVE, SIX, "6", {.file.sheet = "Two"}},
        {FIVE, SIX, "refused: Three", {.file.sheet = "Three"}}};
    for (size_t i = 0; i < PAP_COUNT(cases); i++) {
        pap_buffer file = workbook_of(cases[i].first, cases[i].second);
        assert_gives(x_of(file.data, file.size, cases[i].request), cases[i].want);
        pap_buffer_free(&file);
    }
}

static void a_header_of_years_is_no_row_of_data(void **state)
{
    (void)state;
    write_text("wide.csv", "country,2019,2020,2021\nChad,1,2,3\nMali,2,5,4\n");
    answer(0, "pap new wide.json --from wide.csv");
    write_text("bare.csv", "1,0,4.5,east\n2,1,3.5,west\n");
    refused("starts with a row of data", "pap new bare.json --from bare.csv");
}

static void a_starter_plan_keeps_the_encoding(void **state)
{
    (void)state;
    write_text("old.csv", "id,d,y,town\n1,0,1,C\x9cur\n2,1,3,C\x9cur\n3,0,2,Nice\n4,1,5,Nice\n");
    const json_t *made = answer(0, "pap new plan.json --from old.csv --encoding windows-1252");
    assert_string_equal(text_at(made, "plan.sources.data.encoding"), "windows-1252");
    assert_int_equal(number_at(answer(0, "pap check plan.json --data old.csv"), "data.rows"), 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(text_is_read_as_it_is_meant),
                                       cmocka_unit_test(a_workbook_is_read_as_it_is_shown),
                                       scratch_test(a_header_of_years_is_no_row_of_data),
                                       scratch_test(a_starter_plan_keeps_the_encoding)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
