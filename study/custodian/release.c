#include "study/custodian/release.h"

#include "base/file.h"
#include "estimators/design/uses.h"
#include "study/custodian/release_file.h"
#include "study/custodian/release_sources.h"
#include "study/draw/pins.h"
#include "study/files/cells.h"
#include "study/files/pack.h"
#include "study/files/sheets.h"

pap_status pap_custody_read(pap_workspace *workspace, pap_study_data *study_data, pap_error *err)
{
    pap_status status = pap_study_data_rebuild(workspace, study_data, err);
    if (status == PAP_OK && study_data->purpose == PAP_TO_RELEASE)
        status = pap_workspace_lets(workspace, PAP_KIND_RELEASE, err);
    if (status == PAP_OK &&
        !(pap_study_capacities(&workspace->record.study, &workspace->key->public_key) &
          PAP_AS_CUSTODIAN))
        status = pap_workspace_allows(workspace,
                                      (pap_statement){.kind = PAP_KIND_DATA, .sealed = true}, err);
    return status == PAP_OK ? pap_study_data_read(workspace, study_data, err) : status;
}

/* An analyst gets only the plan. A roster gives the draw away; and from a manifest's digests, the
 * treatment of a small fold could be found by trial. */
static void add_files(const pap_workspace *workspace, const pap_study_data *study_data, size_t fold,
                      pap_release_file *release_file)
{
    const pap_study *study = &workspace->record.study;
    for (size_t i = 0; i < study->entries.count; i++) {
        const pap_statement *statement = &study->entries.items[i]->statement;
        const bool shared =
            pap_kind_is_version(statement->kind) ||
            (!fold && (statement->kind == PAP_KIND_ROSTER ||
                       (statement->kind == PAP_KIND_DATA &&
                        pap_same_dataset(statement->dataset, study_data->dataset))));
        for (size_t j = 0; shared && j < statement->file_count; j++) {
            const pap_digest *hash = &statement->files[j].hash;
            const pap_blob *blob = pap_files_find(&workspace->record.bundle.files, hash);
            if (blob && !pap_study_is_public(study, hash))
                pap_release_file_add(release_file, PAP_PART_FILE, &blob->bytes);
        }
    }
}

/* Whether each column is known to be fixed before treatment. */
static const bool *fixed_columns(pap_arena *arena, const pap_frame *frame)
{
    const pap_plan *plan = frame->plan;
    bool *fixed = PAP_NEW(arena, bool, frame->table->column_count);
    json_t *uses = pap_dataset_uses(plan, NULL);
    for (size_t i = 0; i < frame->table->column_count; i++) {
        const char *name = frame->table->columns[i].name;
        const unsigned bits = pap_uses_of(uses, name);
        fixed[i] = pap_plan_is_layout(plan, name) ||
                   ((bits & PAP_USE_COVARIATE) && !(bits & (PAP_USE_OUTCOME | PAP_USE_TREATMENT)));
        if (pap_plan_has_tables(plan) && pap_lineage_of_column(arena, &frame->tables->lineages.all,
                                                               frame->tables->analysed->index, name)
                                             .later)
            fixed[i] = pap_plan_is_layout(plan, name);
    }
    json_decref(uses);
    return fixed;
}

static void write_row(const pap_frame *frame, size_t row, const bool *shown, pap_csv_writer *writer)
{
    const pap_table *table = frame->table;
    for (size_t i = 0; i < table->column_count; i++) {
        const pap_cell cell = pap_cell_at(!shown || shown[i] ? &table->columns[i] : NULL, row);
        if (table->spellings && table->columns[i].levels == frame->layout.ids)
            pap_csv_text(writer, table->spellings[row]);
        else if (cell.label)
            pap_csv_text(writer, cell.label);
        else
            pap_csv_number(writer, cell.number);
    }
}

/* Gives the ids that are held back, as a column. */
static pap_column add_table(pap_arena *arena, const pap_inputs *inputs, size_t fold,
                            pap_release_file *release_file)
{
    const pap_table *table = inputs->frame->table;
    const bool *fixed = fixed_columns(arena, inputs->frame);
    pap_column held = {.name = inputs->frame->plan->id,
                       .codes = PAP_NEW(arena, uint32_t, 1),
                       .levels = PAP_NEW(arena, const char *, fold ? table->rows : 0)};
    pap_csv_writer writer = {0};
    for (size_t i = 0; i < table->column_count; i++)
        pap_csv_text(&writer, table->columns[i].name);
    pap_csv_text(&writer, pap_fold_column(inputs->frame->plan));
    pap_csv_end_row(&writer);
    for (size_t row = 0; row < table->rows; row++) {
        if (!table->lines[row]) /* on a roster, and not in the file */
            continue;
        const bool hidden = inputs->folds.of_row[row] + 1 == fold;
        if (hidden)
            held.levels[held.level_count++] = inputs->frame->layout.ids[row];
        write_row(inputs->frame, row, hidden ? fixed : NULL, &writer);
        pap_csv_fold(&writer, inputs->folds.of_row[row]);
        pap_csv_end_row(&writer);
        if (pap_csv_is_full(&writer)) {
            pap_release_file_add(release_file, PAP_PART_TABLE, &writer.text);
            pap_buffer_truncate(&writer.text, 0);
        }
    }
    pap_release_file_add(release_file, PAP_PART_TABLE, &writer.text);
    pap_buffer_free(&writer.text);
    return held;
}

static pap_status write_release_file(pap_workspace *workspace, const pap_study_data *study_data,
                                     const pap_entry *release, FILE *stream, size_t *held,
                                     pap_error *err)
{
    const pap_statement *statement = &release->statement;
    const pap_release_file_label label = {statement->study, release->id,
                                          workspace->key->public_key};
    pap_release_file *release_file = NULL;
    const pap_status status =
        pap_release_file_start(&label, &statement->recipient, stream, &release_file, err);
    if (status == PAP_OK) {
        add_files(workspace, study_data, statement->fold, release_file);
        const pap_inputs *inputs = study_data->inputs;
        pap_column ids = {.name = inputs->frame->plan->id};
        if (pap_plan_has_tables(inputs->frame->plan) && !statement->fold)
            pap_release_add_sources(inputs->tables, release_file);
        else
            ids = add_table(&workspace->arena, inputs, statement->fold, release_file);
        pap_buffer pack = {0};
        pap_table *held_ids = pap_table_new(&workspace->arena, "the ids", ids.level_count);
        pap_table_put(&workspace->arena, held_ids, &ids);
        if (ids.level_count) {
            pap_pack_write(held_ids, &pack);
            pap_release_file_add(release_file, PAP_PART_HELD, &pack);
        }
        pap_buffer_free(&pack);
        pap_release_file_sign(release_file, workspace->key);
        *held = ids.level_count;
    }
    pap_release_file_free(release_file);
    return status;
}

/* Under another version of the plan the file would be another, so it is another release. */
static const pap_entry *find_release(const pap_history *history, const pap_data *data,
                                     const pap_handover *handover)
{
    for (size_t i = 0; i < history->release_count; i++) {
        const pap_entry *entry = history->releases[i].entry;
        if (history->releases[i].data == data && entry->statement.fold == handover->fold &&
            pap_public_key_equal(&entry->statement.recipient, &handover->recipient) &&
            pap_history_version_at(history, entry) == pap_history_latest(history))
            return entry;
    }
    return NULL;
}

pap_status pap_release_data(pap_workspace *workspace, const pap_study_data *study_data,
                            const pap_handover *handover, pap_step *out, size_t *held,
                            pap_error *err)
{
    pap_draft draft = {.statement = {.kind = PAP_KIND_RELEASE,
                                     .data = study_data->data->entry->id,
                                     .recipient = handover->recipient,
                                     .fold = handover->fold}};
    *out = (pap_step){find_release(workspace->history, study_data->data, handover), true};
    pap_output file = {0};
    pap_status status = pap_workspace_allows(workspace, draft.statement, err);

    if (status == PAP_OK)
        status = pap_output_open(handover->output, PAP_FILE_PLAIN, &file, err);
    if (status == PAP_OK && !out->entry)
        status = pap_workspace_log(workspace, &draft, out, err);
    if (status == PAP_OK)
        status = write_release_file(workspace, study_data, out->entry, file.stream, held, err);
    if (status == PAP_OK)
        status = pap_output_finish(&file, err);
    pap_output_discard(&file);
    pap_draft_free(&draft);
    return status;
}
