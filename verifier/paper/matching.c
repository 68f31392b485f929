#include "verifier/paper/matcher.h"

#include <string.h>

const char *const pap_match_statuses[] = {[PAP_NO_RESULT] = "",
                                          [PAP_FOUND] = "found",
                                          [PAP_ASIDE] = "aside",
                                          [PAP_DIFFERS] = "differs",
                                          [PAP_UNPLANNED] = "unplanned"};

static void list_candidates(pap_matcher *matcher, const pap_printed_result *results)
{
    for (size_t first = 0, end; first < matcher->count; first = end) {
        for (end = first + 1; end < matcher->count && results[first].table &&
                              results[end].table == results[first].table;)
            end++;
        for (size_t i = first; i < end; i++) {
            const pap_printed_result *printed = &results[i];
            /* As in "P = 0.04 for interaction", what a lone p tests may follow it. */
            const char *near = !printed->table && pap_result_is_lone_p(printed)
                                   ? printed->context
                                   : pap_result_label(&matcher->scratch, printed);
            matcher->matches[i].printed = printed;
            matcher->candidates[i] = (pap_candidate){
                *printed,
                pap_lexicon_name(&matcher->lexicon, &matcher->scratch, near, printed->context),
                PAP_NO_HYPOTHESIS, .first = first, .end = end};
        }
    }
}

/* The numbers at a column's foot are a result's own if its other effects are of the same model.
 * A p there is its own only if it stands alone. */
static void take_foot(const pap_matcher *matcher, pap_candidate *c)
{
    const pap_printed_numbers *foot = c->printed.foot;
    const pap_model *model = matcher->plan->hypotheses[c->hypothesis].model;
    bool alone = true;
    for (size_t i = c->first; foot && i < c->end; i++) {
        const pap_candidate *other = &matcher->candidates[i];
        const pap_match_status status = matcher->matches[i].status;
        if (other == c || other->printed.foot != foot || status == PAP_ASIDE || !status)
            continue;
        if (status != PAP_FOUND || matcher->plan->hypotheses[other->hypothesis].model != model)
            return;
        alone = false;
    }
    for (pap_claim_field field = 0; foot && field < PAP_CLAIM_FIELDS; field++)
        if (foot->numbers[field].text && !pap_result_prints(&c->printed, field) &&
            (alone || !(foot->unsure & 1U << field))) {
            c->printed.own.numbers[field] = foot->numbers[field];
            c->printed.own.cells[field] = foot->cells[field];
            c->printed.own.unsure |= foot->unsure & 1U << field;
        }
}

static void write_claim(pap_matcher *matcher, size_t i, const pap_standing *standings)
{
    pap_candidate *c = &matcher->candidates[i];
    pap_match *match = &matcher->matches[i];
    pap_claim *claim = match->claim = PAP_NEW(matcher->arena, pap_claim, 1);
    const pap_caveat caveat = c->printed.caveat;
    *claim = (pap_claim){.id = match->id, .cell = "The paper", .location = c->printed.location};
    if (match->status == PAP_UNPLANNED) {
        memcpy(claim->numbers, c->printed.own.numbers, sizeof claim->numbers);
        return;
    }
    if (match->status == PAP_FOUND)
        take_foot(matcher, c);
    pap_fit_claim(&matcher->planned, c->hypothesis, &c->printed, &c->fit, claim->numbers);
    /* A note may speak of other columns, so it does not lower a hypothesis's standing. */
    claim->exploratory =
        caveat == PAP_CAVEAT || (caveat && standings[c->hypothesis] >= PAP_FOLLOW_UP);
    claim->follow_up = c->printed.follow_up;
    for (pap_printed *number = claim->numbers; number < claim->numbers + PAP_CLAIM_FIELDS;
         number++) {
        number->cell = claim->cell;
        /* A short match that nothing names may still be some other result. */
        number->doubtful |= match->unnamed && c->fit.digits < PAP_DIGITS_BEYOND_CHANCE;
        claim->stars = number->stars > claim->stars ? number->stars : claim->stars;
    }
}

static void conclude(pap_matcher *matcher, size_t i, const pap_standing *standings)
{
    const pap_candidate *c = &matcher->candidates[i];
    pap_match *match = &matcher->matches[i];
    match->estimate = c->printed.own.numbers[PAP_CLAIM_ESTIMATE].text;
    match->excused = match->status == PAP_UNPLANNED && c->printed.caveat;
    if (match->status == PAP_FOUND || match->status == PAP_DIFFERS)
        match->id =
            pap_arena_printf(matcher->arena, "%s", matcher->plan->hypotheses[c->hypothesis].id);
    if (match->numbers_of)
        match->numbers_of = pap_arena_printf(matcher->arena, "%s", match->numbers_of);
    const bool bare = c->printed.kind == PAP_PRINTS_BARE_EFFECT;
    match->unnamed =
        match->status == PAP_FOUND && !bare && !pap_naming_has(&c->named, c->hypothesis);
    if (match->status == PAP_UNPLANNED || (match->id && !bare))
        write_claim(matcher, i, standings);
    memcpy(match->cells, c->printed.own.cells, sizeof match->cells);
}

pap_matching pap_paper_match(pap_arena *arena, const pap_paper *paper,
                             const pap_printed_results *results, const pap_result *result,
                             const pap_standing *standings, const json_t *labels)
{
    const pap_plan *plan = result->plan;
    pap_matcher matcher = {.arena = arena, .plan = plan, .count = results->count};
    pap_arena *scratch = &matcher.scratch;
    matcher.planned = pap_planned_of(scratch, result);
    matcher.lexicon = pap_lexicon_of(scratch, plan, labels);
    matcher.candidates = PAP_NEW(scratch, pap_candidate, results->count);
    matcher.matches = PAP_NEW(arena, pap_match, results->count);
    matcher.in_tables = PAP_NEW(scratch, size_t, plan->hypothesis_count);
    matcher.in_text = PAP_NEW(scratch, size_t, plan->hypothesis_count);
    list_candidates(&matcher, results->items);
    pap_match_values(&matcher);
    pap_match_asides(&matcher);
    pap_match_labels(&matcher);

    pap_matching matching = {paper, *results, .matches = matcher.matches};
    for (size_t i = 0; i < results->count; i++) {
        conclude(&matcher, i, standings);
        matching.lone_ps += !matcher.matches[i].status && !matcher.candidates[i].aside &&
                            pap_result_prints(&results->items[i], PAP_CLAIM_P);
    }
    for (size_t h = 0; h < plan->hypothesis_count; h++)
        matching.reported += matcher.in_tables[h] || matcher.in_text[h];
    pap_lexicon_free(&matcher.lexicon);
    pap_arena_free(scratch);
    return matching;
}

static pap_matching match_logged(pap_arena *arena, const pap_paper *paper,
                                 const pap_printed_results *results, const pap_history *history,
                                 const pap_logged_result *logged, const json_t *labels)
{
    const pap_plan *plan = logged->version->plan;
    pap_result *result = pap_result_from_json(plan, logged->json);
    const pap_standing *standings = pap_standings_at(
        arena, plan, pap_positions_of(arena, history, plan, logged->version->number, logged));
    const pap_matching matching = pap_paper_match(arena, paper, results, result, standings, labels);
    pap_result_free(result);
    return matching;
}

pap_status pap_paper_match_study(pap_arena *arena, const pap_paper *paper,
                                 const pap_history *history, const json_t *labels,
                                 pap_matching *out, pap_error *err)
{
    pap_printed_results results;
    const pap_status status = pap_printed_results_read(arena, paper, &results, err);
    if (status != PAP_OK)
        return status;
    size_t best = 0, most = 0;
    for (size_t i = 0; history->result_count > 1 && i < history->result_count; i++) {
        pap_arena scratch = {0};
        if (!history->results[i].json || !history->results[i].version->plan)
            continue;
        const size_t reported =
            match_logged(&scratch, paper, &results, history, &history->results[i], labels).reported;
        best = reported >= most ? i : best;
        most = reported >= most ? reported : most;
        pap_arena_free(&scratch);
    }
    *out = match_logged(arena, paper, &results, history, &history->results[best], labels);
    return PAP_OK;
}

json_t *pap_matching_json(const pap_matching *matching)
{
    json_t *list = json_array();
    for (const pap_match *m = matching->matches; m < matching->matches + matching->results.count;
         m++)
        if (m->status)
            json_array_append_new(
                list,
                json_pack("{ss so so so so so sb}", "status", pap_match_statuses[m->status], "id",
                          pap_json_string(m->id), "location", pap_json_string(m->printed->location),
                          "row", pap_json_string(m->printed->row), "column",
                          pap_json_string(m->printed->table ? m->printed->column : NULL),
                          "estimate", pap_json_string(m->estimate), "excused", m->excused));
    return list;
}
