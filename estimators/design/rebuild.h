/* Builds a column again under another draw of treatment. Thread-safe. */
#ifndef PAP_REBUILD_H
#define PAP_REBUILD_H

#include "estimators/design/frame.h"

/* Whether the column is built from that treatment column. */
bool pap_frame_follows(const pap_frame *frame, const char *column, const char *treatment);

/* The column's numbers with `treatment` in place of the frame's column of that name; NULL if they
 * cannot be built. */
const double *pap_frame_rederive(const pap_frame *frame, const char *column,
                                 const pap_column *treatment, pap_arena *scratch);

#endif
