#include "base/sort.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

typedef struct {
    size_t size;
    int (*compare)(const void *, const void *);
    char *spare; /* room for half of the items */
} sorting;

static void copy_item(char *to, const char *from, size_t size)
{
    if (size == sizeof(double)) /* a known size needs no call */
        memcpy(to, from, sizeof(double));
    else
        memcpy(to, from, size);
}

/* The halves are those of glibc's merge sort, under which plans have been logged. So even items
 * that have no consistent order, such as NaN, end where they did. */
static void merge_sort(const sorting *job, char *items, size_t count)
{
    if (count < 2)
        return;
    const size_t size = job->size, half = count / 2;
    char *right = items + half * size, *to = items;
    merge_sort(job, items, half);
    merge_sort(job, right, count - half);

    const char *left = memcpy(job->spare, items, half * size);
    const char *const left_end = left + half * size, *const right_end = items + count * size;
    for (; left < left_end && right < right_end; to += size) {
        if (job->compare(left, right) <= 0) {
            copy_item(to, left, size);
            left += size;
        } else {
            copy_item(to, right, size);
            right += size;
        }
    }
    memcpy(to, left, (size_t)(left_end - left));
}

void pap_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *))
{
    if (count < 2)
        return;
    const sorting job = {size, compare, pap_resize(NULL, count / 2, size)};
    merge_sort(&job, items, count);
    free(job.spare);
}
