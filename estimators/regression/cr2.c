/* With M the residuals' covariance (hat.h), cluster g has the adjusted influence c = M_gg^(-1/2) a
 * and the score c'e. The variance is the sum of the squared scores, a quadratic form in the errors
 * whose matrix has the eigenvalues of B, where B_gh = c_g' M_gh c_h. So its mean is trace(B), its
 * variance is 2 |B|^2, and df = trace(B)^2 / |B|^2. Row g of the sparse matrix U is c'[F, Y], and
 * B = diag(c'c) + U diag(signs, W) U'. */
#include "estimators/regression/cr2.h"

#include <stdlib.h>
#include <string.h>

#include "estimators/regression/hat_block.h"
#include "estimators/regression/lanczos.h"
#include "estimators/regression/overlap.h"
#include "estimators/regression/vector.h"

enum { MOST_TASKS = 32, ROWS_FOR_A_TASK = 4096 };

/* One regression, with its rows sorted by cluster. */
typedef struct {
    pap_hat hat;
    uint32_t *order, *starts;
    size_t first; /* of its rows, among those of all regressions */
} sorted_rows;

typedef struct {
    const pap_piece *pieces;
    sorted_rows *sorted;
    size_t count, q, rows, clusters, tasks;
    pap_pool *pool;
    double **adjusted; /* for each term, c in each regression's sorted rows */
    double **scores;   /* for each term, c'e in each cluster */
} adjustment;

/* B(c[0]) - B(c[1]), or B(c[0]) alone. */
typedef struct {
    const adjustment *all;
    const double *c[2];
    size_t copies; /* of U's columns, side by side */
    bool stacked;  /* instead, the rows of c[1] lie below those of c[0] */
    pap_sparse_rows u;
    pap_sparse_metric metric;
    double *lengths;
} quadratic_form;

typedef struct {
    double trace, squares;
    double fitted_squares; /* of U diag(signs, W) U' alone */
} form_moments;

static size_t first_cluster(const adjustment *all, size_t task)
{
    return (size_t)((uint64_t)all->clusters * task / all->tasks);
}

static void adjust_cluster(const adjustment *all, size_t p, size_t cluster, pap_hat_block *block)
{
    const sorted_rows *sorted = &all->sorted[p];
    const uint32_t *members = sorted->order + sorted->starts[cluster];
    const size_t n = sorted->starts[cluster + 1] - sorted->starts[cluster];
    pap_hat_block_move(block, members, n);
    for (size_t s = 0; n && s < all->q; s++) {
        const pap_piece *piece = &all->pieces[s * all->count + p];
        double *c = all->adjusted[s] + sorted->first + sorted->starts[cluster];
        for (size_t i = 0; i < n; i++)
            c[i] = piece->influence[members[i]] * pap_basis_root(&piece->basis, members[i]);
        pap_inverse_root(pap_hat_block_times, block, PAP_SANDWICH_PERFECT, n, c);
        for (size_t i = 0; i < n; i++)
            all->scores[s][cluster] +=
                c[i] * piece->residuals[members[i]] / pap_basis_root(&piece->basis, members[i]);
    }
}

static void adjust_clusters(void *context, size_t task)
{
    const adjustment *all = context;
    for (size_t p = 0; p < all->count; p++) {
        pap_hat_block block = pap_hat_block_start(&all->sorted[p].hat);
        for (size_t g = first_cluster(all, task); g < first_cluster(all, task + 1); g++)
            adjust_cluster(all, p, g, &block);
        pap_hat_block_free(&block);
    }
}

static void fill_form(void *context, size_t task)
{
    quadratic_form *form = context;
    const adjustment *all = form->all;
    size_t offset = 0;
    for (const sorted_rows *sorted = all->sorted; sorted < all->sorted + all->count; sorted++) {
        const size_t width = sorted->hat.factor_count * pap_hat_factor_columns(&sorted->hat);
        pap_hat_block block = pap_hat_block_start(&sorted->hat);
        for (size_t g = first_cluster(all, task); g < first_cluster(all, task + 1); g++) {
            const size_t start = sorted->starts[g], n = sorted->starts[g + 1] - start;
            pap_hat_block_move(&block, sorted->order + start, n);
            for (size_t k = 0; n && k < form->copies; k++) {
                const double *c = form->c[k] + sorted->first + start;
                form->lengths[g] += (k ? -1 : 1) * pap_vectors()->dot(c, c, n);
                pap_hat_block_append(&block, c, g, offset + k * width,
                                     form->metric.first + k * form->metric.size, &form->u);
            }
            if (n && form->stacked)
                pap_hat_block_append(&block, form->c[1] + sorted->first + start, all->clusters + g,
                                     offset, form->metric.first, &form->u);
        }
        pap_hat_block_free(&block);
        offset += form->copies * width;
    }
}

/* Only a lone regression has crossed effects, so one W serves. */
static void lay_out(pap_arena *arena, quadratic_form *form)
{
    const adjustment *all = form->all;
    const sorted_rows *end = all->sorted + all->count;
    size_t *sizes = PAP_NEW(arena, size_t, 2 * all->clusters), plain = 0;
    for (const sorted_rows *sorted = all->sorted; sorted < end; sorted++) {
        plain += form->copies * sorted->hat.factor_count * pap_hat_factor_columns(&sorted->hat);
        for (size_t g = 0; g < all->clusters; g++)
            sizes[g] +=
                form->copies * pap_hat_block_size(&sorted->hat, sorted->order + sorted->starts[g],
                                                  sorted->starts[g + 1] - sorted->starts[g]);
    }
    memcpy(sizes + all->clusters, sizes, all->clusters * sizeof *sizes);
    const size_t crossed = all->sorted->hat.width, width = plain + form->copies * crossed;
    double *sign = PAP_NEW(arena, double, width);
    form->u = pap_sparse_rows_new(arena, (form->stacked ? 2 : 1) * all->clusters, width, sizes);
    form->metric = (pap_sparse_metric){sign, plain, crossed, all->sorted->hat.metric};
    form->lengths = PAP_NEW(arena, double, all->clusters);
    for (const sorted_rows *sorted = all->sorted; sorted < end; sorted++)
        for (size_t k = 0; k < form->copies; k++)
            for (size_t f = 0; f < sorted->hat.factor_count; f++)
                for (size_t j = 0; j < pap_hat_factor_columns(&sorted->hat); j++)
                    *sign++ = (k ? -1 : 1) * sorted->hat.factors[f].sign;
    for (size_t j = 0; j < form->copies * crossed; j++)
        *sign++ = j < crossed ? 1 : -1;
}

/* Of B(plus) - B(minus); without `squared`, only the trace. */
static form_moments moments(const adjustment *all, const double *plus, const double *minus,
                            bool squared)
{
    pap_arena arena = {0};
    quadratic_form form = {.all = all, .c = {plus, minus}, .copies = minus ? 2 : 1};
    lay_out(&arena, &form);
    pap_pool_run(all->pool, all->tasks, fill_form, &form);
    const double *fitted = pap_sparse_rows_product_diagonal(&arena, &form.u, &form.metric);
    form_moments out = {.fitted_squares =
                            squared ? pap_sparse_rows_product_squares(&arena, &form.u, &form.metric)
                                    : 0};
    double beside = out.fitted_squares;
    for (size_t g = 0; g < all->clusters; g++) {
        const double own = form.lengths[g] + fitted[g];
        out.trace += own;
        out.squares += own * own;
        beside -= fitted[g] * fitted[g];
    }
    out.squares += fmax(beside, 0);
    pap_arena_free(&arena);
    return out;
}

/* Two terms have the matrix P, where P_gh = s_g' M_gh t_h. These are the moments of its symmetric
 * part, (B(s + t) - B(s - t)) / 4. */
static form_moments cross_moments(const adjustment *all, size_t s, size_t t, bool squared)
{
    double *sum = pap_resize(NULL, 2 * all->rows, sizeof *sum), *difference = sum + all->rows;
    for (size_t i = 0; i < all->rows; i++) {
        sum[i] = (all->adjusted[s][i] + all->adjusted[t][i]) / 2;
        difference[i] = (all->adjusted[s][i] - all->adjusted[t][i]) / 2;
    }
    const form_moments out = moments(all, sum, difference, squared);
    free(sum);
    return out;
}

/* The fitted squares of B(s) and B(t), and twice those of P. */
static double stacked_squares(const adjustment *all, size_t s, size_t t)
{
    pap_arena arena = {0};
    quadratic_form form = {
        .all = all, .c = {all->adjusted[s], all->adjusted[t]}, .copies = 1, .stacked = true};
    lay_out(&arena, &form);
    pap_pool_run(all->pool, all->tasks, fill_form, &form);
    const double squares = pap_sparse_rows_product_squares(&arena, &form.u, &form.metric);
    pap_arena_free(&arena);
    return squares;
}

/* The variance of two terms' estimated covariance is <B(s), B(t)> + <P, P'>. The last is the sum of
 * squares of P's symmetric part, less that of its skew part. `own` has the moments of each B. */
static double variance_of_covariance(const adjustment *all, const form_moments *own, size_t s,
                                     size_t t)
{
    const form_moments symmetric = cross_moments(all, s, t, true);
    const double apart = moments(all, all->adjusted[s], all->adjusted[t], true).squares;
    const double skew =
        (stacked_squares(all, s, t) - own[s].fitted_squares - own[t].fitted_squares) / 2 -
        symmetric.fitted_squares;
    return (own[s].squares + own[t].squares - apart) / 2 + symmetric.squares - skew;
}

static bool standardise(const adjustment *all, size_t s)
{
    const double mean = moments(all, all->adjusted[s], NULL, false).trace;
    pap_vectors()->shift_scale(all->adjusted[s], 0, 1 / sqrt(mean), all->rows);
    return mean > 0;
}

/* The terms are made to have a covariance whose mean is I. Then a Wishart matrix of eta degrees of
 * freedom has the same total variance, q (q + 1) / eta (Pustejovsky and Tipton 2018, section 3). */
static double hotelling(pap_arena *arena, const adjustment *all)
{
    form_moments *own = PAP_NEW(arena, form_moments, all->q);
    double total = 0;
    for (size_t s = 0; s < all->q; s++) {
        if (!standardise(all, s))
            return NAN;
        for (size_t t = 0; t < s; t++)
            pap_vectors()->add_scaled(all->adjusted[s], -cross_moments(all, s, t, false).trace,
                                      all->adjusted[t], all->rows);
        if (s && !standardise(all, s))
            return NAN;
        own[s] = moments(all, all->adjusted[s], NULL, true);
        total += 2 * own[s].squares;
        for (size_t t = 0; t < s; t++)
            total += 2 * variance_of_covariance(all, own, s, t);
    }
    return (double)(all->q * (all->q + 1)) / total;
}

static double satterthwaite(const adjustment *all)
{
    const form_moments own = moments(all, all->adjusted[0], NULL, true);
    return own.trace > 0 ? fmax(own.trace * own.trace / own.squares, 1) : NAN;
}

double pap_cr2(const pap_piece *pieces, size_t count, size_t q, const pap_clustering *clusters,
               pap_pool *pool, double *covariance)
{
    pap_arena arena = {0};
    adjustment all = {.pieces = pieces,
                      .sorted = PAP_NEW(&arena, sorted_rows, count),
                      .count = count,
                      .q = q,
                      .clusters = clusters->count,
                      .pool = pool,
                      .adjusted = PAP_NEW(&arena, double *, q),
                      .scores = PAP_NEW(&arena, double *, q)};
    for (size_t p = 0; p < count; p++) {
        const pap_basis *basis = &pieces[p].basis;
        sorted_rows *sorted = &all.sorted[p];
        *sorted = (sorted_rows){.hat = pap_hat_build(&arena, basis), .first = all.rows};
        pap_sort_by_group(&arena, clusters->codes, basis->rows, basis->n, all.clusters,
                          &sorted->order, &sorted->starts);
        all.rows += basis->n;
    }
    for (size_t s = 0; s < q; s++) {
        all.adjusted[s] = PAP_NEW(&arena, double, all.rows);
        all.scores[s] = PAP_NEW(&arena, double, all.clusters);
    }
    all.tasks =
        all.rows / ROWS_FOR_A_TASK < MOST_TASKS ? 1 + all.rows / ROWS_FOR_A_TASK : MOST_TASKS;
    pap_pool_run(pool, all.tasks, adjust_clusters, &all);
    const double df = q == 1 ? satterthwaite(&all) : hotelling(&arena, &all);
    for (size_t at = 0; at < q * q; at++)
        covariance[at] =
            isnan(df) ? NAN
                      : pap_vectors()->dot(all.scores[at / q], all.scores[at % q], all.clusters);
    pap_arena_free(&arena);
    return df;
}
