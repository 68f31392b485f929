#include "report/verdict/verdict.h"

#include <ctype.h>
#include <string.h>

#include "base/version.h"
#include "report/plan/plan_page.h"
#include "report/results/results.h"
#include "report/study/record.h"
#include "report/verdict/checks.h"
#include "report/verdict/claims.h"
#include "report/verdict/paper.h"

static void add_banner(const pap_verdict *verdict, pap_document *document)
{
    pap_element *banner = pap_document_add(document, PAP_BANNER, "%s", verdict->headline);
    banner->lead = pap_arena_printf(&document->arena, "%s.", verdict->heading);
    banner->shade = verdict->status == PAP_OK        ? PAP_SHADE_GOOD
                    : verdict->status == PAP_REFUTED ? PAP_SHADE_BAD
                                                     : PAP_SHADE_WARY;
}

/* A question that several reasons in a row share is asked once, after the last. */
static void add_reasons(const pap_verdict *verdict, pap_document *document)
{
    enum { ALWAYS_SHOWN = 8 };
    const size_t count = verdict->reason_count;
    const bool folds = count > ALWAYS_SHOWN + 2;
    if (count)
        pap_document_add(document, PAP_SECTION, "Why, and what to ask");
    for (size_t i = 0; i < count; i++) {
        const pap_reason *reason = &verdict->reasons[i];
        const bool last = i + 1 == count || (folds && i + 1 == ALWAYS_SHOWN);
        if (folds && i == ALWAYS_SHOWN)
            pap_document_add(document, PAP_FOLD, "There are %zu more reasons.", count - i);
        pap_element *item = pap_document_add(document, PAP_ITEM, "%s", reason->sentence);
        item->aside = last || strcmp(reason->ask, reason[1].ask) != 0 ? reason->ask : NULL;
        item->link = reason->comparison ? "#claims"
                                        : pap_arena_printf(&document->arena, "#check-%s",
                                                           verdict->checks[reason->check].id);
        item->link_text = "Details";
    }
    if (folds)
        pap_document_add(document, PAP_FOLD_END, "%s", "");
}

static void add_evidence(const pap_verdict *verdict, pap_document *document)
{
    if (!verdict->result)
        return;
    pap_document_add(document, PAP_SECTION, "Evidence that the plan came first");
    pap_document_add(document, PAP_PARAGRAPH, "%s %s", pap_evidence_meanings[verdict->evidence],
                     verdict->vouched
                         ? "That the registrar is not the researcher is your word, by trusting it."
                         : "Stronger evidence needs --trust, your word that the registrar is not "
                           "the researcher.");
    pap_document_items(document, &verdict->evidence_notes, PAP_SHADE_PLAIN);
}

/* On the terminal, `worst` spares the sentences that were given as reasons. */
static void add_checks(const pap_verdict *verdict, pap_grade worst, pap_document *document)
{
    pap_buffer passed = {0};
    size_t passes = 0;
    pap_document_add(document, PAP_SECTION, "Checks and notes");
    for (pap_grade grade = PAP_CHECK_FAIL; grade > PAP_CHECK_PASS; grade--)
        for (size_t i = 0; i < verdict->check_count; i++)
            if (verdict->checks[i].grade == grade)
                pap_check_describe(&verdict->checks[i], pap_check_titles[i], worst, document);
    for (size_t i = 0; i < verdict->check_count; i++)
        if (verdict->checks[i].grade == PAP_CHECK_PASS) {
            pap_buffer_item(&passed, ", ", "%c%s", tolower(*pap_check_titles[i]),
                            pap_check_titles[i] + 1);
            passes++;
        }
    if (!passes)
        return;
    pap_document_add(document, PAP_FOLD, "%zu check%s: %s.", passes,
                     passes == 1 ? " passes" : "s pass", passed.data);
    pap_buffer_free(&passed);
    for (size_t i = 0; i < verdict->check_count; i++)
        if (verdict->checks[i].grade == PAP_CHECK_PASS)
            pap_check_describe(&verdict->checks[i], pap_check_titles[i], worst, document);
    pap_document_add(document, PAP_FOLD_END, "%s", "");
}

static void add_limits(const pap_verdict *verdict, pap_document *document)
{
    pap_document_add(document, PAP_SECTION, "Beyond any verdict");
    pap_document_add(
        document, PAP_PARAGRAPH,
        "pap cannot tell whether %sthe data are genuine and were collected as described, "
        "whether what was checked is all that the paper says, or whether the plan asks "
        "the right question.",
        verdict->evidence == PAP_RANDOMIZED ? "" : "anyone saw the data before the plan, whether ");
}

static void add_findings(const pap_verdict *verdict, bool on_page, pap_document *document)
{
    add_reasons(verdict, document);
    pap_verdict_comparisons(verdict, document);
    pap_verdict_paper(verdict, on_page, document);
    if (verdict->result)
        pap_verdict_standings(verdict, document);
    add_evidence(verdict, document);
}

pap_document pap_verdict_summary(const pap_verdict *verdict)
{
    pap_document document = {0};
    add_banner(verdict, &document);
    if (verdict->plan)
        pap_document_fact(&document, "Study", "%s (plan %s)", verdict->plan->title,
                          pap_version_words(&document.arena, verdict->history, verdict->version));
    add_findings(verdict, false, &document);
    add_checks(verdict, PAP_CHECK_NOTE, &document);
    add_limits(verdict, &document);
    return document;
}

static void add_study(const pap_verdict *verdict, bool anonymous, pap_document *document)
{
    if (verdict->result) {
        pap_document_add(document, PAP_SECTION, "The whole result, as %s",
                         verdict->replayed ? "replayed" : "logged and not replayed");
        if (verdict->omitted.count)
            pap_document_add(
                document, PAP_PARAGRAPH,
                "Its tests count every hypothesis, also those that the paper leaves out: %s. "
                "The paper's decisions are judged without those, under Hypotheses above.",
                pap_names_join(&document->arena, &verdict->omitted));
        pap_document_add(document, PAP_FOLD, "Every estimate, with plots, tests and notes");
        pap_result_describe(verdict->result, NULL, document);
        pap_document_add(document, PAP_FOLD_END, "%s", "");
    }
    pap_document_add(document, PAP_SECTION, "Timeline");
    pap_record_timeline(verdict->history, anonymous, document);
    if (!verdict->plan)
        return;
    pap_document_add(document, PAP_SECTION, "The plan, %s",
                     pap_version_words(&document->arena, verdict->history, verdict->version));
    pap_document_add(document, PAP_FOLD, "Every registered value of the version that was judged");
    if (!anonymous)
        pap_plan_about(verdict->plan, document);
    pap_plan_sections(verdict->plan, anonymous, document);
    pap_document_add(document, PAP_FOLD_END, "%s", "");
}

static void add_footer(const pap_verdict *verdict, const pap_head *head, bool anonymous,
                       pap_document *document)
{
    pap_document_add(
        document, PAP_FOOTER, "Checked by pap %s on %.10s.%s", PAP_VERSION, pap_time_now().text,
        anonymous ? " Names, keys, files, reasons and times are left out for blind review." : "");
    if (!verdict->history || anonymous)
        return;
    pap_document_add(document, PAP_FOOTER, "Study %s", pap_digest_hex(&head->study).text)->code =
        true;
    pap_document_add(document, PAP_FOOTER, "Registry %s, as of %s",
                     pap_verifier_key_text(&head->key).text, head->time.text)
        ->code = true;
}

pap_document pap_verdict_report(const pap_verdict *verdict, const pap_head *head, bool anonymous)
{
    pap_document document = {.title = verdict->plan && !anonymous ? verdict->plan->title
                                                                  : "Verification report"};
    pap_document_add(&document, PAP_TITLE, "%s", document.title);
    add_banner(verdict, &document);
    add_findings(verdict, true, &document);
    add_checks(verdict, PAP_CHECK_FAIL, &document);
    if (verdict->history)
        add_study(verdict, anonymous, &document);
    add_limits(verdict, &document);
    add_footer(verdict, head, anonymous, &document);
    return document;
}
