/* Prints the study's cells as they finish, and then the table of docs/inference.md.
 * Usage: main FILES [PART-OF-A-DESIGN'S-NAME [ANALYSIS]] */
#include "tests/size/size.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Over the analyses of one design. */
typedef struct {
    size_t analyses;
    double usual, at_05, at_005; /* the highest */
    double power_lost;           /* the most, where the usual test holds its level; or NaN */
    const char *highest;
} design_summary;

/* Returns whether the cell meets the goals for size. */
static bool report(const size_design *design, const size_analysis *analysis, const size_cell *cell,
                   size_t files, design_summary *summary)
{
    printf("%-38s %-18s ", design->name, analysis->name);
    if (cell->nulls < 0.5 * (double)(files * SIZE_NULLS)) {
        printf("refused: %.90s\n", cell->refusal.message);
        return true;
    }
    const double at_05 = cell->guarded.at_05 / cell->nulls, usual = cell->usual.at_05 / cell->nulls;
    const double at_005 = cell->guarded.at_005 / cell->nulls;
    const double lost = (cell->usual.power - cell->guarded.power) / cell->effects;
    const bool usual_holds = usual <= 0.055 && cell->usual.at_005 <= 0.008 * cell->nulls;
    const bool holds = !size_exceeds(cell->guarded.at_05, cell->nulls, 0.06) &&
                       !size_exceeds(cell->guarded.at_005, cell->nulls, 0.008);
    printf("%.3f %.4f   %.3f %.4f   %.2f %.2f%s%s\n", at_05, at_005, usual,
           cell->usual.at_005 / cell->nulls, cell->guarded.power / cell->effects,
           cell->usual.power / cell->effects, holds ? "" : "  TOO MANY",
           usual_holds && lost > 0.03 ? "  power" : "");
    fflush(stdout);
    summary->analyses++;
    summary->highest = at_05 > summary->at_05 ? analysis->name : summary->highest;
    summary->usual = fmax(summary->usual, usual);
    summary->at_05 = fmax(summary->at_05, at_05);
    summary->at_005 = fmax(summary->at_005, at_005);
    summary->power_lost = fmax(summary->power_lost, usual_holds ? lost : NAN);
    return holds;
}

static void add_row(const size_design *design, const design_summary *summary, pap_buffer *table)
{
    pap_buffer_printf(table, "| %s | %zu | %.3f | %.3f (`%s`) | %.4f | ", design->name,
                      summary->analyses, summary->usual, summary->at_05, summary->highest,
                      summary->at_005);
    if (!isnan(summary->power_lost))
        pap_buffer_printf(table, "%.1f ", 100 * summary->power_lost);
    pap_buffer_puts(table, "|\n");
}

int main(int argc, char **argv)
{
    const size_t asked = argc > 1 ? strtoul(argv[1], NULL, 10) : 50;
    pap_pool *pool = pap_pool_new((size_t)sysconf(_SC_NPROCESSORS_ONLN));
    pap_buffer table = {0};
    size_t bad = 0;
    printf("%-57s %-14s %-14s %s\n", "", "guarded size", "usual size", "power, and usual");
    for (const size_design *design = size_designs; design->name; design++) {
        /* An index is built anew in each draw, which takes far longer. */
        const size_t files = design->outcome == SIZE_INDEX ? (asked + 3) / 4 : asked;
        design_summary summary = {.power_lost = NAN, .highest = ""};
        for (const size_analysis *analysis = size_analyses; analysis->name; analysis++)
            if (size_suits(design, analysis) && (argc < 3 || strstr(design->name, argv[2])) &&
                (argc < 4 || strstr(analysis->name, argv[3]))) {
                const size_cell cell = size_run(design, analysis, files, pool);
                bad += !report(design, analysis, &cell, files, &summary);
            }
        if (summary.analyses)
            add_row(design, &summary, &table);
    }
    printf("\n| Design | Analyses | Usual, at 0.05 | Guarded, at 0.05 | At 0.005 | Power lost |\n"
           "|---|---|---|---|---|---|\n%s\n%zu cells reject too often.\n",
           pap_buffer_text(&table), bad);
    pap_buffer_free(&table);
    pap_pool_free(pool);
    return bad != 0;
}
