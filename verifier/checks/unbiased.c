/* The estimator has the unbiased form, and no fold's outcomes reach its own adjustment. */
#include "verifier/verification.h"

#include "estimators/design/uses.h"
#include "estimators/inference.h"
#include "mechanism/analysis/steps.h"

static bool same_promise(const pap_finding *a, const pap_finding *b)
{
    return a->status == b->status && pap_promise_equal(&a->promise, &b->promise);
}

static void state_guarantees(const pap_verification *verification, pap_check *check)
{
    const pap_result *result = verification->verdict->result;
    const size_t count = result->plan->hypothesis_count;
    bool *said = PAP_NEW(verification->arena, bool, count);
    for (size_t i = 0; i < count; i++) {
        const pap_finding *finding = &result->findings[i];
        if (said[i] || finding->status != PAP_REPORTED)
            continue;
        pap_names ids = {0};
        for (size_t k = i; k < count; k++)
            if (same_promise(finding, &result->findings[k])) {
                said[k] = true;
                pap_names_add(verification->arena, &ids, result->plan->hypotheses[k].id);
            }
        const pap_guarantee guarantee = finding->promise.guarantee;
        pap_check_say(check, guarantee == PAP_EXACT ? PAP_CHECK_PASS : PAP_CHECK_NOTE, "%s: %s. %s",
                      pap_some_words(verification->arena, &ids), pap_guarantees[guarantee],
                      pap_promise_text(verification->arena, &finding->promise));
    }
    if (!check->detail.size)
        pap_check_say(check, PAP_CHECK_NOTE, "No hypothesis has an estimate.");
}

/* Estimators that a new plan is refused, and a logged one keeps. */
static void name_flaws(pap_verification *verification, const pap_inputs *inputs, pap_check *check)
{
    const pap_frame *frame = inputs->frame;
    for (size_t i = 0; i < frame->plan->hypothesis_count; i++) {
        const pap_hypothesis *h = &frame->plan->hypotheses[i];
        if (h->kind != PAP_HYPOTHESIS_EFFECT || !frame->views[i].y)
            continue;
        const char *flaw = pap_flaw_of(frame->plan, h,
                                       &(pap_job){.frame = frame,
                                                  .hypothesis = h,
                                                  .view = &frame->views[i],
                                                  .folds = &inputs->folds});
        if (flaw)
            pap_reason_say(verification, check,
                           verification->report.omitted[i] &&
                                   !pap_hypothesis_is_part(frame->plan, h)
                               ? PAP_CHECK_NOTE
                               : PAP_CHECK_UNPROVEN,
                           "Ask the authors for the same analysis without that fault, beside the "
                           "registered one.",
                           "%s: %s.", h->id, flaw);
    }
}

/* With those of its parts. */
static void gather_steered(pap_arena *arena, const pap_frame *frame, size_t index,
                           pap_names *causes, pap_names *by_arm)
{
    const pap_hypothesis *h = &frame->plan->hypotheses[index];
    const pap_descent *own = &pap_frame_descents(frame)[index];
    if (pap_hypothesis_in(h, frame->dataset)) {
        for (size_t k = 0; k < own->steered.count; k++)
            pap_names_add(arena, causes, own->steered.items[k]);
        for (size_t k = 0; k < own->by_arm.count; k++)
            pap_names_add(arena, by_arm, own->by_arm.items[k]);
    }
    for (size_t k = 0; k < h->part_count; k++)
        gather_steered(arena, frame, h->parts[k].hypothesis, causes, by_arm);
}

/* Dropping each arm's own outliers, for one, makes findings where there is no effect. */
static void judge_steering(pap_verification *verification, const pap_frame *frame, pap_check *check)
{
    for (size_t i = 0; pap_frame_descents(frame) && i < frame->plan->hypothesis_count; i++) {
        pap_names causes = {0}, by_arm = {0};
        if (pap_is_claimed(verification->verdict, i))
            gather_steered(verification->arena, frame, i, &causes, &by_arm);
        if (by_arm.count)
            pap_reason_say(
                verification, check, PAP_CHECK_UNPROVEN,
                "Ask the authors for the same analysis with one rule for every arm, or to show "
                "that the rules measure one thing.",
                "The outcome of \"%s\" is computed from each unit's own treatment, which can make "
                "a finding where there is no effect: %s.",
                frame->plan->hypotheses[i].id, pap_some_words(verification->arena, &by_arm));
        if (causes.count)
            pap_reason_say(
                verification, check, PAP_CHECK_UNPROVEN,
                "Ask the authors for the same analysis with one rule for every arm, and to call "
                "this one exploratory.",
                "\"%s\" chooses, weights or adjusts its rows by their treatment and their outcome "
                "together, which can make a finding where there is no effect: %s.",
                frame->plan->hypotheses[i].id, pap_some_words(verification->arena, &causes));
    }
}

static void name_not_baseline(pap_verification *verification, pap_check *check)
{
    const pap_result *result = verification->verdict->result;
    const size_t count = result->plan->hypothesis_count;
    bool *said = PAP_NEW(verification->arena, bool, count);
    for (size_t i = 0; i < count; i++) {
        const json_t *list = json_object_get(result->findings[i].details, "not_baseline");
        pap_names ids = {0}, causes = {0};
        for (size_t k = i; list && !said[i] && k < count; k++)
            if (json_equal(list, json_object_get(result->findings[k].details, "not_baseline"))) {
                said[k] = k != i;
                pap_names_add(verification->arena, &ids, result->plan->hypotheses[k].id);
            }
        for (size_t k = 0; k < json_array_size(list); k++)
            pap_names_add(verification->arena, &causes, json_string_value(json_array_get(list, k)));
        if (ids.count)
            pap_check_say(check, PAP_CHECK_NOTE, "%s: not known to be baseline: %s.",
                          pap_some_words(verification->arena, &ids),
                          pap_some_words(verification->arena, &causes));
    }
}

static void pass_on_warnings(const pap_result *result, pap_check *check)
{
    for (size_t i = 0; i < result->plan->hypothesis_count; i++) {
        const json_t *warnings = json_object_get(result->findings[i].details, "warnings");
        for (size_t k = 0; k < json_array_size(warnings); k++)
            if (json_is_string(json_array_get(warnings, k)))
                pap_check_say(check, PAP_CHECK_NOTE, "%s: %s", result->plan->hypotheses[i].id,
                              json_string_value(json_array_get(warnings, k)));
    }
}

void pap_check_unbiased(pap_verification *verification, pap_check *check)
{
    const pap_attempt *chosen = verification->chosen;
    state_guarantees(verification, check);
    name_not_baseline(verification, check);
    if (!chosen->replayed || chosen->covered < chosen->logged->rests_on_count)
        pap_check_say(check, PAP_CHECK_UNPROVEN,
                      PAP_NOT_CHECKED ": without a replay, the guarantees are as logged.");
    for (size_t k = 0; chosen->replayed && k < chosen->logged->rests_on_count; k++) {
        const pap_result *step = chosen->steps[k];
        if (!step)
            continue;
        name_flaws(verification, chosen->inputs[k], check);
        judge_steering(verification, chosen->inputs[k]->frame, check);
        if (step->folds)
            pap_probe_leak(verification, chosen->inputs[k], step, check);
    }
    if (chosen->replayed)
        pap_judge_attrition(verification, check);
    pass_on_warnings(verification->verdict->result, check);
}
