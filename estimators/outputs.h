/* The further keys that estimators give their findings, with the words for them. Each row lists its
 * own, so that a report need know none. */
#ifndef PAP_ESTIMATOR_OUTPUTS_H
#define PAP_ESTIMATOR_OUTPUTS_H

#include "schema/result.h"

typedef struct {
    const char *keys[4]; /* of the details; it speaks if the first is present, and for them all */
    /* A clause. NULL if the keys need no words, as when a table has a column for them. */
    const char *(*words)(pap_arena *arena, const pap_finding *finding);
} pap_method_output;

#define PAP_OUTPUTS(...) ((const pap_method_output *const[]){__VA_ARGS__, NULL})

extern const pap_method_output pap_output_fit, pap_output_draws, pap_output_bounds,
    pap_output_selected, pap_output_first_stage, pap_output_sup_score, pap_output_treatment_fit,
    pap_output_overlap, pap_output_balance;

/* Clauses, with no capital or stop, on what the guard did to a finding of any model, and on the
 * keys that the estimator `type` declares. Deletes those keys from `rest`, a copy of the details.
 */
pap_names pap_finding_notes(pap_arena *arena, const char *type, const pap_finding *finding,
                            json_t *rest);

/* The first of those; NULL if the guard did nothing. */
const char *pap_guard_words(pap_arena *arena, const pap_finding *finding);

#endif
