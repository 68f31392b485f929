/* Private tables, and rows added to a table. */
#include <string.h>

#include "base/random.h"
#include "data/units.h"
#include "study/files/cells.h"
#include "study/files/pack.h"
#include "tests/support/support.h"

static pap_table *table_of(const char *csv)
{
    static const pap_column_request columns[] = {{"id", PAP_WANT_LABELS},
                                                 {"site", PAP_WANT_LABELS},
                                                 {"x", PAP_WANT_NUMBERS},
                                                 {"d", PAP_WANT_LABELS | PAP_WANT_NUMBERS}};
    const pap_table_request request = {columns, PAP_COUNT(columns), .id = "id"};
    pap_error err;
    pap_table *table = NULL;
    assert_ok(pap_units_parse(csv, strlen(csv), "t.csv", &request, &table, &err), &err);
    return table;
}

static void assert_same_content(const pap_table *got, const pap_table *want)
{
    assert_int_equal(got->rows, want->rows);
    assert_int_equal(got->column_count, want->column_count);
    for (size_t i = 0; i < want->column_count; i++) {
        const pap_digest a = pap_column_digest(&got->columns[i], got->rows),
                         b = pap_column_digest(&want->columns[i], want->rows);
        assert_memory_equal(&a, &b, sizeof a);
        assert_int_equal(got->columns[i].missing, want->columns[i].missing);
        assert_int_equal(got->columns[i].level_count, want->columns[i].level_count);
    }
}

static void a_pack_reads_back_only_whole(void **state)
{
    (void)state;
    pap_table *table = table_of("id,site,x,d\nb,Lima,1.5,1\n10,,-2,0\n9,Cusco,,\n"), *back = NULL;
    pap_buffer pack = {0};
    pap_error err;
    pap_pack_write(table, &pack);
    assert_ok(pap_pack_read(&test_arena, pack.data, pack.size, "p", &back, &err), &err);
    assert_same_content(back, table);
    for (size_t size = 0; size <= pack.size + 1; size++)
        assert_int_equal(pap_pack_read(&test_arena, pack.data, size, "p", &back, &err),
                         size == pack.size ? PAP_OK : PAP_EINPUT);
    pap_buffer_free(&pack);
    pap_table_free(table);
}

static pap_cell cell_from(const void *context, const pap_column *column, size_t index)
{
    return pap_cell_at(pap_table_column(context, column->name), index);
}

static void added_rows_give_the_table_of_the_joined_file(void **state)
{
    (void)state;
    pap_table *old = table_of("id,site,x,d\nb,Lima,1.5,1\nd,Puno,2,1\nf,,3,1\n");
    pap_table *added = table_of("id,site,x,d\na,Cusco,,0\nc,Puno,7,\ng,Cusco,8,1\n");
    pap_table *joined = table_of("id,site,x,d\nb,Lima,1.5,1\nd,Puno,2,1\nf,,3,1\n"
                                 "a,Cusco,,0\nc,Puno,7,\ng,Cusco,8,1\n");
    const uint32_t *sources;
    const pap_new_rows rows = {added->columns->levels, added->rows, cell_from, added};
    assert_same_content(pap_table_extend(&test_arena, old, "id", &rows, &sources), joined);
    assert_memory_equal(sources, ((uint32_t[]){3, 0, 4, 1, 2, 5}), 6 * sizeof *sources);
    pap_table_free(old);
    pap_table_free(added);
    pap_table_free(joined);
}

static void labels_match_as_a_plain_search_finds_them(void **state)
{
    (void)state;
    enum { LABELS = 300 };
    const pap_digest seed = pap_sha256("match", 5);
    for (uint32_t round = 0; round < 64; round++) {
        pap_random random;
        pap_random_start(&random, &seed, round);
        pap_names some = {0}, others = {0};
        for (int i = 0; i < LABELS; i++) {
            const char *label = pap_arena_printf(&test_arena, "%03d", i);
            if (!pap_random_below(&random, 1U << (round % 8)))
                pap_names_add(&test_arena, &some, label);
            if (!pap_random_below(&random, 1U << (round / 8)))
                pap_names_add(&test_arena, &others, label);
        }
        const uint32_t *places =
            pap_labels_match(&test_arena, some.items, some.count, others.items, others.count);
        for (size_t i = 0; i < some.count; i++)
            assert_int_equal(places[i] == PAP_NO_CODE ? others.count : places[i],
                             pap_names_find(&others, some.items[i]));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pack_reads_back_only_whole),
        cmocka_unit_test(added_rows_give_the_table_of_the_joined_file),
        cmocka_unit_test(labels_match_as_a_plain_search_finds_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
