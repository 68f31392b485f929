#include "estimators/crossfit/adjustment.h"

#include <stdlib.h>

/* Predictions wait to be added up in a fixed order, so fits run in waves that bound them. */
enum { WAVE_FITS = 4096, WAVE_ROWS = 1 << 20 };

/* One model for one outcome. */
typedef struct {
    uint32_t without[2];
    size_t response, count;
    uint32_t *rows;
    double *terms; /* of phi, at `rows` */
} model;

typedef struct {
    const pap_prepared_learner *prepared;
    const pap_fold_cells *cells;
    pap_fold_grouping by_fold; /* the summed rows */
    pap_trainer *trainers[2];  /* of the control and the treated arm; or of both, and NULL */
    model *wave;
    size_t wave_size, wave_rows;
    double *const *phi;
} fitting;

/* The part of the row's phi that comes from the model without its own fold and `other`. */
static double part_of(const pap_fold_cells *cells, uint32_t row, uint32_t other)
{
    if (!cells->two_fold)
        return 1;
    const uint32_t block = cells->layout->block[row];
    const size_t opposite = cells->d[row] == 0;
    return (double)cells->cells[pap_cell_find(cells, block, other)].clusters[opposite] /
           cells->blocks[block].clusters[opposite];
}

/* Counts the rows that need the model, and lists them and their parts if there is room. */
static size_t list_rows(const fitting *all, const model *m)
{
    size_t count = 0;
    for (size_t side = m->without[0] == m->without[1]; side < 2; side++) {
        const size_t *range = all->by_fold.starts + m->without[side];
        for (size_t i = range[0]; i < range[1]; i++) {
            const uint32_t row = all->by_fold.rows[i];
            const double part = part_of(all->cells, row, m->without[!side]);
            if (m->rows && part > 0) {
                m->rows[count] = row;
                m->terms[count] = part;
            }
            count += part > 0;
        }
    }
    return count;
}

static pap_status fit_model(void *context, size_t index, pap_error *err)
{
    const fitting *all = context;
    model *m = &all->wave[index];
    m->rows = pap_alloc(m->count, sizeof *m->rows);
    m->terms = pap_alloc(m->count, sizeof *m->terms);
    list_rows(all, m);
    double *out = pap_alloc(all->trainers[1] ? 2 * m->count : m->count, sizeof *out);
    pap_status status = PAP_OK;
    for (size_t arm = 0; status == PAP_OK && arm < 2 && all->trainers[arm]; arm++)
        status =
            pap_trainer_predict(all->trainers[arm], m->response, m->without,
                                &(pap_query){m->count, m->rows, .out = out + arm * m->count}, err);
    for (size_t i = 0; i < m->count; i++) {
        const double p = all->cells->share[all->cells->layout->block[m->rows[i]]];
        m->terms[i] *= all->trainers[1] ? p * out[i] + (1 - p) * out[m->count + i] : out[i];
    }
    free(out);
    pap_learner_count_fit(all->prepared);
    return status;
}

static pap_status run_wave(fitting *all, pap_error *err)
{
    const pap_status status =
        pap_pool_try(all->prepared->covariates.pool, all->wave_size, fit_model, all, err);
    for (model *m = all->wave; m < all->wave + all->wave_size; m++) {
        for (size_t i = 0; status == PAP_OK && i < m->count; i++)
            all->phi[m->response][m->rows[i]] += m->terms[i];
        free(m->rows);
        free(m->terms);
    }
    all->wave_size = all->wave_rows = 0;
    return status;
}

/* The models that some row needs: one for each fold, or under two_fold for each pair. */
static model *list_models(pap_arena *arena, const fitting *all, size_t *count)
{
    const size_t folds = all->cells->folds->count;
    model *models = PAP_NEW(arena, model, all->cells->two_fold ? folds * (folds + 1) / 2 : folds);
    *count = 0;
    for (uint32_t k = 0; k < folds; k++)
        for (uint32_t l = k; l < (all->cells->two_fold ? folds : k + 1); l++) {
            model m = {.without = {k, l}};
            m.count = list_rows(all, &m);
            if (m.count)
                models[(*count)++] = m;
        }
    return models;
}

static void start_trainers(fitting *all, pap_training_set set)
{
    if (!pap_json_flag(set.options, "by_arm")) {
        all->trainers[0] = pap_trainer_new(all->prepared, &set);
        return;
    }
    const pap_sample *summed = &all->cells->summed;
    uint32_t *rows = pap_alloc(summed->count, sizeof *rows);
    set.rows = rows;
    for (int arm = 0; arm < 2; arm++) {
        set.count = 0;
        for (size_t i = 0; i < summed->count; i++)
            if (all->cells->d[summed->rows[i]] == arm)
                rows[set.count++] = summed->rows[i];
        all->trainers[arm] = pap_trainer_new(all->prepared, &set);
    }
    free(rows);
}

static pap_status fit_models(fitting *all, const model *models, size_t model_count,
                             size_t responses, pap_error *err)
{
    const size_t fits = model_count * responses;
    const size_t least = 4 * pap_pool_threads(all->prepared->covariates.pool);
    pap_status status = PAP_OK;
    all->wave = pap_alloc(fits < WAVE_FITS ? fits : WAVE_FITS, sizeof *all->wave);
    for (size_t i = 0; status == PAP_OK && i < fits; i++) {
        model *m = &all->wave[all->wave_size++];
        *m = models[i / responses];
        m->response = i % responses;
        all->wave_rows += m->count;
        if (i + 1 == fits || all->wave_size == WAVE_FITS ||
            (all->wave_rows > WAVE_ROWS && all->wave_size >= least))
            status = run_wave(all, err);
    }
    free(all->wave);
    return status;
}

pap_status pap_adjustment_fit(const pap_prepared_learner *prepared, const pap_fold_cells *cells,
                              const pap_job *const *jobs, size_t count, double *const *phi,
                              pap_error *err)
{
    const pap_sample *summed = &cells->summed;
    pap_training_target responses[PAP_MAX_TARGETS];
    for (size_t t = 0; t < count; t++)
        responses[t] = (pap_training_target){jobs[t]->hypothesis->model->seed_key, "outcome",
                                             jobs[t]->view->y, false};
    pap_arena arena = {0};
    fitting all = {prepared, cells,
                   pap_group_rows(&arena, summed->rows, summed->count, cells->folds->of_row,
                                  cells->folds->count),
                   .phi = phi};
    size_t model_count;
    const model *models = list_models(&arena, &all, &model_count);
    pap_status status = pap_learner_expect_fits(prepared, model_count, count, err);
    if (status == PAP_OK) {
        start_trainers(&all,
                       (pap_training_set){
                           json_object_get(jobs[0]->hypothesis->model->options, "learner"),
                           summed->rows, summed->count, cells->d, cells->share, responses, count,
                           cells->unevenness, cells->two_fold ? cells->folds->count : 0});
        status = fit_models(&all, models, model_count, count, err);
    }
    pap_trainer_free(all.trainers[0]);
    pap_trainer_free(all.trainers[1]);
    pap_arena_free(&arena);
    return status;
}
