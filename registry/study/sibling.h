/* What the registrar says, in a bundle's head, of another study by the same authors. */
#ifndef PAP_SIBLING_H
#define PAP_SIBLING_H

#include "base/json.h"
#include "registry/study/study.h"

typedef struct {
    pap_digest study;
    const char *stage; /* as pap_study_stage gives it */
    bool same_units;   /* a statement of each study has the same fingerprint */

    /* These come from its plan, and are empty while that is under embargo. */
    const char *title;
    bool names_it; /* its `related` lists the bundle's study */
    double level;  /* as pap_levels_summed gives it */
} pap_sibling;

/* One line of JSON, without its end. */
void pap_sibling_write(const pap_sibling *sibling, pap_buffer *out);
bool pap_sibling_parse(pap_arena *arena, const char *line, size_t size, pap_sibling *out);

bool pap_studies_share_units(const pap_study *a, const pap_study *b);

/* Of a plan as it is logged, which need not be valid: whether its `related` lists the study; and
 * the sum of the levels of the tests that have a primary hypothesis. */
bool pap_plan_relates_to(const json_t *plan, const pap_digest *study);
double pap_levels_summed(const json_t *plan);

#endif
