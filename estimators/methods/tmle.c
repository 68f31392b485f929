/* Targeted maximum likelihood (van der Laan and Rubin 2006) from cross-fitted models. Each arm's
 * predictions are shifted, in the log odds of the outcome's range, until its weighted residuals sum
 * to 0. The mean of the efficient score is then the plain mean of the predicted effects. */
#include "estimators/observational/doubly_robust.h"

enum { MOST_STEPS = 200 };

static const double MARGIN = 0.0005, FURTHEST = 50;

/* One arm's model, with the outcome mapped to the range from 0 to 1. */
typedef struct {
    const pap_regression *model;
    const double *weights, *y;
    double *logits; /* like those two, for each row of the sample */
    int arm;
} fluctuation;

static double expit(double x)
{
    return 1 / (1 + exp(-x));
}

/* Newton's method within a shrinking bracket. An arm that lies wholly at one end of the range has
 * its root at infinity, and gets the bracket's end. */
static double find_shift(const fluctuation *own)
{
    const pap_sample *sample = &own->model->sample;
    double low = -FURTHEST, high = FURTHEST, shift = 0;
    for (int step = 0; step < MOST_STEPS; step++) {
        double score = 0, slope = 0;
        for (size_t i = 0; i < sample->count; i++) {
            if (own->model->view.d[sample->rows[i]] != own->arm)
                continue;
            const double fitted = expit(own->logits[i] + shift);
            score += own->weights[i] * (own->y[i] - fitted);
            slope += own->weights[i] * fitted * (1 - fitted);
        }
        if (fabs(score) <= 1e-13 * slope || high - low < 1e-13)
            break;
        *(score > 0 ? &low : &high) = shift;
        const double next = shift + score / slope;
        shift = next > low && next < high ? next : (low + high) / 2;
    }
    return shift;
}

static void target(pap_regression *model, const pap_doubly_robust *models)
{
    const size_t n = model->sample.count;
    const uint32_t *rows = model->sample.rows;
    double least = INFINITY, most = -INFINITY, *y = PAP_NEW(&model->arena, double, n);
    for (size_t i = 0; i < n; i++) {
        least = fmin(least, model->view.y[rows[i]]);
        most = fmax(most, model->view.y[rows[i]]);
    }
    const double range = most - least, unit = range > 0 ? range : 1;
    for (size_t i = 0; i < n; i++)
        y[i] = (model->view.y[rows[i]] - least) / unit;
    fluctuation own = {model, models->weights, y, PAP_NEW(&model->arena, double, n), 0};
    for (; own.arm < 2 && models->outcomes[own.arm]; own.arm++) {
        double *outcomes = models->outcomes[own.arm];
        for (size_t i = 0; i < n; i++) {
            const double share = fmin(fmax((outcomes[rows[i]] - least) / unit, MARGIN), 1 - MARGIN);
            own.logits[i] = log(share / (1 - share));
        }
        const double shift = find_shift(&own);
        for (size_t i = 0; i < n; i++)
            outcomes[rows[i]] = least + range * expit(own.logits[i] + shift);
    }
}

static pap_status fit_targeted(pap_regression *model, pap_fit *fit, pap_error *err)
{
    pap_doubly_robust models;
    const pap_status status = pap_doubly_robust_fit(model, &models, fit, err);
    if (status != PAP_OK)
        return status;
    target(model, &models);
    const double n = (double)model->sample.count;
    pap_doubly_robust_report(model, &models, n / (n - 1), fit);
    return PAP_OK;
}

static pap_status estimate(const pap_job *job, pap_fit *fit, pap_error *err)
{
    return pap_regression_run(job, PAP_SAMPLE_BOTH_ARMS, fit_targeted, fit, err);
}

const pap_method pap_method_tmle = {
    .name = "tmle",
    .help = "Targeted maximum likelihood, with any learners; it keeps to the outcome's range",
    .options = pap_doubly_robust_options,
    .version = 2,
    .outputs = PAP_OUTPUTS(&pap_output_overlap, &pap_output_balance),
    .uses_folds = true,
    .resolve = pap_doubly_robust_resolve,
    .promise = pap_doubly_robust_promise,
    .estimate = estimate};
