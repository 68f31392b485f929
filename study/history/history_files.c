#include "study/history/history_files.h"

#include <string.h>

#include "study/analyst/predictions.h"
#include "study/draw/roster.h"
#include "study/files/manifest.h"
#include "study/files/pack.h"
#include "study/plan/plan_files.h"

typedef struct {
    pap_history *history;
    const pap_files *files;
    pap_content content; /* of the file in hand */
    const char *words;   /* its name in messages */
} reading;

static bool take(reading *in, const pap_entry *entry, pap_holding holds)
{
    const pap_file_ref *file = pap_statement_file(&entry->statement, holds);
    if (!file || !pap_files_content(in->files, file, &in->content))
        return false;
    in->words = pap_file_words(&in->history->arena, entry, holds);
    return true;
}

static pap_status unpack(const reading *in, pap_table **out, pap_error *err)
{
    return pap_pack_read(&in->history->arena, in->content.data, in->content.size, in->words, out,
                         err);
}

static pap_status read_version(reading *in, pap_version *version, pap_error *err)
{
    const pap_statement *statement = &version->entry->statement;
    if (!version->plan && take(in, version->entry, PAP_HOLDS_PLAN) &&
        pap_plan_unpack(statement, in->files, "the logged plan", &version->plan, err) != PAP_OK)
        return PAP_EINPUT;
    if (version->plan)
        pap_plan_fill(version->plan, statement, in->files);
    return PAP_OK;
}

static pap_status read_rosters(reading *in, pap_error *err)
{
    pap_history *history = in->history;
    bool gained = false;
    for (size_t i = 0; i < history->roster_count; i++) {
        pap_roster *roster = &history->rosters[i];
        if (roster->table || !roster->version->plan || !take(in, roster->entry, PAP_HOLDS_ROSTER))
            continue;
        const pap_digest both[] = {roster->entry->hash, in->content.salt};
        roster->seed = pap_sha256(both, sizeof both);
        if (unpack(in, &roster->table, err) != PAP_OK ||
            pap_roster_lay_out(&history->arena, roster, err) != PAP_OK)
            return PAP_EINPUT;
        gained = true;
    }
    return gained ? pap_rosters_check_apart(history->rosters, history->roster_count, err) : PAP_OK;
}

/* Otherwise a correction could bring other folds. */
static bool lists_the_data(const pap_data *data)
{
    const pap_plan *plan = data->version->plan;
    const pap_table *units = data->units;
    return strcmp(units->columns->name, plan->id) == 0 &&
           (!plan->design.block || pap_table_column(units, plan->design.block)) &&
           (!plan->design.cluster || pap_table_column(units, plan->design.cluster)) &&
           pap_manifest_has_units(data->manifest, units);
}

static pap_status read_data(reading *in, pap_data *data, pap_error *err)
{
    const pap_plan *plan = data->version->plan;
    if (!data->manifest && plan && take(in, data->entry, PAP_HOLDS_MANIFEST)) {
        if (pap_manifest_parse(in->content.data, in->content.size, plan, data->dataset,
                               &data->manifest, err) != PAP_OK)
            return PAP_EINPUT;
        if (pap_data_lists_units(data) &&
            !pap_statement_file(&data->entry->statement, PAP_HOLDS_UNITS))
            return pap_fail(err, PAP_EINPUT, "it comes with no list of units");
    }
    if (data->units || !data->manifest || !take(in, data->entry, PAP_HOLDS_UNITS))
        return PAP_OK;
    if (unpack(in, &data->units, err) != PAP_OK)
        return PAP_EINPUT;
    return lists_the_data(data)
               ? PAP_OK
               : pap_fail(err, PAP_EINPUT, "it is not the ids, blocks and clusters of the data");
}

static bool answers_plan(const json_t *result, const pap_plan *plan)
{
    const json_t *findings = json_object_get(result, "hypotheses");
    const json_t *decisions = json_object_get(result, "tests");
    bool fits = json_array_size(findings) == plan->hypothesis_count &&
                json_array_size(decisions) == plan->test_count;
    for (size_t i = 0; fits && i < plan->hypothesis_count; i++)
        fits = pap_json_is(json_array_get(findings, i), "id", plan->hypotheses[i].id);
    for (size_t i = 0; fits && i < plan->test_count; i++) {
        const json_t *decision = json_array_get(decisions, i);
        fits = pap_json_is(decision, "id", plan->tests[i].id) &&
               json_is_boolean(json_object_get(decision, "reject")) &&
               json_is_array(json_object_get(decision, "rejected"));
    }
    return fits;
}

static pap_status read_result(reading *in, pap_logged_result *result, pap_error *err)
{
    enum { MOST_BYTES = 64 << 20 };
    pap_history *history = in->history;
    pap_history_carry(history, (size_t)(result - history->results), &history->arena, result);
    if (result->json || !result->version->plan || !take(in, result->entry, PAP_HOLDS_RESULT))
        return PAP_OK;
    if (in->content.size > MOST_BYTES ||
        pap_json_parse(in->content.data, in->content.size, "", &result->json, err) != PAP_OK ||
        !answers_plan(result->json, result->version->plan))
        return pap_fail(err, PAP_EINPUT, "it is not a result of the plan's hypotheses and tests");
    if (!pap_json_is(result->json, "study", pap_digest_hex(&history->study->id).text) ||
        !pap_json_is(result->json, "seed", pap_digest_hex(&result->data->first->entry->hash).text))
        return pap_fail(err, PAP_EINPUT, "its study or seed is not the one that the log gives");
    return PAP_OK;
}

static pap_status read_predictions(reading *in, pap_predictions *predictions, pap_error *err)
{
    if (predictions->table || !take(in, predictions->entry, PAP_HOLDS_PREDICTIONS))
        return PAP_OK;
    const pap_status status = unpack(in, &predictions->table, err);
    return status == PAP_OK ? pap_predictions_check(predictions->table, err) : status;
}

pap_status pap_history_read_files(pap_history *history, const pap_files *files, pap_error *err)
{
    reading in = {.history = history, .files = files, .words = ""};
    pap_status status = PAP_OK;
    for (size_t i = 0; status == PAP_OK && i < history->version_count; i++)
        status = read_version(&in, &history->versions[i], err);
    if (status == PAP_OK)
        status = read_rosters(&in, err);
    for (size_t i = 0; status == PAP_OK && i < history->data_count; i++)
        status = read_data(&in, &history->data[i], err);
    for (size_t i = 0; status == PAP_OK && i < history->result_count; i++)
        status = read_result(&in, &history->results[i], err);
    for (size_t i = 0; status == PAP_OK && i < history->predictions_count; i++)
        status = read_predictions(&in, &history->predictions[i], err);
    return status == PAP_OK ? PAP_OK : pap_fail_in(err, PAP_REFUTED, "%s is unsound: ", in.words);
}
