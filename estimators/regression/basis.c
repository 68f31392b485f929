#include "estimators/regression/basis.h"

#include <stdlib.h>
#include <string.h>

#include "estimators/numeric/gram.h"
#include "estimators/regression/overlap.h"
#include "estimators/regression/vector.h"

void pap_basis_regroup(pap_arena *arena, pap_basis *basis, const double *weights,
                       const uint32_t *group, size_t groups)
{
    double *mass = PAP_NEW(arena, double, groups);
    basis->mass = mass;
    basis->groups = groups;
    basis->groups_used = 0;
    basis->group = groups > 1 ? group : NULL;
    for (size_t i = 0; groups > 1 && i < basis->n; i++)
        mass[group[i]] += weights ? weights[pap_basis_row(basis, i)] : 1;
    if (groups == 1)
        mass[0] =
            weights ? pap_vectors()->dot(basis->root, basis->root, basis->n) : (double)basis->n;
    for (size_t g = 0; g < groups; g++)
        basis->groups_used += mass[g] > 0;
}

pap_basis pap_basis_start(pap_arena *arena, const uint32_t *rows, size_t n, const double *weights,
                          const uint32_t *group, size_t groups)
{
    pap_basis basis = {.rows = rows, .n = n};
    if (weights) {
        double *root = PAP_NEW(arena, double, n);
        for (size_t i = 0; i < n; i++)
            root[i] = sqrt(weights[pap_basis_row(&basis, i)]);
        basis.root = root;
    }
    uint32_t *own = group && groups > 1 ? PAP_NEW(arena, uint32_t, n) : NULL;
    for (size_t i = 0; own && i < n; i++)
        own[i] = group[pap_basis_row(&basis, i)];
    pap_basis_regroup(arena, &basis, weights, own, own ? groups : 1);
    return basis;
}

static double *weighted(const pap_basis *basis, double *x)
{
    for (size_t i = 0; basis->root && i < basis->n; i++)
        x[i] *= basis->root[i];
    return x;
}

double *pap_basis_take(pap_arena *arena, const pap_basis *basis, const double *values)
{
    double *x = PAP_NEW(arena, double, basis->n + 1);
    for (size_t i = 0; i < basis->n; i++)
        x[i] = values[pap_basis_row(basis, i)];
    return weighted(basis, x);
}

double *pap_basis_copy(pap_arena *arena, const pap_basis *basis, const double *x)
{
    return memcpy(PAP_NEW(arena, double, basis->n + 1), x, basis->n * sizeof *x);
}

double **pap_basis_vectors(pap_arena *arena, const pap_basis *basis, size_t count)
{
    /* An odd number of cache lines apart, so that a row's values do not compete for one set. */
    const size_t stride = ((basis->n / 8 + 1) | 1) * 8;
    double **vectors = PAP_NEW(arena, double *, count);
    double *cells = PAP_NEW(arena, double, (count * stride) + 7);
    cells += -((uintptr_t)cells / sizeof *cells) % 8; /* to the start of a line */
    for (size_t j = 0; j < count; j++)
        vectors[j] = cells + j * stride;
    return vectors;
}

void pap_basis_term(const pap_basis *basis, const pap_term *term, double *x)
{
    pap_term_gather(term, basis->rows, basis->n, x, 1);
    weighted(basis, x);
}

static double clear_below(double *x, size_t n, double least)
{
    const double squares = pap_vectors()->dot(x, x, n);
    if (squares > least)
        return squares;
    memset(x, 0, n * sizeof *x);
    return 0;
}

double pap_basis_absorb(const pap_basis *basis, double *x, double *means)
{
    const pap_effect first = pap_basis_effect(basis);
    double *own = means ? means : pap_alloc(basis->groups, sizeof *own), level = 0;
    /* Slopes and crossed effects are solved for, which leaves more rounding than a mean does. */
    const double solved = basis->further ? 1e-18 * pap_vectors()->dot(x, x, basis->n) : 0;
    pap_effect_remove(&first, x, own);
    for (size_t g = 0; g < basis->groups; g++)
        level += basis->mass[g] * own[g] * own[g];
    if (!means)
        free(own);
    if (basis->crossed)
        pap_crossed_remove(basis->crossed, x);
    return clear_below(x, basis->n, fmax(1e-21 * level, solved));
}

void pap_basis_residuals(const pap_basis *basis, double *const *x, size_t count, double least,
                         double *squares)
{
    const double *const *columns = (const double *const *)basis->columns;
    for (size_t k = 0; k < count; k++)
        squares[k] = pap_basis_absorb(basis, x[k], NULL);
    if (!basis->rank)
        return;
    double *cells = pap_alloc(count * basis->rank, sizeof *cells);
    double **slopes = pap_alloc(count, sizeof *slopes);
    for (size_t k = 0; k < count; k++)
        slopes[k] = cells + k * basis->rank;
    pap_vectors()->cross(columns, basis->rank, (const double *const *)x, count, basis->n, slopes);
    pap_vectors()->subtract(x, count, columns, basis->rank, basis->n,
                            (const double *const *)slopes);
    for (size_t k = 0; k < count; k++)
        squares[k] = clear_below(x[k], basis->n, least * squares[k]);
    free(slopes);
    free(cells);
}

double pap_basis_residual(const pap_basis *basis, double *x, double least)
{
    double squares;
    pap_basis_residuals(basis, &x, 1, least, &squares);
    return squares;
}

/* Copies of a basis may share its list of columns, so the list is never changed in place. */
static double **make_room(pap_arena *arena, pap_basis *basis, size_t more)
{
    double **columns = PAP_NEW(arena, double *, basis->rank + more);
    for (size_t j = 0; j < basis->rank; j++)
        columns[j] = basis->columns[j];
    basis->columns = columns;
    basis->leverage = NULL;
    return columns + basis->rank;
}

void pap_basis_push(pap_arena *arena, pap_basis *basis, double *x, double squares)
{
    pap_vectors()->shift_scale(x, 0, 1 / sqrt(squares), basis->n);
    *make_room(arena, basis, 1) = x;
    basis->rank++;
}

enum { ROWS_FOR_A_TASK = 8192 };

typedef struct {
    double *const *columns;
    pap_factor factor;
    size_t rows;
} division;

static void divide_rows(void *context, size_t task)
{
    const division *job = context;
    const size_t end = (task + 1) * ROWS_FOR_A_TASK;
    pap_vectors()->solve(job->columns, job->factor.rank, job->factor.lower, job->factor.count,
                         task * ROWS_FOR_A_TASK, end < job->rows ? end : job->rows);
}

/* Sets the lower triangle. A few columns are multiplied where they lie, a run of rows at a time,
 * because the general routine would spend longer in laying them out. */
static void multiply(double *const *columns, size_t count, size_t n, pap_pool *pool, double *gram)
{
    enum { FEW = 64, BAND = 4, RUN = 1024 };
    if (count > FEW) {
        pap_gram((const double *const *)columns, count, n, pool, gram);
        return;
    }
    const pap_vector_ops *ops = pap_vectors();
    const double *run[FEW];
    double sums[BAND][FEW], *const lines[BAND] = {sums[0], sums[1], sums[2], sums[3]};
    for (size_t first = 0; first < n; first += RUN) {
        for (size_t j = 0; j < count; j++)
            run[j] = columns[j] + first;
        for (size_t top = 0; top < count; top += BAND) {
            const size_t end = top + BAND < count ? top + BAND : count;
            ops->cross(run, end, run + top, end - top, n - first < RUN ? n - first : RUN, lines);
            for (size_t j = top; j < end; j++)
                ops->add_scaled(gram + j * count, 1, sums[j - top], j + 1);
        }
    }
}

/* Divides the columns by the Cholesky factor of their Gram matrix, and moves those that stay to the
 * front. Returns the least share of a column that was its own. The columns of `map`, which have
 * `length` values, undergo the same unless it is NULL. */
static double orthonormalise(double **columns, size_t *count, size_t n, double **map, size_t length,
                             pap_pool *pool)
{
    pap_arena arena = {0};
    const size_t width = *count;
    double *gram = PAP_NEW(&arena, double, width *width), least = 1;
    multiply(columns, width, n, pool, gram);
    division job = {columns, pap_factor_gram(&arena, gram, width, width, NULL), n + 1};
    for (size_t j = 0; j < job.factor.rank; j++) {
        const size_t from = job.factor.kept[j];
        const double pivot = job.factor.lower[j * width + j];
        least = fmin(least, pivot * pivot / gram[from * width + from]);
        columns[j] = columns[from];
        if (map)
            map[j] = map[from];
    }
    if (map)
        pap_vectors()->solve(map, job.factor.rank, job.factor.lower, width, 0, length);
    pap_pool_run(pool, n / ROWS_FOR_A_TASK + 1, divide_rows, &job);
    *count = job.factor.rank;
    pap_arena_free(&arena);
    return least;
}

bool *pap_basis_span(pap_arena *arena, pap_basis *basis, double *const *columns, size_t count,
                     pap_pool *pool)
{
    return pap_basis_span_mapped(arena, basis, columns, count, pool, NULL);
}

bool *pap_basis_span_mapped(pap_arena *arena, pap_basis *basis, double *const *columns,
                            size_t count, pap_pool *pool, double ***map)
{
    bool *aliased = PAP_NEW(arena, bool, count);
    double **identity = map ? pap_basis_vectors(arena, &(pap_basis){.n = count}, count) : NULL;
    for (size_t j = 0; map && j < count; j++)
        identity[j][j] = 1;
    if (map)
        *map = identity;
    if (count == 0)
        return aliased;
    double **added = memcpy(make_room(arena, basis, count), columns, count * sizeof *columns);
    size_t rank = count;
    /* A second pass restores the digits that near collinearity costs (Fukaya et al. 2014). */
    if (orthonormalise(added, &rank, basis->n, identity, count, pool) < 1e-3)
        orthonormalise(added, &rank, basis->n, identity, count, pool);
    for (size_t j = 0, kept = 0; j < count; j++) {
        aliased[j] = kept == rank || added[kept] != columns[j];
        kept += !aliased[j];
    }
    basis->rank += rank;
    return aliased;
}

void pap_basis_leverage(const pap_basis *basis, double *out)
{
    if (basis->leverage) {
        memcpy(out, basis->leverage, basis->n * sizeof *out);
        return;
    }
    const double even = basis->groups ? 1 / basis->mass[0] : 0;
    for (size_t i = 0; i < basis->n; i++) {
        const double root = pap_basis_root(basis, i);
        out[i] = root * root * (basis->group ? 1 / basis->mass[basis->group[i]] : even);
    }
    for (size_t k = 0; k < basis->slope_count; k++)
        pap_vectors()->add_squares(out, 1, basis->slopes[k], basis->n);
    if (basis->crossed)
        pap_overlap_leverage(basis->crossed, out);
    for (size_t j = 0; j < basis->rank; j++)
        pap_vectors()->add_squares(out, 1, basis->columns[j], basis->n);
}

void pap_basis_keep_leverage(pap_arena *arena, pap_basis *basis)
{
    double *leverage = PAP_NEW(arena, double, basis->n);
    pap_basis_leverage(basis, leverage);
    basis->leverage = leverage;
}
