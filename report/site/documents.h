/* The files of a version of the plan, as their authors had them: under their names, and without
 * the salt that hid them during an embargo. */
#ifndef PAP_WEB_DOCUMENTS_H
#define PAP_WEB_DOCUMENTS_H

#include "report/html/html.h"
#include "report/site/public_study.h"

/* Links to those that are public, each at VERSION/files/NUMBER/NAME. The plan is number 0. */
void pap_web_document_links(pap_public_study *study, const pap_version *version, pap_html *html);

PAP_MUST_USE pap_status pap_web_document(pap_public_study *study, size_t number, pap_page *page,
                                         pap_error *err);

#endif
