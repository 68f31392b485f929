/* The one engine that draws a treatment again, and counts how often statistics are as extreme as
 * they were observed. It serves the guard, randomisation inference and the check of balance. Its
 * counts depend on the key alone, whatever the threads. */
#ifndef PAP_REDRAW_ENGINE_H
#define PAP_REDRAW_ENGINE_H

#include "base/pool.h"
#include "estimators/redraw/draws.h"

/* Draws are made in runs of this many, each from a stream of its own. */
enum { PAP_DRAWS_FOR_A_TASK = 64 };

typedef struct {
    size_t defined; /* draws in which the statistic is a number */
    size_t beyond, tied;
} pap_tally;

/* Sets each statistic under the draw; larger is more extreme. Called from any thread. `*room`
 * starts as NULL and is kept for a run of draws, as is what `arena` gives. */
typedef void (*pap_draw_measure)(const void *context, const pap_draw *draw, pap_arena *arena,
                                 void **room, double *statistics);

typedef struct {
    const pap_redraw *redraw;
    pap_sampling sampling;
    pap_digest key;
    size_t count;           /* of statistics */
    const double *observed; /* each one's value */
    const double *rounding; /* how near to it a tie lies */
    pap_draw_measure measure;
    const void *context;
    pap_pool *pool;
    void (*progress)(size_t added, size_t done); /* may be NULL */
} pap_redrawing;

/* Adds the draws from `first`, a multiple of PAP_DRAWS_FOR_A_TASK, up to `end` to each tally. */
void pap_redraw_tally(const pap_redrawing *job, size_t first, size_t end, pap_tally *tallies);

#endif
