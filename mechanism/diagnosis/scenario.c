#include "mechanism/diagnosis/scenario.h"

#include "mechanism/diagnosis/effects/term_effect.h"
#include "mechanism/diagnosis/enrolment.h"
#include "mechanism/diagnosis/takeup.h"
#include "mechanism/rules/looks.h"

/* A pilot that stands for one dataset has that look's rows alone. */
static double share_seen(const pap_frame *frame, const pap_hypothesis *hypothesis)
{
    return frame->dataset ? 1 : pap_dataset_information(frame->plan, hypothesis->dataset);
}

static const pap_frame *frame_of(const pap_scenario *scenario, size_t index)
{
    return pap_frame_of(scenario->frame, scenario->frame->plan->hypotheses[index].model->table);
}

static void hide_late_rows(const pap_scenario *scenario, size_t index, double share)
{
    const pap_frame *frame = frame_of(scenario, index);
    pap_view *view = &frame->views[index];
    if (!view->y)
        return;
    double *y = PAP_NEW(&scenario->frame->arena, double, frame->layout.rows);
    for (size_t row = 0; row < frame->layout.rows; row++)
        y[row] = pap_row_has_entered(frame, scenario->entries, row, share) ? view->y[row] : NAN;
    view->y = y;
}

pap_scenario pap_scenario_start(pap_arena *arena, pap_frame *frame, pap_random *random)
{
    pap_scenario scenario = {.frame = frame};
    for (size_t i = 0; i < frame->plan->hypothesis_count; i++) {
        const double share = share_seen(frame, &frame->plan->hypotheses[i]);
        if (share == 1)
            continue;
        if (!scenario.entries)
            scenario.entries = pap_enrolment_draw(arena, frame, random);
        hide_late_rows(&scenario, i, share);
    }
    scenario.random = *random;
    return scenario;
}

static void shift_outcome(const pap_scenario *scenario, size_t index, double effect)
{
    const pap_frame *frame = frame_of(scenario, index);
    pap_view *view = &frame->views[index];
    if (!view->y || effect == 0)
        return;
    const char *name = pap_takeup_endogenous(&frame->plan->hypotheses[index]);
    const double *dose = name ? pap_frame_column(frame, name)->numbers : view->d;
    double *y = PAP_NEW(&scenario->frame->arena, double, frame->layout.rows);
    for (size_t row = 0; row < frame->layout.rows; row++)
        y[row] = view->y[row] + (isnan(dose[row]) ? 0 : effect * dose[row]);
    view->y = y;
}

static pap_status change_sample(const void *context, const pap_hypothesis *hypothesis,
                                pap_arena *arena, pap_model_sample *sample, pap_error *err)
{
    const pap_scenario *scenario = context;
    const double effect = scenario->effects[hypothesis - scenario->frame->plan->hypotheses];
    const double share = share_seen(scenario->frame, hypothesis);
    pap_random random = scenario->random;
    const pap_status status = pap_term_effect_give(arena, hypothesis, effect, &random, sample, err);
    if (status != PAP_OK || share == 1)
        return status;
    bool *entered = PAP_NEW(arena, bool, sample->n), any = false;
    for (size_t i = 0; i < sample->n; i++) {
        entered[i] = pap_row_has_entered(sample->frame, scenario->entries, sample->rows[i], share);
        any = any || entered[i];
    }
    if (!any)
        return pap_fail(err, PAP_EINPUT, "no row has entered by its look. Give a larger file");
    *sample = pap_model_sample_subset(arena, sample, entered);
    return PAP_OK;
}

void pap_scenario_give(pap_scenario *scenario, const double *effects, pap_analysis *analysis)
{
    for (size_t i = 0; i < scenario->frame->plan->hypothesis_count; i++)
        shift_outcome(scenario, i, effects[i] - (scenario->effects ? scenario->effects[i] : 0));
    scenario->effects = effects;
    analysis->change = (pap_sample_change){change_sample, scenario};
}
