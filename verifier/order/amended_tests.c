/* A test that changes once any data is logged may have been fitted to that data. So a finding must
 * also pass the tests that were in force at each data entry. */
#include "verifier/order/order.h"

#include "study/plan/changes.h"
#include "verifier/claims/comparison.h"

/* The first logged finding of a hypothesis as this version defines it; NULL if there is none. */
static const pap_finding *first_logged(pap_verification *verification, const pap_version *version,
                                       const pap_change **changes, size_t index)
{
    for (size_t i = 0; i < verification->history->result_count; i++) {
        pap_attempt *attempt = &verification->attempts[i];
        const pap_version *theirs = attempt->logged->version;
        const pap_hypothesis *h =
            pap_plan_hypothesis(theirs->plan, version->plan->hypotheses[index].id);
        const pap_finding *finding =
            h ? &attempt->as_logged->findings[h - theirs->plan->hypotheses] : NULL;
        if (!finding || finding->status != PAP_REPORTED)
            continue;
        if (!changes[theirs->number - 1])
            changes[theirs->number - 1] =
                pap_hypothesis_changes(verification->arena, theirs->plan, version->plan);
        if (changes[theirs->number - 1][index] < PAP_CHANGED_IN_ITSELF) {
            (void)pap_attempt_replay(verification, attempt); /* a false one then fails `replay` */
            return finding;
        }
    }
    return NULL;
}

/* That version's tests, decided on the chosen findings. A hypothesis that has changed or gone since
 * keeps its logged finding, and without one is at its worst case. */
static pap_result *under_tests_of(pap_verification *verification, const pap_version *version,
                                  const pap_change *since)
{
    const pap_plan *plan = verification->verdict->plan, *then = version->plan;
    pap_result *result = pap_result_under(then, verification->verdict->result);
    bool *hidden = PAP_NEW(verification->arena, bool, then->hypothesis_count);
    const pap_change **changes =
        PAP_NEW(verification->arena, const pap_change *, verification->history->version_count);
    for (size_t i = 0; i < then->hypothesis_count; i++) {
        const pap_hypothesis *h = pap_plan_hypothesis(plan, then->hypotheses[i].id);
        if (h && since[h - plan->hypotheses] < PAP_CHANGED_IN_ITSELF)
            continue;
        const pap_finding *logged = first_logged(verification, version, changes, i);
        hidden[i] = !logged;
        if (logged)
            pap_finding_copy(logged, &result->findings[i]);
    }
    pap_result_decide_all(result, hidden);
    return result;
}

/* Whether each test says no more of the hypothesis than its namesake in `original` does or, without
 * one, than the original's tests do together. */
static bool passes(const pap_result *result, size_t index, const pap_result *original)
{
    const pap_plan *plan = result->plan, *then = original->plan;
    const size_t there =
        (size_t)(pap_plan_hypothesis(then, plan->hypotheses[index].id) - then->hypotheses);
    for (const pap_test *test = plan->tests; test < plan->tests + plan->test_count; test++) {
        const pap_test *twin = pap_plan_test(then, test->id);
        if (twin && pap_test_place(twin, there) == twin->count)
            twin = NULL;
        if (pap_stance_on(result, test, index) > pap_stance_on(original, twin, there))
            return false;
    }
    return true;
}

static void judge_at(pap_verification *verification, const pap_data *data, pap_names *failed)
{
    const pap_verdict *verdict = verification->verdict;
    const pap_change *since =
        pap_hypothesis_changes(verification->arena, data->version->plan, verdict->plan);
    pap_result *original = NULL;
    for (size_t i = 0; i < verdict->plan->hypothesis_count; i++) {
        const pap_data *from = verification->positions[i].bound_from;
        if (!pap_is_claimed(verdict, i) || since[i] != PAP_CHANGED_IN_TESTS || !from ||
            from->version > data->version)
            continue;
        original = original ? original : under_tests_of(verification, data->version, since);
        if (!passes(verdict->result, i, original))
            pap_names_add(verification->arena, failed, verdict->plan->hypotheses[i].id);
    }
    pap_result_free(original);
}

void pap_judge_amended_tests(pap_verification *verification, pap_check *order)
{
    const pap_history *history = verification->history;
    pap_names failed = {0};
    for (const pap_data *data = history->data; data < history->data + history->data_count; data++)
        if (data->version < verification->verdict->version &&
            (data == history->data || data->version != data[-1].version))
            judge_at(verification, data, &failed);
    pap_say_of(verification, order, PAP_CHECK_UNPROVEN,
               "Ask the authors to report the decisions of the original tests.",
               "A test was amended, or a hypothesis removed, after data was logged, and the "
               "original tests do not give these findings",
               failed);
}
