#include "estimators/observational/nuisance.h"

#include <stdio.h>

/* With fewer clusters than this in an arm, none of the errors here holds its level well. */
enum { FEW_CLUSTERS = 20 };

static const char *const ROLES[] = {"learner", "propensity"};

pap_target pap_nuisance_target(pap_regression *model, const char *name, const double *values)
{
    bool probability = true;
    for (size_t i = 0; probability && i < model->sample.count; i++)
        probability = values[model->sample.rows[i]] == 0 || values[model->sample.rows[i]] == 1;
    return (pap_target){.name = name,
                        .values = values,
                        .probability = probability,
                        .out = PAP_NEW(&model->arena, double, model->layout->rows)};
}

static pap_status predict(pap_regression *model, const char *role, const pap_target *targets,
                          size_t count, pap_error *err)
{
    const json_t *learner = json_object_get(model->options, role);
    for (size_t k = 0; k < count; k++)
        if (pap_learner_of(learner)->only_probability && !targets[k].probability)
            return pap_fail(err, PAP_EINPUT,
                            "estimator.%s is %s, but the %s has values other than 0 and 1. Choose "
                            "another, such as lasso",
                            role, pap_learner_of(learner)->name, targets[k].name);
    return pap_out_of_fold(model->job, learner, model->sample.rows, model->sample.count, targets,
                           count, err);
}

pap_status pap_nuisance_predict(pap_regression *model, const pap_target *targets, size_t outcomes,
                                size_t count, pap_error *err)
{
    const uint32_t *fold = model->job->folds->of_row, *rows = model->sample.rows;
    bool spread = false;
    for (size_t i = 1; i < model->sample.count; i++)
        spread = spread || fold[rows[i]] != fold[rows[0]];
    if (!spread)
        return pap_fail(err, PAP_EINPUT,
                        "all its rows are in one fold, so there are none to learn from. Check the "
                        "folds, design.cluster and the subgroup");
    if (json_equal(json_object_get(model->options, ROLES[0]),
                   json_object_get(model->options, ROLES[1])))
        return predict(model, ROLES[0], targets, count, err);
    const pap_status status = predict(model, ROLES[1], targets + outcomes, count - outcomes, err);
    return status == PAP_OK ? predict(model, ROLES[0], targets, outcomes, err) : status;
}

double pap_nuisance_r2(const pap_regression *model, const double *values, const double *predictions)
{
    const pap_sample *sample = &model->sample;
    double mean = 0, total = 0, left = 0;
    for (size_t i = 0; i < sample->count; i++)
        mean += values[sample->rows[i]] / (double)sample->count;
    for (size_t i = 0; i < sample->count; i++) {
        const uint32_t row = sample->rows[i];
        total += (values[row] - mean) * (values[row] - mean);
        left += (values[row] - predictions[row]) * (values[row] - predictions[row]);
    }
    return total > 0 ? 1 - left / total : NAN;
}

static json_t *default_propensity(const json_t *learner, bool logistic)
{
    if (logistic &&
        (pap_json_is(learner, "type", "lasso") || pap_json_is(learner, "type", "ridge")))
        return json_pack("{ss ss}", "type", "logit", "penalty", "lasso");
    if (logistic && (pap_json_is(learner, "type", "ols") || pap_json_is(learner, "type", "none")))
        return json_string("logit");
    return pap_json_is(learner, "type", "none") ? json_string("mean") : json_deep_copy(learner);
}

pap_status pap_nuisance_resolve(const pap_hypothesis *hypothesis, bool logistic, const char *path,
                                pap_error *err)
{
    json_t *options = hypothesis->model->options;
    for (size_t k = 0; k < PAP_COUNT(ROLES); k++) {
        char own[128];
        snprintf(own, sizeof own, "%s.%s", path, ROLES[k]);
        if (!json_object_get(options, ROLES[k]))
            json_object_set_new(options, ROLES[k],
                                default_propensity(json_object_get(options, ROLES[0]), logistic));
        if (pap_learner_resolve(options, ROLES[k], own, err) != PAP_OK ||
            pap_out_of_fold_check(json_object_get(options, ROLES[k]), true, own, err) != PAP_OK)
            return PAP_EINPUT;
    }
    if (pap_json_is(json_object_get(options, ROLES[1]), "type", "none"))
        return pap_fail(err, PAP_EINPUT,
                        "%s.propensity: none would predict that no one is treated. Use mean for "
                        "a constant chance",
                        path);
    return PAP_OK;
}

/* A trial has the guard's draws to rely on. */
static bool has_few_clusters(const pap_regression *model)
{
    if (pap_job_is_redrawn(model->job) && model->job->frame->plan->design.type != PAP_OBSERVATIONAL)
        return false;
    if (model->view.binary)
        return model->arm_clusters[0] < FEW_CLUSTERS || model->arm_clusters[1] < FEW_CLUSTERS;
    return pap_clusters_among(model->layout, model->sample.rows, model->sample.count) <
           2 * FEW_CLUSTERS;
}

void pap_piece_report(pap_regression *model, const pap_piece *piece, const double *scores,
                      double factor, pap_fit *fit)
{
    const pap_layout *layout = model->layout;
    const pap_sandwich_kind kind = !layout->clustered                           ? PAP_HC1
                                   : pap_estimator_version(model->options) == 1 ? PAP_CR1
                                                                                : PAP_CR2;
    pap_spread spread = kind == PAP_CR2
                            ? pap_sandwich(piece, 1, layout, kind, model->pool)
                            : pap_sandwich_of_scores(layout, scores,
                                                     pap_clusters_among(layout, model->sample.rows,
                                                                        model->sample.count));
    spread.variance *= layout->clustered ? 1 : factor;
    pap_regression_report(model, spread, scores, fit);
    pap_regression_correct(model, piece, 1, kind, spread, fit);
    if (kind == PAP_CR2 && has_few_clusters(model))
        pap_regression_warn(fit, "There are few clusters to learn from and to compare, so p may be "
                                 "somewhat too small. ols needs fewer.");
}

void pap_influence_report(pap_regression *model, const double *weights, const double *influence,
                          double factor, pap_fit *fit)
{
    const size_t n = model->sample.count;
    uint32_t *arms = PAP_NEW(&model->arena, uint32_t, model->layout->rows);
    pap_piece piece = {.influence = PAP_NEW(&model->arena, double, n + 1),
                       .residuals = PAP_NEW(&model->arena, double, n + 1)};
    for (size_t i = 0; i < n; i++) {
        const uint32_t row = model->sample.rows[i];
        arms[row] = model->view.d[row] != 0;
        piece.influence[i] = arms[row] ? weights[i] : -weights[i];
        piece.residuals[i] = weights[i] != 0 ? influence[i] / piece.influence[i] : 0;
    }
    piece.basis = pap_basis_start(&model->arena, model->sample.rows, n, NULL, arms, 2);
    pap_piece_report(model, &piece, pap_regression_scores(model, influence), factor, fit);
}
