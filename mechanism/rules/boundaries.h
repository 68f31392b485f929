/* Group sequential designs: a z that is looked at several times as information accrues. */
#ifndef PAP_BOUNDARIES_H
#define PAP_BOUNDARIES_H

#include <stdbool.h>
#include <stddef.h>

enum { PAP_MAX_LOOKS = 20 };

/* The least share of the information that a look may add. */
#define PAP_LEAST_INFORMATION 0.01

typedef enum { PAP_OBRIEN_FLEMING, PAP_POCOCK } pap_spending;

typedef struct {
    size_t looks;
    bool two_sided;                    /* it also stops at minus each bound */
    double information[PAP_MAX_LOOKS]; /* rising shares, up to 1 */
    double bounds[PAP_MAX_LOOKS];
} pap_boundaries;

/* Sets the bounds that spend `alpha` by Lan and DeMets's (1983) functions; half of it a side if the
 * design is two-sided. */
void pap_boundaries_spend(pap_boundaries *design, pap_spending spending, double alpha);

/* The chance of stopping at each look's upper bound, if z has this mean at full information. */
void pap_boundaries_crossing(const pap_boundaries *design, double drift, double *chances);

/* The mean of z at a look, from 0, under which an earlier stop at an upper bound, or a z above this
 * one there, has a chance of a half: the median-unbiased estimate by stagewise ordering. */
double pap_boundaries_median_z(const pap_boundaries *design, size_t look, double z);

#endif
