#include "estimators/numeric/search.h"

#include <gsl/gsl_errno.h>
#include <gsl/gsl_roots.h>
#include <stdbool.h>

#include "base/memory.h"

double pap_search_root(gsl_function function, double low, double high, double tolerance)
{
    enum { MAX_STEPS = 200 };
    gsl_root_fsolver *solver = gsl_root_fsolver_alloc(gsl_root_fsolver_brent);
    if (!solver)
        pap_memory_exhausted();
    int status = gsl_root_fsolver_set(solver, &function, low, high);
    for (int step = 0; status == GSL_SUCCESS && step < MAX_STEPS; step++) {
        status = gsl_root_fsolver_iterate(solver);
        if (gsl_root_test_interval(gsl_root_fsolver_x_lower(solver),
                                   gsl_root_fsolver_x_upper(solver), tolerance,
                                   tolerance) == GSL_SUCCESS)
            break;
    }
    const double root = gsl_root_fsolver_root(solver);
    gsl_root_fsolver_free(solver);
    return root;
}

double pap_search_falling(gsl_function function, double guess)
{
    const double farthest = 1e150;
    const double at_guess = GSL_FN_EVAL(&function, guess);
    if (at_guess == 0)
        return guess;
    double step = at_guess > 0 ? 1 : -1;
    while (GSL_FN_EVAL(&function, guess + step) * step > 0) {
        guess += step;
        step *= 2;
        if (fabs(step) > farthest)
            return step * INFINITY;
    }
    return pap_search_root(function, fmin(guess, guess + step), fmax(guess, guess + step), 1e-11);
}

/* Golden section. GSL's minimisers need a point below both ends, which is not known here. */
double pap_search_least(gsl_function function, double low, double high, double tolerance)
{
    const double share = (3 - sqrt(5)) / 2;
    double best = low + share * (high - low), least = GSL_FN_EVAL(&function, best);
    while (high - low > tolerance) {
        const bool right = high - best > best - low;
        const double trial = best + share * ((right ? high : low) - best);
        const double value = GSL_FN_EVAL(&function, trial);
        if (value < least) {
            *(right ? &low : &high) = best;
            best = trial;
            least = value;
        } else
            *(right ? &high : &low) = trial;
    }
    return best;
}
