/* Every hypothesis is confirmatory, and nothing on the record goes unmentioned. */
#include "verifier/verification.h"

#include "study/plan/changes.h"

/* The gravest thing that had happened by then, or NULL if nothing had. */
static const char *preceded_by(const pap_history *history, const pap_entry *entry)
{
    if (history->release_count && history->releases[0].entry->index < entry->index)
        return "data was released";
    if (history->data_count && history->data[0].entry->index < entry->index)
        return "data was logged";
    if (history->roster_count && history->rosters[0].entry->index < entry->index)
        return "treatment was drawn";
    return NULL;
}

static void mention_amendments(const pap_verification *verification, pap_check *check)
{
    const pap_history *history = verification->history;
    pap_arena *arena = verification->arena;
    for (size_t i = 1; i < history->version_count; i++) {
        const pap_version *version = &history->versions[i];
        const char *before = preceded_by(history, version->entry);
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

/* Whether a test rejects only with the help of exploratory hypotheses. */
static bool leans_on_exploration(const pap_verification *verification, const pap_test *test)
{
    const pap_verdict *verdict = verification->verdict;
    bool *hidden = PAP_NEW(verification->arena, bool, verdict->plan->hypothesis_count), any = false;
    for (size_t i = 0; i < test->count; i++) {
        hidden[test->of[i]] = verdict->standings[test->of[i]] == PAP_EXPLORATORY;
        any = any || hidden[test->of[i]];
    }
    if (!any || !verdict->result->decisions[test - verdict->plan->tests].reject)
        return false;
    pap_decision without = pap_decision_new(verification->arena, test);
    pap_result_decide(verdict->result, test, hidden, &without);
    pap_decisions_free(&without, 1);
    return !without.reject;
}

static void check_labels(const pap_verification *verification, pap_check *check)
{
    const pap_verdict *verdict = verification->verdict;
    const pap_claims *claims = verification->request->claims;
    pap_names unlabelled = {0};
    for (size_t i = 0; claims && i < claims->count; i++) {
        const pap_claim *claim = &claims->rows[i];
        const pap_hypothesis *h = pap_plan_hypothesis(verdict->plan, claim->id);
        const pap_test *test = pap_plan_test(verdict->plan, claim->id);
        if (claim->exploratory || claim->empty)
            continue;
        if (h ? verdict->standings[h - verdict->plan->hypotheses] == PAP_EXPLORATORY
              : test && leans_on_exploration(verification, test))
            pap_names_add(verification->arena, &unlabelled, claim->id);
    }
    if (unlabelled.count)
        pap_check_say(check, PAP_CHECK_UNPROVEN,
                      "These rest on what was added after the data, and the claims do not call "
                      "them exploratory: %s.",
                      pap_some_words(verification->arena, &unlabelled));
}

void pap_check_order(pap_verification *verification, pap_check *check)
{
    const pap_history *history = verification->history;
    pap_judge_standings(verification, check);
    check_labels(verification, check);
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
