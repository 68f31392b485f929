#include "mechanism/rules/looks.h"

#include <string.h>

const pap_boundaries *pap_test_boundaries(const pap_test *test)
{
    return strcmp(test->rule, "sequential") == 0 ? test->prepared : NULL;
}

/* The test's look at the dataset, or its count. */
static size_t look_at(const pap_plan *plan, const pap_test *test, const char *dataset)
{
    for (size_t k = 0; dataset && pap_test_boundaries(test) && k < test->count; k++) {
        const char *own = plan->hypotheses[test->of[k]].dataset;
        if (own && strcmp(own, dataset) == 0)
            return k;
    }
    return test->count;
}

/* The test's first look that rejects, or its count. */
static size_t stop_of(const pap_result *result, size_t test)
{
    size_t k = 0;
    while (k < result->plan->tests[test].count && !result->decisions[test].rejected[k])
        k++;
    return k;
}

double pap_dataset_information(const pap_plan *plan, const char *dataset)
{
    double share = 0;
    for (const pap_test *test = plan->tests; test < plan->tests + plan->test_count; test++) {
        const size_t look = look_at(plan, test, dataset);
        if (look < test->count && pap_test_boundaries(test)->information[look] > share)
            share = pap_test_boundaries(test)->information[look];
    }
    return share > 0 ? share : 1;
}

bool pap_hypothesis_is_stop(const pap_result *result, size_t hypothesis)
{
    for (size_t t = 0; t < result->plan->test_count; t++) {
        const pap_test *test = &result->plan->tests[t];
        const size_t stop = stop_of(result, t);
        if (pap_test_boundaries(test) && stop < test->count && test->of[stop] == hypothesis)
            return true;
    }
    return false;
}
