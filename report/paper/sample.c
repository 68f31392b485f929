/* The populated plan's tables on the sample. */
#include <math.h>
#include <string.h>

#include "report/digits.h"
#include "report/paper/paper.h"
#include "report/plan/settings.h"
#include "report/plan/words.h"
#include "report/results/flow.h"

/* A table with a column for each arm, and then `more`. */
static pap_grid grid_by_arm(const pap_description *sample, const char *caption,
                            const char *const *more)
{
    pap_grid grid = {.journal = true, .subheader_rows = 1};
    size_t columns = sample->arm_count;
    for (const char *const *name = more; *name; name++)
        columns++;
    char *align = pap_arena_printf(&grid.arena, "l%*s", (int)columns, "");
    memset(align + 1, 'c', columns);
    grid.align = align;
    grid.caption = sample->dataset ? pap_arena_printf(&grid.arena, "%s, in the dataset %s", caption,
                                                      sample->dataset)
                                   : caption;
    pap_grid_cell(&grid, "%s", "");
    for (size_t a = 0; a < sample->arm_count; a++)
        pap_grid_cell(&grid, "%s",
                      pap_key_words(&grid.arena, pap_arm_words(sample->names[a], sample->names,
                                                               sample->arm_count)));
    for (; *more; more++)
        pap_grid_cell(&grid, "%s", *more);
    pap_grid_cell(&grid, "%s", "");
    for (size_t a = 0; a < sample->arm_count; a++)
        pap_grid_cell(&grid, "(N = %zu)", sample->units[a]);
    pap_grid_end_row(&grid);
    return grid;
}

static void add_share(pap_grid *grid, double count, size_t whole)
{
    if (whole)
        pap_grid_cell(grid, "%.0f (%.1f%%)", count, 100 * count / (double)whole);
    else
        pap_grid_cell(grid, "%s", "");
}

static void add_baseline_row(const pap_description *sample, const pap_baseline_row *row,
                             pap_grid *grid)
{
    pap_arena *arena = &grid->arena;
    const bool first = row == sample->baseline || row[-1].column != row->column;
    pap_grid_cell(grid, "%s%s%s", pap_key_words(arena, row->column), row->level ? ": " : "",
                  row->level ? row->level : "");
    for (size_t a = 0; a < sample->arm_count; a++) {
        const pap_arm_moments *arm = &row->arms[a];
        if (row->binary)
            add_share(grid, arm->mean * (double)arm->count, arm->count);
        else
            pap_grid_cell(grid, isnan(arm->sd) ? "%s%s" : "%s (%s)",
                          pap_typeset(arena, pap_digits(arm->mean, row->arms->sd).text),
                          pap_digits(arm->sd, row->arms->sd).text);
    }
    pap_grid_cell(grid, "%s", pap_typeset(arena, pap_digits(row->standardized, 1).text));
    pap_grid_cell(grid, "%s",
                  first && row->missing ? pap_arena_printf(arena, "%zu", row->missing) : "");
}

static void add_balance(const pap_description *sample, pap_document *document)
{
    pap_grid grid = grid_by_arm(sample, "Balance of baseline characteristics",
                                PAP_CHOICES("Standardized difference", "Missing"));
    for (size_t i = 0; i < sample->baseline_count; i++)
        add_baseline_row(sample, &sample->baseline[i], &grid);
    grid.notes = pap_arena_printf(
        &grid.arena,
        "Notes: Means with standard deviations, or counts with percentages, among the units that "
        "have a value.%s%s",
        sample->arm_count < 2    ? ""
        : sample->arm_count == 2 ? " The standardized difference is the second arm's mean less the "
                                   "first's, over the root of their mean variance."
                                 : " The standardized difference is the largest of each arm's mean "
                                   "less the first's, over the root of their mean variance.",
        sample->undescribed.count
            ? pap_arena_printf(
                  &grid.arena, " Left out for their number or their many levels: %s.",
                  sample->undescribed.count > 10
                      ? pap_arena_printf(&grid.arena, "%zu covariates", sample->undescribed.count)
                      : pap_names_join(&grid.arena, &sample->undescribed))
            : "");
    if (sample->baseline_count)
        pap_document_table(document, grid);
    else {
        pap_document_add(document, PAP_PARAGRAPH, "The plan names no covariate to compare.");
        pap_grid_free(&grid);
    }
}

/* False if no outcome is a column of the table. */
static bool add_attrition_by_arm(const pap_plan *plan, const pap_description *sample,
                                 pap_document *document)
{
    pap_grid grid = grid_by_arm(sample, "Attrition: units with no outcome", PAP_CHOICES("All"));
    pap_names told = {0};
    for (size_t h = 0; h < plan->hypothesis_count; h++) {
        const char *outcome = pap_outcome_words(&grid.arena, &plan->hypotheses[h]);
        if (!sample->lacking[h] || pap_names_has(&told, outcome))
            continue;
        pap_names_add(&grid.arena, &told, outcome);
        pap_grid_cell(&grid, "%s", pap_key_words(&grid.arena, outcome));
        size_t lacking = 0, units = 0;
        for (size_t a = 0; a < sample->arm_count; a++) {
            add_share(&grid, (double)sample->lacking[h][a], sample->units[a]);
            lacking += sample->lacking[h][a];
            units += sample->units[a];
        }
        add_share(&grid, (double)lacking, sample->levels ? units : 0);
    }
    grid.notes = "Notes: Counts, with percentages of the arm. A unit that was enrolled and is not "
                 "in the data has no outcome.";
    const bool any = told.count;
    if (any)
        pap_document_table(document, grid);
    else
        pap_grid_free(&grid);
    return any;
}

/* What the result alone can tell. */
static void add_attrition(const pap_result *result, pap_document *document)
{
    pap_grid grid = {.align = "lcccc",
                     .caption = "Attrition: units analysed and units with no outcome",
                     .journal = true};
    pap_grid_cells(&grid, "Hypothesis", "Analysed", "Of them, control", "Of them, treated",
                   "No outcome", NULL);
    for (size_t h = 0; h < result->plan->hypothesis_count; h++) {
        const pap_finding *finding = &result->findings[h];
        const json_t *arms = json_object_get(finding->details, "arms");
        const size_t missing = pap_json_count(finding->details, "missing");
        if (finding->status != PAP_REPORTED ||
            !pap_hypothesis_reads_data(&result->plan->hypotheses[h]))
            continue;
        pap_grid_cell(&grid, "%s", result->plan->hypotheses[h].id);
        pap_grid_cell(&grid, "%zu", finding->n);
        for (const char *const *side = PAP_CHOICES("control", "treated"); *side; side++)
            pap_grid_cell(&grid, "%s",
                          arms ? pap_arena_printf(&grid.arena, "%zu",
                                                  pap_json_count(json_object_get(arms, *side), "n"))
                               : "");
        add_share(&grid, (double)missing,
                  json_object_get(finding->details, "missing") ? missing + finding->n : 0);
    }
    pap_document_table(document, grid);
}

void pap_populated_sample(const pap_populated *study, pap_document *document)
{
    const json_t *flow = json_object_get(study->logged->json, "flow");
    pap_document_add(document, PAP_SECTION, "Flow of units");
    pap_document_add(document, PAP_PARAGRAPH, "%s The data that were analysed have %zu rows.",
                     pap_design_words(&document->arena, study->result->plan), study->result->rows);
    pap_flow_diagram(study->result, flow, study->sample_count ? *study->samples : NULL, document);
    pap_grid steps = pap_flow_grid(flow);
    steps.caption = steps.count > strlen(steps.align)
                        ? "Attrition before the analysis: rows dropped or unmatched"
                        : NULL;
    steps.journal = true;
    pap_document_table(document, steps);

    pap_document_add(document, PAP_SECTION, "Balance");
    for (size_t i = 0; i < study->sample_count; i++)
        add_balance(study->samples[i], document);
    if (!study->sample_count)
        pap_document_add(document, PAP_PARAGRAPH,
                         "A registry holds no data, so the table of balance needs their file: give "
                         "it to pap report with --data.");
    pap_document_add(document, PAP_SECTION, "Attrition");
    bool told = false;
    for (size_t i = 0; i < study->sample_count; i++)
        told |= add_attrition_by_arm(study->result->plan, study->samples[i], document);
    if (!told)
        add_attrition(study->result, document);
}
