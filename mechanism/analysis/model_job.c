#include "mechanism/analysis/model_job.h"

pap_status pap_blame_model(const pap_model *model, pap_status status, pap_error *err)
{
    return status == PAP_OK ? PAP_OK
           : model->id      ? pap_fail_in(err, status, "model \"%s\": ", model->id)
                            : pap_fail_in(err, status, "hypothesis \"%s\": ", model->seed_key);
}

pap_status pap_model_job_start(const pap_analysis *analysis, const pap_model_request *request,
                               pap_arena *arena, pap_model_job *job, pap_error *err)
{
    const pap_model *model = request->model;
    const pap_model_type *type = pap_model_type_find(model->type);
    const pap_frame *frame =
        request->frame ? request->frame : pap_frame_of(analysis->frame, model->table);
    pap_model_sample *sample = PAP_NEW(arena, pap_model_sample, 1);
    *job = (pap_model_job){model,
                           sample,
                           .seed = analysis->seed,
                           .fold_seed = analysis->fold_seed,
                           .services = &analysis->services,
                           .wants_units = analysis->wants_units};
    pap_status status = pap_model_sample_take(arena, frame, model, sample, err);
    if (status == PAP_OK && sample->n && analysis->change.apply)
        status = analysis->change.apply(analysis->change.context, request->hypothesis, arena,
                                        sample, err);
    if (status != PAP_OK || !sample->n)
        return pap_blame_model(model, status, err);
    if (sample->cluster_count && type->clusters == PAP_CLUSTERS_REFUSED)
        status = pap_fail(err, PAP_EINPUT,
                          "a model of type %s takes rows as independent, but a unit has several. "
                          "Use a type that allows for clusters, or write \"cluster\": []",
                          type->name);
    job->folds = type->uses_folds && frame == analysis->frame ? analysis->folds : NULL;
    if (status == PAP_OK && type->uses_folds && !job->folds) {
        pap_folds *folds = PAP_NEW(arena, pap_folds, 1);
        job->folds = folds;
        status = pap_folds_build(frame->plan, &frame->layout, &analysis->fold_seed,
                                 analysis->services.pool, arena, folds, err);
    }
    if (status == PAP_OK && type->prepare)
        status = type->prepare(job, arena, &job->prepared, err);
    return pap_blame_model(model, status, err);
}
