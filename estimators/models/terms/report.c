#include "estimators/models/terms/report.h"

#include <gsl/gsl_cdf.h>
#include <string.h>

#include "estimators/finding.h"
#include "estimators/inference.h"
#include "estimators/models/terms/across.h"
#include "estimators/models/terms/arms.h"
#include "estimators/models/terms/term.h"
#include "estimators/numeric/student.h"

static void weaken_for_gaps(const pap_model_fit *fit, pap_finding *finding)
{
    const pap_model_sample *sample = fit->job->sample;
    pap_promise_join(&finding->promise, &fit->promise);
    if (sample->lack_outcome)
        pap_promise_assume(&finding->promise, PAP_ASSUME_OUTCOMES_MISSING);
    if (sample->incomplete > sample->lack_outcome)
        pap_promise_assume(&finding->promise, PAP_ASSUME_ROWS_INCOMPLETE);
}

static void describe_fit(const pap_model_fit *fit, pap_finding *finding)
{
    const pap_model_sample *sample = fit->job->sample;
    json_t *details = json_deep_copy(fit->details);
    json_object_update_missing(finding->details, details);
    json_decref(details);
    finding->n = fit->sample->n;
    if (sample->lack_outcome)
        json_object_set_new(finding->details, "missing",
                            json_integer((json_int_t)sample->lack_outcome));
    if (sample->incomplete > sample->lack_outcome)
        json_object_set_new(finding->details, "incomplete_rows",
                            json_integer((json_int_t)(sample->incomplete - sample->lack_outcome)));
}

/* The column of a model's clusters, unless they lie within the study's. */
static const pap_column *own_clusters(const pap_model_sample *sample)
{
    const pap_plan *plan = sample->frame->plan;
    const char *name = sample->model->clusters.count ? sample->model->clusters.items[0] : plan->id;
    return strcmp(name, plan->id) == 0 ||
                   (plan->design.cluster && strcmp(name, plan->design.cluster) == 0)
               ? NULL
               : pap_frame_column(sample->frame, name);
}

static void add_scores(const pap_model_fit *fits, const double *const *influence,
                       pap_term_report *report)
{
    const size_t count = report->hypothesis->term.model_count;
    const pap_column *own = own_clusters(fits->sample);
    for (size_t m = 0; m < count; m++)
        if (fits[m].sample->cluster_count > 1 || own_clusters(fits[m].sample) != own)
            return;
    report->clusters = own;
    report->scores = PAP_NEW(&report->arena, double,
                             own ? own->level_count : fits->sample->frame->study_clusters);
    for (size_t m = 0; m < count; m++) {
        const pap_model_sample *sample = fits[m].sample;
        const pap_frame *frame = sample->frame;
        for (size_t i = 0; i < sample->n; i++) {
            const uint32_t row = sample->rows[i];
            report->scores[own ? own->codes[row]
                               : frame->study_cluster[frame->layout.cluster[row]]] +=
                influence[m][i];
        }
    }
}

/* The guard takes a value for each row of the table, and keeps it. */
static const double *by_table_row(pap_arena *arena, const pap_model_sample *sample,
                                  const double *values)
{
    double *all = PAP_NEW(arena, double, sample->frame->layout.rows);
    for (size_t row = 0; row < sample->frame->layout.rows; row++)
        all[row] = NAN;
    for (size_t i = 0; i < sample->n; i++)
        all[sample->rows[i]] = values[i];
    return all;
}

/* Scales each residual so that the term is the difference between the sides' mean residuals. */
static void load_residuals(const pap_model_sample *sample, const double *sides,
                           pap_term_guard *checks)
{
    double masses[2] = {0};
    for (size_t i = 0; i < sample->n; i++)
        if (!isnan(sides[i]))
            masses[sides[i] == 1] += sample->weights ? sample->weights[i] : 1;
    for (size_t i = 0; i < sample->n; i++)
        checks->residuals[i] *= checks->loadings[i] * (sides[i] == 1 ? masses[1] : -masses[0]);
}

/* `arms` are those of pap_term_arms, or NULL. */
static void prepare_guard(pap_arena *scratch, const pap_model_fit *fit,
                          const pap_term_estimate *estimate, double *arms, pap_term_report *report)
{
    const pap_model_sample *sample = fit->sample;
    const pap_plan *plan = sample->frame->plan;
    const bool observational = plan->design.type == PAP_OBSERVATIONAL;
    const bool loaded = !arms;
    if (loaded)
        arms = pap_term_sides(scratch, fit, report->hypothesis, estimate->gradients);
    report->checks.loadings = loaded && arms ? PAP_NEW(scratch, double, sample->n) : NULL;
    report->checks.residuals = arms ? PAP_NEW(scratch, double, sample->n) : NULL;
    pap_model_type_find(sample->model->type)->guard(fit, estimate, &report->test, &report->checks);
    if (!arms || !report->checks.residuals)
        return;
    if (loaded)
        load_residuals(sample, arms, &report->checks);
    else
        pap_term_arms_narrow(fit, report->hypothesis, arms);
    if (!loaded && observational && sample->y &&
        pap_are_events(sample->y, NULL, sample->n)) /* as in pap_job_guard */
        for (size_t i = 0; i < sample->n; i++)
            report->checks.residuals[i] = sample->y[i] - report->test.null * (arms[i] == 1);
    const pap_node *outcome =
        sample->model->formula ? sample->model->formula->variables[0].node : NULL;
    const pap_guard_data data = {
        .layout = &sample->frame->layout,
        .d = by_table_row(&report->arena, sample, arms),
        .weights = sample->weights ? by_table_row(&report->arena, sample, sample->weights) : NULL,
        .rows = sample->rows,
        .count = sample->n,
        .residuals = report->checks.residuals,
        .frame = !loaded && (!outcome || outcome->kind == PAP_NODE_NAME) ? sample->frame : NULL,
        .outcome = outcome ? outcome->text : sample->model->outcome,
        .treatment = report->hypothesis->treatment,
        .observational = observational,
        .is_part = pap_hypothesis_is_part(plan, report->hypothesis)};
    report->guard = pap_guard_new(&data, &report->test);
    report->checks.residuals = report->checks.loadings = NULL;
    if (!report->guard)
        pap_arena_free(&report->arena);
}

/* A joint test is guarded as the one sum of its terms that lies furthest from 0, at the level at
 * which that sum makes it reject. */
static void prepare_joint_guard(pap_arena *scratch, const pap_model_fit *fit,
                                const pap_term_estimate *estimate, pap_term_report *report)
{
    const double least_level = 1e-4;
    const pap_term_estimate sum = pap_term_strongest(scratch, estimate, pap_fit_parameters(fit));
    const double critical = gsl_cdf_chisq_Qinv(report->least_level, (double)estimate->q);
    report->test.null = 0;
    report->test.alternative = PAP_TWO_SIDED;
    report->test.level = fmax(gsl_cdf_chisq_Q(critical, 1), fmin(least_level, report->least_level));
    report->joint.t = sum.values[0];
    report->joint.f_scale = estimate->f_scale;
    report->joint.q = estimate->q;
    prepare_guard(scratch, fit, &sum, NULL, report);
}

static pap_status report_within(pap_arena *scratch, const pap_model_fit *fit,
                                pap_term_report *report, pap_error *err)
{
    const pap_model_type *type = pap_model_type_find(fit->job->model->type);
    pap_finding *finding = report->finding;
    pap_term_estimate estimate;
    if (pap_term_estimate_of(scratch, fit, report->hypothesis, &estimate, err) != PAP_OK)
        return PAP_EINPUT;
    pap_term_infer(&estimate, report->hypothesis, finding);
    if (estimate.cause)
        return PAP_OK;
    const pap_hypothesis tested = pap_hypothesis_as_tested(report->hypothesis, finding->estimate);
    report->test = pap_guard_test_of(&tested, report->least_level);
    describe_fit(fit, finding);
    const pap_status status =
        type->infer ? type->infer(fit, &tested, &estimate, finding, err) : PAP_OK;
    if (status != PAP_OK || finding->status != PAP_REPORTED)
        return status;
    double *arms = pap_term_arms(scratch, fit, &tested, &estimate);
    if (arms && fit->sample->y)
        pap_finding_add_arms(finding, fit->sample->y, arms, fit->sample->n);
    const bool guarded =
        type->guard && pap_inference_is_guarded(fit->job->model->options, fit->job->services);
    if (guarded && tested.term.kind == PAP_TERM_JOINT && finding->p < 1)
        prepare_joint_guard(scratch, fit, &estimate, report);
    if (!(finding->se > 0))
        return PAP_OK;
    if (guarded)
        prepare_guard(scratch, fit, &estimate, arms, report);
    if (report->wants_scores && type->influence) {
        double *influence = PAP_NEW(scratch, double, fit->sample->n);
        type->influence(fit, estimate.gradients, influence);
        add_scores(fit, (const double *[]){influence}, report);
    }
    return PAP_OK;
}

static pap_status report_across(pap_arena *scratch, const pap_model_fit *fits,
                                pap_term_report *report, pap_error *err)
{
    pap_across across;
    if (pap_term_across(scratch, fits, &report->hypothesis->term, &across, err) != PAP_OK)
        return PAP_EINPUT;
    pap_term_infer(&across.estimate, report->hypothesis, report->finding);
    report->finding->n = across.n;
    if (report->wants_scores && report->finding->se > 0)
        add_scores(fits, across.influence, report);
    return PAP_OK;
}

static pap_status report_test(const pap_model_fit *fit, pap_term_report *report, pap_error *err)
{
    const pap_model_type *type = pap_model_type_find(fit->job->model->type);
    if (fit->cause)
        pap_finding_withhold(report->finding, fit->cause);
    else
        pap_test_infer(&fit->test, report->hypothesis, report->finding);
    if (report->finding->status != PAP_REPORTED)
        return PAP_OK;
    describe_fit(fit, report->finding);
    return type->infer ? type->infer(fit, report->hypothesis, NULL, report->finding, err) : PAP_OK;
}

pap_status pap_term_report_of(const pap_model_fit *fits, pap_term_report *report, pap_error *err)
{
    const pap_model_term *term = &report->hypothesis->term;
    pap_finding *finding = report->finding;
    pap_arena scratch = {0};
    pap_status status = PAP_OK;
    finding->details = json_object();
    for (size_t m = 0; m < term->model_count; m++)
        weaken_for_gaps(&fits[m], finding);
    if (term->kind == PAP_TERM_TEST)
        status = report_test(fits, report, err);
    else if (term->model_count > 1)
        status = report_across(&scratch, fits, report, err);
    else
        status = report_within(&scratch, fits, report, err);
    pap_arena_free(&scratch);
    if (status == PAP_OK && (isinf(finding->estimate) || isinf(finding->se)))
        status = pap_fail(err, PAP_EINPUT,
                          "its numbers are too large to compute with. Look for a code of missing "
                          "values, or rescale the columns");
    return status == PAP_OK
               ? PAP_OK
               : pap_fail_in(err, status, "hypothesis \"%s\": ", report->hypothesis->id);
}

static void apply_guard(const pap_term_report *report, pap_finding *finding)
{
    pap_guard_correct(finding, &report->test, &report->checks.correction);
    pap_guard_instruments(finding, &report->test, report->checks.instruments);
    pap_guard_apply(report->guard, finding);
}

/* Wald's statistic shrinks to the square of the t that has the sum's guarded p. */
static void apply_joint_guard(const pap_term_report *report, pap_finding *finding)
{
    pap_finding sum = {.estimate = report->joint.t,
                       .se = 1,
                       .df = finding->df,
                       .p = pap_student_p(report->joint.t, finding->df, PAP_TWO_SIDED)};
    apply_guard(report, &sum);
    if (!sum.usual.replaced)
        return;
    const double t = sum.p < 1 ? pap_student_critical(sum.p / 2, finding->df) : 0;
    pap_guard_raise(finding, &report->test,
                    pap_joint_p(t * t, report->joint.q, finding->df, report->joint.f_scale),
                    sum.usual.cause);
    finding->z = pap_normal_score(finding->p, PAP_TWO_SIDED, 1);
}

void pap_term_report_finish(pap_term_report *report)
{
    pap_finding *finding = report->finding;
    if (finding->se > 0)
        apply_guard(report, finding);
    else if (report->joint.t > 0)
        apply_joint_guard(report, finding);
    if (report->hypothesis->term.exponentiate)
        pap_finding_exponentiate(finding);
}

void pap_term_report_free(pap_term_report *report)
{
    pap_guard_free(report->guard);
    pap_arena_free(&report->arena);
}
