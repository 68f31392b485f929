/* Keeps a plan's columns in their roles, so that no outcome or treatment reaches a covariate. */
#ifndef PAP_ROLES_H
#define PAP_ROLES_H

#include "schema/plan.h"

/* The plan's estimators and derived columns are resolved. */
PAP_MUST_USE pap_status pap_roles_check(pap_plan *plan, pap_error *err);

#endif
