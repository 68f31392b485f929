#include "estimators/likelihood/glm_sums.h"

#include <math.h>
#include <string.h>

#include "base/elementary.h"
#include "estimators/regression/vector.h"

/* The rows are cut into parts by their number alone, and the parts' sums are added in order, so
 * the threads change no bit. */
enum { MOST_PARTS = 16, CHUNKS_A_PART = 8, BAND = 4 };

typedef struct {
    double value, *gradient;
    pap_dense information;
} totals;

typedef struct {
    const pap_glm_sums *sums;
    const double *parameters;
    size_t chunks, parts;
    totals *of_part;
} pass;

/* A chunk's rows, and room to work on them. */
typedef struct {
    size_t first, count;
    const double **x;
    double *predictor, *curvature, *weighted[BAND], *products[BAND];
} chunk;

void pap_glm_predict(const pap_glm *model, const double *coefficients, size_t first, size_t count,
                     double *out)
{
    enum { TOGETHER = 16 }; /* columns that are read side by side, which hides the memory's delay */
    const pap_vector_ops *vectors = pap_vectors();
    if (model->offset)
        memcpy(out, model->offset + first, count * sizeof *out);
    else
        memset(out, 0, count * sizeof *out);
    for (size_t top = 0; top < model->count; top += TOGETHER) {
        const size_t width = model->count - top < TOGETHER ? model->count - top : TOGETHER;
        const double *x[TOGETHER];
        double negated[TOGETHER];
        for (size_t j = 0; j < width; j++) {
            x[j] = model->x[top + j] + first;
            negated[j] = -coefficients[top + j];
        }
        vectors->subtract(&out, 1, x, width, count, (const double *[]){negated});
    }
}

pap_ancillary_row pap_glm_row(const pap_glm *model, const double *ancillary, size_t count,
                              size_t row, double predictor)
{
    return model->response == PAP_NEGBIN
               ? pap_negbin_row(model->y[row], predictor, pap_exp(ancillary[0]))
               : pap_ordered_row((size_t)model->y[row], predictor, ancillary, count);
}

/* Fills the rows' scores and curvatures, and adds all that concerns the ancillary parameters. */
static void add_ancillary(const pass *job, const chunk *rows, totals *out)
{
    const pap_glm *model = job->sums->model;
    for (size_t i = 0; i < rows->count; i++) {
        const size_t at = rows->first + i;
        const double weight = model->weight ? model->weight[at] : 1;
        const pap_ancillary_row row = pap_glm_row(model, job->parameters + model->count,
                                                  job->sums->ancillary, at, rows->predictor[i]);
        out->value += weight * row.value;
        job->sums->score[at] = weight * row.score;
        rows->curvature[i] = weight * row.curvature;
        for (size_t a = 0, first = model->count + row.first; a < row.count; a++) {
            double *line = pap_dense_row(out->information, first + a);
            out->gradient[first + a] += weight * row.scores[a];
            for (size_t j = 0; j < model->count; j++)
                line[j] += weight * row.with_predictor[a] * rows->x[j][i];
            for (size_t b = 0; b <= a; b++)
                line[first + b] += weight * row.among[a][b];
        }
    }
}

/* X' score, and the lower triangle of X' diag(curvature) X. */
static void add_coefficients(const pass *job, const chunk *rows, totals *out)
{
    const pap_vector_ops *vectors = pap_vectors();
    const size_t count = job->sums->model->count;
    for (size_t top = 0; top < count; top += BAND) {
        const size_t height = count - top < BAND ? count - top : BAND;
        for (size_t k = 0; k < height; k++) {
            const double *x = rows->x[top + k];
            out->gradient[top + k] += vectors->dot(x, job->sums->score + rows->first, rows->count);
            vectors->multiply(rows->weighted[k], x, rows->curvature, rows->count);
        }
        vectors->cross(rows->x, top + height, (const double *const *)rows->weighted, height,
                       rows->count, rows->products);
        for (size_t k = 0; k < height; k++)
            vectors->add_scaled(pap_dense_row(out->information, top + k), 1, rows->products[k],
                                top + k + 1);
    }
}

static void add_part(void *context, size_t part)
{
    const pass *job = context;
    const pap_glm *model = job->sums->model;
    totals *out = &job->of_part[part];
    pap_arena arena = {0};
    chunk rows = {.x = PAP_NEW(&arena, const double *, model->count),
                  .predictor = PAP_NEW(&arena, double, PAP_GLM_CHUNK),
                  .curvature = PAP_NEW(&arena, double, PAP_GLM_CHUNK)};
    for (size_t k = 0; k < BAND; k++) {
        rows.weighted[k] = PAP_NEW(&arena, double, PAP_GLM_CHUNK);
        rows.products[k] = PAP_NEW(&arena, double, model->count);
    }
    for (size_t c = part * job->chunks / job->parts; c < (part + 1) * job->chunks / job->parts;
         c++) {
        rows.first = c * job->sums->every * PAP_GLM_CHUNK;
        const size_t left = model->rows - rows.first;
        rows.count = left < PAP_GLM_CHUNK ? left : PAP_GLM_CHUNK;
        for (size_t j = 0; j < model->count; j++)
            rows.x[j] = model->x[j] + rows.first;
        pap_glm_predict(model, job->parameters, rows.first, rows.count, rows.predictor);
        const pap_response_rows plain = {rows.count,
                                         model->y + rows.first,
                                         rows.predictor,
                                         model->weight ? model->weight + rows.first : NULL,
                                         job->sums->score + rows.first,
                                         rows.curvature};
        if (job->sums->ancillary)
            add_ancillary(job, &rows, out);
        else
            out->value += pap_response_evaluate(model->response, &plain);
        add_coefficients(job, &rows, out);
    }
    pap_arena_free(&arena);
}

double pap_glm_evaluate(void *context, const double *parameters, double needed, double *gradient,
                        pap_dense information)
{
    (void)needed;
    const pap_glm_sums *sums = context;
    const size_t count = information.rows, span = sums->every * PAP_GLM_CHUNK;
    pap_arena arena = {0};
    pass job = {sums, parameters, .chunks = (sums->model->rows + span - 1) / span};
    job.parts =
        job.chunks / CHUNKS_A_PART < MOST_PARTS ? job.chunks / CHUNKS_A_PART + 1 : MOST_PARTS;
    job.of_part = PAP_NEW(&arena, totals, job.parts);
    for (size_t part = 0; part < job.parts; part++)
        job.of_part[part] =
            (totals){0, PAP_NEW(&arena, double, count), pap_dense_new(&arena, count, count)};
    pap_pool_run(sums->model->pool, job.parts, add_part, &job);
    double value = 0;
    for (size_t part = 0; part < job.parts; part++) {
        value += job.of_part[part].value;
        pap_vectors()->add_scaled(gradient, 1, job.of_part[part].gradient, count);
        pap_dense_add(information, 1, job.of_part[part].information);
    }
    pap_arena_free(&arena);
    return value;
}
