/* The parts of the check `claims` that look at the paper as a whole. */
#ifndef PAP_CLAIMS_PAPER_H
#define PAP_CLAIMS_PAPER_H

#include "verifier/claims/findings.h"
#include "verifier/verification.h"

/* Where the row stands, for the start of a sentence. */
const char *pap_claim_place(const pap_verification *verification, const pap_claim *claim);

/* The highest level that a finding may need: 0.10, or more if a policy allows. */
double pap_highest_level(const pap_verification *verification);

/* Numbers that each hold, and together make an estimate look more certain than it is. */
void pap_judge_appearance(pap_verification *verification, pap_check *check);

/* What the paper leaves out. Fills in the verdict's `omitted` and `omitted_primaries`. */
void pap_judge_omissions(pap_verification *verification, const pap_report *report,
                         pap_check *check);

/* What a manuscript prints beside its claims, and what of it was not read. */
void pap_judge_paper(pap_verification *verification, pap_check *check);

/* Findings that need a lax level, or the silence of their siblings. */
void pap_judge_levels(pap_verification *verification, const pap_report *report, pap_check *check);

/* Whether a comparison that fails is off by one unit of its last digit, and reads the same to a
 * reader: it has the same sign, and lies on the same side of every customary threshold. */
bool pap_is_last_digit(const pap_result *result, const pap_comparison *comparison);

#endif
