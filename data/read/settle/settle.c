#include "data/read/settle/settle.h"

#include <float.h>
#include <stdlib.h>

#include "data/read/settle/clashes.h"
#include "data/read/settle/ids.h"
#include "data/read/settle/labels.h"
#include "data/read/settle/skip.h"
#include "data/read/settle/survey.h"
#include "data/read/settle/values.h"

typedef struct {
    pap_sheet *sheet;
    size_t id;           /* the id's column, or SIZE_MAX */
    pap_column *columns; /* one for each of the sheet's; blank if it is left out */
    unsigned file_shapes;
} settling;

/* The plan's missing codes do not apply to the id: a study may well have a unit 999. */
static const pap_names *codes_for(const settling *job, size_t index)
{
    return index == job->id ? NULL : &job->sheet->request->missing;
}

/* A lenient request goes on without the column. */
static pap_status forgive(const settling *job, size_t index, pap_status status)
{
    if (status == PAP_OK || !job->sheet->request->lenient)
        return status;
    pap_sheet_release(&job->sheet->columns[index]);
    return PAP_OK;
}

static pap_status survey_column(void *context, size_t index, pap_error *err)
{
    const settling *job = context;
    pap_sheet_column *raw = &job->sheet->columns[index];
    if (index != job->id && raw->want == PAP_WANT_LABELS && raw->shapes & PAP_SHAPE_TEXT &&
        pap_labels_check_zeros(job->sheet, raw, err) != PAP_OK)
        return PAP_EINPUT;
    return forgive(job, index, pap_survey(job->sheet, raw, codes_for(job, index), err));
}

static double *copy_of(const pap_sheet *sheet, const double *cells)
{
    const size_t rows = sheet->table->rows;
    return memcpy(pap_resize(NULL, rows, sizeof *cells), cells, rows * sizeof *cells);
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
    return pap_sheet_refuse_cell(sheet, raw, row,
                                 "which is past the limit of 1e100. Mend the cell; if it marks a "
                                 "missing value, a plan can list it in data.missing",
                                 err);
}

/* A copy in another format counts time from another day, so it is given the logged file's count. */
static void settle_dates(const pap_sheet *sheet, pap_sheet_column *raw, pap_column *column)
{
    const pap_date_scale own = raw->dates.units > 0 ? (pap_date_scale){1, 0} : raw->raw_dates;
    const json_t *logged = json_object_get(sheet->request->logged.dates, raw->name);
    const double units = json_number_value(json_array_get(logged, 0)),
                 origin = json_number_value(json_array_get(logged, 1));
    const bool moves = !sheet->request->dates && own.units > 0 && units > 0 &&
                       (units != own.units || origin != own.origin);
    for (size_t row = 0; moves && row < sheet->table->rows; row++)
        if (!isnan(raw->cells[row])) {
            const double count = (raw->cells[row] - own.origin) / own.units * units + origin;
            raw->cells[row] = units > 1 ? round(count) : count; /* seconds, or their thousandths */
        }
    column->day = moves ? units : own.units;
    column->epoch = moves ? origin : own.origin;
    column->dates = (moves || raw->dates.units > 0) && column->day == 1 && column->epoch == 0;
}

static pap_status settle_column(void *context, size_t index, pap_error *err)
{
    const settling *job = context;
    const pap_sheet *sheet = job->sheet;
    pap_sheet_column *raw = &sheet->columns[index];
    pap_column *column = &job->columns[index];
    bool words;
    if (!raw->cells)
        return PAP_OK;
    if (pap_values_decide(sheet, raw, codes_for(job, index), job->file_shapes, &words, err))
        return forgive(job, index, PAP_EINPUT);
    if (count_missing(sheet, raw, column, err) != PAP_OK)
        return forgive(job, index, PAP_EINPUT);
    column->floats = raw->floats && !words;
    if (!words)
        settle_dates(sheet, raw, column);
    if (words || raw->want & PAP_WANT_LABELS || index == job->id)
        pap_labels_build(sheet, raw->cells, column);
    if (!words && !pap_sheet_is_labels(raw)) {
        pap_values_read_codes(sheet, raw);
        column->numbers = raw->cells;
        raw->cells = NULL;
    }
    pap_sheet_release(raw);
    if (!words || !sheet->request->columns || index == job->id || raw->want & PAP_WANT_TEXT)
        return PAP_OK;
    if (!pap_sheet_is_old(sheet) && pap_labels_check_accents(sheet, column, err) != PAP_OK)
        return PAP_EINPUT;
    return sheet->request->raw_text ? PAP_OK : pap_labels_check_case(sheet, column, err);
}

static settling start(pap_sheet *sheet)
{
    settling job = {.sheet = sheet,
                    .id = SIZE_MAX,
                    .columns = PAP_NEW(&sheet->arena, pap_column, sheet->column_count)};
    for (size_t i = 0; i < sheet->column_count; i++) {
        const pap_sheet_column *raw = &sheet->columns[i];
        job.columns[i] = (pap_column){.name = raw->name,
                                      .label = raw->label,
                                      .value_labels = raw->value_labels,
                                      .value_label_count = raw->value_label_count};
        if (sheet->request->id && strcmp(raw->name, sheet->request->id) == 0)
            job.id = i;
    }
    return job;
}

/* The table takes the columns' memory even after a failure, so that freeing it frees them. */
static void give_columns(const settling *job)
{
    pap_table *table = job->sheet->table;
    for (size_t i = 0; i < job->sheet->column_count; i++) {
        const pap_column *column = &job->columns[i];
        pap_arena_adopt(&table->arena, column->numbers);
        pap_arena_adopt(&table->arena, column->codes);
        pap_arena_adopt(&table->arena, (void *)column->levels);
        if (column->numbers || column->codes)
            pap_table_put(&table->arena, table, column);
    }
}

pap_status pap_sheet_settle(pap_sheet *sheet, pap_error *err)
{
    pap_pool *pool = sheet->request->pool;
    pap_status status = sheet->table->rows ? PAP_OK : pap_sheet_reserve(sheet, 0, 1, err);
    pap_skip_rows(sheet);
    pap_ids_number_rows(sheet);
    const size_t count = sheet->column_count;
    settling job = start(sheet);
    double *spelled = job.id < count && sheet->columns[job.id].shapes & PAP_SHAPE_TEXT
                          ? copy_of(sheet, sheet->columns[job.id].cells)
                          : NULL;
    if (status == PAP_OK)
        status = pap_pool_try(pool, count, survey_column, &job, err);
    for (size_t i = 0; i < count; i++)
        if (!pap_sheet_is_labels(&sheet->columns[i]))
            job.file_shapes |= sheet->columns[i].shapes;
    if (status == PAP_OK && job.id < count)
        status = pap_ids_check_rows(sheet, job.id, err);
    if (status == PAP_OK)
        status = pap_pool_try(pool, count, settle_column, &job, err);
    if (status == PAP_OK && spelled)
        pap_ids_keep_spellings(sheet, &job.columns[job.id], spelled);
    free(spelled);
    give_columns(&job);
    return status;
}
