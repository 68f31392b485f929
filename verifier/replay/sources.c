/* Matches the data files that were given with the study's data entries. */
#include "verifier/verification.h"

#include <string.h>

#include "study/files/manifest.h"
#include "study/files/source_content.h"

/* One file's search through the study. */
typedef struct {
    pap_verification *verification;
    size_t file;
    bool readable;
    size_t fewest; /* columns that differ from the nearest entry */
    pap_status status;
} search;

/* Versions of a plan that ask the same of a file share one reading. */
static pap_digest digest_of(const pap_table_request *request, const pap_names *order)
{
    pap_buffer text = {0};
    pap_buffer_printf(&text, "%zu %s%c", request->column_count, request->id ? request->id : "", 0);
    for (size_t i = 0; i < request->column_count; i++)
        pap_buffer_printf(&text, "%u %d %s%c", request->columns[i].want,
                          request->columns[i].optional, request->columns[i].name, 0);
    for (size_t i = 0; i < request->missing.count; i++)
        pap_buffer_printf(&text, "%s%c", request->missing.items[i], 0);
    const pap_file_options *file = &request->file;
    const pap_names *const lists[] = {&file->header, &file->text, &request->logged.floats,
                                      &request->logged.others, order};
    pap_buffer_printf(&text, "%c%d %d %zu %s%c%s%c", 0, request->logged.first_release,
                      request->dates, file->skip, file->sheet ? file->sheet : "", 0,
                      file->encoding ? file->encoding : "", 0);
    for (size_t k = 0; k < PAP_COUNT(lists); k++)
        for (size_t i = 0; i < lists[k]->count; i++)
            pap_buffer_printf(&text, "%zu %s%c", k, lists[k]->items[i], 0);
    const pap_digest digest = pap_sha256(text.data, text.size);
    pap_buffer_free(&text);
    return digest;
}

/* One source of one data entry, under one version of the plan. */
typedef struct {
    const pap_plan *plan;
    const pap_data *data;
    size_t source;
    pap_table_request request;
    const json_t *logged; /* the source's own manifest */
} slot;

static pap_reading *read_for(search *s, const slot *at, const char *path)
{
    pap_verification *verification = s->verification;
    pap_table_request request = at->request;
    request.logged = pap_manifest_reading(verification->arena, at->logged);
    const pap_names order = pap_manifest_order(verification->arena, at->logged);
    const pap_digest digest = digest_of(&request, &order);
    for (pap_reading *reading = verification->readings; reading; reading = reading->next)
        if (reading->file == s->file && pap_digest_equal(&reading->request, &digest))
            return reading;

    pap_reading *reading = PAP_NEW(verification->arena, pap_reading, 1);
    *reading = (pap_reading){.file = s->file, .request = digest, .next = verification->readings};
    verification->readings = reading;
    pap_error fault;
    const pap_status status = pap_source_content_read(at->plan, path, at->request, at->logged,
                                                      &reading->table, &reading->manifest, &fault);
    if (status == PAP_OK) {
        s->readable = true;
        reading->table->source = verification->sources[s->file].name;
    } else if (s->status == PAP_OK || status == PAP_ESYSTEM) {
        s->status = pap_fail(verification->err, status, "%s", fault.message);
    }
    return reading;
}

static const char *difference(pap_verification *verification, const slot *at,
                              const json_t *manifest, const pap_names *columns)
{
    pap_arena *arena = verification->arena;
    const char *entry = pap_data_words(verification, at->data);
    if (pap_plan_has_tables(at->plan))
        entry = pap_arena_printf(arena, "the source \"%s\" of %s",
                                 at->plan->sources[at->source].name, entry);
    const size_t rows = pap_json_count(manifest, "rows");
    const size_t logged = pap_json_count(at->logged, "rows");
    if (rows != logged)
        return pap_arena_printf(arena, "it has %zu rows, and %s has %zu", rows, entry, logged);
    const bool every = columns->count > 1 && !json_object_get(manifest, "order") &&
                       columns->count == json_object_size(json_object_get(manifest, "columns"));
    return pap_arena_printf(
        arena, "it differs from %s in %s%s", entry, pap_some_words(arena, columns),
        every ? ", as it would if a spreadsheet had dropped the ids' leading zeros" : "");
}

/* The file's table under this plan, if it is the slot's content. */
static pap_table *match(search *s, const slot *at)
{
    pap_arena *arena = s->verification->arena;
    pap_source *source = &s->verification->sources[s->file];
    const pap_reading *reading = read_for(s, at, source->path);
    if (!reading->manifest)
        return NULL;
    const size_t count = at->request.column_count;
    const pap_names columns = {PAP_NEW(arena, const char *, count), count, count};
    for (size_t i = 0; i < count; i++)
        columns.items[i] = at->request.columns[i].name;
    json_t *manifest = pap_manifest_unrounded(reading->manifest, reading->table, at->logged);
    const pap_names changes = pap_manifest_changes(arena, at->logged, manifest, &columns);
    json_decref(manifest);
    if (!changes.count && !source->content) {
        source->content = at->data;
        source->role = pap_plan_has_tables(at->plan) ? at->plan->sources[at->source].name : NULL;
        source->rows = reading->table->rows;
    }
    if (changes.count && (!source->difference || changes.count < s->fewest)) {
        s->fewest = changes.count;
        source->difference = difference(s->verification, at, reading->manifest, &changes);
    }
    return changes.count ? NULL : reading->table;
}

/* Tries the file as each source of the entry that it could be. `cover` may be NULL. */
static void try_entry(search *s, const pap_plan *plan, const pap_data *data, pap_cover *cover)
{
    const pap_source *source = &s->verification->sources[s->file];
    const pap_table_request *requests = pap_source_requests(
        s->verification->arena, plan, data->dataset, s->verification->request->services.pool);
    const char *path;
    const pap_source_spec *named = pap_source_named(plan, source->argument, &path);
    for (size_t i = 0; i < plan->source_count; i++) {
        const slot at = {plan, data, i, requests[i], pap_manifest_part(data->manifest, plan, i)};
        if (!at.request.columns || !at.logged || (named && named != &plan->sources[i]))
            continue;
        pap_table *table = match(s, &at);
        if (table && cover && !cover->tables[i]) {
            cover->tables[i] = table;
            cover->paths[i] = source->path;
            cover->files[i] = s->file;
        }
    }
}

static bool is_used(const pap_verification *verification, const pap_reading *reading)
{
    for (size_t i = 0; i < verification->history->result_count; i++) {
        const pap_attempt *attempt = &verification->attempts[i];
        for (size_t k = 0; k < attempt->logged->rests_on_count; k++)
            for (size_t s = 0; s < attempt->logged->version->plan->source_count; s++)
                if (attempt->covers[k].tables[s] == reading->table)
                    return true;
    }
    return false;
}

static pap_status place_file(pap_verification *verification, size_t file)
{
    const pap_history *history = verification->history;
    search s = {.verification = verification, .file = file};
    for (size_t i = 0; i < history->result_count; i++) {
        const pap_attempt *attempt = &verification->attempts[i];
        for (size_t k = 0; k < attempt->logged->rests_on_count; k++)
            try_entry(&s, attempt->logged->version->plan, attempt->logged->rests_on[k],
                      &attempt->covers[k]);
    }
    for (size_t i = 0; !verification->sources[file].content && i < history->data_count; i++)
        try_entry(&s, history->data[i].version->plan, &history->data[i], NULL);
    for (pap_reading *reading = verification->readings; reading; reading = reading->next)
        if (reading->file == file && !is_used(verification, reading)) {
            pap_table_free(reading->table);
            reading->table = NULL;
        }
    return s.readable && s.status != PAP_ESYSTEM ? PAP_OK : s.status;
}

static void start_covers(pap_arena *arena, pap_attempt *attempt)
{
    const size_t count = attempt->logged->version->plan->source_count;
    attempt->covers = PAP_NEW(arena, pap_cover, attempt->logged->rests_on_count);
    for (size_t k = 0; k < attempt->logged->rests_on_count; k++)
        attempt->covers[k] = (pap_cover){.tables = PAP_NEW(arena, pap_table *, count),
                                         .paths = PAP_NEW(arena, const char *, count),
                                         .files = PAP_NEW(arena, size_t, count)};
}

static void finish_covers(pap_arena *arena, pap_attempt *attempt)
{
    const pap_plan *plan = attempt->logged->version->plan;
    for (size_t k = 0; k < attempt->logged->rests_on_count; k++) {
        pap_cover *cover = &attempt->covers[k];
        const pap_table_request *requests =
            pap_source_requests(arena, plan, attempt->logged->rests_on[k]->dataset, NULL);
        for (size_t s = 0; s < plan->source_count; s++)
            if (requests[s].columns && !cover->tables[s])
                pap_names_add(arena, &cover->lacking, plan->sources[s].name);
        attempt->readings[k] = cover->lacking.count ? NULL : cover;
        attempt->covered += !cover->lacking.count;
    }
}

/* What follows SOURCE=, if some version of the plan has that source. */
static const char *path_of(const pap_history *history, const char *argument)
{
    const char *path = argument;
    for (size_t i = 0; path == argument && i < history->version_count; i++)
        if (history->versions[i].plan)
            (void)pap_source_named(history->versions[i].plan, argument, &path);
    return path;
}

pap_status pap_sources_read(pap_verification *verification)
{
    const pap_verify_request *request = verification->request;
    const pap_history *history = verification->history;
    verification->sources = PAP_NEW(verification->arena, pap_source, request->data.count);
    for (size_t i = 0; i < history->result_count; i++)
        start_covers(verification->arena, &verification->attempts[i]);
    for (size_t i = 0; i < request->data.count; i++) {
        const char *path = path_of(history, request->data.items[i]);
        verification->sources[i] =
            (pap_source){.argument = request->data.items[i],
                         .path = path,
                         .name = request->anonymous
                                     ? pap_arena_printf(verification->arena, "Data file %zu", i + 1)
                                     : path};
        const pap_status status = place_file(verification, i);
        if (status != PAP_OK)
            return status;
    }
    for (size_t i = 0; i < history->result_count; i++)
        finish_covers(verification->arena, &verification->attempts[i]);
    *verification->err->message = '\0';
    return PAP_OK;
}

void pap_sources_free(pap_verification *verification)
{
    for (pap_reading *reading = verification->readings; reading; reading = reading->next) {
        pap_table_free(reading->table);
        json_decref(reading->manifest);
    }
}
