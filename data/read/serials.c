/* Ids that are serial numbers need no sort. The order of their labels is a walk down the tree of
 * decimal digits: 0, 1, 10, 100, 101 and so on. */
#include <stdlib.h>

#include "data/read/settle.h"

/* The walk visits every number up to the largest id, so that may be only this many a row. */
enum { MOST_A_ROW = 4, LABEL_BYTES = 16 };

/* False if some cell is no serial number. */
static bool find_largest(const double *cells, size_t rows, uint32_t *largest)
{
    const double most = MOST_A_ROW * (double)rows;
    uint32_t found = 0;
    for (size_t row = 0; row < rows; row++) {
        if (!(cells[row] >= 0 && cells[row] <= most) || cells[row] != (uint32_t)cells[row])
            return false;
        found = (uint32_t)cells[row] > found ? (uint32_t)cells[row] : found;
    }
    *largest = found;
    return true;
}

typedef struct {
    uint32_t number;
    size_t size;
    char label[LABEL_BYTES]; /* zero after its digits */
} walker;

/* Moves to the next label. False after the last. */
static bool step(walker *at, uint32_t largest)
{
    if (at->number && at->number <= largest / 10) {
        at->number *= 10;
        at->label[at->size++] = '0';
        return true;
    }
    while (at->size && (at->number == largest || at->label[at->size - 1] == '9')) {
        at->number /= 10;
        at->label[--at->size] = '\0';
    }
    if (!at->size)
        return false;
    at->number++;
    at->label[at->size - 1]++;
    return true;
}

uint32_t *pap_serials_order(const double *cells, size_t rows, const char ***levels)
{
    uint32_t largest;
    if (!find_largest(cells, rows, &largest))
        return NULL;
    uint32_t *row_of = pap_alloc((size_t)largest + 1, sizeof *row_of); /* plus one */
    for (size_t row = 0; row < rows; row++)
        row_of[(uint32_t)cells[row]] = (uint32_t)row + 1;
    size_t widest = 2, found = 0;
    for (uint32_t rest = largest; rest >= 10; rest /= 10)
        widest++;
    uint32_t *order = pap_resize(NULL, rows, sizeof *order);
    const char **labels = pap_resize(NULL, rows * (sizeof *labels + widest) + LABEL_BYTES, 1);
    char *text = (char *)(labels + rows);
    walker at = {0, 1, "0"};
    do {
        if (!row_of[at.number])
            continue;
        order[found] = row_of[at.number] - 1;
        labels[found++] = memcpy(text, at.label, LABEL_BYTES);
        text += at.size + 1;
    } while (step(&at, largest));
    free(row_of);
    if (found == rows) {
        *levels = labels;
        return order;
    }
    free(labels);
    free(order);
    return NULL;
}
