#include "mechanism/selection/thresholds.h"

#include <gsl/gsl_randist.h>
#include <math.h>

#include "estimators/numeric/search.h"
#include "mechanism/selection/bounded.h"

double pap_threshold_estimate(pap_threshold rule, double t)
{
    if (fabs(t) <= rule.cut)
        return rule.slope * t;
    return rule.soft ? t - copysign(rule.cut, t) : t;
}

/* The mean of (Z - offset)^2 over Z > x, times its probability. */
static double beyond(double x, double offset)
{
    return (1 + offset * offset) * erfc(x * M_SQRT1_2) / 2 +
           (x - 2 * offset) * gsl_ran_ugaussian_pdf(x);
}

/* The three stretches of t are added, never subtracted from 1, so a tiny risk keeps its digits. */
double pap_threshold_risk(pap_threshold rule, double b)
{
    b = fabs(b);
    const double low = -rule.cut - b, high = rule.cut - b, offset = rule.soft ? rule.cut : 0;
    const double at_low = gsl_ran_ugaussian_pdf(low), at_high = gsl_ran_ugaussian_pdf(high);
    const double within = (erfc(-high * M_SQRT1_2) - erfc(-low * M_SQRT1_2)) / 2;
    const double slope = rule.slope, miss = (slope - 1) * b;
    return beyond(high, offset) + beyond(-low, offset) +
           slope * slope * (within + low * at_low - high * at_high) +
           2 * slope * miss * (at_low - at_high) + miss * miss * within;
}

typedef struct {
    pap_threshold rule;
    double noise, most_risk;
} trial;

static double negated_ratio(double b, void *context)
{
    const trial *at = context;
    return -(at->noise + pap_threshold_risk(at->rule, b)) / (at->noise + pap_bounded_risk(b));
}

static double negated_risk(double b, void *context)
{
    return -pap_threshold_risk(((const trial *)context)->rule, b);
}

/* The highest peak over biases. Eight deviations past the cut the risk is at its limit, and the
 * oracle's only rises. */
static double worst(double (*negated)(double, void *), trial at)
{
    const double step = 0.25;
    double before = INFINITY, here = negated(0, &at), least = here;
    for (int i = 0; i * step < at.rule.cut + 8; i++) {
        const double b = i * step, after = negated(b + step, &at);
        if (here < before && here <= after) {
            const gsl_function function = {negated, &at};
            const double peak = pap_search_least(function, fmax(0, b - step), b + step, 1e-4);
            least = fmin(least, negated(peak, &at));
        }
        least = fmin(least, after);
        before = here;
        here = after;
    }
    return -least;
}

double pap_threshold_regret(pap_threshold rule, double noise)
{
    return worst(negated_ratio, (trial){rule, .noise = noise}) - 1;
}

double pap_threshold_max_risk(pap_threshold rule)
{
    return worst(negated_risk, (trial){.rule = rule});
}

static double regret_at(double cut, void *context)
{
    const trial *at = context;
    return pap_threshold_regret((pap_threshold){at->rule.soft, cut, 0}, at->noise);
}

static double excess_risk(double cut, void *context)
{
    const trial *at = context;
    return pap_threshold_max_risk((pap_threshold){at->rule.soft, cut, 0}) - at->most_risk;
}

pap_threshold pap_threshold_best(bool soft, double noise, double most_risk)
{
    trial at = {{.soft = soft}, noise, most_risk};
    double cut = pap_search_least((gsl_function){regret_at, &at}, 0, 8, 1e-6);
    if (excess_risk(cut, &at) > 0)
        cut = pap_search_root((gsl_function){excess_risk, &at}, 0, cut, 1e-9);
    return (pap_threshold){soft, cut, 0};
}
