#include "estimators/models/likelihood/glm_model.h"

static pap_status fit_logit(const pap_model_job *job, pap_model_fit *fit, pap_error *err)
{
    (void)job;
    return pap_glm_model_fit(fit, PAP_LOGIT, err);
}

const pap_model_type pap_model_logit = {
    .name = "logit",
    .help = "logistic regression of an outcome of 1 or 0, for odds ratios",
    PAP_GLM_MODEL_TYPE,
    .formula_parts = PAP_FORMULA_OFFSET,
    .law = PAP_LAW_LOGIT,
    .fit = fit_logit,
    .influence = pap_glm_model_influence,
    .inverse_link = pap_inverse_logit};
