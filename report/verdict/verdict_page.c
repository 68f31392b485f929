/* A verdict as one self-contained page. */
#include "report/verdict/verdict.h"

#include <string.h>

#include "base/version.h"
#include "report/html/page.h"
#include "report/markup.h"
#include "report/plan/plan_page.h"
#include "report/results/results.h"
#include "report/verdict/timeline.h"

static const char *const badges[] = {[PAP_CHECK_PASS] = "badge good",
                                     [PAP_CHECK_NOTE] = "badge",
                                     [PAP_CHECK_UNPROVEN] = "badge wary",
                                     [PAP_CHECK_FAIL] = "badge bad"};

static void add_badge_cell(pap_grade grade, const char *text, pap_html *html)
{
    pap_html_open(html, "td", NULL);
    pap_html_element(html, "span", badges[grade], "%s", text);
    pap_html_close(html);
}

static void add_opening(pap_arena *arena, const pap_verdict *verdict, pap_html *html)
{
    static const char *const banners[] = {
        [PAP_OK] = "banner good", [PAP_REFUTED] = "banner bad", [PAP_UNPROVEN] = "banner wary"};
    const pap_verdict_words words = pap_verdict_in_words(arena, verdict);
    pap_html_open(html, "p", banners[verdict->status]);
    pap_html_element(html, "strong", NULL, "%s.", words.word);
    pap_html_text(html, " %s", words.meaning);
    pap_html_close(html);
    pap_html_open(html, "dl", NULL);
    pap_html_fact(html, "Not proved", "%s", words.limits);
    pap_html_fact(html, "Evidence", "%s", words.evidence);
    pap_html_close(html);
}

static void add_comparisons(const pap_verdict *verdict, pap_html *html)
{
    static const char *const words[] = {[PAP_CHECK_PASS] = "holds",
                                        [PAP_CHECK_NOTE] = "not checked",
                                        [PAP_CHECK_UNPROVEN] = "cannot be checked",
                                        [PAP_CHECK_FAIL] = "does not hold"};
    pap_html_element(html, "h2", NULL, "Planned against reported");
    if (!verdict->comparison_count) {
        pap_html_element(html, "p", NULL, "No claims were given, so no paper was checked.");
        return;
    }
    pap_html_table(html, "Claim", "Of", ">Reported", ">Planned", "Check", NULL);
    for (size_t i = 0; i < verdict->comparison_count; i++) {
        const pap_comparison *c = &verdict->comparisons[i];
        pap_html_open(html, "tr", NULL);
        pap_html_open(html, "td", NULL);
        if (!i || c[-1].claim != c->claim) {
            pap_html_text(html, "%s ", c->claim->id);
            if (c->claim->location)
                pap_html_element(html, "span", "muted", "%s", c->claim->location);
        }
        pap_html_close(html);
        pap_html_element(html, "td", NULL, "%s", c->field);
        pap_html_element(html, "td", "number", "%s", c->printed);
        pap_html_element(html, "td", "number", "%s", c->planned);
        add_badge_cell(c->grade, words[c->grade], html);
        pap_html_close(html);
    }
    pap_html_table_end(html);
}

static void add_result(pap_arena *arena, const pap_verdict *verdict, pap_html *html)
{
    add_comparisons(verdict, html);
    pap_html_element(html, "h2", NULL, "The result, as %s",
                     verdict->replayed ? "replayed" : "logged and not replayed");
    pap_result_html(verdict->result, html);
    pap_html_element(html, "h2", NULL, "Standing and omissions");
    pap_grid grid = pap_standings_grid(verdict);
    pap_grid_html(&grid, html);
    if (verdict->omitted.count)
        pap_html_element(html, "p", NULL, "Registered but left out of the paper: %s.",
                         pap_names_join(arena, &verdict->omitted));
}

/* The record's own checks name the registry, keys and sibling studies. */
static const char *without_names(pap_arena *arena, size_t check, const pap_verdict *verdict,
                                 const pap_head *head)
{
    static const char *const subjects[PAP_RECORD_CHECKS] = {
        "Whether the verifier brought the registrar's key.",
        "Whether the log's proofs and the files' hashes hold.",
        "Whether each entry is signed by a key entitled to it.",
        "Whether the record holds every entry of the study."};
    if (check != PAP_RECORD_COMPLETE || !verdict->history)
        return subjects[check];
    return pap_arena_printf(arena, "%s\nIts authors have %s%zu other studies in the registry.%s",
                            subjects[check], head->more_siblings ? "more than " : "",
                            head->sibling_count,
                            verdict->history->study->withdrawal ? "\nIt was withdrawn." : "");
}

static void add_checks(pap_arena *arena, const pap_verdict *verdict, const pap_head *head,
                       bool anonymous, pap_html *html)
{
    pap_html_element(html, "h2", NULL, "Checks and notes");
    pap_html_table(html, "Check", "Status", "Detail", NULL);
    for (size_t i = 0; i < verdict->check_count; i++) {
        const pap_check *check = &verdict->checks[i];
        const char *line = anonymous && i < PAP_RECORD_CHECKS
                               ? without_names(arena, i, verdict, head)
                               : pap_buffer_text(&check->detail);
        pap_html_open(html, "tr", NULL);
        pap_html_element(html, "td", NULL, "%s", check->id);
        add_badge_cell(check->grade, pap_grades[check->grade], html);
        pap_html_open(html, "td", NULL);
        for (size_t length; *line; line += length + (line[length] != '\0')) {
            length = strcspn(line, "\n");
            pap_html_element(html, "div", "prose", "%.*s", (int)length, line);
        }
        pap_html_close(html);
        pap_html_close(html);
    }
    pap_html_table_end(html);
}

static void add_footer(const pap_verdict *verdict, const pap_head *head, bool anonymous,
                       pap_html *html)
{
    pap_html_open(html, "footer", NULL);
    pap_html_element(
        html, "div", NULL, "Checked by pap %s on %.10s.%s", PAP_VERSION, pap_time_now().text,
        anonymous ? " Names, keys, reasons and times are left out for blind review." : "");
    if (verdict->history && !anonymous) {
        pap_html_element(html, "div", "digest", "Study %s", pap_digest_hex(&head->study).text);
        pap_html_element(html, "div", "digest", "Registry %s, as of %s",
                         pap_verifier_key_text(&head->key).text, head->time.text);
    }
    pap_html_close(html);
}

void pap_verdict_page(const pap_verdict *verdict, const pap_head *head, bool anonymous,
                      pap_html *html)
{
    pap_arena arena = {0};
    const char *title = verdict->plan && !anonymous ? verdict->plan->title : "Verification report";
    pap_page_begin(html, title);
    pap_html_element(html, "h1", NULL, "%s", title);
    add_opening(&arena, verdict, html);
    if (verdict->result)
        add_result(&arena, verdict, html);
    if (verdict->history) {
        pap_html_element(html, "h2", NULL, "Timeline");
        pap_timeline_html(verdict->history, anonymous, html);
    }
    add_checks(&arena, verdict, head, anonymous, html);
    if (verdict->plan)
        pap_plan_html(verdict->plan, anonymous, html);
    add_footer(verdict, head, anonymous, html);
    pap_page_end(html);
    pap_arena_free(&arena);
}
