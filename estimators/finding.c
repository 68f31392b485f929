#include "estimators/finding.h"

#include <math.h>

#include "estimators/numeric/student.h"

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
    return (hypothesis->term.exponentiate ? log(finding->estimate) : finding->estimate) -
           hypothesis->null;
}

double pap_excess_as_reported(double excess, const pap_hypothesis *hypothesis)
{
    return hypothesis->term.exponentiate ? exp(excess + hypothesis->null)
                                         : excess + hypothesis->null;
}

void pap_finding_withhold(pap_finding *finding, const char *reason)
{
    json_t *details = json_pack("{so}", "reason", pap_json_string(reason));
    finding->status = PAP_UNREPORTED;
    json_decref(finding->details);
    finding->details = details;
}

typedef struct {
    double count, mean, squares;
} arm_moments;

static json_t *arm_json(const arm_moments *arm)
{
    return json_pack("{sI so so}", "n", (json_int_t)arm->count, "mean", pap_json_number(arm->mean),
                     "sd", pap_json_number(sqrt(arm->squares / (arm->count - 1))));
}

void pap_finding_add_arms(pap_finding *finding, const double *y, const double *arm, size_t n)
{
    arm_moments treated = {0}, control = {0};
    for (size_t i = 0; i < n; i++) {
        const double is_treated = arm[i] == 1, is_control = arm[i] == 0;
        if (isnan(y[i]))
            continue;
        treated.count += is_treated;
        treated.mean += is_treated * y[i];
        control.count += is_control;
        control.mean += is_control * y[i];
    }
    if (treated.count == 0 || control.count == 0)
        return;
    treated.mean /= treated.count;
    control.mean /= control.count;
    for (size_t i = 0; i < n; i++) {
        const double is_treated = arm[i] == 1, is_control = arm[i] == 0;
        if (isnan(y[i]))
            continue;
        treated.squares += is_treated * (y[i] - treated.mean) * (y[i] - treated.mean);
        control.squares += is_control * (y[i] - control.mean) * (y[i] - control.mean);
    }
    const double pooled = (treated.squares + control.squares) / (treated.count + control.count - 2);
    json_object_set_new(
        finding->details, "arms",
        json_pack("{so so}", "treated", arm_json(&treated), "control", arm_json(&control)));
    json_object_set_new(finding->details, "d",
                        pap_json_number((treated.mean - control.mean) / sqrt(pooled)));
}
