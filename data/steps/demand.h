/* Which columns each table must have, worked backwards from those that are wanted at the end. It
 * decides what is read from each source, and when a column's memory is freed.
 *
 * A plan does not say which side of a join has a column, so both are asked for it. A set of columns
 * is a JSON object from each name to true or, if it only serves to count the flow, to false. */
#ifndef PAP_DEMAND_H
#define PAP_DEMAND_H

#include "base/json.h"
#include "data/steps/step.h"

typedef struct {
    json_t *after;    /* the columns needed after it; NULL for a set or a keep, which have */
    pap_names *spent; /* for each expression, the columns that nothing later needs */
    bool *idle;       /* for each expression: nothing needs it, so it is not evaluated */
} pap_step_demand;

typedef struct {
    json_t *columns; /* NULL if nothing needs the table */
    bool is_goal;
    size_t takers; /* steps of other tables */
    pap_step_demand *steps;
} pap_table_demand;

typedef struct {
    const pap_pipeline *pipeline;
    pap_table_demand *tables;
    pap_arena arena;
} pap_demand;

pap_demand pap_demand_start(const pap_pipeline *pipeline);

/* Wants the table, with the keys of `columns`, which may be NULL. */
void pap_demand_want(pap_demand *demand, size_t table, const json_t *columns);

/* Works out the rest. With `everything`, each table and expression is evaluated, needed or not. */
void pap_demand_settle(pap_demand *demand, bool everything);
void pap_demand_free(pap_demand *demand);

#endif
