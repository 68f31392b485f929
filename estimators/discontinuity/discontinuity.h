/* Regression discontinuity, by Calonico, Cattaneo and Titiunik (2014): a local linear jump, with a
 * bias-corrected one for inference. */
#ifndef PAP_DISCONTINUITY_H
#define PAP_DISCONTINUITY_H

#include "base/json.h"
#include "estimators/discontinuity/side.h"

enum { PAP_LEFT, PAP_RIGHT, PAP_SIDES };

/* `all` has its rows in any order and no `x`. A row at the cutoff is on the right. */
void pap_sides_split(pap_arena *arena, const pap_side *all, double cutoff,
                     pap_side sides[PAP_SIDES]);

typedef struct {
    double main, bias; /* h and b */
} pap_bandwidths;

/* Those of least mean squared error; NaN if the rows are too few to say. Each side has a row. */
pap_bandwidths pap_bandwidths_optimal(const pap_side given[PAP_SIDES]);

typedef struct {
    const char *cause; /* if set, why there is none */
    double estimate, variance, corrected, corrected_variance;
    double first_stage; /* NaN in a sharp design */
    size_t within[PAP_SIDES];
} pap_jump;

pap_jump pap_jump_estimate(pap_arena *arena, const pap_side sides[PAP_SIDES],
                           pap_bandwidths bandwidths);

/* Binned means and the two lines, as a finding's "plot". */
json_t *pap_jump_plot(const pap_side sides[PAP_SIDES], double cutoff, double bandwidth,
                      const char *running, const char *outcome);

#endif
