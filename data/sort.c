#include "data/sort.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

enum { KEY_BYTES = 8, FEW = 24, MANY = 50000, DEEPEST = 64, AHEAD = 16 };

typedef struct __attribute__((packed, aligned(4))) {
    uint64_t key; /* eight of the string's bytes, the first highest */
    uint32_t position;
} item;

typedef struct {
    const char *const *strings;
    size_t shared; /* the size of a prefix that all have, where depth 0 is */
    item *items, *spare;
    pap_pool *pool;
    bool repeats;
} sorting;

/* Items from `first` on, split by one byte. */
typedef struct {
    sorting *job;
    size_t first, depth;
    unsigned low, high;
    uint32_t ends[256];
} buckets;

static void load_keys(const sorting *job, item *items, size_t count, size_t depth)
{
    for (size_t i = 0; i < count; i++) {
        if (depth && i + 2 * AHEAD < count) {
            __builtin_prefetch(&job->strings[items[i + 2 * AHEAD].position]);
            __builtin_prefetch(job->strings[items[i + AHEAD].position]);
        }
        const char *text = job->strings[items[i].position] + job->shared + depth;
        uint64_t key = 0;
        for (int k = 0; k < KEY_BYTES && text[k]; k++)
            key |= (uint64_t)(unsigned char)text[k] << (56 - 8 * k);
        items[i].key = key;
    }
}

static inline int compare(const item *a, const item *b, sorting *job)
{
    if (a->key != b->key)
        return a->key < b->key ? -1 : 1;
    const int order = strcmp(job->strings[a->position], job->strings[b->position]);
    if (order)
        return order;
    __atomic_store_n(&job->repeats, true, __ATOMIC_RELAXED);
    return (a->position > b->position) - (a->position < b->position);
}

static void insert_each(sorting *job, item *items, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        const item moving = items[i];
        size_t at = i;
        for (; at && compare(&moving, &items[at - 1], job) < 0; at--)
            items[at] = items[at - 1];
        items[at] = moving;
    }
}

/* For strings that agree so far that splitting by byte would overflow the stack. */
static void merge_sort(sorting *job, item *items, item *spare, size_t count)
{
    if (count < 2)
        return;
    const size_t half = count / 2;
    merge_sort(job, items, spare, half);
    merge_sort(job, items + half, spare, count - half);
    memcpy(spare, items, half * sizeof *items);
    for (size_t left = 0, right = half, at = 0; left < half; at++)
        items[at] = right < count && compare(&items[right], &spare[left], job) < 0 ? items[right++]
                                                                                   : spare[left++];
}

static void split(buckets *out, size_t count)
{
    item *items = out->job->items + out->first, *spare = out->job->spare + out->first;
    const unsigned shift = 56 - 8 * (unsigned)(out->depth % KEY_BYTES);
    unsigned low = 255, high = 0;
    for (size_t i = 0; i < count; i++) {
        const unsigned byte = items[i].key >> shift & 255;
        out->ends[byte]++;
        low = byte < low ? byte : low;
        high = byte > high ? byte : high;
    }
    out->low = low;
    out->high = high;
    if (low == high)
        return;
    for (uint32_t byte = low, start = 0; byte <= high; byte++) {
        start += out->ends[byte];
        out->ends[byte] = start - out->ends[byte];
    }
    for (size_t i = 0; i < count; i++)
        spare[out->ends[items[i].key >> shift & 255]++] = items[i];
    memcpy(items, spare, count * sizeof *items);
}

static void sort_from(sorting *job, size_t first, size_t count, size_t depth);

static void sort_bucket(void *context, size_t index)
{
    const buckets *all = context;
    const size_t byte = all->low + index, start = index ? all->ends[byte - 1] : 0;
    const size_t count = all->ends[byte] - start;
    if (count > 1 && !byte)
        __atomic_store_n(&all->job->repeats, true, __ATOMIC_RELAXED);
    else if (count > 1)
        sort_from(all->job, all->first + start, count, all->depth + 1);
}

/* The items agree in their first `depth` bytes. */
static void sort_from(sorting *job, size_t first, size_t count, size_t depth)
{
    item *items = job->items + first;
    if (depth % KEY_BYTES == 0)
        load_keys(job, items, count, depth);
    if (count <= FEW) {
        insert_each(job, items, count);
    } else if (depth == DEEPEST) {
        merge_sort(job, items, job->spare + first, count);
    } else {
        buckets all = {.job = job, .first = first, .depth = depth};
        split(&all, count);
        const size_t number = all.high - all.low + 1;
        if (count >= MANY)
            pap_pool_run(job->pool, number, sort_bucket, &all);
        for (size_t i = 0; count < MANY && i < number; i++)
            sort_bucket(&all, i);
    }
}

static size_t shared_prefix(const char *const *strings, size_t count)
{
    size_t size = count ? strlen(strings[0]) : 0;
    for (size_t i = 1; size && i < count; i++) {
        size_t same = 0;
        while (same < size && strings[i][same] == strings[0][same])
            same++;
        size = same;
    }
    return size;
}

uint32_t *pap_sort_strings(const char *const *strings, size_t count, pap_pool *pool, bool *repeats)
{
    item *items = pap_resize(NULL, 2 * count, sizeof *items);
    sorting job = {strings, shared_prefix(strings, count), items, items + count, pool, false};
    for (size_t i = 0; i < count; i++)
        items[i].position = (uint32_t)i;
    sort_from(&job, 0, count, 0);
    *repeats = job.repeats;

    /* The positions move to the front of the block, which then shrinks around them. */
    for (size_t i = 0; i < count; i++) {
        const uint32_t position = items[i].position;
        memcpy((char *)items + i * sizeof position, &position, sizeof position);
    }
    return pap_resize(items, count, sizeof(uint32_t));
}
