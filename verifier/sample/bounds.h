/* Lee's bounds around the estimate that is shown: with its weights, and net of its controls. */
#ifndef PAP_BOUNDS_H
#define PAP_BOUNDS_H

#include "schema/result.h"
#include "verifier/sample/analysed.h"

typedef struct {
    bool known;
    bool of_estimate; /* otherwise they are of the arms' difference in the outcome */
    double low, high;
    bool holds_null; /* their 95% interval does, or there is none */
} pap_lee_bounds;

pap_lee_bounds pap_lee_bounds_of(const pap_analysed *analysed, const pap_finding *finding);

#endif
