#include "estimators/redraw/engine.h"

#include <assert.h>
#include <math.h>

typedef struct {
    const pap_redrawing *job;
    size_t first, end;
    pap_tally *tallies; /* for each task, those of every statistic */
} draw_range;

static void draw_some(void *context, size_t task)
{
    const draw_range *range = context;
    const pap_redrawing *job = range->job;
    const size_t first = range->first + task * PAP_DRAWS_FOR_A_TASK;
    pap_tally *tallies = range->tallies + task * job->count;
    pap_arena arena = {0};
    pap_draw draw = pap_draw_new(&arena, job->redraw);
    double *statistics = PAP_NEW(&arena, double, job->count);
    void *room = NULL;
    pap_random random;
    pap_random_start(&random, &job->key, first / PAP_DRAWS_FOR_A_TASK);
    for (size_t index = first; index < range->end && index < first + PAP_DRAWS_FOR_A_TASK;
         index++) {
        pap_draw_next(job->redraw, job->sampling, index, &random, &draw);
        job->measure(job->context, &draw, &arena, &room, statistics);
        for (size_t k = 0; k < job->count; k++) {
            const bool reaches = statistics[k] >= job->observed[k] - job->rounding[k];
            const bool beyond = statistics[k] > job->observed[k] + job->rounding[k];
            tallies[k].defined += !isnan(statistics[k]);
            tallies[k].beyond += beyond;
            tallies[k].tied += reaches && !beyond;
        }
    }
    pap_arena_free(&arena);
    if (job->progress)
        job->progress(0, 1);
}

static size_t tasks_between(size_t first, size_t end)
{
    return (end - first + PAP_DRAWS_FOR_A_TASK - 1) / PAP_DRAWS_FOR_A_TASK;
}

void pap_redraw_tally(const pap_redrawing *job, size_t first, size_t end, pap_tally *tallies)
{
    enum { DRAWS_AT_ONCE = 256 * PAP_DRAWS_FOR_A_TASK }; /* bounds the tasks' memory */
    assert(first % PAP_DRAWS_FOR_A_TASK == 0 && first <= end);
    if (job->progress)
        job->progress(tasks_between(first, end), 0);
    for (; first < end; first += DRAWS_AT_ONCE) {
        draw_range range = {job, first, end - first < DRAWS_AT_ONCE ? end : first + DRAWS_AT_ONCE,
                            NULL};
        const size_t tasks = tasks_between(range.first, range.end);
        pap_arena arena = {0};
        range.tallies = PAP_NEW(&arena, pap_tally, tasks * job->count);
        pap_pool_run(job->pool, tasks, draw_some, &range);
        for (size_t at = 0; at < tasks * job->count; at++) {
            pap_tally *total = &tallies[at % job->count];
            total->defined += range.tallies[at].defined;
            total->beyond += range.tallies[at].beyond;
            total->tied += range.tallies[at].tied;
        }
        pap_arena_free(&arena);
    }
}
