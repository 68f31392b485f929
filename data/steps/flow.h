/* Counts the rows and units that a step drops or leaves unmatched, by arm. */
#ifndef PAP_FLOW_H
#define PAP_FLOW_H

#include "data/steps/rows.h"
#include "data/steps/step.h"

enum { PAP_MAX_FLOW_ARMS = 255 }; /* a treatment with more values is a dose, and has no arms */

/* {"before", "rows", "units", "arms"}, for the rows that are `lost`. A unit counts if all its rows
 * do. What needs the id or the treatment is null while that is no column. */
json_t *pap_flow_count(const pap_pipeline *pipeline, const pap_rows *rows, const bool *lost);

#endif
