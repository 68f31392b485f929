/* The likelihood of a screened literature. Before screening, (estimate - mean) / sqrt(se^2 + sd^2)
 * is normal or Student's t. Thread-safe. */
#ifndef PAP_LIKELIHOOD_H
#define PAP_LIKELIHOOD_H

#include "mechanism/selection/screen.h"

/* The parameters, which are unconstrained: the mean, a signed sd, a signed 1 / sqrt(df), then each
 * cell's log probability. So no spread and normal tails are both ordinary points. */
enum {
    PAP_AT_MEAN,
    PAP_AT_SD,
    PAP_AT_TAILS,
    PAP_AT_CELLS,
    PAP_MAX_PARAMETERS = PAP_AT_CELLS + PAP_SCREEN_MAX_CUTOFFS + 1
};

typedef struct {
    size_t count;
    const double *estimates, *se;
    const size_t *cells; /* each study's */
    pap_screen_line line;

    /* The parameters that vary, and the values of the others. An empty cell's is minus infinity. */
    size_t free[PAP_MAX_PARAMETERS], free_count;
    double fixed[PAP_MAX_PARAMETERS];
} pap_selection_likelihood;

/* All parameters, from the free ones. */
void pap_likelihood_expand(const pap_selection_likelihood *model, const double *free, double *all);

/* The log likelihood at the free parameters, with its gradient; not finite where it cannot be
 * worked out. `scores`, unless NULL, gets each study's gradient in a row of `free_count`. */
double pap_likelihood_at(const pap_selection_likelihood *model, const double *free,
                         double *gradient, double *scores);

#endif
