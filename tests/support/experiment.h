/* A synthetic experiment with fixed potential outcomes, analysed within the test's process. Its
 * columns are id (u00000, u00001, …), d, y, z, x1, x2, x3 (with gaps), town (a category), woman,
 * block, cluster, and as many more as are asked for: w0, w1, … Its numbers are the same on every
 * machine. */
#ifndef PAP_TEST_EXPERIMENT_H
#define PAP_TEST_EXPERIMENT_H

#include "mechanism/analysis/analysis.h"
#include "mechanism/plan/dataset.h"
#include "tests/support/support.h"

typedef struct {
    double y[2], x1, x2, x3;
    unsigned town, woman, block, cluster;
    bool treated;
} subject;

typedef struct {
    subject *units;
    size_t count, more_columns;
    pap_services services;
    pap_plan *plan;
    pap_dataset data;
    pap_result *result;
    pap_error err;
} experiment;

/* One block, each unit its own cluster, and every second one treated. */
experiment experiment_new(size_t count);
void experiment_free(experiment *e);

/* The plan: `hypothesis` is the further keys of the one on y, and `members` replace the plan's own.
 * Both have ' for ". */
void experiment_plan(experiment *e, const char *hypothesis, const char *members);

/* The units as a CSV, which the caller frees. */
pap_buffer experiment_table(const experiment *e);

/* Analyses the units as they now stand. The second insists on success, and gives the finding on y.
 */
pap_status experiment_try(experiment *e);
const pap_finding *experiment_run(experiment *e);

#endif
