#include "estimators/mixed/repeated.h"
#include "estimators/models/mixed/least_squares_means.h"
#include "estimators/models/mixed/random_model.h"

static pap_status resolve(const pap_plan *plan, pap_model *model, pap_arena *arena,
                          const char *path, pap_error *err)
{
    (void)plan;
    (void)arena;
    if (model->formula->bracket_count != 1)
        return pap_fail_at(
            err, PAP_EINPUT, PAP_AT(.path = path),
            "%s.formula: an mmrm model needs its visits and subjects, once. Add them as "
            "+ us(visit | id)",
            path);
    return pap_reml_model_check(model, path, err);
}

static pap_status refuse_repeats(pap_arena *arena, const pap_model_sample *sample,
                                 const pap_values *visit, const pap_visits *visits, pap_error *err)
{
    uint32_t *attended = PAP_NEW(arena, uint32_t, visits->subjects);
    for (size_t i = 0; i < sample->n; i++) {
        const uint32_t bit = UINT32_C(1) << visits->visit[i];
        if (attended[visits->subject[i]] & bit)
            return pap_fail(
                err, PAP_EINPUT,
                "%s repeats the visit %s of its %s, but an mmrm model has one row for each. "
                "Keep one of them, or average them with a \"collapse\" step",
                pap_table_cell(arena, sample->frame->table, visit->column, sample->rows[i]),
                visit->labels[visits->visit[i]], sample->model->formula->brackets->name);
        attended[visits->subject[i]] |= bit;
    }
    return PAP_OK;
}

static pap_status fit_mmrm(const pap_model_job *job, pap_model_fit *fit, pap_error *err)
{
    const pap_model_sample *sample = job->sample;
    const pap_grouped_terms *bracket = job->model->formula->brackets;
    const pap_values *written = &sample->values[bracket->terms.terms->variables[0]];
    const pap_values visit =
        pap_values_category(&fit->arena, written->column, sample->rows, sample->n);
    const pap_grouping subjects = pap_model_sample_cells(&fit->arena, sample, &bracket->group);
    const pap_visits visits = {subjects.codes, visit.levels.codes, subjects.count,
                               visit.levels.count};
    if (visits.visits > PAP_MAX_VISITS) {
        fit->cause = pap_arena_printf(&fit->arena, "%s has %zu levels, and the limit is %d",
                                      written->name, visits.visits, PAP_MAX_VISITS);
        return PAP_OK;
    }
    pap_reml_basis basis;
    pap_status status = refuse_repeats(&fit->arena, sample, &visit, &visits, err);
    if (status == PAP_OK)
        status = pap_reml_model_start(fit, NULL, &basis, err);
    if (status != PAP_OK || fit->cause)
        return status;
    const pap_reml_fit reml =
        pap_repeated_maximise(&fit->arena, &basis, &visits,
                              pap_reml_model_method(job->model, PAP_KENWARD_ROGER_OBSERVED));
    pap_reml_model_take(fit, &reml);
    return PAP_OK;
}

const pap_model_type pap_model_mmrm = {
    .name = "mmrm",
    .help = "repeated measures with an unstructured covariance between visits, by REML",
    .options = pap_reml_options,
    .has_formula = true,
    .settles_loosely = true,
    .formula_parts = PAP_FORMULA_UNSTRUCTURED,
    .clusters = PAP_CLUSTERS_IGNORED,
    .resolve = resolve,
    .promise = pap_covariance_model_promise,
    .fit = fit_mmrm,
    .mean = pap_least_squares_mean,
    .degrees_of_freedom = pap_reml_model_df};
