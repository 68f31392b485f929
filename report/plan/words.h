/* A plan's parts in words, for the terminal and for pages. */
#ifndef PAP_WORDS_H
#define PAP_WORDS_H

#include "schema/result.h"

/* Any JSON value, briefly: numbers to a few digits, and a long list cut after `most` items. */
const char *pap_value_words(pap_arena *arena, const json_t *value, size_t most);

const char *pap_design_words(pap_arena *arena, const pap_plan *plan);
const char *pap_folds_words(pap_arena *arena, const pap_plan *plan);

/* What is estimated: "income, cash against none, where female is 1". */
const char *pap_estimand_words(pap_arena *arena, const pap_plan *plan,
                               const pap_hypothesis *hypothesis);

/* Its parts, for a table's headings: "income"; "Cash vs none", or a model's term; and "female is
 * 1", or "" without a subgroup. */
const char *pap_outcome_words(pap_arena *arena, const pap_hypothesis *hypothesis);
const char *pap_term_words(pap_arena *arena, const pap_plan *plan,
                           const pap_hypothesis *hypothesis);
const char *pap_subgroup_words(pap_arena *arena, const pap_hypothesis *hypothesis);

/* "two-sided" or "one-sided, above 0"; and whether it is the first, against no effect. */
const char *pap_alternative_words(pap_arena *arena, const pap_hypothesis *hypothesis);
bool pap_hypothesis_is_usual(const pap_hypothesis *hypothesis);

/* "crossfit with lasso". */
const char *pap_method_words(pap_arena *arena, const pap_hypothesis *hypothesis);

/* A sentence for each distinct promise, with the hypotheses that have it. `promises` has one for
 * each of the plan's hypotheses, or NULL for one to leave out. */
pap_names pap_promises_words(pap_arena *arena, const pap_plan *plan,
                             const pap_promise *const *promises);

#endif
