#include "api/study.h"

#include <inttypes.h>
#include <string.h>

#include "api/outputs.h"
#include "estimators/design/uses.h"
#include "report/study/preview.h"
#include "report/terminal/print.h"

pap_status pap_session_workspace(pap_session *session, const char *study, pap_workspace *out,
                                 pap_error *err)
{
    pap_status status = pap_session_client(session, err);
    if (status != PAP_OK)
        return status;
    *out = (pap_workspace){.client = session->client,
                           .home = session->home,
                           .key = session->key,
                           .pool = session->call->pool};
    status = pap_workspace_open(out, study, err);
    const pap_names attached = pap_call_texts(session->call, "attach");
    for (size_t i = 0; status == PAP_OK && i < attached.count; i++)
        status = pap_workspace_attach(out, attached.items[i], err);
    return status;
}

static pap_status check_reason(const char *reason, pap_error *err)
{
    json_t *text = reason ? json_string(reason) : NULL;
    const bool sound = !reason || (text && reason[strspn(reason, " \t\r\n")] &&
                                   strlen(reason) <= PAP_MAX_REASON_BYTES);
    json_decref(text);
    return sound
               ? PAP_OK
               : pap_fail(err, PAP_EINPUT, "--reason needs some words, in up to %d bytes of UTF-8",
                          PAP_MAX_REASON_BYTES);
}

static pap_status with_workspace(pap_call *call, bool signs, pap_study_work work, pap_error *err)
{
    pap_session session = {.call = call};
    pap_workspace workspace = {0};
    pap_status status = pap_call_check_output(call, "output", err);
    if (status == PAP_OK)
        status = check_reason(pap_call_text(call, "reason"), err);
    if (status == PAP_OK && signs)
        status = pap_session_key(&session, err);
    if (status == PAP_OK)
        status = pap_session_workspace(&session, call->operands.items[0], &workspace, err);
    if (status == PAP_OK)
        status = work(call, &workspace, err);
    pap_workspace_close(&workspace);
    pap_session_close(&session);
    return status;
}

pap_status pap_study_act(pap_call *call, pap_study_work work, pap_error *err)
{
    return with_workspace(call, true, work, err);
}

pap_status pap_study_read(pap_call *call, pap_study_work work, pap_error *err)
{
    return with_workspace(call, false, work, err);
}

const char *pap_study_name(pap_call *call, const pap_workspace *workspace)
{
    return pap_arena_printf(&call->arena, "%s", pap_digest_hex(&workspace->record.study.id).text);
}

const char *pap_study_prefix(pap_call *call, const pap_workspace *workspace)
{
    return pap_arena_printf(&call->arena, "%.8s", pap_study_name(call, workspace));
}

json_t *pap_step_json(const pap_entry *entry)
{
    const pap_statement *statement = &entry->statement;
    json_t *json = json_pack("{ss ss sI ss}", "study", pap_digest_hex(pap_entry_study(entry)).text,
                             "kind", pap_kinds[statement->kind], "index", (json_int_t)entry->index,
                             "time", entry->time.text);
    if (pap_kind_is_version(statement->kind))
        json_object_set_new(
            json, "plan",
            json_string(pap_digest_hex(&pap_statement_file(statement, PAP_HOLDS_PLAN)->hash).text));
    return json;
}

void pap_step_print(pap_step receipt, const char *what)
{
    pap_print_folded("",
                     receipt.repeated ? "The log already has %s: entry %" PRIu64 ", at %s."
                                      : "Logged %s as entry %" PRIu64 ", at %s.",
                     what, receipt.entry->index, receipt.entry->time.text);
}

void pap_study_print_next(pap_call *call, const pap_workspace *workspace)
{
    pap_print_next("%s.", pap_study_next(&call->arena, &workspace->record.study));
}

void pap_step_give(pap_call *call, const pap_workspace *workspace, pap_step receipt,
                   const char *what)
{
    if (call->json) {
        pap_call_answer(call, pap_step_json(receipt.entry));
        return;
    }
    pap_step_print(receipt, what);
    pap_study_print_next(call, workspace);
}

bool pap_call_asks(const pap_call *call)
{
    return !call->json && !pap_call_has(call, "yes") && pap_is_interactive();
}

pap_study_data pap_call_study_data(const pap_call *call, pap_purpose purpose)
{
    return (pap_study_data){.purpose = purpose,
                            .files = pap_call_sources(call),
                            .dataset = pap_call_text(call, "dataset"),
                            .reason = pap_call_text(call, "reason"),
                            .services = pap_call_services(call)};
}

static void print_study_data(pap_call *call, const pap_study_data *study_data)
{
    pap_preview_print(study_data->inputs->frame);
    if (study_data->inputs->absent)
        pap_print_folded("",
                         "Of these rows, %zu are on a roster and not in the data. Their outcomes "
                         "count as missing.",
                         study_data->inputs->absent);
    if (study_data->changed.count)
        pap_print_folded("", "This corrects the data logged before, in: %s.",
                         pap_names_join(&call->arena, &study_data->changed));
    pap_print("\n");
}

/* A model without a formula, such as a script, is taken to have it. */
static bool has_response(const pap_frame *frame, const pap_model *model)
{
    pap_arena arena = {0};
    pap_names columns = {0};
    if (model->formula)
        pap_node_names(&arena, model->formula->variables[0].node, &columns);
    bool present = true;
    for (size_t i = 0; i < columns.count; i++)
        present = present && pap_frame_column(frame, columns.items[i]);
    pap_arena_free(&arena);
    return present;
}

/* Whether the plan takes outcomes from these data, and they hold none. */
static bool lacks_every_outcome(const pap_frame *frame)
{
    bool wanted = false;
    for (size_t i = 0; i < frame->plan->hypothesis_count; i++) {
        const pap_hypothesis *h = &frame->plan->hypotheses[i];
        if (!pap_hypothesis_reads_data(h) || !pap_hypothesis_in(h, frame->dataset))
            continue;
        const pap_frame *own = pap_frame_of(frame, h->model->table);
        if (h->kind == PAP_HYPOTHESIS_TERM ? has_response(own, h->model) : own->views[i].y != NULL)
            return false;
        wanted = true;
    }
    return wanted;
}

pap_status pap_study_data_confirm(pap_call *call, const pap_study_data *study_data, pap_error *err)
{
    if (study_data->data->entry)
        return PAP_OK;
    if (!call->json)
        print_study_data(call, study_data);
    const pap_frame *frame = study_data->inputs->frame;
    const bool unfit = pap_preview_warn(frame, study_data->inputs->drawn) > PAP_CHECK_NOTE;
    if (study_data->size_warning)
        pap_warn("Warning: %s\n", study_data->size_warning);
    const char *fault = unfit ? "does not fit the plan's design, and would not be verified"
                        : lacks_every_outcome(frame) ? "has none of the plan's outcomes"
                        : study_data->can_amend_size ? "is far from the planned number of units"
                                                     : NULL;
    /* A program that asks for --json has judged its file, but --reply stands in for a person. */
    if (fault && (!call->json || pap_call_has(call, "reply")) && !pap_call_has(call, "yes") &&
        !pap_call_asks(call))
        return pap_fail(
            err, PAP_EINPUT,
            "%s %s. Nothing is logged. Mend the file or amend the plan, or add --yes to "
            "log it as it is",
            study_data->name, fault);
    if (!pap_call_asks(call) ||
        pap_confirm(study_data->data->number > 1
                        ? "Every version stays on the record. Log these data?"
                        : "The first data logged are the ones that count. Log these?"))
        return PAP_OK;
    return pap_fail(err, PAP_EINPUT, "stopped, with nothing logged");
}

pap_status pap_study_latest_result(pap_call *call, pap_workspace *workspace,
                                   const pap_logged_result **out, pap_error *err)
{
    const pap_history *history = workspace->history;
    if (!history->result_count)
        return pap_fail(err, PAP_EINPUT, "the study has no result yet. %s",
                        pap_study_next(&call->arena, history->study));
    const pap_logged_result *last = &history->results[history->result_count - 1];
    if (!last->version->plan)
        return pap_workspace_lacks(workspace, last->version->entry, PAP_HOLDS_PLAN, err);
    if (!last->json)
        return pap_workspace_lacks(workspace, last->entry, PAP_HOLDS_RESULT, err);
    *out = last;
    return PAP_OK;
}
