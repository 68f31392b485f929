#include "mechanism/diagnosis/diagnosis.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "mechanism/analysis/least_p.h"
#include "mechanism/diagnosis/effects/term_effect.h"
#include "mechanism/diagnosis/scenario.h"
#include "mechanism/diagnosis/truth.h"
#include "mechanism/rules/looks.h"

/* If this many draws fail before one succeeds, the fault is the plan's or the file's. */
enum { FIRST_DRAWS = 10 };

/* These leave a simulation error under 1 point in a size of 5%, and under 2.3 in any power. */
enum { ENOUGH_DRAWS = 500 };

typedef struct {
    atomic_size_t false_alarms, detections, *each;
} tally;

typedef struct {
    const pap_simulation *simulation;
    const pap_plan *plan;
    pap_diagnosis *out;
    pap_folds folds;
    pap_digest key;
    pap_truth truth;
    bool has_effect;
    size_t first;      /* the draw that task 0 stands for */
    pap_trace *traces; /* [hypothesis * draws + draw] */
    tally *tallies;
    pthread_mutex_t lock; /* guards out->failed and the two below */
    size_t earliest_failure;
    pap_error failure;
} run;

static void record(run *job, size_t draw, const pap_result *without, const pap_result *with)
{
    const pap_plan *plan = job->plan;
    for (size_t i = 0; i < plan->hypothesis_count; i++)
        job->traces[i * job->simulation->draws + draw] =
            job->truth.statuses[i] != PAP_REPORTED
                ? pap_trace_none()
                : pap_trace_of(&plan->hypotheses[i], &job->out->hypotheses[i], job->truth.scales[i],
                               &without->findings[i], &with->findings[i]);
    for (size_t t = 0; t < plan->test_count; t++) {
        job->tallies[t].false_alarms += without->decisions[t].reject;
        job->tallies[t].detections += with->decisions[t].reject;
        for (size_t i = 0; i < plan->tests[t].count; i++) {
            job->tallies[t].each[i] += with->decisions[t].rejected[i];
            if (with->decisions[t].rejected[i] && pap_test_boundaries(&plan->tests[t]))
                break; /* the trial stops */
        }
    }
}

static void record_failure(run *job, size_t draw, const pap_error *err)
{
    for (size_t i = 0; i < job->plan->hypothesis_count; i++)
        job->traces[i * job->simulation->draws + draw] = pap_trace_none();
    pthread_mutex_lock(&job->lock);
    if (!job->out->failed++ || draw < job->earliest_failure) {
        job->earliest_failure = draw;
        job->failure = *err;
    }
    pthread_mutex_unlock(&job->lock);
}

static pap_status analyse_draw(run *job, size_t draw, pap_arena *arena, pap_error *err)
{
    const pap_simulation *simulation = job->simulation;
    const pap_pilot *pilot = simulation->pilot;
    pap_random random;
    pap_random_start(&random, &job->key, draw);
    pap_analysis analysis = {
        .fold_seed = simulation->seed,
        .folds = job->folds.count ? &job->folds : NULL,
        .wants_units = job->folds.count && job->has_effect,
        .services = {.run_script = simulation->services.run_script, .rough = true}};
    for (size_t i = 0; i < sizeof analysis.seed.bytes; i += sizeof(uint32_t))
        memcpy(analysis.seed.bytes + i, &(uint32_t){pap_random_word(&random)}, sizeof(uint32_t));
    pap_frame *frame = NULL;
    pap_result *without = NULL, *with = NULL;
    pap_status status = pap_frame_vary(pilot->frame, pap_pilot_draw(arena, pilot, &random),
                                       pilot->column_count, &frame, err);
    analysis.frame = frame;
    if (status != PAP_OK)
        return status;
    pap_scenario scenario = pap_scenario_start(arena, frame, &random);
    pap_scenario_give(&scenario, job->truth.nulls, &analysis);
    status = pap_analyse(&analysis, &without, err);
    if (status == PAP_OK && job->has_effect) {
        pap_scenario_give(&scenario, job->truth.effects, &analysis);
        analysis.lender = without;
        analysis.wants_units = false;
        status = pap_analyse(&analysis, &with, err);
    }
    if (status == PAP_OK)
        record(job, draw, without, with ? with : without);
    pap_result_free(without);
    pap_result_free(with);
    pap_frame_free(frame);
    return status;
}

/* An assignment that an estimator refuses is a finding about the design, and no error. */
static pap_status run_draw(void *context, size_t task, pap_error *err)
{
    run *job = context;
    pap_arena arena = {0};
    const pap_status status = analyse_draw(job, job->first + task, &arena, err);
    pap_arena_free(&arena);
    if (status == PAP_EINPUT)
        record_failure(job, job->first + task, err);
    if (job->simulation->services.progress)
        job->simulation->services.progress(0, 1);
    return status == PAP_EINPUT ? PAP_OK : status;
}

static void tell(const run *job)
{
    const pap_simulation *simulation = job->simulation;
    pap_figure *powers = pap_alloc(job->plan->hypothesis_count, sizeof *powers);
    for (size_t i = 0; i < job->plan->hypothesis_count; i++) {
        const pap_trace *traces = job->traces + i * simulation->draws;
        size_t detections = 0;
        for (size_t draw = 0; draw < job->first; draw++)
            detections += traces[draw].detects;
        powers[i] = job->truth.statuses[i] == PAP_REPORTED
                        ? pap_figure_share(detections, job->first)
                        : (pap_figure){NAN, NAN};
    }
    simulation->interim(simulation->context, job->first, powers);
    free(powers);
}

static size_t end_of_round(size_t done, size_t most)
{
    const size_t end = !done ? FIRST_DRAWS : done + (done < 100 ? done : done / 2);
    return end < most ? end : most;
}

static pap_status run_draws(run *job, pap_error *err)
{
    const pap_simulation *simulation = job->simulation;
    const pap_services *services = &simulation->services;
    const size_t most = simulation->may_stop && job->folds.count && simulation->draws > ENOUGH_DRAWS
                            ? ENOUGH_DRAWS
                            : simulation->draws;
    if (services->progress)
        services->progress(most, 0);
    for (;;) {
        const size_t end = end_of_round(job->first, most);
        const pap_status status =
            pap_pool_try(services->pool, end - job->first, run_draw, job, err);
        if (status != PAP_OK)
            return status;
        if (!job->first && job->out->failed == end)
            return pap_fail(err, PAP_EINPUT, "%s", job->failure.message);
        job->out->draws = job->first = end;
        if (end == most)
            return PAP_OK;
        if (simulation->interim)
            tell(job);
    }
}

static pap_status prepare(run *job, pap_arena *arena, pap_error *err)
{
    const pap_plan *plan = job->plan;
    const pap_frame *frame = job->simulation->pilot->frame;
    const size_t count = plan->hypothesis_count, draws = job->simulation->draws;
    if ((uint64_t)draws * count > PAP_MAX_TRACES)
        return pap_fail(err, PAP_EINPUT, "with %zu hypotheses, --draws can be at most %zu", count,
                        PAP_MAX_TRACES / count);
    pap_truth *truth = &job->truth;
    if (pap_truth_settle(&job->out->arena, frame, job->simulation->effects, truth, err) != PAP_OK)
        return PAP_EINPUT;
    job->out->notes = truth->notes;
    job->out->hypotheses = PAP_NEW(&job->out->arena, pap_characteristics, count);
    bool uses_folds = false;
    for (size_t i = 0; i < count; i++) {
        const pap_hypothesis *hypothesis = &plan->hypotheses[i];
        job->out->hypotheses[i] = (pap_characteristics){
            .status = truth->statuses[i],
            .null = truth->nulls[i],
            .effect = truth->effects[i],
            .is_ratio = truth->statuses[i] == PAP_REPORTED && pap_effect_is_ratio(hypothesis),
            .is_estimated = pap_effect_is_estimated(hypothesis),
            .looks_down = pap_looks_down(hypothesis, truth->effects[i] - truth->nulls[i])};
        job->has_effect = job->has_effect || truth->effects[i] != truth->nulls[i];
        if (frame->views[i].y)
            uses_folds = uses_folds || pap_method_find(hypothesis->model->type)->uses_folds;
    }
    job->traces = PAP_NEW(arena, pap_trace, count * draws);
    job->tallies = PAP_NEW(arena, tally, plan->test_count);
    for (size_t t = 0; t < plan->test_count; t++)
        job->tallies[t].each = PAP_NEW(arena, atomic_size_t, plan->tests[t].count);
    return !uses_folds ? PAP_OK
                       : pap_folds_build(plan, &frame->layout, &job->simulation->seed,
                                         job->simulation->services.pool, arena, &job->folds, err);
}

static void summarise(void *context, size_t index)
{
    const run *job = context;
    const size_t draws = job->simulation->draws;
    pap_characteristics *found = &job->out->hypotheses[index];
    pap_summarise(job->traces + index * draws, job->out->draws, found);
    if (found->null != job->plan->hypotheses[index].null) /* no draw was under its null */
        found->size = (pap_figure){NAN, NAN};
}

/* The mean share of the information at which a sequential trial ends; NaN for another rule. */
static double expected_information(const pap_test *test, const pap_figure *stops)
{
    const pap_boundaries *boundaries = pap_test_boundaries(test);
    double saved = 0;
    for (size_t k = 0; boundaries && k < test->count; k++)
        saved += stops[k].value * (1 - boundaries->information[k]);
    return boundaries ? 1 - saved : NAN;
}

static void conclude(run *job)
{
    const pap_plan *plan = job->plan;
    pap_diagnosis *out = job->out;
    pap_pool_run(job->simulation->services.pool, plan->hypothesis_count, summarise, job);
    out->tests = PAP_NEW(&out->arena, pap_test_rates, plan->test_count);
    for (size_t t = 0; t < plan->test_count; t++) {
        pap_test_rates *rates = &out->tests[t];
        rates->size = pap_figure_share(job->tallies[t].false_alarms, out->draws);
        rates->power = pap_figure_share(job->tallies[t].detections, out->draws);
        rates->powers = PAP_NEW(&out->arena, pap_figure, plan->tests[t].count);
        for (size_t i = 0; i < plan->tests[t].count; i++)
            rates->powers[i] = pap_figure_share(job->tallies[t].each[i], out->draws);
        rates->expected_information = expected_information(&plan->tests[t], rates->powers);
    }
    for (size_t i = 0; i < out->pilot->notes.count; i++)
        pap_names_add(&out->arena, &out->notes, out->pilot->notes.items[i]);
    const pap_names least_p = pap_least_p_notes(&out->arena, out->pilot->frame);
    for (size_t i = 0; i < least_p.count; i++)
        pap_names_add(&out->arena, &out->notes, least_p.items[i]);
    for (size_t i = 0; i < plan->hypothesis_count; i++) {
        const pap_characteristics *found = &out->hypotheses[i];
        const double effect = job->truth.effects[i] - job->truth.nulls[i];
        const bool is_curve =
            !found->is_estimated && pap_hypothesis_has_estimate(&plan->hypotheses[i]);
        if (effect != 0 && found->looks_down != (effect < 0) && !is_curve &&
            !plan->hypotheses[i].equivalence)
            pap_names_add(
                &out->arena, &out->notes,
                pap_arena_printf(
                    &out->arena,
                    "The effect on %s goes against its alternative, %s, so it is seldom found.",
                    plan->hypotheses[i].id, pap_alternatives[plan->hypotheses[i].alternative]));
    }
    if (out->failed)
        pap_names_add(&out->arena, &out->notes,
                      pap_arena_printf(&out->arena,
                                       "%zu of the draws could not be analysed, and count as "
                                       "rejecting nothing. The first: %s.",
                                       out->failed, job->failure.message));
}

pap_status pap_diagnose(const pap_simulation *simulation, pap_diagnosis *out, pap_error *err)
{
    pap_arena arena = {0};
    run job = {.simulation = simulation,
               .plan = simulation->pilot->frame->plan,
               .out = out,
               .key = pap_seed_key(&simulation->seed, "diagnose", ""),
               .lock = PTHREAD_MUTEX_INITIALIZER};
    *out = (pap_diagnosis){.pilot = simulation->pilot, .draws = simulation->draws};
    pap_status status = prepare(&job, &arena, err);
    if (status == PAP_OK)
        status = run_draws(&job, err);
    if (status == PAP_OK)
        conclude(&job);
    pap_arena_free(&arena);
    return status;
}

void pap_diagnosis_free(pap_diagnosis *diagnosis)
{
    pap_arena_free(&diagnosis->arena);
    *diagnosis = (pap_diagnosis){0};
}
