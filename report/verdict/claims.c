#include "report/verdict/claims.h"

#include "report/results/finding.h"
#include "report/results/results.h"
#include "report/results/standing.h"
#include "report/verdict/checks.h"

static void add_comparison(const pap_comparison *comparison, pap_grid *grid)
{
    static const char *const words[] = {[PAP_CHECK_PASS] = "holds",
                                        [PAP_CHECK_NOTE] = "not checked",
                                        [PAP_CHECK_UNPROVEN] = "cannot be checked",
                                        [PAP_CHECK_FAIL] = "does not hold"};
    const pap_claim *claim = comparison->claim;
    pap_grid_cells(grid, claim->id ? claim->id : "", claim->location ? claim->location : "",
                   comparison->field, comparison->printed, comparison->planned, NULL);
    pap_grid_cell(grid, "%s",
                  comparison->last_digit ? "last digit is off" : words[comparison->grade])
        ->shade = pap_grade_shade(comparison->grade);
}

/* Those graded from `worst` to `best`, the gravest first and real differences before last digits.
 */
static pap_grid comparisons_grid(const pap_verdict *verdict, pap_grade worst, pap_grade best,
                                 size_t *count)
{
    pap_grid grid = {.align = "lllrrl"};
    pap_grid_cells(&grid, "claim", "where", "of", "paper", verdict->replayed ? "plan" : "as logged",
                   "check", NULL);
    *count = 0;
    for (int grade = (int)worst; grade >= (int)best; grade--)
        for (int slight = 0; slight < 2; slight++)
            for (size_t i = 0; i < verdict->comparison_count; i++)
                if ((int)verdict->comparisons[i].grade == grade &&
                    verdict->comparisons[i].last_digit == slight) {
                    add_comparison(&verdict->comparisons[i], &grid);
                    ++*count;
                }
    return grid;
}

static void add_folded(const pap_verdict *verdict, pap_grade worst, pap_grade best, const char *one,
                       const char *several, pap_document *document)
{
    size_t count;
    pap_grid grid = comparisons_grid(verdict, worst, best, &count);
    if (!count) {
        pap_grid_free(&grid);
        return;
    }
    pap_document_add(document, PAP_FOLD, "%zu of the paper's numbers and decisions %s.", count,
                     count == 1 ? one : several);
    pap_document_table(document, grid);
    pap_document_add(document, PAP_FOLD_END, "%s", "");
}

void pap_verdict_comparisons(const pap_verdict *verdict, pap_document *document)
{
    if (!verdict->comparison_count)
        return;
    /* Without a replay nothing can be checked, which one line says as well as a table. */
    const pap_grade least_shown = verdict->replayed ? PAP_CHECK_UNPROVEN : PAP_CHECK_FAIL;
    size_t count;
    pap_document_add(document, PAP_SECTION, "The paper against the plan")->anchor = "claims";
    pap_document_table(document, comparisons_grid(verdict, PAP_CHECK_FAIL, least_shown, &count));
    add_folded(verdict, least_shown - 1, PAP_CHECK_NOTE, "was not checked", "were not checked",
               document);
    add_folded(verdict, PAP_CHECK_PASS, PAP_CHECK_PASS, "holds", "hold", document);
}

/* The verdict's standings, which also know the version of the data. */
static const pap_position *positions_of(pap_arena *arena, const pap_verdict *verdict)
{
    pap_position *positions = pap_logged_positions(arena, verdict->history, verdict->logged);
    for (size_t i = 0; i < verdict->plan->hypothesis_count; i++)
        positions[i].standing = verdict->standings[i];
    return positions;
}

static bool is_remarkable(const pap_verdict *verdict, const pap_position *positions, size_t i)
{
    return (positions[i].standing != PAP_CONFIRMATORY && !positions[i].only_in_tests) ||
           pap_names_has(&verdict->omitted, verdict->plan->hypotheses[i].id);
}

static bool evidences_differ(const pap_verdict *verdict)
{
    for (size_t i = 0; i < verdict->plan->hypothesis_count; i++)
        if (verdict->evidences[i] != verdict->evidence)
            return true;
    return false;
}

/* Those for which `wanted` is true. */
static pap_grid standings_grid(const pap_verdict *verdict, const pap_position *positions,
                               const bool *wanted)
{
    const bool differ = evidences_differ(verdict);
    pap_grid grid = {.align = "lrrrllll"};
    pap_grid_cells(&grid, "hypothesis", "estimate", "se", "p", "decision", "standing", "evidence",
                   "paper", NULL);
    for (size_t i = 0; i < verdict->plan->hypothesis_count; i++) {
        if (!wanted[i])
            continue;
        const pap_hypothesis *hypothesis = &verdict->plan->hypotheses[i];
        const pap_finding_status status = verdict->result->findings[i].status;
        const pap_finding_text text = pap_finding_texts(&grid.arena, verdict->result, i);
        pap_grid_cells(&grid, hypothesis->id,
                       status != PAP_REPORTED ? pap_finding_statuses[status]
                       : *text.estimate       ? text.estimate
                                              : text.statistic,
                       text.se, NULL);
        pap_grid_cell(&grid, "%s", text.p)->aside =
            *text.p && hypothesis->alternative != PAP_TWO_SIDED ? "one-sided" : NULL;
        pap_grid_cell(&grid, "%s", pap_conclusion_words[verdict->conclusions.hypotheses[i]]);
        pap_position_cell(&grid, &positions[i]);
        pap_grid_cell(&grid, "%s", differ ? pap_evidence_words[verdict->evidences[i]] : "");
        pap_grid_cell(&grid, "%s",
                      pap_names_has(&verdict->omitted, hypothesis->id) ? "omits it" : "")
            ->shade = PAP_SHADE_WARY;
    }
    return grid;
}

/* "38 as planned; 2 exploratory", of those for which `wanted` is true. */
static const char *tally_words(pap_arena *arena, const pap_position *positions, const bool *wanted,
                               size_t count)
{
    pap_names kinds = {0};
    size_t *tallies = PAP_NEW(arena, size_t, count);
    for (size_t i = 0; i < count; i++)
        if (wanted[i]) {
            pap_names_add(arena, &kinds, pap_position_words(&positions[i]));
            tallies[pap_names_find(&kinds, pap_position_words(&positions[i]))]++;
        }
    const char *words = "";
    for (size_t k = 0; k < kinds.count; k++)
        words =
            pap_arena_printf(arena, "%s%s%zu %s", words, k ? "; " : "", tallies[k], kinds.items[k]);
    return words;
}

void pap_verdict_standings(const pap_verdict *verdict, pap_document *document)
{
    enum { MOST_SHOWN = 12 };
    pap_arena *arena = &document->arena;
    const pap_position *positions = positions_of(arena, verdict);
    const size_t count = verdict->plan->hypothesis_count;
    bool *shown = PAP_NEW(arena, bool, 2 * count), *folded = shown + count;
    size_t shown_count = 0;
    for (size_t i = 0; i < count; i++) {
        shown[i] = count <= MOST_SHOWN ||
                   (shown_count < MOST_SHOWN && is_remarkable(verdict, positions, i));
        folded[i] = !shown[i];
        shown_count += shown[i];
    }
    pap_document_add(document, PAP_SECTION, "Hypotheses")->anchor = "hypotheses";
    if (!verdict->replayed)
        pap_document_add(document, PAP_PARAGRAPH,
                         "These numbers are as the authors logged them. They were not replayed.");
    pap_document_table(document, standings_grid(verdict, positions, shown));
    if (shown_count < count) {
        pap_document_add(document, PAP_FOLD, "%s: %s.", shown_count ? "The others" : "In all",
                         tally_words(arena, positions, folded, count));
        pap_document_table(document, standings_grid(verdict, positions, folded));
        pap_document_add(document, PAP_FOLD_END, "%s", "");
    }
    const char *guarded = pap_guard_sentence(arena, verdict->result);
    if (guarded)
        pap_document_add(document, PAP_PARAGRAPH, "%s", guarded);
    if (verdict->omitted.count)
        pap_document_add(
            document, PAP_PARAGRAPH,
            "Under \"decision\", a hypothesis that the paper leaves out counts as having found "
            "nothing (p = 1), so a decision may differ from the logged result's.")
            ->shade = PAP_SHADE_MUTED;
}
