/* The sup-score set, against its definition at many effects. */
#include "estimators/sparse/sup_score.h"

#include <gsl/gsl_cdf.h>

#include "base/random.h"
#include "tests/support/support.h"

enum { CLUSTERS = 60, INSTRUMENTS = 3 };

static pap_moments draw_moments(pap_random *random, double strength, double effect)
{
    pap_moments m = {0};
    for (int g = 0; g < CLUSTERS; g++) {
        const double b = strength + pap_random_uniform(random) - 0.5;
        const double a = effect * b + pap_random_uniform(random) - 0.5;
        m = (pap_moments){m.a + a, m.b + b, m.aa + a * a, m.ab + a * b, m.bb + b * b};
    }
    return m;
}

static bool accepts(const pap_moments *moments, double t)
{
    const double critical = 1.1 * gsl_cdf_ugaussian_Qinv(0.025 / INSTRUMENTS);
    for (const pap_moments *m = moments; m < moments + INSTRUMENTS; m++)
        if (fabs(m->a - t * m->b) > critical * sqrt(m->aa - 2 * t * m->ab + t * t * m->bb))
            return false;
    return true;
}

static void the_set_holds_the_effects_not_rejected(void **state)
{
    (void)state;
    size_t empty = 0, split = 0, bounded = 0;
    for (uint64_t seed = 0; seed < 400; seed++) {
        pap_random random;
        pap_random_start(&random, &(pap_digest){{0}}, seed);
        pap_moments moments[INSTRUMENTS + 1] = {{0}}; /* the last does not vary */
        for (int k = 0; k < INSTRUMENTS; k++)
            moments[k] = draw_moments(&random, 0.06 * (double)(seed % 5), seed % 3 ? 1 : 3 * k);
        const pap_sup_score test = pap_sup_score_test(&test_arena, moments, INSTRUMENTS + 1, 1);
        for (int step = -300; step <= 300; step++) {
            const double t = sinh(step / 30.0);
            bool inside = false;
            for (size_t i = 0; i < test.count; i++)
                inside = inside || (test.set[i].low <= t && t <= test.set[i].high);
            assert_int_equal(inside, accepts(moments, t));
        }
        assert_int_equal(test.p >= 0.05, accepts(moments, 0));
        empty += test.count == 0;
        split += test.count > 1;
        bounded += test.count == 1 && isfinite(test.set[0].low);
    }
    assert_true(empty && split && bounded);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_set_holds_the_effects_not_rejected)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
