/* Whether the arms are alike enough to compare, and how alike weights make them. */
#ifndef PAP_OBSERVATIONAL_OVERLAP_H
#define PAP_OBSERVATIONAL_OVERLAP_H

#include "estimators/regression/regression.h"

#define PAP_ESTIMAND_OPTION                                                                        \
    {                                                                                              \
        "estimand", PAP_OPTION_CHOICE, "The average effect on all (ate), or on the treated (att)", \
            .fallback = "\"ate\"", .choices = PAP_CHOICES("ate", "att")                            \
    }

static inline bool pap_wants_att(const pap_regression *model)
{
    return pap_json_is(model->options, "estimand", "att");
}

/* Refuses, by its name, a covariate from which the arm can be read. `arm`, the column
 * `name`, is 0 or 1 by row. */
PAP_MUST_USE pap_status pap_overlap_check_columns(pap_regression *model, const double *arm,
                                                  const char *name, pap_error *err);

/* Reports each arm's range of propensities as `overlap`, and refuses arms that have none.
 * `propensity` has a value for each row of the frame, from 0 to 1. */
PAP_MUST_USE pap_status pap_overlap_report(const pap_regression *model, const double *propensity,
                                           pap_fit *fit, pap_error *err);

/* Reports `balance`, each term's standardised difference between the arms before and after these
 * weights, and each arm's `effective_n`. Warns of a gap that they leave. There is a weight for
 * each row of the sample. */
void pap_balance_report(pap_regression *model, const double *weights, pap_fit *fit);

#endif
