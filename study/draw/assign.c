#include "study/draw/assign.h"

#include <string.h>

#include "base/file.h"
#include "estimators/design/uses.h"
#include "mechanism/plan/columns.h"
#include "study/draw/advice.h"
#include "study/draw/draw_file.h"
#include "study/draw/kept_folds.h"
#include "study/draw/leftovers.h"
#include "study/draw/pins.h"
#include "study/draw/roster.h"
#include "study/files/pack.h"
#include "study/files/sheets.h"

/* A roster's file, read under one version of the plan. Starts as {0}. */
typedef struct {
    pap_roster roster;
    pap_table *file;
    const char *const *spellings;
    pap_buffer pack;
    pap_draft draft;
} candidate;

static void candidate_free(candidate *one)
{
    pap_table_free(one->file);
    pap_buffer_free(&one->pack);
    pap_draft_free(&one->draft);
}

/* The id, the design's columns, and whichever covariates the file has. */
static pap_table_request roster_request(pap_arena *arena, const pap_plan *plan, pap_pool *pool)
{
    pap_table_request request = pap_plan_request(arena, plan, NULL, pool);
    pap_column_request *columns = PAP_NEW(arena, pap_column_request, request.column_count + 1);
    pap_names design = {0};
    pap_names_add(arena, &design, plan->id);
    pap_names_add(arena, &design, plan->design.block);
    pap_names_add(arena, &design, plan->design.cluster);
    size_t count = 0;
    for (; count < design.count; count++)
        columns[count] = (pap_column_request){design.items[count], PAP_WANT_LABELS, false};
    json_t *uses = pap_dataset_uses(plan, NULL);
    for (size_t i = 0; i < request.column_count; i++) {
        const pap_column_request *column = &request.columns[i];
        if (!pap_names_has(&design, column->name) &&
            (pap_uses_of(uses, column->name) & PAP_USE_COVARIATE))
            columns[count++] = (pap_column_request){column->name, column->want, true};
    }
    json_decref(uses);
    if (pap_plan_has_tables(plan))
        request = (pap_table_request){
            .missing = pap_roster_missing(arena, plan), .dates = true, .pool = pool};
    request.columns = columns;
    request.column_count = count;
    return request;
}

/* Gives the candidate's table its pack and its draft, in place of any that it had. */
static void draft_roster(const pap_workspace *workspace, candidate *one)
{
    pap_files_free(&one->draft.files);
    one->draft.statement = (pap_statement){.kind = PAP_KIND_ROSTER};
    pap_buffer_truncate(&one->pack, 0);
    pap_pack_write(one->roster.table, &one->pack);
    pap_draft_add(&one->draft, PAP_HOLDS_ROSTER, workspace->key, one->pack.data, one->pack.size);
}

/* Replaces what `one` held, with the design's columns and the covariates alone. */
static pap_status read_candidate(const pap_workspace *workspace, const pap_version *version,
                                 const char *path, candidate *one, pap_error *err)
{
    candidate_free(one);
    *one = (candidate){.roster.version = version};
    const pap_plan *plan = version->plan;
    pap_arena *arena = &one->draft.arena;
    pap_status status = pap_plan_check_drawable(plan, err);
    if (status == PAP_OK)
        status = pap_sheet_read(path, roster_request(arena, plan, workspace->pool),
                                plan->design.cluster, &one->file, err);
    if (status != PAP_OK)
        return status;
    const pap_table *file = one->file;
    const char *const names[] = {file->columns->name, plan->design.block, plan->design.cluster};
    pap_table *table = pap_table_labels(arena, file, names, PAP_COUNT(names));
    /* An empty column is one that is yet to be measured. */
    for (const pap_column *column = file->columns; column < file->columns + file->column_count;
         column++)
        if (!pap_table_column(table, column->name) && column->missing < file->rows)
            pap_table_put(arena, table, column);
    one->roster.table = table;
    one->spellings = file->spellings;
    return pap_roster_lay_out(arena, &one->roster, err);
}

/* A colleague's salt gives another hash, so the content counts too. */
static pap_status find_logged(pap_workspace *workspace, const candidate *one, pap_step *out,
                              pap_error *err)
{
    pap_status status = PAP_OK;
    for (size_t i = 0; status == PAP_OK && !out->entry && i < workspace->history->roster_count;
         i++) {
        const pap_entry *entry = workspace->history->rosters[i].entry;
        pap_content logged;
        if (!pap_files_content(&workspace->record.bundle.files, entry->statement.files, &logged))
            status =
                pap_workspace_recognise(workspace, entry, &one->draft, PAP_HOLDS_ROSTER, out, err);
        else if (logged.size == one->pack.size &&
                 memcmp(logged.data, one->pack.data, logged.size) == 0)
            *out = (pap_step){entry, true};
    }
    return status;
}

/* Looks for the file in the log: first as a roster that pins covariates alone, which
 * the log may hold, and then with every column pinned. */
static pap_status find_file(pap_workspace *workspace, const char *path, candidate *one,
                            pap_step *out, pap_error *err)
{
    pap_status status = PAP_OK;
    if (workspace->history->roster_count) {
        draft_roster(workspace, one);
        status = find_logged(workspace, one, out, err);
    }
    if (status != PAP_OK || out->entry)
        return status;
    if (one->file->others.count)
        pap_pins_add(&one->draft.arena, one->roster.version->plan, path, workspace->pool,
                     one->roster.table);
    draft_roster(workspace, one);
    return find_logged(workspace, one, out, err);
}

/* An earlier version of the plan may have pinned other columns of the same file.  */
static pap_status find_under_earlier(pap_workspace *workspace, const char *path, candidate *one,
                                     pap_step *out, pap_error *err)
{
    const pap_history *history = workspace->history;
    pap_status status = PAP_OK;
    for (size_t i = 0; status == PAP_OK && !out->entry && i < history->roster_count; i++) {
        const pap_version *version = history->rosters[i].version;
        if (version != pap_history_latest(history) &&
            (!i || version != history->rosters[i - 1].version) &&
            read_candidate(workspace, version, path, one, err) == PAP_OK)
            status = find_file(workspace, path, one, out, err);
    }
    return status;
}

static pap_status check_new(pap_workspace *workspace, candidate *one, pap_names *advice,
                            pap_error *err)
{
    const pap_history *history = workspace->history;
    const pap_plan *plan = one->roster.version->plan;
    const size_t count = history->roster_count;
    pap_status status = pap_workspace_allows(workspace, one->draft.statement, err);
    if (status == PAP_OK)
        status = pap_roster_check_leftovers(one->file, &plan->design, err);
    if (status == PAP_OK)
        status = pap_workspace_require(workspace, PAP_HOLDING(PAP_HOLDS_ROSTER), err);
    pap_roster *all = PAP_NEW(&one->draft.arena, pap_roster, count + 1);
    memcpy(all, history->rosters, count * sizeof *all);
    all[count] = one->roster;
    if (status == PAP_OK)
        status = pap_rosters_check_apart(all, count + 1, err);
    if (status == PAP_OK)
        status = pap_rosters_check_listed(all, count + 1, err);
    if (status == PAP_OK)
        *advice = pap_roster_advice(&one->draft.arena, all, count + 1);
    if (status != PAP_OK || pap_plan_draws_folds(plan) ||
        (plan->folds.file && one->roster.of_clusters))
        return status;
    return pap_folds_build(plan, &one->roster.layout, &one->roster.seed, workspace->pool,
                           &one->draft.arena, &(pap_folds){0}, err);
}

static pap_status log_roster(pap_workspace *workspace, const pap_enlisting *job, candidate *one,
                             pap_step *out, pap_error *err)
{
    pap_status status = find_under_earlier(workspace, job->path, one, out, err);
    if (status != PAP_OK || out->entry)
        return status;
    status = read_candidate(workspace, pap_history_latest(workspace->history), job->path, one, err);
    if (status == PAP_OK)
        status = find_file(workspace, job->path, one, out, err);
    if (status != PAP_OK || out->entry)
        return status;
    pap_names advice = {0};
    status = check_new(workspace, one, &advice, err);
    for (size_t i = 0; status == PAP_OK && job->warns && i < advice.count; i++)
        job->warns(advice.items[i]);
    if (status == PAP_OK && job->agrees && !job->agrees(&one->roster))
        return pap_fail(err, PAP_EINPUT, "stopped, with nothing logged");
    if (status != PAP_OK)
        return status;
    pap_pins_fingerprint(&one->draft, workspace->key, &one->roster);
    return pap_workspace_log(workspace, &one->draft, out, err);
}

static pap_status give_draw(pap_workspace *workspace, const char *const *spellings,
                            pap_output *file, pap_assigned *out, pap_error *err)
{
    const pap_roster *roster = workspace->history->rosters;
    for (; !pap_digest_equal(&roster->entry->id, &out->receipt.entry->id); roster++)
        if (!roster->table)
            return pap_workspace_lacks(workspace, roster->entry, PAP_HOLDS_ROSTER, err);
    out->roster = roster;

    pap_arm_rows *rows =
        PAP_NEW(&workspace->arena, pap_arm_rows, 1 + roster->version->plan->design.factor_count);
    out->rows = rows;
    const pap_status status = pap_draw_write(workspace->history, roster, spellings, workspace->pool,
                                             file->stream, rows, err);
    return status == PAP_OK ? pap_output_finish(file, err) : status;
}

pap_status pap_assign(pap_workspace *workspace, const pap_enlisting *job, pap_assigned *out,
                      pap_error *err)
{
    *out = (pap_assigned){0};
    pap_output file = {0};
    candidate one = {0};
    pap_status status = pap_workspace_admit(workspace, PAP_KIND_ROSTER, err);
    if (status == PAP_OK)
        status =
            pap_draw_check_output(pap_history_latest(workspace->history)->plan, job->output, err);
    if (status == PAP_OK)
        status = pap_output_open(job->output, PAP_FILE_PLAIN, &file, err);
    if (status == PAP_OK)
        status = log_roster(workspace, job, &one, &out->receipt, err);
    if (status == PAP_OK)
        status = give_draw(workspace, one.spellings, &file, out, err);
    candidate_free(&one);
    pap_output_discard(&file);
    return status;
}
