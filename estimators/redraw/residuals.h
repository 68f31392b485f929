/* What the guard keeps of a comparison: each cluster's arm and total residual. */
#ifndef PAP_REDRAW_RESIDUALS_H
#define PAP_REDRAW_RESIDUALS_H

#include "estimators/redraw/engine.h"
#include "estimators/redraw/guard.h"

/* An outcome that is built from the treatment, and moves the residuals as it moves. */
typedef struct {
    const char *outcome;
    const double *factors; /* by how much, for each row of the layout; NULL for 1 */
} pap_follower;

struct pap_guard {
    pap_guard_data data; /* its rows and residuals are kept only if it rebuilds, or is a part */
    pap_guard_test test;
    const pap_follower *followers;
    size_t rebuilds;     /* how many there are */
    unsigned char *arms; /* a pap_cluster_arm for each cluster */
    double *totals;
    double side;    /* 1 or -1: the direction in which draws are counted */
    double t, tail; /* the statistic on that side, and the chance beyond it under Student's t */
    pap_tally tally;
    bool settled;
    double p;              /* from its draws, if they show the nominal p to be too small; else 0 */
    double own_p, least_p; /* from its draws whatever they show; and that less Monte Carlo error */
    double excess;         /* that over the nominal p */
    pap_arena arena, inputs;
};

/* As pap_guard_new, with followers that outlive the guard. */
pap_guard *pap_guard_following(const pap_guard_data *data, const pap_guard_test *test,
                               const pap_follower *followers, size_t count);

/* Sets each cluster's total of the weighted `residuals`, less their block's mean. `means` has room
 * for two values a block. */
void pap_guard_totals(const pap_guard_data *data, const double *residuals, double *means,
                      double *totals);

#endif
