#include "report/verdict/claims.h"

#include "report/results/finding.h"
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

static bool is_remarkable(const pap_verdict *verdict, size_t i)
{
    const pap_hypothesis *hypothesis = &verdict->plan->hypotheses[i];
    return verdict->standings[i] != PAP_CONFIRMATORY ||
           pap_names_has(&verdict->omitted, hypothesis->id);
}

/* Those for which `wanted` is true. */
static pap_grid standings_grid(const pap_verdict *verdict, const bool *wanted)
{
    pap_grid grid = {.align = "lrrrllll"};
    pap_grid_cells(&grid, "hypothesis", "estimate", "se", "p", "tests", "standing", "evidence",
                   "paper", NULL);
    for (size_t i = 0; i < verdict->plan->hypothesis_count; i++) {
        if (!wanted[i])
            continue;
        const pap_finding_status status = verdict->result->findings[i].status;
        const pap_finding_text text = pap_finding_texts(&grid.arena, verdict->result, i);
        const char *id = verdict->plan->hypotheses[i].id;
        pap_grid_cells(&grid, id,
                       status != PAP_REPORTED ? pap_finding_statuses[status]
                       : *text.estimate       ? text.estimate
                                              : text.statistic,
                       text.se, text.p, pap_conclusion_words[verdict->conclusions.hypotheses[i]],
                       NULL);
        pap_grid_cell(&grid, "%s", pap_standing_words[verdict->standings[i]])->shade =
            verdict->standings[i] == PAP_CONFIRMATORY ? PAP_SHADE_PLAIN : PAP_SHADE_WARY;
        pap_grid_cell(&grid, "%s", pap_evidence_words[verdict->evidences[i]]);
        pap_grid_cell(&grid, "%s", pap_names_has(&verdict->omitted, id) ? "omits it" : "")->shade =
            PAP_SHADE_WARY;
    }
    return grid;
}

void pap_verdict_standings(const pap_verdict *verdict, pap_document *document)
{
    enum { ALWAYS_SHOWN = 12 };
    const size_t count = verdict->plan->hypothesis_count;
    bool *shown = PAP_NEW(&document->arena, bool, 2 * count), *folded = shown + count;
    size_t others = 0;
    for (size_t i = 0; i < count; i++) {
        shown[i] = count <= ALWAYS_SHOWN || is_remarkable(verdict, i);
        folded[i] = !shown[i];
        others += folded[i];
    }
    pap_document_add(document, PAP_SECTION, "Hypotheses")->anchor = "hypotheses";
    if (!verdict->replayed)
        pap_document_add(document, PAP_PARAGRAPH,
                         "These numbers are as the authors logged them. They were not replayed.");
    pap_document_table(document, standings_grid(verdict, shown));
    if (others) {
        pap_document_add(document, PAP_FOLD, "%zu %shypothes%s as planned before the data.", others,
                         others < count ? "more " : "", others == 1 ? "is is" : "es are");
        pap_document_table(document, standings_grid(verdict, folded));
        pap_document_add(document, PAP_FOLD_END, "%s", "");
    }
    if (verdict->omitted.count)
        pap_document_add(
            document, PAP_PARAGRAPH,
            "Under \"tests\", a hypothesis that the paper leaves out counts as having found "
            "nothing (p = 1), so a decision may differ from the logged result's.")
            ->shade = PAP_SHADE_MUTED;
}
