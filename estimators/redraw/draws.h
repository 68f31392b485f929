/* Fresh draws of a treatment, as its design would make them. Only the clusters that are compared
 * are drawn again, so other arms stay as they were. */
#ifndef PAP_REDRAW_DRAWS_H
#define PAP_REDRAW_DRAWS_H

#include "base/random.h"
#include "estimators/design/layout.h"

/* A cluster's part in a comparison. */
typedef enum { PAP_ARM_NEITHER, PAP_ARM_CONTROL, PAP_ARM_TREATED } pap_cluster_arm;

/* Once built it is only read, so threads may share it. */
typedef struct {
    size_t blocks;
    const uint32_t *members; /* the clusters that are compared, block by block */
    const uint32_t *starts;  /* of each block in `members`, and then the end */
    const uint32_t *treated; /* clusters in each block */
    double share;            /* each cluster's chance under PAP_SAMPLING_IN_TURN, or NaN */
} pap_redraw;

/* From a pap_cluster_arm for each cluster. The share is NaN. */
pap_redraw pap_redraw_of_arms(pap_arena *arena, const pap_layout *layout,
                              const unsigned char *arms);

/* From 1, 0 or NaN for each row. */
pap_redraw pap_redraw_build(pap_arena *arena, const pap_layout *layout, const double *d,
                            double share);

/* How many draws keep each block's number treated; it may be infinite. */
double pap_redraw_possible(const pap_redraw *redraw);

typedef enum {
    PAP_SAMPLING_SHUFFLE, /* each block keeps its number treated; costs as much as its smaller arm
                           */
    PAP_SAMPLING_IN_TURN, /* the same by a choice for each cluster; or, with a share, independently
                           */
    PAP_SAMPLING_EVERY    /* each of the possible draws in turn, of which there must be few */
} pap_sampling;

typedef struct {
    uint32_t *order;   /* `members`, with each block's treated first */
    uint32_t *treated; /* in each block */
} pap_draw;

pap_draw pap_draw_new(pap_arena *arena, const pap_redraw *redraw);

/* Only PAP_SAMPLING_EVERY reads `index`, and only the others `random`. */
void pap_draw_next(const pap_redraw *redraw, pap_sampling sampling, size_t index,
                   pap_random *random, pap_draw *draw);

/* Sets the pap_cluster_arm of each cluster that is drawn. */
void pap_draw_arms(const pap_redraw *redraw, const pap_draw *draw, unsigned char *arms);

#endif
