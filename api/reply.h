/* From what a command left to the JSON reply. */
#ifndef PAP_REPLY_H
#define PAP_REPLY_H

#include "base/json.h"

/* `answer`, which it borrows, and `wording` may be NULL. */
json_t *pap_reply_json(pap_status status, json_t *answer, const pap_error *err, json_t *wording);

#endif
