/* Enrolment that may end anywhere can end on a lucky p. */
#include "verifier/verification.h"

#include <math.h>

#include "mechanism/rules/looks.h"
#include "study/history/sample_size.h"
#include "verifier/sample/analysed.h"

/* The result's largest dataset, as a midline may ask only some of the units. An interim look is
 * meant to have fewer. NULL if none was read. */
static const pap_data *fullest(const pap_verification *verification, size_t *units)
{
    const pap_attempt *chosen = verification->chosen;
    const pap_data *found = NULL;
    for (size_t k = 0; k < chosen->logged->rests_on_count; k++) {
        const pap_data *data = chosen->logged->rests_on[k];
        if (chosen->inputs[k] &&
            pap_dataset_information(verification->verdict->plan, data->dataset) >= 1 &&
            (!found || chosen->inputs[k]->frame->layout.units > *units)) {
            found = data;
            *units = chosen->inputs[k]->frame->layout.units;
        }
    }
    return found;
}

static bool was_sealed(const pap_history *history, const pap_data *data)
{
    for (const pap_data *seal = data->first; seal <= data; seal++)
        if (seal->first == data->first && pap_data_was_unseen(history, seal) &&
            pap_json_count(seal->manifest, "rows") == pap_json_count(data->manifest, "rows"))
            return true;
    return false;
}

/* The units that have an outcome; where each has several rows, all of them. */
static size_t units_observed(const pap_frame *frame, size_t index)
{
    const pap_hypothesis *h = &frame->plan->hypotheses[index];
    const pap_layout *layout = &pap_frame_of(frame, h->model->table)->layout;
    const double lost = layout->units == layout->rows ? pap_share_lost(frame, index) : 0;
    return (size_t)lround((double)layout->units * (1 - lost));
}

/* A look that may come at any time can come on a lucky p. One that counts events has no planned
 * number of units. */
static void judge_looks(pap_verification *verification, size_t planned, pap_check *check)
{
    const pap_attempt *chosen = verification->chosen;
    const pap_verdict *verdict = verification->verdict;
    for (size_t k = 0; k < chosen->logged->rests_on_count; k++) {
        const pap_data *data = chosen->logged->rests_on[k];
        const double share = pap_dataset_information(verdict->plan, data->dataset);
        const size_t due = (size_t)lround(share * (double)planned);
        for (size_t i = 0; chosen->inputs[k] && share < 1 && i < verdict->plan->hypothesis_count;
             i++) {
            const pap_hypothesis *h = &verdict->plan->hypotheses[i];
            if (!pap_is_claimed(verdict, i) || pap_verification_data(verification, h) != data ||
                json_object_get(verdict->result->findings[i].details, "events"))
                continue;
            const size_t units = units_observed(chosen->inputs[k]->frame, i);
            const size_t listed = chosen->inputs[k]->frame->layout.units;
            /* Without a roster, the file's units are those that were due, lost ones among them. */
            if (pap_units_are_off(due, units) &&
                (data->roster_count || pap_units_are_off(due, listed)))
                pap_reason_say(
                    verification, check,
                    was_sealed(verification->history, data) ? PAP_CHECK_NOTE : PAP_CHECK_UNPROVEN,
                    "Ask the authors why they looked when they did, and whether anyone had "
                    "seen outcomes by then.",
                    "The look at \"%s\" was planned for %zu units, and came at %zu.", h->id, due,
                    units);
        }
    }
}

void pap_judge_sample_size(pap_verification *verification, pap_check *check)
{
    const pap_history *history = verification->history;
    const pap_names findings = pap_claimed_ids(verification->arena, verification->verdict);
    const size_t planned = pap_units_planned(history);
    const char *ask =
        "Ask the authors why enrolment ended where it did, and whether anyone had seen "
        "outcomes by then.";
    const char *could =
        findings.count ? pap_arena_printf(verification->arena,
                                          " Enrolment could have stopped on these findings: %s.",
                                          pap_some_words(verification->arena, &findings))
                       : "";
    const pap_grade grade = findings.count ? PAP_CHECK_UNPROVEN : PAP_CHECK_NOTE;
    size_t units = 0;
    const pap_data *data = fullest(verification, &units);
    const size_t rosters = verification->chosen->logged->data->roster_count;
    judge_looks(verification, planned, check);
    if (!planned && rosters > 1)
        pap_reason_say(verification, check, grade, ask,
                       "Units were enrolled on %zu rosters, and the plan gave no number of units "
                       "(design.units) before the first.%s",
                       rosters, could);
    if (!data || !pap_units_are_off(planned, units))
        return;
    const bool fixed = pap_roster_fixed_sample(history, data) || was_sealed(history, data);
    pap_reason_say(verification, check, fixed ? PAP_CHECK_NOTE : grade, ask,
                   "The plan was for %zu units, and the study has %zu.%s", planned, units,
                   fixed ? " That was fixed before anyone saw outcomes." : could);
}
