/* What a plan will read from a data file: rows, arms, blocks, clusters, and each column's type and
 * missing values. It shows nothing of the outcomes by arm, so no estimate can be read from it. */
#ifndef PAP_PREVIEW_H
#define PAP_PREVIEW_H

#include "base/check.h"
#include "estimators/design/frame.h"

/* Prints it for people, on standard output. */
void pap_preview_print(const pap_frame *frame);

/* A new object with `file`, `rows`, `arms`, `blocks`, `clusters`, `columns` and `absent`. */
json_t *pap_preview_json(const pap_frame *frame);

/* Says on stderr which of the plan's columns read as formulas, which a file is unlikely to hold. */
void pap_preview_warn_of_formulas(const pap_plan *plan);

/* Says on stderr what `verify` would hold against the data's assignment, and gives how gravely.
 * `drawn`: treatment is the registry's draw. */
pap_grade pap_preview_warn(const pap_frame *frame, bool drawn);

#endif
