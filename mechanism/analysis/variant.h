/* One hypothesis, estimated as other software would by default. It explains a number that differs
 * from the plan's, and never stands in for it. */
#ifndef PAP_VARIANT_H
#define PAP_VARIANT_H

#include "mechanism/analysis/analysis.h"

typedef struct {
    const char *se;     /* NULL for the plan's */
    bool unclustered;   /* the model's clusters are ignored */
    bool other_missing; /* rows that lack a control are dropped if the plan fills them in, and
                           filled in if it drops them */
    const char *words;  /* what the plan would have had to say */
} pap_variant;

enum { PAP_MAX_VARIANTS = 16 };

/* Those that the hypothesis has, the nearest to the plan first. */
size_t pap_variants_list(pap_arena *arena, const pap_frame *frame, const pap_hypothesis *hypothesis,
                         pap_variant out[PAP_MAX_VARIANTS]);

/* False if it cannot be estimated so. Otherwise the caller releases the finding's details. */
bool pap_variant_estimate(const pap_analysis *analysis, const pap_hypothesis *hypothesis,
                          const pap_variant *variant, pap_finding *out);

#endif
