/* From a JSON request to a call of one command. */
#ifndef PAP_REQUEST_H
#define PAP_REQUEST_H

#include "api/command.h"

/* Fills a call that has only its empty `given`, and that borrows the request's strings. Nothing is
 * required of a request for help, not even a command. */
PAP_MUST_USE pap_status pap_request_read(const json_t *request, pap_call *call, pap_error *err);

#endif
