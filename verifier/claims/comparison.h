/* A paper's claims beside a result. */
#ifndef PAP_VERIFIER_COMPARISON_H
#define PAP_VERIFIER_COMPARISON_H

#include "verifier/verifier.h"

/* A result as a paper reports it. */
typedef struct {
    const pap_result *result;
    bool *omitted;               /* for each hypothesis, whether the claims leave it out */
    pap_decision *decisions;     /* on the rest alone */
    pap_conclusions conclusions; /* likewise */
    pap_arena *arena;
} pap_report;

/* Without claims, nothing is omitted. */
pap_report pap_report_open(pap_arena *arena, const pap_claims *claims, const pap_result *result);
void pap_report_close(pap_report *report);

/* What the result gives for each field of a hypothesis; NaN where it gives nothing. */
void pap_planned_numbers(const pap_result *result, size_t index, double out[PAP_CLAIM_FIELDS]);

/* Several tests may adjust one hypothesis, on the whole result or on what the paper reports. This
 * gives a value that holds, or else the least. */
double pap_adjusted_p_for(const pap_report *report, size_t index, const pap_printed *printed);

enum { PAP_MAX_COMPARISONS = PAP_CLAIM_FIELDS + 2 };

/* Compares each thing that a row states, and gives their number. A row whose id the plan lacks
 * has nothing to be compared with: it fails, or is a note if it is exploratory. */
size_t pap_claim_compare(const pap_report *report, const pap_claim *claim,
                         pap_comparison out[PAP_MAX_COMPARISONS]);

/* Whether no comparison fails. */
bool pap_claims_hold(const pap_claims *claims, const pap_result *result);

/* If a common near miss explains a comparison that fails, a sentence after a space; otherwise "".
 */
const char *pap_near_miss_words(const pap_result *result, const pap_comparison *comparison);

/* The claims, with each id that differs from just one of the study's only in letter case, as a
 * spreadsheet leaves it, spelled as the study does. It borrows from `claims`. */
const pap_claims *pap_claims_respelled(pap_arena *arena, const pap_claims *claims,
                                       const pap_history *history);

/* What to say of a claim's id that the plan lacks. */
const char *pap_id_advice(pap_arena *arena, const pap_plan *plan, const char *id);

/* Whether any version of the plan has a hypothesis or a test with this id. */
bool pap_history_knows(const pap_history *history, const char *id);

/* A hypothesis's position within a test, or test->count. */
size_t pap_test_place(const pap_test *test, size_t hypothesis);

typedef enum { PAP_ACCEPTS, PAP_REJECTS_JOINTLY, PAP_REJECTS_IT } pap_stance;

/* What one of the result's tests says of a hypothesis, or with NULL the most that any does. */
pap_stance pap_stance_on(const pap_result *result, const pap_test *only, size_t hypothesis);

/* "wages (unadjusted p 0.022)". */
const char *pap_id_with_p(const pap_report *report, size_t hypothesis);

/* Fills in the verdict's winners, and says what each is worth in `check`. */
void pap_correct_winners(const pap_report *report, pap_pool *pool, pap_verdict *verdict,
                         pap_check *check);

/* Whether the number is one unit of its last digit off, and no more than two programs' fits of the
 * hypothesis's model can differ by. `hypothesis` may be NULL. */
bool pap_holds_loosely(const pap_hypothesis *hypothesis, const pap_printed *printed, double value);

#endif
