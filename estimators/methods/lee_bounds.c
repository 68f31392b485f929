/* Lee's (2009) bounds on the effect among units that would be observed in either arm, with the
 * interval of Imbens and Manski (2004). */
#include <gsl/gsl_sort.h>
#include <stdlib.h>

#include "estimators/numeric/student.h"
#include "estimators/regression/regression.h"

/* An arm's rows, observed or not, each weighted by its block's size over the arm's share of it. */
typedef struct {
    uint32_t *rows;
    double *weights; /* they sum to 1 */
    size_t n;
    double observed, mean;
} arm_rows;

typedef struct {
    double value, se;
} bound;

static bool in_contrast(const pap_view *view, size_t row)
{
    return !isnan(view->d[row]) && (!view->inside || view->inside[row]);
}

static arm_rows take_arm(pap_regression *model, int arm)
{
    const pap_layout *layout = model->layout;
    const pap_view *view = &model->view;
    arm_rows own = {.rows = PAP_NEW(&model->arena, uint32_t, layout->rows),
                    .weights = PAP_NEW(&model->arena, double, layout->rows)};
    double *sizes = PAP_NEW(&model->arena, double, 2 * layout->blocks), total = 0;
    for (size_t row = 0; row < layout->rows; row++)
        if (in_contrast(view, row))
            sizes[2 * layout->block[row] + (view->d[row] == arm)]++;
    for (uint32_t row = 0; row < layout->rows; row++) {
        const double *size = sizes + 2 * layout->block[row];
        if (!in_contrast(view, row) || view->d[row] != arm || size[0] == 0)
            continue;
        own.rows[own.n] = row;
        own.weights[own.n] = (size[0] + size[1]) / size[1];
        if (model->weights)
            own.weights[own.n] *= model->weights[row];
        total += own.weights[own.n++];
    }
    for (size_t i = 0; i < own.n; i++) {
        own.weights[i] /= total;
        if (!isnan(view->y[own.rows[i]])) {
            own.observed += own.weights[i];
            own.mean += own.weights[i] * view->y[own.rows[i]];
        }
    }
    own.mean /= own.observed;
    return own;
}

/* The value of `sign` times the outcome below which the arm has the weight `kept`. */
static double cut_point(pap_regression *model, const arm_rows *arm, double sign, double kept)
{
    double *values = PAP_NEW(&model->arena, double, arm->n);
    double *weights = PAP_NEW(&model->arena, double, arm->n);
    size_t count = 0, at = 0;
    for (size_t i = 0; i < arm->n; i++)
        if (!isnan(model->view.y[arm->rows[i]])) {
            values[count] = sign * model->view.y[arm->rows[i]];
            weights[count++] = arm->weights[i];
        }
    gsl_sort2(values, 1, weights, 1, count);
    while (at + 1 < count && (kept -= weights[at]) > 1e-12)
        at++;
    return values[at];
}

/* The mean of the lowest outcomes of `trimmed` (the highest if `sign` is -1), less that of `other`.
 * With c the cut point, the trimmed mean is c + E[min(y - c, 0); observed] / P(other is observed).
 * That is flat in c, so the scores need no term for the quantile. */
static bound trim(pap_regression *model, const arm_rows *trimmed, const arm_rows *other,
                  double sign)
{
    const pap_layout *layout = model->layout;
    const double *y = model->view.y, kept = other->observed;
    const double cut = cut_point(model, trimmed, sign, kept);
    double shortfall = 0, *scores = pap_regression_scores(model, NULL);
    for (size_t i = 0; i < trimmed->n; i++) /* fmin gives 0 for a missing outcome */
        shortfall += trimmed->weights[i] * fmin(sign * y[trimmed->rows[i]] - cut, 0) / kept;
    for (size_t i = 0; i < trimmed->n; i++)
        scores[layout->cluster[trimmed->rows[i]]] +=
            trimmed->weights[i] * (fmin(sign * y[trimmed->rows[i]] - cut, 0) / kept - shortfall);
    for (size_t i = 0; i < other->n; i++) {
        const double value = y[other->rows[i]];
        const double seen = isnan(value) ? 0 : (shortfall + sign * (value - other->mean)) / kept;
        scores[layout->cluster[other->rows[i]]] -= other->weights[i] * (seen - shortfall);
    }
    const size_t clusters = model->arm_clusters[0] + model->arm_clusters[1];
    return (bound){sign * (cut + shortfall) - other->mean,
                   sqrt(pap_sandwich_of_scores(layout, scores, clusters).variance)};
}

/* The multiple of each bound's error at which the interval covers the effect 95% of the time. */
static double imbens_manski(bound low, bound high, double df)
{
    const double se = fmax(low.se, high.se), width = se > 0 ? (high.value - low.value) / se : 0;
    double under = pap_student_critical(0.05, df), over = pap_student_critical(0.025, df);
    for (int step = 0; step < 50; step++) {
        const double middle = (under + over) / 2;
        if (pap_student_tail(middle, df) + pap_student_tail(middle + width, df) > 0.05)
            under = middle;
        else
            over = middle;
    }
    return over;
}

static void report(const pap_regression *model, bound low, bound high, pap_fit *fit)
{
    const double bounds[] = {low.value, high.value}, errors[] = {low.se, high.se};
    json_object_set_new(fit->details, "bounds", pap_json_numbers(bounds, 2));
    if (model->arm_clusters[0] < 2 || model->arm_clusters[1] < 2)
        return;
    const double clusters = (double)(model->arm_clusters[0] + model->arm_clusters[1]);
    const double critical = imbens_manski(low, high, clusters - 2);
    json_object_set_new(fit->details, "bounds_se", pap_json_numbers(errors, 2));
    fit->ci[0] = low.value - critical * low.se;
    fit->ci[1] = high.value + critical * high.se;
}

static pap_status bound_effect(pap_regression *model, pap_fit *fit, pap_error *err)
{
    const arm_rows arms[] = {take_arm(model, 0), take_arm(model, 1)};
    if (!(arms[0].observed > 0 && arms[1].observed > 0))
        return pap_fail(err, PAP_EINPUT,
                        "among the blocks with both arms, an arm has no outcome, so the effect has "
                        "no bounds. Check design.block and the subgroup");
    const int more = arms[1].observed >= arms[0].observed;
    bound ends[2];
    for (int end = 0; end < 2; end++) {
        ends[end] = trim(model, &arms[more], &arms[!more], end == more ? -1 : 1);
        ends[end].value *= more ? 1 : -1;
    }
    fit->estimate = arms[1].mean - arms[0].mean;
    report(model, ends[0], ends[1], fit);
    json_object_set_new(
        fit->details, "observed",
        json_pack("{sf sf}", "treated", arms[1].observed, "control", arms[0].observed));
    json_object_set_new(fit->details, "trimmed",
                        json_real(1 - arms[!more].observed / arms[more].observed));
    return PAP_OK;
}

static pap_status estimate(const pap_job *job, pap_fit *fit, pap_error *err)
{
    return pap_regression_run(job, PAP_SAMPLE_CONTRAST, bound_effect, fit, err);
}

static void promise(const pap_plan *plan, const pap_hypothesis *hypothesis, pap_promise *out)
{
    (void)plan;
    (void)hypothesis;
    pap_promise_assume(out, PAP_ASSUME_MONOTONE_ATTRITION);
}

static const pap_option options[] = {{0}};

const pap_method pap_method_lee_bounds = {
    .name = "lee_bounds",
    .help = "Lee's bounds on the effect when some outcomes are missing",
    .options = options,
    .version = 1,
    .outputs = PAP_OUTPUTS(&pap_output_bounds),
    .ignores_covariates = true,
    .allows_for_attrition = true,
    .promise = promise,
    .estimate = estimate};
