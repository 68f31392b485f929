/* Treatment equals the registry's draw or, without one, fits the design. */
#include "verifier/verification.h"

#include "verifier/sample/fit.h"

static bool is_marked(const pap_plan *plan, const bool *marks, size_t index)
{
    bool marked = marks[index];
    for (size_t k = 0; k < plan->hypotheses[index].part_count; k++)
        marked = marked || is_marked(plan, marks, plan->hypotheses[index].parts[k].hypothesis);
    return marked;
}

static void judge_balance(pap_verification *verification, const pap_frame *frame, const char *data,
                          pap_check *check)
{
    pap_result *result = verification->verdict->result;
    bool *differs = PAP_NEW(verification->arena, bool, frame->plan->hypothesis_count);
    pap_fit_balance(frame, data, check, differs);
    for (size_t i = 0; i < frame->plan->hypothesis_count; i++)
        if (is_marked(frame->plan, differs, i))
            pap_promise_assume(&result->findings[i].promise, PAP_ASSUME_GAP_BY_CHANCE);
}

static void check_dataset(const pap_inputs *inputs, const char *data, pap_check *check)
{
    const pap_design *design = &inputs->frame->plan->design;
    if (inputs->drawn) {
        pap_check_say(check, PAP_CHECK_PASS, "Treatment in %s equals the registry's draw.", data);
        if (inputs->absent)
            pap_check_say(check, PAP_CHECK_NOTE,
                          "%zu units of the roster are not in %s, and count as missing outcomes.",
                          inputs->absent, data);
    } else if (design->type == PAP_OBSERVATIONAL) {
        pap_check_say(check, PAP_CHECK_PASS,
                      "The design is observational, so %s has no draw to fit.", data);
    } else {
        pap_fit_shares(inputs->frame, data, check);
        if (check->grade == PAP_CHECK_PASS)
            pap_check_say(check, PAP_CHECK_PASS,
                          "Treatment in %s fits the design. That it was drawn at random, and that "
                          "no unit was left out, is the researcher's word.",
                          data);
    }
}

void pap_check_assignment(pap_verification *verification, pap_check *check)
{
    const pap_attempt *chosen = verification->chosen;
    if (chosen->misassigned) {
        pap_check_say(check, PAP_CHECK_FAIL, "The data departs from the registry's draw: %s.",
                      chosen->failure.message);
        return;
    }
    for (size_t k = 0; k < chosen->logged->rests_on_count; k++) {
        const char *data = pap_data_words(verification, chosen->logged->rests_on[k]);
        if (chosen->inputs[k]) {
            judge_balance(verification, chosen->inputs[k]->frame, data, check);
            check_dataset(chosen->inputs[k], data, check);
        } else {
            pap_check_say(check, PAP_CHECK_UNPROVEN, PAP_NOT_CHECKED ", for want of %s.", data);
        }
    }
    pap_judge_sample_size(verification, check);
    const pap_names *notes = &verification->verdict->evidence_notes;
    for (size_t i = 0; i < notes->count; i++)
        pap_check_say(check, PAP_CHECK_PASS, "%s", notes->items[i]);
}
