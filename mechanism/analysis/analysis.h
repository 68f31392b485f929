/* The one analysis: (plan, frame, seeds) to result. It reads no file, clock or global, prints
 * nothing, and may run on several threads at once. */
#ifndef PAP_ANALYSIS_H
#define PAP_ANALYSIS_H

#include "estimators/estimator.h"
#include "estimators/models/formula/sample.h"

/* Changes the sample from which one hypothesis's term is estimated, as a simulation does. */
typedef struct {
    pap_status (*apply)(const void *context, const pap_hypothesis *hypothesis, pap_arena *arena,
                        pap_model_sample *sample, pap_error *err);
    const void *context;
} pap_sample_change;

typedef struct {
    const pap_frame *frame; /* with its plan and dataset */
    pap_digest seed, fold_seed;
    const pap_folds *folds;    /* NULL: the plan's, from `fold_seed` */
    const pap_result *carried; /* under the same plan: findings of other datasets; or NULL */
    pap_services services;
    bool wants_units;         /* keep each row's fold and phi */
    const pap_result *lender; /* NULL, or a result with units whose phi spares fitting learners */
    pap_sample_change change; /* with one, no two hypotheses share a fit */
} pap_analysis;

PAP_MUST_USE pap_status pap_analyse(const pap_analysis *analysis, pap_result **out, pap_error *err);

/* As pap_test_decide, with the coin of the test's own dataset, which a later one cannot change. */
void pap_result_decide(const pap_result *result, const pap_test *test, const bool *hidden,
                       pap_decision *out);

/* Decides each of the plan's tests anew, in place. */
void pap_result_decide_all(pap_result *result, const bool *hidden);

/* What is guaranteed of a hypothesis before any data. */
pap_promise pap_hypothesis_promise(const pap_plan *plan, const pap_hypothesis *hypothesis);

/* The same once the sources' columns are known, given the frame's descents, which may be NULL. */
pap_promise pap_promise_after(const pap_plan *plan, const pap_descent *descents,
                              const pap_hypothesis *hypothesis);
const pap_descent *pap_frame_descents(const pap_frame *frame);

#endif
