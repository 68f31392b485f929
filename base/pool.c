#include "base/pool.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

#include "base/memory.h"

typedef struct job {
    void (*task)(void *context, size_t index);
    void *context;
    size_t count, started, finished;
    size_t depth;     /* how many tasks enclose it */
    struct job *next; /* in the pool's list of jobs that have tasks to start */
} job;

struct pap_pool {
    pthread_mutex_t lock; /* guards all below, and each job's counters */
    pthread_cond_t changed;
    job *open;
    size_t threads, running;
    bool launched, closing;
    pthread_t workers[];
};

static _Thread_local size_t current_depth;

/* Runs one task of `own`, or else of the oldest job deeper than `floor`. Whole outer tasks share
 * out best; the floor bounds the stack of a thread that helps while it waits. Needs the lock. */
static bool run_one(pap_pool *pool, job *own, size_t floor)
{
    job **link = &pool->open;
    const bool own_open = own && own->started < own->count;
    while (*link && (own_open ? *link != own : (*link)->depth <= floor))
        link = &(*link)->next;
    job *chosen = *link;
    if (!chosen)
        return false;
    const size_t index = chosen->started++, outer_depth = current_depth;
    if (chosen->started == chosen->count)
        *link = chosen->next;
    pthread_mutex_unlock(&pool->lock);
    current_depth = chosen->depth;
    chosen->task(chosen->context, index);
    current_depth = outer_depth;
    pthread_mutex_lock(&pool->lock);
    if (++chosen->finished == chosen->count && chosen != own)
        pthread_cond_broadcast(&pool->changed);
    return true;
}

static void *work(void *argument)
{
    pap_pool *pool = argument;
    pthread_mutex_lock(&pool->lock);
    while (!pool->closing)
        if (!run_one(pool, NULL, 0))
            pthread_cond_wait(&pool->changed, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

/* A thread that cannot start leaves its share to the others. */
static void launch(pap_pool *pool)
{
    pool->launched = true;
    while (pool->running + 1 < pool->threads &&
           pthread_create(&pool->workers[pool->running], NULL, work, pool) == 0)
        pool->running++;
}

pap_pool *pap_pool_new(size_t threads)
{
    pap_pool *pool = pap_alloc(1, sizeof *pool + threads * sizeof *pool->workers);
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->changed, NULL);
    pool->threads = threads ? threads : 1;
    return pool;
}

void pap_pool_free(pap_pool *pool)
{
    if (!pool)
        return;
    pthread_mutex_lock(&pool->lock);
    pool->closing = true;
    pthread_cond_broadcast(&pool->changed);
    pthread_mutex_unlock(&pool->lock);
    for (size_t i = 0; i < pool->running; i++)
        pthread_join(pool->workers[i], NULL);
    pthread_cond_destroy(&pool->changed);
    pthread_mutex_destroy(&pool->lock);
    free(pool);
}

size_t pap_pool_threads(const pap_pool *pool)
{
    return pool ? pool->threads : 1;
}

void pap_pool_run(pap_pool *pool, size_t count, void (*task)(void *context, size_t index),
                  void *context)
{
    if (pap_pool_threads(pool) == 1 || count < 2) {
        for (size_t i = 0; i < count; i++)
            task(context, i);
        return;
    }
    job own = {.task = task, .context = context, .count = count, .depth = current_depth + 1};
    pthread_mutex_lock(&pool->lock);
    if (!pool->launched)
        launch(pool);
    job **end = &pool->open;
    while (*end)
        end = &(*end)->next;
    *end = &own;
    pthread_cond_broadcast(&pool->changed);
    while (own.finished < count)
        if (!run_one(pool, &own, own.depth))
            pthread_cond_wait(&pool->changed, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
}

typedef struct {
    pap_fallible_task task;
    void *context;
    pthread_mutex_t lock;
    atomic_size_t failed_at;
    pap_status status;
    pap_error *err;
} attempt;

static void try_one(void *context, size_t index)
{
    attempt *all = context;
    if (index > all->failed_at)
        return;
    pap_error err;
    const pap_status status = all->task(all->context, index, &err);
    if (status == PAP_OK)
        return;
    pthread_mutex_lock(&all->lock);
    if (index < all->failed_at) {
        all->failed_at = index;
        all->status = status;
        *all->err = err;
    }
    pthread_mutex_unlock(&all->lock);
}

pap_status pap_pool_try(pap_pool *pool, size_t count, pap_fallible_task task, void *context,
                        pap_error *err)
{
    attempt all = {task, context, PTHREAD_MUTEX_INITIALIZER, SIZE_MAX, PAP_OK, err};
    pap_pool_run(pool, count, try_one, &all);
    return all.status;
}
