/* From an estimate to a finding. */
#ifndef PAP_FINDING_H
#define PAP_FINDING_H

#include "schema/result.h"

/* The hypothesis as this estimate is tested. Of the two one-sided tests of equivalence, that is the
 * one against the nearer margin, whose p is the larger. */
pap_hypothesis pap_hypothesis_as_tested(const pap_hypothesis *hypothesis, double estimate);

/* Fills in the statistic, p, z and interval that a reported finding lacks, from Student's t. */
void pap_finding_infer(pap_finding *finding, const pap_hypothesis *hypothesis);

/* The estimate less the null, on the scale of the standard error; and back from that. */
double pap_finding_excess(const pap_finding *finding, const pap_hypothesis *hypothesis);
double pap_excess_as_reported(double excess, const pap_hypothesis *hypothesis);

/* Turns the estimate and its intervals from logs into ratios. The error stays that of the log. */
void pap_finding_exponentiate(pap_finding *finding);

/* Marks the finding unreported, and says why. */
void pap_finding_withhold(pap_finding *finding, const char *reason);

/* Gives a reported finding no error and a p of 1, and says why. */
void pap_finding_without_evidence(pap_finding *finding, const pap_hypothesis *hypothesis,
                                  const char *reason);

/* Adds each arm's count, mean and standard deviation, and Cohen's d. `y` and `arm` have `n` values;
 * an arm is 1 for treated, 0 for control, and otherwise NaN. */
void pap_finding_add_arms(pap_finding *finding, const double *y, const double *arm, size_t n);

#endif
