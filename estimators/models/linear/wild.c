/* Let a be the term's factors on the outcomes, u the residuals, and `gap` the estimate less a null.
 * Under that null the residuals are u + gap a / |a|^2. So a draw's estimate is linear in the gap
 * and its variance is quadratic, and five numbers a draw serve every null. */
#include "estimators/models/linear/wild.h"

#include <string.h>

#include "base/random.h"
#include "estimators/numeric/student.h"
#include "estimators/regression/vector.h"

/* With fewer clusters than this, signs alone give too few different draws (Webb 2023). */
enum { FEWEST_FOR_SIGNS = 12, DRAWS_FOR_A_TASK = 256 };

/* Scores are linear in the weights. With few clusters that map is tabulated, and spares each draw a
 * pass over the rows. */
enum { MOST_TABULATED = 1000 };

typedef struct {
    double estimate[2], variance[3]; /* polynomials in the gap */
} wild_draw;

typedef struct {
    pap_piece piece;
    pap_grouping clusters;
    const double
        *parts[2];     /* the residuals under a null are the first, plus gap times the second */
    double *totals[2]; /* each cluster's sum of a times each part */
    double **table[2]; /* [h][g]: the score of cluster h if only g has a weight, of 1; or NULL */
    double variance;   /* the observed sum of squared scores */
    pap_digest key;
    bool enumerated;
    wild_draw *draws;
    size_t count;
} bootstrap;

/* Room for one draw at a time. */
typedef struct {
    double *weights, **outcomes, **scores;
} workspace;

static workspace workspace_for(pap_arena *arena, const bootstrap *job)
{
    const size_t size = job->clusters.count;
    return (workspace){PAP_NEW(arena, double, size), pap_basis_vectors(arena, &job->piece.basis, 2),
                       pap_basis_vectors(arena, &(pap_basis){.n = size}, 2)};
}

/* Each cluster's score when the outcome is a part times the clusters' weights. */
static void score_by_rows(const bootstrap *job, const workspace *own)
{
    const pap_basis *basis = &job->piece.basis;
    const uint32_t *codes = job->clusters.codes;
    double squares[2];
    for (size_t part = 0; part < 2; part++)
        for (size_t i = 0; i < basis->n; i++)
            own->outcomes[part][i] = own->weights[codes[i]] * job->parts[part][i];
    pap_basis_residuals(basis, own->outcomes, 2, 0, squares);
    for (size_t part = 0; part < 2; part++) {
        memset(own->scores[part], 0, job->clusters.count * sizeof(double));
        for (size_t i = 0; i < basis->n; i++)
            own->scores[part][codes[i]] += job->piece.influence[i] * own->outcomes[part][i];
    }
}

static void tabulate_cluster(void *context, size_t g)
{
    const bootstrap *job = context;
    pap_arena arena = {0};
    const workspace own = workspace_for(&arena, job);
    own.weights[g] = 1;
    score_by_rows(job, &own);
    for (size_t part = 0; part < 2; part++)
        for (size_t h = 0; h < job->clusters.count; h++)
            job->table[part][h][g] = own.scores[part][h];
    pap_arena_free(&arena);
}

static void draw_weights(const bootstrap *job, size_t draw, double *weights)
{
    const double sizes[] = {sqrt(0.5), 1, sqrt(1.5)};
    pap_random random;
    pap_random_start(&random, &job->key, draw);
    for (size_t g = 0; g < job->clusters.count; g++) {
        const size_t choice = job->enumerated ? draw >> g & 1 : pap_random_below(&random, 6);
        weights[g] = (choice & 1 ? -1 : 1) *
                     (job->clusters.count < FEWEST_FOR_SIGNS ? sizes[choice / 2] : 1);
    }
}

static void make_draws(void *context, size_t task)
{
    const bootstrap *job = context;
    const pap_vector_ops *ops = pap_vectors();
    const size_t size = job->clusters.count, end = (task + 1) * DRAWS_FOR_A_TASK;
    pap_arena arena = {0};
    const workspace room = workspace_for(&arena, job);
    double *const *scores = room.scores;
    for (size_t draw = task * DRAWS_FOR_A_TASK; draw < end && draw < job->count; draw++) {
        wild_draw *own = &job->draws[draw];
        draw_weights(job, draw, room.weights);
        if (!job->table[0])
            score_by_rows(job, &room);
        for (size_t part = 0; part < 2; part++) {
            own->estimate[part] = ops->dot(room.weights, job->totals[part], size);
            if (job->table[part])
                ops->cross((const double *const *)job->table[part], size,
                           (const double *[]){room.weights}, 1, size, &scores[part]);
        }
        own->variance[0] = ops->dot(scores[0], scores[0], size);
        own->variance[1] = 2 * ops->dot(scores[0], scores[1], size);
        own->variance[2] = ops->dot(scores[1], scores[1], size);
    }
    pap_arena_free(&arena);
}

/* The share of draws at least as extreme, ties included. Sampled draws count the observed one too.
 */
static double p_at(const bootstrap *job, double gap, pap_alternative alternative)
{
    const double side = alternative == PAP_LESS ? -1 : 1, t = side * gap / sqrt(job->variance);
    const double observed = alternative == PAP_TWO_SIDED ? fabs(t) : t;
    double extreme = !job->enumerated;
    for (const wild_draw *draw = job->draws; draw < job->draws + job->count; draw++) {
        const double drawn =
            side * (draw->estimate[0] + gap * draw->estimate[1]) /
            sqrt(draw->variance[0] + gap * (draw->variance[1] + gap * draw->variance[2]));
        extreme += !((alternative == PAP_TWO_SIDED ? fabs(drawn) : drawn) <
                     observed - 1e-9 * fabs(observed));
    }
    return extreme / ((double)job->count + !job->enumerated);
}

/* How far the nulls that are not rejected reach; `step` has the sign of their gaps. */
static double reach(const bootstrap *job, double step, double level)
{
    enum { MOST_DOUBLINGS = 20, HALVINGS = 40 };
    double inside = 0, outside = step;
    for (int k = 0; p_at(job, outside, PAP_TWO_SIDED) > level; k++) {
        if (k == MOST_DOUBLINGS)
            return step * INFINITY;
        inside = outside;
        outside *= 2;
    }
    for (int k = 0; k < HALVINGS; k++) {
        const double middle = (inside + outside) / 2;
        *(p_at(job, middle, PAP_TWO_SIDED) > level ? &inside : &outside) = middle;
    }
    return inside;
}

static void score_clusters(pap_arena *arena, bootstrap *job, pap_pool *pool)
{
    const pap_piece *piece = &job->piece;
    const size_t n = piece->basis.n, size = job->clusters.count;
    double *shift = pap_basis_copy(arena, &piece->basis, piece->influence);
    pap_vectors()->shift_scale(shift, 0, 1 / pap_vectors()->dot(shift, shift, n), n);
    job->parts[0] = piece->residuals;
    job->parts[1] = shift;
    for (size_t part = 0; part < 2; part++) {
        job->totals[part] = PAP_NEW(arena, double, size);
        for (size_t i = 0; i < n; i++)
            job->totals[part][job->clusters.codes[i]] += piece->influence[i] * job->parts[part][i];
        if (size <= MOST_TABULATED)
            job->table[part] = pap_basis_vectors(arena, &(pap_basis){.n = size}, size);
    }
    if (job->table[0])
        pap_pool_run(pool, size, tabulate_cluster, job);
    job->variance = pap_vectors()->dot(job->totals[0], job->totals[0], size);
}

pap_status pap_wild_bootstrap(const pap_model_fit *fit, const pap_hypothesis *hypothesis,
                              const pap_term_estimate *estimate, pap_finding *finding,
                              pap_error *err)
{
    const pap_model_sample *sample = fit->sample;
    const size_t size = sample->cluster_count ? sample->clusters[0].count : 0;
    const size_t draws = pap_json_count(sample->model->options, "draws");
    if (!size)
        return pap_fail(err, PAP_EINPUT,
                        "the wild bootstrap is for clusters, and the model has none. Name a "
                        "\"cluster\", or remove \"inference\"");
    pap_arena arena = {0};
    bootstrap job = {.piece = pap_linear_piece(&arena, fit, estimate->gradients),
                     .clusters = sample->clusters[0],
                     .key = pap_seed_key(&fit->job->seed, "wild", sample->model->seed_key),
                     .enumerated =
                         size >= FEWEST_FOR_SIGNS && size < 30 && (size_t)1 << size <= draws};
    job.count = job.enumerated ? (size_t)1 << size : draws;
    job.draws = PAP_NEW(&arena, wild_draw, job.count);
    score_clusters(&arena, &job, fit->job->services->pool);
    pap_pool_run(fit->job->services->pool, job.count / DRAWS_FOR_A_TASK + 1, make_draws, &job);
    const double gap = finding->estimate - hypothesis->null,
                 level = 2 * pap_hypothesis_tail(hypothesis);
    finding->p = p_at(&job, gap, hypothesis->alternative);
    finding->z = pap_normal_score(finding->p, hypothesis->alternative, gap);
    finding->ci[0] = finding->estimate - reach(&job, finding->se, level);
    finding->ci[1] = finding->estimate - reach(&job, -finding->se, level);
    json_object_set_new(finding->details, "wild_draws", json_integer((json_int_t)job.count));
    pap_arena_free(&arena);
    return PAP_OK;
}
