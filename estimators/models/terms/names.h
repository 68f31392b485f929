/* The names of coefficients in a term, and the coefficients that they name. */
#ifndef PAP_TERM_NAMES_H
#define PAP_TERM_NAMES_H

#include "estimators/models/model.h"

/* Whether a part's level is `[*]`. */
static inline bool pap_level_is_any(const char *level)
{
    return level == pap_any_level;
}

/* The coefficients of a fit that a name stands for. */
typedef struct {
    size_t *positions;
    size_t count;
    const char *cause; /* if set, why it has none in this data */
} pap_named;

/* A name that no data could give the model is bad input, which lists the right ones. */
PAP_MUST_USE pap_status pap_fit_find(pap_arena *arena, const pap_model_fit *fit,
                                     const pap_term_leaf *leaf, pap_named *out, pap_error *err);

/* The term of the formula whose coefficients the leaf would name, or NULL. Sets variables[k] to the
 * position of the variable of its k-th part. */
const pap_interaction *pap_formula_term_of(const pap_formula *formula, const pap_term_leaf *leaf,
                                           size_t variables[PAP_MAX_INTERACTION]);

/* Refuses a name that the plan alone shows to be wrong. */
PAP_MUST_USE pap_status pap_leaf_check(pap_arena *arena, const pap_plan *plan,
                                       const pap_term_leaf *leaf, pap_error *err);

/* Refuses a bare log(x) in a term, where the formula has that regressor. */
PAP_MUST_USE pap_status pap_term_check_backticks(pap_arena *arena, const pap_formula *formula,
                                                 const pap_node *node, pap_error *err);

bool pap_leaf_is_intercept(const pap_term_leaf *leaf);

#endif
