/* The list of studies, newest first: all of them, or those that a search and a filter find. */
#ifndef PAP_WEB_LISTING_H
#define PAP_WEB_LISTING_H

#include "registry/http/server.h"

/* As the first page, and as an Atom feed. On failure they have written nothing. */
PAP_MUST_USE pap_status pap_web_listing(const pap_page_request *request, pap_page *page,
                                        pap_error *err);
PAP_MUST_USE pap_status pap_web_feed(const pap_page_request *request, pap_page *page,
                                     pap_error *err);

#endif
