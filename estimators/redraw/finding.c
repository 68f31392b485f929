/* What the guard does to a finding. */
#include "estimators/redraw/guard.h"

#include <math.h>

#include "estimators/numeric/student.h"

static void replace_p(pap_finding *finding, const pap_guard_test *test, double p,
                      pap_guard_cause cause)
{
    if (!finding->usual.replaced)
        finding->usual = (pap_usual){.replaced = true,
                                     .p = finding->p,
                                     .ci = {finding->ci[0], finding->ci[1]},
                                     .df = finding->df};
    finding->usual.cause = cause;
    finding->p = p;
    finding->z = pap_normal_score(p, test->alternative, finding->estimate - test->null);
}

static void widen(pap_finding *finding, double margin)
{
    finding->ci[0] = fmin(finding->ci[0], finding->estimate - margin);
    finding->ci[1] = fmax(finding->ci[1], finding->estimate + margin);
}

void pap_guard_raise(pap_finding *finding, const pap_guard_test *test, double p,
                     pap_guard_cause cause)
{
    if (!(p > finding->p))
        return;
    replace_p(finding, test, p, cause);
    const double gap = finding->estimate - test->null;
    const double tail = test->alternative == PAP_TWO_SIDED ? p / 2 : p;
    const bool contrary = test->alternative == (gap < 0 ? PAP_GREATER : PAP_LESS);
    /* Then the interval agrees already, and p says nothing of where its ends should lie. */
    if (contrary || tail < test->tail / 50)
        return;
    /* The margin of the standard error that would give this p. That has no bound as p nears 1, so
     * it is held to the usual margin and twice the distance to the null. */
    const double critical = pap_student_critical(test->tail, finding->df);
    const double most = critical * finding->se + 2 * fabs(gap);
    widen(finding, tail < 0.5
                       ? fmin(fabs(gap) * critical / pap_student_critical(tail, finding->df), most)
                       : most);
}

void pap_guard_correct(pap_finding *finding, const pap_guard_test *test,
                       const pap_correction *correction)
{
    if (!(correction->df > 0))
        return;
    const double se = sqrt(correction->variance);
    const double p =
        pap_student_p((finding->estimate - test->null) / se, correction->df, test->alternative);
    if (!(p > PAP_GUARD_TOLERANCE * finding->p && p >= test->level / 10))
        return;
    replace_p(finding, test, p, correction->cause);
    finding->df = correction->df;
    widen(finding, pap_student_critical(test->tail, correction->df) * se);
}

void pap_guard_instruments(pap_finding *finding, const pap_guard_test *test,
                           pap_instrument_test instruments)
{
    /* A weak first stage takes its sign from the same noise as the outcome, so the estimate can
     * fall on one side whenever the test rejects. */
    const bool halved = test->alternative != PAP_TWO_SIDED && !instruments.weak;
    const double p = halved ? instruments.p / 2 : instruments.p;
    if (p > PAP_GUARD_TOLERANCE * finding->p)
        pap_guard_raise(finding, test, p, PAP_CAUSE_WEAK_INSTRUMENT);
}
