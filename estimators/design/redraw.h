/* Fresh draws of a hypothesis's treatment, as its design would make them. Only the clusters of
 * its contrast are drawn again, so other arms stay as they were. */
#ifndef PAP_REDRAW_H
#define PAP_REDRAW_H

#include "base/random.h"
#include "estimators/design/frame.h"

/* Once built it is only read, so threads may share it. */
typedef struct {
    const pap_layout *layout;
    const uint32_t *members; /* the contrast's clusters, block by block */
    const uint32_t *starts;  /* of each block in `members`, and then the end */
    const uint32_t *treated; /* clusters in each block */
    double share;            /* each cluster's chance, for independent draws; otherwise NaN */
} pap_redraw;

/* `d` has 1, 0 or NaN for each row. With a `share` of NaN, each block keeps its number treated. */
pap_redraw pap_redraw_build(pap_arena *arena, const pap_layout *layout, const double *d,
                            double share);

/* Sets `arms`, a value for each cluster, to 1 or 0 for the clusters of the contrast. */
void pap_redraw_next(const pap_redraw *redraw, pap_random *random, unsigned char *arms);

#endif
