#include "estimators/observational/doubly_robust.h"

const pap_option pap_doubly_robust_options[] = {PAP_NUISANCE_OPTIONS,
                                                PAP_ESTIMAND_OPTION,
                                                {"clip", PAP_OPTION_NUMBER,
                                                 "Propensities are kept this far from 0 and 1",
                                                 .fallback = "0.01", .min = 0.000001, .max = 0.25},
                                                {0}};

/* An arm that lies in one fold has no rows from which to predict that fold. */
static pap_status check_spread(const pap_regression *model, int arm, pap_error *err)
{
    uint32_t first = UINT32_MAX;
    for (size_t i = 0; i < model->sample.count; i++) {
        const uint32_t row = model->sample.rows[i], fold = model->job->folds->of_row[row];
        if (model->view.d[row] != arm)
            continue;
        if (first != UINT32_MAX && fold != first)
            return PAP_OK;
        first = fold;
    }
    return pap_fail(err, PAP_EINPUT,
                    "all the %s rows are in one fold, so the other folds can teach nothing of "
                    "them. This estimator needs more units or clusters in that arm",
                    arm ? "treated" : "control");
}

static pap_target arm_target(pap_regression *model, int arm)
{
    pap_target target =
        pap_nuisance_target(model, arm ? "treated outcome" : "control outcome", model->view.y);
    bool *train = PAP_NEW(&model->arena, bool, model->layout->rows);
    for (size_t row = 0; row < model->layout->rows; row++)
        train[row] = model->view.d[row] == arm;
    target.train = train;
    return target;
}

static void weigh(pap_regression *model, double *propensity, pap_doubly_robust *out, pap_fit *fit)
{
    const double clip = pap_json_double(model->options, "clip");
    const bool att = pap_wants_att(model);
    json_int_t clipped = 0;
    out->weights = PAP_NEW(&model->arena, double, model->sample.count);
    for (size_t i = 0; i < model->sample.count; i++) {
        const uint32_t row = model->sample.rows[i];
        const double m = fmin(fmax(propensity[row], clip), 1 - clip);
        clipped += m != propensity[row];
        propensity[row] = m;
        out->weights[i] = (att ? m : 1) / (model->view.d[row] != 0 ? m : 1 - m);
    }
    json_object_set_new(fit->details, "clipped", json_integer(clipped));
    if (clipped)
        pap_regression_warn(fit,
                            "Overlap is poor: the covariates all but separate the arms for the "
                            "clipped rows, whose effect rests on the outcome model alone.");
}

pap_status pap_doubly_robust_fit(pap_regression *model, pap_doubly_robust *out, pap_fit *fit,
                                 pap_error *err)
{
    if (pap_overlap_check_columns(model, model->view.d, model->exposure_name, err) != PAP_OK ||
        check_spread(model, 0, err) != PAP_OK || check_spread(model, 1, err) != PAP_OK)
        return PAP_EINPUT;
    const size_t arms = pap_wants_att(model) ? 1 : 2;
    pap_target targets[3];
    *out = (pap_doubly_robust){0};
    for (size_t arm = 0; arm < arms; arm++) {
        targets[arm] = arm_target(model, (int)arm);
        out->outcomes[arm] = targets[arm].out;
    }
    targets[arms] = pap_nuisance_target(model, "treatment", model->view.d);
    const pap_status status = pap_nuisance_predict(model, targets, arms, arms + 1, err);
    if (status != PAP_OK)
        return status;
    weigh(model, targets[arms].out, out, fit);
    pap_balance_report(model, out->weights, fit);
    return pap_overlap_report(model, targets[arms].out, fit, err);
}

/* The estimate is a weighted difference in these residuals: each arm's model counts by the chance
 * of the other arm. */
static void guard(pap_regression *model, const pap_doubly_robust *models, pap_fit *fit)
{
    if (!pap_job_is_redrawn(model->job))
        return;
    double *residuals = PAP_NEW(&model->arena, double, model->sample.count);
    for (size_t i = 0; i < model->sample.count; i++) {
        const uint32_t row = model->sample.rows[i];
        const double control = models->outcomes[0][row], own_arm = 1 / models->weights[i];
        const double untreated = model->view.d[row] != 0 ? 1 - own_arm : own_arm;
        residuals[i] = model->view.y[row] - control;
        if (models->outcomes[1])
            residuals[i] -= untreated * (models->outcomes[1][row] - control);
    }
    pap_regression_guard(model, residuals, fit);
}

double pap_doubly_robust_score(const pap_regression *model, const pap_doubly_robust *models,
                               size_t i)
{
    const uint32_t row = model->sample.rows[i];
    const double y = model->view.y[row], control = models->outcomes[0][row];
    const double treated = models->outcomes[1] ? models->outcomes[1][row] : control;
    return treated - control +
           models->weights[i] * (model->view.d[row] != 0 ? y - treated : control - y);
}

void pap_doubly_robust_report(pap_regression *model, const pap_doubly_robust *models, double factor,
                              pap_fit *fit)
{
    const size_t n = model->sample.count;
    const bool att = pap_wants_att(model);
    const double *d = model->view.d;
    double *scores = PAP_NEW(&model->arena, double, n), total = 0, population = 0;
    for (size_t i = 0; i < n; i++) {
        scores[i] = pap_doubly_robust_score(model, models, i);
        total += scores[i];
        population += att ? d[model->sample.rows[i]] : 1;
    }
    fit->estimate = total / population;
    for (size_t i = 0; i < n; i++)
        scores[i] = (scores[i] - fit->estimate * (att ? d[model->sample.rows[i]] : 1)) / population;
    pap_influence_report(model, models->weights, scores, factor, fit);
    guard(model, models, fit);
}

pap_status pap_doubly_robust_resolve(const pap_plan *plan, const pap_hypothesis *hypothesis,
                                     const char *path, pap_error *err)
{
    (void)plan;
    return pap_nuisance_resolve(hypothesis, true, path, err);
}

void pap_doubly_robust_promise(const pap_plan *plan, const pap_hypothesis *hypothesis,
                               pap_promise *promise)
{
    (void)plan, (void)hypothesis;
    pap_promise_assume(promise, PAP_ASSUME_DOUBLY_ROBUST);
}
