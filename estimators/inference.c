#include "estimators/inference.h"

#include <string.h>

#include "estimators/redraw/draws.h"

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

bool pap_hypothesis_is_randomized(const pap_hypothesis *hypothesis)
{
    return pap_hypothesis_reads_data(hypothesis) &&
           pap_json_is(hypothesis->model->options, "inference", "randomization");
}

static bool takes_inference(const pap_method *method)
{
    const pap_option *option = method->options;
    while (option->name && strcmp(option->name, "inference") != 0)
        option++;
    return option->name;
}

pap_status pap_resolve_version(const pap_plan *plan, const pap_method *method, json_t *options,
                               const char *path, pap_error *err)
{
    if (pap_json_double(options, "version") > method->version)
        return pap_fail(err, PAP_EINPUT,
                        "%s.version: this pap has version %d of %s, not %.0f. Use a later pap",
                        path, method->version, method->name, pap_json_double(options, "version"));
    if (plan->logged)
        return PAP_OK;
    if (!json_object_get(options, "version"))
        json_object_set_new(options, "version", json_integer(method->version));
    if (takes_inference(method) && !json_object_get(options, "inference"))
        json_object_set_new(options, "inference",
                            json_string(pap_estimator_version(options) > 1 ? "guarded" : "t"));
    return PAP_OK;
}

bool pap_job_belies_share(const pap_job *job)
{
    const pap_plan *plan = job->frame->plan;
    if (pap_design_of(&plan->design, job->hypothesis->treatment))
        return false;
    pap_arena arena = {0};
    const pap_redraw drawn = pap_redraw_build(&arena, &job->frame->layout, job->view->d, NAN);
    const double clusters = drawn.starts[drawn.blocks],
                 share = pap_plan_share(plan, job->hypothesis);
    double excess = -share * clusters;
    for (size_t block = 0; block < drawn.blocks; block++)
        excess += drawn.treated[block];
    pap_arena_free(&arena);
    return excess * excess > 16 * clusters * share * (1 - share);
}

const char *pap_flaw_of(const pap_plan *plan, const pap_hypothesis *hypothesis, const pap_job *job)
{
    const pap_method *method = pap_method_find(hypothesis->model->type);
    if (job && pap_redraws_by_share(plan, hypothesis) && pap_job_belies_share(job))
        return "its randomisation inference draws by design.p, which is not the share of this "
               "treatment. Give its share in design.factors";
    return method->flaw ? method->flaw(plan, hypothesis, job) : NULL;
}

const char *pap_refused_flaw(const pap_plan *plan, const pap_hypothesis *hypothesis,
                             const pap_job *job)
{
    return pap_estimator_version(hypothesis->model->options) > 1
               ? pap_flaw_of(plan, hypothesis, job)
               : NULL;
}

bool pap_redraws_by_share(const pap_plan *plan, const pap_hypothesis *hypothesis)
{
    const json_t *options = hypothesis->model->options;
    return plan->design.type == PAP_BERNOULLI && pap_estimator_version(options) == 1 &&
           pap_json_is(options, "inference", "randomization");
}

bool pap_hypothesis_is_part(const pap_plan *plan, const pap_hypothesis *hypothesis)
{
    for (const pap_hypothesis *h = plan->hypotheses; h < plan->hypotheses + plan->hypothesis_count;
         h++)
        for (size_t k = 0; k < h->part_count; k++)
            if (&plan->hypotheses[h->parts[k].hypothesis] == hypothesis)
                return true;
    return false;
}

bool pap_job_is_guarded(const pap_job *job)
{
    return pap_inference_is_guarded(job->hypothesis->model->options, job->services);
}

bool pap_job_is_redrawn(const pap_job *job)
{
    return pap_job_is_guarded(job) && job->view->binary;
}

bool pap_are_events(const double *y, const uint32_t *rows, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (y[rows ? rows[i] : i] != 0 && y[rows ? rows[i] : i] != 1)
            return false;
    return true;
}

/* The outcomes less the null's effect, if all are 0 or 1; else NULL. Controls that differ between
 * the arms would give an arm with no event a pattern of residuals that no draw repeats, and so hide
 * how common such an arm is. */
static const double *bare_events(pap_arena *arena, const pap_job *job, const uint32_t *rows,
                                 size_t count)
{
    if (!pap_are_events(job->view->y, rows, count))
        return NULL;
    double *events = PAP_NEW(arena, double, count);
    for (size_t i = 0; i < count; i++)
        events[i] = job->view->y[rows[i]] - job->hypothesis->null * job->view->d[rows[i]];
    return events;
}

static bool is_fragile(const pap_job *job)
{
    const pap_fragility fragility = pap_method_find(job->hypothesis->model->type)->fragility;
    const pap_layout *layout = &job->frame->layout;
    return fragility == PAP_FRAGILE_ALWAYS ||
           (pap_estimator_is_in_logs(job->hypothesis->model->options) && layout->blocks > 1) ||
           (layout->clustered &&
            (fragility == PAP_FRAGILE_IN_CLUSTERS ||
             (fragility == PAP_FRAGILE_IN_BLOCKED_CLUSTERS && layout->blocks > 1)));
}

void pap_job_guard(const pap_job *job, const double *weights, const uint32_t *rows, size_t count,
                   const double *residuals, pap_fit *fit)
{
    const bool observational = job->frame->plan->design.type == PAP_OBSERVATIONAL;
    const bool instrumented =
        json_object_get(job->hypothesis->model->options, "instruments") != NULL;
    pap_arena arena = {0};
    const double *events =
        observational && !instrumented ? bare_events(&arena, job, rows, count) : NULL;
    const pap_guard_data data = {.layout = &job->frame->layout,
                                 .d = job->view->d,
                                 .weights = weights,
                                 .rows = rows,
                                 .count = count,
                                 .residuals = events ? events : residuals,
                                 .frame = job->frame,
                                 .outcome = job->hypothesis->model->outcome,
                                 .treatment = job->hypothesis->treatment,
                                 .observational = observational,
                                 .fragile = !observational && is_fragile(job),
                                 .is_part =
                                     pap_hypothesis_is_part(job->frame->plan, job->hypothesis)};
    const pap_guard_test test = pap_guard_test_of(job->hypothesis, job->least_level);
    fit->guard = pap_guard_new(&data, &test);
    pap_arena_free(&arena);
}
