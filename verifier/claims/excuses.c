#include "verifier/claims/excuses.h"

#include <math.h>

typedef struct {
    const pap_hypothesis *hypothesis;
    const pap_finding *finding;
    pap_claim_field field;
    double value, gap; /* the plan's, and how far the paper's rounding stays from it */
} miss;

/* Within three standard errors of the difference between two runs of the wild bootstrap. */
static bool suits_other_draws(const miss *m)
{
    const double quantile_error = 2.67; /* of a normal's 97.5th percentile, from one draw */
    const double draws = (double)pap_json_count(m->finding->details, "wild_draws");
    const double error =
        m->field == PAP_CLAIM_P ? sqrt(m->value * (1 - m->value)) : quantile_error * m->finding->se;
    return draws > 0 && (m->field == PAP_CLAIM_P || pap_field_is_limit(m->field)) &&
           m->gap <= 3 * error * sqrt(2 / draws);
}

static bool suits_other_rows(const miss *m)
{
    const json_t *details = m->finding->details;
    const json_t *control = json_object_get(json_object_get(details, "arms"), "control");
    return (m->field == PAP_CLAIM_CONTROL_MEAN || m->field == PAP_CLAIM_TREATED_MEAN) &&
           (pap_json_count(details, "incomplete_rows") ||
            json_object_get(m->hypothesis->model->options, "weights")) &&
           m->gap <= pap_json_double(control, "sd") / 5;
}

/* R's confint profiles the likelihood of these models. */
static bool suits_a_profile(const miss *m)
{
    const json_t *options = m->hypothesis->model->options;
    bool profiled = false;
    for (const char *const *type = PAP_CHOICES("logit", "probit", "poisson", "negbin", "ordered");
         *type; type++)
        profiled = profiled || pap_json_is(options, "type", *type);
    const double unit = m->hypothesis->term.exponentiate ? m->value : 1;
    return profiled && pap_field_is_limit(m->field) && m->gap <= unit * m->finding->se / 5;
}

const char *pap_excuse_for(const pap_result *result, const pap_claim *claim, pap_claim_field field,
                           double value)
{
    const pap_hypothesis *h = pap_plan_hypothesis(result->plan, claim->id);
    const pap_printed *printed = &claim->numbers[field];
    if (!h || printed->relation != PAP_PRINTED_EQUAL)
        return NULL;
    const miss m = {h, &result->findings[h - result->plan->hypotheses], field, value,
                    fabs(printed->value / printed->scale - value) - pap_printed_slack(printed)};
    if (suits_other_draws(&m))
        return "Other draws of the bootstrap could give that.";
    if (suits_other_rows(&m))
        return "The plan's mean is unweighted, and of the rows that the model used.";
    if (suits_a_profile(&m))
        return "The plan's interval is Wald's, and a profile of the likelihood could give that.";
    return NULL;
}
