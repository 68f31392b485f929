/* Fisher's p-value for no effect on anyone, by drawing the treatment again. */
#ifndef PAP_RANDOMIZATION_H
#define PAP_RANDOMIZATION_H

#include "estimators/regression/regression.h"

enum { PAP_MAX_REDRAWS = 1000000, PAP_DEFAULT_REDRAWS = 9999 };

#define PAP_INFERENCE_OPTIONS                                                                      \
    {"inference", PAP_OPTION_CHOICE, .fallback = "\"t\"",                                          \
     .choices = PAP_CHOICES("t", "randomization"),                                                 \
     .help = "Whether p comes from Student's t, or from drawing the treatment again"},             \
    {                                                                                              \
        "draws", PAP_OPTION_INTEGER,                                                               \
            .min = 99, .max = PAP_MAX_REDRAWS,                                                     \
            .help = "How often randomization inference draws; by default 9999"                     \
    }

/* The estimate under the treatment in `view`, or NaN if there is none. Called from any thread. */
typedef double (*pap_statistic)(const pap_regression *model, const void *context,
                                const pap_view *view);

/* Sets the fit's p if the options ask for it. Call it once the fit has its standard error. */
void pap_randomization_test(const pap_regression *model, pap_statistic statistic,
                            const void *context, pap_fit *fit);

PAP_MUST_USE pap_status pap_resolve_inference(const pap_plan *plan,
                                              const pap_hypothesis *hypothesis, const char *path,
                                              pap_error *err);

#endif
