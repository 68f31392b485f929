/* From a fit to the estimate of a hypothesis's term, and from that to its finding. Whatever pools
 * several fits, as multiple imputation does, stands between the two. */
#ifndef PAP_TERM_H
#define PAP_TERM_H

#include "estimators/models/model.h"

/* For a hypothesis whose term is in this one model, and is no test. A name that no data could
 * give the model is bad input, which lists the right ones. */
PAP_MUST_USE pap_status pap_term_estimate_of(pap_arena *arena, const pap_model_fit *fit,
                                             const pap_hypothesis *hypothesis,
                                             pap_term_estimate *out, pap_error *err);

/* Sets the status, and Wald's estimate, error, statistic, p and interval; or the F of a joint
 * test. `finding->details` must be an object. */
void pap_term_infer(const pap_term_estimate *estimate, const pap_hypothesis *hypothesis,
                    pap_finding *finding);

#endif
