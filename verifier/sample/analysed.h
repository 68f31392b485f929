/* Who a hypothesis is about, who of them it lost, and what it conditions on. */
#ifndef PAP_ANALYSED_H
#define PAP_ANALYSED_H

#include "estimators/design/frame.h"

/* What the arms' difference in the outcome says of the estimate. */
typedef enum { PAP_SCALE_DIFFERENCE, PAP_SCALE_SAME_SIGN, PAP_SCALE_OTHER } pap_effect_scale;

/* One comparison of two arms. Each array has a value for every row of `frame`. */
typedef struct {
    const pap_frame *frame;
    const pap_hypothesis *hypothesis;
    const char *arms; /* "cash against control", if the hypothesis makes several; or NULL */
    const double *d;  /* 1, 0, or NaN outside the comparison; any number unless `binary` */
    bool binary;      /* without it, `d` may be NULL */
    pap_effect_scale scale;
    const double *y;    /* NULL if the data have no outcome, or none that is one number */
    const bool *inside; /* the subgroup; NULL without one */
    const bool *meant;  /* in the comparison, and not known to be outside the subgroup */
    const bool *used;   /* of those, the rows that lack nothing */
    const double *weights, *take_up; /* or NULL */
    const pap_features *covariates, *effects;
} pap_analysed;

/* Gives their number, which is 0 for a hypothesis that this frame's rows do not estimate. */
size_t pap_analysed_of(pap_arena *arena, const pap_frame *frame, size_t hypothesis,
                       pap_analysed **out);

/* The largest share of its rows that any of them lost. */
double pap_share_lost(const pap_frame *frame, size_t hypothesis);

#endif
