/* A pilot or baseline file, ready to be given one fresh assignment after another. */
#ifndef PAP_PILOT_H
#define PAP_PILOT_H

#include "mechanism/diagnosis/takeup.h"
#include "mechanism/plan/dataset.h"

typedef struct {
    pap_outcome_factor factor;
    pap_takeup *takeups; /* one for each source */
    pap_table *labels;   /* of a drawn factor */
} pap_lottery;

/* Starts as {0}. Once read it is only read, so threads may share it. */
typedef struct {
    pap_dataset data;
    const pap_table *table; /* the first of its tables */
    pap_frame *frame;       /* with a first draw of what the file lacks */
    pap_lottery *lotteries;
    size_t lottery_count, column_count;
    pap_names notes; /* how treatment is drawn, in sentences */
    pap_arena arena;
} pap_pilot;

/* The files need no treatment column. `dataset` may be NULL, and `take_up` is NaN, or the share of
 * an offer's recipients who take it up. */
PAP_MUST_USE pap_status pap_pilot_read(const pap_plan *plan, const char *dataset,
                                       const pap_names *files, double take_up, pap_pool *pool,
                                       pap_pilot *out, pap_error *err);
void pap_pilot_free(pap_pilot *pilot);

/* One assignment: `column_count` columns for pap_frame_vary. */
const pap_column *pap_pilot_draw(pap_arena *arena, const pap_pilot *pilot, pap_random *random);

#endif
