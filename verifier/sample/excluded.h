/* Units that a plan drops for something that followed treatment count as lost. */
#ifndef PAP_EXCLUDED_H
#define PAP_EXCLUDED_H

#include "estimators/design/frame.h"

/* The frame with each such unit put back, without its outcomes. `*out` stays NULL if there are
 * none; otherwise the caller frees it before the arena. */
PAP_MUST_USE pap_status pap_frame_with_excluded(pap_arena *arena, const pap_frame *frame,
                                                pap_frame **out, pap_error *err);

#endif
