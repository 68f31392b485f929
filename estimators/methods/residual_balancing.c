/* Approximate residual balancing (Athey, Imbens and Wager 2018). Weights bring each arm's covariate
 * means near those of the estimand's population, and a lasso corrects for what they leave. */
#include "estimators/observational/arm_lasso.h"
#include "estimators/observational/balancing.h"
#include "estimators/observational/nuisance.h"
#include "estimators/observational/overlap.h"
#include "estimators/regression/controls.h"
#include "estimators/regression/vector.h"

/* A mean that the weights miss by more, in standard deviations or as a share, gets a warning. */
static const double TOLERABLE_GAP = 0.1;

typedef struct {
    pap_matrix matrix; /* of its rows, centred on the population's means */
    double *weights;
    bool converged;
} arm_weights;

typedef struct {
    pap_regression *model;
    pap_features features;
    arm_weights arms[2];
    double *weights, *influence; /* for each row of the sample */
    double *common_slopes;       /* the arms' lassos, averaged by their rows */
    json_t *selected;
} balancing;

/* The covariates, and a dummy for each block. */
static pap_features list_features(pap_regression *model)
{
    pap_features features = *model->view.features;
    if (model->layout->blocks == 1)
        return features;
    pap_feature *blocks = PAP_NEW(&model->arena, pap_feature, 1);
    *blocks = pap_controls_blocks(model);
    pap_term *terms = PAP_NEW(&model->arena, pap_term, features.term_count + blocks->levels);
    for (size_t j = 0; j < features.term_count; j++)
        terms[j] = features.terms[j];
    for (uint32_t level = 0; level < blocks->levels; level++)
        terms[features.term_count++] = (pap_term){blocks, level};
    features.terms = terms;
    return features;
}

/* Columns of 0 and 1 keep their scale, and the others are divided by their sample deviation. */
static pap_matrix centre_on_population(pap_regression *model, const pap_features *features)
{
    const size_t n = model->sample.count;
    const uint32_t *rows = model->sample.rows;
    const bool att = pap_wants_att(model);
    const pap_matrix matrix =
        pap_matrix_standard(&model->arena, features->terms, features->term_count, rows, n);
    double *x = PAP_NEW(&model->arena, double, n);
    for (size_t j = 0; j < matrix.count; j++) {
        pap_term_gather(&matrix.terms[j], rows, n, x, 1);
        double shift = 0, treated = 0;
        bool binary = true;
        for (size_t i = 0; i < n; i++) {
            binary = binary && (x[i] == 0 || x[i] == 1);
            shift += model->view.d[rows[i]] * (x[i] - matrix.centres[j]);
            treated += model->view.d[rows[i]];
        }
        matrix.centres[j] += att ? shift / treated : 0;
        matrix.scales[j] = binary ? 1 : matrix.scales[j] * sqrt(1 - 1 / (double)n);
    }
    return matrix;
}

static arm_weights take_arm(pap_regression *model, pap_matrix matrix, int arm)
{
    uint32_t *rows = PAP_NEW(&model->arena, uint32_t, model->sample.count);
    matrix.rows = rows;
    matrix.row_count = 0;
    for (size_t i = 0; i < model->sample.count; i++)
        if (model->view.d[model->sample.rows[i]] == arm)
            rows[matrix.row_count++] = model->sample.rows[i];
    arm_weights own = {matrix, PAP_NEW(&model->arena, double, matrix.row_count), true};
    for (size_t i = 0; i < matrix.row_count; i++)
        own.weights[i] = 1 / (double)matrix.row_count;
    return own;
}

static void weigh(void *context, size_t arm)
{
    balancing *all = context;
    arm_weights *own = &all->arms[arm];
    own->converged = pap_balancing_weights(
        &own->matrix, pap_estimator_version(all->model->options) > 1,
        pap_json_double(all->model->options, "zeta"), all->model->pool, own->weights);
}

static double widest_gap(pap_arena *arena, const arm_weights *own)
{
    double *gaps = PAP_NEW(arena, double, own->matrix.count), widest = 0;
    pap_matrix_cross(&own->matrix, own->weights, gaps);
    for (size_t j = 0; j < own->matrix.count; j++)
        widest = fmax(widest, fabs(gaps[j]));
    return widest;
}

/* The arm's outcomes less the lasso's prediction, which is 0 at the population's means. */
static double *adjusted_outcomes(balancing *all, const pap_matrix *matrix,
                                 const pap_arm_lasso *lasso)
{
    pap_arena *arena = &all->model->arena;
    double *slopes = PAP_NEW(arena, double, matrix->count),
           *y = PAP_NEW(arena, double, matrix->row_count);
    for (size_t j = 0, k = 0; j < matrix->count && k < lasso->count; j++) {
        const pap_term *term = &matrix->terms[j];
        if (term->feature != lasso->terms[k].feature || term->level != lasso->terms[k].level)
            continue;
        slopes[j] = lasso->slopes[k++] / matrix->scales[j];
        all->common_slopes[j] +=
            slopes[j] * (double)matrix->row_count / (double)all->model->sample.count;
        const char *name = pap_term_name(arena, term);
        if (!pap_json_holds(all->selected, name))
            json_array_append_new(all->selected, pap_json_string(name));
    }
    pap_matrix_times(matrix, slopes, y);
    for (size_t i = 0; i < matrix->row_count; i++)
        y[i] = all->model->view.y[matrix->rows[i]] - y[i];
    return y;
}

/* Adds the arm's mean to the estimate, with its sign, and sets its rows' weights and influence. */
static pap_status add_arm(balancing *all, int arm, pap_fit *fit, pap_error *err)
{
    pap_regression *model = all->model;
    const json_t *learner = json_object_get(model->options, "learner");
    const arm_weights *own = &all->arms[arm];
    const size_t n = own->matrix.row_count;
    pap_arm_lasso lasso = {0};
    if (pap_json_is(learner, "type", "lasso") &&
        pap_arm_lasso_fit(model, &all->features, own->matrix.rows, n,
                          pap_json_double(learner, "lambda"), &lasso, err) != PAP_OK)
        return PAP_EINPUT;
    if (lasso.count && lasso.count + 1 >= n)
        return pap_fail(err, PAP_EINPUT,
                        "the lasso selects %zu columns for the %zu rows of an arm, which leaves "
                        "nothing to measure the noise by. Give it a larger lambda",
                        lasso.count, n);
    const double *y = adjusted_outcomes(all, &own->matrix, &lasso);
    const double sign = arm ? 1 : -1, intercept = pap_vectors()->sum(y, n) / (double)n;
    const double inflation = n > 1 ? sqrt((double)n / (double)(n - 1 - lasso.count)) : 0;
    fit->estimate += sign * pap_vectors()->dot(own->weights, y, n);
    for (size_t i = 0, k = 0; i < model->sample.count; i++) {
        if (model->view.d[model->sample.rows[i]] != arm)
            continue;
        all->weights[i] = own->weights[k];
        all->influence[i] = sign * inflation * own->weights[k] * (y[k] - intercept);
        k++;
    }
    return PAP_OK;
}

/* For the guard. An arm's own fit would hide how far its clusters lie from the other's, and any fit
 * how often an arm has no event. */
static const double *common_residuals(const balancing *all, const pap_matrix *matrix)
{
    pap_regression *model = all->model;
    double *residuals = PAP_NEW(&model->arena, double, matrix->row_count);
    if (!pap_are_events(model->view.y, matrix->rows, matrix->row_count))
        pap_matrix_times(matrix, all->common_slopes, residuals);
    for (size_t i = 0; i < matrix->row_count; i++)
        residuals[i] = model->view.y[matrix->rows[i]] - residuals[i];
    return residuals;
}

static pap_status balance(pap_regression *model, pap_fit *fit, pap_error *err)
{
    const size_t n = model->sample.count;
    balancing all = {.model = model,
                     .features = list_features(model),
                     .weights = PAP_NEW(&model->arena, double, n),
                     .influence = PAP_NEW(&model->arena, double, n)};
    if (pap_overlap_check_columns(model, model->view.d, model->exposure_name, err) != PAP_OK ||
        pap_controls_check_width(model, all.features.term_count, err) != PAP_OK)
        return PAP_EINPUT;
    const pap_matrix matrix = centre_on_population(model, &all.features);
    for (int arm = 0; arm < 2; arm++)
        all.arms[arm] = take_arm(model, matrix, arm);
    pap_pool_run(model->pool, pap_wants_att(model) ? 1 : 2, weigh, &all);
    if (!all.arms[0].converged || !all.arms[1].converged)
        return pap_fail(err, PAP_EINPUT,
                        "the balancing weights did not converge. Look for a covariate with extreme "
                        "values, or use aipw");
    all.selected = json_array();
    json_object_set_new(fit->details, "selected", all.selected);
    all.common_slopes = PAP_NEW(&model->arena, double, matrix.count);
    fit->estimate = 0;
    if (add_arm(&all, 0, fit, err) != PAP_OK || add_arm(&all, 1, fit, err) != PAP_OK)
        return PAP_EINPUT;
    pap_balance_report(model, all.weights, fit);
    if (fmax(widest_gap(&model->arena, &all.arms[0]), widest_gap(&model->arena, &all.arms[1])) >
        TOLERABLE_GAP)
        pap_regression_warn(fit,
                            "Overlap is poor: no weights balance the covariates, so the estimate "
                            "rests on the linear model beyond an arm's own data.");
    pap_influence_report(model, all.weights, all.influence, 1, fit);
    if (pap_job_is_redrawn(model->job))
        pap_regression_guard(model, common_residuals(&all, &matrix), fit);
    return PAP_OK;
}

static pap_status estimate(const pap_job *job, pap_fit *fit, pap_error *err)
{
    return pap_regression_run(job, PAP_SAMPLE_BOTH_ARMS, balance, fit, err);
}

static pap_status resolve(const pap_plan *plan, const pap_hypothesis *hypothesis, const char *path,
                          pap_error *err)
{
    (void)plan;
    const json_t *learner = json_object_get(hypothesis->model->options, "learner");
    if (pap_json_is(learner, "type", "lasso") || pap_json_is(learner, "type", "none"))
        return PAP_OK;
    return pap_fail(err, PAP_EINPUT,
                    "%s.learner: residual balancing needs lasso, or none for the weights alone. "
                    "For %s, use the method aipw",
                    path, pap_json_text(learner, "type"));
}

static void promise(const pap_plan *plan, const pap_hypothesis *hypothesis, pap_promise *out)
{
    (void)plan, (void)hypothesis;
    pap_promise_assume(out, PAP_ASSUME_SPARSE_ARMS);
}

static const pap_option options[] = {
    {"learner", PAP_OPTION_LEARNER, "lasso, or none for the weights alone",
     .fallback = "\"lasso\""},
    PAP_ESTIMAND_OPTION,
    PAP_GUARD_OPTION,
    {"zeta", PAP_OPTION_NUMBER, "How much balance counts, against the weights' variance",
     .fallback = "0.5", .min = 0.01, .max = 0.99},
    {0}};

const pap_method pap_method_residual_balancing = {
    .name = "residual_balancing",
    .help = "Weights that balance many covariates, and a lasso for what they leave",
    .options = options,
    .version = 2,
    .fragility = PAP_FRAGILE_ALWAYS,
    .outputs = PAP_OUTPUTS(&pap_output_selected, &pap_output_balance),
    .resolve = resolve,
    .promise = promise,
    .estimate = estimate};
