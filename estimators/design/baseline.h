/* Which of the sources' columns a plan takes as measured before treatment, and the lineage of its
 * tables' columns that follows. */
#ifndef PAP_BASELINE_H
#define PAP_BASELINE_H

#include "data/steps/lineage.h"
#include "schema/plan.h"

typedef struct {
    const pap_plan *plan;
    pap_lineages all;
    bool *of_treatment; /* for each raw column: a treatment is it, or is computed from it */
    bool declared;      /* some source has the key `baseline` */
    pap_arena arena;
} pap_plan_lineages;

/* `sources` has the tables that were read, some of which may be NULL. If it is itself NULL, each
 * source is taken to have whatever is asked of it. */
void pap_plan_lineages_trace(const pap_plan *plan, const pap_table *const *sources,
                             pap_plan_lineages *out);
void pap_plan_lineages_free(pap_plan_lineages *lineages);

/* Whether the column is the plan's treatment, or a hypothesis's own. */
bool pap_plan_is_treatment(const pap_plan *plan, const char *column);

/* Whether the lineage depends on a treatment. */
bool pap_lineage_follows_treatment(const pap_plan_lineages *lineages, const pap_lineage *lineage);

#endif
