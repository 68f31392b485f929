#include "estimators/finding.h"

#include <math.h>
#include <stdlib.h>

#include "base/elementary.h"
#include "estimators/numeric/student.h"
#include "estimators/regression/vector.h"

pap_hypothesis pap_hypothesis_as_tested(const pap_hypothesis *hypothesis, double estimate)
{
    pap_hypothesis tested = *hypothesis;
    tested.equivalence = false;
    if (hypothesis->equivalence && estimate > (hypothesis->null + hypothesis->upper_null) / 2) {
        tested.null = hypothesis->upper_null;
        tested.alternative = PAP_LESS;
    }
    return tested;
}

void pap_finding_infer(pap_finding *finding, const pap_hypothesis *hypothesis)
{
    const pap_hypothesis tested = pap_hypothesis_as_tested(hypothesis, finding->estimate);
    const pap_alternative alternative = tested.alternative;
    const double excess = finding->estimate - tested.null, t = excess / finding->se;
    if (!finding->details)
        finding->details = json_object();
    json_object_set_new(finding->details, "statistic", pap_json_number(t));
    if (isnan(finding->p)) {
        finding->p = pap_student_p(t, finding->df, alternative);
        /* From the nearer tail, which keeps its digits however far out t is. */
        finding->z = pap_normal_score(pap_student_p(t, finding->df, PAP_TWO_SIDED), PAP_TWO_SIDED,
                                      alternative == PAP_LESS ? -t : t);
    } else {
        finding->z = pap_normal_score(finding->p, alternative, excess);
    }
    if (isnan(finding->ci[0]) && isnan(finding->ci[1])) {
        const double margin =
            pap_student_critical(pap_hypothesis_tail(hypothesis), finding->df) * finding->se;
        finding->ci[0] = finding->estimate - margin;
        finding->ci[1] = finding->estimate + margin;
    }
}

double pap_finding_excess(const pap_finding *finding, const pap_hypothesis *hypothesis)
{
    return (hypothesis->term.exponentiate ? pap_log(finding->estimate) : finding->estimate) -
           hypothesis->null;
}

double pap_excess_as_reported(double excess, const pap_hypothesis *hypothesis)
{
    return hypothesis->term.exponentiate ? pap_exp(excess + hypothesis->null)
                                         : excess + hypothesis->null;
}

void pap_finding_exponentiate(pap_finding *finding)
{
    finding->estimate = pap_exp(finding->estimate);
    for (size_t end = 0; end < 2; end++) {
        finding->ci[end] = pap_exp(finding->ci[end]);
        finding->usual.ci[end] = pap_exp(finding->usual.ci[end]);
    }
}

void pap_finding_withhold(pap_finding *finding, const char *reason)
{
    json_t *details = json_pack("{so}", "reason", pap_json_string(reason));
    finding->status = PAP_UNREPORTED;
    json_decref(finding->details);
    finding->details = details;
}

void pap_finding_without_evidence(pap_finding *finding, const pap_hypothesis *hypothesis,
                                  const char *reason)
{
    finding->se = finding->df = finding->ci[0] = finding->ci[1] = NAN;
    finding->p = 1;
    finding->z = pap_normal_score(1, hypothesis->alternative, 0);
    json_object_set_new(finding->details, "statistic", json_null());
    json_object_set_new(finding->details, "reason", json_string(reason));
}

typedef struct {
    double count, mean, squares;
} arm_moments;

static json_t *arm_json(const arm_moments *arm)
{
    return json_pack("{sI so so}", "n", (json_int_t)arm->count, "mean", pap_json_number(arm->mean),
                     "sd", pap_json_number(sqrt(arm->squares / (arm->count - 1))));
}

/* `scratch` has a place for each row, and one more. */
static arm_moments moments_of(const double *y, const double *arm, double side, size_t n,
                              double *scratch)
{
    const pap_vector_ops *ops = pap_vectors();
    size_t count = 0;
    for (size_t i = 0; i < n; i++) {
        scratch[count] = y[i];
        count += (size_t)((arm[i] == side) & !isnan(y[i]));
    }
    const double mean = ops->sum(scratch, count) / (double)count;
    ops->shift_scale(scratch, mean, 1, count);
    return (arm_moments){(double)count, mean, ops->dot(scratch, scratch, count)};
}

void pap_finding_add_arms(pap_finding *finding, const double *y, const double *arm, size_t n)
{
    double *scratch = pap_resize(NULL, n + 1, sizeof *scratch);
    const arm_moments treated = moments_of(y, arm, 1, n, scratch);
    const arm_moments control = moments_of(y, arm, 0, n, scratch);
    free(scratch);
    if (treated.count == 0 || control.count == 0)
        return;
    const double pooled = (treated.squares + control.squares) / (treated.count + control.count - 2);
    json_object_set_new(
        finding->details, "arms",
        json_pack("{so so}", "treated", arm_json(&treated), "control", arm_json(&control)));
    json_object_set_new(finding->details, "d",
                        pap_json_number((treated.mean - control.mean) / sqrt(pooled)));
}
