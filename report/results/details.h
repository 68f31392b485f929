/* What the tables have no column for, in sentences. */
#ifndef PAP_DETAILS_H
#define PAP_DETAILS_H

#include "schema/result.h"

/* Adds notes on the details of the hypothesis or test `id`. Counts of nothing go unsaid. */
void pap_details_notes(pap_arena *arena, const char *id, json_t *details, pap_names *notes);

#endif
