#include "study/run/inputs.h"

#include <stdlib.h>
#include <string.h>

#include "estimators/design/uses.h"
#include "estimators/learners/learner.h"
#include "estimators/script/script.h"
#include "mechanism/rules/rules.h"
#include "study/analyst/predictions.h"
#include "study/draw/enrolment.h"
#include "study/draw/kept_folds.h"
#include "study/files/manifest.h"
#include "study/files/source_content.h"
#include "study/plan/changes.h"

static pap_status check_files(const pap_history *history, const pap_data *data, pap_arena *arena,
                              pap_error *err)
{
    const char *lacking = NULL;
    for (size_t i = 0; i < data->roster_count; i++)
        if (!history->rosters[i].table)
            lacking = pap_file_words(arena, history->rosters[i].entry, PAP_HOLDS_ROSTER);
    if (data->number > 1 && !data->roster_count && !data->first->units)
        lacking = pap_file_words(arena, data->first->entry, PAP_HOLDS_UNITS);
    return lacking ? pap_fail(err, PAP_EINPUT, "%s is not at hand", lacking) : PAP_OK;
}

static pap_status seat_folds(const pap_history *history, const pap_data *data,
                             const pap_seat *seats, pap_inputs *inputs, pap_error *err)
{
    const pap_folds *dealt;
    const pap_status status =
        pap_roster_folds(history->rosters, data->roster_count, inputs->frame->plan,
                         inputs->analysis.services.pool, &inputs->arena, &dealt, err);
    if (status != PAP_OK)
        return status;
    uint32_t *of_row = PAP_NEW(&inputs->arena, uint32_t, inputs->frame->layout.rows);
    for (size_t row = 0; row < inputs->frame->layout.rows; row++)
        of_row[row] = dealt[seats[row].roster].of_row[seats[row].row];
    inputs->folds = (pap_folds){dealt->count, of_row};
    return PAP_OK;
}

static pap_status give_folds(const pap_history *history, const pap_data *data,
                             const pap_seat *seats, pap_inputs *inputs, pap_error *err)
{
    const pap_frame *frame = inputs->frame;
    pap_pool *pool = inputs->analysis.services.pool;
    if (seats && pap_plan_draws_folds(frame->plan))
        return seat_folds(history, data, seats, inputs, err);
    if (!seats && data->number > 1)
        return pap_corrected_folds(data->first, frame->plan, &frame->layout, pool, &inputs->arena,
                                   &inputs->folds, err);
    return pap_folds_build(frame->plan, &frame->layout, &inputs->analysis.fold_seed, pool,
                           &inputs->arena, &inputs->folds, err);
}

static bool scripts_precede(const pap_roster *roster, const pap_plan *plan, pap_arena *arena)
{
    const pap_change *changes = pap_hypothesis_changes(arena, roster->version->plan, plan);
    for (size_t i = 0; i < plan->hypothesis_count; i++) {
        const pap_hypothesis *h = &plan->hypotheses[i];
        if (pap_hypothesis_learns_by(h, "external") &&
            (changes[i] >= PAP_CHANGED_IN_ITSELF || !pap_design_of(&plan->design, h->treatment)))
            return false;
    }
    return true;
}

static pap_status build_tables(const pap_version *version, const pap_data *data,
                               pap_table *const *sources, pap_inputs *inputs, pap_error *err)
{
    const pap_plan *plan = version->plan;
    pap_tables *tables = inputs->tables =
        pap_tables_new(plan, data->dataset, sources, inputs->analysis.services.pool);
    for (size_t s = 0; data->manifest && s < plan->source_count; s++)
        if (sources[s])
            tables->sources[s] =
                pap_manifest_label(&inputs->arena, pap_manifest_part(data->manifest, plan, s),
                                   data->version->plan, sources[s]);
    if (pap_tables_build(tables, err) != PAP_OK)
        return PAP_EINPUT;
    /* The list of units gives a correction its folds. */
    if (version == data->version && json_object_get(data->manifest, "units") &&
        !pap_manifest_has_units(data->manifest,
                                pap_units_listed(&inputs->arena, plan, tables->analysed->table)))
        return pap_fail(err, PAP_EINPUT, "the units that were logged are not those of the data");
    return PAP_OK;
}

/* Holds each table of units against the rosters, and gives the first one's seats. */
static pap_status enrol(const pap_history *history, const pap_data *data, pap_inputs *inputs,
                        const pap_seat **seats, pap_error *err)
{
    pap_tables *tables = inputs->tables;
    for (size_t i = 0; i < tables->count; i++) {
        pap_analysed_table *own = &tables->analysed[i];
        if (!own->has_units)
            continue;
        const pap_names excluded = pap_tables_dropped(&inputs->arena, tables, own->index, false);
        pap_enrolment enrolment;
        const pap_status status =
            pap_enrolment_build(history, data->roster_count, tables->plan, own->table, &excluded,
                                tables->pool, &inputs->arena, &enrolment, err);
        if (status != PAP_OK)
            return status;
        own->table = enrolment.table;
        if (!i) {
            *seats = enrolment.seats;
            inputs->absent = enrolment.absent;
        }
    }
    return PAP_OK;
}

pap_status pap_inputs_build(const pap_history *history, const pap_version *version,
                            const pap_data *data, pap_table *const *sources,
                            const pap_services *lent, pap_inputs **out, pap_error *err)
{
    pap_inputs *inputs = pap_alloc(1, sizeof *inputs);
    pap_analysis *analysis = &inputs->analysis;
    *analysis = (pap_analysis){.folds = &inputs->folds, .services = *lent};
    if (data->first->entry)
        analysis->seed = analysis->fold_seed = data->first->entry->hash;
    inputs->drawn = data->roster_count > 0;

    const pap_seat *seats = NULL;
    pap_status status = check_files(history, data, &inputs->arena, err);
    if (status == PAP_OK)
        status = build_tables(version, data, sources, inputs, err);
    if (status == PAP_OK && inputs->drawn) {
        analysis->fold_seed = history->rosters->seed;
        analysis->services.scripts_precede_draw =
            scripts_precede(history->rosters, version->plan, &inputs->arena);
        status = enrol(history, data, inputs, &seats, err);
    }
    if (status == PAP_OK)
        status = pap_frame_build_all(inputs->tables, &inputs->frame, err);
    analysis->frame = inputs->frame;
    if (status == PAP_OK)
        status = give_folds(history, data, seats, inputs, err);
    if (status == PAP_OK)
        status = pap_predictions_gather(history, data, inputs, err);
    if (status == PAP_OK)
        *out = inputs;
    else
        pap_inputs_free(inputs);
    return status;
}

void pap_inputs_free(pap_inputs *inputs)
{
    if (!inputs)
        return;
    pap_frame_free(inputs->frame);
    pap_tables_free(inputs->tables);
    pap_arena_free(&inputs->arena);
    free(inputs);
}

static pap_status check_predicted(const pap_inputs *inputs, pap_error *err)
{
    return inputs->unpredicted
               ? pap_fail(err, PAP_EINPUT,
                          "fold %zu has no predictions. The custodian seals the data and releases "
                          "each fold, and an analyst logs `pap predict` for it",
                          inputs->unpredicted)
               : PAP_OK;
}

pap_status pap_inputs_check_ready(const pap_inputs *inputs, pap_error *err)
{
    const pap_plan *plan = inputs->frame->plan;
    for (const pap_hypothesis *h = plan->hypotheses; h < plan->hypotheses + plan->hypothesis_count;
         h++)
        if (!inputs->analysis.services.run_script && pap_hypothesis_in(h, inputs->frame->dataset) &&
            pap_hypothesis_runs_script(h))
            return pap_fail(err, PAP_EINPUT,
                            "hypothesis \"%s\" runs a script. Read it, then give --allow-exec",
                            h->id);
    return check_predicted(inputs, err);
}

pap_status pap_inputs_analyse(const pap_inputs *inputs, pap_result **out, pap_error *err)
{
    pap_status status = check_predicted(inputs, err);
    if (status == PAP_OK)
        status = pap_analyse(&inputs->analysis, out, err);
    if (status == PAP_OK)
        (*out)->hides_fold_seed = inputs->drawn;
    return status;
}

pap_result *pap_result_carried(const pap_history *history, size_t earlier,
                               const pap_logged_result *result)
{
    if (result->rests_on_count < 2)
        return NULL;
    const pap_plan *plan = result->version->plan;
    json_t *kept = json_copy(history->results[earlier - 1].json), *findings = json_array(),
           *finding;
    size_t index;
    json_array_foreach (json_object_get(kept, "hypotheses"), index, finding) {
        const pap_hypothesis *h = pap_plan_hypothesis(plan, pap_json_text(finding, "id"));
        bool carried = false;
        for (size_t i = 0; h && i + 1 < result->rests_on_count; i++)
            carried = carried || pap_same_dataset(h->dataset, result->rests_on[i]->dataset);
        /* A finding that is dropped keeps its place, by which its correlations are known. */
        json_array_append_new(findings, carried ? json_incref(finding) : json_object());
    }
    json_object_set_new(kept, "hypotheses", findings);
    pap_result *out = pap_result_from_json(plan, kept);
    json_decref(kept);
    return out;
}

/* The correlations grow with the square of the hypotheses, and a replay gives them again. So a
 * large result goes without, unless a test or a later dataset needs them, or its plan is from
 * before estimators had versions, when they were always logged. */
static bool logs_correlation(const pap_plan *plan)
{
    enum { MOST_HYPOTHESES = 100 };
    bool logs = plan->hypothesis_count <= MOST_HYPOTHESES || plan->datasets.count ||
                pap_tests_need_correlation(plan);
    for (size_t i = 0; !logs && i < plan->hypothesis_count; i++) {
        const json_t *estimator = json_object_get(plan->hypotheses[i].json, "estimator");
        logs = estimator && !json_object_get(estimator, "version");
    }
    return logs;
}

json_t *pap_logged_json(const pap_history *history, const pap_result *result)
{
    json_t *json = json_pack("{ss}", "study", pap_digest_hex(&history->study->id).text);
    json_object_update_new(json, pap_result_json(result));
    if (!logs_correlation(result->plan))
        json_object_del(json, "correlation");
    return json;
}
