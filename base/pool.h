/* A pool of threads. Tasks run in any order, so each writes to its own place, and the caller
 * combines those in a fixed order. A task may itself run tasks on the same pool. */
#ifndef PAP_POOL_H
#define PAP_POOL_H

#include <stddef.h>

#include "base/error.h"

typedef struct pap_pool pap_pool;

/* `threads` counts the caller. The others start on first use. A NULL pool runs tasks in turn. */
pap_pool *pap_pool_new(size_t threads);
void pap_pool_free(pap_pool *pool);
size_t pap_pool_threads(const pap_pool *pool);

/* Calls task(context, i) for each i below `count`, and returns when all are done. */
void pap_pool_run(pap_pool *pool, size_t count, void (*task)(void *context, size_t index),
                  void *context);

/* The same for tasks that can fail. Gives the failure of the lowest index, whatever the threads;
 * tasks after a failed one may be skipped. */
typedef pap_status (*pap_fallible_task)(void *context, size_t index, pap_error *err);
PAP_MUST_USE pap_status pap_pool_try(pap_pool *pool, size_t count, pap_fallible_task task,
                                     void *context, pap_error *err);

#endif
