#include "estimators/regression/sandwich.h"

#include <stdlib.h>
#include <string.h>

#include "estimators/numeric/gram.h"
#include "estimators/regression/cr2.h"
#include "estimators/regression/vector.h"

const char *const pap_sandwich_names[] = {"hc2", "cr2", "hc1", "cr1", NULL};
const char *const pap_sandwich_kinds[] = {"hc2", "cr2",        "hc1",       "cr1",
                                          "hc3", "cr1_nested", "classical", NULL};

void pap_piece_scores(const pap_piece *piece, const pap_layout *layout, double *scores)
{
    for (size_t i = 0; i < piece->basis.n; i++)
        scores[layout->cluster[pap_basis_row(&piece->basis, i)]] +=
            piece->influence[i] * piece->residuals[i];
}

size_t pap_clusters_among(const pap_layout *layout, const uint32_t *rows, size_t n)
{
    bool *seen = pap_alloc(layout->clusters, sizeof *seen);
    size_t clusters = 0;
    for (size_t i = 0; i < n; i++) {
        const uint32_t cluster = layout->cluster[rows ? rows[i] : i];
        clusters += !seen[cluster];
        seen[cluster] = true;
    }
    free(seen);
    return clusters;
}

pap_spread pap_sandwich_of_scores(const pap_layout *layout, const double *scores, size_t clusters)
{
    const double squares = pap_vectors()->dot(scores, scores, layout->clusters);
    const double df = (double)clusters - 1;
    if (df < 1)
        return (pap_spread){NAN, NAN};
    return layout->clustered ? (pap_spread){squares * (df + 1) / df, df}
                             : (pap_spread){squares, INFINITY};
}

/* Sets the lower triangle. */
static void add_rows(const pap_piece *pieces, size_t count, size_t q, pap_sandwich_kind kind,
                     double factor, double *covariance)
{
    const pap_vector_ops *ops = pap_vectors();
    const size_t n = pieces->basis.n;
    const double *residuals = pieces->residuals;
    double *noise = pap_resize(NULL, 2 * n, sizeof *noise), *weighed = noise + n;
    if (pap_sandwich_needs_leverage(kind))
        pap_basis_leverage(&pieces->basis, noise);
    else
        memset(noise, 0, n * sizeof *noise);
    for (size_t i = 0; i < n; i++) {
        const double room = 1 - noise[i], square = residuals[i] * residuals[i];
        noise[i] = kind == PAP_CLASSICAL ? 1
                   : !(room > PAP_SANDWICH_PERFECT)
                       ? 0
                       : square / (kind == PAP_HC3 ? room * room : room);
    }
    for (size_t s = 0; s < q; s++) {
        for (size_t i = 0; i < n; i++)
            weighed[i] = noise[i] * pieces[s * count].influence[i];
        for (size_t t = 0; t <= s; t++)
            covariance[s * q + t] += factor * ops->dot(weighed, pieces[t * count].influence, n);
    }
    free(noise);
}

/* Adds `sign` times the products of the clusters' scores to the lower triangle. A piece without
 * residuals has its scores as its influence. Returns the clusters that have a row. */
static size_t add_clusters(const pap_piece *pieces, size_t count, size_t q,
                           const pap_clustering *clusters, double sign, double *covariance)
{
    double *scores = pap_alloc(q * clusters->count, sizeof *scores);
    bool *seen = pap_alloc(clusters->count, sizeof *seen);
    size_t used = 0;
    for (size_t p = 0; p < q * count; p++) {
        const pap_piece *piece = &pieces[p];
        double *totals = scores + p / count * clusters->count;
        for (size_t i = 0; i < piece->basis.n; i++) {
            const size_t row = pap_basis_row(&piece->basis, i);
            const size_t cluster = clusters->codes ? clusters->codes[row] : row;
            totals[cluster] += piece->influence[i] * (piece->residuals ? piece->residuals[i] : 1);
            seen[cluster] = true;
        }
    }
    for (size_t g = 0; g < clusters->count; g++)
        used += seen[g];
    for (size_t s = 0; s < q; s++)
        for (size_t t = 0; t <= s; t++)
            covariance[s * q + t] +=
                sign * pap_vectors()->dot(scores + s * clusters->count,
                                          scores + t * clusters->count, clusters->count);
    free(seen);
    free(scores);
    return used;
}

static void scale_and_mirror(double *covariance, size_t q, double factor)
{
    pap_vectors()->shift_scale(covariance, 0, factor, q * q);
    pap_gram_mirror(covariance, q);
}

/* Two clusterings give each one's sandwich less that of their cells (Cameron, Gelbach and Miller
 * 2011), and G is the smaller. */
static size_t clustered(const pap_piece *pieces, size_t count, size_t q,
                        const pap_clusterings *clusters, double correction, double *covariance)
{
    size_t least = SIZE_MAX;
    memset(covariance, 0, q * q * sizeof *covariance);
    for (size_t way = 0; way < clusters->count; way++) {
        const size_t used =
            add_clusters(pieces, count, q, &clusters->by[way], way == 2 ? -1 : 1, covariance);
        least = used < least ? used : least;
    }
    scale_and_mirror(covariance, q,
                     least < 2 ? NAN : correction * (double)least / (double)(least - 1));
    return least;
}

size_t pap_sandwich_of_rows(double *const *influence, size_t n, size_t q,
                            const pap_clusterings *clusters, double *covariance)
{
    pap_piece *pieces = pap_alloc(q, sizeof *pieces);
    for (size_t s = 0; s < q; s++)
        pieces[s] = (pap_piece){.basis = {.n = n}, .influence = influence[s]};
    const size_t used = clustered(pieces, 1, q, clusters, 1, covariance);
    free(pieces);
    return used;
}

double pap_sandwich_covariance(const pap_piece *pieces, size_t count, size_t q,
                               const pap_errors *errors, double *covariance)
{
    const pap_sandwich_kind kind = errors->kind;
    double n = 0, df = 0, squares = 0;
    for (const pap_piece *piece = pieces; piece < pieces + count; piece++) {
        n += (double)piece->basis.n;
        df += (double)piece->basis.n - (double)pap_basis_size(&piece->basis);
        if (kind == PAP_CLASSICAL)
            squares += pap_vectors()->dot(piece->residuals, piece->residuals, piece->basis.n);
    }
    for (size_t at = 0; at < q * q; at++)
        covariance[at] = df < 1 ? NAN : 0;
    if (df < 1)
        return NAN;
    if (kind == PAP_CR2)
        return pap_cr2(pieces, count, q, &errors->clusters.by[0], errors->pool, covariance);
    if (pap_sandwich_is_clustered(kind)) {
        const double left = df + (kind == PAP_CR1_NESTED ? (double)errors->nested : 0);
        const size_t used =
            clustered(pieces, count, q, &errors->clusters, (n - 1) / left, covariance);
        return used < 2 ? NAN : (double)used - 1;
    }
    const double factor = kind == PAP_HC1 ? n / df : kind == PAP_CLASSICAL ? squares / df : 1;
    for (size_t p = 0; p < count; p++)
        add_rows(pieces + p, count, q, kind, factor, covariance);
    pap_gram_mirror(covariance, q);
    return df;
}

pap_spread pap_sandwich(const pap_piece *pieces, size_t count, const pap_layout *layout,
                        pap_sandwich_kind kind, pap_pool *pool)
{
    const pap_errors errors = {kind, {{{layout->cluster, layout->clusters}}, 1}, .pool = pool};
    pap_spread spread;
    spread.df = pap_sandwich_covariance(pieces, count, 1, &errors, &spread.variance);
    return spread;
}
