#include "report/site/study.h"

#include <inttypes.h>

#include "registry/http/protocol.h"
#include "report/document/formats.h"
#include "report/plan/plan_page.h"
#include "report/results/results.h"
#include "report/results/standing.h"
#include "report/site/citation.h"
#include "report/site/documents.h"
#include "report/site/parts.h"
#include "report/site/side_by_side.h"
#include "report/study/record.h"

static void add_heading(const char *anchor, const char *text, pap_html *html)
{
    pap_html_open(html, "h2", NULL);
    pap_html_attribute(html, "id", "%s", anchor);
    pap_html_text(html, "%s", text);
    pap_html_close(html);
}

/* Takes the document. */
static void add_part(pap_document *part, pap_html *html)
{
    pap_document_html(part, html);
    pap_document_free(part);
}

static void add_revocations(const pap_study *study, pap_html *html)
{
    for (size_t i = 0; i < study->key_entries.count; i++) {
        const pap_entry *entry = study->key_entries.items[i];
        const char *reason = entry->statement.reason;
        if (entry->statement.kind != PAP_KIND_REVOKE)
            continue;
        pap_html_open(html, "p", "banner wary");
        pap_html_text(html, "A key of one of its people, ");
        pap_html_element(html, "span", "digest", "%s",
                         pap_public_key_text(&entry->statement.key).text);
        pap_html_text(html, ", was revoked on %.10s. What it signed before stays valid.%s%s",
                      entry->time.text, reason ? " Reason given: " : "", reason ? reason : "");
        pap_html_close(html);
    }
}

static void add_banners(pap_public_study *study, pap_html *html)
{
    const pap_study *state = &study->record.study;
    const pap_version *latest = pap_history_latest(study->history);
    const char *until = state->entries.items[0]->statement.until;
    if (state->withdrawal)
        pap_html_element(html, "p", "banner bad", "Withdrawn on %.10s: %s",
                         state->withdrawal->time.text, state->withdrawal->statement.reason);
    if (study->version != latest) {
        pap_html_open(html, "p", "banner wary");
        pap_html_text(html, "This is version %zu of the plan, which was amended. ",
                      study->version->number);
        pap_html_link(html, pap_version_path(study, latest), "See the latest version");
        pap_html_close(html);
    }
    if (!pap_public_study_has(study, study->version->entry, PAP_HOLDS_PLAN))
        pap_html_element(html, "p", "banner wary",
                         "The registry holds only this plan's digest, which fixes it and reveals "
                         "nothing of it.%s%s%s",
                         until ? " Its authors promised to publish it by " : "", until ? until : "",
                         until ? "." : "");
    if (*study->fault.message)
        pap_html_element(html, "p", "banner bad", "Its plan and results cannot be shown: %s.",
                         study->fault.message);
    add_revocations(state, html);
}

static void open_fact(const char *term, pap_html *html)
{
    pap_html_element(html, "dt", NULL, "%s", term);
    pap_html_open(html, "dd", NULL);
}

static void add_facts(pap_public_study *study, pap_html *html)
{
    const pap_history *history = study->history;
    const pap_study_summary summary = pap_study_summary_of(history->study);
    pap_html_open(html, "dl", NULL);
    pap_html_element(html, "dt", NULL, "Study");
    pap_html_element(html, "dd", "digest", "%s", study->id.text);
    open_fact("Registered", html);
    pap_html_text(html, "%.10s at %.5s UTC", summary.time, summary.time + sizeof "2027-01-31");
    pap_html_close(html);
    open_fact("Stage", html);
    pap_web_marks(&summary, html);
    pap_html_close(html);
    open_fact("This page", html);
    pap_html_text(html, "The plan's %s, logged on %.10s",
                  pap_version_words(&study->arena, history, study->version),
                  study->version->entry->time.text);
    pap_html_close(html);
    open_fact("Documents", html);
    pap_web_document_links(study, study->version, html);
    pap_html_close(html);
    pap_html_close(html);

    pap_html_open(html, "nav", NULL);
    pap_html_link(html, "#results", "Results");
    if (history->version_count > 1)
        pap_html_link(html, "#amendments", "Versions");
    pap_html_link(html, "#timeline", "Timeline");
    pap_html_link(html, "#cite", "How to cite");
    pap_html_close(html);
}

static void add_plan(pap_public_study *study, pap_html *html)
{
    const pap_plan *plan = study->version->plan;
    pap_document part = {0};
    pap_plan_about(plan, &part);
    pap_document_add(&part, PAP_SECTION, "The plan");
    pap_plan_summarise(
        plan, pap_positions_of(&part.arena, study->history, plan, study->version->number, NULL),
        &part);
    pap_document_add(&part, PAP_FOLD, "Every registered value");
    pap_plan_sections(plan, false, &part);
    pap_document_add(&part, PAP_FOLD_END, "%s", "");
    add_part(&part, html);
}

/* Why the page lacks a file. */
static const char *absence(const pap_public_study *study, const pap_entry *entry, pap_holding holds)
{
    return pap_public_study_has(study, entry, holds) ? "is public, but cannot be shown on this page"
                                                     : "has not been published";
}

/* What the amendment did to the hypotheses' standing; or, if that cannot be seen, when it came. */
static void add_consequences(pap_public_study *study, const pap_version *version, pap_html *html)
{
    const pap_milestone milestone = pap_milestone_before(study->history, version->entry);
    const bool seen = version->plan && version[-1].plan;
    const pap_names lowered =
        seen ? pap_standings_lowered(&study->arena, study->history, version) : (pap_names){0};
    pap_html_open(html, "p", NULL);
    if (milestone == PAP_AFTER_DRAW)
        pap_html_element(html, "span", "badge", "after treatment was drawn");
    else if (!seen && milestone != PAP_AFTER_NOTHING)
        pap_html_element(html, "span", "badge wary", "after some data were logged");
    else if (seen && !lowered.count)
        pap_html_text(html, "It lowered no hypothesis's standing.");
    for (size_t i = 0; i < lowered.count; i++) {
        pap_html_text(html, " ");
        pap_html_element(html, "span", "badge wary", "%s", lowered.items[i]);
    }
    pap_html_close(html);
}

static void add_version(pap_public_study *study, const pap_version *version, pap_html *html)
{
    pap_html_open(html, "h3", NULL);
    pap_html_link(html, pap_version_path(study, version),
                  pap_arena_printf(&study->arena, "Version %zu", version->number));
    pap_html_text(html, ", of %.10s", version->entry->time.text);
    pap_html_close(html);
    pap_html_open(html, "p", NULL);
    pap_html_text(html, "Documents: ");
    pap_web_document_links(study, version, html);
    pap_html_close(html);
    if (version->number == 1)
        return;
    pap_html_element(html, "p", NULL, "Reason given: %s", version->entry->statement.reason);
    add_consequences(study, version, html);
    const pap_version *lacking = !version->plan ? version : !version[-1].plan ? version - 1 : NULL;
    if (lacking)
        pap_html_element(html, "p", "muted", "Version %zu %s.", lacking->number,
                         absence(study, lacking->entry, PAP_HOLDS_PLAN));
    else
        pap_web_side_by_side(version - 1, version, html);
}

static void add_result(pap_public_study *study, const pap_logged_result *logged, pap_html *html)
{
    const pap_data *data = logged->data;
    pap_document part = {0};
    const bool latest = logged == &study->history->results[study->history->result_count - 1];
    pap_document_add(
        &part, latest ? PAP_SUBSECTION : PAP_FOLD,
        "%s %" PRIu64 ": version %zu of the plan, on %s%s%s", latest ? "Entry" : "Earlier, entry",
        logged->entry->index, logged->version->number,
        data->number > 1 ? pap_arena_printf(&study->arena, "version %zu of ", data->number) : "",
        data->dataset ? "the dataset " : "the data", data->dataset ? data->dataset : "");
    pap_result *result =
        logged->json ? pap_result_from_json(logged->version->plan, logged->json) : NULL;
    if (result)
        pap_result_describe(result, pap_logged_positions(&part.arena, study->history, logged),
                            &part);
    else
        pap_document_add(&part, PAP_PARAGRAPH, "This result %s.",
                         absence(study, logged->entry, PAP_HOLDS_RESULT));
    if (!latest)
        pap_document_add(&part, PAP_FOLD_END, "%s", "");
    add_part(&part, html);
    pap_result_free(result);
}

static void add_results(pap_public_study *study, pap_html *html)
{
    const pap_history *history = study->history;
    add_heading("results", "Results", html);
    pap_html_element(html, "p", "muted", "%s",
                     history->result_count
                         ? "Results are as their authors logged them. The registry has no data, "
                           "so only pap verify can check them."
                         : "No result has been logged.");
    for (size_t i = history->result_count; i-- > 0;)
        add_result(study, &history->results[i], html);
}

static void add_record(pap_public_study *study, pap_html *html)
{
    add_heading("cite", "How to cite", html);
    pap_web_citation(study, html);
    pap_html_open(html, "nav", NULL);
    pap_html_link(html,
                  pap_arena_printf(&study->arena, "%s/datacite.json",
                                   pap_version_path(study, study->version)),
                  "This version as DataCite JSON");
    pap_html_link(html, pap_arena_printf(&study->arena, "/" PAP_PATH_STUDIES "/%s", study->id.text),
                  "The signed entries, with their proofs");
    pap_html_close(html);
}

void pap_web_study(pap_public_study *study, pap_page *page)
{
    const pap_history *history = study->history;
    pap_html html = {0};
    pap_web_begin(study->request, pap_public_study_title(study), &html);
    add_banners(study, &html);
    add_facts(study, &html);
    if (study->version->plan)
        add_plan(study, &html);
    add_results(study, &html);
    if (history->version_count > 1)
        add_heading("amendments", "Versions", &html);
    for (size_t i = 0; history->version_count > 1 && i < history->version_count; i++)
        add_version(study, &history->versions[i], &html);
    pap_document timeline = {0};
    pap_document_add(&timeline, PAP_SECTION, "Timeline")->anchor = "timeline";
    pap_record_timeline(history, false, &timeline);
    add_part(&timeline, &html);
    add_record(study, &html);
    pap_web_end(&html, page);
}
