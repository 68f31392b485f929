/* The lasso methods for a binary outcome or a count (Belloni, Chernozhukov and Wei 2016). */
#ifndef PAP_SPARSE_LIKELIHOOD_H
#define PAP_SPARSE_LIKELIHOOD_H

#include "estimators/regression/regression.h"

#define PAP_FAMILY_OPTION                                                                          \
    {                                                                                              \
        "family", PAP_OPTION_CHOICE,                                                               \
            .choices = PAP_CHOICES("linear", "logit", "poisson"),                                  \
            .help =                                                                                \
                "The outcome's model: linear by default, logit for 0 or 1, or poisson for a count" \
    }

/* Each is a pap_regression_estimator. */
PAP_MUST_USE pap_status pap_likelihood_double_selection(pap_regression *model, pap_fit *fit,
                                                        pap_error *err);
PAP_MUST_USE pap_status pap_likelihood_partialling_out(pap_regression *model, pap_fit *fit,
                                                       pap_error *err);

#endif
