#include "study/analyst/analyst.h"

#include <math.h>
#include <string.h>

#include "base/file.h"
#include "study/analyst/predictions.h"
#include "study/files/pack.h"
#include "study/files/sheets.h"

#define HELD_FOLDER "releases"

/* Where the home keeps the ids that a release held back. */
static const char *held_path(pap_workspace *workspace, const pap_entry *release)
{
    return pap_arena_printf(&workspace->arena, "%s/" HELD_FOLDER "/%s", workspace->home->path,
                            pap_digest_hex(&release->id).text);
}

/* The CSV files of one release. None takes its name until all of the release is found sound. */
typedef struct {
    pap_arena *arena;
    const char *output;
    pap_output files[PAP_MAX_SOURCES];
    pap_names written;
} opening;

/* `source` is NULL for a release of one table. */
static pap_status start_file(opening *job, const char *source, pap_error *err)
{
    const size_t count = job->written.count;
    if (count == PAP_MAX_SOURCES ||
        (source && (!*source || strpbrk(source, "/\\:") || strlen(source) > 100)))
        return pap_fail(err, PAP_EINPUT, "the release is damaged. Ask the custodian to repeat it");
    const char *ending = strrchr(job->output, '.');
    ending = ending && !strchr(ending, '/') ? ending : job->output + strlen(job->output);
    const char *path = source
                           ? pap_arena_printf(job->arena, "%.*s-%s%s", (int)(ending - job->output),
                                              job->output, source, ending)
                           : job->output;
    pap_names_add(job->arena, &job->written,
                  source ? pap_arena_printf(job->arena, "%s=%s", source, path) : path);
    if (job->written.count == count)
        return pap_fail(err, PAP_EINPUT, "the release is damaged. Ask the custodian to repeat it");
    return pap_output_open(path, PAP_FILE_PRIVATE | PAP_FILE_SAME_HEADER, &job->files[count], err);
}

static pap_status add_piece(opening *job, const pap_buffer *part, pap_error *err)
{
    const pap_status status = job->written.count ? PAP_OK : start_file(job, NULL, err);
    if (status == PAP_OK)
        fwrite(pap_buffer_text(part), 1, part->size, job->files[job->written.count - 1].stream);
    return status;
}

static pap_status unpack(pap_release_file *release_file, opening *job, pap_files *files,
                         pap_buffer *held, pap_error *err)
{
    pap_buffer part = {0};
    pap_part_kind kind = PAP_PART_LABEL;
    pap_status status = PAP_OK;
    while (status == PAP_OK && kind != PAP_PART_END &&
           (status = pap_release_file_next(release_file, &kind, &part, err)) == PAP_OK)
        if (kind == PAP_PART_TABLE)
            status = add_piece(job, &part, err);
        else if (kind == PAP_PART_SOURCE)
            status = start_file(job, pap_buffer_text(&part), err);
        else if (kind == PAP_PART_FILE)
            pap_files_take(files, &part);
        else if (kind == PAP_PART_HELD)
            pap_buffer_add(held, pap_buffer_text(&part), part.size);
    pap_buffer_free(&part);
    return status;
}

static pap_status keep_held(pap_workspace *workspace, const pap_entry *release,
                            const pap_buffer *held, pap_error *err)
{
    const pap_status status = pap_home_make(workspace->home, HELD_FOLDER, err);
    return status == PAP_OK ? pap_file_write(held_path(workspace, release), held->data, held->size,
                                             PAP_FILE_PRIVATE, err)
                            : status;
}

pap_status pap_release_open(pap_workspace *workspace, pap_release_file *release_file,
                            const char *output, const pap_entry **release, pap_names *written,
                            pap_error *err)
{
    const pap_study *study = &workspace->record.study;
    const pap_release_file_label *label = pap_release_file_labelled(release_file);
    const pap_entry *entry = *release = pap_study_entry(study, &label->release);
    if (!entry || entry->statement.kind != PAP_KIND_RELEASE ||
        !pap_workspace_is_mine(workspace, &entry->statement.recipient) ||
        !pap_study_same_person(study, &entry->statement.key, &label->sender))
        return pap_fail(err, PAP_EINPUT,
                        "the study's log has no such release from this sender to this key. Ask the "
                        "custodian to repeat `pap release`");
    opening job = {.arena = &workspace->arena, .output = output};
    pap_files files = {0};
    pap_buffer held = {0};
    pap_status status = unpack(release_file, &job, &files, &held, err);
    if (status == PAP_OK)
        status = pap_workspace_restore(workspace, &files, err);
    if (status == PAP_OK && held.size)
        status = keep_held(workspace, entry, &held, err);
    for (size_t i = 0; i < job.written.count; i++) {
        if (status == PAP_OK)
            status = pap_output_finish(&job.files[i], err);
        pap_output_discard(&job.files[i]);
    }
    *written = job.written;
    pap_files_free(&files);
    pap_buffer_free(&held);
    return status;
}

static pap_status find_release(pap_workspace *workspace, const pap_forecast *forecast,
                               const pap_release **out, pap_error *err)
{
    const pap_history *history = workspace->history;
    const pap_release *other = NULL;
    for (size_t i = history->release_count; i-- > 0;) {
        const pap_release *release = &history->releases[i];
        if (!pap_workspace_is_mine(workspace, &release->entry->statement.recipient) ||
            (forecast->dataset && !pap_same_dataset(forecast->dataset, release->data->dataset)))
            continue;
        other = *out = release;
        if (release->entry->statement.fold == forecast->fold)
            return PAP_OK;
    }
    pap_statement asked = {.kind = PAP_KIND_PREDICTIONS, .fold = forecast->fold};
    if (other)
        asked.data = other->data->entry->id;
    if (other ? pap_workspace_allows(workspace, asked, err)
              : pap_workspace_lets(workspace, asked.kind, err))
        return PAP_EINPUT;
    return pap_fail(
        err, PAP_EINPUT,
        "no release to this key holds back fold %zu. The custodian may `pap release` it",
        forecast->fold);
}

static pap_status read_held(pap_workspace *workspace, const pap_entry *release, pap_buffer *bytes,
                            pap_table **out, pap_error *err)
{
    const char *path = held_path(workspace, release);
    if (!pap_file_exists(path))
        return pap_fail(err, PAP_EINPUT,
                        "the units of fold %zu are not known here. Run `pap open` on the "
                        "custodian's latest file first",
                        release->statement.fold);
    const pap_status status = pap_file_read(path, PAP_MAX_FILE_BYTES, bytes, err);
    if (status == PAP_OK && pap_pack_read(&workspace->arena, pap_buffer_text(bytes), bytes->size,
                                          path, out, err) != PAP_OK)
        return pap_fail(err, PAP_EINPUT, "%s is damaged. Run `pap open` again", path);
    return status;
}

static pap_status read_forecast(pap_workspace *workspace, const char *path, const char *dataset,
                                pap_table **out, pap_error *err)
{
    const pap_plan *plan = pap_history_latest(workspace->history)->plan;
    const pap_names ids = pap_predicted_hypotheses(&workspace->arena, plan, dataset);
    if (!ids.count)
        return pap_fail(err, PAP_EINPUT, "no hypothesis of the plan has the learner `analysts`");
    pap_column_request *columns = PAP_NEW(&workspace->arena, pap_column_request, ids.count + 1);
    columns[0].name = plan->id;
    for (size_t i = 0; i < ids.count; i++)
        columns[i + 1] = (pap_column_request){ids.items[i], PAP_WANT_NUMBERS, false};
    return pap_sheet_read(
        path, (pap_table_request){columns, ids.count + 1, .pool = workspace->pool}, "id", out, err);
}

/* Appends the pack of the file's predictions for the held units. */
static pap_status pack_forecast(pap_arena *arena, const pap_table *file, const pap_table *held,
                                pap_buffer *out, pap_error *err)
{
    const char *const *ids = held->columns->levels;
    const uint32_t *rows =
        pap_labels_match(arena, ids, held->rows, file->columns->levels, file->rows);
    for (size_t i = 0; i < held->rows; i++)
        if (rows[i] == PAP_NO_CODE)
            return pap_fail(err, PAP_EINPUT, "%s lacks unit \"%s\". Predict every unit of the fold",
                            file->source, ids[i]);
    pap_table *table = pap_table_labels(arena, held, &held->columns->name, 1);
    for (const pap_column *column = file->columns + 1; column < file->columns + file->column_count;
         column++) {
        double *numbers = PAP_NEW(arena, double, held->rows);
        for (size_t i = 0; i < held->rows; i++) {
            numbers[i] = column->numbers[rows[i]];
            if (!(fabs(numbers[i]) < 1e100))
                return pap_fail_at(err, PAP_EINPUT, pap_table_at(file, column, rows[i]),
                                   "%s is %s. Predict every unit of the fold",
                                   pap_table_cell(arena, file, column, rows[i]),
                                   isnan(numbers[i]) ? "empty" : "too large");
        }
        pap_table_put(arena, table, &(pap_column){column->name, .numbers = numbers});
    }
    pap_pack_write(table, out);
    return PAP_OK;
}

static pap_status draft_forecast(pap_workspace *workspace, const char *path,
                                 const pap_release *release, pap_draft *draft, size_t *rows,
                                 pap_error *err)
{
    pap_buffer bytes = {0}, pack = {0};
    pap_table *held = NULL, *file = NULL;
    pap_status status = read_held(workspace, release->entry, &bytes, &held, err);
    if (status == PAP_OK)
        status = pap_workspace_require(workspace, PAP_HOLDING(PAP_HOLDS_PLAN), err);
    if (status == PAP_OK)
        status = read_forecast(workspace, path, release->data->dataset, &file, err);
    if (status == PAP_OK)
        status = pack_forecast(&workspace->arena, file, held, &pack, err);
    if (status == PAP_OK) {
        *rows = held->rows;
        pap_draft_add(draft, PAP_HOLDS_PREDICTIONS, workspace->key, pack.data, pack.size);
    }
    pap_table_free(file);
    pap_buffer_free(&bytes);
    pap_buffer_free(&pack);
    return status;
}

pap_status pap_predict(pap_workspace *workspace, const pap_forecast *forecast, pap_step *out,
                       size_t *rows, pap_error *err)
{
    *out = (pap_step){0};
    const pap_release *release = NULL;
    pap_status status = find_release(workspace, forecast, &release, err);
    if (status != PAP_OK)
        return status;
    pap_draft draft = {.statement = {.kind = PAP_KIND_PREDICTIONS,
                                     .data = release->data->entry->id,
                                     .fold = forecast->fold}};
    const pap_entry *logged =
        pap_study_predictions(&workspace->record.study, release->data->dataset, forecast->fold);
    status = draft_forecast(workspace, forecast->path, release, &draft, rows, err);
    if (status == PAP_OK && logged)
        status =
            pap_workspace_recognise(workspace, logged, &draft, PAP_HOLDS_PREDICTIONS, out, err);
    if (status == PAP_OK && !out->entry)
        status = pap_workspace_log(workspace, &draft, out, err);
    if (status == PAP_OK) {
        const pap_buffer *bytes =
            &pap_files_find(&workspace->record.bundle.files, &out->entry->statement.files->hash)
                 ->bytes;
        status = pap_file_write(forecast->output, bytes->data, bytes->size, PAP_FILE_PLAIN, err);
    }
    pap_draft_free(&draft);
    return status;
}
