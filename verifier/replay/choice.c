/* Which of a study's logged results a paper is judged by. */
#include "verifier/verification.h"

#include "verifier/claims/comparison.h"

static bool rests_on(const pap_logged_result *result, const pap_data *data)
{
    for (size_t i = 0; i < result->rests_on_count; i++)
        if (result->rests_on[i] == data)
            return true;
    return false;
}

/* Whether a later dataset completes it, in a result that the files fit as well. */
static bool is_completed(const pap_verification *verification, const pap_attempt *attempt)
{
    const pap_logged_result *own = attempt->logged;
    for (const pap_attempt *later = attempt + 1;
         later < verification->attempts + verification->history->result_count; later++) {
        bool completes = later->logged->rests_on_count > own->rests_on_count &&
                         (pap_attempt_is_whole(later) || !pap_attempt_is_whole(attempt));
        for (size_t i = 0; completes && i < own->rests_on_count; i++)
            completes = rests_on(later->logged, own->rests_on[i]);
        if (completes)
            return true;
    }
    return false;
}

bool pap_matches_another(const pap_verification *verification, const pap_claim *claim,
                         bool *reported)
{
    for (size_t i = 0; i < verification->history->result_count; i++) {
        const pap_result *result = verification->attempts[i].as_logged;
        const pap_hypothesis *h = pap_plan_hypothesis(result->plan, claim->id);
        if (!h || result->findings[h - result->plan->hypotheses].status != PAP_REPORTED)
            continue;
        *reported = true;
        const pap_report whole = pap_report_open(verification->arena, NULL, result);
        pap_comparison found[PAP_MAX_COMPARISONS];
        size_t count = pap_claim_compare(&whole, claim, found);
        while (count && found[count - 1].grade == PAP_CHECK_PASS)
            count--;
        if (!count)
            return true;
    }
    return false;
}

static bool holds_elsewhere(const pap_verification *verification, const pap_claim *claim)
{
    bool reported = false;
    return claim->exploratory && (pap_matches_another(verification, claim, &reported) || !reported);
}

/* Whether the result reports every claimed id that any version of the plan knows. If `lenient`, it
 * may leave exploratory ones to another result. */
static bool reports_all(const pap_verification *verification, const pap_result *result,
                        bool lenient)
{
    const pap_claims *claims = verification->request->claims;
    for (size_t i = 0; i < claims->count; i++) {
        const char *id = claims->rows[i].id;
        const pap_hypothesis *h = pap_plan_hypothesis(result->plan, id);
        const pap_finding_status status =
            h ? result->findings[h - result->plan->hypotheses].status : PAP_REPORTED;
        if (!claims->rows[i].empty && (status == PAP_UNREPORTED || status == PAP_PENDING))
            return false;
        if (!h && !pap_plan_test(result->plan, id) && !pap_plan_summary(result->plan, id) &&
            pap_history_knows(verification->history, id) &&
            !(lenient && holds_elsewhere(verification, &claims->rows[i])))
            return false;
    }
    return true;
}

/* Each of these outweighs all that follow it. */
enum { FITS_DATA = 16, CLAIMS_HOLD = 8, REPORTS_ALL = 4, HAS_ALL_DATA = 2, IS_COMPLETE = 1 };

static unsigned merit(const pap_verification *verification, const pap_attempt *attempt)
{
    const pap_claims *claims = verification->request->claims;
    const bool reports = !claims || reports_all(verification, attempt->as_logged, false);
    const bool hold = !claims || (reports_all(verification, attempt->as_logged, true) &&
                                  pap_claims_hold(claims, attempt->as_logged));
    return (attempt->covered ? FITS_DATA : 0U) | (hold ? CLAIMS_HOLD : 0U) |
           (reports ? REPORTS_ALL : 0U) | (pap_attempt_is_whole(attempt) ? HAS_ALL_DATA : 0U) |
           (is_completed(verification, attempt) ? 0U : IS_COMPLETE);
}

pap_attempt *pap_attempt_choose(const pap_verification *verification)
{
    const size_t count = verification->history->result_count;
    size_t best = 0;
    unsigned most = 0;
    for (size_t i = 0; count > 1 && i < count; i++) {
        const unsigned own = merit(verification, &verification->attempts[i]);
        if (own > most) {
            most = own;
            best = i;
        }
    }
    return &verification->attempts[best];
}
