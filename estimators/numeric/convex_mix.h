/* The convex mix of a few predictions that misses least. */
#ifndef PAP_CONVEX_MIX_H
#define PAP_CONVEX_MIX_H

#include <stddef.h>

enum { PAP_MIX_MOST = 5 };

/* `products` is the Gram matrix of the predictions' misses, `count` by `count`. Sets weights that
 * are not negative and add up to 1. Of equally good mixes, it takes the one of the first members.
 */
void pap_convex_mix(const double *products, size_t count, double *weights);

#endif
