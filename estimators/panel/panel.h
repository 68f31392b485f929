/* A balanced panel whose units start treatment at different times. */
#ifndef PAP_PANEL_H
#define PAP_PANEL_H

#include "estimators/models/formula/covariates.h"

enum { PAP_MAX_PERIODS = 1000, PAP_MAX_EVENT_TIMES = 2000 };

typedef struct {
    size_t units, periods, dropped_units;
    const double *times;     /* rising */
    const double *start;     /* of each unit; infinite if it is never treated */
    const uint32_t *cluster; /* of each unit */
    size_t clusters;
    const double *y; /* unit u has row u * periods + t here, in the covariates and in fit->sample */
    pap_covariate_columns covariates;
} pap_panel;

/* From a model's `outcome`, `time`, `first_treated` and `covariates`. It narrows fit->sample to the
 * panel's rows; or sets fit->cause, if they leave nothing to compare. */
PAP_MUST_USE pap_status pap_panel_of(pap_model_fit *fit, pap_panel *out, pap_error *err);

#endif
