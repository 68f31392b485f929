#include "verifier/replay/guarded.h"

#include "estimators/design/table_uses.h"
#include "estimators/design/uses.h"
#include "estimators/inference.h"
#include "estimators/numeric/student.h"

static bool lacks_guard(const pap_plan *plan, const pap_hypothesis *h)
{
    bool lacks = false;
    const pap_model *model;
    for (size_t m = 0; (model = pap_hypothesis_model(h, m)); m++)
        lacks = lacks || pap_inference_is_usual(model->options);
    for (size_t k = 0; k < h->part_count; k++)
        lacks = lacks || lacks_guard(plan, &plan->hypotheses[h->parts[k].hypothesis]);
    return lacks;
}

/* A claimed rejection may also lean on the other members of its tests. */
static bool bears_on_a_claim(const pap_verdict *verdict, size_t hypothesis)
{
    const pap_plan *plan = verdict->plan;
    bool bears = pap_is_claimed(verdict, hypothesis);
    for (const pap_test *test = plan->tests; test < plan->tests + plan->test_count; test++)
        if (pap_test_place(test, hypothesis) < test->count)
            for (size_t i = 0; i < test->count; i++)
                bears = bears || pap_is_claimed(verdict, test->of[i]);
    return bears;
}

/* Analyses one dataset again under the guard. Each finding of `lenient` that lacked the guard gets
 * half its guarded p, if that is larger, and `guarded_p` the whole. */
static pap_status guard_dataset(const pap_verdict *verdict, const pap_inputs *inputs,
                                pap_result *lenient, double *guarded_p, pap_error *err)
{
    const pap_plan *plan = verdict->plan;
    bool wanted = false;
    for (size_t i = 0; !wanted && i < plan->hypothesis_count; i++)
        wanted = pap_hypothesis_in(&plan->hypotheses[i], inputs->frame->dataset) &&
                 lacks_guard(plan, &plan->hypotheses[i]) && bears_on_a_claim(verdict, i);
    if (!wanted)
        return PAP_OK;
    pap_analysis analysis = inputs->analysis;
    analysis.carried = NULL;
    analysis.wants_units = false;
    analysis.services.guards_all = true;
    pap_result *guarded;
    const pap_status status = pap_analyse(&analysis, &guarded, err);
    if (status != PAP_OK)
        return status;
    for (size_t i = 0; i < plan->hypothesis_count; i++) {
        const pap_hypothesis *h = &plan->hypotheses[i];
        const double p = guarded->findings[i].p;
        pap_finding *finding = &lenient->findings[i];
        if (!lacks_guard(plan, h) || !(p / 2 > finding->p))
            continue;
        guarded_p[i] = p;
        finding->p = p / 2;
        finding->usual.replaced = true;
        finding->z = pap_normal_score(finding->p, h->alternative, finding->z);
    }
    pap_result_free(guarded);
    return PAP_OK;
}

static pap_names overturned(const pap_verification *verification, const pap_result *lenient,
                            const double *guarded_p)
{
    const pap_verdict *verdict = verification->verdict;
    pap_arena *arena = verification->arena;
    pap_names ids = {0};
    for (size_t i = 0; i < verdict->plan->hypothesis_count; i++) {
        const char *id = verdict->plan->hypotheses[i].id;
        if (pap_is_claimed(verdict, i) && !pap_finding_survives(verdict, i, lenient))
            pap_names_add(arena, &ids,
                          guarded_p[i] > 0
                              ? pap_arena_printf(arena, "%s (p %.2g, and guarded %.2g)", id,
                                                 verdict->result->findings[i].p, guarded_p[i])
                              : id);
    }
    return ids;
}

void pap_judge_unguarded(pap_verification *verification, pap_check *check)
{
    const pap_attempt *chosen = verification->chosen;
    const pap_verdict *verdict = verification->verdict;
    if (!chosen || !chosen->replayed)
        return;
    pap_result *lenient = pap_result_under(verdict->plan, verdict->result);
    double *guarded_p = PAP_NEW(verification->arena, double, verdict->plan->hypothesis_count);
    pap_error failure;
    pap_status status = PAP_OK;
    for (size_t k = 0; status == PAP_OK && k < chosen->logged->rests_on_count; k++)
        if (chosen->steps[k])
            status = guard_dataset(verdict, chosen->inputs[k], lenient, guarded_p, &failure);
    if (status == PAP_ESYSTEM)
        verification->status = pap_fail(verification->err, status, "%s", failure.message);
    else if (status != PAP_OK)
        pap_check_say(check, PAP_CHECK_UNPROVEN, "The guard could not be run: %s.",
                      pap_failure_words(verification, verdict->plan, &failure));
    bool moved = false;
    for (size_t i = 0; i < verdict->plan->hypothesis_count; i++) {
        /* A rule that reads standard errors must heed a p by randomisation too. */
        const bool randomized = pap_hypothesis_is_randomized(&verdict->plan->hypotheses[i]);
        lenient->findings[i].usual.replaced |= randomized;
        moved = moved || randomized || guarded_p[i] > 0;
    }
    if (moved) {
        pap_result_decide_all(lenient, NULL);
        pap_say_of(verification, check, PAP_CHECK_UNPROVEN,
                   "Ask the authors to report the guarded p, or the findings as not significant.",
                   "The plan takes the usual p, which is too small on this data. These findings "
                   "would not stand even on half the guarded p",
                   overturned(verification, lenient, guarded_p));
    }
    pap_result_free(lenient);
}
