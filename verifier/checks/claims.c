/* Every claim holds, and what the paper leaves out or leans on is named. */
#include "verifier/verification.h"

#include <math.h>

#include "verifier/claims/findings.h"

/* The ids that call for each remark. */
typedef struct {
    pap_names unchecked, elsewhere, starred, understated, coarse, rescaled;
} remarks;

static const char *place_of(const pap_verification *verification, const pap_claim *claim)
{
    if (verification->request->anonymous)
        return claim->location ? claim->location : "The paper";
    return claim->location
               ? pap_arena_printf(verification->arena, "%s (%s)", claim->cell, claim->location)
               : claim->cell;
}

static const char *why_nothing(const pap_result *result, const char *id)
{
    static const char *const reasons[] = {
        [PAP_REPORTED] = "the plan gives no such number",
        [PAP_UNREPORTED] = "the logged data has no outcome for it",
        [PAP_PENDING] = "its dataset has not been run",
        [PAP_MANUAL] = "it is a manual analysis, which pap cannot run"};
    const pap_hypothesis *h = pap_plan_hypothesis(result->plan, id);
    return reasons[h ? result->findings[h - result->plan->hypotheses].status : PAP_REPORTED];
}

static void say_mismatch(const pap_verification *verification, const pap_comparison *c,
                         pap_check *check)
{
    pap_check_say(check, c->grade, "%s: %s for \"%s\" reads %s, but %s%s.%s",
                  place_of(verification, c->claim), c->field, c->claim->id, c->printed,
                  *c->planned ? "the plan gives "
                              : why_nothing(verification->verdict->result, c->claim->id),
                  c->planned, pap_near_miss_words(verification->verdict->result, c));
}

static void judge_stranger(const pap_verification *verification, const pap_claim *claim,
                           remarks *said, pap_check *check)
{
    const pap_plan *plan = verification->verdict->plan;
    pap_arena *arena = verification->arena;
    bool reported = false;
    if (!claim->exploratory) {
        pap_check_say(check, PAP_CHECK_FAIL,
                      "%s: \"%s\" is not in %s, and the row does not call it exploratory. %s",
                      place_of(verification, claim), claim->id,
                      pap_history_knows(verification->history, claim->id)
                          ? "the version of the plan that the other claims and the data fit"
                          : "the plan",
                      pap_id_advice(arena, plan, claim->id));
    } else if (pap_matches_another(verification, claim, &reported)) {
        pap_names_add(arena, &said->elsewhere, claim->id);
    } else if (reported) {
        pap_check_say(check, PAP_CHECK_FAIL, "%s: \"%s\" matches no result that is logged for it.",
                      place_of(verification, claim), claim->id);
    } else {
        pap_names_add(arena, &said->unchecked, claim->id);
    }
}

static const char *with_p(const pap_report *report, size_t index)
{
    const char *id = report->result->plan->hypotheses[index].id;
    const double p = report->result->findings[index].p;
    return isnan(p) ? id : pap_arena_printf(report->arena, "%s (unadjusted p %.2g)", id, p);
}

static void remark_on(const pap_report *report, const pap_claim *claim, size_t index, remarks *said)
{
    const pap_printed *numbers = claim->numbers;
    const pap_plan *plan = report->result->plan;
    if ((claim->stars || pap_p_looks_significant(&numbers[PAP_CLAIM_P]) ||
         pap_p_looks_significant(&numbers[PAP_CLAIM_ADJUSTED_P])) &&
        !pap_ruling_on(plan, report->decisions, index).rejected)
        pap_names_add(report->arena, &said->starred, with_p(report, index));
    static const pap_claim_field in_units[] = {PAP_CLAIM_ESTIMATE,  PAP_CLAIM_SE,
                                               PAP_CLAIM_CI_LOW,    PAP_CLAIM_CI_HIGH,
                                               PAP_CLAIM_BOUND_LOW, PAP_CLAIM_BOUND_HIGH};
    for (size_t i = 0; i < PAP_COUNT(in_units); i++) {
        const pap_printed *printed = &numbers[in_units[i]];
        if (!printed->text)
            continue;
        if (pap_printed_slack(printed) > report->result->findings[index].se)
            pap_names_add(report->arena, &said->coarse, claim->id);
        if (printed->scale != 1 && printed->scale != 100)
            pap_names_add(
                report->arena, &said->rescaled,
                pap_arena_printf(report->arena, "%s (times %g)", claim->id, printed->scale));
    }
}

static void judge_row(const pap_verification *verification, const pap_report *report,
                      const pap_claim *claim, remarks *said, pap_check *check)
{
    pap_verdict *verdict = verification->verdict;
    const pap_hypothesis *h = pap_plan_hypothesis(verdict->plan, claim->id);
    pap_comparison *found = verdict->comparisons + verdict->comparison_count;
    const size_t count = pap_claim_compare(report, claim, found);
    verdict->comparison_count += count;
    if (!h && !pap_plan_test(verdict->plan, claim->id)) {
        judge_stranger(verification, claim, said, check);
        return;
    }
    for (size_t i = 0; i < count; i++)
        if (found[i].grade != PAP_CHECK_PASS)
            say_mismatch(verification, &found[i], check);
        else if (found[i].understated)
            pap_names_add(verification->arena, &said->understated, claim->id);
    if (h)
        remark_on(report, claim, (size_t)(h - verdict->plan->hypotheses), said);
}

static void note(pap_arena *arena, const char *what, const pap_names *ids, pap_check *check)
{
    if (ids->count)
        pap_check_say(check, PAP_CHECK_NOTE, "%s: %s.", what, pap_some_words(arena, ids));
}

static void note_status(const pap_verification *verification, pap_finding_status status,
                        const char *what, pap_check *check)
{
    const pap_result *result = verification->verdict->result;
    pap_names ids = {0};
    for (size_t i = 0; i < result->plan->hypothesis_count; i++)
        if (result->findings[i].status == status)
            pap_names_add(verification->arena, &ids, result->plan->hypotheses[i].id);
    note(verification->arena, what, &ids, check);
}

/* So that an editor with the wrong version of the data asks for the right one. */
static void point_to_another(const pap_verification *verification, pap_check *check)
{
    for (const pap_attempt *attempt = verification->attempts;
         attempt < verification->attempts + verification->history->result_count; attempt++)
        if (!attempt->covered && attempt != verification->chosen &&
            pap_claims_hold(verification->request->claims, attempt->as_logged)) {
            pap_check_say(check, PAP_CHECK_FAIL,
                          "The claims do match %s, which rests on %s. No file given is that data.",
                          pap_result_words(verification, attempt->logged),
                          pap_data_words(verification, attempt->logged->data));
            return;
        }
}

static void judge_claims(pap_verification *verification, const pap_claims *claims, pap_check *check)
{
    pap_verdict *verdict = verification->verdict;
    pap_arena *arena = verification->arena;
    pap_report report = pap_report_open(arena, claims, verdict->result);
    remarks said = {0};
    verdict->comparisons = PAP_NEW(arena, pap_comparison, (claims->count * PAP_MAX_COMPARISONS));
    for (size_t i = 0; i < claims->count; i++)
        judge_row(verification, &report, &claims->rows[i], &said, check);
    if (check->grade == PAP_CHECK_FAIL)
        point_to_another(verification, check);
    size_t held = 0;
    for (size_t i = 0; i < verdict->comparison_count; i++)
        held += verdict->comparisons[i].grade == PAP_CHECK_PASS;
    pap_check_say(check, held ? PAP_CHECK_PASS : PAP_CHECK_NOTE,
                  "%zu of the %zu numbers and decisions in the claims are the plan's.", held,
                  verdict->comparison_count);

    for (size_t i = 0; i < verdict->plan->hypothesis_count; i++)
        if (report.omitted[i])
            pap_names_add(arena, &verdict->omitted, verdict->plan->hypotheses[i].id);
    note(arena, "Registered but left out of the paper, and taken at their worst case",
         &verdict->omitted, check);
    pap_correct_winners(&report, verification->request->services.pool, verdict, check);
    note(arena,
         "Starred or printed with p < 0.05, though no registered test rejects them on what "
         "the paper reports",
         &said.starred, check);
    note(arena,
         "Said not to reject, which holds only without the omitted; the whole result rejects",
         &said.understated, check);
    note(arena, "Exploratory, in no logged result, and not checked", &said.unchecked, check);
    note(arena, "Exploratory, and matching another logged result that was not replayed",
         &said.elsewhere, check);
    note(arena, "Printed so coarsely that an error above one standard error would not show",
         &said.coarse, check);
    note(arena, "Rescaled, so check that the paper states the unit", &said.rescaled, check);
    pap_report_close(&report);
}

void pap_check_claims(pap_verification *verification, pap_check *check)
{
    if (verification->request->claims)
        judge_claims(verification, verification->request->claims, check);
    else
        pap_check_say(check, PAP_CHECK_NOTE,
                      "No claims were given, so no paper was checked. Add --claims FILE.");
    note_status(verification, PAP_UNREPORTED, "Registered, with no outcome in the data", check);
    note_status(verification, PAP_PENDING, "Registered, and waiting for their dataset", check);
    note_status(verification, PAP_MANUAL, "Registered as manual analyses, which pap does not run",
                check);
}
