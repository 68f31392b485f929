/* Which findings a paper claims. A departure from the plan counts against a study only if it could
 * have produced one of them. */
#ifndef PAP_CLAIMED_FINDINGS_H
#define PAP_CLAIMED_FINDINGS_H

#include "verifier/claims/comparison.h"

#define PAP_CUSTOMARY_LEVEL 0.05

/* Whether a printed p is below the customary level. */
bool pap_p_looks_significant(const pap_printed *p);

/* Whether a printed estimate lies twice its printed error from the null, or further. */
bool pap_ratio_looks_significant(const pap_printed *estimate, const pap_printed *se, double null);

/* Whether the row presents its hypothesis or test as significant: it says `reject` yes, carries
 * stars, or prints a p below 0.05, an interval without the null or an estimate of twice its error,
 * and is not marked exploratory. */
bool pap_claim_is_finding(const pap_claim *claim, double null);

/* Fills in `claimed` of the verdict's hypotheses and tests. Without claims, every rejection of the
 * result counts. */
void pap_findings_gather(const pap_claims *claims, const pap_report *report, pap_verdict *verdict);

#endif
