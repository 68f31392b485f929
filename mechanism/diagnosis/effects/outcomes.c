#include "mechanism/diagnosis/effects/outcomes.h"

#include <gsl/gsl_cdf.h>
#include <string.h>

#include "estimators/regression/vector.h"

static const double POISSON_THETA = 1e8;

static bool are_zero_or_one(const double *y, size_t rows)
{
    size_t i = 0;
    while (i < rows && (y[i] == 0 || y[i] == 1))
        i++;
    return i == rows;
}

static pap_response response_of(pap_outcome_law law)
{
    return law == PAP_LAW_LOGIT     ? PAP_LOGIT
           : law == PAP_LAW_PROBIT  ? PAP_PROBIT
           : law == PAP_LAW_ORDERED ? PAP_ORDERED
                                    : PAP_NEGBIN;
}

static double *repeated(pap_arena *arena, double value, size_t rows)
{
    double *values = PAP_NEW(arena, double, rows);
    for (size_t i = 0; i < rows; i++)
        values[i] = value;
    return values;
}

pap_untreated pap_untreated_fit(pap_arena *arena, pap_outcome_law law, const pap_glm *controls)
{
    const size_t rows = controls->rows, first = law != PAP_LAW_ORDERED;
    pap_untreated base = {law, rows, .y = controls->y};
    if (law == PAP_LAW_SHIFT || law == PAP_LAW_RISK) {
        base.predictor = repeated(arena, pap_vectors()->sum(base.y, rows) / (double)rows, rows);
        return base;
    }
    const double **x = PAP_NEW(arena, const double *, controls->count + 1);
    x[0] = repeated(arena, 1, rows);
    for (size_t j = 0; j < controls->count; j++)
        x[first + j] = controls->x[j];
    pap_glm model = *controls;
    model.response = response_of(law);
    model.x = x;
    model.count += first;
    pap_glm_fit fit = pap_glm_maximise(arena, &model);
    if (fit.maximum.state != PAP_CONVERGED) {
        model.count = first;
        fit = pap_glm_maximise(arena, &model);
    }
    if (fit.maximum.state != PAP_CONVERGED)
        return base;
    double *predictor = PAP_NEW(arena, double, rows);
    pap_glm_predict(&model, fit.maximum.parameters, 0, rows, predictor);
    base.predictor = predictor;
    base.cuts = fit.maximum.parameters + model.count;
    base.cut_count = fit.ancillary;
    base.theta = law == PAP_LAW_LOG && fit.ancillary ? exp(base.cuts[0]) : POISSON_THETA;
    return base;
}

static double mean_at(pap_outcome_law law, double predictor)
{
    double slope;
    return law == PAP_LAW_SHIFT || law == PAP_LAW_RISK
               ? predictor
               : pap_response_mean(response_of(law), predictor, &slope);
}

double pap_untreated_mean(const pap_untreated *base, double shift)
{
    double sum = 0;
    for (size_t i = 0; i < base->rows; i++)
        sum += base->predictor ? mean_at(base->law, base->predictor[i] + shift) : base->y[i];
    return sum / (double)base->rows;
}

static double treat_binary(const pap_untreated *base, size_t row, double shift, double uniform)
{
    const double before = fmin(mean_at(base->law, base->predictor[row]), 1);
    const double rank = base->y[row] != 0 ? before * uniform : before + (1 - before) * uniform;
    return rank < mean_at(base->law, base->predictor[row] + shift);
}

static double treat_ordered(const pap_untreated *base, size_t row, double shift, double uniform)
{
    const size_t code = (size_t)base->y[row];
    const double predictor = base->predictor[row];
    const double low = code ? mean_at(PAP_LAW_LOGIT, base->cuts[code - 1] - predictor) : 0;
    const double high =
        code < base->cut_count ? mean_at(PAP_LAW_LOGIT, base->cuts[code] - predictor) : 1;
    const double rank = low + (high - low) * uniform,
                 latent = predictor + shift + log(rank / (1 - rank));
    size_t passed = 0;
    while (passed < base->cut_count && base->cuts[passed] < latent)
        passed++;
    return (double)passed;
}

/* A quantile of the count with this mean and a variance of mean + mean² / size. A negative size
 * gives the binomial of so many tries. */
static double count_quantile(double mean, double size, double uniform)
{
    enum { NEARLY_NORMAL = 200 };
    const double variance = mean + mean * mean / size;
    double chance = exp(-size * log1p(mean / size)), count = 0;
    if (variance > NEARLY_NORMAL || chance < 1e-200)
        return fmax(round(mean + sqrt(variance) * gsl_cdf_ugaussian_Pinv(uniform)), 0);
    for (double below = chance; below < uniform && chance > 0; below += chance) {
        chance *= (size + count) / (count + 1) * mean / (size + mean);
        count++;
    }
    return count;
}

/* A lower rate keeps each event by chance. A higher one adds events at the row's own rate, of which
 * its count is evidence. Either way a negative binomial keeps its θ. */
static double treat_count(const pap_untreated *base, size_t row, double shift, double uniform)
{
    const double y = base->y[row], ratio = exp(shift);
    if (y != floor(y))
        return y * ratio;
    if (shift < 0)
        return y > 0 ? fmin(count_quantile(y * ratio, -y, uniform), y) : 0;
    const double size = base->theta + y,
                 rate = size / (base->theta / exp(base->predictor[row]) + 1);
    return y + count_quantile((ratio - 1) * rate, size, uniform);
}

double *pap_treat_outcomes(pap_arena *arena, const pap_untreated *base, const double *shifts,
                           pap_random *random)
{
    double *y = memcpy(PAP_NEW(arena, double, base->rows), base->y, base->rows * sizeof *y);
    const bool binary = are_zero_or_one(y, base->rows);
    for (size_t row = 0; base->predictor && row < base->rows; row++) {
        const double uniform = pap_random_uniform(random), shift = shifts[row];
        if (shift != 0)
            y[row] = base->law == PAP_LAW_SHIFT     ? y[row] + shift
                     : base->law == PAP_LAW_ORDERED ? treat_ordered(base, row, shift, uniform)
                     : binary                       ? treat_binary(base, row, shift, uniform)
                                                    : treat_count(base, row, shift, uniform);
    }
    return y;
}
