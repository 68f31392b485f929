#include "estimators/regression/regression.h"

#include <stdlib.h>
#include <string.h>

static bool is_treatment(const pap_regression *model, const char *name)
{
    return strcmp(name, model->job->hypothesis->treatment) == 0;
}

/* Narrows the subgroup to rows that have a value in `column`, or one other than 0 if `nonzero`.
 * Returns how many rows that cost. */
static size_t require(pap_regression *model, const pap_column *column, bool nonzero)
{
    bool *inside = PAP_NEW(&model->arena, bool, model->layout->rows);
    size_t lost = 0;
    for (size_t row = 0; row < model->layout->rows; row++) {
        const bool lacks = !column->numbers ? column->codes[row] == PAP_NO_CODE
                           : nonzero        ? column->numbers[row] == 0
                                            : isnan(column->numbers[row]);
        inside[row] = !lacks && (!model->view.inside || model->view.inside[row]);
        lost += lacks && pap_view_uses(&model->view, row);
    }
    model->view.inside = inside;
    return lost;
}

pap_status pap_regression_column(const pap_regression *model, const char *name,
                                 const pap_column **out, pap_error *err)
{
    *out = pap_frame_column(model->job->frame, name);
    if (*out && ((*out)->numbers || (*out)->codes) && (*out)->missing < model->layout->rows)
        return PAP_OK;
    return pap_fail(err, PAP_EINPUT,
                    "the estimator needs the column \"%s\", which is absent or empty. Add it to "
                    "the data",
                    name);
}

static pap_status take_weights(pap_regression *model, pap_error *err)
{
    const char *name = pap_json_text(model->options, "weights");
    const pap_column *column;
    if (!name)
        return PAP_OK;
    if (pap_regression_column(model, name, &column, err) != PAP_OK)
        return PAP_EINPUT;
    for (size_t row = 0; row < model->layout->rows; row++)
        if (pap_view_uses(&model->view, row) && !(column->numbers[row] >= 0))
            return pap_fail_at(err, PAP_EINPUT, pap_table_at(model->job->frame->table, column, row),
                               "%s is %s. Give every unit a weight, or 0 to leave it out",
                               pap_table_cell(&model->arena, model->job->frame->table, column, row),
                               column->numbers[row] < 0 ? "negative" : "empty or missing");
    model->weights = column->numbers;
    require(model, column, true);
    return PAP_OK;
}

/* Neither take-up nor an instrument can be filled in, so a row that lacks one is left out. */
static pap_status take_instrumented(pap_regression *model, pap_fit *fit, pap_error *err)
{
    const json_t *instruments = json_object_get(model->options, "instruments");
    const size_t count = json_array_size(instruments);
    size_t lost = 0;
    for (size_t i = 0; count && i <= count; i++) {
        const char *name = i < count ? json_string_value(json_array_get(instruments, i))
                                     : pap_json_text(model->options, "endogenous");
        const pap_column *column;
        if (is_treatment(model, name))
            continue;
        if (pap_regression_column(model, name, &column, err) != PAP_OK)
            return PAP_EINPUT;
        if (column->missing)
            lost += require(model, column, false);
        if (i == count) {
            model->exposure = column->numbers;
            model->exposure_name = name;
        }
    }
    if (lost) {
        json_object_set_new(fit->details, "incomplete_rows", json_integer((json_int_t)lost));
        pap_promise_assume(&fit->promise, PAP_ASSUME_INSTRUMENTS_MISSING);
    }
    return PAP_OK;
}

static void count_arms(pap_regression *model)
{
    const pap_layout *layout = model->layout;
    unsigned char *arms =
        layout->clustered ? PAP_NEW(&model->arena, unsigned char, layout->clusters) : NULL;
    size_t all = 0, treated = 0;
    for (size_t i = 0; i < model->sample.count; i++) {
        const uint32_t row = model->sample.rows[i];
        const unsigned arm = model->view.d[row] != 0;
        const bool fresh = !arms || !(arms[layout->cluster[row]] >> arm & 1);
        if (arms)
            arms[layout->cluster[row]] |= (unsigned char)(1 << arm);
        all += fresh;
        treated += fresh & arm;
    }
    model->arm_clusters[0] = all - treated;
    model->arm_clusters[1] = treated;
}

static pap_status check_variation(const pap_regression *model, pap_error *err)
{
    const pap_sample *sample = &model->sample;
    const char *treatment = model->job->hypothesis->treatment;
    for (size_t i = 1; i < sample->count; i++)
        if (model->view.d[sample->rows[i]] != model->view.d[sample->rows[0]])
            return PAP_OK;
    if (sample->dropped_blocks && model->layout->blocks > 1)
        return pap_fail(err, PAP_EINPUT,
                        "no block has outcomes in both arms of \"%s\", so there is nothing to "
                        "compare. Check design.block, the contrast and the subgroup",
                        treatment);
    return pap_fail(err, PAP_EINPUT,
                    "\"%s\" does not vary among the rows with an outcome, so there is nothing to "
                    "compare. Check the contrast and the subgroup",
                    treatment);
}

static pap_status start(pap_regression *model, unsigned flags, pap_fit *fit, pap_error *err)
{
    if (take_weights(model, err) != PAP_OK || take_instrumented(model, fit, err) != PAP_OK)
        return PAP_EINPUT;
    model->sample =
        pap_sample_take(&model->arena, model->layout, &model->view, flags | PAP_SAMPLE_SUBGROUP);
    fit->n = model->sample.count;
    if (model->sample.dropped_blocks)
        json_object_set_new(fit->details, "dropped_blocks",
                            json_integer((json_int_t)model->sample.dropped_blocks));
    if (model->view.binary)
        count_arms(model);
    return check_variation(model, err);
}

pap_status pap_regression_run(const pap_job *job, unsigned flags,
                              pap_regression_estimator estimator, pap_fit *fit, pap_error *err)
{
    pap_regression model = {.job = job,
                            .options = job->hypothesis->model->options,
                            .layout = &job->frame->layout,
                            .pool = job->services ? job->services->pool : NULL,
                            .view = *job->view,
                            .exposure = job->view->d,
                            .exposure_name = job->hypothesis->treatment};
    pap_status status = start(&model, flags, fit, err);
    if (status == PAP_OK)
        status = estimator(&model, fit, err);
    pap_arena_free(&model.arena);
    return status;
}

bool pap_regression_keeps(const pap_regression *model, const char *covariate)
{
    return json_is_false(json_object_get(model->options, "select_controls")) ||
           pap_json_holds(json_object_get(model->options, "keep"), covariate);
}

pap_pool *pap_regression_pool(const pap_regression *model, size_t columns)
{
    enum { WORTH_THREADS = 1 << 16 };
    return columns * model->sample.count < WORTH_THREADS ? NULL : model->pool;
}

void pap_regression_warn(pap_fit *fit, const char *sentence)
{
    if (!json_object_get(fit->details, "warnings"))
        json_object_set_new(fit->details, "warnings", json_array());
    json_array_append_new(json_object_get(fit->details, "warnings"), pap_json_string(sentence));
}

pap_features pap_regression_instruments(pap_regression *model)
{
    const pap_frame *frame = model->job->frame;
    const json_t *names = json_object_get(model->options, "instruments");
    const size_t count = json_array_size(names);
    pap_column *columns = PAP_NEW(&model->arena, pap_column, count);
    const pap_column **list = PAP_NEW(&model->arena, const pap_column *, count);
    for (size_t i = 0; i < count; i++) {
        const char *name = json_string_value(json_array_get(names, i));
        columns[i] = is_treatment(model, name)
                         ? (pap_column){.name = name, .numbers = (double *)model->view.d}
                         : *pap_frame_column(frame, name);
        columns[i].missing = 0; /* in the sample */
        list[i] = &columns[i];
    }
    return pap_features_build(&model->arena, list, count, model->layout->rows, NULL);
}

double *pap_regression_scores(pap_regression *model, const double *values)
{
    double *scores = PAP_NEW(&model->arena, double, model->layout->clusters);
    for (size_t i = 0; values && i < model->sample.count; i++)
        scores[model->layout->cluster[model->sample.rows[i]]] += values[i];
    return scores;
}

void pap_regression_correct(const pap_regression *model, const pap_piece *pieces, size_t count,
                            pap_sandwich_kind kind, pap_spread usual, pap_fit *fit)
{
    if (pap_job_is_guarded(model->job))
        fit->correction =
            pap_sandwich_correction(pieces, count, model->layout, kind, usual, model->pool);
}

pap_spread pap_regression_sandwich(const pap_regression *model, const pap_piece *pieces,
                                   size_t count, double *scores, pap_fit *fit)
{
    for (size_t p = 0; scores && p < count; p++)
        pap_piece_scores(&pieces[p], model->layout, scores);
    const pap_sandwich_kind kind =
        (pap_sandwich_kind)pap_option_choice(model->options, "se", pap_sandwich_kinds);
    const pap_spread spread = pap_sandwich(pieces, count, model->layout, kind, model->pool);
    pap_regression_correct(model, pieces, count, kind, spread, fit);
    return spread;
}

void pap_regression_guard(pap_regression *model, const double *residuals, pap_fit *fit)
{
    const pap_sample *sample = &model->sample;
    const double null = model->job->hypothesis->null;
    if (!pap_job_is_redrawn(model->job))
        return;
    double *net = null != 0 ? PAP_NEW(&model->arena, double, sample->count) : NULL;
    for (size_t i = 0; net && i < sample->count; i++)
        net[i] = residuals[i] - null * model->view.d[sample->rows[i]];
    pap_job_guard(model->job, model->weights, sample->rows, sample->count, net ? net : residuals,
                  fit);
}

static double range_of(const pap_sample *sample, const double *values)
{
    double least = INFINITY, most = -INFINITY;
    for (size_t i = 0; i < sample->count; i++) {
        const double value = values[sample->rows[i]];
        least = value < least ? value : least;
        most = value > most ? value : most;
    }
    return most - least;
}

/* Why the variance is no basis for a test, or NULL. */
static const char *why_untestable(const pap_regression *model, double variance, pap_fit *fit)
{
    if (isnan(variance) ||
        (model->view.binary && (model->arm_clusters[0] < 2 || model->arm_clusters[1] < 2)))
        return "too few units or clusters are left to estimate an error";
    const double rounding =
        1e-12 * range_of(&model->sample, model->view.y) / range_of(&model->sample, model->exposure);
    if (sqrt(variance) > rounding)
        return NULL;
    if (fabs(fit->estimate) <= 1000 * rounding)
        return "the controls or blocks determine the outcome, so nothing can be tested";
    pap_regression_warn(fit,
                        "The outcome is fitted exactly, so the standard error is 0 and overstates "
                        "what is known.");
    return NULL;
}

void pap_regression_report(const pap_regression *model, pap_spread spread, const double *scores,
                           pap_fit *fit)
{
    const pap_layout *layout = model->layout;
    const char *reason = why_untestable(model, spread.variance, fit);
    if (reason) {
        json_object_set_new(fit->details, "reason", json_string(reason));
        return;
    }
    fit->se = sqrt(spread.variance);
    fit->df = spread.df;
    if (!model->job->wants_scores)
        return;
    fit->scores = pap_alloc(layout->clusters, sizeof *fit->scores);
    memcpy(fit->scores, scores, layout->clusters * sizeof *scores);
    if (model->job->frame->plan->design.type != PAP_OBSERVATIONAL)
        pap_scores_centre(layout, &model->view, &model->sample, NULL, 0, fit->scores);
}
