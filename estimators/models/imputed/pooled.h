/* A hypothesis's finding from its estimates in several completed tables. */
#ifndef PAP_MODEL_POOLED_H
#define PAP_MODEL_POOLED_H

#include "estimators/models/model.h"

/* What is kept of one imputation's fit. */
typedef struct {
    pap_term_estimate estimate; /* with no gradients; of a test, its `cause` alone */
    pap_model_test test;
    size_t n;
    bool drops_rows; /* for want of something that is never imputed */
} pap_imputed_estimate;

PAP_MUST_USE pap_status pap_imputed_estimate_of(pap_arena *arena, const pap_model_fit *fit,
                                                const pap_hypothesis *hypothesis,
                                                pap_imputed_estimate *out, pap_error *err);

/* `cells` is the number of values that were imputed. */
void pap_imputed_infer(const pap_imputed_estimate *each, size_t count, size_t cells,
                       const pap_hypothesis *hypothesis, pap_finding *finding);

#endif
