/* A paper beside the claims that were typed for it. */
#ifndef PAP_PAPER_TYPED_H
#define PAP_PAPER_TYPED_H

#include "verifier/paper/matching.h"

/* The typed rows, if any, and then one for each result that is found or refutes. Typed rows also
 * excuse unplanned results, and pass their marks to the results of their hypotheses. */
const pap_claims *pap_claims_with_paper(pap_arena *arena, const pap_claims *typed,
                                        pap_matching *matching);

typedef enum {
    PAP_NOT_PRINTED,
    PAP_PRINTED_PERHAPS, /* a number agrees with it, on so few digits that it may be another's */
    PAP_PRINTED_SOMEWHERE,
    PAP_PRINTED_AS_RESULT
} pap_presence;

/* For each typed row, how the paper prints its estimate. One without is PAP_PRINTED_AS_RESULT. */
pap_presence *pap_typed_presence(pap_arena *arena, const pap_claims *typed,
                                 const pap_matching *matching);

#endif
