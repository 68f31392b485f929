/* Models with random effects, crossed or nested, on plain arrays. */
#ifndef PAP_MIXED_H
#define PAP_MIXED_H

#include <stdint.h>

#include "estimators/likelihood/glm.h"
#include "estimators/mixed/reml.h"

/* Random coefficients on some columns, for each level of a grouping, with a full covariance. */
typedef struct {
    size_t count;
    const double *const *columns;
    const uint32_t *level; /* each row's, from 0, with no code unused */
    size_t levels;
} pap_random_term;

/* The grouping with the most effects may have any number. The others' effects form a dense system
 * within each connected part of the design, and this is the most that one may hold. */
enum { PAP_MAX_CROSSED_EFFECTS = 4000, PAP_MAX_EFFECTS_A_LEVEL = 16 };

typedef struct pap_random_design pap_random_design;

/* Each row is multiplied by its `root_weight`, which may be NULL. NULL if a limit is passed, or if
 * no term has a column that is not 0. */
pap_random_design *pap_random_design_of(pap_arena *arena, const pap_random_term *terms,
                                        size_t count, const double *root_weight, size_t rows);

/* The linear mixed model. */
pap_reml_fit pap_mixed_maximise(pap_arena *arena, const pap_reml_basis *basis,
                                pap_random_design *design, pap_small_sample method);

/* A mixed logit or Poisson model with no weights, by Laplace's approximation. The parameters are
 * the coefficients and then the roots' entries, and the information covers both. */
pap_maximum pap_laplace_maximise(pap_arena *arena, const pap_glm *model, pap_random_design *design);

/* The covariance of a term's coefficients at these roots. */
pap_dense pap_random_covariance(pap_arena *arena, const pap_random_design *design, size_t term,
                                const double *roots);

#endif
