#include "estimators/models/terms/term.h"

#include <gsl/gsl_cdf.h>
#include <stdlib.h>
#include <string.h>

#include "estimators/finding.h"
#include "estimators/models/formula/groups.h"
#include "estimators/models/terms/average.h"
#include "estimators/numeric/least_squares.h"
#include "estimators/numeric/student.h"
#include "estimators/regression/vector.h"

pap_term_estimate pap_term_evaluate(pap_arena *arena, const pap_model_term *term,
                                    const pap_named *named, const double *estimates,
                                    size_t parameters)
{
    pap_term_estimate out = {.df = INFINITY, .f_scale = 1};
    size_t room = term->count;
    for (size_t l = 0; l < term->leaf_count; l++) {
        out.cause = out.cause ? out.cause : named[l].cause;
        room += term->leaves[l].has_wildcard ? named[l].count : 0;
    }
    if (out.cause)
        return out;
    out.values = PAP_NEW(arena, double, room);
    out.gradients = PAP_NEW(arena, double, (room * parameters));
    double *values = PAP_NEW(arena, double, 2 * term->leaf_count),
           *slopes = values + term->leaf_count;
    for (size_t e = 0, first = 0, end = 0; e < term->count; e++, first = end) {
        while (end < term->leaf_count && term->leaves[end].expression == e)
            end++;
        /* Only a lone name has a wildcard, and stands for several terms. */
        for (size_t k = 0; k < named[first].count; k++, out.q++) {
            for (size_t l = first; l < end; l++)
                values[l] = estimates[named[l].positions[k]];
            bool finite = isfinite(out.values[out.q] = pap_term_differentiate(
                                       term->expressions[e], values + first, slopes + first));
            for (size_t l = first; l < end; l++) {
                out.gradients[out.q * parameters + named[l].positions[k]] += slopes[l];
                finite = finite && isfinite(slopes[l]);
            }
            if (!finite)
                out.cause = "the term is undefined at these coefficients, as log(0) and 1 / 0 are";
        }
    }
    out.covariance = PAP_NEW(arena, double, (out.q * out.q));
    return out;
}

static void covariance_by_matrix(const pap_model_fit *fit, pap_term_estimate *estimate)
{
    const size_t q = estimate->q, size = pap_fit_parameters(fit);
    for (size_t at = 0; at < q * q; at++)
        estimate->covariance[at] = pap_fit_covariance(fit, estimate->gradients + at / q * size,
                                                      estimate->gradients + at % q * size);
}

double pap_fit_covariance(const pap_model_fit *fit, const double *a, const double *b)
{
    double sum = 0;
    for (size_t j = 0; j < fit->count; j++)
        for (size_t k = 0; a[j] != 0 && k < fit->count; k++)
            if (b[k] != 0)
                sum += a[j] * fit->covariance[j * fit->count + k] * b[k];
    return sum;
}

static void covariance_by_sandwich(const pap_model_fit *fit, const pap_model_type *type,
                                   pap_term_estimate *estimate)
{
    const pap_model_sample *sample = fit->sample;
    pap_arena arena = {0};
    double **influence = PAP_NEW(&arena, double *, estimate->q);
    for (size_t s = 0; s < estimate->q; s++) {
        influence[s] = PAP_NEW(&arena, double, sample->n);
        type->influence(fit, estimate->gradients + s * pap_fit_parameters(fit), influence[s]);
    }
    const pap_clusterings clusters =
        pap_clusterings_of(&arena, sample->clusters, sample->cluster_count, sample->n);
    pap_sandwich_of_rows(influence, sample->n, estimate->q, &clusters, estimate->covariance);
    pap_arena_free(&arena);
}

void pap_term_covariance(const pap_model_fit *fit, pap_term_estimate *estimate)
{
    const pap_model_type *type = pap_model_type_find(fit->job->model->type);
    const size_t size = pap_fit_parameters(fit);
    bool has_error = type->covariance || fit->covariance || type->influence;
    for (size_t at = 0; at < estimate->q * size; at++)
        if (at % size < fit->count && estimate->gradients[at] != 0)
            has_error = has_error && !fit->coefficients[at % size].has_no_error;
    estimate->df = fit->df;
    if (!has_error)
        for (size_t at = 0; at < estimate->q * estimate->q; at++)
            estimate->covariance[at] = NAN;
    else if (type->covariance)
        type->covariance(fit, estimate);
    else if (fit->covariance)
        covariance_by_matrix(fit, estimate);
    else
        covariance_by_sandwich(fit, type, estimate);
    if (has_error && type->degrees_of_freedom)
        type->degrees_of_freedom(fit, estimate);
}

/* `[*]` and the like may list a term twice, or one that the others imply. It adds nothing. */
void pap_term_drop_redundant(pap_arena *arena, pap_term_estimate *estimate, size_t parameters)
{
    const size_t q = estimate->q;
    double *gram = PAP_NEW(arena, double, (q * q));
    for (size_t at = 0; at < q * q; at++)
        gram[at] = pap_vectors()->dot(estimate->gradients + at / q * parameters,
                                      estimate->gradients + at % q * parameters, parameters);
    const pap_factor factor = pap_factor_gram(arena, gram, q, q, NULL);
    if (factor.rank == q || !factor.rank)
        return;
    /* Unless it contradicts them, as a - 1 and a - 2 do. */
    double *weights = PAP_NEW(arena, double, q);
    pap_factor_solve(&factor, estimate->values, weights);
    for (size_t s = 0; s < q; s++) {
        double implied = 0, size = fabs(estimate->values[s]);
        for (size_t t = 0; t < q; t++) {
            implied += gram[s * q + t] * weights[t];
            size += fabs(gram[s * q + t] * weights[t]);
        }
        if (fabs(implied - estimate->values[s]) > 1e-8 * size)
            estimate->cause = "its terms cannot all be 0 at once";
    }
    for (size_t s = 0; s < factor.rank; s++) {
        estimate->values[s] = estimate->values[factor.kept[s]];
        memmove(estimate->gradients + s * parameters,
                estimate->gradients + factor.kept[s] * parameters, parameters * sizeof(double));
    }
    estimate->q = factor.rank;
}

pap_status pap_term_estimate_of(pap_arena *arena, const pap_model_fit *fit,
                                const pap_hypothesis *hypothesis, pap_term_estimate *out,
                                pap_error *err)
{
    const pap_model_term *term = &hypothesis->term;
    *out = (pap_term_estimate){.cause = fit->cause};
    if (fit->cause)
        return PAP_OK;
    if (term->kind == PAP_TERM_AVERAGE) {
        if (pap_average_estimate(arena, fit, term, out, err) != PAP_OK)
            return PAP_EINPUT;
    } else {
        pap_named *named = PAP_NEW(arena, pap_named, term->leaf_count);
        double *estimates = PAP_NEW(arena, double, fit->count);
        for (size_t l = 0; l < term->leaf_count; l++)
            if (pap_fit_find(arena, fit, &term->leaves[l], &named[l], err) != PAP_OK)
                return PAP_EINPUT;
        for (size_t j = 0; j < fit->count; j++)
            estimates[j] = fit->coefficients[j].estimate;
        *out = pap_term_evaluate(arena, term, named, estimates, pap_fit_parameters(fit));
    }
    if (!out->cause && out->q > 1)
        pap_term_drop_redundant(arena, out, pap_fit_parameters(fit));
    if (!out->cause)
        pap_term_covariance(fit, out);
    return PAP_OK;
}

double pap_wald_statistic(const double *values, const double *covariance, size_t q)
{
    pap_arena arena = {0};
    const pap_factor factor = pap_factor_gram(&arena, covariance, q, q, NULL);
    double *solved = PAP_NEW(&arena, double, q);
    pap_factor_solve(&factor, values, solved);
    const double wald = factor.rank == q ? pap_vectors()->dot(values, solved, q) : NAN;
    pap_arena_free(&arena);
    return wald;
}

pap_term_estimate pap_term_strongest(pap_arena *arena, const pap_term_estimate *joint,
                                     size_t parameters)
{
    const pap_factor factor = pap_factor_gram(arena, joint->covariance, joint->q, joint->q, NULL);
    double *weights = PAP_NEW(arena, double, joint->q);
    pap_factor_solve(&factor, joint->values, weights);
    pap_term_estimate sum = *joint;
    sum.q = 1;
    sum.values = PAP_NEW(arena, double, 1);
    sum.covariance = PAP_NEW(arena, double, 1);
    sum.gradients = PAP_NEW(arena, double, parameters);
    sum.values[0] = sqrt(pap_vectors()->dot(joint->values, weights, joint->q));
    sum.covariance[0] = 1;
    for (size_t k = 0; k < joint->q; k++)
        pap_vectors()->add_scaled(sum.gradients, weights[k] / sum.values[0],
                                  joint->gradients + k * parameters, parameters);
    return sum;
}

double pap_joint_p(double wald, size_t q, double df, double f_scale)
{
    if (isnan(wald) || !(df > 0))
        return NAN;
    return isinf(df) ? gsl_cdf_chisq_Q(wald, (double)q)
                     : gsl_cdf_fdist_Q(f_scale * wald / (double)q, (double)q, df);
}

static void explain(pap_finding *finding, const char *reason)
{
    if (!json_object_get(finding->details, "reason"))
        json_object_set_new(finding->details, "reason", json_string(reason));
}

static void infer_joint(const pap_term_estimate *estimate, pap_finding *finding)
{
    const double wald = pap_wald_statistic(estimate->values, estimate->covariance, estimate->q);
    json_object_set_new(finding->details, "df1", json_integer((json_int_t)estimate->q));
    finding->p = pap_joint_p(wald, estimate->q, estimate->df, estimate->f_scale);
    if (isnan(finding->p)) {
        explain(finding, "the terms' covariance is singular, as when there are too few clusters "
                         "for so many terms");
        return;
    }
    finding->df = estimate->df;
    finding->z = pap_normal_score(finding->p, PAP_TWO_SIDED, 1);
    json_object_set_new(finding->details, "statistic",
                        pap_json_number(isinf(estimate->df)
                                            ? wald
                                            : estimate->f_scale * wald / (double)estimate->q));
}

void pap_term_infer(const pap_term_estimate *estimate, const pap_hypothesis *hypothesis,
                    pap_finding *finding)
{
    if (estimate->cause) {
        pap_finding_withhold(finding, estimate->cause);
        return;
    }
    finding->status = PAP_REPORTED;
    finding->estimate = finding->se = finding->df = finding->p = finding->z = NAN;
    finding->ci[0] = finding->ci[1] = NAN;
    if (hypothesis->term.kind == PAP_TERM_JOINT) {
        infer_joint(estimate, finding);
        return;
    }
    finding->estimate = estimate->values[0];
    if (estimate->covariance[0] > 0 && estimate->df > 0) {
        finding->se = sqrt(estimate->covariance[0]);
        finding->df = estimate->df;
    } else {
        explain(finding, estimate->covariance[0] < 0
                             ? "the two-way variance is negative, so there is no error"
                             : "the model gives this term no error, so it cannot be tested");
    }
    pap_finding_infer(finding, hypothesis);
}

void pap_test_infer(const pap_model_test *test, const pap_hypothesis *hypothesis,
                    pap_finding *finding)
{
    if (isnan(test->p[hypothesis->alternative])) {
        pap_finding_withhold(finding, hypothesis->alternative == PAP_TWO_SIDED
                                          ? "the data leave nothing to test"
                                          : "a test of more than two groups has no side");
        return;
    }
    finding->status = PAP_REPORTED;
    finding->p = test->p[hypothesis->alternative];
    finding->z = pap_normal_score(finding->p, hypothesis->alternative, test->sign < 0 ? -1 : 1);
    json_object_set_new(finding->details, "statistic", pap_json_number(test->statistic));
    if (!isnan(test->df1))
        json_object_set_new(finding->details, "df1", json_integer((json_int_t)test->df1));
}
