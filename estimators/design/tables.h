/* The tables that a plan analyses, built from its sources. A plan with no `tables` has one, which
 * is its source. */
#ifndef PAP_DESIGN_TABLES_H
#define PAP_DESIGN_TABLES_H

#include "data/steps/run.h"
#include "estimators/design/descent.h"

typedef struct {
    size_t index;           /* among the plan's */
    const pap_table *table; /* sorted by id; a caller may add the units that it lacks */
    bool has_units;         /* otherwise it is only described, and may lack the id */
    pap_rows *arms;         /* the id and treatment as the steps left them; or NULL */
} pap_analysed_table;

/* pap_tables_new sets the first group of members, and pap_tables_build the rest. */
typedef struct pap_tables {
    const pap_plan *plan;
    const char *dataset;
    const pap_table *sources[PAP_MAX_SOURCES]; /* as pap_source_requests asks; NULL if absent */
    pap_names spared;                          /* columns that the tables may lack */
    pap_pool *pool;

    pap_analysed_table *analysed; /* the run's first table, and then the others */
    size_t count;
    pap_descent *descents; /* a hypothesis each; NULL if the plan's own serve */
    pap_demand demand;
    pap_steps steps; /* with the flow, and the rows that were dropped */
    pap_plan_lineages lineages;
    pap_arena arena;
} pap_tables;

/* It borrows the plan and the sources; release the tables whatever the status. */
pap_tables *pap_tables_new(const pap_plan *plan, const char *dataset, pap_table *const *sources,
                           pap_pool *pool);
PAP_MUST_USE pap_status pap_tables_build(pap_tables *tables, pap_error *err);
void pap_tables_free(pap_tables *tables);

/* The ids that a table lost to its keeps on baseline columns or, if `later`, to the others. */
pap_names pap_tables_dropped(pap_arena *arena, const pap_tables *tables, size_t table, bool later);

/* Takes the steps again, keeping every table with every column. Free `out` whatever the status. */
PAP_MUST_USE pap_status pap_tables_run_whole(const pap_tables *tables, pap_steps *out,
                                             pap_error *err);

#endif
