/* Who was lost from each arm, and whether that could explain a finding. */
#include "verifier/verification.h"

#include <math.h>

#include "verifier/sample/bounds.h"
#include "verifier/sample/excluded.h"
#include "verifier/sample/gap.h"

#define UNEVEN 0.01

static const char *const ask = "Ask the authors why these units were lost, and to report Lee's "
                               "bounds in place of the finding.";

/* How far attrition could move a hypothesis's estimate, if it differs by arm. */
typedef struct {
    bool uneven;
    double down, up; /* infinite if nothing bounds it */
} reach;

static double chance_of_losses(const pap_analysed *a)
{
    pap_arena arena = {0};
    const pap_two_arms two = pap_two_arms_take(&arena, &a->frame->layout, a->d, a->meant);
    for (size_t i = 0; i < two.count; i++)
        two.values[i] = !a->used[two.rows[i]];
    const double chance = pap_gap_measure(&two, UNEVEN).chance;
    pap_arena_free(&arena);
    return chance;
}

static void judge_comparison(pap_verification *verification, const pap_analysed *a, reach *out,
                             pap_check *check)
{
    const pap_verdict *verdict = verification->verdict;
    const size_t index = (size_t)(a->hypothesis - verdict->plan->hypotheses);
    const pap_finding *finding = &verdict->result->findings[index];
    const pap_layout *layout = &a->frame->layout;
    size_t all[2] = {0}, lost[2] = {0};
    for (size_t row = 0; row < layout->rows; row++) {
        const bool treated = a->binary && a->d[row] == 1;
        all[treated] += a->meant[row];
        lost[treated] += a->meant[row] && !a->used[row];
    }
    if (!lost[0] && !lost[1])
        return;
    verification->shares_lost[index] = fmax(
        verification->shares_lost[index], (double)(lost[0] + lost[1]) / (double)(all[0] + all[1]));
    const char *noun = layout->units && layout->units < layout->rows ? "rows" : "units";
    if (!a->binary) {
        pap_check_say(check, PAP_CHECK_NOTE, "\"%s\" lost %zu of %zu %s.", a->hypothesis->id,
                      lost[0], all[0], noun);
        return;
    }
    const double chance = chance_of_losses(a);
    const pap_lee_bounds lee = pap_lee_bounds_of(a, finding);
    const bool claimed = pap_is_claimed(verdict, index);
    pap_buffer text = {0};
    pap_buffer_printf(&text, "\"%s\" lost %zu of %zu treated and %zu of %zu control %s",
                      a->hypothesis->id, lost[1], all[1], lost[0], all[0], noun);
    if (a->arms)
        pap_buffer_printf(&text, " (%s)", a->arms);
    pap_buffer_puts(&text,
                    chance < UNEVEN ? ", more unevenly than chance explains (p < 0.01)." : ".");
    if (lee.known)
        pap_buffer_printf(&text, " Lee's bounds on %s are %.4g to %.4g.",
                          lee.of_estimate ? "its estimate" : "the arms' difference", lee.low,
                          lee.high);
    if (claimed && lee.holds_null)
        pap_buffer_printf(&text, " %s, so the finding could come from who is missing.",
                          lee.known ? "Their 95% interval holds the null"
                                    : "Nothing bounds the effect");
    pap_reason_say(verification, check,
                   claimed && lee.holds_null && chance < UNEVEN ? PAP_CHECK_UNPROVEN
                                                                : PAP_CHECK_NOTE,
                   ask, "%s", text.data);
    pap_buffer_free(&text);
    const bool bounded = lee.known && lee.of_estimate;
    if (chance < UNEVEN)
        *out = (reach){true, bounded ? finding->estimate - lee.low : INFINITY,
                       bounded ? lee.high - finding->estimate : INFINITY};
}

/* An adaptive estimate is tested by its first part alone. */
static reach reach_of(pap_verification *verification, size_t index, const reach *own)
{
    const pap_hypothesis *h = &verification->verdict->plan->hypotheses[index];
    const bool adaptive = h->kind == PAP_HYPOTHESIS_ADAPTIVE;
    reach sum = own[index];
    for (const pap_part *part = h->parts; part < h->parts + (adaptive ? 1 : h->part_count);
         part++) {
        const reach one = reach_of(verification, part->hypothesis, own);
        const double weight = adaptive ? 1 : part->weight;
        verification->shares_lost[index] =
            fmax(verification->shares_lost[index], verification->shares_lost[part->hypothesis]);
        if (one.uneven && weight != 0)
            sum = (reach){true, sum.down + fabs(weight) * (weight > 0 ? one.down : one.up),
                          sum.up + fabs(weight) * (weight > 0 ? one.up : one.down)};
    }
    return sum;
}

static void judge_combinations(pap_verification *verification, const reach *own, pap_check *check)
{
    const pap_verdict *verdict = verification->verdict;
    pap_names doubtful = {0};
    for (size_t i = 0; i < verdict->plan->hypothesis_count; i++) {
        const pap_hypothesis *h = &verdict->plan->hypotheses[i];
        const double *ci = verdict->result->findings[i].ci;
        const reach sum = reach_of(verification, i, own);
        if (h->part_count && sum.uneven && pap_is_claimed(verdict, i) &&
            !(ci[0] - sum.down > h->null || ci[1] + sum.up < h->null))
            pap_names_add(verification->arena, &doubtful, h->id);
    }
    pap_say_of(verification, check, PAP_CHECK_UNPROVEN, ask,
               "These findings combine estimates that lost units unevenly, and could come from who "
               "is missing",
               doubtful);
}

static void judge_dataset(pap_verification *verification, const pap_frame *frame, reach *own,
                          pap_check *check)
{
    const pap_verdict *verdict = verification->verdict;
    pap_arena kept = {0};
    pap_frame *whole = NULL;
    pap_error fault;
    if (pap_frame_with_excluded(&kept, frame, &whole, &fault) != PAP_OK)
        pap_check_say(
            check, PAP_CHECK_NOTE,
            "The units that the plan's later keeps drop could not be counted as "
            "attrition, since its steps fail on them. The flow gives their number by arm.");
    for (size_t i = 0; i < verdict->plan->hypothesis_count; i++) {
        if (verdict->result->findings[i].status != PAP_REPORTED)
            continue;
        pap_arena arena = {0};
        pap_analysed *all;
        const size_t count = pap_analysed_of(&arena, whole ? whole : frame, i, &all);
        for (size_t c = 0; c < count; c++)
            judge_comparison(verification, &all[c], &own[i], check);
        pap_arena_free(&arena);
    }
    pap_frame_free(whole);
    pap_arena_free(&kept);
}

void pap_judge_attrition(pap_verification *verification, pap_check *check)
{
    const pap_attempt *chosen = verification->chosen;
    reach *own = PAP_NEW(verification->arena, reach, verification->verdict->plan->hypothesis_count);
    for (size_t k = 0; k < chosen->logged->rests_on_count; k++)
        if (chosen->steps[k])
            judge_dataset(verification, chosen->inputs[k]->frame, own, check);
    judge_combinations(verification, own, check);
}
