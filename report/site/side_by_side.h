/* Two versions of a plan, part by part. A part is a hypothesis, a test or the like, or any other
 * key of the plan. */
#ifndef PAP_WEB_SIDE_BY_SIDE_H
#define PAP_WEB_SIDE_BY_SIDE_H

#include "report/html/html.h"
#include "study/history/history.h"

/* Each part that differs, before and after. */
void pap_web_side_by_side(const pap_version *before, const pap_version *after, pap_html *html);

#endif
