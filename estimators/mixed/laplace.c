/* Laplace's approximation to a generalised linear mixed model, as in lme4: at the mode b of the
 * effects, the rows' log likelihood, less b'G⁻¹b / 2, less half of log |I + Λ'Z'W Z Λ|.
 *
 * The gradient is exact. The last term moves with each row's linear predictor by
 * s = −(its conditional variance) × W′ / 2, and the mode takes back part of any such move, which
 * leaves s̃ = s − W Z N Z's. With e the rows' scores,
 *
 *     in β: X'(e + s̃)        in an entry of G: (Z'e / 2 + Z's̃)' G_a Z'e − tr(V⁻¹V_a) / 2
 *
 * The information is from differences of that gradient. */
#include <math.h>
#include <string.h>

#include "estimators/mixed/conditional.h"
#include "estimators/mixed/roots.h"
#include "estimators/regression/vector.h"

typedef struct {
    pap_glm model; /* on orthogonal regressors */
    pap_random_design *design;
    pap_arena arena; /* for one step towards the mode */
    pap_elimination system;
    double *fixed, *predictor, *score, *weight;
    double *centre; /* Z b at the last point that the search accepted */
} laplace;

static double rows_likelihood(laplace *job, const double *random)
{
    for (size_t i = 0; i < job->model.rows; i++)
        job->predictor[i] = job->fixed[i] + random[i];
    const pap_response_rows rows = {job->model.rows, job->model.y, job->predictor, NULL,
                                    job->score,      job->weight};
    return pap_response_evaluate(job->model.response, &rows);
}

/* Penalised reweighted least squares, from `random`, which ends as Z b. Returns the likelihood. The
 * penalty needs no inverse: after a full step, G⁻¹b is Z' times the working scores left over. */
static double find_mode(laplace *job, const double *parameters, double *random)
{
    enum { MOST_STEPS = 100, MOST_HALVINGS = 30 };
    const pap_vector_ops *vectors = pap_vectors();
    const size_t rows = job->model.rows;
    pap_arena arena = {0};
    double *left = PAP_NEW(&arena, double, rows), *next_left = PAP_NEW(&arena, double, rows);
    double *next = PAP_NEW(&arena, double, rows), value = -INFINITY, moved = INFINITY, out = NAN;
    pap_glm_predict(&job->model, parameters, 0, rows, job->fixed);
    rows_likelihood(job, random);
    for (size_t step = 0; step < MOST_STEPS; step++) {
        pap_arena_free(&job->arena);
        pap_random_design_sum(job->design, job->weight, NULL);
        if (!pap_eliminate(&job->arena, job->design, parameters + job->model.count, &job->system))
            break;
        if (moved < 1e-6) { /* so what remains is of the order of its square */
            out = value - job->system.log_determinant / 2;
            break;
        }
        for (size_t i = 0; i < rows; i++)
            next_left[i] = job->score[i] + job->weight[i] * random[i];
        const double *pull = pap_effects_from_rows(&job->arena, job->design, next_left);
        memset(next, 0, rows * sizeof *next);
        pap_effects_add_to_rows(job->design, pap_effects_solve(&job->arena, &job->system, pull),
                                next);
        moved = 0;
        for (size_t i = 0; i < rows; i++) {
            next_left[i] -= job->weight[i] * next[i];
            moved = fabs(next[i] - random[i]) > moved ? fabs(next[i] - random[i]) : moved;
        }

        /* The start need not be an effect that G allows, so the first step shrinks towards 0. */
        if (!step)
            memset(random, 0, rows * sizeof *random);
        const double needed = step ? value - 1e-10 * fabs(value) : rows_likelihood(job, random);
        for (size_t halvings = 0; halvings < MOST_HALVINGS; halvings++) {
            value = rows_likelihood(job, next) - vectors->dot(next, next_left, rows) / 2;
            if (value >= needed || moved < 1e-3)
                break;
            for (size_t i = 0; i < rows; i++) {
                next[i] = (next[i] + random[i]) / 2;
                next_left[i] = (next_left[i] + left[i]) / 2;
            }
        }
        memcpy(random, next, rows * sizeof *random);
        memcpy(left, next_left, rows * sizeof *left);
    }
    pap_arena_free(&arena);
    return out;
}

/* Adds `scale` times the gradient at the mode just found. */
static void add_gradient(laplace *job, const double *parameters, double scale, double *out)
{
    const pap_vector_ops *vectors = pap_vectors();
    const pap_random_design *design = job->design;
    pap_arena *arena = &job->arena;
    const size_t rows = job->model.rows, count = job->model.count, entries = design->entry_count;
    double *s = pap_effects_row_variances(arena, &job->system);
    for (size_t i = 0; i < rows; i++) {
        const double mean = job->model.y[i] - job->score[i];
        s[i] *= -job->weight[i] * (job->model.response == PAP_LOGIT ? 1 - 2 * mean : 1) / 2;
    }
    double *taken = PAP_NEW(arena, double, rows);
    const double *pull = pap_effects_from_rows(arena, design, s);
    pap_effects_add_to_rows(design, pap_effects_solve(arena, &job->system, pull), taken);
    for (size_t i = 0; i < rows; i++)
        s[i] += job->score[i] - job->weight[i] * taken[i];
    for (size_t j = 0; j < count; j++)
        out[j] += scale * vectors->dot(job->model.x[j], s, rows);

    vectors->add_scaled(s, -0.5, job->score, rows);
    const pap_covariance_slopes slopes = {.traces = PAP_NEW(arena, double, entries)};
    pap_elimination_slopes(&job->system, &slopes, NULL);
    vectors->shift_scale(slopes.traces, 0, -0.5, entries);
    pap_effects_add_forms(design, pap_effects_from_rows(arena, design, s),
                          pap_effects_from_rows(arena, design, job->score), slopes.traces);
    const pap_dense jacobian =
        pap_roots_jacobian(arena, design->entries, entries, parameters + count);
    for (size_t a = 0; a < entries; a++)
        vectors->add_scaled(out + count, scale * slopes.traces[a], pap_dense_row(jacobian, a),
                            entries);
}

static double evaluate(void *context, const double *parameters, double needed, double *gradient,
                       pap_dense information)
{
    const double width = 1e-4;
    laplace *job = context;
    const size_t count = information.rows, rows = job->model.rows;
    pap_arena arena = {0};
    double *random = pap_dense_of(&arena, job->centre, 1, rows).values;
    double value = find_mode(job, parameters, random);
    if (!(value >= needed))
        goto done;
    memcpy(job->centre, random, rows * sizeof *random);
    add_gradient(job, parameters, 1, gradient);
    double *near = pap_dense_of(&arena, parameters, 1, count).values;
    for (size_t j = 0; j < count && !isnan(value); near[j] = parameters[j], j++) {
        memcpy(random, job->centre, rows * sizeof *random);
        for (int side = 1; side >= -1; side -= 2) {
            near[j] = parameters[j] + side * width;
            if (isnan(find_mode(job, near, random))) {
                value = NAN;
                break;
            }
            add_gradient(job, near, -side / (2 * width), pap_dense_row(information, j));

            /* The mode on the other side is nearly this one's mirror image. */
            for (size_t i = 0; i < rows; i++)
                random[i] = 2 * job->centre[i] - random[i];
        }
    }
done:
    pap_arena_free(&arena);
    return value;
}

/* Takes parameters on the orthogonal regressors back to the model's own. */
static void restore(pap_arena *arena, pap_dense whitener, pap_maximum *maximum)
{
    const size_t entries = maximum->covariance.rows - whitener.rows;
    const pap_dense back =
        pap_dense_new(arena, whitener.rows + entries, whitener.columns + entries);
    for (size_t i = 0; i < whitener.rows; i++)
        memcpy(pap_dense_row(back, i), pap_dense_row(whitener, i),
               whitener.columns * sizeof(double));
    for (size_t a = 0; a < entries; a++)
        pap_dense_row(back, whitener.rows + a)[whitener.columns + a] = 1;
    maximum->parameters =
        pap_dense_cross(arena, pap_dense_of(arena, maximum->parameters, back.rows, 1), back).values;
    maximum->covariance = pap_dense_form(arena, back, maximum->covariance, back);
}

pap_maximum pap_laplace_maximise(pap_arena *arena, const pap_glm *model, pap_random_design *design)
{
    pap_arena scratch = {0};
    const size_t rows = model->rows;
    const pap_reml_basis basis =
        pap_reml_basis_of(&scratch, model->x, model->count, model->y, NULL, rows);
    laplace job = {*model,
                   design,
                   .fixed = PAP_NEW(&scratch, double, rows),
                   .predictor = PAP_NEW(&scratch, double, rows),
                   .score = PAP_NEW(&scratch, double, rows),
                   .weight = PAP_NEW(&scratch, double, rows),
                   .centre = PAP_NEW(&scratch, double, rows)};
    job.model.x = basis.columns;
    job.model.count = basis.rank;

    /* Regressors that separate the outcomes without random effects do so with them. */
    const pap_maximum plain = pap_glm_maximise(&scratch, &job.model).maximum;
    pap_maximum maximum = {.state = plain.state};
    if (plain.state == PAP_CONVERGED) {
        const size_t count = basis.rank + design->entry_count;
        double *start = PAP_NEW(&scratch, double, count);
        memcpy(start, plain.parameters, basis.rank * sizeof *start);
        memcpy(start + basis.rank, pap_random_design_start(&scratch, design),
               design->entry_count * sizeof *start);
        pap_random_design_reserve(&scratch, design, 0);
        maximum = pap_maximise(arena, &(pap_likelihood){count, evaluate, &job, .unit = 1}, start);
        restore(arena, basis.whitener, &maximum);
    }
    pap_arena_free(&job.arena);
    pap_arena_free(&scratch);
    return maximum;
}
