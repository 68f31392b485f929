/* A study's entries as part of a page. */
#ifndef PAP_REPORTS_TIMELINE_H
#define PAP_REPORTS_TIMELINE_H

#include "report/html/html.h"
#include "study/history/history.h"

/* `anonymous` gives only the order, kind and signer's capacity of each entry. */
void pap_timeline_html(const pap_history *history, bool anonymous, pap_html *html);

#endif
