#include "mechanism/analysis/steps.h"

#include <stdlib.h>
#include <string.h>

#include "estimators/design/uses.h"
#include "estimators/regression/randomization.h"
#include "mechanism/analysis/guarding.h"
#include "mechanism/rules/looks.h"
#include "mechanism/rules/rules.h"

/* What a hypothesis's rows hold. Those "outside" are in the contrast but not in the subgroup. */
typedef struct {
    size_t present, missing, present_outside, missing_outside;
    bool varies;
} census;

/* The hypotheses that are estimated from data, grouped by method. */
typedef struct {
    pap_job *jobs;
    pap_fit *fits;
    census *censuses;
    size_t count;
    pap_arena arena;
} workload;

typedef struct {
    const pap_job *jobs;
    pap_fit *fits;
    const pap_method *method;
} batch;

static census take_census(const pap_view *view, size_t rows)
{
    census found = {0};
    double first = NAN;
    for (size_t row = 0; row < rows; row++) {
        const bool missing = isnan(view->y[row]);
        if (isnan(view->d[row]))
            continue;
        if (view->inside && !view->inside[row]) {
            found.missing_outside += missing;
            found.present_outside += !missing;
        } else if (missing) {
            found.missing++;
        } else {
            first = found.present++ ? first : view->y[row];
            found.varies = found.varies || view->y[row] != first;
        }
    }
    return found;
}

static void queue(const pap_analysis *analysis, size_t index, pap_result *result, workload *work)
{
    const pap_frame *frame = analysis->frame;
    const pap_hypothesis *hypothesis = &frame->plan->hypotheses[index];
    const pap_view *view = &frame->views[index];
    const census rows = view->y ? take_census(view, frame->layout.rows) : (census){0};
    if (!rows.present) {
        pap_finding_withhold(&result->findings[index],
                             view->absence ? view->absence
                             : view->y     ? "no row of its contrast and subgroup has an outcome"
                                           : "a column that it needs is absent or empty");
        return;
    }
    work->censuses[work->count] = rows;
    work->fits[work->count] =
        (pap_fit){.estimate = NAN,
                  .se = NAN,
                  .df = NAN,
                  .p = NAN,
                  .ci = {NAN, NAN},
                  .promise = pap_promise_given(frame->plan, hypothesis,
                                               analysis->services.scripts_precede_draw),
                  .details = json_object()};
    work->jobs[work->count++] = (pap_job){.frame = frame,
                                          .hypothesis = hypothesis,
                                          .view = view,
                                          .seed = analysis->seed,
                                          .services = &analysis->services,
                                          .wants_scores = frame->plan->hypothesis_count > 1,
                                          .wants_phi = analysis->wants_units,
                                          .least_level = pap_least_level(frame->plan, hypothesis)};
}

static void queue_all(const pap_analysis *analysis, pap_result *result, workload *work)
{
    const pap_plan *plan = result->plan;
    work->jobs = PAP_NEW(&work->arena, pap_job, plan->hypothesis_count);
    work->fits = PAP_NEW(&work->arena, pap_fit, plan->hypothesis_count);
    work->censuses = PAP_NEW(&work->arena, census, plan->hypothesis_count);
    for (const pap_method *const *method = pap_methods; *method; method++)
        for (size_t i = 0; i < plan->hypothesis_count; i++) {
            const pap_hypothesis *h = &plan->hypotheses[i];
            if (h->kind == PAP_HYPOTHESIS_EFFECT && strcmp(h->model->type, (*method)->name) == 0 &&
                pap_hypothesis_in(h, analysis->frame->dataset))
                queue(analysis, i, result, work);
        }
}

static pap_status give_folds(const pap_analysis *analysis, pap_result *result, workload *work,
                             pap_error *err)
{
    const pap_layout *layout = &analysis->frame->layout;
    bool needed = analysis->wants_units;
    for (size_t i = 0; i < work->count; i++)
        needed = needed || pap_method_find(work->jobs[i].hypothesis->model->type)->uses_folds;
    const pap_folds *folds = analysis->folds;
    if (needed && !folds) {
        pap_folds *built = PAP_NEW(&work->arena, pap_folds, 1);
        const pap_status status =
            pap_folds_build(result->plan, layout, &analysis->fold_seed, analysis->services.pool,
                            &work->arena, built, err);
        if (status != PAP_OK)
            return status;
        folds = built;
    }
    for (size_t i = 0; i < work->count; i++)
        work->jobs[i].folds = folds;
    if (analysis->wants_units)
        result->folds = memcpy(PAP_NEW(&result->arena, uint32_t, layout->rows), folds->of_row,
                               layout->rows * sizeof *folds->of_row);
    return PAP_OK;
}

static pap_status estimate_one(void *context, size_t index, pap_error *err)
{
    const batch *group = context;
    const pap_status status =
        group->method->estimate(&group->jobs[index], &group->fits[index], err);
    return status == PAP_OK
               ? PAP_OK
               : pap_fail_in(err, status, "hypothesis \"%s\": ", group->jobs[index].hypothesis->id);
}

static pap_status estimate_all(const pap_analysis *analysis, workload *work, pap_error *err)
{
    for (const pap_job *job = work->jobs; job < work->jobs + work->count; job++) {
        const char *flaw = pap_refused_flaw(job->frame->plan, job->hypothesis, job);
        if (flaw)
            return pap_fail(err, PAP_EINPUT, "%s: hypothesis \"%s\": %s",
                            analysis->frame->table->source, job->hypothesis->id, flaw);
    }
    for (size_t first = 0, end = 0; first < work->count; first = end) {
        batch group = {work->jobs + first, work->fits + first,
                       pap_method_find(work->jobs[first].hypothesis->model->type)};
        while (end < work->count &&
               strcmp(work->jobs[end].hypothesis->model->type, group.method->name) == 0)
            end++;
        pap_status status =
            group.method->estimate_all
                ? group.method->estimate_all(group.jobs, end - first, group.fits, err)
                : pap_pool_try(analysis->services.pool, end - first, estimate_one, &group, err);
        if (status == PAP_OK)
            status = pap_randomize_fits(group.method, group.jobs, end - first, group.fits, err);
        if (status != PAP_OK)
            return pap_fail_in(err, status, "%s: ", analysis->frame->table->source);
    }
    return PAP_OK;
}

static void weaken_for_gaps(const pap_job *job, const census *rows, pap_finding *finding)
{
    const pap_method *method = pap_method_find(job->hypothesis->model->type);
    /* A cross-fit takes its shares from rows outside the subgroup too. */
    const bool outside = rows->missing_outside && rows->present_outside && method->uses_folds;
    if (rows->missing)
        json_object_set_new(finding->details, "missing", json_integer((json_int_t)rows->missing));
    if ((rows->missing || outside) && !method->allows_for_attrition)
        pap_promise_assume(&finding->promise, PAP_ASSUME_OUTCOMES_MISSING);
    if (pap_table_column(job->frame->table, job->hypothesis->treatment)->missing)
        pap_promise_assume(&finding->promise, PAP_ASSUME_TREATMENT_MISSING);
}

/* Moves the fit's details and phi into the finding. */
static void report(const pap_job *job, const census *rows, pap_fit *fit, pap_finding *finding)
{
    *finding = (pap_finding){.status = PAP_REPORTED,
                             .estimate = fit->estimate,
                             .se = fit->se,
                             .df = fit->df,
                             .p = fit->p,
                             .ci = {fit->ci[0], fit->ci[1]},
                             .n = fit->n,
                             .promise = fit->promise,
                             .details = fit->details,
                             .phi = fit->phi};
    fit->details = NULL;
    fit->phi = NULL;
    weaken_for_gaps(job, rows, finding);
    /* With nothing to explain, the ratio of estimate to error would be a ratio of roundings. */
    if (!rows->varies) {
        finding->se = finding->df = finding->p = finding->ci[0] = finding->ci[1] = NAN;
        json_object_set_new(finding->details, "reason",
                            json_string("the outcome has one value, so nothing can be tested"));
    }
    pap_finding_infer(finding, job->hypothesis);
}

static pap_status report_all(const pap_analysis *analysis, workload *work, pap_result *result,
                             pap_error *err)
{
    const size_t count = result->plan->hypothesis_count;
    const double **scores = PAP_NEW(&work->arena, const double *, count);
    for (size_t i = 0; i < work->count; i++) {
        const size_t index = (size_t)(work->jobs[i].hypothesis - result->plan->hypotheses);
        pap_finding *finding = &result->findings[index];
        report(&work->jobs[i], &work->censuses[i], &work->fits[i], finding);
        if (isinf(finding->estimate) || isinf(finding->se))
            return pap_fail(err, PAP_EINPUT,
                            "%s: hypothesis \"%s\": its numbers are too large to compute with. "
                            "Look for a code of missing values, or rescale the columns",
                            analysis->frame->table->source, work->jobs[i].hypothesis->id);
        if (finding->se > 0) {
            scores[index] = work->fits[i].scores;
            result->correlation[index * count + index] = 1;
        }
    }
    pap_guard_fits(analysis, work->jobs, work->fits, work->count, result);
    pap_correlate_scores(result, scores, analysis->frame->layout.clusters, analysis->services.pool);
    pap_compose_findings(analysis->frame, PAP_HYPOTHESIS_COMBINATION, result);
    pap_guard_combinations(analysis, work->jobs, work->fits, work->count, result);
    pap_compose_findings(analysis->frame, PAP_HYPOTHESIS_ADAPTIVE, result);
    return PAP_OK;
}

/* Settles the findings that this dataset does not give, and marks the seed of those that it does.
 */
static void carry_over(const pap_analysis *analysis, pap_result *result)
{
    const pap_plan *plan = result->plan;
    const pap_result *carried = analysis->carried;
    const char *dataset = analysis->frame->dataset;
    const size_t count = plan->hypothesis_count;
    for (size_t i = 0; i < count; i++) {
        const pap_hypothesis *h = &plan->hypotheses[i];
        pap_finding *finding = &result->findings[i];
        if (h->kind == PAP_HYPOTHESIS_MANUAL) {
            finding->status = PAP_MANUAL;
            finding->promise = pap_hypothesis_promise(plan, h);
        } else if (pap_hypothesis_in(h, dataset)) {
            finding->seed = analysis->seed;
        } else if (carried) {
            *finding = carried->findings[i];
            finding->details = json_deep_copy(finding->details);
            finding->phi = NULL;
            for (size_t j = 0; j < count; j++)
                if (h->dataset && pap_hypothesis_in(&plan->hypotheses[j], h->dataset))
                    result->correlation[i * count + j] = carried->correlation[i * count + j];
        }
    }
}

pap_status pap_analyse(const pap_analysis *analysis, pap_result **out, pap_error *err)
{
    const pap_plan *plan = analysis->frame->plan;
    pap_result *result = pap_result_new(plan);
    result->seed = analysis->seed;
    result->fold_seed = analysis->fold_seed;
    result->rows = analysis->frame->layout.rows;

    workload work = {0};
    queue_all(analysis, result, &work);
    pap_status status = give_folds(analysis, result, &work, err);
    if (status == PAP_OK)
        status = estimate_all(analysis, &work, err);
    if (status == PAP_OK)
        status = report_all(analysis, &work, result, err);
    for (size_t i = 0; i < work.count; i++) {
        json_decref(work.fits[i].details);
        free(work.fits[i].scores);
        free(work.fits[i].phi);
        pap_guard_free(work.fits[i].guard);
    }
    pap_arena_free(&work.arena);
    if (status != PAP_OK) {
        pap_result_free(result);
        return status;
    }
    carry_over(analysis, result);
    pap_result_decide_all(result, NULL);
    for (size_t i = 0; i < plan->hypothesis_count; i++)
        if (pap_hypothesis_is_stop(result, i))
            pap_promise_assume(&result->findings[i].promise, PAP_ASSUME_STOPPED);
    *out = result;
    return PAP_OK;
}

void pap_result_decide(const pap_result *result, const pap_test *test, const bool *hidden,
                       pap_decision *out)
{
    pap_result seeded = *result;
    for (size_t i = test->count; i-- > 0;)
        if (result->findings[test->of[i]].status <= PAP_UNREPORTED)
            seeded.seed = result->findings[test->of[i]].seed;
    pap_test_decide(&seeded, test, hidden, out);
}

void pap_result_decide_all(pap_result *result, const bool *hidden)
{
    for (size_t i = 0; i < result->plan->test_count; i++)
        pap_result_decide(result, &result->plan->tests[i], hidden, &result->decisions[i]);
}
