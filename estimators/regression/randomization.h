/* Fisher's p-value for the null's effect on everyone, by drawing the treatment again. */
#ifndef PAP_RANDOMIZATION_H
#define PAP_RANDOMIZATION_H

#include "estimators/regression/regression.h"

enum { PAP_MAX_REDRAWS = 1000000, PAP_DEFAULT_REDRAWS = 9999 };

#define PAP_INFERENCE_OPTIONS                                                                      \
    PAP_INFERENCE_OPTION("; randomization always draws the treatment again", "t",                  \
                         "randomization"),                                                         \
    {                                                                                              \
        "draws", PAP_OPTION_INTEGER,                                                               \
            .min = 99, .max = PAP_MAX_REDRAWS,                                                     \
            .help = "How often randomization inference draws; by default 9999"                     \
    }

/* Memory that an estimator may reuse from draw to draw. `room` starts as NULL. */
typedef struct {
    pap_arena *arena;
    void *room;
} pap_kept_room;

/* Adds to `factors`, for each row of the frame, the factor that its outcome has in the estimate
 * under the treatment in `view`. They sum to 0. False if there is no estimate. Called from any
 * thread; `kept` lasts for a run of draws. */
typedef bool (*pap_redrawn_estimate)(const pap_regression *model, const void *context,
                                     const pap_view *view, pap_kept_room *kept, double *factors);

/* For an estimator to call on every run. It sets the p of the job's peers, if there are any. */
void pap_randomization_test(const pap_regression *model, pap_redrawn_estimate estimate,
                            const void *context);

/* Once the jobs have their fits, runs the method again for each set of them that ask for
 * randomisation inference and differ in their outcomes alone, as peers. */
PAP_MUST_USE pap_status pap_randomize_fits(const pap_method *method, const pap_job *jobs,
                                           size_t count, pap_fit *fits, pap_error *err);

PAP_MUST_USE pap_status pap_resolve_inference(const pap_plan *plan,
                                              const pap_hypothesis *hypothesis, const char *path,
                                              pap_error *err);

#endif
