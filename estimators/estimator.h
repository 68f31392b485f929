/* Estimators: columns in, estimates out. Each file in methods/ defines one row, named
 * pap_method_FILE. Estimating reads no file, clock or global, and is thread-safe. */
#ifndef PAP_ESTIMATOR_H
#define PAP_ESTIMATOR_H

#include "estimators/design/folds.h"
#include "estimators/design/frame.h"
#include "estimators/outputs.h"
#include "estimators/redraw/guard.h"
#include "schema/result.h"

/* One run of an external learner: `command TRAIN TEST OUT` in a folder of `files` alone. */
typedef struct {
    const pap_plan *plan;  /* holds the files' bytes */
    const json_t *options; /* command, files, and its time limit */
    pap_digest seed;
    const pap_buffer *train,
        *test; /* as CSV. A model's script has no `test`, and `train` is its IN */
} pap_script;

/* What an analysis is lent from outside. Any member may be NULL. */
typedef struct {
    pap_pool *pool;
    /* Says that `added` more steps lie ahead and `done` more are done. Called from any thread. */
    void (*progress)(size_t added, size_t done);
    /* Appends OUT to `out`. Without it, a script gives PAP_UNPROVEN. */
    pap_status (*run_script)(const pap_script *script, pap_buffer *out, pap_error *err);
    /* For the analysts learner: for each hypothesis of the plan, NULL or a value a row. */
    const double *const *predictions;
    bool scripts_precede_draw; /* the plan's scripts were logged before the registry's draw */
    bool guards_all;           /* guard the hypotheses that ask for the usual p too */
    bool rough;                /* fewer draws, trees and points, as a simulation can afford */
} pap_services;

typedef struct pap_peer pap_peer;

/* One hypothesis to estimate. Its options are hypothesis->model->options, resolved. */
typedef struct {
    const pap_frame *frame;
    const pap_hypothesis *hypothesis;
    const pap_view *view;
    const pap_folds *folds; /* NULL unless the row says `uses_folds` or units are wanted */
    pap_digest seed;        /* the dataset's; key streams by it and the model's seed_key */
    const pap_services *services;
    bool wants_scores, wants_phi;
    const double *lent_phi; /* NULL, or in a simulation a cross-fit's adjustment, ready-made */
    double least_level;     /* at which a test judges the hypothesis */
    const pap_peer *peers;  /* in a second run, for randomisation inference: those that share it */
    size_t peer_count;
} pap_job;

/* Arrives with every number NaN, the row's promise, and an empty `details`. */
typedef struct {
    double estimate, se; /* se stays NaN if there is none */
    double df;           /* INFINITY for normal inference */
    double p, ci[2];     /* left NaN, they follow from Student's t; p follows the alternative */
    size_t n;
    const char *cause;   /* if set, why the data give no estimate, so that it is unreported */
    pap_promise promise; /* weaken it for what the data shows; the analysis sees to observational
                            designs, missing outcomes and derived columns */
    json_t *details;     /* further keys of the finding */
    double *scores;      /* if wanted: a value a cluster, from pap_scores_centre; pap_alloc'd */
    double *phi;         /* if wanted, from a cross-fit: a value a row or NaN; pap_alloc'd */

    /* For the guard, which the analysis applies: estimators/inference.h. */
    pap_guard *guard;
    pap_correction correction;
    pap_instrument_test instruments;
} pap_fit;

struct pap_peer {
    const pap_job *job;
    pap_fit *fit;
};

/* Where `make size` shows a method's standard error to be too small for causes that its residuals
 * do not show. There the guard also holds the method's own p to that of the draws. */
typedef enum {
    PAP_FRAGILE_NEVER,
    PAP_FRAGILE_IN_BLOCKED_CLUSTERS,
    PAP_FRAGILE_IN_CLUSTERS,
    PAP_FRAGILE_ALWAYS
} pap_fragility;

typedef struct {
    const char *name;
    const char *help;
    const pap_option *options; /* the keys of `estimator`, beside `method` */
    int version; /* the latest of its arithmetic. Every earlier one stays, for logged plans */
    const pap_method_output *const *outputs; /* the keys that it adds to a finding; may be NULL */
    bool uses_folds;
    bool gives_phi;            /* each row's adjustment, which the verifier probes for leaks */
    bool allows_for_attrition; /* so missing outcomes do not weaken its promise */
    bool ignores_covariates;
    bool numeric_treatment; /* in an observational design, the treatment may be any number */
    pap_fragility fragility;

    /* Optional. Refuses what the options' types cannot, and writes in defaults that depend on
     * the plan. Doing it twice changes nothing. `path` is as in pap_options_apply. */
    pap_status (*resolve)(const pap_plan *plan, const pap_hypothesis *hypothesis, const char *path,
                          pap_error *err);

    /* Optional. Weakens what is guaranteed before any data, which starts as exact. */
    void (*promise)(const pap_plan *plan, const pap_hypothesis *hypothesis, pap_promise *promise);

    /* Optional. Why its estimate would be wrong, as "Cause. Advice"; or NULL. `job` is NULL before
     * there is data. That is refused, except in version 1, whose verdict is unproven. */
    const char *(*flaw)(const pap_plan *plan, const pap_hypothesis *hypothesis, const pap_job *job);

    /* A row has one of these; `estimate_all` lets hypotheses share work. A result never depends
     * on which other hypotheses are estimated with it. The analysis puts the file and hypothesis
     * before an error of `estimate`; `estimate_all` names the hypothesis itself. */
    pap_status (*estimate)(const pap_job *job, pap_fit *fit, pap_error *err);
    pap_status (*estimate_all)(const pap_job *jobs, size_t count, pap_fit *fits, pap_error *err);
} pap_method;

/* All rows, by name; the list ends with NULL. */
extern const pap_method *const pap_methods[];
const pap_method *pap_method_find(const char *name);

#endif
