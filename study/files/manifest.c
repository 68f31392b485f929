#include "study/files/manifest.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/number.h"
#include "data/read/date.h"
#include "mechanism/plan/columns.h"
#include "mechanism/plan/sources.h"
#include "study/files/roundings.h"

typedef struct {
    const pap_table *table;
    pap_digest *digests;
} digesting;

static void digest_column(void *context, size_t index)
{
    const digesting *job = context;
    job->digests[index] = pap_column_digest(&job->table->columns[index], job->table->rows);
}

/* Releases an object with nothing in it, and gives NULL instead. */
static json_t *unless_empty(json_t *object)
{
    if (json_object_size(object))
        return object;
    json_decref(object);
    return NULL;
}

static json_t *labels_of(const pap_table *table)
{
    json_t *all = json_object();
    for (const pap_column *column = table->columns; column < table->columns + table->column_count;
         column++) {
        json_t *own = json_object();
        for (size_t i = 0; i < column->value_label_count; i++)
            if (isfinite(column->value_labels[i].value))
                json_object_set_new(own, pap_number_text(column->value_labels[i].value).text,
                                    pap_json_string(column->value_labels[i].text));
        if (unless_empty(own))
            json_object_set_new(all, column->name, own);
    }
    return unless_empty(all);
}

static json_t *dates_of(const pap_table *table)
{
    json_t *all = json_object();
    for (const pap_column *column = table->columns; column < table->columns + table->column_count;
         column++)
        if (column->day > 0 && !table->first_release)
            json_object_set_new(all, column->name, json_pack("[ff]", column->day, column->epoch));
    return unless_empty(all);
}

json_t *pap_manifest_of(const pap_table *table, pap_pool *pool)
{
    digesting job = {table, pap_alloc(table->column_count, sizeof *job.digests)};
    pap_pool_run(pool, table->column_count, digest_column, &job);
    json_t *columns = json_object();
    for (size_t i = 0; i < table->column_count; i++)
        json_object_set_new(columns, table->columns[i].name,
                            json_string(pap_digest_hex(&job.digests[i]).text));
    free(job.digests);
    json_t *floats = NULL;
    for (size_t i = 0; i < table->column_count; i++)
        if (table->columns[i].floats) {
            floats = floats ? floats : json_array();
            json_array_append_new(floats, json_string(table->columns[i].name));
        }
    return json_pack("{si ss sI so so* so* so*}", "pap_manifest", table->first_release ? 1 : 2,
                     "sha256", pap_digest_hex(&table->sha256).text, "rows", (json_int_t)table->rows,
                     "columns", columns, "labels", labels_of(table), "floats", floats, "dates",
                     dates_of(table));
}

json_t *pap_manifest_join(const pap_plan *plan, json_t *const *parts)
{
    if (!pap_plan_has_tables(plan))
        return parts[0];
    json_t *sources = json_object(), *hashes = json_object();
    for (size_t s = 0; s < plan->source_count; s++)
        if (parts[s]) {
            json_object_set(hashes, plan->sources[s].name, json_object_get(parts[s], "sha256"));
            json_object_set_new(sources, plan->sources[s].name, parts[s]);
        }
    pap_buffer text = {0};
    pap_json_write(hashes, PAP_JSON_SORTED, &text);
    const pap_digest digest = pap_sha256(text.data, text.size);
    pap_buffer_free(&text);
    json_decref(hashes);
    return json_pack("{si ss so}", "pap_manifest", 3, "sha256", pap_digest_hex(&digest).text,
                     "sources", sources);
}

json_t *pap_manifest_part(const json_t *manifest, const pap_plan *plan, size_t source)
{
    const json_t *sources = json_object_get(manifest, "sources");
    if (pap_plan_has_tables(plan))
        return json_object_get(sources, plan->sources[source].name);
    return sources ? NULL : (json_t *)manifest;
}

void pap_manifest_add_units(json_t *manifest, const pap_table *units)
{
    if (json_object_get(manifest, "sources"))
        json_object_set_new(manifest, "rows", json_integer((json_int_t)units->rows));
    else if (!json_object_get(manifest, "order"))
        return;
    json_t *own = pap_manifest_of(units, NULL);
    json_object_set(manifest, "units", json_object_get(own, "columns"));
    json_decref(own);
}

bool pap_manifest_has_units(const json_t *manifest, const pap_table *units)
{
    const json_t *listed = json_object_get(manifest, "units");
    bool fits =
        !json_object_get(manifest, "sources") || pap_json_count(manifest, "rows") == units->rows;
    for (size_t i = 0; fits && i < units->column_count; i++) {
        const pap_column *column = &units->columns[i];
        const pap_digest digest = pap_column_digest(column, units->rows);
        fits =
            !column->numbers && pap_json_is(listed ? listed : json_object_get(manifest, "columns"),
                                            column->name, pap_digest_hex(&digest).text);
    }
    return fits;
}

/* The manifest that would hold the column, whose name there is left in `name`. */
static const json_t *holder_of(const json_t *manifest, const char **name)
{
    const json_t *sources = json_object_get(manifest, "sources");
    const char *whole = *name, *mark = strchr(whole, '$');
    if (!sources)
        return manifest;
    *name = mark ? mark + 1 : whole;
    return mark ? json_object_getn(sources, whole, (size_t)(mark - whole)) : NULL;
}

typedef struct {
    const pap_table *table;
    json_t **roundings;
} rounding;

static void round_column(void *context, size_t index)
{
    const rounding *job = context;
    job->roundings[index] = pap_roundings_of(&job->table->columns[index], job->table->rows);
}

void pap_manifest_add_roundings(json_t *manifest, const pap_table *table, pap_pool *pool)
{
    if (table->first_release)
        return;
    rounding job = {table, (json_t **)pap_alloc(table->column_count, sizeof(json_t *))};
    pap_pool_run(pool, table->column_count, round_column, &job);
    json_t *all = json_object();
    for (size_t i = 0; i < table->column_count; i++)
        if (job.roundings[i])
            json_object_set_new(all, table->columns[i].name, job.roundings[i]);
    free((void *)job.roundings);
    if (unless_empty(all))
        json_object_set_new(manifest, "rounded", all);
}

pap_logged_reading pap_manifest_reading(pap_arena *arena, const json_t *logged)
{
    json_t *columns = json_object_get(logged, "columns"), *floats = json_object();
    const size_t count = json_object_size(columns);
    pap_logged_reading reading = {.first_release = pap_json_count(logged, "pap_manifest") == 1,
                                  .dates = json_object_get(logged, "dates"),
                                  .floats = {PAP_NEW(arena, const char *, count), 0, count},
                                  .others = {PAP_NEW(arena, const char *, count), 0, count}};
    const json_t *listed = json_object_get(logged, "floats");
    for (size_t i = 0; i < json_array_size(listed); i++)
        json_object_set_new(floats, json_string_value(json_array_get(listed, i)), json_null());
    for (void *at = json_object_iter(columns); at; at = json_object_iter_next(columns, at)) {
        const char *name = json_object_iter_key(at);
        pap_names *kind = json_object_get(floats, name) ? &reading.floats : &reading.others;
        kind->items[kind->count++] = name;
    }
    json_decref(floats);
    return reading;
}

json_t *pap_manifest_unrounded(const json_t *own, const pap_table *table, const json_t *logged)
{
    json_t *copy = json_deep_copy(own), *roundings;
    const char *name;
    json_object_foreach (json_object_get(logged, "rounded"), name, roundings) {
        const pap_column *column = pap_table_column(table, name);
        if (column &&
            pap_roundings_match(roundings, column, table->rows, pap_manifest_column(own, name)))
            json_object_set_new(json_object_get(copy, "columns"), name,
                                json_string(pap_manifest_column(logged, name)));
    }
    return copy;
}

static bool selects_by(const pap_plan *plan, const char *column)
{
    bool selects =
        pap_plan_has_tables(plan) || (plan->treatment && strcmp(plan->treatment, column) == 0);
    for (const pap_hypothesis *h = plan->hypotheses; h < plan->hypotheses + plan->hypothesis_count;
         h++) {
        selects = selects || (pap_hypothesis_reads_data(h) && strcmp(h->treatment, column) == 0);
        for (size_t i = 0; i < h->model->where_count; i++)
            selects = selects || (h->model->where[i].equals.count &&
                                  strcmp(h->model->where[i].column, column) == 0);
    }
    return selects;
}

static json_t *labels_in(const json_t *manifest, const char *column)
{
    const json_t *holder = holder_of(manifest, &column);
    return json_object_get(json_object_get(holder, "labels"), column);
}

void pap_manifest_write(const json_t *manifest, const pap_plan *plan, pap_buffer *out)
{
    json_t *logged = json_deep_copy(manifest), *kept = json_object(), *own;
    const char *column;
    json_object_foreach (json_object_get(logged, "labels"), column, own)
        if (selects_by(plan, column))
            json_object_set(kept, column, own);
    json_object_del(logged, "labels");
    if (unless_empty(kept))
        json_object_set_new(logged, "labels", kept);
    pap_json_write(logged, PAP_JSON_SORTED, out);
    json_decref(logged);
}

const pap_table *pap_manifest_label(pap_arena *arena, const json_t *manifest, const pap_plan *plan,
                                    const pap_table *table)
{
    pap_table *out = pap_table_share(arena, table);
    for (size_t i = 0; i < table->column_count; i++) {
        pap_column *column = &out->columns[i];
        if (!selects_by(plan, column->name))
            continue;
        json_t *own = labels_in(manifest, column->name), *text;
        pap_value_label *labels = PAP_NEW(arena, pap_value_label, json_object_size(own));
        const char *number;
        column->value_labels = labels;
        column->value_label_count = json_object_size(own);
        json_object_foreach (own, number, text)
            *labels++ = (pap_value_label){strtod(number, NULL), json_string_value(text)};
    }
    return out;
}

static bool is_labels(json_t *all)
{
    const char *column, *number;
    json_t *own, *text;
    json_object_foreach (all, column, own) {
        if (!json_object_size(own))
            return false;
        json_object_foreach (own, number, text)
            if (!json_is_string(text) || !isfinite(strtod(number, NULL)) ||
                strcmp(pap_number_text(strtod(number, NULL)).text, number) != 0)
                return false;
    }
    return json_object_size(all) > 0;
}

/* "floats" and "rounded" may each be absent, and name only the manifest's columns. */
static bool has_sound_precisions(json_t *manifest, const json_t *floats, json_t *rounded)
{
    bool sound = (!floats || json_array_size(floats)) && (!rounded || json_object_size(rounded));
    for (size_t i = 0; sound && i < json_array_size(floats); i++)
        sound = json_is_string(json_array_get(floats, i)) &&
                pap_manifest_column(manifest, json_string_value(json_array_get(floats, i)));
    const char *name;
    json_t *roundings;
    json_object_foreach (rounded, name, roundings)
        sound = sound && pap_manifest_column(manifest, name) &&
                pap_roundings_are_sound(roundings, pap_json_count(manifest, "rows"));
    return sound;
}

/* Only as some format counts: any other count would move what the plan says of a date. */
static bool has_sound_dates(json_t *manifest, json_t *dates)
{
    bool sound = !dates || json_object_size(dates);
    const char *name;
    json_t *count;
    json_object_foreach (dates, name, count) {
        pap_date_scale scale;
        sound = sound && pap_manifest_column(manifest, name) &&
                json_unpack(count, "[FF!]", &scale.units, &scale.origin) == 0 &&
                pap_date_scale_is_known(scale);
    }
    return sound;
}

static bool is_digests(json_t *columns)
{
    const char *name;
    json_t *column;
    pap_digest digest;
    json_object_foreach (columns, name, column)
        if (!pap_digest_parse(json_string_value(column), &digest))
            return false;
    return json_is_object(columns);
}

static bool is_order(const json_t *order)
{
    bool sound = json_array_size(order) > 0 && json_array_size(order) <= PAP_MAX_COVARIATES * 10;
    for (size_t i = 0; sound && i < json_array_size(order); i++)
        sound = json_string_length(json_array_get(order, i)) > 0;
    return sound;
}

/* A file that is only one of the sources may have no rows, and lists no units. */
static bool is_of_file(json_t *manifest, bool alone)
{
    json_int_t format, rows;
    const char *sha256;
    json_t *columns, *labels = NULL, *floats = NULL, *rounded = NULL, *order = NULL, *units = NULL;
    json_t *dates = NULL;
    pap_digest digest;
    if (json_unpack(manifest, "{sI ss sI so s?o s?o s?o s?o s?o s?o!}", "pap_manifest", &format,
                    "sha256", &sha256, "rows", &rows, "columns", &columns, "labels", &labels,
                    "floats", &floats, "dates", &dates, "rounded", &rounded, "order", &order,
                    "units", &units) ||
        (labels && !is_labels(labels)) || (order && !is_order(order)) ||
        (alone && order ? !is_digests(units) : units != NULL))
        return false;
    return (format == 1 ? alone && !floats && !dates && !rounded && !order : format == 2) &&
           is_digests(columns) && has_sound_precisions(manifest, floats, rounded) &&
           has_sound_dates(manifest, dates) && rows >= alone && pap_digest_parse(sha256, &digest);
}

static bool is_manifest(json_t *manifest)
{
    json_int_t format, rows;
    const char *sha256, *name;
    json_t *units, *sources, *part;
    pap_digest digest;
    if (json_unpack(manifest, "{sI ss sI so so!}", "pap_manifest", &format, "sha256", &sha256,
                    "rows", &rows, "units", &units, "sources", &sources))
        return is_of_file(manifest, true);
    json_object_foreach (sources, name, part)
        if (!is_of_file(part, false))
            return false;
    return format == 3 && rows > 0 && json_object_size(sources) && is_digests(units) &&
           pap_digest_parse(sha256, &digest);
}

static bool fits_request(const json_t *manifest, const pap_table_request *request)
{
    size_t present = 0;
    bool enough = manifest != NULL;
    for (size_t i = 0; i < request->column_count; i++) {
        const bool has = pap_manifest_column(manifest, request->columns[i].name) != NULL;
        present += has;
        enough = enough && (has || request->columns[i].optional);
    }
    return enough && present == json_object_size(json_object_get(manifest, "columns"));
}

static bool fits_plan(const json_t *manifest, const pap_plan *plan, const char *dataset)
{
    pap_arena arena = {0};
    const pap_table_request *requests = pap_source_requests(&arena, plan, dataset, NULL);
    size_t needed = 0;
    bool fits = true;
    for (size_t s = 0; fits && s < plan->source_count; s++) {
        needed += requests[s].columns != NULL;
        fits = !requests[s].columns ||
               fits_request(pap_manifest_part(manifest, plan, s), &requests[s]);
    }
    pap_arena_free(&arena);
    return fits && needed >= json_object_size(json_object_get(manifest, "sources"));
}

pap_status pap_manifest_parse(const char *text, size_t size, const pap_plan *plan,
                              const char *dataset, json_t **out, pap_error *err)
{
    json_t *manifest = NULL;
    pap_status status = PAP_OK;
    if (size > PAP_PLAN_MAX_BYTES || pap_json_parse(text, size, "", &manifest, err) != PAP_OK ||
        !is_manifest(manifest))
        status = pap_fail(err, PAP_EINPUT, "it is not a manifest as pap writes one");
    else if (plan && !fits_plan(manifest, plan, dataset))
        status = pap_fail(err, PAP_EINPUT, "its columns are not those that the plan reads");
    if (status == PAP_OK)
        *out = manifest;
    else
        json_decref(manifest);
    return status;
}

const char *pap_manifest_column(const json_t *manifest, const char *name)
{
    const json_t *holder = holder_of(manifest, &name);
    return pap_json_text(json_object_get(holder, "columns"), name);
}

const json_t *pap_manifest_holder(const json_t *manifest, const char *name)
{
    return holder_of(manifest, &name);
}

pap_names pap_manifest_changes(pap_arena *arena, const json_t *before, const json_t *after,
                               const pap_names *columns)
{
    pap_names changed = {PAP_NEW(arena, const char *, columns->count), 0, columns->count};
    for (size_t i = 0; i < columns->count; i++) {
        const bool resized =
            pap_json_count(pap_manifest_holder(before, columns->items[i]), "rows") !=
            pap_json_count(pap_manifest_holder(after, columns->items[i]), "rows");
        const char *old = pap_manifest_column(before, columns->items[i]);
        const char *now = pap_manifest_column(after, columns->items[i]);
        const json_t *was = labels_in(before, columns->items[i]),
                     *is = labels_in(after, columns->items[i]);
        const bool relabelled = was && is && !json_equal(was, is);
        if (old && now ? resized || relabelled || strcmp(old, now) != 0 : old != now)
            changed.items[changed.count++] = columns->items[i];
    }
    return changed;
}

pap_names pap_content_changes(pap_arena *arena, const pap_plan *plan, const char *dataset,
                              const json_t *before, const json_t *after)
{
    const pap_names columns = pap_dataset_columns(arena, plan, dataset);
    return pap_manifest_changes(arena, before, after, &columns);
}
