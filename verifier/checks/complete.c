/* The study stands, and its authors have no other plan for the same trial that they keep quiet. */
#include "verifier/verification.h"

static void judge_withdrawal(pap_verification *verification, pap_check *check)
{
    const pap_entry *withdrawal = verification->history->study->withdrawal;
    const char *ask = "Ask the authors why they present a study that they withdrew.";
    if (withdrawal && verification->request->anonymous)
        verification->foremost = pap_reason_say(verification, check, PAP_CHECK_UNPROVEN, ask,
                                                "The study was withdrawn.");
    else if (withdrawal)
        verification->foremost =
            pap_reason_say(verification, check, PAP_CHECK_UNPROVEN, ask,
                           "The study was withdrawn on %.10s: \"%s\".", withdrawal->time.text,
                           withdrawal->statement.reason);
}

static void add_sibling(const pap_verification *verification, const pap_sibling *sibling,
                        pap_buffer *list)
{
    if (verification->request->anonymous)
        pap_buffer_item(list, "; ", "a study (%s)", sibling->stage);
    else if (sibling->title)
        pap_buffer_item(list, "; ", "%.12s, \"%s\" (%s)", pap_digest_hex(&sibling->study).text,
                        sibling->title, sibling->stage);
    else
        pap_buffer_item(list, "; ", "%.12s (%s)", pap_digest_hex(&sibling->study).text,
                        sibling->stage);
}

/* Each study of the same units is a further chance of a finding. */
static void judge_siblings(pap_verification *verification, pap_check *check)
{
    const pap_head *head = &verification->request->record->head;
    const json_t *plan = pap_history_latest(verification->history)->plan->json;
    pap_buffer declared = {0}, undeclared = {0}, others = {0};
    double level = pap_levels_summed(verification->verdict->plan->json);
    size_t other_count = head->sibling_count;
    bool all_known = true;
    for (const pap_sibling *s = head->described; s < head->described + head->described_count; s++) {
        const bool named = s->names_it || pap_plan_relates_to(plan, &s->study);
        add_sibling(verification, s, named ? &declared : s->same_units ? &undeclared : &others);
        other_count -= named || s->same_units;
        level += named ? s->level : 0;
        all_known = all_known && (!named || s->title);
    }
    if (undeclared.size)
        pap_reason_say(verification, check,
                       pap_claimed_ids(verification->arena, verification->verdict).count
                           ? PAP_CHECK_UNPROVEN
                           : PAP_CHECK_NOTE,
                       "Ask the authors to list it under `related` with `pap amend`, and to say in "
                       "the paper what it found.",
                       "The authors registered the same units in another study, and neither plan "
                       "names the other: %s. Each such study is a further chance of a finding.",
                       undeclared.data);
    if (declared.size)
        pap_check_say(check, PAP_CHECK_NOTE,
                      "The authors declare these studies to be of the same units: %s. With this "
                      "one's, the levels of their primary tests add up to %s%g.",
                      declared.data, all_known ? "" : "at least ", level);
    if (other_count)
        pap_check_say(
            check, PAP_CHECK_NOTE,
            "Its authors have %s%zu other stud%s in this registry%s%s%s. Check that none is "
            "another plan for the same trial.",
            head->more_siblings ? "more than " : "", other_count, other_count == 1 ? "y" : "ies",
            others.size && head->described_count < head->sibling_count ? ". The newest" : "",
            others.size ? ": " : "", pap_buffer_text(&others));
    pap_buffer_free(&declared);
    pap_buffer_free(&undeclared);
    pap_buffer_free(&others);
}

void pap_check_complete(pap_verification *verification, pap_check *check)
{
    judge_withdrawal(verification, check);
    judge_siblings(verification, check);
}
