/* At a moment with d events, Efron's k-th risk set, from k = 0, counts each of those d rows by
 * 1 − k / d; Breslow's counts them whole. With S the sum of a set's risks, m its mean of x by risk,
 * and w the events' mean weight, each set adds w / S to the hazard of its rows. If E is a row's
 * risk times its hazard so far, and D its weight if it has an event, then
 *
 *     gradient = Σ (D − E) x        information = Σ E x x' − Σ over sets of w m m'
 *
 * so no sum of squares is kept for each set. */
#include "estimators/survival/cox.h"

#include <stdlib.h>

#include "base/elementary.h"
#include "estimators/numeric/least_squares.h"
#include "estimators/regression/vector.h"

/* Rows of the sample are in the order of the risk sets. */
typedef struct pap_cox_sample {
    pap_risk_sets sets;
    pap_ties ties;
    pap_pool *pool;
    pap_dense x;             /* less a value from its stratum, which changes nothing but rounding */
    double *offset, *weight; /* may be NULL */
    double *observed;        /* D */
    double *risk, *expected; /* at the last evaluation */
} cox_sample;

enum { BATCH = 128 };

/* A weighted sum of outer products, taken a batch of rows at a time. */
typedef struct {
    pap_dense rows, weighted, sum;
    size_t used;
} outer_sum;

static outer_sum outer_sum_new(pap_arena *arena, size_t count)
{
    return (outer_sum){pap_dense_new(arena, BATCH, count), pap_dense_new(arena, BATCH, count),
                       pap_dense_new(arena, count, count), 0};
}

static void flush(outer_sum *outer)
{
    const size_t count = outer->sum.rows;
    pap_dense_add_cross(outer->sum, (pap_dense){outer->used, count, outer->rows.values},
                        (pap_dense){outer->used, count, outer->weighted.values});
    outer->used = 0;
}

static inline void add_outer(outer_sum *outer, const double *x, double weight)
{
    double *row = pap_dense_row(outer->rows, outer->used);
    double *weighted = pap_dense_row(outer->weighted, outer->used);
    for (size_t j = 0; j < outer->sum.rows; j++) {
        row[j] = x[j];
        weighted[j] = weight * x[j];
    }
    if (++outer->used == BATCH)
        flush(outer);
}

/* The rows at risk, and those among them that have their event at this moment. */
typedef struct {
    double risk, event_risk, event_weight;
    size_t events;
} tally;

static inline void add_moment(const cox_sample *sample, size_t moment, tally *at)
{
    *at = (tally){.risk = at->risk};
    for (size_t i = sample->sets.moment_starts[moment + 1];
         i-- > sample->sets.moment_starts[moment];) {
        at->risk += sample->risk[i];
        if (sample->observed[i] > 0) {
            at->event_risk += sample->risk[i];
            at->event_weight += sample->observed[i];
            at->events++;
        }
    }
}

/* A moment's risk sets: one for each event, or under Breslow's rule one for them all. */
static inline size_t set_count(const cox_sample *sample, const tally *at)
{
    return sample->ties == PAP_EFRON ? at->events : at->events > 0;
}

/* For each moment, a sum over its risk sets as a row at risk gets it, and the part of that which a
 * row with an event then does not get. */
typedef struct {
    double *whole, *spared;
} increments;

static increments increments_new(pap_arena *arena, const cox_sample *sample)
{
    return (increments){PAP_NEW(arena, double, sample->sets.moments),
                        PAP_NEW(arena, double, sample->sets.moments)};
}

/* Each row's risk times the increments up to its time. */
static void accumulate(const cox_sample *sample, const increments *steps, double *out)
{
    const pap_risk_sets *sets = &sample->sets;
    for (size_t s = 0; s < sets->strata; s++) {
        double so_far = 0;
        for (size_t m = sets->stratum_starts[s]; m < sets->stratum_starts[s + 1]; m++) {
            so_far += steps->whole[m];
            for (size_t i = sets->moment_starts[m]; i < sets->moment_starts[m + 1]; i++)
                out[i] = sample->risk[i] * (so_far - (sample->observed[i] > 0) * steps->spared[m]);
        }
    }
}

static double dot(const double *x, const double *y, size_t count)
{
    double sum = 0;
    for (size_t j = 0; j < count; j++)
        sum += x[j] * y[j];
    return sum;
}

/* One evaluation. Its two halves read the same risks, and can run side by side. */
typedef struct {
    cox_sample *sample;
    const double *parameters;
    double value, *gradient;
    outer_sum of_rows, of_sets;
    increments hazard;
} evaluation;

static void set_risks(evaluation *job)
{
    const cox_sample *sample = job->sample;
    const pap_risk_sets *sets = &sample->sets;
    for (size_t s = 0; s < sets->strata; s++) {
        const size_t first = sets->moment_starts[sets->stratum_starts[s]];
        const size_t end = sets->moment_starts[sets->stratum_starts[s + 1]];
        double top = -INFINITY;
        for (size_t i = first; i < end; i++) {
            sample->risk[i] = dot(pap_dense_row(sample->x, i), job->parameters, sample->x.columns) +
                              (sample->offset ? sample->offset[i] : 0);
            top = sample->risk[i] > top ? sample->risk[i] : top;
        }
        for (size_t i = first; i < end; i++) {
            job->value += sample->observed[i] * (sample->risk[i] - top);
            sample->risk[i] =
                pap_exp(sample->risk[i] - top) * (sample->weight ? sample->weight[i] : 1);
        }
    }
}

/* The value, the gradient and Σ E x x'. */
static void sum_rows(evaluation *job)
{
    const cox_sample *sample = job->sample;
    const pap_risk_sets *sets = &sample->sets;
    double value = 0;
    for (size_t s = 0; s < sets->strata; s++) {
        tally at = {0};
        for (size_t m = sets->stratum_starts[s + 1]; m-- > sets->stratum_starts[s];) {
            add_moment(sample, m, &at);
            for (size_t k = 0, count = set_count(sample, &at); k < count; k++) {
                const double gone = (double)k / (double)count,
                             weight = at.event_weight / (double)count;
                const double risk = at.risk - gone * at.event_risk;
                value -= weight * pap_log(risk);
                job->hazard.whole[m] += weight / risk;
                job->hazard.spared[m] += gone * weight / risk;
            }
        }
    }
    job->value += value;
    accumulate(sample, &job->hazard, sample->expected);
    outer_sum outer = job->of_rows;
    for (size_t i = 0; i < sample->x.rows; i++) {
        const double *x = pap_dense_row(sample->x, i);
        const double residual = sample->observed[i] - sample->expected[i];
        for (size_t j = 0; j < sample->x.columns; j++)
            job->gradient[j] += residual * x[j];
        add_outer(&outer, x, sample->expected[i]);
    }
    flush(&outer);
}

/* Calls `visit` for each risk set, with the mean of the columns `x` in it. */
typedef struct {
    size_t moment;
    double gone, weight, risk;
    const double *mean;
} risk_set;

static inline void each_set(const cox_sample *sample, pap_dense x,
                            void (*visit)(void *context, const risk_set *set), void *context)
{
    const pap_risk_sets *sets = &sample->sets;
    const size_t width = x.columns;
    double *all = pap_alloc(3 * width, sizeof *all), *of_events = all + width;
    double *mean = of_events + width;
    for (size_t s = 0; s < sets->strata; s++) {
        tally at = {0};
        for (size_t j = 0; j < width; j++)
            all[j] = 0;
        for (size_t m = sets->stratum_starts[s + 1]; m-- > sets->stratum_starts[s];) {
            add_moment(sample, m, &at);
            const size_t count = set_count(sample, &at);
            for (size_t i = sets->moment_starts[m + 1]; i-- > sets->moment_starts[m];) {
                const double *row = pap_dense_row(x, i), risk = sample->risk[i];
                for (size_t j = 0; j < width; j++)
                    all[j] += risk * row[j];
                for (size_t j = 0; count > 1 && sample->observed[i] > 0 && j < width; j++)
                    of_events[j] += risk * row[j];
            }
            for (size_t k = 0; k < count; k++) {
                const double gone = (double)k / (double)count;
                const double risk = at.risk - gone * at.event_risk, inverse = 1 / risk;
                for (size_t j = 0; j < width; j++)
                    mean[j] = (all[j] - gone * of_events[j]) * inverse;
                visit(context, &(risk_set){m, gone, at.event_weight / (double)count, risk, mean});
            }
            for (size_t j = 0; count > 1 && j < width; j++)
                of_events[j] = 0;
        }
    }
    free(all);
}

static void add_set_square(void *context, const risk_set *set)
{
    add_outer(context, set->mean, set->weight);
}

static void sum_half(void *context, size_t half)
{
    evaluation *job = context;
    if (half == 0) {
        sum_rows(job);
        return;
    }
    outer_sum outer = job->of_sets;
    each_set(job->sample, job->sample->x, add_set_square, &outer);
    flush(&outer);
}

static double evaluate(void *context, const double *parameters, double needed, double *gradient,
                       pap_dense information)
{
    enum { WORTH_THREADS = 10000 };
    (void)needed;
    cox_sample *sample = context;
    const size_t count = information.rows;
    pap_arena arena = {0};
    evaluation job = {sample,
                      parameters,
                      0,
                      gradient,
                      outer_sum_new(&arena, count),
                      outer_sum_new(&arena, count),
                      increments_new(&arena, sample)};
    set_risks(&job);
    pap_pool_run(sample->x.rows < WORTH_THREADS ? NULL : sample->pool, 2, sum_half, &job);
    pap_dense_add(information, 1, job.of_rows.sum);
    pap_dense_add(information, -1, job.of_sets.sum);

    /* Of a column that varies in no risk set, the difference leaves only rounding. */
    for (size_t j = 0; j < count; j++)
        if (pap_dense_row(information, j)[j] < PAP_COLLINEAR * pap_dense_row(job.of_rows.sum, j)[j])
            pap_dense_row(information, j)[j] = 0;
    pap_arena_free(&arena);
    return job.value;
}

static double *in_order(pap_arena *arena, const double *values, const uint32_t *order, size_t rows)
{
    double *out = values ? PAP_NEW(arena, double, rows) : NULL;
    for (size_t i = 0; values && i < rows; i++)
        out[i] = values[order[i]];
    return out;
}

static cox_sample *sample_of(pap_arena *arena, const pap_cox *model)
{
    const size_t rows = model->follow_up.rows;
    const pap_risk_sets sets = pap_risk_sets_of(arena, &model->follow_up);
    cox_sample *sample = PAP_NEW(arena, cox_sample, 1);
    *sample = (cox_sample){.sets = sets,
                           .ties = model->ties,
                           .pool = model->pool,
                           .x = pap_dense_new(arena, rows, model->count),
                           .offset = in_order(arena, model->offset, sets.rows, rows),
                           .weight = in_order(arena, model->weight, sets.rows, rows),
                           .observed = in_order(arena, model->follow_up.event, sets.rows, rows),
                           .risk = PAP_NEW(arena, double, rows),
                           .expected = PAP_NEW(arena, double, rows)};
    if (sample->weight)
        pap_vectors()->multiply(sample->observed, sample->observed, sample->weight, rows);
    for (size_t s = 0; s < sets.strata; s++) {
        const size_t end = sets.moment_starts[sets.stratum_starts[s + 1]];
        for (size_t i = sets.moment_starts[sets.stratum_starts[s]]; i < end; i++)
            for (size_t j = 0; j < model->count; j++)
                pap_dense_row(sample->x, i)[j] =
                    model->x[j][sets.rows[i]] - model->x[j][sets.rows[end - 1]];
    }
    return sample;
}

pap_cox_fit pap_cox_maximise(pap_arena *arena, const pap_cox *model)
{
    const size_t rows = model->follow_up.rows;
    cox_sample *sample = sample_of(arena, model);
    const double unit = model->weight ? pap_vectors()->sum(model->weight, rows) / (double)rows : 1;
    const pap_likelihood likelihood = {model->count, evaluate, sample, true, unit};
    return (pap_cox_fit){pap_maximise(arena, &likelihood, PAP_NEW(arena, double, model->count)),
                         sample};
}

/* For one column z: the hazard's increments times the sets' means of z, and for each moment the
 * mean of those means and the number of sets. */
typedef struct {
    increments weighted;
    double *total, *sets;
} set_means;

static void add_set_mean(void *context, const risk_set *set)
{
    const set_means *means = context;
    const double increment = set->weight / set->risk * set->mean[0];
    means->weighted.whole[set->moment] += increment;
    means->weighted.spared[set->moment] += set->gone * increment;
    means->total[set->moment] += set->mean[0];
    means->sets[set->moment]++;
}

/* A row's score in z is D (z − the mean at its event) − Σ over its sets of its share × (z − m). */
double *pap_cox_expected(pap_arena *arena, const pap_cox_fit *fit)
{
    const cox_sample *sample = fit->sample;
    double *expected = PAP_NEW(arena, double, sample->x.rows);
    for (size_t i = 0; i < sample->x.rows; i++)
        expected[sample->sets.rows[i]] = sample->expected[i];
    return expected;
}

void pap_cox_influence(const pap_cox_fit *fit, const double *gradient, double *out)
{
    const cox_sample *sample = fit->sample;
    const pap_risk_sets *sets = &sample->sets;
    const size_t rows = sample->x.rows, count = sample->x.columns;
    pap_arena arena = {0};
    const pap_dense direction =
        pap_dense_cross(&arena, fit->maximum.covariance, pap_dense_of(&arena, gradient, count, 1));
    const pap_dense z = pap_dense_new(&arena, rows, 1);
    for (size_t i = 0; i < rows; i++)
        z.values[i] = dot(pap_dense_row(sample->x, i), direction.values, count);
    set_means means = {increments_new(&arena, sample), PAP_NEW(&arena, double, sets->moments),
                       PAP_NEW(&arena, double, sets->moments)};
    each_set(sample, z, add_set_mean, &means);
    double *expected_mean = PAP_NEW(&arena, double, rows);
    accumulate(sample, &means.weighted, expected_mean);
    for (size_t m = 0; m < sets->moments; m++) {
        const double mean = means.sets[m] > 0 ? means.total[m] / means.sets[m] : 0;
        for (size_t i = sets->moment_starts[m]; i < sets->moment_starts[m + 1]; i++)
            out[sets->rows[i]] = sample->observed[i] * (z.values[i] - mean) -
                                 (sample->expected[i] * z.values[i] - expected_mean[i]);
    }
    pap_arena_free(&arena);
}
