/* Which columns of a data file a resolved plan reads. */
#ifndef PAP_COLUMNS_H
#define PAP_COLUMNS_H

#include "data/read/read.h"
#include "schema/plan.h"

/* What to ask of a file of `dataset`, which is NULL if the plan names none. The rows come sorted
 * by id. Outcomes, and inputs that only outcomes are derived from, are optional. */
pap_table_request pap_plan_request(pap_arena *arena, const pap_plan *plan, const char *dataset,
                                   pap_pool *pool);

/* The sources' columns that a dataset may read, as pap_source_column names them. */
pap_names pap_dataset_columns(pap_arena *arena, const pap_plan *plan, const char *dataset);

/* Those that a hypothesis depends on, through its tables, its derived columns and its parts. */
pap_names pap_hypothesis_columns(pap_arena *arena, const pap_plan *plan,
                                 const pap_hypothesis *hypothesis);

/* Adds the file's columns behind `name`: itself, or the inputs that it is derived from. */
void pap_column_sources(pap_arena *arena, const pap_plan *plan, const char *name, pap_names *out);

/* Adds the sources' columns that make up its outcome, likewise. */
void pap_outcome_sources(pap_arena *arena, const pap_plan *plan, const pap_hypothesis *hypothesis,
                         pap_names *out);

#endif
