#include "estimators/models/likelihood/glm_model.h"

static pap_status fit_probit(const pap_model_job *job, pap_model_fit *fit, pap_error *err)
{
    (void)job;
    return pap_glm_model_fit(fit, PAP_PROBIT, err);
}

const pap_model_type pap_model_probit = {.name = "probit",
                                         .help = "probit regression of an outcome of 1 or 0",
                                         PAP_GLM_MODEL_TYPE,
                                         .formula_parts = PAP_FORMULA_OFFSET,
                                         .law = PAP_LAW_PROBIT,
                                         .fit = fit_probit,
                                         .influence = pap_glm_model_influence,
                                         .inverse_link = pap_inverse_probit};
