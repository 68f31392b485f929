/* A term: arithmetic on the names of coefficients. */
#ifndef PAP_SCHEMA_TERM_H
#define PAP_SCHEMA_TERM_H

#include "data/expression/syntax.h"

enum { PAP_MAX_TERM_NAMES = 1000 }; /* in one hypothesis */

/* A coefficient's name is a product of these: `x`, or `arm[cash]`. */
typedef struct {
    const char *variable;
    const char *level; /* or NULL; in a term, pap_any_level itself for [*] */
} pap_name_part;

extern const char pap_any_level[];

typedef struct {
    const pap_name_part *parts;
    size_t count;
} pap_coefficient_name;

/* One place where a term names a coefficient. */
typedef struct {
    const pap_node *node;
    const char *model_id; /* before its $, or NULL */
    const struct pap_model *model;
    pap_coefficient_name name;
    bool has_wildcard;
    size_t expression; /* which of the hypothesis's it is in */
} pap_term_leaf;

/* Checks the arithmetic, and counts the names in `*count`. With `leaves`, it also lists them from
 * that place on, in the order written and with no `model` yet. */
PAP_MUST_USE pap_status pap_term_leaves(pap_arena *arena, const pap_node *node,
                                        pap_term_leaf *leaves, size_t *count, pap_error *err);

/* The term's value, given that of each of its leaves. Sets its slope in each. */
double pap_term_differentiate(const pap_node *node, const double *values, double *slopes);

#endif
