/* A registry's pages for people, at the paths that docs/registrar.md lists. They hold no script,
 * and only what the registry has made public. Thread-safe on separate clients. */
#ifndef PAP_WEB_H
#define PAP_WEB_H

#include "registry/http/server.h"

/* A pap_page_writer. */
PAP_MUST_USE pap_status pap_web_page(const pap_page_request *request, pap_page *page,
                                     pap_error *err);

#endif
