/* The defaults of an amended plan, which depend on the study that it amends. */
#ifndef PAP_AMENDMENT_H
#define PAP_AMENDMENT_H

#include "study/history/history.h"

/* Replaces the plan, as loaded from its file, by the one to log. What is written as in the version
 * in force keeps the defaults that it was logged with, whatever this release's are; and the default
 * tests leave out exploratory hypotheses, which would otherwise take a share of their level. */
PAP_MUST_USE pap_status pap_amendment_settle(const pap_history *history, pap_plan **plan,
                                             pap_error *err);

#endif
