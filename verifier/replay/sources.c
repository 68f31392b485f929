/* Matches the data files that were given with the study's data entries. */
#include "verifier/verification.h"

#include <string.h>

#include "data/units.h"
#include "mechanism/plan/columns.h"
#include "study/files/manifest.h"

/* One file's search through the study. */
typedef struct {
    pap_verification *verification;
    size_t file;
    bool readable;
    size_t fewest; /* columns that differ from the nearest entry */
    pap_status status;
} search;

/* Versions of a plan that ask the same of a file share one reading. */
static pap_digest digest_of(const pap_table_request *request)
{
    pap_buffer text = {0};
    pap_buffer_printf(&text, "%zu %s%c", request->column_count, request->id, 0);
    for (size_t i = 0; i < request->column_count; i++)
        pap_buffer_printf(&text, "%u %d %s%c", request->columns[i].want,
                          request->columns[i].optional, request->columns[i].name, 0);
    for (size_t i = 0; i < request->missing.count; i++)
        pap_buffer_printf(&text, "%s%c", request->missing.items[i], 0);
    const pap_file_options *file = &request->file;
    const pap_names *const lists[] = {&file->header, &file->text, &request->logged.floats,
                                      &request->logged.others};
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

static pap_reading *read_for(search *s, const pap_plan *plan, const pap_data *data)
{
    pap_verification *verification = s->verification;
    const pap_source *source = &verification->sources[s->file];
    pap_pool *pool = verification->request->services.pool;
    pap_table_request request = pap_plan_request(verification->arena, plan, data->dataset, pool);
    request.logged = pap_manifest_reading(verification->arena, data->manifest);
    const pap_digest digest = digest_of(&request);
    for (pap_reading *reading = verification->readings; reading; reading = reading->next)
        if (reading->file == s->file && pap_digest_equal(&reading->request, &digest))
            return reading;

    pap_reading *reading = PAP_NEW(verification->arena, pap_reading, 1);
    *reading = (pap_reading){.file = s->file, .request = digest, .next = verification->readings};
    verification->readings = reading;
    pap_error fault;
    const pap_status status = pap_units_read(source->path, &request, &reading->table, &fault);
    if (status == PAP_OK) {
        s->readable = true;
        reading->table->source = source->name;
        reading->manifest = pap_manifest_of(reading->table, pool);
    } else if (s->status == PAP_OK || status == PAP_ESYSTEM) {
        s->status = pap_fail(verification->err, status, "%s", fault.message);
    }
    return reading;
}

static const char *difference(pap_verification *verification, const pap_data *data,
                              const json_t *manifest, const pap_names *columns)
{
    const size_t rows = pap_json_count(manifest, "rows");
    const size_t logged = pap_json_count(data->manifest, "rows");
    if (rows != logged)
        return pap_arena_printf(verification->arena, "it has %zu rows, and %s has %zu", rows,
                                pap_data_words(verification, data), logged);
    const bool every = columns->count > 1 &&
                       columns->count == json_object_size(json_object_get(manifest, "columns"));
    return pap_arena_printf(
        verification->arena, "it differs from %s in %s%s", pap_data_words(verification, data),
        pap_some_words(verification->arena, columns),
        every ? ", as it would if a spreadsheet had dropped the ids' leading zeros" : "");
}

/* The file's reading under this plan, if it is the entry's content. */
static const pap_reading *match(search *s, const pap_plan *plan, const pap_data *data)
{
    pap_source *source = &s->verification->sources[s->file];
    const pap_reading *reading = read_for(s, plan, data);
    if (!reading->manifest)
        return NULL;
    json_t *manifest = pap_manifest_unrounded(reading->manifest, reading->table, data->manifest);
    const pap_names changes =
        pap_content_changes(s->verification->arena, plan, data->dataset, data->manifest, manifest);
    json_decref(manifest);
    if (!changes.count) {
        source->content = source->content ? source->content : data;
        return reading;
    }
    if (!source->difference || changes.count < s->fewest) {
        s->fewest = changes.count;
        source->difference = difference(s->verification, data, reading->manifest, &changes);
    }
    return NULL;
}

static bool is_used(const pap_verification *verification, const pap_reading *reading)
{
    for (size_t i = 0; i < verification->history->result_count; i++)
        for (size_t k = 0; k < verification->history->results[i].rests_on_count; k++)
            if (verification->attempts[i].readings[k] == reading)
                return true;
    return false;
}

static pap_status place_file(pap_verification *verification, size_t file)
{
    const pap_history *history = verification->history;
    search s = {.verification = verification, .file = file};
    for (size_t i = 0; i < history->result_count; i++) {
        pap_attempt *attempt = &verification->attempts[i];
        for (size_t k = 0; k < attempt->logged->rests_on_count; k++) {
            const pap_reading *reading =
                match(&s, attempt->logged->version->plan, attempt->logged->rests_on[k]);
            if (reading && !attempt->readings[k]) {
                attempt->readings[k] = reading;
                attempt->covered++;
            }
        }
    }
    for (size_t i = 0; !verification->sources[file].content && i < history->data_count; i++)
        (void)match(&s, history->data[i].version->plan, &history->data[i]);
    for (pap_reading *reading = verification->readings; reading; reading = reading->next)
        if (reading->file == file && !is_used(verification, reading)) {
            pap_table_free(reading->table);
            reading->table = NULL;
        }
    return s.readable && s.status != PAP_ESYSTEM ? PAP_OK : s.status;
}

pap_status pap_sources_read(pap_verification *verification)
{
    const pap_verify_request *request = verification->request;
    verification->sources = PAP_NEW(verification->arena, pap_source, request->data.count);
    for (size_t i = 0; i < request->data.count; i++) {
        const char *path = request->data.items[i];
        verification->sources[i] =
            (pap_source){.path = path,
                         .name = request->anonymous
                                     ? pap_arena_printf(verification->arena, "Data file %zu", i + 1)
                                     : path};
        const pap_status status = place_file(verification, i);
        if (status != PAP_OK)
            return status;
    }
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
