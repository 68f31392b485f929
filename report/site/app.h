/* The Verify, Plan and Study pages, which run pap in the reader's browser: web/. */
#ifndef PAP_SITE_APP_H
#define PAP_SITE_APP_H

#include "registry/http/server.h"

#define PAP_APP_PATH "/app"

/* The file that `make web` wrote before this build, or "". */
const char *pap_web_app_built(void);

/* Fills the page with that file or, for "", with how to get it. */
PAP_MUST_USE pap_status pap_web_app(const pap_page_request *request, const char *file,
                                    pap_page *page);

#endif
