/* The verdict in a few sentences, for an editor who reads nothing else. */
#include "verifier/verification.h"

#include "mechanism/rules/looks.h"

/* What it means that a check fails, and that it is unproven. */
static const struct {
    const char *fails, *unproven;
} summaries[PAP_VERIFY_CHECKS] = {
    [PAP_RECORD_TRUST] = {"the record is not from the registry that it names",
                          "the registry is not one that you trust"},
    [PAP_RECORD_LOG] = {"the study's record does not check out", "the log could not be checked"},
    [PAP_RECORD_SIGNATURES] = {"a signature does not hold", "the signatures could not be checked"},
    [PAP_RECORD_COMPLETE] = {"the record is not whole", "the registry holds more than was shown"},
    [PAP_VERIFY_ORDER] = {"the study departs from its record",
                          "choices were made after data was logged"},
    [PAP_VERIFY_DATA] = {"the data given is not the data that the study logged", "data is lacking"},
    [PAP_VERIFY_ASSIGNMENT] = {"treatment does not follow the design",
                               "the sample, or who is in each arm, could explain the result"},
    [PAP_VERIFY_REPLAY] = {"the plan does not give the logged result",
                           "the logged result could not be reproduced"},
    [PAP_VERIFY_UNBIASED] = {"outcomes leak into their own adjustment",
                             "bias could explain a finding"},
    [PAP_VERIFY_SIZE] = {"a test does not hold its level",
                         "a finding could be chance more often than its level says"},
    [PAP_VERIFY_CLAIMS] = {"the paper reports something that the registered plan does not give",
                           "the paper claims more, or reports less, than can be verified"},
    [PAP_VERIFY_POLICY] = {"the journal's policy is not met", "the journal's policy is not met"}};

#define add(text, ...) pap_buffer_item(text, " ", __VA_ARGS__)

static void add_coverage(const pap_verdict *verdict, pap_buffer *text)
{
    size_t held = 0;
    for (size_t i = 0; i < verdict->comparison_count; i++)
        held += verdict->comparisons[i].grade == PAP_CHECK_PASS;
    if (!held)
        add(text, "The logged result replays from the registered plan and the data.");
    else if (held == verdict->comparison_count)
        add(text, "The numbers claimed are those that the registered plan gives on this data.");
    else
        add(text,
            "Of the %zu numbers claimed, the registered plan gives %zu on this data; the rest are "
            "exploratory, and were not replayed.",
            verdict->comparison_count, held);
}

static bool is_misprint(const pap_reason *reason)
{
    return reason->comparison && reason->comparison->last_digit;
}

/* Sums up the checks behind the reasons of one grade, from `first` on. */
static const char *summary(pap_verdict *verdict, const pap_reason *first, pap_grade grade)
{
    pap_names phrases = {0};
    for (const pap_reason *r = first; r < verdict->reasons + verdict->reason_count; r++)
        if (r->grade == grade && !is_misprint(r))
            pap_names_add(&verdict->arena, &phrases,
                          grade == PAP_CHECK_FAIL ? summaries[r->check].fails
                                                  : summaries[r->check].unproven);
    const char *joined = NULL;
    for (size_t i = 0; i < phrases.count; i++)
        joined = joined ? pap_arena_printf(&verdict->arena, "%s; and %s", joined, phrases.items[i])
                        : phrases.items[i];
    return joined;
}

static void add_reasons(pap_verdict *verdict, pap_buffer *text)
{
    const pap_reason *first = verdict->reasons;
    if (verdict->history && verdict->history->study->withdrawal)
        add(text, "%s", first++->sentence);
    const char *failed = summary(verdict, first, PAP_CHECK_FAIL);
    const char *unproven = summary(verdict, first, PAP_CHECK_UNPROVEN);
    size_t misprints = 0;
    for (size_t i = 0; i < verdict->reason_count; i++)
        misprints += is_misprint(&verdict->reasons[i]);
    if (failed)
        add(text, "%c%s.", *failed - 'a' + 'A', failed + 1);
    else if (verdict->history && !verdict->logged)
        add(text, "The study has logged no result yet.");
    else if (unproven && (misprints || text->size))
        add(text, "%c%s.", *unproven - 'a' + 'A', unproven + 1);
    else if (unproven)
        add(text, "Nothing was found false, but %s.", unproven);
    if (misprints && !failed) {
        verdict->heading = "Needs corrections";
        add(text,
            "The paper needs corrections: %zu number%s off by one in the last digit, which changes "
            "no sign, star or decision.",
            misprints, misprints == 1 ? " is" : "s are");
    }
}

static void add_ids(pap_verdict *verdict, const char *what, const pap_names *ids, pap_buffer *text)
{
    if (ids->count)
        add(text, "%s: %s.", what, pap_some_words(&verdict->arena, ids));
}

/* Even losses can hide a sample that ended on a lucky p, so large ones are for all to see. */
static void add_losses(const pap_verification *verification, pap_buffer *text)
{
    pap_verdict *verdict = verification->verdict;
    pap_names ids = {0};
    for (size_t i = 0; i < verdict->plan->hypothesis_count; i++)
        if (pap_is_claimed(verdict, i) && verification->shares_lost[i] > 0.2 &&
            pap_dataset_information(verdict->plan, verdict->plan->hypotheses[i].dataset) >= 1)
            pap_names_add(&verdict->arena, &ids,
                          pap_arena_printf(&verdict->arena, "%s (%.0f%%)",
                                           verdict->plan->hypotheses[i].id,
                                           100 * verification->shares_lost[i]));
    add_ids(verdict, "Findings that lost more than a fifth of their units", &ids, text);
}

static void add_unnamed(pap_verdict *verdict, pap_buffer *text)
{
    pap_names ids = {0};
    for (size_t i = 0; verdict->paper && i < verdict->paper->results.count; i++)
        if (verdict->paper->matches[i].unnamed)
            pap_names_add(&verdict->arena, &ids, verdict->paper->matches[i].id);
    add_ids(verdict, "Known by their numbers alone, so check how the paper labels them", &ids,
            text);
}

static void add_gaps(const pap_verification *verification, pap_buffer *text)
{
    pap_verdict *verdict = verification->verdict;
    pap_names unmeasured = {0};
    for (size_t i = 0; i < verdict->plan->hypothesis_count; i++)
        if (verdict->plan->hypotheses[i].primary &&
            verdict->result->findings[i].status == PAP_UNREPORTED &&
            !pap_names_has(&verdict->omitted_primaries, verdict->plan->hypotheses[i].id))
            pap_names_add(&verdict->arena, &unmeasured, verdict->plan->hypotheses[i].id);
    if (!verdict->replayed)
        add(text, "Nothing was replayed.");
    if (!verification->request->claims)
        add(text, "No paper was checked.");
    const size_t excused = verdict->paper ? verdict->paper->excused_by_claims.count : 0;
    if (excused)
        add(text,
            "%zu of the paper's tables or passages %s results that were not planned, as only the "
            "claims say.",
            excused, excused == 1 ? "has" : "have");
    if (verdict->status == PAP_OK)
        add_unnamed(verdict, text);
    add_ids(verdict, "Primary, and left out of the paper", &verdict->omitted_primaries, text);
    add_ids(verdict, "Primary, with no outcome in the data", &unmeasured, text);
    add_losses(verification, text);
    if (verdict->status == PAP_OK)
        add_ids(verdict, "Shown as significant, though no registered test rejects them",
                &verification->unrejected, text);
}

void pap_headline_write(const pap_verification *verification)
{
    static const char *const headings[] = {
        [PAP_OK] = "Verified", [PAP_REFUTED] = "Refuted", [PAP_UNPROVEN] = "Unproven"};
    const pap_verify_request *request = verification->request;
    pap_verdict *verdict = verification->verdict;
    pap_buffer text = {0};
    verdict->heading = headings[verdict->status];
    if (verdict->status == PAP_OK)
        add_coverage(verdict, &text);
    else
        add_reasons(verdict, &text);
    if (verdict->result)
        add_gaps(verification, &text);
    const bool asked =
        request->registry &&
        pap_verifier_key_equal(pap_client_key(request->registry), &request->record->head.key);
    if (verdict->history && !asked && request->anonymous)
        add(&text, "Later entries than the bundle's were not looked for.");
    else if (verdict->history && !asked)
        add(&text, "The bundle dates from %.10s; later entries were not looked for.",
            request->record->head.time.text);
    verdict->headline = pap_arena_printf(&verdict->arena, "%s", pap_buffer_text(&text));
    pap_buffer_free(&text);
}
