#include "estimators/regression/randomization.h"

#include <stdlib.h>

#include "estimators/design/redraw.h"

enum { DRAWS_FOR_A_TASK = 64 };

typedef struct {
    size_t defined, extreme;
} tally;

typedef struct {
    const pap_regression *model;
    pap_statistic statistic;
    const void *context;
    pap_redraw redraw;
    pap_digest key;
    size_t draws;
    double threshold;
    tally *tallies;
} trial;

static double strength(const pap_regression *model, double estimate)
{
    const pap_alternative alternative = model->job->hypothesis->alternative;
    return alternative == PAP_TWO_SIDED ? fabs(estimate)
           : alternative == PAP_LESS    ? -estimate
                                        : estimate;
}

static void advance(const pap_regression *model, size_t added, size_t done)
{
    const pap_services *services = model->job->services;
    if (services && services->progress)
        services->progress(added, done);
}

static void draw_some(void *context, size_t task)
{
    const trial *all = context;
    const pap_regression *model = all->model;
    const pap_layout *layout = model->layout;
    unsigned char *arms = pap_alloc(layout->clusters, 1);
    double *d = pap_alloc(layout->rows, sizeof *d);
    pap_view view = model->view;
    view.d = d;
    pap_random random;
    pap_random_start(&random, &all->key, task);
    for (size_t draw = task * DRAWS_FOR_A_TASK;
         draw < all->draws && draw < (task + 1) * DRAWS_FOR_A_TASK; draw++) {
        pap_redraw_next(&all->redraw, &random, arms);
        for (size_t row = 0; row < layout->rows; row++)
            d[row] = isnan(model->view.d[row]) ? NAN : (double)arms[layout->cluster[row]];
        const double estimate = all->statistic(model, all->context, &view);
        all->tallies[task].defined += !isnan(estimate);
        all->tallies[task].extreme += strength(model, estimate) >= all->threshold;
    }
    free(d);
    free(arms);
    advance(model, 0, 1);
}

void pap_randomization_test(const pap_regression *model, pap_statistic statistic,
                            const void *context, pap_fit *fit)
{
    if (!pap_json_is(model->options, "inference", "randomization"))
        return;
    const pap_job *job = model->job;
    const pap_plan *plan = job->frame->plan;
    const double share =
        plan->design.type == PAP_BERNOULLI ? pap_plan_share(plan, job->hypothesis) : NAN;
    const double observed = statistic(model, context, &model->view);
    /* An estimate of 0 has no size of its own by which to tell a tie from rounding. */
    const double ties = 1e-9 * fmax(fabs(observed), fit->se);
    const size_t draws = pap_json_count(model->options, "draws");
    const size_t tasks = (draws + DRAWS_FOR_A_TASK - 1) / DRAWS_FOR_A_TASK;
    pap_arena arena = {0};
    trial all = {.model = model,
                 .statistic = statistic,
                 .context = context,
                 .redraw = pap_redraw_build(&arena, model->layout, model->view.d, share),
                 .key = pap_seed_key(&job->seed, "randomization", job->hypothesis->model->seed_key),
                 .draws = draws,
                 .threshold = strength(model, observed) - ties,
                 .tallies = PAP_NEW(&arena, tally, tasks)};
    advance(model, tasks, 0);
    pap_pool_run(model->pool, tasks, draw_some, &all);
    tally total = {0};
    for (size_t task = 0; task < tasks; task++) {
        total.defined += all.tallies[task].defined;
        total.extreme += all.tallies[task].extreme;
    }
    fit->p = (double)(total.extreme + 1) / (double)(total.defined + 1);
    json_object_set_new(fit->details, "draws", json_integer((json_int_t)total.defined));
    pap_arena_free(&arena);
}

pap_status pap_resolve_inference(const pap_plan *plan, const pap_hypothesis *hypothesis,
                                 const char *path, pap_error *err)
{
    json_t *options = hypothesis->model->options;
    if (!pap_json_is(options, "inference", "randomization"))
        return !json_object_get(options, "draws")
                   ? PAP_OK
                   : pap_fail(err, PAP_EINPUT,
                              "%s.draws has no use here. Add \"inference\": \"randomization\", or "
                              "remove it",
                              path);
    if (plan->design.type == PAP_OBSERVATIONAL)
        return pap_fail(err, PAP_EINPUT,
                        "%s.inference: an observational design has no randomization to repeat. "
                        "Remove it",
                        path);
    if (!json_object_get(options, "draws"))
        json_object_set_new(options, "draws", json_integer(PAP_DEFAULT_REDRAWS));
    return PAP_OK;
}
