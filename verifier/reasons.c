/* The reasons for a verdict: each sentence of a check that fails or is unproven, with what to ask.
 */
#include "verifier/verification.h"

#include <string.h>

/* For a sentence that comes with no question of its own. */
static const char *const usual_asks[PAP_VERIFY_CHECKS] = {
    [PAP_RECORD_TRUST] = ("Get the registry's key from its registrar, not from the authors, and "
                          "give it with --trust."),
    [PAP_RECORD_LOG] = "Ask the authors for a fresh bundle, from `pap export`.",
    [PAP_RECORD_SIGNATURES] = "Ask the authors for a fresh bundle, from `pap export`.",
    [PAP_RECORD_COMPLETE] = "Ask the authors for a fresh bundle, from `pap export`.",
    [PAP_VERIFY_ORDER] = "Ask the authors what they knew when they made the change.",
    [PAP_VERIFY_DATA] = "Ask the authors for each data file that they gave to `pap run`.",
    [PAP_VERIFY_ASSIGNMENT] = "Ask the authors how treatment was assigned, and who was left out.",
    [PAP_VERIFY_REPLAY] = "Ask the authors how the logged result was computed.",
    [PAP_VERIFY_UNBIASED] = "Ask the authors for the finding without the adjustment.",
    [PAP_VERIFY_SIZE] = "Ask the authors to report the finding as not significant.",
    [PAP_VERIFY_CLAIMS] =
        "Ask the authors to print what the plan gives, or to call it exploratory.",
    [PAP_VERIFY_POLICY] = "Decide whether the journal makes an exception."};

pap_reason *pap_reason_say(pap_verification *verification, pap_check *check, pap_grade grade,
                           const char *ask, const char *format, ...)
{
    pap_buffer text = {0};
    va_list args;
    va_start(args, format);
    pap_buffer_vprintf(&text, format, args);
    va_end(args);
    pap_asked *asked = PAP_NEW(verification->arena, pap_asked, 1);
    asked->reason = (pap_reason){.check = (size_t)(check - verification->verdict->checks),
                                 .grade = grade,
                                 .sentence = pap_one_line(pap_arena_printf(
                                     verification->arena, "%s", pap_buffer_text(&text))),
                                 .ask = ask};
    pap_check_say(check, grade, "%s", asked->reason.sentence);
    pap_buffer_free(&text);
    pap_asked_list *list = &verification->asked[asked->reason.check][grade];
    *(list->last ? &list->last->next : &list->first) = asked;
    list->last = asked;
    return &asked->reason;
}

void pap_say_of(pap_verification *verification, pap_check *check, pap_grade grade, const char *ask,
                const char *what, pap_names ids)
{
    if (ids.count)
        pap_reason_say(verification, check, grade, ask, "%s: %s.", what,
                       pap_some_words(verification->arena, &ids));
}

void pap_note_of(pap_verification *verification, pap_check *check, const char *what, pap_names ids)
{
    pap_say_of(verification, check, PAP_CHECK_NOTE, NULL, what, ids);
}

/* The order in which reasons are given. */
typedef enum { FOREMOST, FALSEHOOD, DOUBT, LAST_DIGIT, NOT_CHECKED, RANKS } rank;

static rank rank_of(const pap_verification *verification, const pap_reason *reason)
{
    if (reason == verification->foremost)
        return FOREMOST;
    if (reason->comparison && reason->comparison->last_digit)
        return LAST_DIGIT;
    if (reason->grade == PAP_CHECK_FAIL)
        return FALSEHOOD;
    return strncmp(reason->sentence, PAP_NOT_CHECKED, strlen(PAP_NOT_CHECKED)) == 0 ? NOT_CHECKED
                                                                                    : DOUBT;
}

/* Appends a check's sentences of one grade, each with the question that it came with, if any. */
static const pap_reason **list(const pap_verification *verification, size_t index, pap_grade grade,
                               const pap_reason **out)
{
    const pap_check *check = &verification->verdict->checks[index];
    const pap_asked *asked = verification->asked[index][grade].first;
    const size_t start = grade == PAP_CHECK_FAIL ? 0 : check->ends[grade + 1];
    for (size_t at = start, size; at < check->ends[grade]; at += size + 1) {
        size = strcspn(check->detail.data + at, "\n");
        pap_reason *plain = PAP_NEW(verification->arena, pap_reason, 1);
        *plain = (pap_reason){.check = index,
                              .grade = grade,
                              .sentence = pap_arena_printf(verification->arena, "%.*s", (int)size,
                                                           check->detail.data + at)};
        const bool known = asked && strcmp(asked->reason.sentence, plain->sentence) == 0;
        *out++ = known ? &asked->reason : plain;
        asked = known ? asked->next : asked;
    }
    return out;
}

void pap_reasons_gather(const pap_verification *verification)
{
    pap_verdict *verdict = verification->verdict;
    size_t count = 0;
    for (size_t i = 0; i < verdict->check_count; i++)
        for (size_t at = 0; at < verdict->checks[i].ends[PAP_CHECK_UNPROVEN]; at++)
            count += verdict->checks[i].detail.data[at] == '\n';
    const pap_reason **all = PAP_NEW(&verdict->arena, const pap_reason *, count), **end = all;
    for (size_t i = 0; i < verdict->check_count; i++)
        for (pap_grade grade = PAP_CHECK_FAIL; grade >= PAP_CHECK_UNPROVEN; grade--)
            end = list(verification, i, grade, end);
    verdict->reasons = PAP_NEW(&verdict->arena, pap_reason, count);
    /* A check that had nothing to go on is a reason only if no other check says why. */
    for (rank wanted = FOREMOST; wanted < (verdict->reason_count ? NOT_CHECKED : RANKS); wanted++)
        for (size_t i = 0; i < count; i++) {
            if (rank_of(verification, all[i]) != wanted)
                continue;
            pap_reason *reason = &verdict->reasons[verdict->reason_count++];
            *reason = *all[i];
            reason->ask = reason->ask ? reason->ask : usual_asks[reason->check];
        }
}
