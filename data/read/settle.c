#include "data/read/settle.h"

#include <float.h>
#include <stdlib.h>

#include "data/read/sort.h"
#include "data/read/values.h"

typedef struct {
    pap_sheet *sheet;
    size_t id;       /* the id's column, or SIZE_MAX */
    uint32_t *order; /* the file's rows by id, or NULL */
    unsigned file_shapes;
} settling;

/* The plan's missing codes do not apply to the id: a study may well have a unit 999. */
static const pap_names *codes_for(const settling *job, size_t index)
{
    static const pap_names none = {0};
    return index == job->id ? &none : &job->sheet->request->missing;
}

/* A lenient request goes on without the column. */
static pap_status forgive(const settling *job, size_t index, pap_status status)
{
    if (status == PAP_OK || !job->sheet->request->lenient)
        return status;
    pap_sheet_release(job->sheet, &job->sheet->columns[index]);
    return PAP_OK;
}

static pap_status survey_column(void *context, size_t index, pap_error *err)
{
    const settling *job = context;
    pap_sheet_column *raw = &job->sheet->columns[index];
    if (index != job->id && raw->want == PAP_WANT_LABELS && raw->shapes & PAP_SHAPE_TEXT &&
        pap_labels_check_zeros(job->sheet, raw, err) != PAP_OK)
        return PAP_EINPUT;
    return forgive(job, index, pap_values_survey(job->sheet, raw, codes_for(job, index), err));
}

static pap_status order_rows(settling *job, const double *spelled, pap_error *err)
{
    pap_sheet *sheet = job->sheet;
    pap_sheet_column *raw = &sheet->columns[job->id];
    bool words;
    const pap_status status =
        pap_values_decide(sheet, raw, codes_for(job, job->id), job->file_shapes, &words, err);
    return status == PAP_OK ? pap_ids_settle(sheet, job->id, spelled, &job->order, err) : status;
}

static double *copy_of(const pap_sheet *sheet, const double *cells)
{
    const size_t rows = sheet->table->rows;
    return memcpy(pap_resize(NULL, rows, sizeof *cells), cells, rows * sizeof *cells);
}

static void sort_cells(const settling *job, double *cells)
{
    const size_t rows = job->sheet->table->rows;
    double *copy = copy_of(job->sheet, cells);
    for (size_t row = 0; row < rows; row++)
        cells[row] = copy[job->order[row]];
    free(copy);
}

/* It also refuses a number whose square would overflow, which is most often a code for missing. */
static pap_status count_missing(const pap_sheet *sheet, const pap_sheet_column *raw,
                                pap_column *column, pap_error *err)
{
    const size_t rows = sheet->table->rows;
    const double most = pap_sheet_is_labels(raw) ? DBL_MAX : PAP_TABLE_MAX_NUMBER;
    size_t missing = 0, row = 0;
    for (; row < rows && !(fabs(raw->cells[row]) > most); row++)
        missing += pap_cell_bits(raw->cells[row]) == pap_cell_bits(NAN);
    column->missing = missing;
    if (row == rows)
        return PAP_OK;
    pap_arena arena = {0};
    pap_error_set(err,
                  "%s holds %g, which is past the limit of 1e100. Mend the cell; if it marks a "
                  "missing value, a plan can list it in data.missing",
                  pap_sheet_where(&arena, sheet, raw->name, row), raw->cells[row]);
    pap_arena_free(&arena);
    return PAP_EINPUT;
}

static pap_status settle_column(void *context, size_t index, pap_error *err)
{
    const settling *job = context;
    const pap_sheet *sheet = job->sheet;
    pap_sheet_column *raw = &sheet->columns[index];
    pap_column *column = &sheet->table->columns[index];
    bool words;
    if (!raw->cells || (index == job->id && pap_sheet_is_labels(raw)))
        return PAP_OK;
    if (pap_values_decide(sheet, raw, codes_for(job, index), job->file_shapes, &words, err))
        return forgive(job, index, PAP_EINPUT);
    if (count_missing(sheet, raw, column, err) != PAP_OK)
        return forgive(job, index, PAP_EINPUT);
    if (job->order)
        sort_cells(job, raw->cells);
    if (!column->codes && (words || raw->want & PAP_WANT_LABELS))
        pap_labels_build(sheet, raw->cells, column);
    if (!words && !pap_sheet_is_labels(raw)) {
        pap_values_read_codes(sheet, raw);
        column->numbers = raw->cells;
    } else {
        pap_sheet_release(sheet, raw);
    }
    const bool groups =
        words && sheet->request->columns && index != job->id && !(raw->want & PAP_WANT_TEXT);
    return groups ? pap_labels_check_case(sheet, column, job->order, err) : PAP_OK;
}

static void sort_lines(const settling *job)
{
    pap_table *table = job->sheet->table;
    uint32_t *lines = pap_resize(NULL, table->rows, sizeof *lines);
    for (size_t row = 0; row < table->rows; row++)
        lines[row] = table->lines[job->order[row]];
    free(table->lines);
    table->lines = lines;
}

/* Gives the table a blank column for each of the sheet's, and returns the id's place. */
static size_t start_columns(pap_sheet *sheet)
{
    pap_table *table = sheet->table;
    size_t id = SIZE_MAX;
    table->columns = PAP_NEW(&table->arena, pap_column, sheet->column_count);
    table->column_count = sheet->column_count;
    for (size_t i = 0; i < sheet->column_count; i++) {
        const pap_sheet_column *raw = &sheet->columns[i];
        table->columns[i] = (pap_column){.name = raw->name,
                                         .value_labels = raw->value_labels,
                                         .value_label_count = raw->value_label_count};
        if (sheet->request->id && strcmp(raw->name, sheet->request->id) == 0)
            id = i;
    }
    return id;
}

static void drop_unread(pap_table *table)
{
    size_t kept = 0;
    for (size_t i = 0; i < table->column_count; i++)
        if (table->columns[i].numbers || table->columns[i].codes)
            table->columns[kept++] = table->columns[i];
    table->column_count = kept;
}

static void index_names(pap_sheet *sheet)
{
    pap_table *table = sheet->table;
    const char **names = PAP_NEW(&sheet->arena, const char *, table->column_count);
    for (size_t i = 0; i < table->column_count; i++)
        names[i] = table->columns[i].name;
    bool repeats;
    table->by_name = pap_sort_strings(names, table->column_count, NULL, &repeats);
    table->indexed = table->column_count;
}

pap_status pap_sheet_settle(pap_sheet *sheet, pap_error *err)
{
    pap_pool *pool = sheet->request->pool;
    pap_status status = sheet->table->rows ? PAP_OK : pap_sheet_reserve(sheet, 0, 1, err);
    pap_ids_number_rows(sheet);
    const size_t count = sheet->column_count;
    settling job = {.sheet = sheet, .id = start_columns(sheet)};
    double *spelled = job.id < count && sheet->columns[job.id].shapes & PAP_SHAPE_TEXT
                          ? copy_of(sheet, sheet->columns[job.id].cells)
                          : NULL;
    if (status == PAP_OK)
        status = pap_pool_try(pool, count, survey_column, &job, err);
    for (size_t i = 0; i < count; i++)
        if (!pap_sheet_is_labels(&sheet->columns[i]))
            job.file_shapes |= sheet->columns[i].shapes;
    if (status == PAP_OK && job.id < count)
        status = order_rows(&job, spelled, err);
    free(spelled);
    if (status == PAP_OK)
        status = pap_pool_try(pool, count, settle_column, &job, err);
    if (status == PAP_OK && job.order)
        sort_lines(&job);
    drop_unread(sheet->table);
    index_names(sheet);
    free(job.order);
    return status;
}
