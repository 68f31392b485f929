/* Tests on the study's own data that a fold's outcomes do not reach that fold's adjustment. */
#include "verifier/verification.h"

#include <math.h>
#include <string.h>

/* The fold of a row that the seed picks, among those that some hypothesis adjusts. */
static bool pick_fold(const pap_result *result, uint32_t *fold)
{
    size_t start = 0;
    for (size_t i = 0; i < sizeof(uint32_t); i++)
        start = start << 8 | result->seed.bytes[i];
    for (size_t step = 0; step < result->rows; step++) {
        const size_t row = (start + step) % result->rows;
        for (size_t i = 0; i < result->plan->hypothesis_count; i++)
            if (result->findings[i].phi && !isnan(result->findings[i].phi[row])) {
                *fold = result->folds[row];
                return true;
            }
    }
    return false;
}

/* Each outcome of the fold moves by its own amount, on the outcome's scale. */
static const double *disturb(pap_arena *arena, const pap_result *result, const double *y,
                             uint32_t fold)
{
    double *moved = PAP_NEW(arena, double, result->rows);
    for (size_t row = 0; row < result->rows; row++)
        moved[row] = result->folds[row] == fold ? -3 * y[row] + (double)(row % 7) + 1.5 : y[row];
    return moved;
}

/* The frame with only the cross-fit hypotheses left to estimate. It borrows from `base`. */
static pap_frame disturbed_frame(pap_arena *arena, const pap_frame *base, const pap_result *result,
                                 uint32_t fold)
{
    pap_frame frame = *base;
    frame.views = PAP_NEW(arena, pap_view, base->plan->hypothesis_count);
    for (size_t i = 0; i < base->plan->hypothesis_count; i++) {
        const double *y = NULL;
        for (size_t k = 0; !y && k < i; k++)
            y = base->views[k].y == base->views[i].y ? frame.views[k].y : NULL;
        frame.views[i] = base->views[i];
        frame.views[i].y = !result->findings[i].phi ? NULL
                           : y                      ? y
                               : disturb(arena, result, base->views[i].y, fold);
    }
    return frame;
}

static bool phi_moved(const pap_result *result, const double *before, const double *after,
                      uint32_t fold)
{
    for (size_t row = 0; row < result->rows; row++)
        if (result->folds[row] == fold && !isnan(before[row]) &&
            (!after || before[row] != after[row]))
            return true;
    return false;
}

void pap_probe_leak(pap_verification *verification, const pap_inputs *inputs,
                    const pap_result *result, pap_check *check)
{
    const pap_plan *plan = result->plan;
    uint32_t fold;
    if (!pick_fold(result, &fold))
        return;
    pap_arena arena = {0};
    const pap_frame frame = disturbed_frame(&arena, inputs->frame, result, fold);
    pap_analysis analysis = inputs->analysis;
    analysis.frame = &frame;
    analysis.carried = NULL;
    pap_result *again = NULL;
    pap_error fault;
    const pap_status status = pap_analyse(&analysis, &again, &fault);
    pap_names leaky = {0};
    for (size_t i = 0; status == PAP_OK && i < plan->hypothesis_count; i++)
        if (result->findings[i].phi &&
            phi_moved(result, result->findings[i].phi, again->findings[i].phi, fold))
            pap_names_add(&arena, &leaky, plan->hypotheses[i].id);

    if (status == PAP_ESYSTEM)
        verification->status = pap_fail(verification->err, status, "%s", fault.message);
    else if (status != PAP_OK)
        pap_check_say(check, PAP_CHECK_UNPROVEN, "The test for leaks cannot be run: %s.",
                      pap_failure_words(verification, plan, &fault));
    else if (leaky.count)
        pap_check_say(check, pap_plan_runs_script(plan) ? PAP_CHECK_UNPROVEN : PAP_CHECK_FAIL,
                      "Changing the outcomes of fold %u moved that fold's own adjustment, in: %s.",
                      fold + 1, pap_some_words(&arena, &leaky));
    else
        pap_check_say(check, PAP_CHECK_PASS,
                      "Changing the outcomes of fold %u left that fold's adjustment unchanged.",
                      fold + 1);
    pap_result_free(again);
    pap_arena_free(&arena);
}
