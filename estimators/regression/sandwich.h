/* The one sandwich: the variance of an estimate that is linear in the outcomes. */
#ifndef PAP_SANDWICH_H
#define PAP_SANDWICH_H

#include "estimators/design/layout.h"
#include "estimators/regression/basis.h"

/* A direction with 1 - leverage below this is fitted perfectly, and says nothing of the noise. */
#define PAP_SANDWICH_PERFECT 1e-9

/* In the order of pap_sandwich_kinds. Estimators take the first four, which pap_sandwich_names
 * lists. Both lists end with NULL. */
typedef enum {
    PAP_HC2,
    PAP_CR2,
    PAP_HC1,
    PAP_CR1,
    PAP_HC3,
    PAP_CR1_NESTED,
    PAP_CLASSICAL
} pap_sandwich_kind;
extern const char *const pap_sandwich_names[], *const pap_sandwich_kinds[];

static inline bool pap_sandwich_is_clustered(pap_sandwich_kind kind)
{
    return kind == PAP_CR1 || kind == PAP_CR1_NESTED || kind == PAP_CR2;
}

static inline bool pap_sandwich_needs_leverage(pap_sandwich_kind kind)
{
    return kind == PAP_HC2 || kind == PAP_HC3 || kind == PAP_CR2;
}

typedef struct {
    const uint32_t *codes; /* of each row of the frame; NULL if each row is a cluster */
    size_t count;
} pap_clustering;

/* One clustering; or two, and then the cells that they make. */
typedef struct {
    pap_clustering by[3];
    size_t count;
} pap_clusterings;

/* One regression. Several, on different rows, may add up to one estimate. */
typedef struct {
    pap_basis basis;
    double *influence; /* the estimate is the sum of these times the outcomes */
    double *residuals;
} pap_piece;

typedef struct {
    double variance, df;
} pap_spread;

typedef struct {
    pap_sandwich_kind kind;
    pap_clusterings clusters; /* one for cr2 */
    size_t nested;            /* the parameters that cr1_nested does not count */
    pap_pool *pool;
} pap_errors;

/* Sets the covariance of q estimates, q by q. Each is the sum of `count` pieces, and those of one
 * follow one another; they differ from the other estimates' in `influence` alone. Returns the
 * degrees of freedom, or for several under cr2 the eta of Hotelling's T^2. All are NaN if no degree
 * of freedom is left. */
double pap_sandwich_covariance(const pap_piece *pieces, size_t count, size_t q,
                               const pap_errors *errors, double *covariance);

/* The same from each of n rows' influence on each estimate, with the factor G / (G - 1) alone, as
 * for a likelihood. Returns G. */
size_t pap_sandwich_of_rows(double *const *influence, size_t n, size_t q,
                            const pap_clusterings *clusters, double *covariance);

/* For one estimate, and the layout's clusters. */
pap_spread pap_sandwich(const pap_piece *pieces, size_t count, const pap_layout *layout,
                        pap_sandwich_kind kind, pap_pool *pool);

/* Adds influence times residual to each row's cluster in `scores`. */
void pap_piece_scores(const pap_piece *piece, const pap_layout *layout, double *scores);

/* The clusters among these rows of the frame; or among its first n, for NULL. */
size_t pap_clusters_among(const pap_layout *layout, const uint32_t *rows, size_t n);

/* The sandwich of clusters' scores alone, for estimators with no hat matrix: normal for units, and
 * with the factor G/(G - 1) and G - 1 degrees of freedom for G `clusters` in the sample. */
pap_spread pap_sandwich_of_scores(const pap_layout *layout, const double *scores, size_t clusters);

#endif
