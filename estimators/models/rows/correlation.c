#include <math.h>

#include "estimators/classical/ranks.h"
#include "estimators/models/groups/arms.h"
#include "estimators/models/groups/own_scale.h"
#include "estimators/numeric/student.h"

static const pap_option options[] = {{"method", PAP_OPTION_CHOICE,
                                      .help = "the kind of correlation", .fallback = "\"pearson\"",
                                      .choices = PAP_CHOICES("pearson", "spearman")},
                                     {0}};

static void promise(const pap_plan *plan, const pap_model *model, pap_promise *out)
{
    (void)plan;
    (void)model;
    pap_promise_assume(out, PAP_ASSUME_SAMPLE_CORRELATION);
}

static pap_status fit_correlation(const pap_model_job *job, pap_model_fit *fit, pap_error *err)
{
    const pap_model_sample *sample = job->sample;
    const pap_values *x = pap_sample_regressor(sample);
    if (!x->numbers)
        return pap_fail_at(err, PAP_EINPUT, PAP_AT(.path = job->model->path, .column = x->name),
                           "%s is a category, but a correlation is between numbers. Write a "
                           "condition in the formula, such as `%s == '%s'`",
                           x->name, x->name, x->labels[0]);
    const double r = pap_correlation_of(x->numbers, sample->y, sample->n,
                                        pap_json_is(job->model->options, "method", "spearman"));
    pap_fit_add(fit, "r", NULL, r);
    if (isnan(r) || sample->n < 4) {
        fit->cause =
            sample->n < 4 ? "it has fewer than four rows" : "one of its columns is constant";
        return PAP_OK;
    }
    fit->df = (double)sample->n - 2;
    double *variance = PAP_NEW(&fit->arena, double, 1);
    *variance = (1 - r * r) / fit->df;
    fit->covariance = variance;
    return PAP_OK;
}

static double fisher_z(const void *context, double null)
{
    const pap_model_fit *fit = context;
    return (atanh(fit->coefficients->estimate) - atanh(fmax(-1, fmin(null, 1)))) *
           sqrt(fit->df - 1);
}

/* The t is exact only against 0. The interval, and a test against any other value, use Fisher's z.
 */
static pap_status infer(const pap_model_fit *fit, const pap_hypothesis *hypothesis,
                        const pap_term_estimate *estimate, pap_finding *finding, pap_error *err)
{
    (void)err;
    const double z = atanh(fit->coefficients->estimate), error = 1 / sqrt(fit->df - 1);
    if (pap_lone_coefficient(fit, hypothesis, estimate) == fit->count || isinf(z))
        return PAP_OK;
    const double reach = error * pap_student_critical(pap_hypothesis_tail(hypothesis), INFINITY);
    finding->ci[0] = tanh(z - reach);
    finding->ci[1] = tanh(z + reach);
    if (hypothesis->null != 0 || pap_json_is(hypothesis->json, "alternative", "equivalent"))
        pap_finding_retest(finding, fit, hypothesis, (pap_own_statistic){fisher_z, fit});
    return PAP_OK;
}

const pap_model_type pap_model_correlation = {.name = "correlation",
                                              .help = "Pearson's or Spearman's correlation, as `r`",
                                              .options = options,
                                              .has_formula = true,
                                              .own_names = true,
                                              .clusters = PAP_CLUSTERS_REFUSED,
                                              .resolve = pap_one_column_resolve,
                                              .promise = promise,
                                              .fit = fit_correlation,
                                              .infer = infer};
