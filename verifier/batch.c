/* Many papers from one table, each judged apart so that a bad one never stops the rest. */
#include "verifier/submission.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "data/read/read.h"

enum { MAX_SHARDS = 100000 };

typedef struct {
    pap_verify_request common;
    void (*progress)(size_t added, size_t done); /* it counts papers, not their steps */
    pap_table *table;
    size_t first, step, count;
    json_t **verdicts;
    pap_status *statuses;
} batch;

static const char *cell(const pap_table *table, const char *name, size_t row)
{
    const pap_column *column = pap_table_column(table, name);
    const char *text =
        column && column->codes[row] != PAP_NO_CODE ? column->levels[column->codes[row]] : "";
    return *text ? text : NULL;
}

/* A path from the table's folder, after any SOURCE=. */
static const char *beside(pap_arena *arena, const pap_table *table, const char *text)
{
    const char *whole = pap_path_beside(arena, table->source, text);
    const int size = (int)strcspn(text, "=/\\");
    return text[size] != '=' || pap_file_exists(whole)
               ? whole
               : pap_arena_printf(arena, "%.*s=%s", size, text,
                                  pap_path_beside(arena, table->source, text + size + 1));
}

/* The paths of a cell, between semicolons. */
static pap_names paths_in(pap_arena *arena, const pap_table *table, const char *text)
{
    pap_names paths = {0};
    while (text && *(text += strspn(text, "; "))) {
        const size_t whole = strcspn(text, ";");
        size_t length = whole;
        while (text[length - 1] == ' ')
            length--;
        pap_names_add(arena, &paths,
                      beside(arena, table, pap_arena_printf(arena, "%.*s", (int)length, text)));
        text += whole;
    }
    return paths;
}

static void judge_row(void *context, size_t index)
{
    const batch *all = context;
    const pap_table *table = all->table;
    const size_t row = all->first + index * all->step;
    const char *bundle = cell(table, "bundle", row), *claims = cell(table, "claims", row);
    pap_arena arena = {0};
    pap_record record = {0};
    pap_submitted paper = {.data = paths_in(&arena, table, cell(table, "data", row)),
                           .manuscripts = paths_in(&arena, table, cell(table, "paper", row)),
                           .claims_path =
                               claims ? pap_path_beside(&arena, table->source, claims) : NULL};
    pap_error err;
    pap_status status =
        bundle
            ? pap_bundle_read(pap_path_beside(&arena, table->source, bundle), &record.bundle, &err)
            : pap_fail(&err, PAP_EINPUT, "%s is empty. Name the paper's bundle there",
                       pap_table_cell(&arena, table, pap_table_column(table, "bundle"), row));
    if (status == PAP_OK)
        status = pap_submitted_judge(&all->common, &record, &paper, &err);
    json_t *verdict =
        json_pack("{sI so}", "row", (json_int_t)row + 1, "bundle", pap_json_string(bundle));
    json_object_update_new(verdict, status == PAP_OK
                                        ? pap_verdict_json(paper.verdict)
                                        : json_pack("{ss so}", "verdict", pap_verdict_name(status),
                                                    "error", pap_json_string(err.message)));
    all->verdicts[index] = verdict;
    all->statuses[index] = status == PAP_OK ? paper.verdict->status : status;
    pap_submitted_free(&paper);
    pap_record_free(&record);
    pap_arena_free(&arena);
    if (all->progress)
        all->progress(0, 1);
}

static pap_status read_shard(const char *text, batch *all, pap_error *err)
{
    char *end = NULL;
    const unsigned long shard = isdigit((unsigned char)*text) ? strtoul(text, &end, 10) : 0;
    const unsigned long shards =
        shard && *end == '/' && isdigit((unsigned char)end[1]) ? strtoul(end + 1, &end, 10) : 0;
    if (!shards || *end || shard > shards || shards > MAX_SHARDS)
        return pap_fail(err, PAP_EINPUT,
                        "--shard %s: write I/N, such as 2/8, with I from 1 to N and N at most %d",
                        text, MAX_SHARDS);
    all->first = shard - 1;
    all->step = shards;
    return PAP_OK;
}

static pap_status worst(const batch *all)
{
    static const pap_status gravest_first[] = {PAP_ESYSTEM, PAP_EINPUT, PAP_REFUTED, PAP_UNPROVEN};
    for (size_t k = 0; k < PAP_COUNT(gravest_first); k++)
        for (size_t i = 0; i < all->count; i++)
            if (all->statuses[i] == gravest_first[k])
                return gravest_first[k];
    return PAP_OK;
}

static pap_batch_verdicts judge_all(batch *all)
{
    pap_arena arena = {0};
    const size_t rows = all->table->rows;
    all->count = rows > all->first ? (rows - all->first - 1) / all->step + 1 : 0;
    all->verdicts = PAP_NEW(&arena, json_t *, all->count);
    all->statuses = PAP_NEW(&arena, pap_status, all->count);
    if (all->progress)
        all->progress(all->count, 0);
    pap_pool_run(all->common.registry ? NULL : all->common.services.pool, all->count, judge_row,
                 all);

    const pap_batch_verdicts judged = {json_array(), worst(all)};
    for (size_t i = 0; i < all->count; i++)
        json_array_append_new(judged.verdicts, all->verdicts[i]);
    pap_arena_free(&arena);
    return judged;
}

pap_status pap_batch_judge(const pap_verify_request *common, const char *path, const char *shard,
                           pap_batch_verdicts *out, pap_error *err)
{
    static const pap_column_request columns[] = {{"bundle", PAP_WANT_TEXT, false},
                                                 {"data", PAP_WANT_TEXT, false},
                                                 {"claims", PAP_WANT_TEXT, true},
                                                 {"paper", PAP_WANT_TEXT, true}};
    const pap_table_request request = {.columns = columns, .column_count = PAP_COUNT(columns)};
    batch all = {*common, common->services.progress, .step = 1};
    all.common.services.progress = NULL;
    pap_status status = shard ? read_shard(shard, &all, err) : PAP_OK;
    if (status == PAP_OK)
        status = pap_table_read(path, &request, &all.table, err);
    if (status == PAP_OK && !all.table->rows)
        status = pap_fail_at(err, PAP_EINPUT, PAP_AT(.file = path),
                             "%s lists no papers. Add a row for each, below the header", path);
    if (status == PAP_OK)
        *out = judge_all(&all);
    pap_table_free(all.table);
    return status;
}
