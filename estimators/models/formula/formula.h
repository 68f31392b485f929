/* A model's formula, as in R and fixest, with its products multiplied out:
 *
 *   outcome ~ regressors | absorbed effects | instrumented ~ instruments
 *
 * Everything lives in the arena that parsed it. */
#ifndef PAP_FORMULA_H
#define PAP_FORMULA_H

#include <stdint.h>

#include "data/expression/syntax.h"

enum { PAP_MAX_FORMULA_TERMS = 3000, PAP_MAX_INTERACTION = 8 };

/* What a formula may hold beyond an outcome and regressors. */
typedef enum {
    PAP_FORMULA_EFFECTS = 1,      /* | a + b^c + d[slope] */
    PAP_FORMULA_INSTRUMENTS = 2,  /* | took ~ offered */
    PAP_FORMULA_OFFSET = 4,       /* offset(x) */
    PAP_FORMULA_SURVIVAL = 8,     /* Surv(time, event), which is then required */
    PAP_FORMULA_STRATA = 16,      /* strata(a, b) */
    PAP_FORMULA_RANDOM = 32,      /* (1 + t | id), (1 | a:b), (1 | a/b) */
    PAP_FORMULA_UNSTRUCTURED = 64 /* us(visit | id) */
} pap_formula_part;

/* A column, or an expression in columns. */
typedef struct {
    const char *name;     /* as in a coefficient's name: "x", "c" for factor(c), or "log(x)" */
    const pap_node *node; /* without the I() or factor() around it */
    bool factor;          /* it is written in factor(), or serves to group rows */

    /* The resolver fills these in, and makes a factor of whatever else the plan takes as one. */
    unsigned want;  /* how its column is read */
    bool treatment; /* it reads a treatment */
} pap_variable;

/* A product of variables, which are given by their positions in the formula's `variables`. */
typedef struct {
    size_t variables[PAP_MAX_INTERACTION];
    size_t count;
} pap_interaction;

/* Main effects come first, then products of two, and so on, each in the order written. */
typedef struct {
    bool intercept;
    pap_interaction *terms;
    size_t count;
} pap_term_list;

/* Terms that take a coefficient of their own in each cell of `group`: an absorbed effect with its
 * slopes, or a bracket of random effects. */
typedef struct {
    const char *name; /* of the group, such as "school" or "region^year" */
    pap_interaction group;
    pap_term_list terms;
    bool unstructured; /* us(visit | id): `terms` is the visit alone, with no intercept */
} pap_grouped_terms;

#define PAP_NO_VARIABLE SIZE_MAX

typedef struct pap_formula {
    pap_variable *variables; /* each once; the outcome is the first */
    size_t variable_count;
    size_t event, offset; /* or PAP_NO_VARIABLE. With an event, the outcome is the time */
    pap_term_list regressors, instrumented, instruments;
    pap_interaction strata; /* of no variables, if there are none */
    pap_grouped_terms *effects, *brackets;
    size_t effect_count, bracket_count;
    const char *right_side; /* as written */
} pap_formula;

/* `parts` are the pap_formula_part bits that a model of this `type` takes. */
PAP_MUST_USE pap_status pap_formula_parse(pap_arena *arena, const char *text, unsigned parts,
                                          const char *type, const pap_formula **out,
                                          pap_error *err);

bool pap_interaction_has(const pap_interaction *term, size_t variable);

/* Whether each variable of `inner` is one of `outer`. */
bool pap_interaction_within(const pap_interaction *inner, const pap_interaction *outer);

bool pap_term_list_has(const pap_term_list *list, size_t variable);

/* Whether two names are the same but for spaces outside quotes, as "I(x^2)" and "I(x ^ 2)" are. */
bool pap_variable_named(const char *name, const char *written);

#endif
