/* What a plan's sequential tests mean for the rest of a study. */
#ifndef PAP_LOOKS_H
#define PAP_LOOKS_H

#include "mechanism/rules/boundaries.h"
#include "schema/result.h"

/* NULL unless the test's rule is `sequential`. */
const pap_boundaries *pap_test_boundaries(const pap_test *test);

/* The planned share of the information in a dataset: 1 unless it is an interim look's. */
double pap_dataset_information(const pap_plan *plan, const char *dataset);

/* Whether a test stopped at this hypothesis, which biases its estimate away from the null. */
bool pap_hypothesis_is_stop(const pap_result *result, size_t hypothesis);

#endif
