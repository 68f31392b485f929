#include "registry/http/writer.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "base/platform/system.h"

typedef struct waiter {
    pthread_mutex_t lock;
    pthread_cond_t woken;
    bool done;
    struct waiter *earlier; /* in the same batch */
    bool wakes_others;
} waiter;

typedef struct {
    pap_admission **admissions;
    waiter *last;
    size_t count, capacity;
} queue;

struct pap_writer {
    pap_registry *store;
    pthread_t thread;
    pthread_mutex_t lock; /* over the rest */
    pthread_cond_t arrived;
    queue waiting;
    bool stopping;
};

/* A commit costs as much as several entries, so under load a batch waits briefly to fill. A lone
 * client never waits. */
enum { BUSY_BATCH = 3, FULL_BATCH = 40 };
static const double fill_seconds = 0.005;

static void wake(waiter *one)
{
    pthread_mutex_lock(&one->lock);
    one->done = true;
    pthread_cond_signal(&one->woken);
    pthread_mutex_unlock(&one->lock);
}

static void await_waking(waiter *self)
{
    pthread_mutex_lock(&self->lock);
    while (!self->done)
        pthread_cond_wait(&self->woken, &self->lock);
    pthread_mutex_unlock(&self->lock);
    pthread_cond_destroy(&self->woken);
    pthread_mutex_destroy(&self->lock);
}

static void let_fill(pap_writer *writer)
{
    const double until = pap_steady_seconds() + fill_seconds;
    while (writer->waiting.count < FULL_BATCH && !writer->stopping &&
           pap_wait_until(&writer->arrived, &writer->lock, until))
        continue;
}

/* Swaps the last batch for those who wait. False when it is time to stop. */
static bool take_batch(pap_writer *writer, queue *batch)
{
    const bool busy = batch->count >= BUSY_BATCH;
    batch->count = 0;
    pthread_mutex_lock(&writer->lock);
    while (!writer->waiting.count && !writer->stopping)
        pthread_cond_wait(&writer->arrived, &writer->lock);
    if (busy)
        let_fill(writer);
    const queue empty = *batch;
    *batch = writer->waiting;
    writer->waiting = empty;
    pthread_mutex_unlock(&writer->lock);
    return batch->count > 0;
}

static void *write_batches(void *context)
{
    pap_writer *writer = context;
    queue batch = {0};
    while (take_batch(writer, &batch)) {
        pap_store_admit(writer->store, batch.admissions, batch.count);
        /* Each thread that wakes may take this one's core, so it wakes just one. */
        batch.last->wakes_others = true;
        wake(batch.last);
    }
    free(batch.admissions);
    return NULL;
}

pap_status pap_writer_start(const char *path, pap_writer **out, pap_error *err)
{
    pap_registry *store;
    pap_status status = pap_store_open(path, &store, err);
    if (status != PAP_OK)
        return status;
    status = pap_store_expect_many(store, err);
    if (status != PAP_OK) {
        store->methods->close(store);
        return status;
    }
    pap_writer *writer = pap_alloc(1, sizeof *writer);
    *writer = (pap_writer){
        .store = store, .lock = PTHREAD_MUTEX_INITIALIZER, .arrived = PTHREAD_COND_INITIALIZER};
    if (pthread_create(&writer->thread, NULL, write_batches, writer) != 0)
        pap_memory_exhausted();
    *out = writer;
    return PAP_OK;
}

void pap_writer_admit(pap_writer *writer, pap_admission *admission)
{
    waiter self = {.lock = PTHREAD_MUTEX_INITIALIZER, .woken = PTHREAD_COND_INITIALIZER};
    pthread_mutex_lock(&writer->lock);
    queue *waiting = &writer->waiting;
    if (waiting->count == waiting->capacity) {
        waiting->capacity = 2 * waiting->capacity + 16;
        waiting->admissions =
            pap_resize(waiting->admissions, waiting->capacity, sizeof *waiting->admissions);
    }
    self.earlier = waiting->count ? waiting->last : NULL;
    waiting->last = &self;
    waiting->admissions[waiting->count++] = admission;
    const bool awaited = waiting->count == 1 || waiting->count == FULL_BATCH;
    pthread_mutex_unlock(&writer->lock);
    if (awaited)
        pthread_cond_signal(&writer->arrived);
    await_waking(&self);
    for (waiter *other = self.wakes_others ? self.earlier : NULL, *next; other; other = next) {
        next = other->earlier;
        wake(other);
    }
}

void pap_writer_stop(pap_writer *writer)
{
    if (!writer)
        return;
    pthread_mutex_lock(&writer->lock);
    writer->stopping = true;
    pthread_cond_signal(&writer->arrived);
    pthread_mutex_unlock(&writer->lock);
    pthread_join(writer->thread, NULL);
    writer->store->methods->close(writer->store);
    free(writer->waiting.admissions);
    free(writer);
}
