#include "mechanism/diagnosis/truth.h"

#include "estimators/design/uses.h"
#include "mechanism/diagnosis/effects/term_effect.h"
#include "mechanism/rules/looks.h"

static const double DEFAULT_DEVIATIONS = 0.2;

typedef struct {
    pap_arena *arena;
    const pap_frame *frame;
    const double *asked;
    pap_truth *truth;
    pap_names absent; /* outcomes */
    size_t present;
} settling;

static double deviation_of(const pap_view *view, size_t rows)
{
    double count = 0, mean = 0, squares = 0;
    for (size_t row = 0; view->y && row < rows; row++) {
        if (isnan(view->y[row]))
            continue;
        const double step = view->y[row] - mean;
        mean += step / ++count;
        squares += step * (view->y[row] - mean);
    }
    return count > 1 ? sqrt(squares / (count - 1)) : 0;
}

/* The looks of one test share an effect, so naming one of them is enough. */
static double asked_of(const settling *job, size_t index)
{
    const pap_plan *plan = job->frame->plan;
    double effect = job->asked[index];
    for (const pap_test *test = plan->tests; test < plan->tests + plan->test_count; test++) {
        bool is_look = false;
        for (size_t k = 0; pap_test_boundaries(test) && k < test->count; k++)
            is_look = is_look || test->of[k] == index;
        for (size_t k = 0; is_look && isnan(effect) && k < test->count; k++)
            effect = job->asked[test->of[k]];
    }
    return effect;
}

static double default_deviations(const pap_hypothesis *hypothesis)
{
    return (hypothesis->alternative == PAP_LESS ? -1 : 1) * DEFAULT_DEVIATIONS;
}

/* `step` is the default distance from the null. A margin is by default tested on arms that are
 * alike. */
static void set_effects(const settling *job, size_t index, double step)
{
    const pap_hypothesis *hypothesis = &job->frame->plan->hypotheses[index];
    const double null = pap_effect_is_estimated(hypothesis) ? hypothesis->null : 0;
    const double asked = asked_of(job, index);
    const bool is_margin = hypothesis->equivalence
                               ? null < 0 && hypothesis->upper_null > 0
                               : hypothesis->alternative != PAP_TWO_SIDED && null * step < 0;
    job->truth->nulls[index] = null;
    job->truth->effects[index] = !isnan(asked) ? asked : is_margin ? 0 : null + step;
}

static void settle_estimator(settling *job, size_t index)
{
    const pap_hypothesis *hypothesis = &job->frame->plan->hypotheses[index];
    const pap_frame *frame = pap_frame_of(job->frame, hypothesis->model->table);
    const pap_view *view = &frame->views[index];
    if (pap_estimator_is_in_logs(hypothesis->model->options))
        pap_names_add(
            job->arena, &job->truth->notes,
            pap_arena_printf(job->arena,
                             "%s is given no effect. For its power, simulate a model of type %s.",
                             hypothesis->id, pap_json_text(hypothesis->model->options, "family")));
    else
        set_effects(job, index,
                    default_deviations(hypothesis) * deviation_of(view, frame->layout.rows));
    job->truth->statuses[index] = view->y ? PAP_REPORTED : view->d ? PAP_UNREPORTED : PAP_PENDING;
    job->present += view->y != NULL;
    if (!view->y && view->d)
        pap_names_add(job->arena, &job->absent, hypothesis->model->outcome);
}

static pap_status settle_term(settling *job, size_t index, pap_error *err)
{
    const pap_hypothesis *hypothesis = &job->frame->plan->hypotheses[index];
    const pap_model *model = hypothesis->model;
    pap_finding_status *standing = &job->truth->statuses[index];
    *standing = pap_hypothesis_in(hypothesis, job->frame->dataset) ? PAP_UNREPORTED : PAP_PENDING;
    if (*standing == PAP_PENDING)
        return PAP_OK;
    if (!pap_term_is_contrast(hypothesis)) {
        pap_names_add(job->arena, &job->truth->notes,
                      pap_arena_printf(job->arena,
                                       "%s is no comparison of drawn arms that can be given an "
                                       "effect. It counts in its tests as the file has it.",
                                       hypothesis->id));
        return PAP_OK;
    }
    pap_arena scratch = {0};
    pap_model_sample sample;
    const pap_status status = pap_model_sample_take(
        &scratch, pap_frame_of(job->frame, model->table), model, &sample, err);
    if (status == PAP_OK && sample.n) {
        set_effects(job, index,
                    pap_term_effect_of_size(hypothesis, &sample, default_deviations(hypothesis)));
        *standing = PAP_REPORTED;
        job->present++;
    } else {
        pap_names_add(job->arena, &job->absent, model->formula->variables->name);
    }
    pap_arena_free(&scratch);
    return status;
}

/* After its parts. */
static pap_status settle(settling *job, size_t index, pap_error *err)
{
    const pap_hypothesis *hypothesis = &job->frame->plan->hypotheses[index];
    const pap_truth *truth = job->truth;
    if (truth->scales[index] > 0)
        return PAP_OK;
    const double shrink = pap_json_double(hypothesis->model->options, "shrink");
    truth->scales[index] = shrink > 0 ? shrink : 1;
    truth->statuses[index] = hypothesis->kind == PAP_HYPOTHESIS_MANUAL ? PAP_MANUAL : PAP_REPORTED;
    if (hypothesis->kind == PAP_HYPOTHESIS_TERM)
        return settle_term(job, index, err);
    if (hypothesis->kind == PAP_HYPOTHESIS_EFFECT)
        settle_estimator(job, index);
    for (size_t i = 0; i < hypothesis->part_count; i++) {
        const size_t part = hypothesis->parts[i].hypothesis;
        const double weight =
            hypothesis->kind == PAP_HYPOTHESIS_ADAPTIVE ? i == 0 : hypothesis->parts[i].weight;
        if (settle(job, part, err) != PAP_OK)
            return PAP_EINPUT;
        truth->nulls[index] += weight * truth->nulls[part];
        truth->effects[index] += weight * truth->effects[part];
        if (truth->statuses[part] != PAP_REPORTED)
            truth->statuses[index] = truth->statuses[part];
    }
    return PAP_OK;
}

pap_status pap_truth_settle(pap_arena *arena, const pap_frame *frame, const double *asked,
                            pap_truth *out, pap_error *err)
{
    const size_t count = frame->plan->hypothesis_count;
    settling job = {arena, frame, asked, .truth = out};
    *out = (pap_truth){PAP_NEW(arena, pap_finding_status, count), PAP_NEW(arena, double, count),
                       PAP_NEW(arena, double, count), .scales = PAP_NEW(arena, double, count)};
    for (size_t i = 0; i < count; i++)
        if (settle(&job, i, err) != PAP_OK)
            return PAP_EINPUT;
    return job.present
               ? PAP_OK
               : pap_fail(
                     err, PAP_EINPUT,
                     "%s has no values of any outcome (%s). Give a baseline or pilot measure the "
                     "outcome's name",
                     frame->table->source, pap_names_join(arena, &job.absent));
}
