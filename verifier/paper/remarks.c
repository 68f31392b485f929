/* What the check `claims` says of a paper, beyond the numbers that it compares. */
#include "verifier/claims/paper.h"

#include <string.h>

#include "verifier/paper/typed.h"

/* `Table 2, row "Cash grant", column "Savings"`, or the place and a sentence's words. */
static const char *place_of(pap_arena *arena, const pap_match *match)
{
    const pap_printed_result *printed = match->printed;
    if (!printed->table)
        return pap_arena_printf(arena, "%s, \"%s\"", printed->location, printed->row);
    return pap_arena_printf(arena, "%s, row \"%s\"%s%s%s", printed->location, printed->row,
                            *printed->column ? ", column \"" : "", printed->column,
                            *printed->column ? "\"" : "");
}

static const char *first_number(const pap_match *match)
{
    const pap_printed *numbers = match->printed->own.numbers;
    return match->estimate                     ? match->estimate
           : numbers[PAP_CLAIM_STATISTIC].text ? numbers[PAP_CLAIM_STATISTIC].text
           : numbers[PAP_CLAIM_P].text         ? numbers[PAP_CLAIM_P].text
                                               : numbers[PAP_CLAIM_ADJUSTED_P].text;
}

/* The numbers of one that refutes are compared as claims, so only a swap needs more words. */
static void say_difference(pap_verification *verification, const pap_match *match, pap_check *check)
{
    pap_arena *arena = verification->arena;
    const pap_result *result = verification->verdict->result;
    const pap_hypothesis *h = pap_plan_hypothesis(result->plan, match->id);
    const pap_finding *finding = h ? &result->findings[h - result->plan->hypotheses] : NULL;
    const char *scan =
        match->printed->recognised ? " It may be misread: look at the page itself." : "";
    if (match->difference == PAP_DIFFERS_BY_SWAP)
        pap_reason_say(verification, check, match->refutes ? PAP_CHECK_FAIL : PAP_CHECK_UNPROVEN,
                       "Ask the authors to check which numbers stand under which label.",
                       "%s is labelled as \"%s\", but has the numbers of \"%s\".%s",
                       place_of(arena, match), match->id, match->numbers_of, scan);
    else if (match->difference == PAP_DIFFERS_BY_OPPOSITE)
        pap_reason_say(verification, check, PAP_CHECK_UNPROVEN,
                       "Ask the authors which group the result is about.",
                       "%s has the numbers of \"%s\", but names the opposite group.",
                       place_of(arena, match), match->id);
    else if (!match->refutes)
        pap_reason_say(
            verification, check, PAP_CHECK_UNPROVEN,
            "Look at that place. If it is that hypothesis, ask the authors why it differs; "
            "if not, ask them to report the hypothesis, and to call this exploratory.",
            "%s prints %s and seems to be \"%s\", for which the plan gives %s.%s",
            place_of(arena, match), first_number(match), match->id,
            finding && finding->status == PAP_REPORTED ? pap_finding_words(arena, finding)
                                                       : "nothing that pap can check",
            scan);
}

/* Once for each table, or each place in the text. */
static void say_unplanned(pap_verification *verification, const pap_matching *matching,
                          pap_check *check)
{
    const pap_match *const end = matching->matches + matching->results.count;
    pap_names said = {0};
    for (const pap_match *first = matching->matches; first < end; first++) {
        const char *place = first->printed->location;
        if (first->status != PAP_UNPLANNED || first->excused || pap_names_has(&said, place))
            continue;
        size_t count = 0;
        for (const pap_match *m = first; m < end; m++)
            count += m->status == PAP_UNPLANNED && !m->excused &&
                     strcmp(m->printed->location, place) == 0;
        pap_names_add(verification->arena, &said, place);
        pap_reason_say(
            verification, check, PAP_CHECK_UNPROVEN,
            "Ask the authors to call such results exploratory in the paper; or to give "
            "their place in the claims, with yes under `exploratory` or `other`.",
            "%s prints %s, which is not a planned result and is not called exploratory%s.",
            place_of(verification->arena, first), first_number(first),
            count > 1 ? pap_arena_printf(verification->arena, "; %s has %zu more", place, count - 1)
                      : "");
    }
}

static void say_unprinted(pap_verification *verification, const pap_matching *matching,
                          const pap_claims *typed, pap_check *check)
{
    const pap_presence *presence = pap_typed_presence(verification->arena, typed, matching);
    bool wholly_read = !matching->paper->unread.count;
    pap_names loose = {0};
    for (size_t i = 0; i < matching->results.count; i++)
        wholly_read = wholly_read && !matching->results.items[i].recognised;
    for (size_t i = 0; i < typed->count; i++) {
        const pap_claim *row = &typed->rows[i];
        if (presence[i] == PAP_PRINTED_SOMEWHERE)
            pap_names_add(verification->arena, &loose, row->id);
        else if (presence[i] != PAP_PRINTED_AS_RESULT)
            pap_reason_say(
                verification, check,
                wholly_read && !presence[i] ? PAP_CHECK_FAIL : PAP_CHECK_UNPROVEN,
                "Ask the authors where the paper reports it. If that is an appendix, add it "
                "with --paper.",
                "%s gives %s for \"%s\", which %s.", pap_claim_place(verification, row),
                row->numbers[PAP_CLAIM_ESTIMATE].text, row->id,
                presence[i]   ? "the paper prints too coarsely to tell, if at all"
                : wholly_read ? "the paper does not print"
                              : "is not in what was read of the paper");
    }
    pap_note_of(verification, check,
                "In the claims, and printed in the paper, but not as a result that pap could read",
                loose);
}

static void say_notes(pap_verification *verification, const pap_matching *matching,
                      pap_check *check)
{
    pap_arena *arena = verification->arena;
    pap_names unnamed = {0}, excused = {0};
    size_t asides = 0;
    for (const pap_match *m = matching->matches; m < matching->matches + matching->results.count;
         m++) {
        asides += m->status == PAP_ASIDE;
        if (m->unnamed)
            pap_names_add(arena, &unnamed,
                          pap_arena_printf(arena, "%s (%s)", m->id, m->printed->location));
        if (m->excused && m->printed->caveat)
            pap_names_add(arena, &excused, m->printed->location);
    }
    pap_note_of(verification, check,
                "Found by their numbers, under labels that do not name them, so check the labels",
                unnamed);
    pap_note_of(verification, check, "Called exploratory in the paper, and not checked", excused);
    pap_note_of(verification, check,
                "Not planned, and accounted for only in the claims, so a reader is not told",
                matching->excused_by_claims);
    if (asides)
        pap_check_say(
            check, PAP_CHECK_NOTE,
            "%zu of the paper's results are means, controls or descriptions of the sample, "
            "and were not checked.",
            asides);
    if (matching->lone_ps)
        pap_check_say(
            check, PAP_CHECK_NOTE,
            "%zu of its p-values stand with no estimate or statistic, and were not checked.",
            matching->lone_ps);
    pap_check_say(check, matching->paper->figures ? PAP_CHECK_NOTE : PAP_CHECK_PASS,
                  "Figures are not read%s.",
                  matching->paper->figures
                      ? pap_arena_printf(arena, ", and the paper has %zu", matching->paper->figures)
                      : "");
}

void pap_judge_paper(pap_verification *verification, pap_check *check)
{
    const pap_matching *matching = verification->verdict->paper;
    for (const pap_match *m = matching->matches; m < matching->matches + matching->results.count;
         m++)
        if (m->status == PAP_DIFFERS)
            say_difference(verification, m, check);
    say_unplanned(verification, matching, check);
    if (verification->typed)
        say_unprinted(verification, matching, verification->typed, check);
    pap_say_of(
        verification, check, PAP_CHECK_UNPROVEN,
        "Ask the authors for the manuscript as Word or LaTeX, or as a PDF whose tables are text.",
        "Not read, and may hold results", matching->paper->unread);
    say_notes(verification, matching, check);
}
