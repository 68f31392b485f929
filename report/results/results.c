#include "report/results/results.h"

#include <math.h>
#include <string.h>

#include "mechanism/analysis/conclusion.h"
#include "report/digits.h"
#include "report/plan/words.h"
#include "report/results/details.h"
#include "report/results/figures.h"
#include "report/results/finding.h"
#include "report/results/flow.h"
#include "report/results/standing.h"
#include "report/study/record.h"

static const char *percent(pap_arena *arena, double share)
{
    return isnan(share) ? "" : pap_arena_printf(arena, "%.0f%%", round(100 * share) + 0.0);
}

static bool any_is_unusual(const pap_plan *plan)
{
    for (size_t i = 0; i < plan->hypothesis_count; i++)
        if (!pap_hypothesis_is_usual(&plan->hypotheses[i]))
            return true;
    return false;
}

pap_grid pap_findings_grid(const pap_result *result, const pap_position *positions)
{
    const pap_plan *plan = result->plan;
    pap_grid grid = {.align = "lrrrrrlrrrrll"};
    pap_arena *arena = &grid.arena;
    const char *heading = pap_interval_words(
        arena, plan, pap_first_indices(arena, plan->hypothesis_count), plan->hypothesis_count);
    const bool sided = any_is_unusual(plan), departs = pap_any_departs(plan, positions);
    pap_grid_cells(&grid, "hypothesis", "estimate", "se", heading, "statistic", "p", "test", "n",
                   "missing", "r2", "gain", "guarantee", "standing", NULL);
    for (size_t i = 0; i < plan->hypothesis_count; i++) {
        const pap_finding *f = &result->findings[i];
        const pap_finding_text text = pap_finding_texts(arena, result, i);
        const bool reported = f->status == PAP_REPORTED;
        const size_t missing = pap_json_count(f->details, "missing");
        pap_grid_cells(&grid, plan->hypotheses[i].id,
                       reported ? text.estimate : pap_finding_statuses[f->status], text.se, NULL);
        pap_grid_entry *interval = pap_grid_cell(&grid, "%s", text.interval);
        if (*text.interval && strcmp(heading, "interval") == 0)
            interval->aside = pap_arena_printf(arena, "%.6g%%", 100 * plan->hypotheses[i].level);
        pap_grid_cells(&grid, text.statistic, text.p,
                       sided ? pap_alternative_words(arena, &plan->hypotheses[i]) : "", text.n,
                       missing ? pap_arena_printf(arena, "%zu", missing) : "",
                       percent(arena, pap_json_double(f->details, "r2")),
                       percent(arena, pap_json_double(f->details, "gain")),
                       reported ? pap_guarantees[f->promise.guarantee] : "", NULL);
        if (departs)
            pap_position_cell(&grid, &positions[i]);
        pap_grid_end_row(&grid);
    }
    return grid;
}

/* What a test says of one of its hypotheses. */
static const char *decision_words(const pap_result *result, const pap_conclusions *conclusions,
                                  size_t t, size_t member)
{
    const pap_conclusion own = conclusions->hypotheses[result->plan->tests[t].of[member]];
    if (result->decisions[t].rejected[member])
        return pap_conclusion_words[PAP_REJECTED];
    return pap_conclusion_words[own == PAP_AWAITS_DATA || own == PAP_UNDECIDED ? own
                                                                               : PAP_NOT_REJECTED];
}

pap_grid pap_decisions_grid(const pap_result *result)
{
    const pap_plan *plan = result->plan;
    pap_grid grid = {.align = "llrlrl"};
    const pap_conclusions conclusions = pap_conclusions_of(&grid.arena, result, NULL);
    pap_grid_cells(&grid, "test", "rule", "level", "null", "adjusted p", "decision", NULL);
    for (size_t t = 0; t < plan->test_count; t++) {
        const pap_test *test = &plan->tests[t];
        const pap_decision *decision = &result->decisions[t];
        bool separate = json_object_get(decision->details, "winner");
        for (size_t i = 0; i < test->count; i++)
            separate = separate || decision->rejected[i] || !isnan(decision->adjusted_p[i]);
        for (size_t i = 0; i < (separate ? test->count : 1); i++)
            pap_grid_cells(&grid, i ? "" : test->id, i ? "" : test->rule,
                           i ? "" : pap_number_text(test->alpha).text,
                           separate || test->count == 1 ? plan->hypotheses[test->of[i]].id
                                                        : "(joint)",
                           pap_digits_p(decision->adjusted_p[i]).text,
                           separate ? decision_words(result, &conclusions, t, i)
                                    : pap_conclusion_words[conclusions.tests[t]],
                           NULL);
    }
    return grid;
}

const char *pap_described_words(pap_arena *arena, const json_t *value)
{
    const double number = json_is_number(value) ? json_number_value(value) : NAN;
    return pap_arena_printf(arena, "%s",
                            pap_digits(number, number == round(number) ? 100 : NAN).text);
}

const char *pap_guard_sentence(pap_arena *arena, const pap_result *result)
{
    pap_names changes = {0};
    for (size_t i = 0; i < result->plan->hypothesis_count; i++) {
        const pap_finding *finding = &result->findings[i];
        if (finding->usual.replaced)
            pap_names_add(arena, &changes,
                          pap_arena_printf(arena, "%s (from %.2g to %.2g)",
                                           result->plan->hypotheses[i].id, finding->usual.p,
                                           finding->p));
    }
    return changes.count ? pap_arena_printf(arena,
                                            "The guard, which checks that a p holds its level in "
                                            "these data, raised the usual p of %s.",
                                            pap_names_join(arena, &changes))
                         : NULL;
}

/* What is said alike of several findings, as of the terms of one model, is said once. */
static void add_details(pap_arena *arena, const pap_result *result, pap_names *notes)
{
    json_t *ids_by_words = json_object(), *ids;
    const char *words;
    for (size_t i = 0; i < result->plan->hypothesis_count; i++) {
        const pap_hypothesis *h = &result->plan->hypotheses[i];
        pap_names own = {0};
        pap_finding_details(arena, h, &result->findings[i], &own);
        for (size_t k = 0; k < own.count; k++) {
            words = own.items[k] + strlen(h->id);
            const char *earlier = pap_json_text(ids_by_words, words);
            json_object_set_new_nocheck(ids_by_words, words,
                                        earlier ? json_sprintf("%s, %s", earlier, h->id)
                                                : json_string(h->id));
        }
    }
    json_object_foreach (ids_by_words, words, ids)
        pap_names_add(arena, notes, pap_arena_printf(arena, "%s%s", json_string_value(ids), words));
    json_decref(ids_by_words);
}

pap_names pap_result_notes(pap_arena *arena, const pap_result *result)
{
    const pap_plan *plan = result->plan;
    const pap_promise **promises = PAP_NEW(arena, const pap_promise *, plan->hypothesis_count);
    for (size_t i = 0; i < plan->hypothesis_count; i++)
        if (result->findings[i].status == PAP_REPORTED)
            promises[i] = &result->findings[i].promise;
    pap_names notes = pap_promises_words(arena, plan, promises);
    add_details(arena, result, &notes);
    for (size_t i = 0; i < plan->test_count; i++)
        pap_decision_details(arena, &plan->tests[i], &result->decisions[i], &notes);
    return notes;
}

/* What the columns of the findings' table mean. */
static pap_names column_notes(pap_arena *arena, const pap_result *result)
{
    pap_names notes = {0};
    for (size_t i = 0; i < result->plan->hypothesis_count; i++) {
        if (!isnan(pap_json_double(result->findings[i].details, "r2")))
            pap_names_add(arena, &notes,
                          "r2 is the share of variance predicted out of fold; gain is the fall in "
                          "the estimate's variance from adjusting.");
        if (pap_finding_is_ratio(result, i))
            pap_names_add(arena, &notes, "The se of a ratio is that of its logarithm.");
        if (result->plan->hypotheses[i].alternative != PAP_TWO_SIDED)
            pap_names_add(arena, &notes, "Intervals are two-sided, even where p is one-sided.");
    }
    return notes;
}

static pap_grid descriptions_grid(const json_t *described)
{
    pap_grid grid = {.align = "lr"};
    const char *id;
    json_t *value;
    pap_grid_cells(&grid, "description", "value", NULL);
    json_object_foreach ((json_t *)described, id, value)
        pap_grid_cells(&grid, id,
                       json_is_number(value) ? pap_described_words(&grid.arena, value) : "none",
                       NULL);
    return grid;
}

void pap_result_describe(const pap_result *result, const pap_position *positions,
                         pap_document *document)
{
    const pap_names columns = column_notes(&document->arena, result);
    const pap_names notes = pap_result_notes(&document->arena, result);
    pap_document_table(document, pap_findings_grid(result, positions));
    pap_result_forests(result, document);
    pap_result_plots(result, document);
    pap_document_table(document, pap_decisions_grid(result));
    if (json_object_size(result->described))
        pap_document_table(document, descriptions_grid(result->described));
    if (json_object_size(result->flow)) {
        pap_document_table(document, pap_flow_grid(result->flow));
        pap_flow_diagram(result, result->flow, NULL, document);
    }
    pap_document_items(document, &notes, PAP_SHADE_MUTED);
    pap_document_items(document, &columns, PAP_SHADE_MUTED);
}

const pap_position *pap_result_positions(pap_arena *arena, const pap_result *result,
                                         const pap_history *history)
{
    return history ? pap_positions_of(arena, history, result->plan, history->version_count, NULL)
                   : NULL;
}

const char *pap_result_standing(pap_arena *arena, const pap_history *history)
{
    if (!history)
        return "Unregistered: nothing was logged.";
    const char *changed = pap_record_changed(arena, history);
    return pap_arena_printf(arena, "Study %s.%s%s", pap_digest_hex(&history->study->id).text,
                            changed ? " " : "", changed ? changed : "");
}

pap_document pap_result_document(const pap_result *result, const pap_history *history)
{
    pap_document document = {.title = result->plan->title};
    pap_arena *arena = &document.arena;
    const char *changed = history ? pap_record_changed(arena, history) : NULL;
    pap_document_add(&document, PAP_TITLE, "%s", result->plan->title);
    pap_document_add(
        &document, PAP_PARAGRAPH, "%s. %zu rows.",
        history ? pap_arena_printf(arena, "Study %s", pap_digest_hex(&history->study->id).text)
                : "Unregistered: nothing was logged",
        result->rows)
        ->shade = PAP_SHADE_MUTED;
    if (changed)
        pap_document_add(&document, PAP_BANNER, "%s", changed)->shade = PAP_SHADE_WARY;
    pap_result_describe(result, pap_result_positions(arena, result, history), &document);
    if (changed) {
        const pap_names departures = pap_record_departures(arena, history);
        pap_document_add(&document, PAP_SECTION, "Changes to the plan and the data");
        pap_document_items(&document, &departures, PAP_SHADE_PLAIN);
    }
    return document;
}
