#include "estimators/likelihood/newton.h"

#include <math.h>
#include <string.h>

#include "estimators/numeric/gram.h"
#include "estimators/numeric/least_squares.h"
#include "estimators/regression/vector.h"

enum { MOST_STEPS = 200, MOST_HALVINGS = 50, FLAT_STEPS = 3 };

/* The decrement g'H⁻¹g is the square of the step's length in standard errors. Below SETTLED the
 * search ends; below NOISY it ends if rounding keeps the decrement from falling. */
static const double SETTLED = 1e-14, NOISY = 1e-9;

/* Shares of a diagonal below which no information is left: of a concave likelihood, and another. */
static const double VANISHED = 1e-13, LEVEL = 1e-8;

typedef struct {
    double value, *parameters, *gradient;
    pap_dense information;
} point;

typedef struct {
    double *change, decrement;
    pap_dense inverse;
    size_t rank;
} step;

/* Whether the likelihood is at least `needed` at the point's parameters, with finite slopes. */
static bool reaches(const pap_likelihood *likelihood, point *at, double needed)
{
    const size_t count = likelihood->count;
    memset(at->gradient, 0, count * sizeof *at->gradient);
    memset(at->information.values, 0, count * count * sizeof(double));
    at->value = likelihood->evaluate(likelihood->context, at->parameters, needed, at->gradient,
                                     at->information);
    pap_gram_mirror(at->information.values, count);
    const pap_vector_ops *vectors = pap_vectors();
    return at->value >= needed && isfinite(at->value + vectors->sum(at->gradient, count) +
                                           vectors->sum(at->information.values, count * count));
}

/* Where the information is not positive definite, each eigenvalue counts by its size, so that the
 * step climbs (Dauphin and others 2014). A saddle is left along the direction that curves up. */
static void climb(pap_arena *arena, const point *at, step *out)
{
    const size_t count = at->information.rows;
    const pap_vector_ops *vectors = pap_vectors();
    double *scale = PAP_NEW(arena, double, count), *values = PAP_NEW(arena, double, count);
    for (size_t i = 0; i < count; i++) {
        const double diagonal = pap_dense_row(at->information, i)[i];
        scale[i] = diagonal == 0 ? 0 : 1 / sqrt(fabs(diagonal) + 1);
    }
    const pap_dense scaled = pap_dense_of(arena, at->information.values, count, count);
    for (size_t i = 0; i < count * count; i++)
        scaled.values[i] *= scale[i / count] * scale[i % count];
    const pap_dense directions = pap_dense_eigen(arena, scaled, values);
    out->inverse = pap_dense_new(arena, count, count);
    for (size_t e = 0; e < count; e++) {
        double *direction = pap_dense_row(directions, e);
        for (size_t i = 0; i < count; i++)
            direction[i] *= scale[i];
        const double slope = vectors->dot(direction, at->gradient, count);
        double length = slope / fmax(fabs(values[e]), 1e-6);
        if (values[e] < -1e-3 && fabs(length) < 0.1)
            length = copysign(0.1, slope);
        vectors->add_scaled(out->change, length, direction, count);
        out->decrement += length * length * fmax(fabs(values[e]), 1e-6);
        for (size_t i = 0; values[e] > LEVEL && i < count; i++)
            vectors->add_scaled(pap_dense_row(out->inverse, i), direction[i] / values[e], direction,
                                count);
    }
}

/* A parameter that is `held` has its information removed, and so does not move. */
static step step_from(pap_arena *arena, const point *at, const bool *held, bool concave,
                      double share)
{
    const size_t count = at->information.rows;
    for (size_t i = 0; i < count; i++)
        if (held[i])
            pap_dense_row(at->information, i)[i] = 0;
    const pap_inversion inversion = pap_dense_invert(arena, at->information, share);
    step out = {PAP_NEW(arena, double, count), 0, inversion.inverse, inversion.rank};
    if (!concave && inversion.rank < count) {
        climb(arena, at, &out);
        return out;
    }
    const pap_vector_ops *vectors = pap_vectors();
    for (size_t i = 0; i < inversion.rank; i++) {
        const double *direction = pap_dense_row(inversion.whitener, i);
        const double length = vectors->dot(direction, at->gradient, count);
        vectors->add_scaled(out.change, length, direction, count);
        out.decrement += length * length;
    }
    return out;
}

/* Moves by the first of the step, its half, its quarter and so on that loses only rounding. */
static bool advance(const pap_likelihood *likelihood, point *at, const step *full, double *origin)
{
    const double needed = at->value - 1e-10 * (fabs(at->value) + likelihood->unit);
    memcpy(origin, at->parameters, likelihood->count * sizeof *origin);
    for (int halvings = 0; halvings < MOST_HALVINGS; halvings++) {
        for (size_t i = 0; i < likelihood->count; i++)
            at->parameters[i] = origin[i] + ldexp(full->change[i], -halvings);
        if (reaches(likelihood, at, needed))
            return true;
    }
    return false;
}

/* Separation shows as steps that stay long, by the information at the start, while the information
 * along them vanishes and with it the decrement. */
pap_maximum pap_maximise(pap_arena *arena, const pap_likelihood *likelihood, const double *start)
{
    const size_t count = likelihood->count;
    const bool concave = likelihood->concave;
    pap_arena scratch = {0}, of_step = {0};
    pap_maximum out = {PAP_NOT_CONVERGED, NAN, pap_dense_of(arena, start, 1, count).values,
                       pap_dense_new(arena, count, count)};
    point at = {NAN, out.parameters, PAP_NEW(&scratch, double, count),
                pap_dense_new(&scratch, count, count)};
    if (!reaches(likelihood, &at, -INFINITY))
        goto done;
    const pap_dense first = pap_dense_of(&scratch, at.information.values, count, count);
    bool *held = PAP_NEW(&scratch, bool, count);
    double previous = INFINITY;
    for (size_t steps = 0, flat = 0, rank = 0; steps < MOST_STEPS; steps++) {
        pap_arena_free(&of_step);
        const double share = !concave ? LEVEL : steps ? VANISHED : PAP_COLLINEAR;
        const step next = step_from(&of_step, &at, held, concave, share);
        if (concave && !steps) {
            rank = next.rank;
            for (size_t i = 0; i < count; i++)
                held[i] = pap_dense_row(next.inverse, i)[i] == 0;
        }
        const double decrement = next.decrement / likelihood->unit;
        const bool settled = decrement < SETTLED || (decrement < NOISY && decrement > previous / 2);
        const double length = pap_dense_between(next.change, first, next.change) / likelihood->unit;
        const bool runs_off = concave && settled && length > 1e-8 + 1e3 * decrement;
        flat = runs_off ? flat + 1 : 0;
        if (next.rank < rank || flat == FLAT_STEPS) {
            out.state = PAP_SEPARATED;
            break;
        }
        if (settled && !runs_off) {
            pap_vectors()->add_scaled(out.parameters, 1, next.change, count);
            pap_dense_add(out.covariance, 1, next.inverse);
            out.state = PAP_CONVERGED;
            out.value = at.value;
            break;
        }
        previous = decrement;
        if (!advance(likelihood, &at, &next, PAP_NEW(&of_step, double, count)))
            break;
    }
done:
    pap_arena_free(&of_step);
    pap_arena_free(&scratch);
    return out;
}
