/* An analysis that is registered in words. It keeps its share of a test's level. */
#include "estimators/estimator.h"

static const pap_option options[] = {
    {"text", PAP_OPTION_TEXT, .help = "the analysis, in words", .required = true}, {0}};

static void promise(const pap_plan *plan, const pap_hypothesis *hypothesis, pap_promise *out)
{
    (void)plan, (void)hypothesis;
    pap_promise_assume(out, PAP_ASSUME_MANUAL);
}

const pap_method pap_method_manual = {.name = "manual",
                                      .help =
                                          "an analysis described in words, which pap cannot run",
                                      .options = options,
                                      .version = 1,
                                      .ignores_covariates = true,
                                      .promise = promise};
