/* A data file held against the rosters that came before it. */
#ifndef PAP_DRAW_ENROLMENT_H
#define PAP_DRAW_ENROLMENT_H

#include "study/history/history.h"

/* A row of a roster. */
typedef struct {
    uint32_t roster, row;
} pap_seat;

typedef struct {
    const pap_table *table; /* with a row for each unit or cluster that the data lacks */
    const pap_seat *seats;  /* of its rows */
    size_t absent;
} pap_enrolment;

/* For the first `count` rosters. Data at odds with them is PAP_REFUTED. The `excluded` ids,
 * which the plan drops for what they were at baseline, are not put back. */
PAP_MUST_USE pap_status pap_enrolment_build(const pap_history *history, size_t count,
                                            const pap_plan *plan, const pap_table *table,
                                            const pap_names *excluded, pap_pool *pool,
                                            pap_arena *arena, pap_enrolment *out, pap_error *err);

#endif
