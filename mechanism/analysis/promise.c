/* What is guaranteed before any data. */
#include "mechanism/analysis/steps.h"

#include <string.h>

#include "estimators/design/derive.h"
#include "estimators/design/uses.h"
#include "estimators/learners/learner.h"
#include "estimators/models/model.h"

static void weaken_for_columns(const pap_plan *plan, const pap_hypothesis *hypothesis,
                               pap_promise *promise)
{
    json_t *uses = pap_hypothesis_uses(plan, hypothesis);
    for (size_t i = 0; i < plan->derive_count; i++)
        if (pap_operation_find(plan->derive[i].op)->from_sample &&
            pap_uses_of(uses, plan->derive[i].name))
            pap_promise_assume(promise, PAP_ASSUME_SCALED_BY_SAMPLE);
    for (size_t i = 0; i <= plan->hypothesis_count; i++)
        if (plan->treatment && hypothesis->kind == PAP_HYPOTHESIS_EFFECT &&
            pap_uses_of(uses, i ? plan->hypotheses[i - 1].treatment : plan->treatment) &
                PAP_USE_COVARIATE)
            pap_promise_assume(promise, PAP_ASSUME_INDEPENDENT_TREATMENTS);
    json_decref(uses);
}

pap_promise pap_promise_given(const pap_plan *plan, const pap_hypothesis *hypothesis,
                              bool scripts_precede_draw)
{
    pap_promise promise = {.guarantee = PAP_EXACT};
    const bool term = hypothesis->kind == PAP_HYPOTHESIS_TERM;
    const pap_method *method = term ? NULL : pap_method_find(hypothesis->model->type);
    if (method && method->promise)
        method->promise(plan, hypothesis, &promise);
    for (size_t m = 0; m < hypothesis->term.model_count; m++) {
        const pap_model *model = hypothesis->term.models[m];
        if (pap_model_type_find(model->type)->promise)
            pap_model_type_find(model->type)->promise(plan, model, &promise);
    }
    if (term && plan->design.type != PAP_OBSERVATIONAL && !*hypothesis->treatment)
        pap_promise_assume(&promise, PAP_ASSUME_NOT_DRAWN);
    for (size_t i = 0; i < hypothesis->part_count; i++) {
        const pap_promise part = pap_promise_given(
            plan, &plan->hypotheses[hypothesis->parts[i].hypothesis], scripts_precede_draw);
        if (hypothesis->parts[i].weight != 0)
            pap_promise_join(&promise, &part);
    }
    if (!pap_hypothesis_reads_data(hypothesis))
        return promise;
    if (plan->design.type == PAP_OBSERVATIONAL && promise.guarantee != PAP_ASSUMED)
        pap_promise_assume(&promise, PAP_ASSUME_NO_CONFOUNDING);
    if (!scripts_precede_draw && pap_hypothesis_learns_by(hypothesis, "external"))
        pap_promise_assume(&promise, PAP_ASSUME_HONEST_SCRIPT);
    weaken_for_columns(plan, hypothesis, &promise);
    return promise;
}

pap_promise pap_promise_after(const pap_plan *plan, const pap_descent *descents,
                              const pap_hypothesis *hypothesis)
{
    pap_promise promise = pap_promise_given(plan, hypothesis, false);
    if (descents)
        pap_promise_join(&promise, &descents[hypothesis - plan->hypotheses].promise);
    return promise;
}

pap_promise pap_hypothesis_promise(const pap_plan *plan, const pap_hypothesis *hypothesis)
{
    return pap_promise_after(plan, plan->descents, hypothesis);
}
