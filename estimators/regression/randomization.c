#include "estimators/regression/randomization.h"

#include "estimators/redraw/engine.h"

typedef struct {
    const pap_regression *model;
    pap_statistic statistic;
    const void *context;
    pap_redraw redraw;
} trial;

static double strength(const pap_regression *model, double estimate)
{
    const pap_alternative alternative = model->job->hypothesis->alternative;
    return alternative == PAP_TWO_SIDED ? fabs(estimate)
           : alternative == PAP_LESS    ? -estimate
                                        : estimate;
}

static void measure(const void *context, const pap_draw *draw, pap_arena *arena, void **room,
                    double *out)
{
    (void)room;
    const trial *all = context;
    const pap_regression *model = all->model;
    const pap_layout *layout = model->layout;
    unsigned char *arms = PAP_NEW(arena, unsigned char, layout->clusters);
    double *d = PAP_NEW(arena, double, layout->rows);
    pap_view view = model->view;
    view.d = d;
    pap_draw_arms(&all->redraw, draw, arms);
    for (size_t row = 0; row < layout->rows; row++)
        d[row] = isnan(model->view.d[row])
                     ? NAN
                     : (double)(arms[layout->cluster[row]] == PAP_ARM_TREATED);
    *out = strength(model, all->statistic(model, all->context, &view));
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
    pap_arena arena = {0};
    const trial all = {model, statistic, context,
                       pap_redraw_build(&arena, model->layout, model->view.d, share)};
    const pap_redrawing redrawing = {
        .redraw = &all.redraw,
        .sampling = PAP_SAMPLING_IN_TURN,
        .key = pap_seed_key(&job->seed, "randomization", job->hypothesis->model->seed_key),
        .count = 1,
        .observed = &(double){strength(model, observed)},
        .rounding = &ties,
        .measure = measure,
        .context = &all,
        .pool = model->pool,
        .progress = job->services ? job->services->progress : NULL};
    pap_tally total = {0};
    pap_redraw_tally(&redrawing, 0, draws, &total);
    fit->p = (double)(total.beyond + total.tied + 1) / (double)(total.defined + 1);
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
