#include "mechanism/selection/truncated.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sf_erf.h>

#include "estimators/numeric/search.h"

/* Odds are held within e to this power, so that a root search never meets an infinity. */
static const double most_log_odds = 700;

/* log(Q(x) / phi(x)) for x >= 0, where Q is the upper tail. */
static double log_mills(double x)
{
    return x < 25 ? log(erfc(x * M_SQRT1_2) * M_SQRTPI * M_SQRT1_2) + x * x / 2
                  : -log(gsl_sf_hazard(x));
}

/* log P(low < mean + Z < high), less the log density at 0. Differences of squares are factored,
 * which keeps them exact when the mean is thousands of standard errors away. */
static double log_mass(double low, double high, double mean)
{
    const double width = high - low, middle = (low + high) / 2, from_mean = middle - mean;
    if (!(width > 0))
        return -INFINITY;
    if (isfinite(width) && width * fmax(1, fabs(from_mean)) < 1e-3)
        return log(width * (1 + width * width * (from_mean * from_mean - 1) / 24)) -
               middle * (middle / 2 - mean);
    if (high <= mean)
        return log_mass(-high, -low, -mean);
    if (low < mean)
        return log((erf((high - mean) * M_SQRT1_2) + erf((mean - low) * M_SQRT1_2)) * M_SQRTPI *
                   M_SQRT1_2) +
               mean * mean / 2;
    const double at_low = log_mills(low - mean), tail = at_low - low * (low / 2 - mean);
    if (isinf(high))
        return tail;
    return tail + log(-expm1(log_mills(high - mean) - at_low - width * from_mean));
}

static double log_add(double a, double b)
{
    const double larger = fmax(a, b), smaller = fmin(a, b);
    return isinf(smaller) ? larger : larger + log1p(exp(smaller - larger));
}

/* The log odds that a value seen falls below the observed one. They fall as the mean rises. */
static double log_odds(const pap_stretch *stretches, size_t count, double mean)
{
    double below = -INFINITY, above = -INFINITY;
    for (const pap_stretch *at = stretches; at < stretches + count; at++) {
        below = log_add(below, at->log_weight + log_mass(at->low, fmin(at->high, 0), mean));
        above = log_add(above, at->log_weight + log_mass(fmax(at->low, 0), at->high, mean));
    }
    return fmax(-most_log_odds, fmin(most_log_odds, below - above));
}

typedef struct {
    const pap_stretch *stretches;
    size_t count;
    double reach, target;
} equation;

static double excess(double mean, void *context)
{
    const equation *problem = context;
    return log_odds(problem->stretches, problem->count, mean) - problem->target;
}

static double excess_within(double mean, void *context)
{
    const equation *problem = context;
    const pap_stretch near = {fmax(problem->stretches->low, mean - problem->reach),
                              fmin(problem->stretches->high, mean + problem->reach), 0};
    return log_odds(&near, 1, mean) - problem->target;
}

static double solve(equation problem, double below, double above)
{
    problem.target = log(below / above);
    if (isfinite(problem.reach))
        return pap_search_root((gsl_function){excess_within, &problem}, -problem.reach,
                               problem.reach, 1e-12);
    const double usual =
        below < above ? gsl_cdf_ugaussian_Qinv(below) : gsl_cdf_ugaussian_Pinv(above);
    return pap_search_falling((gsl_function){excess, &problem}, usual);
}

static pap_corrected invert(equation problem, double alpha)
{
    const double tail = alpha / 2;
    return (pap_corrected){solve(problem, 0.5, 0.5), solve(problem, 1 - tail, tail),
                           solve(problem, tail, 1 - tail)};
}

pap_corrected pap_truncated_invert(const pap_stretch *stretches, size_t count, double alpha)
{
    return invert((equation){stretches, count, .reach = INFINITY}, alpha);
}

pap_corrected pap_truncated_invert_within(double low, double high, double reach, double alpha)
{
    return invert((equation){&(pap_stretch){low, high, 0}, 1, .reach = reach}, alpha);
}

pap_corrected pap_uncorrected(double estimate, double se, double alpha)
{
    const double critical = gsl_cdf_ugaussian_Qinv(alpha / 2);
    return pap_corrected_in_units((pap_corrected){0, -critical, critical}, estimate, se);
}

pap_corrected pap_corrected_in_units(pap_corrected roots, double estimate, double se)
{
    return (pap_corrected){estimate + se * roots.median, estimate + se * roots.low,
                           estimate + se * roots.high};
}
