/* Columns that a model names in its options, and not in a formula. */
#ifndef PAP_MODEL_COVARIATES_H
#define PAP_MODEL_COVARIATES_H

#include "estimators/models/model.h"

enum { PAP_MAX_COVARIATE_COLUMNS = 500 };

typedef struct {
    const double **columns; /* each with a value for every row of the sample */
    size_t count;
} pap_covariate_columns;

/* Points fit->sample to its rows that have every column of these options; the list ends with NULL.
 * If none has, it sets fit->cause. A number that is not finite is bad input. */
PAP_MUST_USE pap_status pap_fit_drop_incomplete(pap_model_fit *fit, const char *const *options,
                                                pap_error *err);

/* The numbers, in fit->sample, of the column that this option names; NULL if it names none. */
const double *pap_fit_option_column(pap_model_fit *fit, const char *option);

/* The option `covariates` in fit->sample, with a dummy for each level of a category but its first.
 */
PAP_MUST_USE pap_status pap_fit_covariates(pap_model_fit *fit, pap_covariate_columns *out,
                                           pap_error *err);

#endif
