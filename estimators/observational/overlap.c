#include "estimators/observational/overlap.h"

#include "estimators/regression/vector.h"

/* Arms whose mean propensities are further apart than this have no overlap to speak of. */
static const double WIDEST_GAP = 0.95;

/* A covariate is unbalanced past this many standard deviations, and this many standard errors. */
static const double TOLERABLE_GAP = 0.25, CHANCE_ERRORS = 4;

typedef struct {
    double least, most, sum, count;
} range;

static const range NO_RANGE = {.least = INFINITY, .most = -INFINITY};

static void extend(range *own, double value)
{
    own->least = value < own->least ? value : own->least;
    own->most = value > own->most ? value : own->most;
    own->sum += value;
    own->count++;
}

static bool levels_are_pure(pap_regression *model, const pap_feature *feature, const double *arm)
{
    enum { CONTROL = 1, TREATED = 2, BOTH = 3 };
    unsigned char *arms = PAP_NEW(&model->arena, unsigned char, feature->levels), seen = 0;
    for (size_t i = 0; i < model->sample.count; i++) {
        const uint32_t row = model->sample.rows[i];
        const unsigned char own = arm[row] != 0 ? TREATED : CONTROL;
        seen |= own;
        if ((arms[pap_feature_level(feature, row)] |= own) == BOTH)
            return false;
    }
    return seen == BOTH;
}

static bool values_are_apart(const pap_regression *model, const pap_feature *feature,
                             const double *arm)
{
    range arms[2] = {NO_RANGE, NO_RANGE};
    for (size_t i = 0; i < model->sample.count; i++) {
        const uint32_t row = model->sample.rows[i];
        extend(&arms[arm[row] != 0], pap_feature_value(feature, row));
        if (arms[0].most >= arms[1].least && arms[1].most >= arms[0].least)
            return false;
    }
    return arms[0].count > 0 && arms[1].count > 0;
}

pap_status pap_overlap_check_columns(pap_regression *model, const double *arm, const char *name,
                                     pap_error *err)
{
    const pap_features *features = model->view.features;
    for (const pap_feature *feature = features->items; feature < features->items + features->count;
         feature++)
        if (feature->kind == PAP_FEATURE_CATEGORY ? levels_are_pure(model, feature, arm)
                                                  : values_are_apart(model, feature, arm))
            return pap_fail(err, PAP_EINPUT,
                            "%sthe covariate \"%s\"%s determines \"%s\": it separates the arms, so "
                            "they have no overlap. Remove it if it is not a confounder; if it is, "
                            "these data cannot give the effect",
                            feature->kind == PAP_FEATURE_MISSING ? "whether " : "", feature->name,
                            feature->kind == PAP_FEATURE_MISSING ? " is missing" : "", name);
    return PAP_OK;
}

pap_status pap_overlap_report(const pap_regression *model, const double *propensity, pap_fit *fit,
                              pap_error *err)
{
    range arms[2] = {NO_RANGE, NO_RANGE};
    for (size_t i = 0; i < model->sample.count; i++) {
        const uint32_t row = model->sample.rows[i];
        extend(&arms[model->view.d[row] != 0], propensity[row]);
    }
    const double treated = arms[1].sum / arms[1].count, control = arms[0].sum / arms[0].count;
    if (arms[0].most < arms[1].least || treated - control > WIDEST_GAP)
        return pap_fail(err, PAP_EINPUT,
                        "the arms of \"%s\" have no overlap: the covariates all but determine it, "
                        "with a mean propensity of %.2f for the treated and %.2f for the rest. "
                        "Remove those that are not confounders, or limit the hypothesis by "
                        "\"where\" to units that could be in either arm",
                        model->exposure_name, treated, control);
    json_object_set_new(fit->details, "overlap",
                        json_pack("{s[ff] s[ff]}", "treated", arms[1].least, arms[1].most,
                                  "control", arms[0].least, arms[0].most));
    return PAP_OK;
}

/* Weights that sum to 1 within one arm, and are 0 in the other. Equal if `weights` is NULL. */
static double *shares_in(pap_regression *model, int arm, const double *weights)
{
    const size_t n = model->sample.count;
    double *shares = PAP_NEW(&model->arena, double, n);
    for (size_t i = 0; i < n; i++)
        shares[i] = model->view.d[model->sample.rows[i]] != arm ? 0 : weights ? weights[i] : 1;
    pap_vectors()->shift_scale(shares, 0, 1 / pap_vectors()->sum(shares, n), n);
    return shares;
}

/* Differences are in units of the root of the mean of the arms' unweighted variances. */
void pap_balance_report(pap_regression *model, const double *weights, pap_fit *fit)
{
    const pap_vector_ops *ops = pap_vectors();
    const pap_features *features = model->view.features;
    const size_t n = model->sample.count;
    const double *plain[] = {shares_in(model, 0, NULL), shares_in(model, 1, NULL)};
    const double *weighted[] = {shares_in(model, 0, weights), shares_in(model, 1, weights)};
    const double sizes[] = {1 / ops->dot(plain[0], plain[0], n),
                            1 / ops->dot(plain[1], plain[1], n)};
    double *x = PAP_NEW(&model->arena, double, n);
    json_t *balance = json_array();
    double widest = 0;
    for (const pap_term *term = features->terms; term < features->terms + features->term_count;
         term++) {
        pap_term_gather(term, model->sample.rows, n, x, 1);
        ops->shift_scale(x, x[0], 1, n);
        double means[2], variance = 0;
        for (int arm = 0; arm < 2; arm++) {
            means[arm] = ops->dot(x, plain[arm], n);
            variance +=
                (sizes[arm] * ops->dot_squares(x, plain[arm], n) - means[arm] * means[arm]) / 2;
        }
        if (!(variance > 0))
            continue;
        const double after = ops->dot(x, weighted[1], n) - ops->dot(x, weighted[0], n);
        widest = fmax(widest, fabs(after) / sqrt(variance));
        json_array_append_new(
            balance, json_pack("{so so so}", "covariate",
                               pap_json_string(pap_term_name(&model->arena, term)), "before",
                               pap_json_number((means[1] - means[0]) / sqrt(variance)), "after",
                               pap_json_number(after / sqrt(variance))));
    }
    const double squares[] = {ops->dot(weighted[0], weighted[0], n),
                              ops->dot(weighted[1], weighted[1], n)};
    if (widest > fmax(TOLERABLE_GAP, CHANCE_ERRORS * sqrt(squares[0] + squares[1])))
        pap_regression_warn(
            fit, "The weights leave the arms unlike, beyond chance: overlap is poor or the "
                 "propensity is wrong, and the estimate rests on the outcome model.");
    json_object_set_new(fit->details, "balance", balance);
    json_object_set_new(fit->details, "effective_n",
                        json_pack("{so so}", "treated", pap_json_number(1 / squares[1]), "control",
                                  pap_json_number(1 / squares[0])));
}
