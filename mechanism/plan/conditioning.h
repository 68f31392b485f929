/* The columns, beside its outcome and treatment, that shape a hypothesis's estimate. */
#ifndef PAP_CONDITIONING_H
#define PAP_CONDITIONING_H

#include "schema/plan.h"

/* Each may be a derived column. */
typedef struct {
    pap_names subgroup, weights, covariates, fixed_effects;
    pap_names take_up, instruments; /* neither lists the hypothesis's own treatment */
} pap_conditioning;

/* Those of a combination are its parts'. */
pap_conditioning pap_conditioning_of(pap_arena *arena, const pap_plan *plan,
                                     const pap_hypothesis *hypothesis);

/* Adds the file's columns behind each of these, but for the design's own. */
void pap_conditioning_sources(pap_arena *arena, const pap_plan *plan, const pap_names *columns,
                              pap_names *out);

/* Whether it is the id, the block or a treatment. */
bool pap_column_is_of_design(const pap_plan *plan, const char *name);

#endif
