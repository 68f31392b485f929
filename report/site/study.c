/* A study's page. Its client has no home, so it can reach no private file. */
#include <inttypes.h>
#include <string.h>

#include "registry/http/protocol.h"
#include "report/document/formats.h"
#include "report/plan/plan_page.h"
#include "report/results/results.h"
#include "report/results/standing.h"
#include "report/site/parts.h"
#include "report/study/record.h"

/* Once a page has read this much of plans and results, it reads no older one. */
enum { MOST_BYTES = 4 << 20 };

typedef struct {
    pap_record record;
    pap_history *history;
    const pap_plan *plan; /* in force; NULL if it is not public */
    pap_hex id;
    pap_error fault; /* why its files cannot be shown, or "" */
    pap_arena arena;
} view;

static pap_status fetch(pap_client *client, view *study, const pap_entry *entry, pap_holding holds,
                        size_t *bytes, pap_error *err)
{
    const pap_file_ref *file = pap_statement_file(&entry->statement, holds);
    pap_content content = {0};
    if (*bytes > MOST_BYTES || pap_files_find(&study->record.bundle.files, &file->hash))
        return PAP_OK;
    const pap_status status = pap_client_file(client, &study->record, file, &content, err);
    *bytes += content.data ? content.size : 0;
    return status;
}

/* The registry checks statements, not files, so an unsound file must not take the page down. */
static pap_status read_history(pap_client *client, view *study, pap_error *err)
{
    const pap_study *state = &study->record.study;
    size_t bytes = 0;
    pap_status status = fetch(client, study, state->plan, PAP_HOLDS_PLAN, &bytes, err);
    for (size_t i = state->entries.count; status == PAP_OK && i-- > 0;) {
        const pap_entry *entry = state->entries.items[i];
        if (pap_kind_is_version(entry->statement.kind))
            status = fetch(client, study, entry, PAP_HOLDS_PLAN, &bytes, err);
        else if (entry->statement.kind == PAP_KIND_RESULT)
            status = fetch(client, study, entry, PAP_HOLDS_RESULT, &bytes, err);
    }
    if (status == PAP_OK &&
        pap_history_read(&study->record, &study->history, &study->fault) != PAP_OK) {
        pap_files_free(&study->record.bundle.files);
        status = pap_history_read(&study->record, &study->history, err);
    }
    study->id = pap_digest_hex(&state->id);
    study->plan = status == PAP_OK ? pap_history_latest(study->history)->plan : NULL;
    return status;
}

static void add_heading(const char *anchor, const char *text, pap_html *html)
{
    pap_html_open(html, "h2", NULL);
    pap_html_attribute(html, "id", "%s", anchor);
    pap_html_text(html, "%s", text);
    pap_html_close(html);
}

static void add_summary(const view *study, pap_html *html)
{
    const pap_study *state = &study->record.study;
    const pap_entry *first = state->entries.items[0];
    if (state->withdrawal)
        pap_html_element(html, "p", "banner bad prose", "Withdrawn on %.10s: %s",
                         state->withdrawal->time.text, state->withdrawal->statement.reason);
    if (state->embargoed)
        pap_html_element(html, "p", "banner wary",
                         "The registry holds only this plan's digest, which fixes it and reveals "
                         "nothing of it.%s%s",
                         first->statement.until ? " Its authors promised to publish it by " : "",
                         first->statement.until ? first->statement.until : "");
    if (*study->fault.message)
        pap_html_element(html, "p", "banner bad", "Its plan and results cannot be shown: %s.",
                         study->fault.message);
    pap_html_open(html, "dl", NULL);
    pap_html_element(html, "dt", NULL, "Study");
    pap_html_element(html, "dd", "digest", "%s", study->id.text);
    pap_html_element(html, "dt", NULL, "Registered");
    pap_html_element(html, "dd", NULL, "%.10s at %.5s UTC", first->time.text,
                     first->time.text + 11);
    if (study->history->version_count > 1)
        pap_html_element(html, "dd", NULL, "Version %zu, of %.10s", study->history->version_count,
                         state->plan->time.text);
    pap_html_element(html, "dt", NULL, "Stage");
    pap_html_open(html, "dd", NULL);
    pap_web_badges(pap_study_stage(state), state->embargoed, html);
    pap_html_close(html);
    pap_html_close(html);

    pap_html_open(html, "nav", NULL);
    pap_html_link(html, "#timeline", "Timeline");
    if (study->history->version_count > 1)
        pap_html_link(html, "#amendments", "Amendments");
    pap_html_link(html, "#results", "Results");
    pap_html_link(html, "#cite", "How to cite");
    pap_html_close(html);
}

/* Why the page lacks a file. */
static const char *absence(const view *study, const pap_entry *entry, pap_holding holds)
{
    const pap_digest *hash = &pap_statement_file(&entry->statement, holds)->hash;
    return pap_study_is_public(&study->record.study, hash) ? "is public, but is not shown here"
                                                           : "has not been published";
}

static void add_amendment(const view *study, const pap_version *version, pap_html *html)
{
    const pap_history *history = study->history;
    const pap_entry *entry = version->entry;
    const pap_version *lacking = !version->plan ? version : !version[-1].plan ? version - 1 : NULL;
    pap_html_open(html, "h3", NULL);
    pap_html_text(html, "Version %zu, of %.10s ", version->number, entry->time.text);
    if (history->data_count && history->data->entry->index < entry->index)
        pap_html_element(html, "span", "badge wary", "after data were logged");
    else if (history->roster_count && history->rosters->entry->index < entry->index)
        pap_html_element(html, "span", "badge wary", "after treatment was drawn");
    pap_html_close(html);
    pap_html_element(html, "p", "prose", "Reason given: %s", entry->statement.reason);
    if (lacking)
        pap_html_element(html, "p", "muted", "Version %zu %s.", lacking->number,
                         absence(study, lacking->entry, PAP_HOLDS_PLAN));
    else
        pap_web_side_by_side(version - 1, version, html);
}

static void add_amendments(const view *study, pap_html *html)
{
    if (study->history->version_count > 1)
        add_heading("amendments", "Amendments", html);
    for (size_t i = 1; i < study->history->version_count; i++)
        add_amendment(study, &study->history->versions[i], html);
}

static void add_results(view *study, pap_html *html)
{
    const pap_history *history = study->history;
    add_heading("results", "Results", html);
    pap_html_element(html, "p", "muted", "%s",
                     history->result_count
                         ? "Results are as their authors logged them. The registry has no data, "
                           "so only pap verify can check them."
                         : "No result has been logged.");
    for (size_t i = 0; i < history->result_count; i++) {
        const pap_logged_result *logged = &history->results[i];
        const pap_data *data = logged->data;
        pap_html_element(
            html, "h3", NULL, "Entry %" PRIu64 ": version %zu of the plan, on %s%s%s",
            logged->entry->index, logged->version->number,
            data->number > 1 ? pap_arena_printf(&study->arena, "version %zu of ", data->number)
                             : "",
            data->dataset ? "the dataset " : "the data", data->dataset ? data->dataset : "");
        if (!logged->json) {
            pap_html_element(html, "p", NULL, "This result %s.",
                             absence(study, logged->entry, PAP_HOLDS_RESULT));
            continue;
        }
        pap_result *result = pap_result_from_json(logged->version->plan, logged->json);
        pap_document part = {0};
        pap_result_describe(result, pap_logged_positions(&part.arena, history, logged), &part);
        pap_document_html(&part, html);
        pap_document_free(&part);
        pap_result_free(result);
    }
}

static void add_download(view *study, const pap_file_ref *file, const char *name, pap_html *html)
{
    if (!pap_study_is_public(&study->record.study, &file->hash))
        return;
    pap_html_open(html, "li", NULL);
    pap_html_link(
        html,
        pap_arena_printf(&study->arena, "/" PAP_PATH_FILES "%s", pap_digest_hex(&file->hash).text),
        name);
    if (file->salted)
        pap_html_element(html, "span", "muted", " (its first line is the salt that hid it)");
    pap_html_close(html);
}

static void add_downloads(view *study, pap_html *html)
{
    const pap_statement *statement = &study->record.study.plan->statement;
    json_t *pinned = study->plan ? json_object_get(study->plan->json, "pinned") : NULL, *hash;
    const char *name;
    add_heading("record", "The record", html);
    pap_html_open(html, "ul", NULL);
    pap_html_open(html, "li", NULL);
    pap_html_link(html, pap_arena_printf(&study->arena, "/" PAP_PATH_STUDIES "/%s", study->id.text),
                  "The signed entries, with their proofs");
    pap_html_close(html);
    add_download(study, pap_statement_file(statement, PAP_HOLDS_PLAN), "The plan, as JSON", html);
    json_object_foreach (pinned, name, hash)
        for (const pap_file_ref *file = statement->files;
             file < statement->files + statement->file_count; file++)
            if (strcmp(json_string_value(hash), pap_digest_hex(&file->hash).text) == 0)
                add_download(study, file, name, html);
    pap_html_close(html);
}

pap_status pap_web_study(const pap_page_request *request, const char *name, pap_html *html,
                         pap_error *err)
{
    view study = {0};
    pap_status status = pap_client_study(request->client, name, &study.record, err);
    if (status == PAP_EINPUT) /* its message may name the registry's file */
        pap_error_set(err, "No single study has this id. Give at least its first %d characters",
                      PAP_MIN_PREFIX);
    if (status == PAP_OK && read_history(request->client, &study, err) != PAP_OK)
        status = PAP_ESYSTEM;
    if (status == PAP_OK) {
        pap_web_begin(request,
                      study.plan                     ? study.plan->title
                      : study.record.study.embargoed ? "A plan under embargo"
                                                     : "A plan that cannot be read",
                      html);
        add_summary(&study, html);
        pap_document part = {0};
        if (study.plan)
            pap_plan_sections(study.plan, false, &part);
        pap_document_add(&part, PAP_SECTION, "Timeline")->anchor = "timeline";
        pap_record_timeline(study.history, false, &part);
        pap_document_html(&part, html);
        pap_document_free(&part);
        add_amendments(&study, html);
        add_results(&study, html);
        add_heading("cite", "How to cite", html);
        pap_web_citation(study.history, study.plan, pap_client_key(request->client)->name, html);
        add_downloads(&study, html);
    }
    pap_history_free(study.history);
    pap_record_free(&study.record);
    pap_arena_free(&study.arena);
    return status;
}
