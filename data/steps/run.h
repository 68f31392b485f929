/* Runs the steps of a plan's tables on its sources. The result has the same bits for any order of
 * the sources' rows, but for the order of its own. Runs share nothing, so each may have a thread.
 */
#ifndef PAP_STEPS_RUN_H
#define PAP_STEPS_RUN_H

#include "data/steps/demand.h"
#include "data/steps/rows.h"

/* Another draw of treatment, which replaces the column wherever it has these values. */
typedef struct {
    const void *origin;
    const pap_rows *arms; /* the pipeline's id and treatment, with one row a unit */
} pap_redrawn;

/* The rows that one keep dropped, with the id and the treatment if those were columns. */
typedef struct {
    size_t table, step;
    pap_rows *rows;
} pap_dropped;

/* Starts with the first group of members set. */
typedef struct {
    const pap_demand *demand;
    const pap_table *const *sources; /* NULL where one is yet to come: steps that need it are left
                                        out, and its table is `partial` or NULL */
    bool keeps_all;                  /* every table is kept, with every column */
    const pap_redrawn *redrawn;      /* or NULL */
    pap_pool *pool;

    pap_rows **tables; /* by the pipeline's order; only the goals are kept */
    json_t *flow;      /* from each table's name to its keeps and joins */
    pap_dropped *dropped;
    size_t dropped_count;
    pap_arena texts;
} pap_steps;

/* Free the run whatever the status. It borrows the sources. */
PAP_MUST_USE pap_status pap_steps_run(pap_steps *run, pap_error *err);

/* Frees the tables alone; the texts of their columns remain. */
void pap_steps_release_tables(pap_steps *run);
void pap_steps_free(pap_steps *run);

#endif
