#include "verifier/claims/variants.h"

#include <string.h>

#include "estimators/design/uses.h"
#include "mechanism/analysis/variant.h"

static bool numbers_hold(const pap_result *planned, size_t index, const pap_finding *finding,
                         const pap_claim *claim)
{
    const size_t count = planned->plan->hypothesis_count;
    pap_arena arena = {0};
    pap_result result = *planned;
    result.findings = memcpy(PAP_NEW(&arena, pap_finding, count), planned->findings,
                             count * sizeof *planned->findings);
    result.findings[index] = *finding;
    pap_report report = pap_report_open(&arena, NULL, &result);
    pap_comparison found[PAP_MAX_COMPARISONS];
    const size_t compared = pap_claim_compare(&report, claim, found);
    bool hold = true;
    for (const pap_comparison *c = found; c < found + compared; c++)
        if (c->number && c->number != &claim->numbers[PAP_CLAIM_ADJUSTED_P])
            hold = hold && c->grade == PAP_CHECK_PASS;
    pap_report_close(&report);
    pap_arena_free(&arena);
    return hold;
}

static const pap_analysis *analysis_of(const pap_attempt *chosen, const pap_hypothesis *hypothesis)
{
    for (size_t k = 0; chosen->replayed && k < chosen->logged->rests_on_count; k++)
        if (chosen->steps[k] && pap_hypothesis_in(hypothesis, chosen->inputs[k]->frame->dataset))
            return &chosen->inputs[k]->analysis;
    return NULL;
}

const char *pap_variant_words(const pap_verification *verification, const pap_claim *claim,
                              const pap_hypothesis *hypothesis)
{
    const pap_result *result = verification->verdict->result;
    const size_t index = (size_t)(hypothesis - result->plan->hypotheses);
    const pap_analysis *analysis = analysis_of(verification->chosen, hypothesis);
    const pap_hypothesis *run =
        analysis ? pap_plan_hypothesis(analysis->frame->plan, hypothesis->id) : NULL;
    if (!run || numbers_hold(result, index, &result->findings[index], claim))
        return "";
    pap_variant variants[PAP_MAX_VARIANTS];
    const size_t count = pap_variants_list(verification->arena, analysis->frame, run, variants);
    for (const pap_variant *variant = variants; variant < variants + count; variant++) {
        pap_finding finding;
        if (!pap_variant_estimate(analysis, run, variant, &finding))
            continue;
        const bool hold = numbers_hold(result, index, &finding, claim);
        json_decref(finding.details);
        if (hold)
            return pap_arena_printf(
                verification->arena,
                " The row's numbers match with %s, which the plan does not say.", variant->words);
    }
    return "";
}
