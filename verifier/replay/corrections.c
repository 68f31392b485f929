/* What earlier and later versions of the data make of the chosen result. */
#include "verifier/verification.h"

#include <math.h>

#include "study/plan/changes.h"

/* The chosen result, had one of its datasets been another version. */
typedef struct {
    pap_result *result;
    pap_names *columns; /* for each hypothesis, those that differ between the two versions */
    bool *unknown;      /* and whether no logged result gives its finding on the other version */
    bool changed, replayed;
} alternative;

/* Takes from a result on the other version each finding that it has under the same definition. */
static void take_findings(pap_verification *verification, pap_attempt *attempt, alternative *other)
{
    const pap_plan *plan = verification->verdict->plan, *theirs = attempt->logged->version->plan;
    const pap_change *changes = pap_hypothesis_changes(verification->arena, theirs, plan);
    const size_t count = plan->hypothesis_count;
    pap_result *found = pap_result_from_json(plan, attempt->logged->json);
    bool any = false;
    for (size_t i = 0; i < count; i++) {
        if (!other->unknown[i] || changes[i] >= PAP_CHANGED_IN_ITSELF)
            continue;
        any = true;
        other->unknown[i] = false;
        pap_finding_copy(&found->findings[i], &other->result->findings[i]);
        for (size_t k = 0; k < count; k++)
            other->result->correlation[i * count + k] = other->result->correlation[k * count + i] =
                found->correlation[i * count + k];
    }
    if (any && !pap_attempt_replay(verification, attempt))
        other->replayed = false;
    pap_result_free(found);
}

static alternative suppose(pap_verification *verification, const pap_data *own,
                           const pap_data *data)
{
    const pap_plan *plan = verification->verdict->plan;
    json_t *json = pap_result_json(verification->verdict->result);
    alternative other = {.result = pap_result_from_json(plan, json),
                         .columns = PAP_NEW(verification->arena, pap_names, plan->hypothesis_count),
                         .unknown = PAP_NEW(verification->arena, bool, plan->hypothesis_count),
                         .replayed = true};
    json_decref(json);
    for (size_t i = 0; i < plan->hypothesis_count; i++) {
        const pap_hypothesis *h = &plan->hypotheses[i];
        /* What was added after the data has no earlier finding to depart from. */
        const bool added =
            data->number < own->number && verification->verdict->standings[i] == PAP_EXPLORATORY;
        if (pap_verification_data(verification, h) == own && h->kind != PAP_HYPOTHESIS_MANUAL &&
            !added)
            other.columns[i] = pap_verification_changed(verification, h, data, own);
        other.unknown[i] = other.columns[i].count;
        other.changed = other.changed || other.unknown[i];
    }
    for (size_t i = 0; other.changed && i < verification->history->result_count; i++)
        if (verification->history->results[i].data == data)
            take_findings(verification, &verification->attempts[i], &other);
    if (other.changed)
        pap_result_decide_all(other.result, other.unknown);
    return other;
}

/* Whether a two-sided hypothesis's effect has one sign in `a` and the other in `b`. */
static bool is_reversed(const pap_result *a, const pap_result *b, size_t index)
{
    return a->plan->hypotheses[index].alternative == PAP_TWO_SIDED &&
           a->findings[index].estimate * b->findings[index].estimate < 0;
}

/* Whether `b` lacks a rejection of test `t` that `a` has. One in the other direction is another
 * finding; for a joint test, that is so if a hypothesis that is significant alone has turned. */
static bool is_lost(const pap_result *a, const pap_result *b, size_t t)
{
    const pap_test *test = &a->plan->tests[t];
    const pap_decision *had = &a->decisions[t], *has = &b->decisions[t];
    bool lost = had->reject && !has->reject;
    const bool joint = pap_decision_is_joint(test, had);
    for (size_t i = 0; i < test->count; i++) {
        const size_t index = test->of[i];
        const bool found = had->rejected[i] || (joint && a->findings[index].p <= test->alpha);
        lost =
            lost || (had->rejected[i] && !has->rejected[i]) || (found && is_reversed(a, b, index));
    }
    return lost;
}

static void add_lost(pap_arena *arena, const pap_result *a, const pap_result *b, pap_names *tests)
{
    for (size_t t = 0; t < a->plan->test_count; t++)
        if (is_lost(a, b, t))
            pap_names_add(arena, tests, a->plan->tests[t].id);
}

static void say_both(pap_verification *verification, const alternative *other, const char *when,
                     pap_check *order)
{
    pap_arena *arena = verification->arena;
    const pap_result *result = verification->verdict->result;
    for (size_t i = 0; i < result->plan->hypothesis_count; i++)
        if (other->columns[i].count)
            pap_check_say(order, PAP_CHECK_NOTE, "\"%s\" is %s here, and %s %s; changed: %s.",
                          result->plan->hypotheses[i].id,
                          pap_finding_words(arena, &result->findings[i]),
                          other->unknown[i] ? "has no logged result"
                                            : pap_finding_words(arena, &other->result->findings[i]),
                          when, pap_some_words(arena, &other->columns[i]));
    if (other->changed && !other->replayed)
        pap_check_say(order, PAP_CHECK_NOTE,
                      "The results %s are as logged. Give that file too, with another --data, to "
                      "replay them.",
                      when);
}

static void judge_earlier(pap_verification *verification, const pap_data *own, pap_check *order)
{
    pap_verdict *verdict = verification->verdict;
    const alternative first = suppose(verification, own, own->first);
    for (size_t i = 0; i < verdict->plan->hypothesis_count; i++)
        if (first.columns[i].count && verdict->standings[i] == PAP_CONFIRMATORY)
            verdict->standings[i] = PAP_CORRECTED;
    say_both(verification, &first, "on the first version of the data", order);
    pap_names tests = {0};
    add_lost(verification->arena, verdict->result, first.result, &tests);
    add_lost(verification->arena, first.result, verdict->result, &tests);
    if (tests.count && !pap_data_was_unseen(verification->history, own))
        pap_check_say(order, PAP_CHECK_UNPROVEN,
                      "The result rests on %s, and the first version gives another decision or "
                      "the opposite sign, or has no result, in: %s.",
                      pap_data_words(verification, own),
                      pap_some_words(verification->arena, &tests));
    pap_result_free(first.result);
}

static void judge_later(pap_verification *verification, const pap_data *own, const pap_data *data,
                        pap_check *order)
{
    const alternative later = suppose(verification, own, data);
    const char *name = pap_data_words(verification, data);
    say_both(verification, &later, pap_arena_printf(verification->arena, "on %s", name), order);
    pap_names tests = {0};
    add_lost(verification->arena, verification->verdict->result, later.result, &tests);
    if (tests.count)
        pap_check_say(order, PAP_CHECK_UNPROVEN,
                      "A later correction, %s, loses or reverses a rejection, or has no result to "
                      "keep it, in: "
                      "%s.",
                      name, pap_some_words(verification->arena, &tests));
    pap_result_free(later.result);
}

void pap_judge_corrections(pap_verification *verification, pap_check *order)
{
    const pap_history *history = verification->history;
    const pap_logged_result *logged = verification->verdict->logged;
    for (const pap_data *data = history->data; data < history->data + history->data_count; data++)
        if (data->number > 1)
            pap_check_say(order, PAP_CHECK_NOTE, "The study logged %s%s.",
                          pap_data_words(verification, data),
                          pap_reason_words(verification, data->entry));
    for (size_t k = 0; k < logged->rests_on_count; k++) {
        const pap_data *own = logged->rests_on[k];
        if (own->number > 1)
            judge_earlier(verification, own, order);
        for (const pap_data *data = own + 1; data < history->data + history->data_count; data++)
            if (data->first == own->first)
                judge_later(verification, own, data, order);
    }
}
