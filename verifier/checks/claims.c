/* Every claim holds, and what the paper leaves out or leans on is named. */
#include "verifier/verification.h"

#include "verifier/claims/paper.h"
#include "verifier/claims/variants.h"

#include <assert.h>
#include <string.h>

/* The ids that call for each remark. */
typedef struct {
    pap_names unchecked, elsewhere, unreplayed, understated, coarse, rescaled, added;
    size_t explained; /* rows that were tried under other options */
} remarks;

static const char *why_nothing(const pap_verdict *verdict, const pap_comparison *c)
{
    static const char *const reasons[] = {
        [PAP_REPORTED] = "the plan gives no such number",
        [PAP_UNREPORTED] = "the logged data has no outcome for it",
        [PAP_PENDING] = "its dataset has not been run",
        [PAP_MANUAL] = "it is a manual analysis, which pap cannot run"};
    const pap_hypothesis *h = pap_plan_hypothesis(verdict->plan, c->claim->id);
    if (c->needs_manual)
        return "that depends on a manual analysis, which pap cannot run";
    return reasons[h ? verdict->result->findings[h - verdict->plan->hypotheses].status
                     : PAP_REPORTED];
}

static void say_mismatch(pap_verification *verification, pap_comparison *c, const char *variant,
                         pap_check *check)
{
    const pap_verdict *verdict = verification->verdict;
    if (c->usual) {
        pap_reason_say(verification, check, c->grade,
                       "Ask the authors to print the guarded number, or to say that the finding is "
                       "not significant: `reject` no.",
                       "%s: %s for \"%s\" reads %s. That is the usual one, which alone is "
                       "significant; the guard gives %s.",
                       pap_claim_place(verification, c->claim), c->field, c->claim->id, c->printed,
                       c->planned)
            ->comparison = c;
        return;
    }
    c->last_digit = pap_is_last_digit(verdict->result, c);
    const char *ask =
        c->excuse       ? pap_arena_printf(verification->arena,
                                           "%s Ask the authors to print the plan's number.", c->excuse)
        : c->last_digit ? "Ask the authors to correct the last digit."
        : c->grade == PAP_CHECK_UNPROVEN && !c->number && strcmp(c->field, "reject") == 0 &&
                *c->planned
            ? "Ask the authors to call it exploratory, or to print its p without a decision."
        : c->grade == PAP_CHECK_UNPROVEN
            ? "Ask the authors for the code and output behind it, and check it by hand."
            : NULL;
    pap_reason_say(verification, check, c->grade, ask, "%s: %s for \"%s\" reads %s, but %s%s.%s",
                   pap_claim_place(verification, c->claim), c->field, c->claim->id, c->printed,
                   *c->planned ? "the plan gives " : why_nothing(verdict, c), c->planned,
                   *variant ? variant : pap_near_miss_words(verdict->result, c))
        ->comparison = c;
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
                      pap_claim_place(verification, claim), claim->id,
                      pap_history_knows(verification->history, claim->id)
                          ? "the version of the plan that the other claims and the data fit"
                          : "the plan",
                      pap_id_advice(arena, plan, claim->id));
    } else if (pap_matches_another(verification, claim, &reported)) {
        pap_names_add(arena, &said->elsewhere, claim->id);
    } else if (reported) {
        pap_check_say(check, PAP_CHECK_FAIL, "%s: \"%s\" matches no result that is logged for it.",
                      pap_claim_place(verification, claim), claim->id);
    } else {
        pap_names_add(arena, &said->unchecked, claim->id);
    }
}

static void remark_on(pap_verification *verification, const pap_report *report,
                      const pap_claim *claim, size_t index, remarks *said)
{
    const pap_hypothesis *h = &report->result->plan->hypotheses[index];
    if (pap_claim_is_finding(claim, h) && claim->reject != PAP_CLAIM_NO &&
        report->conclusions.hypotheses[index] != PAP_REJECTED &&
        report->conclusions.hypotheses[index] != PAP_JOINTLY_REJECTED)
        pap_names_add(report->arena, &verification->unrejected, pap_id_with_p(report, index));
    for (pap_claim_field field = 0; field < PAP_CLAIM_FIELDS; field++) {
        const pap_printed *printed = &claim->numbers[field];
        if (!printed->text || pap_claim_field_kind(field) > PAP_FIELD_ERROR)
            continue;
        if (pap_printed_slack(printed) > report->result->findings[index].se)
            pap_names_add(report->arena, &said->coarse, claim->id);
        if (printed->scale != 1 && printed->scale != 100)
            pap_names_add(
                report->arena, &said->rescaled,
                pap_arena_printf(report->arena, "%s (times %g)", claim->id, printed->scale));
    }
}

/* Whether the hypothesis, or each of the test's, was computed again and not only read in the log.
 */
static bool was_replayed(const pap_verification *verification, const pap_hypothesis *h,
                         const pap_test *test)
{
    assert(h || test);
    const pap_attempt *chosen = verification->chosen;
    bool replayed = chosen->replayed;
    for (size_t i = 0; !h && i < test->count; i++)
        replayed =
            replayed &&
            was_replayed(verification, &verification->verdict->plan->hypotheses[test->of[i]], NULL);
    for (size_t k = 0; h && k < chosen->logged->rests_on_count; k++)
        if (chosen->logged->rests_on[k] == pap_verification_data(verification, h))
            replayed = replayed && chosen->steps[k];
    return replayed;
}

/* Each try is a fit, so only the first rows that fail get them. */
static const char *explain(const pap_verification *verification, const pap_comparison *found,
                           size_t count, const pap_hypothesis *h, remarks *said)
{
    enum { MOST_EXPLAINED = 25 };
    for (const pap_comparison *c = found; h && c < found + count; c++)
        if (c->number && c->grade == PAP_CHECK_FAIL)
            return said->explained++ < MOST_EXPLAINED ? pap_variant_words(verification, c->claim, h)
                                                      : "";
    return "";
}

/* A description is checked, but is no registered finding. */
static void judge_description(pap_verification *verification, const pap_summary_spec *summary,
                              pap_comparison *found, size_t count, remarks *said, pap_check *check)
{
    const pap_attempt *chosen = verification->chosen;
    bool replayed = false;
    for (size_t k = 0; chosen->replayed && k < chosen->logged->rests_on_count; k++)
        if (pap_same_dataset(summary->dataset, chosen->logged->rests_on[k]->dataset))
            replayed = chosen->steps[k] != NULL;
    for (pap_comparison *c = found; c < found + count; c++)
        if (c->grade != PAP_CHECK_PASS) {
            say_mismatch(verification, c, "", check);
        } else if (!replayed) {
            c->grade = PAP_CHECK_UNPROVEN;
            pap_names_add(verification->arena, &said->unreplayed, summary->id);
        }
    const pap_summary_spec *first =
        pap_plan_summary(verification->history->data->version->plan, summary->id);
    if (!first || strcmp(first->value->source, summary->value->source) != 0)
        pap_names_add(verification->arena, &said->added, summary->id);
}

/* Gives whether it compared a registered number or decision, other than a count. */
static bool judge_row(pap_verification *verification, const pap_report *report,
                      const pap_claim *claim, remarks *said, pap_check *check)
{
    pap_verdict *verdict = verification->verdict;
    const pap_hypothesis *h = pap_plan_hypothesis(verdict->plan, claim->id);
    const pap_test *test = pap_plan_test(verdict->plan, claim->id);
    pap_comparison *found = verdict->comparisons + verdict->comparison_count;
    const size_t count = pap_claim_compare(report, claim, found);
    verdict->comparison_count += count;
    const pap_summary_spec *summary = pap_plan_summary(verdict->plan, claim->id);
    if (summary) {
        judge_description(verification, summary, found, count, said, check);
        return false;
    }
    if (!h && !test) {
        judge_stranger(verification, claim, said, check);
        return false;
    }
    const char *variant = explain(verification, found, count, h, said);
    for (pap_comparison *c = found; c < found + count; c++)
        if (c->grade != PAP_CHECK_PASS) {
            say_mismatch(verification, c, variant, check);
        } else if (!was_replayed(verification, h, test)) {
            c->grade = PAP_CHECK_UNPROVEN;
            pap_names_add(verification->arena, &said->unreplayed, claim->id);
        } else if (c->understated) {
            pap_names_add(verification->arena, &said->understated, claim->id);
        }
    if (h)
        remark_on(verification, report, claim, (size_t)(h - verdict->plan->hypotheses), said);
    return !claim->empty &&
           !(h && verdict->standings[h - verdict->plan->hypotheses] == PAP_EXPLORATORY);
}

static void note_status(pap_verification *verification, pap_finding_status status, const char *what,
                        pap_check *check)
{
    const pap_result *result = verification->verdict->result;
    pap_names ids = {0};
    for (size_t i = 0; i < result->plan->hypothesis_count; i++)
        if (result->findings[i].status == status)
            pap_names_add(verification->arena, &ids, result->plan->hypotheses[i].id);
    pap_note_of(verification, check, what, ids);
}

/* So that an editor with the wrong version of the data asks for the right one. */
static void point_to_another(pap_verification *verification, pap_check *check)
{
    for (const pap_attempt *attempt = verification->attempts;
         attempt < verification->attempts + verification->history->result_count; attempt++)
        if (!attempt->covered && attempt != verification->chosen &&
            pap_claims_hold(verification->request->claims, attempt->as_logged)) {
            pap_reason_say(verification, check, PAP_CHECK_FAIL, "Ask the authors for that file.",
                           "The claims do match %s, which rests on %s. No file given is that data.",
                           pap_result_words(verification, attempt->logged),
                           pap_data_words(verification, attempt->logged->data));
            return;
        }
}

static void say_remarks(pap_verification *verification, const remarks *said, pap_check *check)
{
    pap_say_of(verification, check, PAP_CHECK_UNPROVEN, NULL,
               PAP_NOT_CHECKED ", as they agree with the log but were not replayed",
               said->unreplayed);
    pap_note_of(verification, check,
                "Shown as significant, though no registered test rejects them on what the paper "
                "reports",
                verification->unrejected);
    pap_note_of(
        verification, check,
        "Said not to reject, which holds only without the omitted; the whole result rejects",
        said->understated);
    pap_note_of(verification, check, "Exploratory, in no logged result, and not checked",
                said->unchecked);
    pap_note_of(verification, check,
                "Exploratory, and matching another logged result that was not replayed",
                said->elsewhere);
    pap_note_of(verification, check,
                "Printed so coarsely that an error above one standard error would not show",
                said->coarse);
    pap_note_of(verification, check,
                "Descriptions that were added or changed after data was logged", said->added);
    pap_note_of(verification, check, "Rescaled, so check that the paper states the unit",
                said->rescaled);
}

static void judge_claims(pap_verification *verification, const pap_claims *claims, pap_check *check)
{
    pap_verdict *verdict = verification->verdict;
    const pap_report *report = &verification->report;
    remarks said = {0};
    bool checked = false;
    verdict->comparisons =
        PAP_NEW(verification->arena, pap_comparison, (claims->count * PAP_MAX_COMPARISONS));
    for (size_t i = 0; i < claims->count; i++)
        checked = judge_row(verification, report, &claims->rows[i], &said, check) || checked;
    if (check->grade == PAP_CHECK_FAIL)
        point_to_another(verification, check);
    size_t held = 0;
    for (size_t i = 0; i < verdict->comparison_count; i++)
        held += verdict->comparisons[i].grade == PAP_CHECK_PASS;
    if (held)
        pap_check_say(check, PAP_CHECK_PASS,
                      "%zu of the %zu numbers and decisions in the %s are the plan's.", held,
                      verdict->comparison_count, verdict->paper ? "paper" : "claims");
    if (verdict->paper)
        pap_judge_paper(verification, check);
    if (!checked && verdict->paper)
        pap_reason_say(verification, check, PAP_CHECK_UNPROVEN,
                       "Check that this is the study's paper, and add its appendix with --paper.",
                       "No planned result was found in the paper.");
    else if (!checked)
        pap_reason_say(verification, check, PAP_CHECK_UNPROVEN,
                       "Ask the authors for the paper's estimates or decisions, under the ids of "
                       "the plan.",
                       "The claims hold no estimate or decision that was registered.");
    pap_judge_appearance(verification, check);
    pap_judge_omissions(verification, report, check);
    pap_correct_winners(report, verification->request->services.pool, verdict, check);
    say_remarks(verification, &said, check);
}

void pap_check_claims(pap_verification *verification, pap_check *check)
{
    if (verification->request->claims)
        judge_claims(verification, verification->request->claims, check);
    else
        pap_check_say(check, PAP_CHECK_NOTE,
                      "No paper was checked. Add --paper FILE, or its numbers with --claims FILE.");
    pap_judge_levels(verification, &verification->report, check);
    note_status(verification, PAP_UNREPORTED, "Registered, with no outcome in the data", check);
    note_status(verification, PAP_PENDING, "Registered, and waiting for their dataset", check);
    note_status(verification, PAP_MANUAL, "Registered as manual analyses, which pap does not run",
                check);
}
