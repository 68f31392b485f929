/* What earlier and later versions of the data make of the chosen result. */
#include "verifier/order/order.h"

#include "study/plan/changes.h"

/* The chosen result, had one of its datasets been another version. */
typedef struct {
    pap_result *result;
    pap_names *columns; /* for each hypothesis, those that differ between the two versions */
    bool *unknown;      /* and whether no logged result gives its finding on the other version */
    bool changed, replayed;
    bool vouched; /* those results were replayed, or logged by a custodian */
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
    if (any && !pap_attempt_replay(verification, attempt)) {
        other->replayed = false;
        other->vouched =
            other->vouched && pap_is_custodians(verification->history, attempt->logged->entry);
    }
    pap_result_free(found);
}

static alternative suppose(pap_verification *verification, const pap_data *own,
                           const pap_data *data)
{
    const pap_plan *plan = verification->verdict->plan;
    alternative other = {.result = pap_result_under(plan, verification->verdict->result),
                         .columns = PAP_NEW(verification->arena, pap_names, plan->hypothesis_count),
                         .unknown = PAP_NEW(verification->arena, bool, plan->hypothesis_count),
                         .replayed = true,
                         .vouched = true};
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

/* Whether the correction gave the finding, or made much more of it. */
static bool gains(const pap_verdict *verdict, const alternative *first, size_t i)
{
    const pap_hypothesis *h = &verdict->plan->hypotheses[i];
    const pap_finding *now = &verdict->result->findings[i], *then = &first->result->findings[i];
    return first->unknown[i] || !pap_finding_survives(verdict, i, first->result) ||
           (verdict->claimed[i].stars && now->p < PAP_CUSTOMARY_LEVEL &&
            !(then->p < PAP_CUSTOMARY_LEVEL)) ||
           pap_errors_from_null(h, now->estimate, then->se) -
                   pap_errors_from_null(h, then->estimate, then->se) >
               1;
}

/* The frame on which the files given reproduce a result of this data; NULL if there is none. */
static const pap_frame *frame_of(pap_verification *verification, const pap_data *data)
{
    for (size_t i = 0; i < verification->history->result_count; i++) {
        pap_attempt *attempt = &verification->attempts[i];
        for (size_t k = 0; k < attempt->logged->rests_on_count; k++)
            if (attempt->logged->rests_on[k] == data && attempt->inputs[k] && attempt->replayed)
                return attempt->inputs[k]->frame;
    }
    return NULL;
}

static bool completes(pap_verification *verification, const pap_data *own)
{
    const pap_frame *first = frame_of(verification, own->first), *now = frame_of(verification, own);
    return first && now && pap_is_completion(first, now);
}

static void judge_findings(pap_verification *verification, const pap_data *own,
                           const alternative *first, pap_check *order)
{
    const pap_verdict *verdict = verification->verdict;
    pap_names gained = {0}, unchecked = {0};
    for (size_t i = 0; i < verdict->plan->hypothesis_count; i++) {
        const char *id = verdict->plan->hypotheses[i].id;
        if (pap_is_claimed(verdict, i) && gains(verdict, first, i))
            pap_names_add(verification->arena, &gained, id);
        else if (pap_is_claimed(verdict, i) && first->columns[i].count && !first->vouched)
            pap_names_add(verification->arena, &unchecked, id);
    }
    const char *name = pap_data_words(verification, own);
    pap_say_of(verification, order, PAP_CHECK_UNPROVEN,
               first->replayed ? "Ask the authors to report the result on the first version too, "
                                 "and for the source of each changed value."
                               : "Ask the authors for the first version's file, and for the source "
                                 "of each changed value.",
               pap_arena_printf(verification->arena,
                                "These findings rest on %s, and on the first version they are "
                                "absent, reversed or more than a standard error smaller",
                                name),
               gained);
    pap_say_of(verification, order, PAP_CHECK_UNPROVEN,
               "Ask the authors for the first version's file, and give it with another --data.",
               pap_arena_printf(verification->arena,
                                "These findings rest on %s, and what the first version gave is "
                                "only the researcher's word",
                                name),
               unchecked);
}

static void judge_earlier(pap_verification *verification, const pap_data *own, pap_check *order)
{
    pap_verdict *verdict = verification->verdict;
    const alternative first = suppose(verification, own, own->first);
    const bool completion = first.changed && completes(verification, own);
    for (size_t i = 0; !completion && i < verdict->plan->hypothesis_count; i++)
        if (first.columns[i].count && verdict->standings[i] == PAP_CONFIRMATORY)
            verdict->standings[i] = PAP_CORRECTED;
    say_both(verification, &first, "on the first version of the data", order);
    if (completion)
        pap_check_say(order, PAP_CHECK_NOTE,
                      "The change in %s only fills in outcomes that were missing, and leaves none "
                      "missing. So this is the registered result.",
                      pap_data_words(verification, own));
    else if (first.changed && !pap_data_was_unseen(verification->history, own))
        judge_findings(verification, own, &first, order);
    pap_result_free(first.result);
}

static void judge_later(pap_verification *verification, const pap_data *own, const pap_data *data,
                        pap_check *order)
{
    const pap_verdict *verdict = verification->verdict;
    const alternative later = suppose(verification, own, data);
    const char *name = pap_data_words(verification, data);
    say_both(verification, &later, pap_arena_printf(verification->arena, "on %s", name), order);
    pap_names lost = {0};
    for (size_t i = 0; later.changed && i < verdict->plan->hypothesis_count; i++)
        if (pap_is_claimed(verdict, i) &&
            (later.unknown[i] || !pap_finding_survives(verdict, i, later.result)))
            pap_names_add(verification->arena, &lost, verdict->plan->hypotheses[i].id);
    pap_say_of(verification, order, PAP_CHECK_UNPROVEN,
               "Ask the authors to report the result on the corrected data.",
               pap_arena_printf(verification->arena,
                                "A later correction, %s, loses or reverses these findings, or has "
                                "no result to keep them",
                                name),
               lost);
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
