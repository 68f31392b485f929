#include "mechanism/analysis/steps.h"

#include <stdlib.h>
#include <string.h>

#include "estimators/design/sample.h"
#include "estimators/design/uses.h"
#include "estimators/regression/randomization.h"
#include "mechanism/analysis/guarding.h"
#include "mechanism/analysis/models.h"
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
    pap_term_report *terms; /* one for each of the plan's hypotheses; zeroed unless it is a term */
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
    const pap_hypothesis *hypothesis = &result->plan->hypotheses[index];
    const pap_frame *frame = pap_frame_of(analysis->frame, hypothesis->model->table);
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
    work->jobs[work->count++] =
        (pap_job){.frame = frame,
                  .hypothesis = hypothesis,
                  .view = view,
                  .seed = analysis->seed,
                  .services = &analysis->services,
                  .wants_scores = frame->plan->hypothesis_count > 1,
                  .wants_phi = analysis->wants_units && frame == analysis->frame,
                  .lent_phi = analysis->lender ? analysis->lender->findings[index].phi : NULL,
                  .least_level = pap_least_level(frame->plan, hypothesis)};
}

static void queue_all(const pap_analysis *analysis, pap_result *result, workload *work)
{
    const pap_plan *plan = result->plan;
    work->jobs = PAP_NEW(&work->arena, pap_job, plan->hypothesis_count);
    work->fits = PAP_NEW(&work->arena, pap_fit, plan->hypothesis_count);
    work->censuses = PAP_NEW(&work->arena, census, plan->hypothesis_count);
    work->terms = PAP_NEW(&work->arena, pap_term_report, plan->hypothesis_count);
    for (const pap_method *const *method = pap_methods; *method; method++)
        for (size_t i = 0; i < plan->hypothesis_count; i++) {
            const pap_hypothesis *h = &plan->hypotheses[i];
            if (h->kind == PAP_HYPOTHESIS_EFFECT && strcmp(h->model->type, (*method)->name) == 0 &&
                pap_hypothesis_in(h, analysis->frame->dataset))
                queue(analysis, i, result, work);
        }
}

/* To the jobs on one table. */
static pap_status give_folds(const pap_analysis *analysis, const pap_frame *frame,
                             pap_result *result, workload *work, pap_error *err)
{
    const pap_layout *layout = &frame->layout;
    const bool wants_units = analysis->wants_units && frame == analysis->frame;
    bool needed = wants_units;
    for (const pap_job *job = work->jobs; job < work->jobs + work->count; job++)
        needed = needed ||
                 (job->frame == frame && pap_method_find(job->hypothesis->model->type)->uses_folds);
    const pap_folds *folds = frame == analysis->frame ? analysis->folds : NULL;
    if (needed && !folds) {
        pap_folds *built = PAP_NEW(&work->arena, pap_folds, 1);
        const pap_status status =
            pap_folds_build(result->plan, layout, &analysis->fold_seed, analysis->services.pool,
                            &work->arena, built, err);
        if (status != PAP_OK)
            return status;
        folds = built;
    }
    for (pap_job *job = work->jobs; job < work->jobs + work->count; job++)
        job->folds = job->frame == frame ? folds : job->folds;
    if (wants_units)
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
        while (end < work->count && work->jobs[end].frame == group.jobs->frame &&
               strcmp(work->jobs[end].hypothesis->model->type, group.method->name) == 0)
            end++;
        pap_status status =
            group.method->estimate_all
                ? group.method->estimate_all(group.jobs, end - first, group.fits, err)
                : pap_pool_try(analysis->services.pool, end - first, estimate_one, &group, err);
        if (status == PAP_OK)
            status = pap_randomize_fits(group.method, group.jobs, end - first, group.fits, err);
        if (status != PAP_OK)
            return pap_fail_in(err, status, "%s: ", group.jobs->frame->table->source);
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

/* Of the rows that were analysed: not those of weight 0, without take-up, or in a dropped block. */
static void add_arms(const pap_job *job, pap_finding *finding)
{
    const pap_view *view = job->view;
    const pap_layout *layout = &job->frame->layout;
    if (!view->binary)
        return;
    pap_arena arena = {0};
    const double *arm = view->d;
    size_t n = 0;
    for (size_t row = 0; row < layout->rows; row++)
        n += !isnan(view->y[row]) && !isnan(view->d[row]);
    if (view->inside || n != finding->n) {
        const pap_sample sample =
            pap_sample_analysed(&arena, job->frame, job->hypothesis, view,
                                pap_json_count(finding->details, "dropped_blocks") > 0);
        double *within = PAP_NEW(&arena, double, layout->rows);
        for (size_t row = 0; row < layout->rows; row++)
            within[row] = NAN;
        for (size_t i = 0; i < sample.count; i++)
            within[sample.rows[i]] = view->d[sample.rows[i]];
        arm = within;
    }
    pap_finding_add_arms(finding, view->y, arm, layout->rows);
    pap_arena_free(&arena);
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
    if (fit->cause) {
        pap_finding_withhold(finding, fit->cause);
        return;
    }
    /* With nothing to explain, the ratio of estimate to error would be a ratio of roundings. */
    if (!rows->varies) {
        finding->se = finding->df = finding->p = finding->ci[0] = finding->ci[1] = NAN;
        json_object_set_new(finding->details, "reason",
                            json_string("the outcome has one value, so nothing can be tested"));
    }
    pap_finding_infer(finding, job->hypothesis);
    add_arms(job, finding);
}

/* A value for each of the study's clusters. */
static const double *study_scores(pap_arena *arena, const pap_frame *frame, const double *scores)
{
    if (!scores || frame->study_clusters == frame->layout.clusters)
        return scores;
    double *all = PAP_NEW(arena, double, frame->study_clusters);
    for (size_t cluster = 0; cluster < frame->layout.clusters; cluster++)
        all[frame->study_cluster[cluster]] = scores[cluster];
    return all;
}

/* Terms with clusters of their own are correlated only with those that have the same. `scores` has
 * those of the estimators. */
static void correlate(const pap_analysis *analysis, const workload *work, const double **scores,
                      pap_result *result)
{
    const size_t count = result->plan->hypothesis_count;
    const pap_term_report *terms = work->terms;
    for (size_t i = 0; i < count; i++) {
        if (terms[i].hypothesis && terms[i].finding->se > 0)
            result->correlation[i * count + i] = 1;
        if (terms[i].scores && !terms[i].clusters)
            scores[i] = terms[i].scores;
    }
    pap_correlate_scores(result, scores, analysis->frame->study_clusters, analysis->services.pool);
    for (size_t first = 0; first < count; first++) {
        const pap_column *clusters = terms[first].clusters;
        bool fresh = clusters != NULL;
        for (size_t i = 0; fresh && i < count; i++) {
            scores[i] = terms[i].clusters == clusters ? terms[i].scores : NULL;
            fresh = !scores[i] || i >= first;
        }
        if (fresh)
            pap_correlate_scores(result, scores, clusters->level_count, analysis->services.pool);
    }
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
            scores[index] = study_scores(&work->arena, work->jobs[i].frame, work->fits[i].scores);
            result->correlation[index * count + index] = 1;
        }
    }
    pap_guard_fits(analysis, work->jobs, work->fits, work->count, result);
    for (const pap_job *job = work->jobs; job < work->jobs + work->count; job++)
        if (job->hypothesis->term.exponentiate)
            pap_finding_exponentiate(&result->findings[job->hypothesis - result->plan->hypotheses]);
    correlate(analysis, work, scores, result);
    pap_compose_findings(analysis->frame, PAP_HYPOTHESIS_COMBINATION, result);
    pap_guard_combinations(analysis, work->jobs, work->fits, work->count, work->terms, result);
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
    result->rough = analysis->services.rough;

    workload work = {0};
    queue_all(analysis, result, &work);
    pap_status status = give_folds(analysis, analysis->frame, result, &work, err);
    for (size_t i = 0; status == PAP_OK && i < analysis->frame->other_count; i++)
        status = give_folds(analysis, analysis->frame->others[i], result, &work, err);
    if (status == PAP_OK)
        status = pap_estimate_terms(analysis, result, work.terms, err);
    if (status == PAP_OK)
        status = estimate_all(analysis, &work, err);
    if (status == PAP_OK)
        status = report_all(analysis, &work, result, err);
    if (status == PAP_OK)
        status = pap_find_summaries(analysis, result, err);
    for (size_t i = 0; i < work.count; i++) {
        json_decref(work.fits[i].details);
        free(work.fits[i].scores);
        free(work.fits[i].phi);
        pap_guard_free(work.fits[i].guard);
    }
    for (size_t i = 0; i < plan->hypothesis_count; i++)
        pap_term_report_free(&work.terms[i]);
    pap_arena_free(&work.arena);
    if (status != PAP_OK) {
        pap_result_free(result);
        return status;
    }
    pap_result_add_lineage(analysis->frame, result);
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
