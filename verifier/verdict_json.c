/* A verdict as JSON. */
#include "verifier/verifier.h"

#include "study/history/timeline.h"
#include "study/run/inputs.h"

const char *pap_verdict_name(pap_status status)
{
    static const char *const names[] = {[PAP_OK] = "verified",
                                        [PAP_REFUTED] = "refuted",
                                        [PAP_EINPUT] = "bad_input",
                                        [PAP_UNPROVEN] = "unproven",
                                        [PAP_ESYSTEM] = "error"};
    return names[status];
}

static json_t *hypotheses_json(const pap_verdict *verdict)
{
    json_t *list = json_array();
    for (size_t i = 0; verdict->result && i < verdict->result->plan->hypothesis_count; i++)
        json_array_append_new(
            list, json_pack("{ss ss sb ss ss}", "id", verdict->result->plan->hypotheses[i].id,
                            "conclusion", pap_conclusion_words[verdict->conclusions.hypotheses[i]],
                            "claimed", verdict->claimed[i].finding, "standing",
                            pap_standings[verdict->standings[i]], "evidence",
                            pap_evidences[verdict->evidences[i]]));
    return list;
}

static json_t *comparisons_json(const pap_verdict *verdict)
{
    json_t *list = json_array();
    for (size_t i = 0; i < verdict->comparison_count; i++) {
        const pap_comparison *c = &verdict->comparisons[i];
        json_array_append_new(list,
                              json_pack("{so so ss so ss ss}", "id", pap_json_string(c->claim->id),
                                        "location", pap_json_string(c->claim->location), "field",
                                        c->field, "printed", pap_json_string(c->printed), "planned",
                                        c->planned, "status", pap_grades[c->grade]));
    }
    return list;
}

static json_t *winners_json(const pap_verdict *verdict)
{
    json_t *list = json_array();
    for (size_t i = 0; verdict->result && i < verdict->winner_count; i++) {
        const pap_lone_winner *w = &verdict->winners[i];
        const double ci[] = {w->corrected.low, w->corrected.high};
        json_array_append_new(
            list, json_pack("{ss ss so so so}", "test", w->test->id, "id",
                            verdict->result->plan->hypotheses[w->hypothesis].id, "estimate",
                            pap_json_number(verdict->result->findings[w->hypothesis].estimate),
                            "corrected", pap_json_number(w->corrected.median), "ci",
                            pap_json_numbers(ci, 2)));
    }
    return list;
}

static json_t *reasons_json(const pap_verdict *verdict)
{
    json_t *list = json_array();
    for (const pap_reason *r = verdict->reasons; r < verdict->reasons + verdict->reason_count; r++)
        json_array_append_new(
            list, json_pack("{ss ss so so so}", "check", verdict->checks[r->check].id, "status",
                            pap_grades[r->grade], "reason", pap_json_string(r->sentence), "ask",
                            pap_json_string(r->ask), "claim",
                            r->comparison ? json_integer(r->comparison - verdict->comparisons)
                                          : json_null()));
    return list;
}

json_t *pap_verdict_json(const pap_verdict *verdict)
{
    const pap_history *history = verdict->history;
    json_t *json = json_pack(
        "{ss ss so so so ss so so so so so so so so so sb so}", "verdict",
        pap_verdict_name(verdict->status), "heading", verdict->heading, "headline",
        pap_json_string(verdict->headline), "reasons", reasons_json(verdict), "plan_version",
        verdict->version ? json_integer((json_int_t)verdict->version->number) : json_null(),
        "evidence", pap_evidences[verdict->evidence], "evidence_notes",
        pap_texts_json(&verdict->evidence_notes), "omitted_primaries",
        pap_texts_json(&verdict->omitted_primaries), "study",
        history ? json_string(pap_digest_hex(&history->study->id).text) : json_null(), "title",
        pap_json_string(verdict->plan ? verdict->plan->title : NULL), "omitted",
        pap_texts_json(&verdict->omitted), "hypotheses", hypotheses_json(verdict), "checks",
        pap_checks_json(verdict->checks, verdict->check_count), "claims", comparisons_json(verdict),
        "winners", winners_json(verdict), "replayed", verdict->replayed, "result",
        verdict->result ? pap_logged_json(history, verdict->result) : json_null());
    json_object_set_new(json, "paper",
                        verdict->paper ? pap_matching_json(verdict->paper) : json_null());
    return json;
}
