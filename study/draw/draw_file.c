#include "study/draw/draw_file.h"

#include <string.h>

#include "base/file.h"
#include "study/draw/kept_folds.h"
#include "study/draw/roster.h"
#include "study/files/sheets.h"

enum { PIECE_ROWS = 1 << 14, BATCH_PIECES = 16 };

typedef struct {
    const pap_history *history;
    const pap_roster *roster;
    const char *const *keys;
    pap_pool *pool;
    size_t treatments;
    pap_arena arenas[2]; /* of the arms, and of the folds */
    const uint8_t *arms[1 + PAP_MAX_FACTORS];
    const pap_folds *folds; /* or NULL */
    /* Each cell as it goes on from the one before: every treatment's arms, and then the folds. */
    pap_csv_writer *cells[2 + PAP_MAX_FACTORS];
    size_t first_row; /* of the batch */
    pap_csv_writer pieces[BATCH_PIECES];
} writing;

static const pap_design *treatment_at(const writing *job, size_t index)
{
    return pap_design_at(&job->roster->version->plan->design, index);
}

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
    for (size_t t = 0; t < job->treatments; t++)
        job->arms[t] =
            pap_roster_draw(&job->arenas[0], job->roster, treatment_at(job, t), job->pool);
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
        pap_csv_text(&writer, job->keys[row]);
        writer.in_row = false;
        for (size_t t = 0; t < job->treatments; t++) {
            const pap_buffer *arm = &job->cells[t][job->arms[t][layout->cluster[row]]].text;
            pap_buffer_add(&writer.text, arm->data, arm->size);
        }
        const pap_buffer *fold =
            &job->cells[job->treatments][job->folds ? job->folds->of_row[row] : 0].text;
        pap_buffer_add(&writer.text, fold->data, fold->size);
    }
    job->pieces[index] = writer;
}

static void write_header(const writing *job, FILE *stream)
{
    const pap_plan *plan = job->roster->version->plan;
    pap_csv_writer writer = {0};
    pap_csv_text(&writer, job->roster->table->columns->name);
    for (size_t t = 0; t < job->treatments; t++)
        pap_csv_text(&writer, treatment_at(job, t)->treatment);
    if (job->folds)
        pap_csv_text(&writer, pap_fold_column(plan));
    pap_csv_end_row(&writer);
    fwrite(writer.text.data, 1, writer.text.size, stream);
    pap_buffer_free(&writer.text);
}

static size_t cell_count(const writing *job, size_t column)
{
    if (column < job->treatments)
        return treatment_at(job, column)->arm_count;
    return job->folds ? job->folds->count : 1;
}

static void spell_cells(writing *job, size_t column)
{
    job->cells[column] = PAP_NEW(&job->arenas[0], pap_csv_writer, cell_count(job, column));
    for (uint32_t i = 0; i < cell_count(job, column); i++) {
        pap_csv_writer *cell = &job->cells[column][i];
        cell->in_row = true;
        if (column < job->treatments) {
            pap_csv_text(cell, treatment_at(job, column)->arms[i].label);
            continue;
        }
        if (job->folds)
            pap_csv_fold(cell, i);
        pap_csv_end_row(cell);
    }
}

static void write_rows(writing *job, FILE *stream)
{
    for (size_t column = 0; column <= job->treatments; column++)
        spell_cells(job, column);
    for (const size_t rows = job->roster->layout.rows; job->first_row < rows;
         job->first_row += BATCH_PIECES * PIECE_ROWS) {
        const size_t left = (rows - job->first_row + PIECE_ROWS - 1) / PIECE_ROWS;
        const size_t count = left < BATCH_PIECES ? left : BATCH_PIECES;
        pap_pool_run(job->pool, count, write_piece, job);
        for (size_t i = 0; i < count; i++)
            fwrite(job->pieces[i].text.data, 1, job->pieces[i].text.size, stream);
    }
    for (size_t column = 0; column <= job->treatments; column++)
        for (size_t i = 0; i < cell_count(job, column); i++)
            pap_buffer_free(&job->cells[column][i].text);
    for (size_t i = 0; i < BATCH_PIECES; i++)
        pap_buffer_free(&job->pieces[i].text);
}

pap_status pap_draw_write(const pap_history *history, const pap_roster *roster,
                          const char *const *spellings, pap_pool *pool, FILE *stream,
                          pap_arm_rows *rows, pap_error *err)
{
    const pap_layout *layout = &roster->layout;
    writing job = {history, roster, spellings ? spellings : layout->ids, pool,
                   .treatments = 1 + roster->version->plan->design.factor_count};
    const pap_status status = pap_pool_try(pool, PAP_COUNT(job.arenas), draw, &job, err);
    if (status == PAP_OK) {
        write_header(&job, stream);
        write_rows(&job, stream);
        for (size_t t = 0; t < job.treatments; t++)
            for (size_t row = 0; row < layout->rows; row++)
                rows[t].in_arm[job.arms[t][layout->cluster[row]]]++;
    }
    for (size_t i = 0; i < PAP_COUNT(job.arenas); i++)
        pap_arena_free(&job.arenas[i]);
    return status;
}

pap_status pap_draw_check_output(const pap_plan *plan, const char *path, pap_error *err)
{
    enum { HEADER_BYTES = 1 << 16 };
    pap_csv_writer ours = {0};
    pap_csv_text(&ours, "key");
    for (size_t t = 0; t <= plan->design.factor_count; t++)
        pap_csv_text(&ours, pap_design_at(&plan->design, t)->treatment);
    const char *treatments = strchr(ours.text.data, ',');

    pap_buffer old = {0};
    pap_status status = pap_output_head(path, HEADER_BYTES, &old, err);
    const char *rest = strpbrk(pap_buffer_text(&old), ",\n");
    rest =
        rest && strncmp(rest, treatments, strlen(treatments)) == 0 ? rest + strlen(treatments) : "";
    const char *fold = pap_fold_column(plan);
    if (*rest == ',' && strncmp(rest + 1, fold, strlen(fold)) == 0)
        rest += 1 + strlen(fold);
    if (status == PAP_OK && old.size && *rest != '\n')
        status = pap_output_refuse(path, err);
    pap_buffer_free(&old);
    pap_buffer_free(&ours.text);
    return status;
}
