/* An adaptive mix of other hypotheses' estimates. It reads no data, so the analysis computes it. */
#include "estimators/estimator.h"

static const pap_option options[] = {
    {"unbiased", PAP_OPTION_TEXT, .help = "the hypothesis whose estimate is robust",
     .required = true},
    {"restricted", PAP_OPTION_TEXTS,
     .help = "hypotheses that are more precise but may be biased, the most credible first",
     .required = true},
    {"risk_cap", PAP_OPTION_NUMBER,
     .help = "the most mean squared error, as a multiple of the robust estimate's variance",
     .min = 1, .max = INFINITY, .open = true},
    {0}};

static void promise(const pap_plan *plan, const pap_hypothesis *hypothesis, pap_promise *out)
{
    (void)plan, (void)hypothesis;
    pap_promise_assume(out, PAP_ASSUME_ADAPTED);
}

const pap_method pap_method_adaptive = {
    .name = "adaptive",
    .help = "the optimally adaptive mix of a robust estimate and restricted ones",
    .options = options,
    .version = 2,
    .ignores_covariates = true,
    .promise = promise};
