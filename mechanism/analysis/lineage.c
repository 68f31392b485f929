/* Gives a result what the plan's tables say: the flow, and each finding's lineage. */
#include "mechanism/analysis/steps.h"

#include "estimators/design/uses.h"

const pap_descent *pap_frame_descents(const pap_frame *frame)
{
    return frame->tables && frame->tables->descents ? frame->tables->descents
                                                    : frame->plan->descents;
}

void pap_result_add_lineage(const pap_frame *frame, pap_result *result)
{
    const pap_plan *plan = frame->plan;
    const pap_descent *descents = pap_frame_descents(frame);
    if (frame->tables)
        result->flow = json_deep_copy(frame->tables->steps.flow);
    for (size_t i = 0; descents && i < plan->hypothesis_count; i++) {
        pap_finding *finding = &result->findings[i];
        if (!pap_hypothesis_in(&plan->hypotheses[i], frame->dataset))
            continue;
        pap_promise_join(&finding->promise, &descents[i].promise);
        if (!finding->details)
            finding->details = json_object();
        if (descents[i].not_baseline.count)
            json_object_set_new(finding->details, "not_baseline",
                                pap_texts_json(&descents[i].not_baseline));
        if (descents[i].built.count)
            json_object_set_new(finding->details, "built_from", pap_texts_json(&descents[i].raw));
    }
}
