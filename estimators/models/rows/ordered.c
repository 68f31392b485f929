#include "estimators/models/likelihood/glm_model.h"

static pap_status fit_ordered(const pap_model_job *job, pap_model_fit *fit, pap_error *err)
{
    (void)job;
    return pap_glm_model_fit(fit, PAP_ORDERED, err);
}

const pap_model_type pap_model_ordered = {.name = "ordered",
                                          .help = "proportional odds regression of a score",
                                          PAP_GLM_MODEL_TYPE,
                                          .formula_parts = PAP_FORMULA_OFFSET,
                                          .law = PAP_LAW_ORDERED,
                                          .fit = fit_ordered,
                                          .influence = pap_glm_model_influence};
