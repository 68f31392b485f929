#include "report/verdict/batch.h"

#include <string.h>

#include "base/file.h"
#include "data/csv_writer.h"
#include "report/terminal/grid.h"
#include "report/terminal/print.h"
#include "verifier/verifier.h"

static const char *text_of(const json_t *verdict, const char *key)
{
    const char *text = pap_json_text(verdict, key);
    return text ? text : "";
}

/* The ids of the checks with this grade. */
static const char *graded(pap_arena *arena, const json_t *verdict, pap_grade grade)
{
    const json_t *checks = json_object_get(verdict, "checks");
    pap_names ids = {0};
    for (size_t i = 0; i < json_array_size(checks); i++)
        if (pap_json_is(json_array_get(checks, i), "status", pap_grades[grade]))
            pap_names_add(arena, &ids, pap_json_text(json_array_get(checks, i), "id"));
    return pap_names_join(arena, &ids);
}

/* The first sentence that keeps the paper from being verified. */
static const char *cause(pap_arena *arena, const json_t *verdict)
{
    const json_t *checks = json_object_get(verdict, "checks");
    for (pap_grade grade = PAP_CHECK_FAIL; grade >= PAP_CHECK_UNPROVEN; grade--)
        for (size_t i = 0; i < json_array_size(checks); i++) {
            const char *detail = text_of(json_array_get(checks, i), "detail");
            if (pap_json_is(json_array_get(checks, i), "status", pap_grades[grade]))
                return pap_arena_printf(arena, "%.*s", (int)strcspn(detail, "\n"), detail);
        }
    return text_of(verdict, "error");
}

static void print_totals(const json_t *verdicts)
{
    pap_buffer totals = {0};
    for (pap_status status = PAP_OK; status <= PAP_ESYSTEM; status++) {
        size_t count = 0;
        for (size_t i = 0; i < json_array_size(verdicts); i++)
            count += pap_json_is(json_array_get(verdicts, i), "verdict", pap_verdict_name(status));
        if (count)
            pap_buffer_item(&totals, ", ", "%zu %s", count, pap_verdict_name(status));
    }
    pap_print("\n%s.\n", totals.size ? totals.data : "This shard has no paper");
    pap_buffer_free(&totals);
}

void pap_batch_print(const json_t *verdicts)
{
    pap_arena arena = {0};
    pap_grid grid = {.align = "rllllll"};
    pap_grid_cells(&grid, "row", "bundle", "verdict", "evidence", "failed", "unproven", "notes",
                   NULL);
    size_t at;
    const json_t *verdict;
    json_array_foreach (verdicts, at, verdict) {
        pap_grid_cell(&grid, "%zu", pap_json_count(verdict, "row"));
        pap_grid_cells(&grid, text_of(verdict, "bundle"), text_of(verdict, "verdict"),
                       text_of(verdict, "evidence"), graded(&arena, verdict, PAP_CHECK_FAIL),
                       graded(&arena, verdict, PAP_CHECK_UNPROVEN),
                       graded(&arena, verdict, PAP_CHECK_NOTE), NULL);
    }
    pap_grid_print(&grid);
    print_totals(verdicts);
    json_array_foreach (verdicts, at, verdict)
        if (*cause(&arena, verdict))
            pap_print_folded(pap_arena_printf(&arena, "Row %zu: ", pap_json_count(verdict, "row")),
                             "%s", cause(&arena, verdict));
    pap_print_next("pap verify BUNDLE --data FILE --claims FILE, for one paper's whole report");
    pap_arena_free(&arena);
}

pap_status pap_batch_write(const char *path, const json_t *verdicts, pap_error *err)
{
    static const char *const keys[] = {"bundle", "verdict", "evidence", "study", "title"};
    static const char *const more[] = {"failed", "unproven", "notes", "cause"};
    pap_arena arena = {0};
    pap_csv_writer csv = {0};
    pap_csv_text(&csv, "row");
    for (size_t i = 0; i < PAP_COUNT(keys) + PAP_COUNT(more); i++)
        pap_csv_text(&csv, i < PAP_COUNT(keys) ? keys[i] : more[i - PAP_COUNT(keys)]);
    pap_csv_end_row(&csv);
    size_t at;
    const json_t *verdict;
    json_array_foreach (verdicts, at, verdict) {
        pap_csv_number(&csv, pap_json_double(verdict, "row"));
        for (size_t i = 0; i < PAP_COUNT(keys); i++)
            pap_csv_text(&csv, text_of(verdict, keys[i]));
        for (pap_grade grade = PAP_CHECK_FAIL; grade >= PAP_CHECK_NOTE; grade--)
            pap_csv_text(&csv, graded(&arena, verdict, grade));
        pap_csv_text(&csv, cause(&arena, verdict));
        pap_csv_end_row(&csv);
    }
    const pap_status status = pap_file_write_buffer(path, &csv.text, PAP_FILE_PLAIN, err);
    pap_arena_free(&arena);
    return status;
}
