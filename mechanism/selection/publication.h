/* The rule by which a literature was published, from its estimates and standard errors (Andrews
 * and Kasy). It assumes that true effects are independent of standard errors. Thread-safe. */
#ifndef PAP_PUBLICATION_H
#define PAP_PUBLICATION_H

#include <stdint.h>

#include "base/pool.h"
#include "mechanism/selection/screen.h"

typedef struct {
    size_t count;
    const double *estimates, *se; /* finite, and positive */
    const uint32_t *clusters;     /* each estimate's study, from 0; NULL if each is its own */
    size_t cluster_count;
    pap_screen screen; /* its probabilities are not read */
    bool student;      /* t tails, not normal ones */
    pap_pool *pool;    /* may be NULL */
} pap_literature;

/* The standard error is NaN for a value that is fixed, or at the edge of its range. */
typedef struct {
    double value, se;
} pap_fitted;

typedef struct {
    pap_fitted mean, sd; /* of true effects, before screening */
    pap_fitted df;       /* infinite for normal tails */

    /* The last cell that holds a study has probability 1, and an empty one has 0. */
    pap_screen screen;
    double probability_se[PAP_SCREEN_MAX_CUTOFFS + 1];
    size_t counts[PAP_SCREEN_MAX_CUTOFFS + 1];
    double log_likelihood;
} pap_publication;

/* Bad input: too few estimates or studies, or a likelihood with no peak. */
PAP_MUST_USE pap_status pap_publication_fit(const pap_literature *literature, pap_publication *out,
                                            pap_error *err);

#endif
