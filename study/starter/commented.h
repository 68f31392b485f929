/* A first plan as YAML, with a comment on each part. */
#ifndef PAP_STARTER_COMMENTED_H
#define PAP_STARTER_COMMENTED_H

#include "base/json.h"

/* Appends a plan of pap_starter_plan. */
void pap_starter_write_yaml(json_t *plan, pap_buffer *out);

#endif
