#include "report/verdict/paper.h"

#include <string.h>

#include "report/verdict/checks.h"

typedef struct {
    const pap_verdict *verdict;
    const pap_matching *matching;
    pap_grade (*grades)[PAP_CLAIM_FIELDS]; /* of each result's numbers, as they were compared */
    pap_document *document;
} drawing;

/* Comparisons come in the order of the claims, as results do. */
static void gather_grades(drawing *job)
{
    const pap_comparison *c = job->verdict->comparisons;
    const pap_comparison *const end = c ? c + job->verdict->comparison_count : NULL;
    const size_t count = job->matching->results.count;
    job->grades = pap_arena_alloc(&job->document->arena, count, sizeof *job->grades);
    for (size_t i = 0; i < count; i++) {
        const pap_match *match = &job->matching->matches[i];
        if (!match->claim || (match->status != PAP_FOUND && !match->refutes))
            continue;
        while (c < end && c->claim != match->claim)
            c++;
        for (; c < end && c->claim == match->claim; c++) {
            pap_grade *grade =
                &job->grades[i][c->number ? c->number - c->claim->numbers : PAP_CLAIM_ESTIMATE];
            *grade = c->grade > *grade ? c->grade : *grade;
        }
    }
}

static pap_shade shade_of(const drawing *job, size_t i, pap_claim_field field)
{
    const pap_match *match = &job->matching->matches[i];
    const pap_grade grade = job->grades[i][field];
    switch (match->status) {
    case PAP_FOUND:
        if (match->claim && !match->claim->numbers[field].text)
            return PAP_SHADE_PLAIN;
        return job->verdict->replayed || grade == PAP_CHECK_FAIL ? pap_grade_shade(grade)
                                                                 : PAP_SHADE_MARK;
    case PAP_DIFFERS:
        return match->refutes ? PAP_SHADE_BAD : PAP_SHADE_WARY;
    case PAP_UNPLANNED:
        return match->excused ? PAP_SHADE_MARK : PAP_SHADE_WARY;
    default:
        return match->status == PAP_ASIDE ? PAP_SHADE_MUTED : PAP_SHADE_PLAIN;
    }
}

static pap_shade worst_shade(const drawing *job, size_t i)
{
    pap_shade worst = PAP_SHADE_PLAIN;
    for (pap_claim_field field = 0; field < PAP_CLAIM_FIELDS; field++)
        worst = shade_of(job, i, field) > worst ? shade_of(job, i, field) : worst;
    return worst;
}

static const char *taken_for(const drawing *job, size_t i)
{
    const pap_match *match = &job->matching->matches[i];
    pap_arena *arena = &job->document->arena;
    if (match->status == PAP_UNPLANNED)
        return !match->excused          ? "not planned"
               : match->printed->caveat ? "exploratory"
                                        : "excused by the claims";
    if (match->status == PAP_DIFFERS || worst_shade(job, i) == PAP_SHADE_BAD)
        return pap_arena_printf(arena, "differs from %s", match->id);
    return match->id;
}

static void redraw(const drawing *job, size_t first, size_t end)
{
    const pap_paper_table *table = job->matching->matches[first].printed->table;
    pap_arena *arena = &job->document->arena;
    char *align = pap_arena_printf(arena, "l%*s", (int)table->columns - 1, "");
    memset(align + 1, 'c', table->columns - 1);
    pap_grid grid = {.align = align, .notes = *table->notes ? table->notes : NULL, .journal = true};
    for (size_t i = 0, start = 0; i < table->rows * table->columns; i++) {
        const bool continues = table->cells[i].continues && i % table->columns;
        pap_grid_cell(&grid, "%s", continues ? "" : table->cells[i].text);
        start = continues ? start : i;
        grid.cells[start].spans_more += continues;
    }
    for (size_t i = first; i < end; i++) {
        const size_t *cells = job->matching->matches[i].cells;
        bool labelled = false;
        for (pap_claim_field field = 0; field < PAP_CLAIM_FIELDS; field++) {
            pap_grid_entry *cell = cells[field] ? &grid.cells[cells[field] - 1] : NULL;
            if (cell && shade_of(job, i, field) > cell->shade)
                cell->shade = shade_of(job, i, field);
            if (cell && !labelled)
                cell->aside = taken_for(job, i);
            labelled = labelled || cell;
        }
    }
    pap_document_table(job->document, grid);
}

static void add_table(const drawing *job, size_t first, size_t end)
{
    const pap_paper_table *table = job->matching->matches[first].printed->table;
    const char *caption = *table->caption ? table->caption : table->location;
    pap_shade worst = PAP_SHADE_PLAIN;
    for (size_t i = first; i < end; i++)
        worst = worst_shade(job, i) > worst ? worst_shade(job, i) : worst;
    const bool folds = worst < PAP_SHADE_WARY;
    pap_document_add(job->document, folds ? PAP_FOLD : PAP_SUBSECTION, "%s", caption);
    redraw(job, first, end);
    if (folds)
        pap_document_add(job->document, PAP_FOLD_END, "%s", "");
}

static void add_sentences(const drawing *job)
{
    pap_grid grid = {.align = "lll"};
    pap_shade worst = PAP_SHADE_PLAIN;
    pap_grid_cells(&grid, "where", "the paper says", "taken for", NULL);
    for (size_t i = 0; i < job->matching->results.count; i++) {
        const pap_match *match = &job->matching->matches[i];
        if (match->printed->table || !match->status)
            continue;
        pap_grid_cells(&grid, match->printed->location, match->printed->row, NULL);
        pap_grid_cell(&grid, "%s", match->status == PAP_ASIDE ? "not checked" : taken_for(job, i))
            ->shade = worst_shade(job, i);
        worst = worst_shade(job, i) > worst ? worst_shade(job, i) : worst;
    }
    if (!worst) {
        pap_grid_free(&grid);
        return;
    }
    const bool folds = worst < PAP_SHADE_WARY;
    pap_document_add(job->document, folds ? PAP_FOLD : PAP_SUBSECTION, "Results in the text");
    pap_document_table(job->document, grid);
    if (folds)
        pap_document_add(job->document, PAP_FOLD_END, "%s", "");
}

static void add_counts(const pap_verdict *verdict, pap_document *document)
{
    const pap_matching *matching = verdict->paper;
    size_t counts[PAP_UNPLANNED + 1] = {0}, excused = 0;
    for (size_t i = 0; i < matching->results.count; i++) {
        counts[matching->matches[i].status]++;
        excused += matching->matches[i].excused;
    }
    pap_document_add(document, PAP_PARAGRAPH,
                     "The paper gives %zu of the plan's %zu hypotheses. Its results, by kind: %zu "
                     "planned; %zu differing from the plan; %zu not planned, of which %zu excused; "
                     "%zu means, controls and the like, which are not checked.",
                     matching->reported, verdict->plan->hypothesis_count, counts[PAP_FOUND],
                     counts[PAP_DIFFERS], counts[PAP_UNPLANNED], excused, counts[PAP_ASIDE]);
}

void pap_verdict_paper(const pap_verdict *verdict, bool redrawn, pap_document *document)
{
    if (!verdict->paper)
        return;
    drawing job = {verdict, verdict->paper, .document = document};
    const pap_printed_result *results = verdict->paper->results.items;
    const size_t count = verdict->paper->results.count;
    pap_document_add(document, PAP_SECTION, "The paper, as pap read it")->anchor = "paper";
    add_counts(verdict, document);
    if (!redrawn)
        return;
    pap_document_add(
        document, PAP_PARAGRAPH,
        "Each result has beside it the hypothesis that it was taken for. A number with "
        "no mark was not checked.")
        ->shade = PAP_SHADE_MUTED;
    gather_grades(&job);
    for (size_t first = 0, end; first < count; first = end) {
        for (end = first + 1; end < count && results[end].table == results[first].table;)
            end++;
        if (results[first].table)
            add_table(&job, first, end);
    }
    add_sentences(&job);
}
