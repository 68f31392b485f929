/* Enrolment that may end anywhere can end on a lucky p. */
#include "verifier/verification.h"

#include "mechanism/rules/looks.h"
#include "study/history/sample_size.h"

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
            (!found || chosen->inputs[k]->frame->layout.rows > *units)) {
            found = data;
            *units = chosen->inputs[k]->frame->layout.rows;
        }
    }
    return found;
}

static bool was_fixed(const pap_history *history, const pap_data *data)
{
    if (pap_roster_fixed_sample(history, data))
        return true;
    for (const pap_data *seal = data->first; seal <= data; seal++)
        if (seal->first == data->first && pap_data_was_unseen(history, seal) &&
            pap_json_count(seal->manifest, "rows") == pap_json_count(data->manifest, "rows"))
            return true;
    return false;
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
    if (data && !planned && data->roster_count > 1)
        pap_reason_say(verification, check, grade, ask,
                       "Units were enrolled on %zu rosters, and the plan gave no number of units "
                       "(design.units) before the first.%s",
                       data->roster_count, could);
    if (!data || !pap_units_are_off(planned, units))
        return;
    const bool fixed = was_fixed(history, data);
    pap_reason_say(verification, check, fixed ? PAP_CHECK_NOTE : grade, ask,
                   "The plan was for %zu units, and the study has %zu.%s", planned, units,
                   fixed ? " That was fixed before anyone saw outcomes." : could);
}
