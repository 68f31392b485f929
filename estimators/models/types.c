/* The table of types, and the start and end of a fit. */
#include <string.h>

#include "estimators/models/model.h"

#define ROW(name) extern const pap_model_type pap_model_##name;
#include "models.inc"
#undef ROW

#define ROW(name) &pap_model_##name,
const pap_model_type *const pap_model_types[] = {
#include "models.inc" // NOLINT(readability-duplicate-include)
    NULL};

const pap_model_type *pap_model_type_find(const char *name)
{
    for (const pap_model_type *const *type = pap_model_types; name && *type; type++)
        if (strcmp((*type)->name, name) == 0)
            return *type;
    return NULL;
}

pap_status pap_model_fit_run(const pap_model_job *job, pap_model_fit *fit, pap_error *err)
{
    const pap_model_type *type = pap_model_type_find(job->model->type);
    *fit = (pap_model_fit){.job = job,
                           .sample = job->sample,
                           .cause = job->sample->cause,
                           .df = INFINITY,
                           .test = {NAN, NAN, {NAN, NAN, NAN}, 0},
                           .details = json_object()};
    if (fit->cause)
        return PAP_OK;
    if (type->promise)
        type->promise(job->sample->frame->plan, job->model, &fit->promise);
    pap_model_job *own = PAP_NEW(&fit->arena, pap_model_job, 1);
    *own = *job;
    fit->job = own;
    const pap_status status = type->prepare && !job->prepared
                                  ? type->prepare(job, &fit->arena, &own->prepared, err)
                                  : PAP_OK;
    return status == PAP_OK ? type->fit(own, fit, err) : status;
}

void pap_model_fit_free(pap_model_fit *fit)
{
    json_decref(fit->details);
    pap_arena_free(&fit->arena);
    *fit = (pap_model_fit){0};
}
