/* The parts of a registry's pages. */
#ifndef PAP_WEB_PARTS_H
#define PAP_WEB_PARTS_H

#include "registry/http/server.h"
#include "report/html/html.h"
#include "study/history/history.h"

/* Opens a page, under a link to the registry's first one. */
void pap_web_begin(const pap_page_request *request, const char *title, pap_html *html);

/* The study's stage, and whether it is under embargo. */
void pap_web_badges(const char *stage, bool embargoed, pap_html *html);

/* Whole pages but for their ends. On failure they have written nothing. */
PAP_MUST_USE pap_status pap_web_listing(const pap_page_request *request, pap_html *html,
                                        pap_error *err);
PAP_MUST_USE pap_status pap_web_study(const pap_page_request *request, const char *name,
                                      pap_html *html, pap_error *err);

/* Each part of a plan that differs, before and after. */
void pap_web_side_by_side(const pap_version *before, const pap_version *after, pap_html *html);

/* How to cite the study, as a sentence and as BibTeX. `plan` is NULL if it is not public. */
void pap_web_citation(const pap_history *history, const pap_plan *plan, const char *origin,
                      pap_html *html);

#endif
