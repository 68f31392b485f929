/* The mean of the estimate over every assignment is the true effect. */
#include "tests/support/experiment.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_BLOCKS = 6 };

typedef struct {
    const char *clusters;          /* a digit for each unit; NULL if each is its own */
    const char *blocks;            /* a digit for each cluster */
    unsigned treated[MOST_BLOCKS]; /* clusters in each block */
    double p;                      /* of independent draws, in place of `treated` */
    bool women;
    const char *plan, *scheme;
} design;

#define BLOCKED "'design': {'type': 'complete', 'block': 'block'}, "

static const design designs[] = {
    {NULL, "000000000", {3}, .plan = "'folds': {'count': 4}", .scheme = "two_fold"},
    {NULL, "00000000", {3}, .plan = "'folds': {'count': 'all'}", .scheme = "two_fold"},
    {NULL, "000000000", {3}, .women = true, .plan = "'folds': {'count': 3}", .scheme = "two_fold"},
    {NULL,
     "001122334455",
     {1, 1, 1, 1, 1, 1},
     .plan = BLOCKED "'folds': {'count': 3}",
     .scheme = "one_fold"},
    {"000122344566678",
     "000011111",
     {1, 2},
     .plan = "'design': {'type': 'complete', 'block': 'block', 'cluster': 'cluster'}",
     .scheme = "two_fold"},
    {NULL, "0000000", .p = 0.3, .plan = "'design': {'type': 'bernoulli', 'p': 0.3}",
     .scheme = "one_fold"}};

static const char *const learners[] = {"'none'",
                                       "'mean'",
                                       "'ols'",
                                       "'ridge'",
                                       "'lasso'",
                                       "{'type': 'ols', 'by_arm': true}",
                                       "{'type': 'forest', 'trees': 5, 'min_leaf': 1}",
                                       "{'type': 'boost', 'rounds': 3, 'min_leaf': 1}",
                                       "'stack'"};

static double chance_of(const design *d, unsigned treated)
{
    unsigned counts[MOST_BLOCKS] = {0};
    double chance = 1;
    for (size_t c = 0; d->blocks[c]; c++) {
        counts[d->blocks[c] - '0'] += treated >> c & 1;
        chance *= treated >> c & 1 ? d->p : 1 - d->p;
    }
    return d->p > 0 ? chance : memcmp(counts, d->treated, sizeof counts) == 0;
}

static const experiment *current;

static double bias_of(const design *d, const char *learner, pap_services services)
{
    experiment e = experiment_new(strlen(d->clusters ? d->clusters : d->blocks));
    double effect = 0, inside = 0, mean = 0, total = 0;
    for (subject *u = e.units; u < e.units + e.count; u++) {
        u->cluster = d->clusters ? (unsigned)(d->clusters[u - e.units] - '0') : u->cluster;
        u->block = (unsigned)(d->blocks[u->cluster] - '0');
        inside += !d->women || u->woman;
        effect += !d->women || u->woman ? u->y[1] - u->y[0] : 0;
    }
    e.services = services;
    current = &e;
    experiment_plan(&e,
                    pap_arena_printf(&test_arena, "%s'estimator': {'learner': %s, 'known_p': %s}",
                                     d->women ? "'where': {'column': 'woman', 'equals': 1}, " : "",
                                     learner, d->p > 0 ? "true" : "false"),
                    d->plan);
    for (unsigned treated = 0; treated < 1U << strlen(d->blocks); treated++) {
        const double chance = chance_of(d, treated);
        if (chance == 0)
            continue;
        for (subject *u = e.units; u < e.units + e.count; u++)
            u->treated = treated >> u->cluster & 1;
        const pap_finding *found = experiment_run(&e);
        assert_string_equal(text_at(found->details, "scheme"), d->scheme);
        mean += chance * found->estimate;
        total += chance;
    }
    experiment_free(&e);
    current = NULL;
    return mean / total - effect / inside;
}

static void every_learner_is_unbiased_in_every_design(void **state)
{
    (void)state;
    for (size_t d = 0; d < PAP_COUNT(designs); d++)
        for (size_t l = 0; l < PAP_COUNT(learners); l++) {
            const double bias = bias_of(&designs[d], learners[l], (pap_services){0});
            if (!(fabs(bias) < 1e-10))
                fail_msg("design %zu with %s has a bias of %g", d, learners[l], bias);
        }
}

/* Predicts x1 times the mean outcome of the training rows, or of all rows if it leaks. */
static void predict_mean(const pap_script *script, bool leaks, pap_buffer *out)
{
    double sum = 0, count = 0;
    for (size_t i = 0; i < current->count; i++)
        if (leaks || strstr(script->train->data, pap_arena_printf(&test_arena, "u%05zu", i))) {
            sum += current->units[i].y[current->units[i].treated];
            count++;
        }
    pap_buffer_puts(out, "id,prediction\n");
    for (size_t i = 0; i < current->count; i++)
        pap_buffer_printf(out, "u%05zu,%.17g\n", i, sum / count * current->units[i].x1);
}

static pap_status honest_script(const pap_script *script, pap_buffer *out, pap_error *err)
{
    (void)err;
    predict_mean(script, false, out);
    return PAP_OK;
}

static pap_status leaky_script(const pap_script *script, pap_buffer *out, pap_error *err)
{
    (void)err;
    predict_mean(script, true, out);
    return PAP_OK;
}

static void a_learner_that_sees_its_own_fold_is_biased(void **state)
{
    (void)state;
    const char *script = "{'type': 'external', 'command': 'learn', 'version': 1}"; /* sees ids */
    for (size_t d = 0; d < PAP_COUNT(designs); d++) {
        assert_near(bias_of(&designs[d], script, (pap_services){.run_script = honest_script}), 0,
                    1e-10);
        assert_true(fabs(bias_of(&designs[d], script, (pap_services){.run_script = leaky_script})) >
                    1e-3);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_learner_is_unbiased_in_every_design),
        cmocka_unit_test(a_learner_that_sees_its_own_fold_is_biased)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
