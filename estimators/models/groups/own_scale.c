#include "estimators/models/groups/own_scale.h"

#include "estimators/numeric/student.h"

size_t pap_lone_coefficient(const pap_model_fit *fit, const pap_hypothesis *hypothesis,
                            const pap_term_estimate *estimate)
{
    const pap_model_term *term = &hypothesis->term;
    if (term->kind != PAP_TERM_SINGLE || term->exponentiate ||
        term->leaves->node != term->expressions[0])
        return fit->count;
    size_t j = 0;
    while (j < fit->count && estimate->gradients[j] == 0)
        j++;
    return j;
}

void pap_finding_retest(pap_finding *finding, const pap_model_fit *fit,
                        const pap_hypothesis *tested, pap_own_statistic statistic)
{
    const pap_hypothesis *planned = pap_plan_hypothesis(fit->sample->frame->plan, tested->id);
    const double lower = statistic.at(statistic.context, planned->null);
    const double upper =
        planned->equivalence ? statistic.at(statistic.context, planned->upper_null) : -INFINITY;
    const double z = -upper < lower ? upper : lower;
    finding->p = pap_student_p(z, INFINITY, -upper < lower ? PAP_LESS : planned->alternative);
    finding->z = pap_normal_score(finding->p, planned->alternative, z);
    json_object_set_new(finding->details, "statistic", pap_json_number(z));
}
