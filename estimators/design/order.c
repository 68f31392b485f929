#include "estimators/design/order.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/random.h"
#include "estimators/design/keys.h"

enum { TASK_LABELS = 1 << 14 };

typedef struct {
    const pap_labelling *labelling;
    uint64_t *keys;
} hashing;

static void hash_labels(void *context, size_t task)
{
    const hashing *job = context;
    const size_t from = task * TASK_LABELS, count = job->labelling->count;
    const size_t to = count - from < TASK_LABELS ? count : from + TASK_LABELS;
    PAP_KERNEL_CHOOSE(pap_keys_fill)(job->labelling, from, to, job->keys);
}

uint64_t *pap_draw_keys(const pap_labelling *labelling, pap_pool *pool)
{
    hashing job = {labelling, pap_alloc(labelling->count, sizeof *job.keys)};
    pap_pool_run(pool, (labelling->count + TASK_LABELS - 1) / TASK_LABELS, hash_labels, &job);
    return job.keys;
}

/* Keys are uniform, so a group of m labels is spread over m buckets that hold about one each. The
 * buckets are sorted a page at a time, which stays in the cache. A card holds, from the top, its
 * bucket within the page, its place within the bucket, and the label's position. */
enum { PAGE_BITS = 10, PAGE_BUCKETS = 1 << PAGE_BITS, TASK_PAGES = 32 };

typedef struct {
    const pap_labelling *labelling;
    const uint32_t *group, *starts; /* of each label; and each group's first bucket */
    const uint64_t *keys;
    uint64_t *cards;
    uint32_t *page_starts, *order;
    size_t pages;
} sorting;

/* The label's bucket, with 32 bits of fraction. It never falls as the key rises. */
static inline uint64_t place_of(const sorting *job, size_t i)
{
    const uint32_t *range = job->starts + (job->group ? job->group[i] : 0);
    return ((uint64_t)range[0] << 32) + (job->keys[i] >> 32) * (range[1] - range[0]);
}

static bool precedes(const pap_labelling *labelling, uint64_t a, uint64_t b)
{
    if (a >> 32 != b >> 32)
        return a < b;
    const char *const *labels = labelling->labels;
    const pap_digest first = pap_seed_key(labelling->seed, labelling->tag, labels[(uint32_t)a]);
    const pap_digest second = pap_seed_key(labelling->seed, labelling->tag, labels[(uint32_t)b]);
    return memcmp(first.bytes, second.bytes, sizeof first.bytes) < 0;
}

static void sort_page(const sorting *job, size_t start, size_t count, uint64_t *sorted)
{
    const uint64_t *cards = job->cards + start;
    uint32_t next[PAGE_BUCKETS + 1] = {0};
    for (size_t i = 0; i < count; i++)
        next[(cards[i] >> (64 - PAGE_BITS)) + 1]++;
    for (size_t b = 0; b < PAGE_BUCKETS; b++)
        next[b + 1] += next[b];
    for (size_t i = 0; i < count; i++)
        sorted[next[cards[i] >> (64 - PAGE_BITS)]++] = cards[i];
    for (size_t i = 1; i < count; i++) {
        const uint64_t moved = sorted[i];
        size_t at = i;
        for (; at > 0 && precedes(job->labelling, moved, sorted[at - 1]); at--)
            sorted[at] = sorted[at - 1];
        sorted[at] = moved;
    }
    for (size_t i = 0; i < count; i++)
        job->order[start + i] = (uint32_t)sorted[i];
}

static void sort_pages(void *context, size_t task)
{
    const sorting *job = context;
    const size_t from = task * TASK_PAGES;
    const size_t to = job->pages - from < TASK_PAGES ? job->pages : from + TASK_PAGES;
    const uint32_t *starts = job->page_starts;
    uint64_t *sorted = pap_resize(NULL, starts[to] - starts[from], sizeof *sorted);
    for (size_t page = from; page < to; page++)
        sort_page(job, starts[page], starts[page + 1] - starts[page], sorted);
    free(sorted);
}

uint32_t *pap_draw_order(const pap_labelling *labelling, const uint32_t *group, size_t groups,
                         pap_pool *pool)
{
    const size_t count = labelling->count, pages = (count + PAGE_BUCKETS - 1) / PAGE_BUCKETS;
    uint32_t *starts = pap_alloc((group ? groups : 1) + 1, sizeof *starts);
    for (size_t i = 0; i < count; i++)
        starts[(group ? group[i] : 0) + 1]++;
    for (size_t g = 0; group && g < groups; g++)
        starts[g + 1] += starts[g];

    uint64_t *keys = pap_draw_keys(labelling, pool);
    uint32_t *next = pap_alloc(pages + 2, sizeof *next);
    sorting job = {labelling, group,         starts, keys, pap_alloc(count, sizeof *job.cards),
                   next,      .pages = pages};
    for (size_t i = 0; i < count; i++)
        next[(place_of(&job, i) >> (32 + PAGE_BITS)) + 2]++;
    for (size_t page = 0; page < pages; page++)
        next[page + 2] += next[page + 1];
    for (size_t i = 0; i < count; i++) {
        const uint64_t place = place_of(&job, i);
        job.cards[next[(place >> (32 + PAGE_BITS)) + 1]++] = place >> PAGE_BITS << 32 | i;
    }
    free(keys);
    job.order = pap_alloc(count, sizeof *job.order);
    pap_pool_run(pool, (pages + TASK_PAGES - 1) / TASK_PAGES, sort_pages, &job);
    free(job.cards);
    free(next);
    free(starts);
    return job.order;
}
