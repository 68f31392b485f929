/* The verdict in a few sentences, for an editor who reads nothing else. */
#include "verifier/verification.h"

static const char *coverage(pap_arena *arena, const pap_verdict *verdict)
{
    size_t held = 0;
    for (size_t i = 0; i < verdict->comparison_count; i++)
        held += verdict->comparisons[i].grade == PAP_CHECK_PASS;
    if (!held)
        return "The logged result replays from the registered plan and the data. No paper was "
               "checked.";
    if (held == verdict->comparison_count)
        return "The numbers claimed are those that the registered plan gives on this data.";
    return pap_arena_printf(arena,
                            "Of the %zu numbers claimed, the registered plan gives %zu on this "
                            "data; the rest are exploratory, and were not replayed.",
                            verdict->comparison_count, held);
}

void pap_headline_write(const pap_verification *verification)
{
    static const char *const headings[] = {
        [PAP_OK] = "Verified", [PAP_REFUTED] = "Refuted", [PAP_UNPROVEN] = "Unproven"};
    pap_verdict *verdict = verification->verdict;
    verdict->heading = headings[verdict->status];
    verdict->headline = verdict->status == PAP_OK ? coverage(&verdict->arena, verdict)
                                                  : verdict->reasons[0].sentence;
}
