#include "estimators/models/terms/guarding.h"

#include <gsl/gsl_cdf.h>

#include "estimators/finding.h"
#include "estimators/inference.h"
#include "estimators/models/terms/arms.h"
#include "estimators/models/terms/term.h"
#include "estimators/numeric/student.h"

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
        .is_part = report->is_share || pap_hypothesis_is_part(plan, report->hypothesis)};
    report->guard = pap_guard_new(&data, &report->test);
    report->checks.residuals = report->checks.loadings = NULL;
    if (!report->guard)
        pap_arena_free(&report->arena);
}

/* A joint test is guarded as the one sum of its terms that lies furthest from 0, at the level at
 * which that sum makes it reject. */
static pap_term_estimate sum_to_guard(pap_arena *scratch, const pap_term_estimate *estimate,
                                      size_t parameters, pap_term_report *report)
{
    const double least_level = 1e-4;
    const pap_term_estimate sum = pap_term_strongest(scratch, estimate, parameters);
    const double critical = gsl_cdf_chisq_Qinv(report->least_level, (double)estimate->q);
    report->test.null = 0;
    report->test.alternative = PAP_TWO_SIDED;
    report->test.level = fmax(gsl_cdf_chisq_Q(critical, 1), fmin(least_level, report->least_level));
    report->joint.t = sum.values[0];
    report->joint.f_scale = estimate->f_scale;
    report->joint.q = estimate->q;
    return sum;
}

static bool is_guarded(const pap_model_fit *fit)
{
    return pap_model_type_find(fit->job->model->type)->guard &&
           pap_inference_is_guarded(fit->job->model->options, fit->job->services);
}

static bool is_joint(const pap_term_report *report)
{
    return report->hypothesis->term.kind == PAP_TERM_JOINT && report->finding->p < 1;
}

void pap_term_guard_within(pap_arena *scratch, const pap_model_fit *fit,
                           const pap_term_estimate *estimate, double *arms, pap_term_report *report)
{
    if (!is_guarded(fit))
        return;
    if (is_joint(report)) {
        const pap_term_estimate sum =
            sum_to_guard(scratch, estimate, pap_fit_parameters(fit), report);
        prepare_guard(scratch, fit, &sum, NULL, report);
    } else if (report->finding->se > 0) {
        prepare_guard(scratch, fit, estimate, arms, report);
    }
}

/* Guards one model's share in a term, and gives its variance and degrees of freedom by that model's
 * own errors, as the guard would correct them. `excess` is its part of the gap from the null. */
static pap_correction guard_share(pap_arena *scratch, const pap_model_fit *fit, double *gradient,
                                  double excess, pap_term_report *share)
{
    double variance;
    pap_term_estimate own = {1, &excess, gradient, &variance, .f_scale = 1};
    pap_term_covariance(fit, &own);
    share->test.null = 0;
    if (variance > 0)
        prepare_guard(scratch, fit, &own, NULL, share);
    return share->checks.correction.df > 0 ? share->checks.correction
                                           : (pap_correction){variance, own.df, PAP_CAUSE_LEVERAGE};
}

/* The models' residuals are summed, as a combination's are. The error is stretched as far as the
 * models' own errors exceed their plain sandwiches, with Welch's degrees of freedom. */
static void guard_sum(pap_arena *scratch, const pap_model_fit *fits, const pap_term_estimate *sum,
                      pap_term_report *report)
{
    const size_t models = report->hypothesis->term.model_count;
    pap_term_report *shares = PAP_NEW(scratch, pap_term_report, models);
    pap_guard_part *parts = PAP_NEW(scratch, pap_guard_part, models);
    size_t count = 0;
    double **gradients = PAP_NEW(scratch, double *, models),
           *variances = PAP_NEW(scratch, double, models);
    double plain = 0, truer = 0, welch = 0;
    for (size_t m = 0; m < models; m++) {
        gradients[m] = m ? gradients[m - 1] + pap_fit_parameters(&fits[m - 1]) : sum->gradients;
        variances[m] = pap_across_variance(scratch, &fits[m], gradients[m]);
        plain += fmax(variances[m], 0);
    }
    for (size_t m = 0; m < models; m++) {
        if (!(variances[m] > 0))
            continue;
        const double excess = (sum->values[0] - report->test.null) * variances[m] / plain;
        shares[m] = (pap_term_report){report->hypothesis, .is_share = true, .test = report->test};
        const pap_correction own = guard_share(scratch, &fits[m], gradients[m], excess, &shares[m]);
        if (own.variance > 0) {
            truer += own.variance;
            welch += own.variance * own.variance / own.df;
        }
        if (shares[m].guard)
            parts[count++] = (pap_guard_part){shares[m].guard, 1};
    }
    if (truer > 0)
        report->checks.correction = (pap_correction){sum->covariance[0] * fmax(truer / plain, 1),
                                                     truer * truer / welch, PAP_CAUSE_LEVERAGE};
    if (count)
        report->guard = pap_guard_combine(parts, count, sum->values[0], &report->test);
    for (size_t m = 0; m < models; m++)
        pap_term_report_free(&shares[m]);
}

void pap_term_guard_across(pap_arena *scratch, const pap_model_fit *fits, const pap_across *across,
                           pap_term_report *report)
{
    for (size_t m = 0; m < report->hypothesis->term.model_count; m++)
        if (!is_guarded(&fits[m]))
            return;
    if (is_joint(report)) {
        const pap_term_estimate sum =
            sum_to_guard(scratch, &across->estimate, across->parameters, report);
        guard_sum(scratch, fits, &sum, report);
    } else if (report->finding->se > 0) {
        guard_sum(scratch, fits, &across->estimate, report);
    }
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

void pap_term_guard_apply(const pap_term_report *report)
{
    if (report->finding->se > 0)
        apply_guard(report, report->finding);
    else if (report->joint.t > 0)
        apply_joint_guard(report, report->finding);
}

void pap_term_report_free(pap_term_report *report)
{
    pap_guard_free(report->guard);
    pap_arena_free(&report->arena);
}
