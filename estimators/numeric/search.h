/* Roots and minima of a function of one number. */
#ifndef PAP_SEARCH_H
#define PAP_SEARCH_H

#include <gsl/gsl_math.h>

/* The root between two points, at which the function is finite and has opposite signs. */
double pap_search_root(gsl_function function, double low, double high, double tolerance);

/* The root of a falling function, near `guess` or at any distance; infinite if it has none. */
double pap_search_falling(gsl_function function, double guess);

/* Where a function with one trough, which may be a corner or an end, is least. */
double pap_search_least(gsl_function function, double low, double high, double tolerance);

#endif
