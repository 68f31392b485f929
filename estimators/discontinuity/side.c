#include "estimators/discontinuity/side.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "estimators/numeric/gram.h"

/* The share of a column's sum of squares below which the earlier ones determine it. */
static const double collinear = 1e-11;

size_t pap_side_within(const pap_side *side, double bandwidth)
{
    size_t low = 0, high = side->rows;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (fabs(side->x[middle]) < bandwidth)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static double polynomial(const double *coefficients, size_t order, double at)
{
    double value = coefficients[order];
    while (order--)
        value = value * at + coefficients[order];
    return value;
}

/* The kernel's sums of `values`, or of 1, times each power of x / bandwidth below `count`. */
static void add_moments(const pap_local_fit *fit, const double *values, size_t count, double *sums)
{
    for (size_t i = 0; i < fit->rows; i++) {
        const double scaled = fit->side->x[i] / fit->bandwidth;
        double term = (1 - fabs(scaled)) * (values ? values[i] : 1);
        for (size_t power = 0; power < count; power++) {
            sums[power] += term;
            term *= scaled;
        }
    }
}

pap_local_fit pap_local_fit_of(pap_arena *arena, const pap_side *side, size_t order,
                               double bandwidth)
{
    assert(order <= PAP_MAX_LOCAL_ORDER);
    pap_local_fit fit = {side, order, pap_side_within(side, bandwidth), .bandwidth = bandwidth};
    double moments[2 * PAP_MAX_LOCAL_ORDER + 1] = {0};
    add_moments(&fit, NULL, 2 * order + 1, moments);
    const pap_dense gram = pap_dense_new(arena, order + 1, order + 1);
    for (size_t j = 0; j <= order; j++)
        memcpy(pap_dense_row(gram, j), moments + j, (order + 1) * sizeof *moments);
    const pap_inversion inversion = pap_dense_invert(arena, gram, collinear);
    fit.inverse = inversion.inverse;
    fit.singular = inversion.rank <= order || fit.rows <= order + 1;
    return fit;
}

double *pap_local_weights(pap_arena *arena, const pap_local_fit *fit, size_t power, size_t rows)
{
    assert(rows >= fit->rows);
    double *weights = PAP_NEW(arena, double, rows), unit = 1;
    for (size_t k = 0; k < power; k++)
        unit /= fit->bandwidth;
    for (size_t i = 0; i < fit->rows; i++) {
        const double scaled = fit->side->x[i] / fit->bandwidth;
        weights[i] = unit * (1 - fabs(scaled)) *
                     polynomial(pap_dense_row(fit->inverse, power), fit->order, scaled);
    }
    return weights;
}

double pap_weighted_sum(const double *weights, const double *values, size_t rows)
{
    double sum = 0;
    for (size_t i = 0; i < rows; i++)
        sum += weights[i] * values[i];
    return sum;
}

/* Rows from `first` up to `end`, and their sum. */
typedef struct {
    size_t first, end;
    double sum;
} window;

static void take_outer_value(window *near, const double *running, const double *u, size_t rows)
{
    const double value = running[near->end];
    while (near->end < rows && running[near->end] == value)
        near->sum += u[near->end++];
}

static void take_inner_value(window *near, const double *running, const double *u)
{
    const double value = running[near->first - 1];
    while (near->first && running[near->first - 1] == value)
        near->sum += u[--near->first];
}

static double variance_by_neighbours(const double *running, const double *weights, const double *u,
                                     size_t rows)
{
    enum { NEIGHBOURS = 3 };
    double variance = 0;
    for (size_t first = 0, end; first < rows; first = end) {
        window near = {first, first, 0};
        take_outer_value(&near, running, u, rows);
        end = near.end;
        while (near.end - near.first <= NEIGHBOURS && near.end - near.first < rows) {
            const double inner =
                near.first ? fabs(running[first] - running[near.first - 1]) : INFINITY;
            const double outer =
                near.end < rows ? fabs(running[near.end] - running[first]) : INFINITY;
            if (inner <= outer)
                take_inner_value(&near, running, u);
            if (outer <= inner)
                take_outer_value(&near, running, u, rows);
        }
        const double others = (double)(near.end - near.first - 1);
        for (size_t i = first; i < end; i++) {
            const double miss = weights[i] * (u[i] - (near.sum - u[i]) / others);
            variance += others / (others + 1) * miss * miss;
        }
    }
    return variance;
}

static double variance_by_clusters(const pap_local_fit *fit, const double *weights, const double *u,
                                   size_t rows)
{
    const pap_side *side = fit->side;
    double moments[PAP_MAX_LOCAL_ORDER + 1] = {0}, coefficients[PAP_MAX_LOCAL_ORDER + 1] = {0};
    add_moments(fit, u, fit->order + 1, moments);
    for (size_t j = 0; j <= fit->order; j++)
        coefficients[j] = pap_weighted_sum(pap_dense_row(fit->inverse, j), moments, fit->order + 1);
    double *totals = pap_alloc(side->clusters, sizeof *totals), present = 0;
    bool *seen = pap_alloc(side->clusters, sizeof *seen);
    for (size_t i = 0; i < rows; i++) {
        totals[side->cluster[i]] +=
            weights[i] * (u[i] - polynomial(coefficients, fit->order, side->x[i] / fit->bandwidth));
        present += !seen[side->cluster[i]];
        seen[side->cluster[i]] = true;
    }
    const double squares = pap_weighted_sum(totals, totals, side->clusters);
    free(totals);
    free(seen);
    return present < 2 ? NAN
                       : present / (present - 1) * (double)(rows - 1) /
                             (double)(rows - fit->order - 1) * squares;
}

double pap_local_variance(const pap_local_fit *fit, const double *weights, const double *u,
                          size_t rows)
{
    return fit->side->cluster ? variance_by_clusters(fit, weights, u, rows)
                              : variance_by_neighbours(fit->side->running, weights, u, rows);
}

/* The columns are each fit's powers, the covariates, the outcome and any take-up. */
typedef struct {
    const pap_local_fit *fits;
    size_t powers;
} stacked_fits;

/* Covariates are taken from a value of their own, so that a large mean costs no digits. */
static double covariate_at(const stacked_fits *all, const pap_side *side, size_t k, size_t row)
{
    return side->covariates[k][row] - all->fits->side->covariates[k][0];
}

static void fill_column(const void *context, size_t column, size_t first, size_t rows, double *out,
                        size_t stride)
{
    const stacked_fits *all = context;
    const size_t each = all->fits->order + 1, k = column - all->powers;
    for (size_t i = 0; i < rows; i++) {
        const size_t which = first + i >= all->fits->rows,
                     row = first + i - which * all->fits->rows;
        const pap_side *side = all->fits[which].side;
        const double scaled = side->x[row] / all->fits[which].bandwidth;
        double value = column / each == which;
        if (column >= all->powers)
            value = k < side->covariate_count    ? covariate_at(all, side, k, row)
                    : k == side->covariate_count ? side->y[row]
                                                 : side->takeup[row];
        for (size_t power = 0; column < all->powers && power < column % each; power++)
            value *= scaled;
        out[i * stride] = value * sqrt(1 - fabs(scaled));
    }
}

/* The covariates' coefficients, in a row for the outcome and one for any take-up. */
static pap_dense covariate_effects(pap_arena *arena, const pap_local_fit *fits, size_t count)
{
    const stacked_fits all = {fits, count * (fits->order + 1)};
    const size_t covariates = fits->side->covariate_count, size = all.powers + covariates;
    const size_t outcomes = fits->side->takeup ? 2 : 1;
    const pap_dense gram = pap_dense_new(arena, size + outcomes, size + outcomes);
    pap_gram_of(&(pap_gram_source){gram.rows, fits->rows + (count > 1 ? fits[1].rows : 0),
                                   fill_column, &all},
                NULL, gram.values);
    const pap_inversion inversion =
        pap_dense_invert(arena, pap_dense_part(arena, gram, 0, 0, size, size), collinear);
    const pap_dense effects = pap_dense_times(
        arena, pap_dense_part(arena, gram, size, 0, outcomes, size), inversion.inverse);
    return pap_dense_part(arena, effects, 0, all.powers, outcomes, covariates);
}

void pap_local_adjust(pap_arena *arena, const pap_local_fit *fits, const size_t *rows, size_t count,
                      pap_net_values *out)
{
    const size_t covariates = fits->side->covariate_count;
    const pap_dense effects = covariates ? covariate_effects(arena, fits, count) : (pap_dense){0};
    for (size_t f = 0; f < count; f++) {
        const pap_side *side = fits[f].side;
        const double *const gross[] = {side->y, side->takeup};
        double *net[] = {NULL, NULL};
        for (size_t v = 0; v < PAP_COUNT(gross) && gross[v]; v++) {
            net[v] = memcpy(PAP_NEW(arena, double, rows[f]), gross[v], rows[f] * sizeof(double));
            for (size_t k = 0; k < covariates; k++)
                for (size_t i = 0; i < rows[f]; i++)
                    net[v][i] -= pap_dense_row(effects, v)[k] * side->covariates[k][i];
        }
        out[f] = (pap_net_values){net[0], net[1]};
    }
}

void pap_net_linearise(const pap_net_values *net, size_t rows, double of_y, double of_takeup)
{
    for (size_t i = 0; i < rows; i++)
        net->y[i] = (net->y[i] - net->takeup[i] * of_y / of_takeup) / of_takeup;
}
