#include "estimators/inference.h"

#include <string.h>

int pap_estimator_version(const json_t *options)
{
    return json_object_get(options, "version") ? (int)pap_json_count(options, "version") : 1;
}

bool pap_inference_is_usual(const json_t *options)
{
    return !json_object_get(options, "inference") || pap_json_is(options, "inference", "usual") ||
           pap_json_is(options, "inference", "t");
}

bool pap_inference_is_guarded(const json_t *options, const pap_services *services)
{
    return pap_json_is(options, "inference", "guarded") ||
           (services && services->guards_all && pap_inference_is_usual(options));
}

static bool takes_inference(const pap_method *method)
{
    const pap_option *option = method->options;
    while (option->name && strcmp(option->name, "inference") != 0)
        option++;
    return option->name;
}

pap_status pap_resolve_version(const pap_plan *plan, const pap_method *method,
                               const json_t *previous, json_t *options, const char *path,
                               pap_error *err)
{
    if (pap_json_double(options, "version") > method->version)
        return pap_fail(err, PAP_EINPUT,
                        "%s.version: this pap has version %d of %s, not %.0f. Use a later pap",
                        path, method->version, method->name, pap_json_double(options, "version"));
    if (plan->logged)
        return PAP_OK;
    if (!json_object_get(options, "version") && (!previous || json_object_get(previous, "version")))
        json_object_set_new(
            options, "version",
            json_integer(previous ? pap_estimator_version(previous) : method->version));
    if (!takes_inference(method) || json_object_get(options, "inference"))
        return PAP_OK;
    if (pap_estimator_version(options) > 1)
        json_object_set_new(options, "inference", json_string("guarded"));
    else if (!previous || json_object_get(previous, "inference"))
        json_object_set_new(options, "inference", json_string("t"));
    return PAP_OK;
}

const char *pap_refused_flaw(const pap_plan *plan, const pap_hypothesis *hypothesis,
                             const pap_job *job)
{
    const pap_method *method = pap_method_find(hypothesis->model->type);
    return method->flaw && pap_estimator_version(hypothesis->model->options) > 1
               ? method->flaw(plan, hypothesis, job)
               : NULL;
}

bool pap_job_is_guarded(const pap_job *job)
{
    return pap_inference_is_guarded(job->hypothesis->model->options, job->services);
}

bool pap_job_is_redrawn(const pap_job *job)
{
    return pap_job_is_guarded(job) && job->view->binary &&
           job->frame->plan->design.type != PAP_OBSERVATIONAL;
}

void pap_job_guard(const pap_job *job, const double *weights, const uint32_t *rows, size_t count,
                   const double *residuals, pap_fit *fit)
{
    const pap_guard_data data = {.layout = &job->frame->layout,
                                 .d = job->view->d,
                                 .weights = weights,
                                 .rows = rows,
                                 .count = count,
                                 .residuals = residuals,
                                 .frame = job->frame,
                                 .outcome = job->hypothesis->model->outcome,
                                 .treatment = job->hypothesis->treatment};
    const pap_guard_test test = pap_guard_test_of(job->hypothesis, job->least_level);
    fit->guard = pap_guard_new(&data, &test);
}
