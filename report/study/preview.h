/* What a plan will read from a data file, for people. */
#ifndef PAP_REPORT_PREVIEW_H
#define PAP_REPORT_PREVIEW_H

#include "base/check.h"
#include "study/run/preview.h"

void pap_preview_print(const pap_frame *frame);

/* Warns of those of the plan's columns that read as formulas, which a file is unlikely to hold. */
void pap_preview_warn_of_formulas(const pap_plan *plan);

/* Warns of what `verify` would hold against the data's assignment, and gives how gravely.
 * `drawn`: treatment is the registry's draw. */
pap_grade pap_preview_warn(const pap_frame *frame, bool drawn);

#endif
