/* Which findings a paper claims. A departure from the plan counts against a study only if it could
 * have produced one of them. */
#ifndef PAP_CLAIMED_FINDINGS_H
#define PAP_CLAIMED_FINDINGS_H

#include "verifier/claims/comparison.h"

#define PAP_CUSTOMARY_LEVEL 0.05

/* Whether a printed p is below the customary level. */
bool pap_p_looks_significant(const pap_printed *p);

/* What one, two and three stars stand for: 0.10, 0.05 and 0.01. More ask no more than three. */
enum { PAP_MOST_STARS = 3 };
double pap_level_of_stars(unsigned stars);

/* The null on the scale of the estimate and its interval, which for a ratio is not the error's. */
double pap_printed_null(const pap_hypothesis *hypothesis);

/* How many errors an estimate lies from the null, on either side. */
double pap_errors_from_null(const pap_hypothesis *hypothesis, double estimate, double se);

/* Whether a printed estimate lies twice its printed error from the null, or further. */
bool pap_ratio_looks_significant(const pap_hypothesis *hypothesis, const pap_printed *estimate,
                                 const pap_printed *se);

/* A statistic of two is an estimate of twice its error, unless a p beside it says better. */
bool pap_statistic_looks_significant(const pap_claim *claim);

bool pap_interval_looks_significant(const pap_claim *claim, const pap_hypothesis *hypothesis);

/* Whether the row presents its hypothesis or test as significant: it says `reject` yes, carries
 * stars, or prints a p below 0.05, an interval without the null or an estimate of twice its error,
 * and is not marked exploratory. `hypothesis` is NULL for the row of a test. */
bool pap_claim_is_finding(const pap_claim *claim, const pap_hypothesis *hypothesis);

/* Fills in `claimed` of the verdict's hypotheses and tests. Without claims, every rejection of the
 * result counts. */
void pap_findings_gather(const pap_claims *claims, const pap_report *report, pap_verdict *verdict);

/* Whether the verdict's hypothesis is a claimed finding. One that is exploratory by its standing
 * never is: the check `order` sees that the paper says so. */
bool pap_is_claimed(const pap_verdict *verdict, size_t hypothesis);

/* The ids of all such hypotheses. */
pap_names pap_claimed_ids(pap_arena *arena, const pap_verdict *verdict);

/* Whether all that the paper claims of the hypothesis is also true of another result of the
 * verdict's plan: its rejection, its level of significance, and its side of the null. */
bool pap_finding_survives(const pap_verdict *verdict, size_t hypothesis, const pap_result *other);

#endif
