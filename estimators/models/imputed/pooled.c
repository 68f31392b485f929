#include "estimators/models/imputed/pooled.h"

#include <string.h>

#include "estimators/finding.h"
#include "estimators/imputation/pooling.h"
#include "estimators/models/terms/term.h"
#include "estimators/numeric/student.h"

pap_status pap_imputed_estimate_of(pap_arena *arena, const pap_model_fit *fit,
                                   const pap_hypothesis *hypothesis, pap_imputed_estimate *out,
                                   pap_error *err)
{
    pap_arena scratch = {0};
    pap_term_estimate own = {.cause = fit->cause};
    const pap_status status = hypothesis->term.kind == PAP_TERM_TEST
                                  ? PAP_OK
                                  : pap_term_estimate_of(&scratch, fit, hypothesis, &own, err);
    *out = (pap_imputed_estimate){
        .test = fit->test, .n = fit->sample->n, .drops_rows = fit->sample->incomplete > 0};
    if (status == PAP_OK && own.cause)
        out->estimate.cause = pap_arena_printf(arena, "in a completed table, %s", own.cause);
    else if (status == PAP_OK && own.q)
        out->estimate = (pap_term_estimate){
            own.q, pap_dense_of(arena, own.values, 1, own.q).values,
            .covariance = pap_dense_of(arena, own.covariance, own.q, own.q).values, .df = own.df,
            .f_scale = own.f_scale};
    pap_arena_free(&scratch);
    return status;
}

static void infer_term(pap_arena *arena, const pap_imputed_estimate *each, size_t count,
                       const pap_hypothesis *hypothesis, pap_finding *finding)
{
    const size_t q = each->estimate.q;
    const pap_dense values = pap_dense_new(arena, count, q), within = pap_dense_new(arena, q, q);
    double df = 0, f_scale = 0;
    for (size_t m = 0; m < count; m++) {
        const pap_term_estimate *own = &each[m].estimate;
        memcpy(pap_dense_row(values, m), own->values, q * sizeof(double));
        for (size_t at = 0; at < q * q; at++)
            within.values[at] += own->covariance[at] / (double)count;
        df += own->df / (double)count;
        f_scale += own->f_scale / (double)count;
    }
    const pap_pooled pooled = pap_pool_estimates(arena, values, within, df);
    pap_term_infer(&(pap_term_estimate){q, pooled.values, .covariance = pooled.covariance.values,
                                        .df = pooled.df, .f_scale = f_scale},
                   hypothesis, finding);
    if (!isnan(finding->p))
        json_object_set_new(finding->details, "missing_information",
                            pap_json_number(pooled.missing));
}

/* A test with no side is pooled as a χ², which for Fisher's is the one of its p. */
static void infer_test(pap_arena *arena, const pap_imputed_estimate *each, size_t count,
                       const pap_hypothesis *hypothesis, pap_finding *finding)
{
    double *values = PAP_NEW(arena, double, count);
    pap_model_test test = {0, each->test.df1, {NAN, NAN, NAN}, 0};
    bool sided = true;
    for (size_t m = 0; m < count; m++) {
        test.statistic += each[m].test.statistic / (double)count;
        sided = sided && !isnan(each[m].test.p[PAP_GREATER]);
    }
    for (int side = PAP_GREATER; sided && side <= PAP_LESS; side++) {
        for (size_t m = 0; m < count; m++)
            values[m] = each[m].test.p[side];
        test.p[side] = pap_pool_tails(values, count);
    }
    for (size_t m = 0; !sided && m < count; m++)
        values[m] = isnan(test.df1)
                        ? pow(pap_normal_score(each[m].test.p[PAP_TWO_SIDED], PAP_TWO_SIDED, 1), 2)
                        : each[m].test.statistic;
    test.p[PAP_TWO_SIDED] =
        sided ? fmin(2 * fmin(test.p[PAP_GREATER], test.p[PAP_LESS]), 1)
              : pap_pool_chi_squares(values, count, isnan(test.df1) ? 1 : test.df1);
    test.sign = sided ? test.p[PAP_LESS] - test.p[PAP_GREATER] : 0;
    pap_test_infer(&test, hypothesis, finding);
}

void pap_imputed_infer(const pap_imputed_estimate *each, size_t count, size_t cells,
                       const pap_hypothesis *hypothesis, pap_finding *finding)
{
    pap_arena arena = {0};
    const char *cause = NULL;
    size_t n = each->n;
    for (size_t m = 0; m < count && !cause; m++) {
        cause = each[m].estimate.cause;
        if (!cause && each[m].estimate.q != each->estimate.q)
            cause = "the completed tables give it different terms";
        n = each[m].n < n ? each[m].n : n;
    }
    finding->details = json_object();
    pap_promise_assume(&finding->promise, PAP_ASSUME_IMPUTED);
    if (each->drops_rows)
        pap_promise_assume(&finding->promise, PAP_ASSUME_ROWS_INCOMPLETE);
    if (cause)
        pap_finding_withhold(finding, cause);
    else
        (hypothesis->term.kind == PAP_TERM_TEST ? infer_test : infer_term)(&arena, each, count,
                                                                           hypothesis, finding);
    if (finding->status == PAP_REPORTED) {
        finding->n = n;
        json_object_set_new(finding->details, "imputations", json_integer((json_int_t)count));
        json_object_set_new(finding->details, "imputed_cells", json_integer((json_int_t)cells));
    }
    pap_arena_free(&arena);
}
