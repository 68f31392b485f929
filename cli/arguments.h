/* From the command line to a request. */
#ifndef PAP_ARGUMENTS_H
#define PAP_ARGUMENTS_H

#include "base/json.h"

/* Sets the request's `command`, `arguments` and `options`, as far as they could be read. Whether
 * they make sense together is the API's to say. */
PAP_MUST_USE pap_status pap_arguments_read(int argc, char **argv, json_t *request, pap_error *err);

#endif
