/* What the lineage of a hypothesis's rows and columns leaves of its guarantee. */
#ifndef PAP_DESCENT_H
#define PAP_DESCENT_H

#include "estimators/design/baseline.h"
#include "schema/promise.h"

typedef struct pap_descent {
    pap_promise promise;    /* with its parts' */
    pap_names not_baseline; /* the steps and columns that weaken it, in words */
    pap_names steered;      /* those of them that draw on both the treatment and the outcome */
    pap_names by_arm;       /* its outcome's columns that are computed otherwise in each arm */
    pap_names raw; /* the sources' columns behind its outcome, as pap_source_column names */
    pap_names built, ready_made; /* its outcome's columns, by whether a step computes them */
} pap_descent;

/* One for each of the plan's hypotheses. */
pap_descent *pap_descents_trace(pap_arena *arena, const pap_plan_lineages *lineages);

/* The same before any data; NULL if the plan's form leaves nothing for lineage to find. */
const pap_descent *pap_descents_planned(pap_arena *arena, const pap_plan *plan);

#endif
