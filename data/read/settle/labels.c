#include "data/read/settle/labels.h"

#include <stdlib.h>

#include "base/number.h"
#include "data/sort.h"

/* The cells seen so far, by their bits. */
typedef struct {
    double *cells;
    size_t count;
    uint32_t *slots; /* a place in `cells` plus one */
    unsigned bits;
} cell_set;

static uint32_t *slot_of(const cell_set *set, double cell)
{
    const uint64_t bits = pap_cell_bits(cell), mask = (UINT64_C(1) << set->bits) - 1;
    uint64_t at = (bits ^ bits >> 32) * 0x9E3779B97F4A7C15U >> (64 - set->bits);
    while (set->slots[at] && pap_cell_bits(set->cells[set->slots[at] - 1]) != bits)
        at = (at + 1) & mask;
    return &set->slots[at];
}

static void grow(cell_set *set, unsigned bits)
{
    free(set->slots);
    set->bits = bits;
    set->slots = pap_alloc((size_t)1 << bits, sizeof *set->slots);
    set->cells = pap_resize(set->cells, (size_t)1 << (bits - 1), sizeof *set->cells);
    for (size_t i = 0; i < set->count; i++)
        *slot_of(set, set->cells[i]) = (uint32_t)i + 1;
}

static uint32_t place_of(cell_set *set, double cell)
{
    if (set->count == (size_t)1 << (set->bits - 1))
        grow(set, set->bits + 2);
    uint32_t *slot = slot_of(set, cell);
    if (!*slot) {
        set->cells[set->count++] = cell;
        *slot = (uint32_t)set->count;
    }
    return *slot - 1;
}

/* The label of a number. Counting numbers skip printf, since ids are mostly those, and
 * have all their digits as far as a double is sure of them. */
static pap_span number_label(const pap_sheet *sheet, double cell, pap_numeral *room)
{
    if (cell < 1 || cell >= (pap_sheet_is_old(sheet) ? 1e15 : 0x1p53) ||
        cell != (double)(int64_t)cell) {
        *room = pap_number_text(cell);
        return (pap_span){room->text, strlen(room->text)};
    }
    char *const end = room->text + sizeof room->text - 1, *digit = end;
    *end = '\0';
    for (uint64_t rest = (uint64_t)cell; rest; rest /= 10)
        *--digit = (char)('0' + rest % 10);
    return (pap_span){digit, (size_t)(end - digit)};
}

/* Sets `levels` to the cells' labels in sorted order, and returns that order. One block holds the
 * pointers and then the text. */
static uint32_t *sorted_labels(const pap_sheet *sheet, const double *cells, size_t count,
                               pap_column *out, bool *repeats)
{
    pap_buffer block = {0};
    pap_buffer_grow(&block, count * sizeof(char *));
    uint32_t *sizes = pap_resize(NULL, count, sizeof *sizes);
    for (size_t i = 0; i < count; i++) {
        pap_numeral room;
        const char *text = pap_cell_text(sheet, cells[i]);
        const pap_span label =
            text ? (pap_span){text, strlen(text)}
                 : number_label(sheet, out->floats ? pap_decimal_name_float(cells[i]) : cells[i],
                                &room);
        pap_buffer_add(&block, label.start, label.size + 1);
        sizes[i] = (uint32_t)label.size + 1;
    }
    out->levels = pap_resize(block.data, block.size, 1);
    out->level_count = count;
    const char *text = (const char *)(out->levels + count);
    for (size_t i = 0; i < count; text += sizes[i++])
        out->levels[i] = text;
    free(sizes);
    uint32_t *order = pap_sort_strings(out->levels, count, sheet->request->pool, repeats);
    const char **labels =
        memcpy(pap_resize(NULL, count, sizeof *labels), out->levels, count * sizeof *labels);
    for (size_t i = 0; i < count; i++)
        out->levels[i] = labels[order[i]];
    free(labels);
    return order;
}

/* Numbers that rise, as ids mostly do, are known to differ. */
static bool are_rising(const double *cells, size_t rows)
{
    size_t row = 1;
    while (row < rows && cells[row - 1] < cells[row])
        row++;
    return rows > 1 && row == rows;
}

void pap_labels_build(const pap_sheet *sheet, const double *cells, pap_column *out)
{
    const size_t rows = sheet->table->rows;
    const bool rising = are_rising(cells, rows);
    cell_set set = {0};
    grow(&set, 8);
    out->codes = pap_resize(NULL, rows, sizeof *out->codes);
    for (size_t row = 0; row < rows; row++)
        out->codes[row] = rising                          ? (uint32_t)row
                          : pap_cell_is_empty(cells[row]) ? PAP_NO_CODE
                                                          : place_of(&set, cells[row]);
    const size_t count = rising ? rows : set.count;
    bool repeats;
    uint32_t *order = sorted_labels(sheet, rising ? cells : set.cells, count, out, &repeats);
    uint32_t *code_of = pap_resize(set.slots, count, sizeof *code_of);
    out->level_count = 0;
    for (size_t i = 0; i < count; i++) {
        if (!i || !repeats || strcmp(out->levels[i], out->levels[out->level_count - 1]) != 0)
            out->levels[out->level_count++] = out->levels[i];
        code_of[order[i]] = (uint32_t)out->level_count - 1;
    }
    for (size_t row = 0; row < rows; row++)
        if (out->codes[row] != PAP_NO_CODE)
            out->codes[row] = code_of[out->codes[row]];
    free(order);
    free(code_of);
    free(set.cells);
}
