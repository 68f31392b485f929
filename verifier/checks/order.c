/* Every hypothesis is confirmatory, and nothing on the record goes unmentioned. */
#include "verifier/order/order.h"

#include "study/plan/changes.h"

static void mention_amendments(const pap_verification *verification, pap_check *check)
{
    static const char *const milestones[] = {[PAP_AFTER_DRAW] = "treatment was drawn",
                                             [PAP_AFTER_DATA] = "data was logged",
                                             [PAP_AFTER_RELEASE] = "data was released"};
    const pap_history *history = verification->history;
    pap_arena *arena = verification->arena;
    for (size_t i = 1; i < history->version_count; i++) {
        const pap_version *version = &history->versions[i];
        const char *before = milestones[pap_milestone_before(history, version->entry)];
        if (!before)
            continue;
        const pap_names removed = pap_hypotheses_removed(arena, version[-1].plan, version->plan);
        pap_check_say(check, PAP_CHECK_NOTE, "Version %zu of the plan came after %s%s.%s",
                      version->number, before, pap_reason_words(verification, version->entry),
                      removed.count ? pap_arena_printf(arena, " It removed: %s.",
                                                       pap_some_words(arena, &removed))
                                    : "");
    }
}

static void mention_result(const pap_verification *verification, const pap_attempt *attempt,
                           pap_check *check)
{
    pap_arena *arena = verification->arena;
    const pap_result *result = attempt->as_logged;
    pap_names findings = {0};
    for (size_t i = 0; i < result->plan->hypothesis_count; i++)
        pap_names_add(arena, &findings,
                      pap_arena_printf(arena, "%s %s", result->plan->hypotheses[i].id,
                                       pap_finding_words(arena, &result->findings[i])));
    pap_check_say(check, PAP_CHECK_NOTE,
                  "The log also holds %s, under version %zu of the plan and on %s: %s.",
                  pap_result_words(verification, attempt->logged), attempt->logged->version->number,
                  pap_data_words(verification, attempt->logged->data),
                  pap_some_words(arena, &findings));
}

static void mention_unfinished(const pap_verification *verification, pap_check *check)
{
    const pap_history *history = verification->history;
    for (const pap_data *data = history->data; data < history->data + history->data_count; data++) {
        bool run = false;
        for (size_t i = 0; i < history->result_count; i++)
            run = run || history->results[i].data == data;
        if (!run)
            pap_check_say(check, PAP_CHECK_NOTE, "No result is logged for %s.",
                          pap_data_words(verification, data));
    }
}

void pap_check_order(pap_verification *verification, pap_check *check)
{
    const pap_history *history = verification->history;
    pap_judge_standings(verification, check);
    pap_judge_amended_tests(verification, check);
    pap_judge_pending(verification, check);
    mention_amendments(verification, check);
    pap_judge_corrections(verification, check);
    for (size_t i = 0; i < history->result_count; i++)
        if (&verification->attempts[i] != verification->chosen)
            mention_result(verification, &verification->attempts[i], check);
    mention_unfinished(verification, check);
    if (check->grade == PAP_CHECK_PASS)
        pap_check_say(check, PAP_CHECK_PASS,
                      "Every hypothesis is as it stood when the data was first logged.");
    /* The state machine refuses predictions from anyone to whom the fold's outcomes were released,
     * and `signatures` has replayed it. */
    if (history->predictions_count)
        pap_check_say(check, PAP_CHECK_PASS,
                      "No analyst predicted a fold whose outcomes had been released to them.");
}
