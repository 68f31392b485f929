#include "report/verdict/verdict.h"

#include "report/digits.h"
#include "report/terminal/checks.h"
#include "report/terminal/print.h"

static const char *with_grade(pap_arena *arena, const pap_verdict *verdict, pap_grade grade)
{
    pap_names ids = {0};
    for (size_t i = 0; i < verdict->check_count; i++)
        if (verdict->checks[i].grade == grade)
            pap_names_add(arena, &ids, verdict->checks[i].id);
    return pap_names_join(arena, &ids);
}

/* What a verified verdict covers. A number that does not pass there is exploratory. */
static const char *coverage(pap_arena *arena, const pap_verdict *verdict)
{
    size_t held = 0;
    for (size_t i = 0; i < verdict->comparison_count; i++)
        held += verdict->comparisons[i].grade == PAP_CHECK_PASS;
    if (!held)
        return "The logged result is what the registered plan gives on this data. No paper's "
               "numbers were checked.";
    if (held == verdict->comparison_count)
        return "The numbers claimed are those that the registered plan gives on this data.";
    return pap_arena_printf(arena,
                            "Of the %zu numbers claimed, the registered plan gives %zu on this "
                            "data; the rest are exploratory, and were not replayed.",
                            verdict->comparison_count, held);
}

static const char *meaning(pap_arena *arena, const pap_verdict *verdict)
{
    if (verdict->status == PAP_REFUTED)
        return pap_arena_printf(
            arena, "%s See: %s.",
            !verdict->history ? "The study's record does not check out."
            : verdict->checks[PAP_VERIFY_DATA].grade == PAP_CHECK_FAIL
                ? "The data given is not the data that the study logged."
            : verdict->checks[PAP_VERIFY_CLAIMS].grade == PAP_CHECK_FAIL
                ? "The paper reports something that the registered plan does not give."
                : "The study departs from its record.",
            with_grade(arena, verdict, PAP_CHECK_FAIL));
    if (verdict->status == PAP_UNPROVEN)
        return pap_arena_printf(arena,
                                "Nothing was found false, but not everything is shown. See: %s.",
                                with_grade(arena, verdict, PAP_CHECK_UNPROVEN));
    const char *notes = with_grade(arena, verdict, PAP_CHECK_NOTE);
    return pap_arena_printf(arena, "%s%s", coverage(arena, verdict),
                            *notes ? pap_arena_printf(arena, " Read the notes under: %s.", notes)
                                   : "");
}

pap_verdict_words pap_verdict_in_words(pap_arena *arena, const pap_verdict *verdict)
{
    static const char *const words[] = {
        [PAP_OK] = "Verified", [PAP_REFUTED] = "Refuted", [PAP_UNPROVEN] = "Unproven"};
    const char *registrar =
        verdict->vouched ? "That the registrar is not the researcher is your word, by trusting it."
                         : "Stronger evidence needs --trust, your word that the registrar is not "
                           "the researcher.";
    return (pap_verdict_words){
        .word = words[verdict->status],
        .meaning = meaning(arena, verdict),
        .evidence = !verdict->result
                        ? "None, since there is no result to judge."
                        : pap_arena_printf(arena, "%s. %s %s", pap_evidences[verdict->evidence],
                                           pap_evidence_meanings[verdict->evidence], registrar),
        .limits = pap_arena_printf(
            arena,
            "%s the data is genuine and its outcomes were built as described; that the claims "
            "are all that the paper says; or that the plan asks the right question.",
            verdict->evidence == PAP_RANDOMIZED
                ? "That"
                : "That nobody saw the data before the plan; that")};
}

pap_grid pap_standings_grid(const pap_verdict *verdict)
{
    pap_grid grid = {.align = "lrrrllll"};
    pap_grid_cells(&grid, "hypothesis", "estimate", "se", "p", "tests", "standing", "evidence",
                   "paper", NULL);
    for (size_t i = 0; i < verdict->plan->hypothesis_count; i++) {
        const pap_finding *f = &verdict->result->findings[i];
        const char *id = verdict->plan->hypotheses[i].id;
        const bool reported = f->status == PAP_REPORTED;
        const bool rejected = pap_ruling_on(verdict->plan, verdict->result->decisions, i).rejected;
        pap_grid_cells(&grid, id,
                       reported ? pap_digits(f->estimate, f->se).text
                                : pap_finding_statuses[f->status],
                       pap_digits(f->se, f->se).text, pap_digits_p(f->p).text,
                       !reported  ? ""
                       : rejected ? "rejected"
                                  : "not rejected",
                       pap_standings[verdict->standings[i]], pap_evidences[verdict->evidences[i]],
                       pap_names_has(&verdict->omitted, id) ? "omits it" : "", NULL);
    }
    return grid;
}

void pap_verdict_print(const pap_verdict *verdict)
{
    static const pap_tone tones[] = {
        [PAP_OK] = PAP_TONE_GOOD, [PAP_REFUTED] = PAP_TONE_BAD, [PAP_UNPROVEN] = PAP_TONE_WARY};
    pap_arena arena = {0};
    const pap_verdict_words words = pap_verdict_in_words(&arena, verdict);
    if (verdict->plan) {
        pap_print_toned(PAP_TONE_BOLD, verdict->plan->title);
        pap_print("\n\n");
    }
    if (verdict->plan && verdict->result) {
        pap_grid grid = pap_standings_grid(verdict);
        pap_grid_print(&grid);
        pap_print("\n");
    }
    pap_checks_print(verdict->checks, verdict->check_count);
    const char *word = pap_arena_printf(&arena, "%s.", words.word);
    pap_print("\n");
    pap_print_toned(tones[verdict->status], word);
    pap_print_folded_after(pap_text_width(word), " ", words.meaning);
    if (verdict->status != PAP_REFUTED) {
        pap_print_folded("Evidence: ", "%s", words.evidence);
        pap_print_folded("Not proved: ", "%s", words.limits);
    }
    pap_arena_free(&arena);
}
