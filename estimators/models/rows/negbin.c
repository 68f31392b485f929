#include "estimators/models/likelihood/glm_model.h"

static pap_status fit_negbin(const pap_model_job *job, pap_model_fit *fit, pap_error *err)
{
    (void)job;
    return pap_glm_model_fit(fit, PAP_NEGBIN, err);
}

const pap_model_type pap_model_negbin = {
    .name = "negbin",
    .help = "negative binomial regression, for counts that vary more than Poisson's",
    PAP_GLM_MODEL_TYPE,
    .formula_parts = PAP_FORMULA_OFFSET,
    .law = PAP_LAW_LOG,
    .fit = fit_negbin,
    .influence = pap_glm_model_influence,
    .inverse_link = pap_inverse_log};
