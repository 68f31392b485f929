/* What the files that run steps share. */
#ifndef PAP_VERBS_H
#define PAP_VERBS_H

#include "data/steps/demand.h"
#include "data/steps/stack.h"

/* One step at work. */
typedef struct {
    const pap_pipeline *pipeline;
    const pap_table_step *step;
    const pap_step_demand *demand;
    bool keeps_all;        /* no column is dropped for want of a use */
    pap_rows *rows;        /* the step changes or replaces it */
    const pap_rows *other; /* of a join or an append */
    json_t *flow;          /* a keep or a join sets it, */
    pap_rows *dropped;     /* and a keep this, to the ids and arms of the rows that it drops */
    pap_pool *pool;
    pap_arena *texts; /* lasts as long as the tables */
    pap_arena scratch;
} pap_stepping;

typedef pap_status pap_verb(pap_stepping *job, pap_error *err);
pap_verb pap_step_set, pap_step_keep, pap_step_collapse;
pap_verb pap_step_join, pap_step_append, pap_step_longer, pap_step_wider;

static inline bool pap_step_needs(const pap_stepping *job, const char *column)
{
    return job->keeps_all || json_object_get(job->demand->after, column);
}

static inline void pap_step_replace(pap_stepping *job, pap_rows *rows)
{
    pap_rows_free(job->rows);
    job->rows = rows;
}

#endif
