/* How a plan would fare on a pilot: its whole analysis on each of many fresh assignments, once
 * with no effect and once with a constant one. docs/diagnose.md has the method. */
#ifndef PAP_DIAGNOSIS_H
#define PAP_DIAGNOSIS_H

#include "estimators/estimator.h"
#include "mechanism/diagnosis/pilot.h"
#include "mechanism/diagnosis/summary.h"

enum { PAP_MAX_DRAWS = 1000000, PAP_MAX_TRACES = 10000000 /* draws times hypotheses */ };

typedef struct {
    const pap_pilot *pilot;
    const double *effects; /* for each hypothesis, a ratio as its log; NaN takes the default */
    size_t draws;
    bool may_stop; /* short of `draws`, where each fits learners and the figures are precise enough
                    */
    pap_digest seed;
    /* May be NULL. Told each hypothesis's power in the draws so far, or NaN, now and then. */
    void (*interim)(void *context, size_t draws, const pap_figure *powers);
    void *context;
    pap_services services; /* its pool shares out the draws, and its progress counts them */
} pap_simulation;

typedef struct {
    pap_figure size, power; /* of rejecting at all */
    pap_figure *powers;     /* of rejecting each of its hypotheses; of looks, of stopping there */
    double
        expected_information; /* the mean share at which the looks end, with the effect; or NaN */
} pap_test_rates;

/* Starts as {0}. It is the same for any number of threads. */
typedef struct {
    const pap_pilot *pilot;
    size_t draws, failed;            /* a draw that could not be analysed rejects nothing */
    pap_characteristics *hypotheses; /* in the plan's order, as the tests are */
    pap_test_rates *tests;
    pap_names notes;
    pap_arena arena;
} pap_diagnosis;

PAP_MUST_USE pap_status pap_diagnose(const pap_simulation *simulation, pap_diagnosis *out,
                                     pap_error *err);
void pap_diagnosis_free(pap_diagnosis *diagnosis);

json_t *pap_diagnosis_json(const pap_diagnosis *diagnosis);

#endif
