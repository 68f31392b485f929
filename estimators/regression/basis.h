/* The regressors of one regression: an intercept for each group, which is absorbed; any
 * further effects (absorb.h); and orthonormal columns. Every vector has a value for each of its
 * rows, times the root of the row's weight, so that weighted least squares is a plain projection.
 */
#ifndef PAP_BASIS_H
#define PAP_BASIS_H

#include "estimators/design/features.h"
#include "estimators/regression/crossed.h"

typedef struct {
    const uint32_t *rows; /* of the frame; NULL if they are 0 to n - 1 */
    size_t n;
    const double *root;    /* of each weight; NULL without weights */
    const uint32_t *group; /* NULL if there is one */
    size_t groups, groups_used;
    const double *mass;    /* each group's weight */
    double *const *slopes; /* within those groups, as in effect.h */
    size_t slope_count;
    const pap_crossed *crossed; /* or NULL */
    size_t further;             /* the rank of the slopes and the crossed effects */
    double **columns;
    size_t rank;
    const double *leverage; /* if pap_basis_keep_leverage has kept it for just these columns */
} pap_basis;

/* `weights` and `group` have a value for each row of the frame; either may be NULL. */
pap_basis pap_basis_start(pap_arena *arena, const uint32_t *rows, size_t n, const double *weights,
                          const uint32_t *group, size_t groups);

/* Gives a basis that has no columns these groups, one for each of its own rows. It borrows them. */
void pap_basis_regroup(pap_arena *arena, pap_basis *basis, const double *weights,
                       const uint32_t *group, size_t groups);

/* New vectors: of zeros, from a column of the frame, or from another vector. Each has a spare place
 * at its end. */
double **pap_basis_vectors(pap_arena *arena, const pap_basis *basis, size_t count);
double *pap_basis_take(pap_arena *arena, const pap_basis *basis, const double *values);
double *pap_basis_copy(pap_arena *arena, const pap_basis *basis, const double *x);

/* Sets the vector `x` from a term. */
void pap_basis_term(const pap_basis *basis, const pap_term *term, double *x);

/* Takes the absorbed effects from `x`, and leaves each group's mean in `means` unless that is NULL.
 * Returns the sum of squares that remains. What is no more than rounding becomes exactly 0. */
double pap_basis_absorb(const pap_basis *basis, double *x, double *means);

/* Replaces `x` by its residuals, and returns their sum of squares. They are exactly 0 if they
 * keep no more than `least` of the variance within groups. */
double pap_basis_residual(const pap_basis *basis, double *x, double least);

/* The same for several vectors, which is quicker than one by one. */
void pap_basis_residuals(const pap_basis *basis, double *const *x, size_t count, double least,
                         double *squares);

/* Adds a column: `x`, which is a residual with this positive sum of squares, scaled in place. */
void pap_basis_push(pap_arena *arena, pap_basis *basis, double *x, double squares);

/* Adds `columns`, which are residuals, made orthonormal in place; their spare places undergo the
 * same map. Those that earlier ones explain are left out and unchanged, and are marked in the
 * result. */
bool *pap_basis_span(pap_arena *arena, pap_basis *basis, double *const *columns, size_t count,
                     pap_pool *pool);

/* The same, and sets `map`: the k-th column that is added is the sum over j of map[k][j] times
 * columns[j], as they came. */
bool *pap_basis_span_mapped(pap_arena *arena, pap_basis *basis, double *const *columns,
                            size_t count, pap_pool *pool, double ***map);

/* The diagonal of the hat matrix, into `out`. */
void pap_basis_leverage(const pap_basis *basis, double *out);

/* Works it out once, for a basis that serves many outcomes. */
void pap_basis_keep_leverage(pap_arena *arena, pap_basis *basis);

/* The number of parameters: the rank of all that it spans. */
static inline size_t pap_basis_size(const pap_basis *basis)
{
    return basis->groups_used + basis->further + basis->rank;
}

static inline pap_effect pap_basis_effect(const pap_basis *basis)
{
    return (pap_effect){basis->n,    basis->root,   basis->group,      basis->groups,
                        basis->mass, basis->slopes, basis->slope_count};
}

static inline size_t pap_basis_row(const pap_basis *basis, size_t i)
{
    return basis->rows ? basis->rows[i] : i;
}

static inline double pap_basis_root(const pap_basis *basis, size_t i)
{
    return basis->root ? basis->root[i] : 1;
}

static inline uint32_t pap_basis_group(const pap_basis *basis, size_t i)
{
    return basis->group ? basis->group[i] : 0;
}

#endif
