#include "study/run/study_data.h"

#include <inttypes.h>

#include "mechanism/rules/looks.h"
#include "study/draw/source_pins.h"
#include "study/files/fingerprints.h"
#include "study/files/manifest.h"
#include "study/files/pack.h"
#include "study/files/source_content.h"
#include "study/history/sample_size.h"
#include "study/run/rehearsal.h"

pap_status pap_study_data_load(const pap_plan *plan, pap_study_data *study_data, pap_error *err)
{
    pap_arena *arena = &study_data->arena;
    pap_table_request *requests =
        pap_source_requests(arena, plan, study_data->dataset, study_data->services.pool);
    json_t *parts[PAP_MAX_SOURCES] = {0};
    pap_names paths = {0};
    pap_status status =
        pap_source_paths(plan, requests, &study_data->files, false, study_data->paths, err);
    for (size_t s = 0; status == PAP_OK && s < plan->source_count; s++) {
        if (!study_data->paths[s])
            continue;
        pap_names_add(arena, &paths, study_data->paths[s]);
        requests[s].hash = true;
        requests[s].logged.first_release = study_data->first_release;
        status = pap_source_content_read(plan, study_data->paths[s], requests[s],
                                         pap_manifest_part(study_data->logged, plan, s),
                                         &study_data->sources[s], &parts[s], err);
    }
    study_data->name =
        paths.count == 1 ? *paths.items
                         : pap_arena_printf(arena, "the set of %s", pap_names_join(arena, &paths));
    study_data->manifest = pap_manifest_join(plan, parts);
    return status;
}

static void unload(pap_study_data *study_data)
{
    json_decref(study_data->manifest);
    study_data->manifest = NULL;
    pap_source_tables_free(study_data->sources);
}

bool pap_study_data_is(pap_workspace *workspace, const pap_study_data *study_data,
                       const pap_plan *plan, const pap_data *data)
{
    return data->manifest && pap_same_dataset(data->dataset, study_data->dataset) &&
           !pap_content_changes(&workspace->arena, plan, data->dataset, data->manifest,
                                study_data->manifest)
                .count;
}

void pap_study_data_free(pap_study_data *study_data)
{
    pap_inputs_free(study_data->inputs);
    unload(study_data);
    pap_arena_free(&study_data->arena);
}

static pap_status draft_files(const pap_workspace *workspace, const pap_study_data *study_data,
                              const pap_data *data, pap_draft *draft, pap_error *err)
{
    const pap_plan *plan = data->version->plan;
    pap_pool *pool = study_data->services.pool;
    pap_tables *tables = pap_tables_new(plan, data->dataset, study_data->sources, pool);
    if (pap_tables_build(tables, err) != PAP_OK) {
        pap_tables_free(tables);
        return PAP_EINPUT;
    }
    const pap_table *units = pap_units_listed(&tables->arena, plan, tables->analysed->table);
    pap_buffer bytes = {0};
    for (size_t s = 0; s < plan->source_count; s++)
        if (study_data->sources[s])
            pap_manifest_add_roundings(pap_manifest_part(study_data->manifest, plan, s),
                                       study_data->sources[s], pool);
    pap_manifest_add_units(study_data->manifest, units);
    pap_manifest_write(study_data->manifest, plan, &bytes);
    pap_draft_add(draft, PAP_HOLDS_MANIFEST, workspace->key, bytes.data, bytes.size);
    if (pap_data_lists_units(data)) {
        pap_buffer_truncate(&bytes, 0);
        pap_pack_write(units, &bytes);
        pap_draft_add(draft, PAP_HOLDS_UNITS, workspace->key, bytes.data, bytes.size);
    }
    pap_buffer_free(&bytes);
    pap_tables_free(tables);
    return PAP_OK;
}

/* The dataset's last manifest before `end`. Read as that was, the same values have the same content
 * and numbers in whatever format they come. */
static const json_t *manifest_before(const pap_workspace *workspace, const char *dataset,
                                     const pap_data *end)
{
    const json_t *last = NULL;
    for (const pap_data *data = workspace->history->data; data < end; data++)
        if (data->manifest && pap_same_dataset(data->dataset, dataset))
            last = data->manifest;
    return pap_json_count(last, "pap_manifest") == 1 ? NULL : last;
}

static pap_status rebuild(pap_workspace *workspace, const pap_study_data *study_data,
                          const pap_data *data, pap_error *err)
{
    if ((data->manifest && (data->units || !pap_data_lists_units(data))) ||
        !pap_same_dataset(data->dataset, study_data->dataset) ||
        !pap_public_key_equal(&data->entry->statement.key, &workspace->key->public_key))
        return PAP_OK;
    /* Only the lost manifest could say which release read the file. */
    pap_status status = PAP_OK;
    for (int old = 0; status == PAP_OK && old < 2; old++) {
        pap_study_data then = {.files = study_data->files,
                               .dataset = data->dataset,
                               .services = study_data->services,
                               .logged =
                                   old ? NULL : manifest_before(workspace, data->dataset, data),
                               .first_release = old};
        pap_draft draft = {0};
        if (pap_study_data_load(data->version->plan, &then, err) == PAP_OK &&
            draft_files(workspace, &then, data, &draft, err) == PAP_OK)
            status = pap_workspace_restore(workspace, &draft.files, err);
        pap_draft_free(&draft);
        pap_study_data_free(&then);
    }
    return status;
}

static pap_status check_dataset(pap_workspace *workspace, const pap_study_data *study_data,
                                pap_error *err)
{
    const pap_names *named = &pap_history_latest(workspace->history)->plan->datasets;
    if (study_data->dataset ? pap_names_has(named, study_data->dataset) : !named->count)
        return PAP_OK;
    if (!named->count)
        return pap_fail(err, PAP_EINPUT, "the plan names no datasets. Leave out --dataset");
    if (!study_data->dataset)
        return pap_fail(err, PAP_EINPUT, "say with --dataset which of the plan's this is: %s",
                        pap_names_join(&workspace->arena, named));
    return pap_fail(err, PAP_EINPUT, "the plan has no dataset \"%s\". %s", study_data->dataset,
                    pap_names_advice(&workspace->arena, named, study_data->dataset));
}

/* The first entry with this content that has a result under the plan in force, or else the first.
 */
static const pap_data *find_data(pap_workspace *workspace, const pap_study_data *study_data)
{
    const pap_history *history = workspace->history;
    const pap_version *version = pap_history_latest(history);
    const pap_data *found = NULL;
    for (const pap_data *data = history->data; data < history->data + history->data_count; data++) {
        if (!pap_study_data_is(workspace, study_data, version->plan, data))
            continue;
        if (pap_history_result(history, version, data))
            return data;
        found = found ? found : data;
    }
    return found;
}

static pap_status check_correction(pap_workspace *workspace, pap_study_data *study_data,
                                   pap_error *err)
{
    const pap_history *history = workspace->history;
    const pap_data *last = study_data->next.first;
    for (const pap_data *data = last; data < history->data + history->data_count; data++) {
        if (data->first != study_data->next.first)
            continue;
        if (!data->manifest)
            return pap_workspace_lacks(workspace, data->entry, PAP_HOLDS_MANIFEST, err);
        last = data;
    }
    study_data->changed =
        pap_content_changes(&workspace->arena, study_data->next.version->plan, study_data->dataset,
                            last->manifest, study_data->manifest);
    if (study_data->reason && study_data->purpose != PAP_TO_RELEASE)
        return PAP_OK;
    const bool one_file = !json_object_get(last->manifest, "sources") &&
                          !json_object_get(study_data->manifest, "sources");
    const size_t before = pap_json_count(last->manifest, "rows");
    const size_t now = one_file ? pap_json_count(study_data->manifest, "rows") : before;
    bool only_new = true;
    for (size_t i = 0; i < study_data->changed.count; i++)
        only_new = only_new && !pap_manifest_column(last->manifest, study_data->changed.items[i]);
    const char *how =
        before == now
            ? pap_arena_printf(&workspace->arena,
                               only_new ? "the plan reads %.600s, which that did not pin"
                                        : "it differs in %.600s",
                               pap_names_join(&workspace->arena, &study_data->changed))
            : pap_arena_printf(&workspace->arena, "it has %zu rows, not %zu", now, before);
    return pap_fail(err, PAP_EINPUT,
                    "%s is not the data of entry %" PRIu64
                    ": %s. To log it as a further version, %s",
                    study_data->name, last->entry->index, how,
                    study_data->purpose == PAP_TO_RELEASE ? "use `pap seal` with --reason"
                                                          : "say why with --reason");
}

static pap_statement statement_of(const pap_study_data *study_data)
{
    return (pap_statement){.kind = PAP_KIND_DATA,
                           .dataset = study_data->dataset,
                           .reason = study_data->next.number > 1 ? study_data->reason : NULL,
                           .sealed = study_data->purpose == PAP_TO_SEAL};
}

static pap_status check_new(pap_workspace *workspace, pap_study_data *study_data, pap_error *err)
{
    pap_history_next_data(workspace->history, study_data->dataset, &study_data->next);
    study_data->data = &study_data->next;
    pap_status status = pap_workspace_lets(workspace, PAP_KIND_DATA, err);
    if (status == PAP_OK && study_data->next.number > 1)
        status = check_correction(workspace, study_data, err);
    if (status == PAP_OK && study_data->purpose == PAP_TO_RELEASE)
        return pap_fail(err, PAP_EINPUT, "%s is not logged. Run `pap seal` on it first",
                        study_data->name);
    return status == PAP_OK ? pap_workspace_allows(workspace, statement_of(study_data), err)
                            : status;
}

static pap_status build_inputs(pap_workspace *workspace, pap_study_data *study_data, pap_error *err)
{
    const pap_data *data = study_data->data;
    if (data->number > 1 && !data->roster_count && !data->first->units)
        return pap_workspace_lacks(workspace, data->first->entry, PAP_HOLDS_UNITS, err);
    pap_inputs_free(study_data->inputs);
    study_data->inputs = NULL;
    const pap_status status =
        pap_inputs_build(workspace->history, pap_history_latest(workspace->history), data,
                         study_data->sources, &study_data->services, &study_data->inputs, err);
    return status == PAP_REFUTED ? PAP_EINPUT : status;
}

static pap_status check_pins(pap_workspace *workspace, const pap_study_data *study_data,
                             pap_error *err)
{
    const pap_history *history = workspace->history;
    if (!study_data->data->roster_count)
        return PAP_OK;
    const pap_pins pins =
        pap_pins_of_sources(&workspace->arena, history->rosters, study_data->data->roster_count,
                            study_data->inputs->tables, study_data->paths);
    if (!pins.altered.count)
        return PAP_OK;
    return pap_fail_at(
        err, PAP_EINPUT, PAP_AT(.file = pins.path, .column = pins.altered.items[0]),
        "%s: column \"%s\" differs from the roster, first for unit %s. The roster "
        "pinned it before the draw, so check the ids and use the roster's values. If "
        "it was measured again, give it another name",
        pins.path, pins.altered.items[0], pins.unit);
}

static void check_size(pap_workspace *workspace, pap_study_data *study_data)
{
    const pap_history *history = workspace->history;
    const size_t planned = pap_units_planned(history);
    const size_t units = study_data->inputs->frame->layout.units;
    if (!pap_units_are_off(planned, units) || study_data->purpose != PAP_TO_RUN ||
        pap_roster_fixed_sample(history, study_data->data) ||
        pap_dataset_information(study_data->inputs->frame->plan, study_data->dataset) < 1)
        return;
    study_data->can_amend_size = !history->roster_count && !history->data_count;
    study_data->size_warning = pap_arena_printf(
        &workspace->arena,
        "The plan is for %zu units (design.units), and these data have %zu. If that is the whole "
        "sample, any finding will be unproven.%s",
        planned, units,
        study_data->can_amend_size
            ? " To record the change and its reason, use `pap amend` before you log the data."
            : "");
}

pap_status pap_study_data_rebuild(pap_workspace *workspace, pap_study_data *study_data,
                                  pap_error *err)
{
    const pap_history *history = workspace->history;
    pap_status status = pap_workspace_admit(workspace, PAP_KIND_DATA, err);
    if (status != PAP_OK)
        return status;
    const pap_names *named = &pap_history_latest(history)->plan->datasets;
    if (!study_data->dataset && named->count == 1)
        study_data->dataset = named->items[0];
    for (size_t i = 0; status == PAP_OK && i < history->data_count; i++)
        status = rebuild(workspace, study_data, &history->data[i], err);
    return status;
}

/* A file that the first release logged is still read by its rules, and any other by today's. */
static pap_status load_and_find(pap_workspace *workspace, pap_study_data *study_data,
                                pap_error *err)
{
    const pap_history *history = workspace->history;
    const pap_plan *plan = pap_history_latest(history)->plan;
    bool old = false;
    for (size_t i = 0; i < history->data_count; i++)
        old = old || pap_json_count(history->data[i].manifest, "pap_manifest") == 1;
    if (old) {
        study_data->first_release = true;
        if (pap_study_data_load(plan, study_data, err) == PAP_OK)
            study_data->data = find_data(workspace, study_data);
        if (study_data->data && pap_json_count(study_data->data->manifest, "pap_manifest") == 1)
            return PAP_OK;
        unload(study_data);
        study_data->first_release = false;
    }
    study_data->logged =
        manifest_before(workspace, study_data->dataset, history->data + history->data_count);
    pap_status status = pap_study_data_load(plan, study_data, err);
    study_data->data = status == PAP_OK ? find_data(workspace, study_data) : NULL;
    return status;
}

pap_status pap_study_data_read(pap_workspace *workspace, pap_study_data *study_data, pap_error *err)
{
    pap_status status = check_dataset(workspace, study_data, err);
    if (status == PAP_OK)
        status = pap_workspace_require(workspace, PAP_HOLDING(PAP_HOLDS_ROSTER), err);
    if (status == PAP_OK)
        status = load_and_find(workspace, study_data, err);
    if (status != PAP_OK)
        return status;
    if (!study_data->data)
        status = check_new(workspace, study_data, err);
    if (status == PAP_OK)
        status = build_inputs(workspace, study_data, err);
    if (status != PAP_OK || study_data->data->entry)
        return status;
    check_size(workspace, study_data);
    status = check_pins(workspace, study_data, err);
    return status == PAP_OK ? pap_rehearse(&study_data->inputs->analysis, err) : status;
}

pap_status pap_study_data_log(pap_workspace *workspace, pap_study_data *study_data, pap_step *out,
                              pap_error *err)
{
    *out = (pap_step){study_data->data->entry, true};
    if (out->entry)
        return PAP_OK;
    pap_draft draft = {.statement = statement_of(study_data)};
    pap_status status = draft_files(workspace, study_data, study_data->data, &draft, err);
    const pap_frame *frame = study_data->inputs->frame;
    pap_fingerprint_arms(&draft, workspace->key, frame->table, frame->plan->id,
                         frame->plan->treatment);
    if (status == PAP_OK)
        status = pap_workspace_log(workspace, &draft, out, err);
    pap_draft_free(&draft);
    if (status != PAP_OK)
        return status;
    study_data->data = pap_history_data(workspace->history, &out->entry->id);
    return build_inputs(workspace, study_data, err);
}
