/* A plan with one test, on hypotheses a, b, c, … whose statistics a test sets by hand. */
#ifndef PAP_TEST_FAMILIES_H
#define PAP_TEST_FAMILIES_H

#include "base/random.h"
#include "mechanism/rules/rules.h"
#include "tests/support/support.h"

/* `sides` has a letter a hypothesis: g for greater, l for less, t for two-sided. `test` is the
 * test's keys beside its id and `of`, with ' for ". */
json_t *family_json(const char *sides, const char *test);

/* A result for that plan, with nothing reported yet. Release it with family_free. */
pap_result *family_new(const char *sides, const char *test);
void family_free(pap_result *result);

/* Reports estimates with standard errors of 1 and one correlation; NaN is unreported. */
void family_report(pap_result *result, const double *estimates, double correlation);

/* Decides with the hypotheses in `hidden`, a bit each, left out. It lasts until the next call. */
const pap_decision *family_decide(pap_result *result, unsigned hidden);

/* The `size` check, as JSON: before there is data, or on the result. */
const json_t *family_prove(const pap_result *result, bool with_data);

/* A stream of a fixed seed, and standard normals from it with one correlation of at least
 * -1 / (count - 1). */
pap_random family_random(uint64_t index);
void family_draw(pap_random *random, size_t count, double correlation, double *out);

#endif
