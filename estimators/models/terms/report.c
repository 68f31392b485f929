#include "estimators/models/terms/report.h"

#include <string.h>

#include "estimators/finding.h"
#include "estimators/models/terms/across.h"
#include "estimators/models/terms/arms.h"
#include "estimators/models/terms/guarding.h"
#include "estimators/models/terms/term.h"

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
    pap_term_guard_within(scratch, fit, &estimate, arms, report);
    if (finding->se > 0 && report->wants_scores && type->influence) {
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
    const pap_hypothesis tested =
        pap_hypothesis_as_tested(report->hypothesis, report->finding->estimate);
    report->test = pap_guard_test_of(&tested, report->least_level);
    if (!across.estimate.cause)
        pap_term_guard_across(scratch, fits, &across, report);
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

void pap_term_report_finish(pap_term_report *report)
{
    pap_term_guard_apply(report);
    if (report->hypothesis->term.exponentiate)
        pap_finding_exponentiate(report->finding);
}
