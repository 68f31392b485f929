/* A difference between two arms' risks, by the score method of Miettinen and Nurminen (1985).
 * Strata have Mantel and Haenszel's weights; one that lacks an arm adds nothing. */
#ifndef PAP_RISK_DIFFERENCE_H
#define PAP_RISK_DIFFERENCE_H

#include "estimators/classical/contingency.h"

typedef struct {
    size_t strata;
    struct pap_two_risks *risks;
    double estimate; /* arm 1's risk of outcome 1, less arm 0's; NaN if no stratum has both arms */
} pap_risk_difference;

/* The data have two arms and two outcomes, though an outcome may be unused. */
pap_risk_difference pap_risk_difference_of(pap_arena *arena, const pap_classified *data);

/* The estimate's standard error if the true difference is `null`, which is from −1 to 1. */
double pap_risk_difference_error(const pap_risk_difference *difference, double null);

/* The differences from which the estimate is at most `critical` of their own errors. */
void pap_risk_difference_interval(const pap_risk_difference *difference, double critical,
                                  double interval[2]);

#endif
