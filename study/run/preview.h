/* What a plan will read from a data file: rows, arms, blocks, clusters, and each column's type and
 * missing values. It shows nothing of the outcomes by arm, so no estimate can be read from it. */
#ifndef PAP_PREVIEW_H
#define PAP_PREVIEW_H

#include "estimators/design/frame.h"

/* A new object with `file`, `rows`, `arms`, `blocks`, `clusters`, `columns` and `absent`. */
json_t *pap_preview_json(const pap_frame *frame);

#endif
