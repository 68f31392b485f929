#include "study/draw/draw_file.h"

#include "study/draw/kept_folds.h"
#include "study/draw/roster.h"
#include "study/files/sheets.h"

enum { PIECE_ROWS = 1 << 14, BATCH_PIECES = 16 };

typedef struct {
    const pap_history *history;
    const pap_roster *roster;
    const char *const *keys;
    pap_pool *pool;
    pap_arena arenas[2]; /* of the arms, and of the folds */
    const uint8_t *arms;
    const pap_folds *folds;                 /* or NULL */
    pap_csv_writer *arm_cells, *fold_cells; /* each as it goes on from the cell before */
    size_t first_row;                       /* of the batch */
    pap_csv_writer pieces[BATCH_PIECES];
} writing;

static pap_status draw_folds(writing *job, pap_error *err)
{
    const pap_roster *roster = job->roster;
    const pap_plan *plan = roster->version->plan;
    const size_t index = (size_t)(roster - job->history->rosters);
    if (plan->folds.file ? roster->of_clusters : !plan->folds.count && index)
        return PAP_OK;
    const size_t earlier = pap_plan_draws_folds(plan) ? index : 0;
    const pap_status status = pap_roster_folds(roster - earlier, earlier + 1, plan, job->pool,
                                               &job->arenas[1], &job->folds, err);
    if (status == PAP_OK)
        job->folds += earlier;
    return status;
}

static pap_status draw(void *context, size_t index, pap_error *err)
{
    writing *job = context;
    if (index)
        return draw_folds(job, err);
    job->arms = pap_roster_draw(&job->arenas[0], job->roster, job->pool);
    return PAP_OK;
}

static void write_piece(void *context, size_t index)
{
    writing *job = context;
    const pap_layout *layout = &job->roster->layout;
    const size_t from = job->first_row + index * PIECE_ROWS;
    pap_csv_writer writer = job->pieces[index];
    pap_buffer_truncate(&writer.text, 0);
    for (size_t row = from; row < from + PIECE_ROWS && row < layout->rows; row++) {
        const pap_buffer *arm = &job->arm_cells[job->arms[layout->cluster[row]]].text;
        const pap_buffer *fold = &job->fold_cells[job->folds ? job->folds->of_row[row] : 0].text;
        pap_csv_text(&writer, job->keys[row]);
        writer.in_row = false;
        char *at = pap_buffer_grow(&writer.text, arm->size + fold->size);
        for (size_t i = 0; i < arm->size; i++)
            *at++ = arm->data[i];
        for (size_t i = 0; i < fold->size; i++)
            *at++ = fold->data[i];
    }
    job->pieces[index] = writer;
}

static void write_header(const writing *job, FILE *stream)
{
    const pap_plan *plan = job->roster->version->plan;
    pap_csv_writer writer = {0};
    pap_csv_text(&writer, job->roster->table->columns->name);
    pap_csv_text(&writer, plan->treatment);
    if (job->folds)
        pap_csv_text(&writer, pap_fold_column(plan));
    pap_csv_end_row(&writer);
    fwrite(writer.text.data, 1, writer.text.size, stream);
    pap_buffer_free(&writer.text);
}

static void write_rows(writing *job, FILE *stream)
{
    const pap_design *design = &job->roster->version->plan->design;
    const size_t arms = design->arm_count, cells = arms + (job->folds ? job->folds->count : 1);
    job->arm_cells = PAP_NEW(&job->arenas[0], pap_csv_writer, cells);
    job->fold_cells = job->arm_cells + arms;
    for (size_t i = 0; i < cells; i++) {
        pap_csv_writer *cell = &job->arm_cells[i];
        cell->in_row = true;
        if (i < arms)
            pap_csv_text(cell, design->arms[i].label);
        else if (job->folds)
            pap_csv_fold(cell, (uint32_t)(i - arms));
        if (i >= arms)
            pap_csv_end_row(cell);
    }
    for (const size_t rows = job->roster->layout.rows; job->first_row < rows;
         job->first_row += BATCH_PIECES * PIECE_ROWS) {
        const size_t left = (rows - job->first_row + PIECE_ROWS - 1) / PIECE_ROWS;
        const size_t count = left < BATCH_PIECES ? left : BATCH_PIECES;
        pap_pool_run(job->pool, count, write_piece, job);
        for (size_t i = 0; i < count; i++)
            fwrite(job->pieces[i].text.data, 1, job->pieces[i].text.size, stream);
    }
    for (size_t i = 0; i < cells; i++)
        pap_buffer_free(&job->arm_cells[i].text);
    for (size_t i = 0; i < BATCH_PIECES; i++)
        pap_buffer_free(&job->pieces[i].text);
}

pap_status pap_draw_write(const pap_history *history, const pap_roster *roster,
                          const char *const *spellings, pap_pool *pool, FILE *stream, size_t *rows,
                          pap_error *err)
{
    const pap_layout *layout = &roster->layout;
    writing job = {history, roster, spellings ? spellings : layout->ids, .pool = pool};
    const pap_status status = pap_pool_try(pool, PAP_COUNT(job.arenas), draw, &job, err);
    if (status == PAP_OK) {
        write_header(&job, stream);
        write_rows(&job, stream);
        for (size_t row = 0; row < layout->rows; row++)
            rows[job.arms[layout->cluster[row]]]++;
    }
    for (size_t i = 0; i < PAP_COUNT(job.arenas); i++)
        pap_arena_free(&job.arenas[i]);
    return status;
}
