/* How an estimator's p is found: its `version` and `inference`, and its hand-over to the guard. */
#ifndef PAP_INFERENCE_H
#define PAP_INFERENCE_H

#include "estimators/estimator.h"

/* The option `inference`, with a row's own choices after the common ones. `t` means `usual`. */
#define PAP_INFERENCE_OPTION(words, ...)                                                           \
    {                                                                                              \
        "inference", PAP_OPTION_CHOICE,                                                            \
            .choices = PAP_CHOICES("guarded", "usual", __VA_ARGS__),                               \
            .help = "Where p comes from: guarded, the default, keeps the usual p wherever that "   \
                    "is right" words                                                               \
    }
#define PAP_GUARD_OPTION PAP_INFERENCE_OPTION("", "t")

/* Of a resolved estimator. One that was logged without a version has the first. */
int pap_estimator_version(const json_t *options);

/* Whether a model with these options has its usual p, or none, and no guard. */
bool pap_inference_is_usual(const json_t *options);

/* Whether the guard is to judge a model with these options. `services` may be NULL. */
bool pap_inference_is_guarded(const json_t *options, const pap_services *services);

/* Writes in the defaults of `version` and `inference`. */
PAP_MUST_USE pap_status pap_resolve_version(const pap_plan *plan, const pap_method *method,
                                            json_t *options, const char *path, pap_error *err);

/* Why the hypothesis's estimate or p would be wrong, as "Cause. Advice"; or NULL. `job` may be
 * NULL. The second is NULL for version 1 too, which runs as it was logged. */
const char *pap_flaw_of(const pap_plan *plan, const pap_hypothesis *hypothesis, const pap_job *job);
const char *pap_refused_flaw(const pap_plan *plan, const pap_hypothesis *hypothesis,
                             const pap_job *job);

/* Whether the job's own treatment borrows design.p, and its share of clusters treated is over four
 * standard deviations from that. */
bool pap_job_belies_share(const pap_job *job);

/* Whether its randomisation inference draws each cluster by its share, as version 1 does in a
 * Bernoulli design. Later versions keep the number treated, and need no share. */
bool pap_redraws_by_share(const pap_plan *plan, const pap_hypothesis *hypothesis);

/* Whether a combination or an adaptive estimate is built on the hypothesis. */
bool pap_hypothesis_is_part(const pap_plan *plan, const pap_hypothesis *hypothesis);

/* Whether the job is guarded. */
bool pap_job_is_guarded(const pap_job *job);

/* Whether it also compares two arms, so that its treatment can be drawn again. */
bool pap_job_is_redrawn(const pap_job *job);

/* Whether its p is by randomisation inference, and so not from its standard error. */
bool pap_hypothesis_is_randomized(const pap_hypothesis *hypothesis);

/* Whether the outcome is 0 or 1 in all these rows, or for NULL in the first `count`. */
bool pap_are_events(const double *y, const uint32_t *rows, size_t count);

/* Gives the fit of such a job its guard. The arguments are as in pap_guard_data. */
void pap_job_guard(const pap_job *job, const double *weights, const uint32_t *rows, size_t count,
                   const double *residuals, pap_fit *fit);

#endif
