/* From an estimate to a finding. */
#include "mechanism/analysis/steps.h"

#include "estimators/numeric/student.h"

void pap_finding_infer(pap_finding *finding, const pap_hypothesis *hypothesis)
{
    const pap_alternative alternative = hypothesis->alternative;
    const double excess = finding->estimate - hypothesis->null, t = excess / finding->se;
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

void pap_finding_withhold(pap_finding *finding, const char *reason)
{
    finding->status = PAP_UNREPORTED;
    json_decref(finding->details);
    finding->details = json_pack("{so}", "reason", pap_json_string(reason));
}
