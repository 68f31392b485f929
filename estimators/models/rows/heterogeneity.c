#include <string.h>

#include "estimators/finding.h"
#include "estimators/inference.h"
#include "estimators/learners/learner.h"
#include "estimators/models/outputs.h"
#include "estimators/varying/groups.h"
#include "estimators/varying/lowering.h"
#include "estimators/varying/predictions.h"

static const pap_option options[] = {
    PAP_SCORE_OPTIONS,
    PAP_PROPENSITY_OPTIONS,
    {"effect_learner", PAP_OPTION_LEARNER, "what predicts each unit's effect from the scores",
     .fallback = "\"causal_forest\""},
    {"groups", PAP_OPTION_INTEGER, "into how many groups the predicted effects sort the units",
     .fallback = "4", .min = 2, .max = 20},
    PAP_GUARD_OPTION,
    {0}};

/* The first coefficient is the slope, and the groups' effects follow it. */
typedef struct {
    pap_score_regression slope, means;
} heterogeneity_state;

static const char *profile_words(pap_arena *arena, const pap_finding *finding)
{
    enum { LISTED = 6 };
    json_t *profile = json_object_get(finding->details, "profile");
    pap_names parts = {0};
    for (void *at = json_object_iter(profile); at && parts.count < LISTED;
         at = json_object_iter_next(profile, at))
        pap_names_add(arena, &parts,
                      pap_arena_printf(arena, "%s %.3g and %.3g", json_object_iter_key(at),
                                       pap_json_double(json_object_iter_value(at), "bottom"),
                                       pap_json_double(json_object_iter_value(at), "top")));
    return pap_arena_printf(arena, "means in the first and the last group: %s%s",
                            pap_names_join(arena, &parts),
                            json_object_size(profile) > LISTED ? "; --json has the rest" : "");
}

static const pap_method_output profile_output = {{"profile"}, profile_words};

static pap_status resolve(const pap_plan *plan, pap_model *model, pap_arena *arena,
                          const char *path, pap_error *err)
{
    if (pap_sequential_resolve(plan, model, arena, path, err) != PAP_OK ||
        pap_built_in_learner_resolve(arena, model, "effect_learner", err) != PAP_OK)
        return PAP_EINPUT;
    if (!json_object_get(model->options, "inference"))
        json_object_set_new(model->options, "inference", json_string("guarded"));
    const json_t *learner = json_object_get(model->options, "effect_learner");
    if (pap_json_flag(learner, "by_arm"))
        return pap_fail(err, PAP_EINPUT,
                        "%s.effect_learner learns from both arms' scores at once. Remove by_arm",
                        path);
    return pap_learner_check_target(learner, false, path, err);
}

static void give_units(pap_model_fit *fit, const pap_effect_scores *scores,
                       pap_effect_predictions predicted, const uint32_t *group)
{
    double *numbers = pap_unit_column(fit);
    for (size_t i = 0; i < scores->later_count; i++)
        numbers[scores->later[i]] = group[scores->later[i]] + 1;
    const pap_unit_values units[] = {{"score", scores->values},
                                     {"sequential", predicted.sequential},
                                     {"group", numbers},
                                     {"effect", predicted.best}};
    fit->unit_count = PAP_COUNT(units);
    fit->units =
        memcpy(PAP_NEW(&fit->arena, pap_unit_values, fit->unit_count), units, sizeof units);
}

static bool fills_groups(const pap_effect_scores *scores, const uint32_t *group, size_t groups)
{
    for (size_t i = 0; i < scores->later_count; i++)
        if (group[scores->later[i]] == groups - 1)
            return true;
    return false;
}

static pap_status fit_heterogeneity(const pap_model_job *job, pap_model_fit *fit, pap_error *err)
{
    const size_t groups = pap_json_count(job->model->options, "groups");
    pap_fit_add(fit, "slope", NULL, NAN);
    for (size_t g = 0; g < groups; g++)
        pap_fit_add(fit, "group", pap_arena_printf(&fit->arena, "%zu", g + 1), NAN);
    pap_effect_scores scores;
    pap_effect_predictions predicted;
    pap_status status = pap_effect_scores_of(fit, &scores, err);
    if (status != PAP_OK || fit->cause)
        return status;
    status = pap_effects_predict(
        fit, &scores, json_object_get(job->model->options, "effect_learner"), &predicted, err);
    if (status != PAP_OK)
        return status;
    const uint32_t *group = pap_effect_groups(fit, &scores, predicted.sequential, groups);
    if (!fills_groups(&scores, group, groups)) {
        fit->cause = "each fold has fewer rows than there are groups";
        return PAP_OK;
    }
    heterogeneity_state *state = PAP_NEW(&fit->arena, heterogeneity_state, 1);
    *state = (heterogeneity_state){
        pap_scores_on(&fit->arena, &scores, predicted.sequential),
        pap_scores_by_group(&fit->arena, &scores, scores.values, group, groups)};
    fit->state = state;
    double *sides = PAP_NEW(&fit->arena, double, scores.later_count);
    for (size_t i = 0; i < scores.later_count; i++)
        sides[i] = scores.job.view->d[scores.later[i]];
    fit->sides = sides;
    fit->coefficients[0].estimate = state->slope.estimates[0];
    fit->coefficients[0].has_no_error = !state->slope.count;
    for (size_t g = 0; g < groups; g++)
        fit->coefficients[1 + g].estimate = state->means.estimates[g];
    json_object_set_new(fit->details, "profile", pap_groups_profile(&scores, group, groups));
    json_object_set_new(
        fit->details, "plot",
        pap_groups_plot(&state->means, &job->sample->frame->layout, job->model->outcome));
    if (job->wants_units)
        give_units(fit, &scores, predicted, group);
    return PAP_OK;
}

static void influence(const pap_model_fit *fit, const double *gradient, double *by_row)
{
    const heterogeneity_state *state = fit->state;
    memset(by_row, 0, fit->sample->n * sizeof *by_row);
    pap_score_influence_add(&state->slope, gradient, by_row);
    pap_score_influence_add(&state->means, gradient + 1, by_row);
}

static void covariance(const pap_model_fit *fit, pap_term_estimate *estimate)
{
    const heterogeneity_state *state = fit->state;
    bool in_slope = false, in_groups = false;
    for (size_t at = 0; at < estimate->q * fit->count; at++)
        *(at % fit->count ? &in_groups : &in_slope) |= estimate->gradients[at] != 0;
    if (in_slope && in_groups)
        estimate->cause = "the slope and the groups' effects come from two regressions, so a term "
                          "may have only one kind";
    else if (!in_slope || state->slope.count)
        pap_score_covariance(in_slope ? &state->slope : &state->means, &fit->sample->frame->layout,
                             estimate->gradients + !in_slope, fit->count, estimate);
}

/* Predictions that do not vary are no evidence that the effect does. */
static pap_status infer(const pap_model_fit *fit, const pap_hypothesis *hypothesis,
                        const pap_term_estimate *estimate, pap_finding *finding, pap_error *err)
{
    (void)err;
    const heterogeneity_state *state = fit->state;
    if (state->slope.count || estimate->gradients[0] == 0)
        return PAP_OK;
    pap_finding_without_evidence(finding, hypothesis, "the predicted effects vary in no fold");
    return PAP_OK;
}

static void guard(const pap_model_fit *fit, const pap_term_estimate *estimate,
                  const pap_guard_test *test, pap_term_guard *out)
{
    const heterogeneity_state *state = fit->state;
    const bool in_slope = estimate->gradients[0] != 0;
    pap_score_guard(in_slope ? &state->slope : &state->means, &fit->sample->frame->layout,
                    estimate->gradients + !in_slope, estimate, test->null, out);
}

const pap_model_type pap_model_heterogeneity = {
    .name = "heterogeneity",
    .help = "whether the effect varies with the covariates, as `slope`; and `group[k]`, the effect "
            "in each group by predicted effect",
    .options = options,
    .outputs =
        PAP_OUTPUTS(&profile_output, &pap_output_curves, &pap_output_overlap, &pap_output_balance),
    .own_names = true,
    .clusters = PAP_CLUSTERS_IGNORED,
    .uses_folds = true,
    .uses_scores = true,
    .resolve = resolve,
    .promise = pap_sequential_promise,
    .fit = fit_heterogeneity,
    .influence = influence,
    .covariance = covariance,
    .infer = infer,
    .guard = guard};
