/* Whether data looks like a draw from the plan's design. Neither check reads an outcome's value.
 * `data` names the data in their sentences; they say nothing of data that fits. */
#ifndef PAP_FIT_H
#define PAP_FIT_H

#include "base/check.h"
#include "estimators/design/frame.h"

/* How unlikely data must be to be remarked on, and to be held against the study. */
#define PAP_REMARKABLE 1e-3
#define PAP_IMPLAUSIBLE 1e-6

/* Each arm's share, against design.p. */
void pap_fit_shares(const pap_frame *frame, const char *data, pap_check *check);

/* Subgroups, weights, fixed effects and covariates that differ between the arms, as one measured
 * after treatment does. It marks the hypotheses that have one in `differs`, unless that is NULL. */
void pap_fit_balance(const pap_frame *frame, const char *data, pap_check *check, bool *differs);

#endif
