/* The reasons for a verdict: each sentence of a check that fails or is unproven, with what to ask.
 */
#include "verifier/verification.h"

#include <string.h>

/* For a sentence that comes with no question of its own. */
static const char *const usual_asks[PAP_VERIFY_CHECKS] = {
    [PAP_RECORD_TRUST] = "Get the registry's key from its registrar, not from the authors, and "
                         "give it with --trust.",
    [PAP_RECORD_LOG] = "Ask the authors for a fresh bundle, from `pap export`.",
    [PAP_RECORD_SIGNATURES] = "Ask the authors for a fresh bundle, from `pap export`.",
    [PAP_RECORD_COMPLETE] = "Ask the authors for a fresh bundle, from `pap export`.",
    [PAP_VERIFY_ORDER] = "Ask the authors what they knew when they made the change.",
    [PAP_VERIFY_DATA] = "Ask the authors for each data file that they gave to `pap run`.",
    [PAP_VERIFY_ASSIGNMENT] = "Ask the authors how treatment was assigned, and who was left out.",
    [PAP_VERIFY_REPLAY] = "Ask the authors how the logged result was computed.",
    [PAP_VERIFY_UNBIASED] = "Ask the authors for the finding without the adjustment.",
    [PAP_VERIFY_SIZE] = "Ask the authors to report the finding as not significant.",
    [PAP_VERIFY_CLAIMS] = "Ask the authors to print what the plan gives, or to call the analysis "
                          "exploratory.",
    [PAP_VERIFY_POLICY] = "Decide whether the journal makes an exception."};

/* The one-line form that pap_check_say gives a sentence. */
static const char *as_line(char *text)
{
    for (char *at = text; (at = strchr(at, '\n'));)
        *at = ' ';
    return text;
}

pap_reason *pap_reason_say(pap_verification *verification, pap_check *check, pap_grade grade,
                           const char *ask, const char *format, ...)
{
    pap_buffer text = {0};
    va_list args;
    va_start(args, format);
    pap_buffer_vprintf(&text, format, args);
    va_end(args);
    pap_asked *asked = PAP_NEW(verification->arena, pap_asked, 1);
    asked->reason = (pap_reason){
        .check = (size_t)(check - verification->verdict->checks),
        .grade = grade,
        .sentence = as_line(pap_arena_printf(verification->arena, "%s", pap_buffer_text(&text))),
        .ask = ask};
    pap_check_say(check, grade, "%s", asked->reason.sentence);
    pap_buffer_free(&text);
    pap_asked_list *list = &verification->asked[asked->reason.check][grade];
    *(list->last ? &list->last->next : &list->first) = asked;
    list->last = asked;
    return &asked->reason;
}

/* Without a replay most checks have nothing to go on. The check that lacks the file says so. */
static bool follows_from_another(const char *sentence)
{
    return strncmp(sentence, PAP_NOT_CHECKED, strlen(PAP_NOT_CHECKED)) == 0;
}

static void gather(const pap_asked *asked, size_t index, pap_grade grade, bool all,
                   pap_verdict *verdict)
{
    const pap_check *check = &verdict->checks[index];
    const size_t start = grade == PAP_CHECK_FAIL ? 0 : check->ends[grade + 1];
    for (size_t at = start, length; at < check->ends[grade]; at += length + 1) {
        const char *line = check->detail.data + at;
        length = strcspn(line, "\n");
        pap_reason reason = {.check = index,
                             .grade = grade,
                             .sentence =
                                 pap_arena_printf(&verdict->arena, "%.*s", (int)length, line)};
        if (asked && strcmp(asked->reason.sentence, reason.sentence) == 0) {
            reason = asked->reason;
            asked = asked->next;
        }
        reason.ask = reason.ask ? reason.ask : usual_asks[index];
        if (all || !follows_from_another(line))
            verdict->reasons[verdict->reason_count++] = reason;
    }
}

void pap_reasons_gather(const pap_verification *verification)
{
    pap_verdict *verdict = verification->verdict;
    size_t lines = 0;
    for (size_t i = 0; i < verdict->check_count; i++)
        for (size_t at = 0; at < verdict->checks[i].ends[PAP_CHECK_UNPROVEN]; at++)
            lines += verdict->checks[i].detail.data[at] == '\n';
    verdict->reasons = PAP_NEW(&verdict->arena, pap_reason, lines);
    for (int all = 0; all <= 1 && !verdict->reason_count; all++)
        for (pap_grade grade = PAP_CHECK_FAIL; grade >= PAP_CHECK_UNPROVEN; grade--)
            for (size_t i = 0; i < verdict->check_count; i++)
                gather(verification->asked[i][grade].first, i, grade, all, verdict);
}
