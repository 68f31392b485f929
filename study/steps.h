/* The steps that bring no new file. Each gives its first receipt when it is repeated. */
#ifndef PAP_WORKFLOW_STEPS_H
#define PAP_WORKFLOW_STEPS_H

#include "study/workspace.h"

PAP_MUST_USE pap_status pap_cosign(pap_workspace *workspace, pap_step *out, pap_error *err);
PAP_MUST_USE pap_status pap_withdraw(pap_workspace *workspace, const char *reason, pap_step *out,
                                     pap_error *err);

/* Hands over every private plan, document and result. `published` gains each one's words. */
PAP_MUST_USE pap_status pap_publish(pap_workspace *workspace, pap_step *out, pap_names *published,
                                    pap_error *err);

/* Appends the bundle. A journal's has exactly the files that a replay needs, and a colleague's all
 * that are at hand. `listing` gains the words for those that list units. */
PAP_MUST_USE pap_status pap_export(pap_workspace *workspace, bool for_colleague, pap_buffer *out,
                                   pap_names *listing, pap_error *err);

#endif
