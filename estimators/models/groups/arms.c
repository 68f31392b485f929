#include "estimators/models/groups/arms.h"

#include "estimators/regression/vector.h"

pap_status pap_one_column_or_none_resolve(const pap_plan *plan, pap_model *model, pap_arena *arena,
                                          const char *path, pap_error *err)
{
    return model->formula->regressors.count ? pap_one_column_resolve(plan, model, arena, path, err)
                                            : PAP_OK;
}

pap_status pap_one_column_resolve(const pap_plan *plan, pap_model *model, pap_arena *arena,
                                  const char *path, pap_error *err)
{
    (void)plan;
    (void)arena;
    const pap_formula *formula = model->formula;
    if (formula->regressors.count != 1 || formula->regressors.terms->count != 1)
        return pap_fail_at(
            err, PAP_EINPUT, PAP_AT(.path = path),
            "%s.formula: a %s model takes one column after the ~, and no covariates. "
            "To adjust for others, use a regression such as linear, logit or cox",
            path, model->type);
    for (size_t e = 0; e < formula->effect_count; e++)
        if (formula->effects[e].terms.count)
            return pap_fail_at(err, PAP_EINPUT, PAP_AT(.path = path),
                               "%s.formula: the strata of a %s model have no slopes. Remove the "
                               "brackets from %s",
                               path, model->type, formula->effects[e].name);
    if (pap_json_is(model->options, "missing", "indicator"))
        return pap_fail_at(
            err, PAP_EINPUT, PAP_AT(.path = path),
            "%s.missing: a %s model has no covariate to mark as missing. Use \"drop\"", path,
            model->type);
    return PAP_OK;
}

void pap_censoring_promise(const pap_plan *plan, const pap_model *model, pap_promise *promise)
{
    (void)plan;
    (void)model;
    pap_promise_assume(promise, PAP_ASSUME_CENSORING);
}

const pap_values *pap_sample_regressor(const pap_model_sample *sample)
{
    const pap_term_list *regressors = &sample->model->formula->regressors;
    return regressors->count ? &sample->values[regressors->terms->variables[0]] : NULL;
}

pap_grouping pap_fit_arms(pap_model_fit *fit)
{
    const pap_values *arm = pap_sample_regressor(fit->sample);
    if (arm->levels.count == 1)
        fit->cause = pap_arena_printf(&fit->arena, "every row has the same %s", arm->name);
    if (arm->levels.count > PAP_MAX_COMPARED_ARMS)
        fit->cause = pap_arena_printf(&fit->arena, "%s has %zu levels, and the limit is %d",
                                      arm->name, arm->levels.count, PAP_MAX_COMPARED_ARMS);
    uint32_t *codes = PAP_NEW(&fit->arena, uint32_t, fit->sample->n);
    for (size_t i = 0; i < fit->sample->n; i++) {
        const uint32_t level = arm->levels.codes[i];
        codes[i] = level == arm->reference ? 0 : level + (level < arm->reference);
    }
    return (pap_grouping){codes, arm->levels.count};
}

pap_grouping pap_sample_strata(pap_arena *arena, const pap_model_sample *sample)
{
    const pap_formula *formula = sample->model->formula;
    pap_grouping strata = {NULL, 1};
    if (formula->strata.count)
        return pap_model_sample_cells(arena, sample, &formula->strata);
    for (size_t e = 0; e < formula->effect_count; e++) {
        const pap_grouping cells =
            pap_model_sample_cells(arena, sample, &formula->effects[e].group);
        strata = e ? pap_groups_cross(arena, strata, cells, sample->n) : cells;
    }
    return strata;
}

pap_classified pap_fit_classify(pap_model_fit *fit)
{
    const pap_model_sample *sample = fit->sample;
    const pap_grouping outcomes = sample->values->levels, arms = pap_fit_arms(fit);
    const pap_grouping strata = pap_sample_strata(&fit->arena, sample);
    if (outcomes.count == 1)
        fit->cause = "every row has the same outcome";
    if (outcomes.count > PAP_MAX_TABLE_OUTCOMES)
        fit->cause =
            pap_arena_printf(&fit->arena, "the outcome has %zu values, and the limit is %d",
                             outcomes.count, PAP_MAX_TABLE_OUTCOMES);
    return (pap_classified){sample->n,      arms.codes,   outcomes.codes, arms.count,
                            outcomes.count, strata.codes, strata.count};
}

pap_follow_up pap_sample_follow_up(pap_arena *arena, const pap_model_sample *sample)
{
    const pap_grouping strata = pap_sample_strata(arena, sample);
    return (pap_follow_up){sample->n, sample->y, sample->event, strata.codes, strata.count};
}

bool pap_fit_count_events(pap_model_fit *fit)
{
    const double events = pap_vectors()->sum(fit->sample->event, fit->sample->n);
    json_object_set_new(fit->details, "events", json_integer((json_int_t)events));
    if (events == 0)
        fit->cause = "no row has an event";
    return events > 0;
}

void pap_fit_take_test(pap_model_fit *fit, pap_test_outcome outcome, const char *cause)
{
    const double lean = outcome.p_less - outcome.p_greater;
    fit->test = (pap_model_test){outcome.statistic,
                                 outcome.df,
                                 {[PAP_TWO_SIDED] = outcome.p,
                                  [PAP_GREATER] = outcome.p_greater,
                                  [PAP_LESS] = outcome.p_less},
                                 (lean > 1e-9) - (lean < -1e-9)};
    if (isnan(outcome.p))
        fit->cause = cause;
}
