/* What each hypothesis's standing asks of the paper. */
#include "verifier/order/order.h"

static pap_names with_standing(const pap_verification *verification, pap_standing standing,
                               bool only_in_tests)
{
    const pap_plan *plan = verification->verdict->plan;
    pap_names ids = {0};
    for (size_t i = 0; i < plan->hypothesis_count; i++)
        if (verification->positions[i].standing == standing &&
            verification->positions[i].only_in_tests == only_in_tests)
            pap_names_add(verification->arena, &ids, plan->hypotheses[i].id);
    return ids;
}

/* Any number of an exploratory hypothesis needs the label, significant or not. */
static pap_names unlabelled_exploration(const pap_verification *verification)
{
    const pap_verdict *verdict = verification->verdict;
    const pap_claims *claims = verification->request->claims;
    pap_names ids = {0};
    for (size_t i = 0; claims && i < claims->count; i++) {
        const pap_claim *claim = &claims->rows[i];
        const pap_hypothesis *h = pap_plan_hypothesis(verdict->plan, claim->id);
        const pap_test *test = pap_plan_test(verdict->plan, claim->id);
        if (claim->exploratory || claim->empty)
            continue;
        if (h ? verdict->standings[h - verdict->plan->hypotheses] == PAP_EXPLORATORY
              : test && pap_test_leans_on(verification->arena, verdict->result, test,
                                          verdict->standings, PAP_EXPLORATORY))
            pap_names_add(verification->arena, &ids, claim->id);
    }
    return ids;
}

static pap_names unlabelled_follow_ups(const pap_verification *verification)
{
    const pap_verdict *verdict = verification->verdict;
    const pap_plan *plan = verdict->plan;
    pap_names ids = {0};
    for (size_t i = 0; i < plan->hypothesis_count; i++)
        if (verdict->standings[i] == PAP_FOLLOW_UP && verdict->claimed[i].unlabelled)
            pap_names_add(verification->arena, &ids, plan->hypotheses[i].id);
    for (size_t t = 0; t < plan->test_count; t++)
        if (verdict->claimed_tests[t].unlabelled &&
            pap_test_leans_on(verification->arena, verdict->result, &plan->tests[t],
                              verdict->standings, PAP_FOLLOW_UP))
            pap_names_add(verification->arena, &ids, plan->tests[t].id);
    return ids;
}

void pap_judge_standings(pap_verification *verification, pap_check *order)
{
    pap_say_of(verification, order, PAP_CHECK_UNPROVEN,
               "Ask the authors to report the analysis as it was first planned, and to add the "
               "changed one under a new id, as exploratory.",
               "The plan for these was amended after their data was logged",
               with_standing(verification, PAP_DEVIATED, false));
    pap_say_of(verification, order, PAP_CHECK_UNPROVEN,
               "Ask the authors to call them exploratory, in the paper and under `exploratory` in "
               "the claims.",
               "These rest on what was added after the data, and the claims do not call them "
               "exploratory",
               unlabelled_exploration(verification));
    pap_say_of(verification, order, PAP_CHECK_UNPROVEN,
               "Ask the authors to say so in the paper, and to put yes under `follow_up` in the "
               "claims.",
               "These findings were planned only after earlier data had been logged, and are not "
               "called a follow-up",
               unlabelled_follow_ups(verification));
    pap_note_of(verification, order, "Exploratory, added or given a dataset after data was logged",
                with_standing(verification, PAP_EXPLORATORY, false));
    pap_note_of(verification, order,
                "A follow-up, added or changed after other data was logged but before its own",
                with_standing(verification, PAP_FOLLOW_UP, false));
    pap_note_of(verification, order,
                "In a test that was amended after the data, so any finding must pass the original "
                "too",
                with_standing(verification, PAP_DEVIATED, true));
}
