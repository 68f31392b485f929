#include "estimators/regression/randomization.h"

#include "estimators/redraw/engine.h"
#include "estimators/regression/vector.h"

#include <string.h>

typedef struct {
    const pap_regression *model;
    pap_redrawn_estimate estimate;
    const void *context;
    pap_redraw redraw;
    double **outcomes; /* of each peer, for each row of the frame */
} randomization;

typedef struct {
    unsigned char *arms;
    double *d, *factors;
    pap_kept_room kept;
} draw_room;

/* The peer's outcomes less the null's effect, centred so that sums keep their digits, and 0 in rows
 * that are not compared. Returns the largest in size. */
static double take_outcomes(const pap_regression *model, const pap_job *peer, double *y)
{
    double sum = 0, count = 0, largest = 0;
    for (size_t row = 0; row < model->layout->rows; row++)
        if (pap_view_uses(&model->view, row)) {
            y[row] = peer->view->y[row] - peer->hypothesis->null * model->exposure[row];
            sum += y[row];
            count++;
        }
    for (size_t row = 0; row < model->layout->rows; row++)
        if (pap_view_uses(&model->view, row)) {
            y[row] -= sum / count;
            largest = fmax(largest, fabs(y[row]));
        }
    return largest;
}

/* Each peer's estimate, turned so that larger is further towards its alternative. */
static void measure_under(const randomization *test, const double *d, pap_kept_room *kept,
                          double *factors, double *strengths)
{
    const pap_regression *model = test->model;
    const size_t rows = model->layout->rows;
    pap_view view = model->view;
    view.d = d;
    memset(factors, 0, rows * sizeof *factors);
    const bool defined = test->estimate(model, test->context, &view, kept, factors);
    for (size_t k = 0; k < model->job->peer_count; k++) {
        const pap_alternative alternative = model->job->peers[k].job->hypothesis->alternative;
        const double estimate =
            defined ? pap_vectors()->dot(factors, test->outcomes[k], rows) : NAN;
        strengths[k] = alternative == PAP_TWO_SIDED ? fabs(estimate)
                       : alternative == PAP_LESS    ? -estimate
                                                    : estimate;
    }
}

static void measure(const void *context, const pap_draw *draw, pap_arena *arena, void **room,
                    double *strengths)
{
    const randomization *test = context;
    const pap_layout *layout = test->model->layout;
    draw_room *own = *room;
    if (!own) {
        *room = own = PAP_NEW(arena, draw_room, 1);
        *own = (draw_room){PAP_NEW(arena, unsigned char, layout->clusters),
                           PAP_NEW(arena, double, layout->rows),
                           PAP_NEW(arena, double, layout->rows),
                           {arena, NULL}};
    }
    pap_draw_arms(&test->redraw, draw, own->arms);
    for (size_t row = 0; row < layout->rows; row++)
        own->d[row] = isnan(test->model->view.d[row])
                          ? NAN
                          : (double)(own->arms[layout->cluster[row]] == PAP_ARM_TREATED);
    measure_under(test, own->d, &own->kept, own->factors, strengths);
}

/* The first version draws for each hypothesis apart, and repeats independent draws as they were
 * made. The second shares its draws, and keeps each block's number treated. */
static bool draws_apart(const pap_job *job)
{
    return pap_estimator_version(job->hypothesis->model->options) == 1;
}

void pap_randomization_test(const pap_regression *model, pap_redrawn_estimate estimate,
                            const void *context)
{
    const pap_job *job = model->job;
    const size_t count = job->peer_count, rows = model->layout->rows;
    if (!count)
        return;
    const pap_plan *plan = job->frame->plan;
    const bool apart = draws_apart(job);
    const double share =
        pap_redraws_by_share(plan, job->hypothesis) ? pap_plan_share(plan, job->hypothesis) : NAN;
    pap_arena arena = {0};
    const randomization test = {model, estimate, context,
                                pap_redraw_build(&arena, model->layout, model->view.d, share),
                                PAP_NEW(&arena, double *, count)};
    double *observed = PAP_NEW(&arena, double, count), *rounding = PAP_NEW(&arena, double, count);
    for (size_t k = 0; k < count; k++) {
        test.outcomes[k] = PAP_NEW(&arena, double, rows);
        rounding[k] = 1e-14 * take_outcomes(model, job->peers[k].job, test.outcomes[k]);
    }
    measure_under(&test, model->view.d, &(pap_kept_room){&arena, NULL},
                  PAP_NEW(&arena, double, rows), observed);
    /* An estimate of 0 has no size of its own by which to tell a tie from rounding. */
    for (size_t k = 0; k < count; k++)
        rounding[k] = fmax(rounding[k], 1e-9 * fmax(fabs(observed[k]), job->peers[k].fit->se));
    const pap_redrawing redrawing = {
        .redraw = &test.redraw,
        .sampling = apart ? PAP_SAMPLING_IN_TURN : PAP_SAMPLING_SHUFFLE,
        .key = apart ? pap_seed_key(&job->seed, "randomization", job->hypothesis->model->seed_key)
                     : pap_seed_key(&job->seed, "shared randomization", ""),
        .count = count,
        .observed = observed,
        .rounding = rounding,
        .measure = measure,
        .context = &test,
        .pool = model->pool,
        .progress = job->services ? job->services->progress : NULL};
    pap_tally *tallies = PAP_NEW(&arena, pap_tally, count);
    pap_redraw_tally(&redrawing, 0, pap_json_count(model->options, "draws"), tallies);
    for (size_t k = 0; k < count; k++) {
        pap_fit *fit = job->peers[k].fit;
        fit->p =
            (double)(tallies[k].beyond + tallies[k].tied + 1) / (double)(tallies[k].defined + 1);
        json_object_set_new(fit->details, "draws", json_integer((json_int_t)tallies[k].defined));
    }
    pap_arena_free(&arena);
}

static bool are_peers(const pap_job *a, const pap_job *b)
{
    return a == b || (!draws_apart(a) &&
                      json_equal(a->hypothesis->model->options, b->hypothesis->model->options) &&
                      pap_views_share_rows(a->view, b->view, a->frame->layout.rows));
}

pap_status pap_randomize_fits(const pap_method *method, const pap_job *jobs, size_t count,
                              pap_fit *fits, pap_error *err)
{
    pap_arena arena = {0};
    pap_peer *peers = PAP_NEW(&arena, pap_peer, count);
    bool *done = PAP_NEW(&arena, bool, count);
    pap_status status = PAP_OK;
    for (size_t i = 0; status == PAP_OK && i < count; i++) {
        if (done[i] ||
            !pap_json_is(jobs[i].hypothesis->model->options, "inference", "randomization"))
            continue;
        pap_job job = jobs[i];
        job.wants_scores = false;
        job.peers = peers;
        for (size_t k = i; k < count; k++)
            if (!done[k] && are_peers(&jobs[i], &jobs[k])) {
                done[k] = true;
                peers[job.peer_count++] = (pap_peer){&jobs[k], &fits[k]};
            }
        pap_fit again = {.details = json_object()};
        status = method->estimate(&job, &again, err);
        json_decref(again.details);
    }
    pap_arena_free(&arena);
    return status;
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
    if (pap_redraws_by_share(plan, hypothesis) && !plan->logged &&
        pap_plan_require_share(plan, hypothesis, path, "inference", err) != PAP_OK)
        return PAP_EINPUT;
    if (!json_object_get(options, "draws"))
        json_object_set_new(options, "draws", json_integer(PAP_DEFAULT_REDRAWS));
    return PAP_OK;
}
