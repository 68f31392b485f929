/* A plan's tests, under whichever rule. Thread-safe. */
#ifndef PAP_RULES_H
#define PAP_RULES_H

#include "base/check.h"
#include "schema/result.h"

/* Checks test->json against pap_test_options and its rule's row, and writes in the defaults.
 * `path` is as in pap_options_apply. */
PAP_MUST_USE pap_status pap_test_resolve(pap_plan *plan, pap_test *test, const char *path,
                                         pap_error *err);

/* Decides on the result's findings into `out`, which comes from pap_decision_new. A finding
 * with no p is taken at its worst case, and so is each that `hidden` marks: it is NULL, or has
 * a flag for every hypothesis of the plan. A coin comes from result->seed and the test's id. */
void pap_test_decide(const pap_result *result, const pap_test *test, const bool *hidden,
                     pap_decision *out);

/* The `size` check: each test holds its level, and hiding a statistic never helps. `result` is
 * NULL before there is data; with it, the estimated correlation and df count too. */
void pap_tests_prove(const pap_plan *plan, const pap_result *result, pap_check *check);

/* Whether any of the plan's tests reads the correlation of its estimates. */
bool pap_tests_need_correlation(const pap_plan *plan);

/* What the test does, as a sentence. */
const char *pap_test_describe(pap_arena *arena, const pap_plan *plan, const pap_test *test);

#endif
