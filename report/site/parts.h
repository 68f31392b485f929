/* What a registry's pages share. */
#ifndef PAP_WEB_PARTS_H
#define PAP_WEB_PARTS_H

#include "registry/http/server.h"
#include "registry/study/filters.h"
#include "report/html/html.h"

#define PAP_FEED_PATH "/feed.xml"

/* Opens a page, under the registry's name; and ends it, as the answer's body. */
void pap_web_begin(const pap_page_request *request, const char *title, pap_html *html);
void pap_web_end(pap_html *html, pap_page *page);

/* What to call a study. `title` is NULL if its plan cannot be read, and may be blank. */
const char *pap_web_title(const char *title, bool embargoed);

/* The study's stage, its embargo, and a mark if it has not reported. */
void pap_web_marks(const pap_study_summary *summary, pap_html *html);

/* The text as one part of an address. */
const char *pap_web_encoded(pap_arena *arena, const char *text);

#endif
