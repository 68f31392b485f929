/* Outcomes that arrive late. If all of them arrive, the researcher had no choice left to make. */
#include "verifier/order/order.h"

#include <math.h>
#include <string.h>

#include "estimators/design/uses.h"
#include "study/files/cells.h"

/* A unit of the roster that the first file lacked had only what the roster pinned. */
static bool is_completed(const pap_table *first, const pap_column *before, const pap_column *after,
                         bool outcome)
{
    enum { PARTS = 5 }; /* at most one of which is filled in */
    size_t filled = 0;
    for (size_t row = 0; row < first->rows; row++) {
        const pap_cell old = pap_cell_at(before, row);
        if (pap_cells_equal(old, pap_cell_at(after, row)))
            continue;
        if (old.label || !isnan(old.number) || (!outcome && first->lines[row]))
            return false;
        filled++;
    }
    return !outcome || !filled || (filled * PARTS <= first->rows && !after->missing);
}

bool pap_is_completion(const pap_frame *first, const pap_frame *later)
{
    const pap_table *before = first->table, *after = later->table;
    if (before->rows != after->rows)
        return false;
    json_t *uses = pap_dataset_uses(later->plan, later->dataset);
    bool completes = true;
    for (size_t i = 0; completes && i < after->column_count; i++) {
        const pap_column *column = &after->columns[i];
        const pap_column *old = pap_table_column(before, column->name);
        /* A column that only a later plan reads has no earlier version to depart from. */
        completes =
            old ? is_completed(before, old, column,
                               pap_uses_of(uses, column->name) & PAP_USE_OUTCOME)
                : first->plan != later->plan && pap_names_has(&before->others, column->name);
    }
    json_decref(uses);
    return completes;
}
