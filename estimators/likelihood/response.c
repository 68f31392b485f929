#include "estimators/likelihood/response.h"

#include <assert.h>
#include <gsl/gsl_sf_erf.h>
#include <math.h>
#include <stdbool.h>

#include "base/elementary.h"

static double logistic(double x)
{
    return 1 / (1 + pap_exp(-x));
}

static double normal_density(double z)
{
    return pap_exp(-z * z / 2) / sqrt(2 * M_PI);
}

static double normal_below(double z)
{
    return pap_erfc(-z * M_SQRT1_2) / 2;
}

double pap_response_mean(pap_response response, double predictor, double *slope)
{
    assert(response != PAP_ORDERED);
    if (response == PAP_PROBIT) {
        *slope = normal_density(predictor);
        return normal_below(predictor);
    }
    const double mean = response == PAP_LOGIT ? logistic(predictor) : pap_exp(predictor);
    *slope = response == PAP_LOGIT ? mean * (1 - mean) : mean;
    return mean;
}

/* Written in the odds of the less likely outcome, so that nothing cancels far out in a tail. The
 * log likelihood is what it returns, plus the log of the likelier outcome's chance. */
static inline double logit_parts(double y, double predictor, double *score, double *curvature,
                                 double *likelier)
{
    const double odds = pap_exp(-fabs(predictor)), surprise = y - (0.5 + copysign(0.5, predictor));
    *likelier = 1 / (1 + odds);
    *score = surprise + copysign(odds * *likelier, predictor);
    *curvature = odds * *likelier * *likelier;
    return surprise * predictor;
}

static double logit_row(double y, double predictor, double *score, double *curvature)
{
    double likelier;
    const double part = logit_parts(y, predictor, score, curvature, &likelier);
    return part + pap_log(likelier);
}

/* Each of those chances is at least a half, so one logarithm serves the product of many. */
static double unweighted_logit(const pap_response_rows *rows)
{
    enum { FACTORS = 512 };
    double sum = 0;
    for (size_t first = 0; first < rows->count; first += FACTORS) {
        double product = 1, likelier;
        for (size_t i = first; i < first + FACTORS && i < rows->count; i++) {
            sum += logit_parts(rows->y[i], rows->predictor[i], &rows->score[i], &rows->curvature[i],
                               &likelier);
            product *= likelier;
        }
        sum += pap_log(product);
    }
    return sum;
}

static double probit_row(double y, double predictor, double *score, double *curvature)
{
    const double sign = 2 * y - 1, z = sign * predictor, chance = normal_below(z);
    const bool remote = z < -20; /* far into the tail, where the chance loses its digits */
    const double mills = remote ? gsl_sf_hazard(-z) : normal_density(z) / chance;
    *score = sign * mills;
    *curvature = mills * (mills + z);
    return remote ? gsl_sf_log_erfc(-z * M_SQRT1_2) - M_LN2 : pap_log(chance);
}

static double poisson_row(double y, double predictor, double *score, double *curvature)
{
    const double mean = pap_exp(predictor);
    *score = y - mean;
    *curvature = mean;
    return y * predictor - mean;
}

double pap_response_evaluate(pap_response response, const pap_response_rows *rows)
{
    assert(response <= PAP_POISSON);
    if (response == PAP_LOGIT && !rows->weight)
        return unweighted_logit(rows);
    double sum = 0;
    for (size_t i = 0; i < rows->count; i++) {
        const double y = rows->y[i], predictor = rows->predictor[i];
        const double weight = rows->weight ? rows->weight[i] : 1;
        double score, curvature;
        sum += weight * (response == PAP_LOGIT    ? logit_row(y, predictor, &score, &curvature)
                         : response == PAP_PROBIT ? probit_row(y, predictor, &score, &curvature)
                                                  : poisson_row(y, predictor, &score, &curvature));
        rows->score[i] = weight * score;
        rows->curvature[i] = weight * curvature;
    }
    return sum;
}

/* A function of θ with its first two derivatives. */
typedef struct {
    double value, first, second;
} curve;

/* What Stirling's formula leaves of log Γ(x), to 1e-15 from x = 20 on. */
static curve stirling_rest(double x)
{
    const double r = 1 / x, s = r * r;
    return (curve){r * (1.0 / 12 - s * (1.0 / 360 - s * (1.0 / 1260 - s / 1680))),
                   -s * (1.0 / 12 - s * (1.0 / 120 - s * (1.0 / 252 - s / 240))),
                   r * s * (1.0 / 6 - s * (1.0 / 30 - s * (1.0 / 42 - s / 30)))};
}

/* log Γ(θ + y) − log Γ(θ). Subtracting the two would lose every digit of the derivatives as θ
 * grows, which it does whenever counts are nearly Poisson. */
static curve log_rising_factorial(double theta, double y)
{
    enum { LARGE = 20 };
    curve out = {0};
    double product = 1;
    if (y < LARGE && y == floor(y)) {
        for (int j = 0; j < (int)y; j++) {
            const double inverse = 1 / (theta + j);
            product *= theta + j;
            out.first += inverse;
            out.second -= inverse * inverse;
        }
        out.value = pap_log(product);
        return out;
    }
    const int shift = theta < LARGE ? LARGE - (int)theta : 0;
    for (int j = 0; j < shift; j++) {
        const double low = 1 / (theta + j), high = 1 / (theta + j + y);
        product *= (theta + j) * high;
        out.first += low - high;
        out.second -= low * low - high * high;
    }
    const double x = theta + shift, growth = pap_log1p(y / x), gap = y / (x * (x + y));
    const curve above = stirling_rest(x + y), below = stirling_rest(x);
    out.value = pap_log(product) + (x - 0.5) * growth + y * (pap_log(x + y) - 1) + above.value -
                below.value;
    out.first += growth + gap / 2 + (above.first - below.first);
    out.second += -gap * (1 + (1 / x + 1 / (x + y)) / 2) + (above.second - below.second);
    return out;
}

pap_ancillary_row pap_negbin_row(double y, double predictor, double theta)
{
    const double mean = pap_exp(predictor), total = theta + mean, growth = pap_log1p(mean / theta);
    const double miss = (y - mean) / total, share = mean / total;
    const curve rising = log_rising_factorial(theta, y);
    const double first = rising.first - growth - miss;
    const double second = rising.second + share / theta + miss / total;
    return (pap_ancillary_row){.value =
                                   rising.value + y * (predictor - pap_log(total)) - theta * growth,
                               .score = theta * miss,
                               .curvature = theta * share * (1 + miss),
                               .count = 1,
                               .scores = {theta * first},
                               .with_predictor = {-theta * share * miss},
                               .among = {{-theta * (first + theta * second)}}};
}

/* With a and b the cuts below and above, less the predictor, the chance F(b) − F(a) is
 * F(b) F(−a) (1 − e^(a − b)): two logits, and a factor that the predictor does not move. */
pap_ancillary_row pap_ordered_row(size_t y, double predictor, const double *cuts, size_t cut_count)
{
    pap_ancillary_row row = {.first = y ? y - 1 : 0};
    for (size_t cut = row.first; cut <= y && cut < cut_count; cut++, row.count++) {
        double score, curvature;
        row.value += logit_row(cut < y, predictor - cuts[cut], &score, &curvature);
        row.score += score;
        row.curvature += curvature;
        row.scores[row.count] = -score;
        row.with_predictor[row.count] = -curvature;
        row.among[row.count][row.count] = curvature;
    }
    if (row.count == 2) {
        const double pull = 1 / pap_expm1(cuts[y] - cuts[y - 1]), stiffness = pull * (1 + pull);
        row.value -= pap_log1p(pull);
        row.scores[0] -= pull;
        row.scores[1] += pull;
        row.among[0][0] += stiffness;
        row.among[1][1] += stiffness;
        row.among[1][0] = row.among[0][1] = -stiffness;
    }
    return row;
}
