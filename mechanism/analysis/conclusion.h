/* What a result's tests conclude, in the words that every table and page uses. Thread-safe. */
#ifndef PAP_CONCLUSION_H
#define PAP_CONCLUSION_H

#include "schema/result.h"

typedef enum {
    PAP_NOT_REJECTED,
    PAP_REJECTED,
    PAP_JOINTLY_REJECTED, /* a test rejects it with others, and none rejects it alone */
    PAP_NOT_TESTED,       /* it is in no test */
    PAP_AWAITS_DATA,      /* its dataset has not been run */
    PAP_UNDECIDED         /* it depends on a manual analysis */
} pap_conclusion;

/* "not rejected", "rejected", "jointly rejected", "not tested", "pending", "undecided". */
extern const char *const pap_conclusion_words[];

/* Each is in the plan's order. */
typedef struct {
    pap_conclusion *hypotheses, *tests;
} pap_conclusions;

/* `hidden` is NULL, or marks hypotheses to take at their worst case, as those that a paper omits.
 */
pap_conclusions pap_conclusions_of(pap_arena *arena, const pap_result *result, const bool *hidden);

/* Each of the plan's tests, decided with the marked hypotheses at their worst case. Release them
 * with pap_decisions_free. */
pap_decision *pap_decisions_without(pap_arena *arena, const pap_result *result, const bool *hidden);
void pap_decisions_free(pap_decision *decisions, size_t count);

/* Whether the test rejects, but no single hypothesis of it. */
bool pap_decision_is_joint(const pap_test *test, const pap_decision *decision);

#endif
