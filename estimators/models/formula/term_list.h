/* The algebra of a formula's terms (Wilkinson and Rogers 1973), for the files that parse one. */
#ifndef PAP_TERM_LIST_H
#define PAP_TERM_LIST_H

#include "estimators/models/formula/formula.h"

typedef struct {
    pap_arena *arena;
    pap_formula *formula;
    size_t capacity; /* of its variables */
    pap_error *err;
} pap_formula_builder;

/* The position of the variable that `node` is, which is added if it is new. With `grouping` it is
 * a category, whatever it holds. */
PAP_MUST_USE pap_status pap_formula_variable(pap_formula_builder *builder, const pap_node *node,
                                             bool grouping, size_t *out);

/* Adds the terms of `node` to `list`, or removes them. A 1 or 0 sets its intercept. */
PAP_MUST_USE pap_status pap_term_list_add(pap_formula_builder *builder, const pap_node *node,
                                          bool remove, pap_term_list *list);

/* Puts terms of fewer variables first, and keeps the order otherwise. */
void pap_term_list_sort(pap_arena *arena, pap_term_list *list);

#endif
