/* One treatment to draw again and again. A draw gives each row a donor: the row of `sources` whose
 * values it takes. Once built, a factor is only read. */
#ifndef PAP_FACTOR_H
#define PAP_FACTOR_H

#include "estimators/design/frame.h"
#include "estimators/redraw/draws.h"

typedef struct {
    /* With arms, `sources` is one column with a row for each. Without, they are columns of the
     * file, whose values are shuffled together within blocks. */
    pap_design design;
    const pap_column **sources;
    size_t source_count;

    pap_layout units; /* its clusters are what is assigned */
    pap_redraw blocks;
    const uint32_t *stand_in; /* for each unit, a row that holds its treatment */
} pap_outcome_factor;

/* Draws the column `name` with the design's arms, as a file would give it for `want`. */
PAP_MUST_USE pap_status pap_factor_drawn(pap_arena *arena, const pap_layout *layout,
                                         const pap_design *design, const char *name, unsigned want,
                                         pap_table **labels, pap_outcome_factor *out,
                                         pap_error *err);

/* Shuffles these columns by cluster, or by row if the first varies within a cluster. */
pap_outcome_factor pap_factor_shuffled(pap_arena *arena, const pap_layout *layout,
                                       const pap_column **columns, size_t count);

/* Each row's donor. */
uint32_t *pap_factor_draw(pap_arena *arena, const pap_outcome_factor *factor, pap_random *random);

#endif
