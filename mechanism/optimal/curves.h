/* The power of the five rules that Kasy and Spiess compare, for independent statistics that are
 * each N(effect, 1). */
#ifndef PAP_CURVES_H
#define PAP_CURVES_H

#include "base/memory.h"
#include "schema/option.h"

typedef enum {
    PAP_CURVE_FULL_DATA,    /* the sum of all, as if none were ever missing */
    PAP_CURVE_NAIVE,        /* the sum of whichever the analyst chooses to report */
    PAP_CURVE_CONSERVATIVE, /* the sum of all, and no rejection if one is missing */
    PAP_CURVE_WITHOUT_PLAN, /* the same for the most available few */
    PAP_CURVE_WITH_PLAN,    /* the sum of those that the analyst knows will exist, and registers */
    PAP_CURVES
} pap_curve;

/* Their names in JSON. */
extern const char *const pap_curve_names[PAP_CURVES];

typedef struct {
    size_t count;
    double *effects, *power[PAP_CURVES];
    double alpha;
    size_t few; /* how many the rule without a plan needs: the best number at an effect of 1 */
} pap_curves;

/* Checks `json`, which has `availability` and may have `alpha` and `effects`. */
PAP_MUST_USE pap_status pap_curves_compute(pap_arena *arena, json_t *json, pap_curves *out,
                                           pap_error *err);

#endif
