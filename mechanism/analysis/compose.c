/* Findings that are built from other findings: combinations, then adaptive estimates. */
#include "mechanism/analysis/steps.h"

#include <stdlib.h>

#include "estimators/design/uses.h"
#include "estimators/inference.h"
#include "mechanism/selection/adapt.h"

static double covariance(const pap_result *result, size_t i, size_t j)
{
    const double scale = result->findings[i].se * result->findings[j].se;
    return scale == 0 ? 0 : scale * result->correlation[i * result->plan->hypothesis_count + j];
}

/* Of the weighted sum of a hypothesis's parts with finding j. */
static double covariance_of_parts(const pap_result *result, const pap_hypothesis *h, size_t j)
{
    double sum = 0;
    for (size_t k = 0; k < h->part_count; k++)
        if (h->parts[k].weight != 0)
            sum += h->parts[k].weight * covariance(result, h->parts[k].hypothesis, j);
    return sum;
}

static void correlate(pap_result *result, size_t own)
{
    const size_t count = result->plan->hypothesis_count;
    for (size_t j = 0; j < count; j++) {
        const double scale = result->findings[own].se * result->findings[j].se;
        const double r = covariance_of_parts(result, &result->plan->hypotheses[own], j) / scale;
        if (scale > 0 && (j == own || !isnan(r)))
            result->correlation[own * count + j] = result->correlation[j * count + own] =
                j == own ? 1 : fmax(-1, fmin(1, r));
    }
}

/* The rows that any part uses. */
static size_t count_rows(const pap_frame *frame, const pap_result *result, const pap_hypothesis *h)
{
    size_t rows = 0, most = 0;
    bool viewed =
        true; /* otherwise the rows are not at hand, and the largest part's count serves */
    for (size_t k = 0; k < h->part_count; k++) {
        const size_t n = result->findings[h->parts[k].hypothesis].n;
        viewed = viewed && frame->views[h->parts[k].hypothesis].y;
        rows = n > rows ? n : rows;
    }
    if (!viewed)
        return rows;
    rows = 0;
    for (size_t row = 0; row < frame->layout.rows; row++) {
        bool used = false;
        for (size_t k = 0; !used && k < h->part_count; k++) {
            const pap_view *view = &frame->views[h->parts[k].hypothesis];
            used = !isnan(view->y[row]) && !isnan(view->d[row]) &&
                   (!view->inside || view->inside[row]);
        }
        rows += used;
    }
    for (size_t k = 0; k < h->part_count; k++)
        most += result->findings[h->parts[k].hypothesis].n;
    return rows < most ? rows : most;
}

static void combine(const pap_frame *frame, const pap_result *result, const pap_hypothesis *h,
                    pap_finding *out)
{
    double estimate = 0, variance = 0, unrelated = 0, df = INFINITY;
    for (size_t k = 0; k < h->part_count; k++) {
        const pap_finding *part = &result->findings[h->parts[k].hypothesis];
        const double weight = h->parts[k].weight;
        estimate += weight * part->estimate;
        variance += weight * covariance_of_parts(result, h, h->parts[k].hypothesis);
        unrelated += weight * part->se * weight * part->se;
        df = fmin(df, part->usual.replaced ? part->usual.df : part->df);
        pap_promise_join(&out->promise, &part->promise);
    }
    out->status = PAP_REPORTED;
    out->estimate = estimate;
    out->n = count_rows(frame, result, h);
    /* Parts that cancel leave only rounding, which must not pass for a standard error. */
    if (variance > 1e-12 * unrelated) {
        out->se = sqrt(variance);
        out->df = df;
    }
    pap_finding_infer(out, h);
}

static void adapt(const pap_result *result, const pap_hypothesis *h, pap_finding *out)
{
    enum { MOST = PAP_ADAPT_MAX_RESTRICTED + 1 };
    double estimates[MOST], covariances[MOST * MOST];
    for (size_t i = 0; i < h->part_count; i++) {
        estimates[i] = result->findings[h->parts[i].hypothesis].estimate;
        for (size_t j = 0; j < h->part_count; j++)
            covariances[i * h->part_count + j] =
                covariance(result, h->parts[i].hypothesis, h->parts[j].hypothesis);
    }
    const pap_adapt_problem problem = {
        h->part_count, estimates, covariances,
        json_number_value(json_object_get(h->model->options, "risk_cap")),
        pap_estimator_version(h->model->options) == 1};
    pap_adapted adapted;
    pap_error err;
    if (pap_adapt(&problem, &adapted, &err) != PAP_OK) {
        pap_finding_withhold(out, err.message);
        return;
    }
    const pap_finding *unbiased = &result->findings[h->parts[0].hypothesis];
    *out = *unbiased;
    out->estimate = adapted.estimate;
    out->phi = NULL;
    out->details = json_pack("{soso}", "regret", pap_json_number(adapted.regret), "max_risk",
                             pap_json_number(adapted.max_risk));
    json_object_set(out->details, "statistic", json_object_get(unbiased->details, "statistic"));
    out->promise = pap_hypothesis_promise(result->plan, h);
    pap_promise_join(&out->promise, &unbiased->promise);
}

static void compose(const pap_frame *frame, pap_result *result, size_t index)
{
    const pap_hypothesis *h = &frame->plan->hypotheses[index];
    pap_finding *finding = &result->findings[index];
    for (size_t k = 0; k < h->part_count; k++)
        if (result->findings[h->parts[k].hypothesis].status != PAP_REPORTED) {
            pap_finding_withhold(
                finding, pap_arena_printf(&result->arena, "\"%s\" is unreported",
                                          frame->plan->hypotheses[h->parts[k].hypothesis].id));
            return;
        }
    if (h->kind == PAP_HYPOTHESIS_ADAPTIVE)
        adapt(result, h, finding);
    else
        combine(frame, result, h, finding);
    correlate(result, index);
}

void pap_compose_findings(const pap_frame *frame, pap_hypothesis_kind kind, pap_result *result)
{
    for (size_t i = 0; i < frame->plan->hypothesis_count; i++) {
        const pap_hypothesis *h = &frame->plan->hypotheses[i];
        if (h->kind == kind && pap_hypothesis_in(h, frame->dataset))
            compose(frame, result, i);
    }
}
