#include "study/starter/profile.h"

#include <math.h>
#include <stdlib.h>

#include "base/sort.h"

/* A number that tells the row's value from the others; NaN if it is missing. */
static double key_of(const pap_column *column, size_t row)
{
    if (column->numbers)
        return column->numbers[row];
    return column->codes[row] == PAP_NO_CODE ? NAN : (double)column->codes[row];
}

static int compare_entries(const void *first, const void *second)
{
    const pap_profile_entry *a = first, *b = second;
    return (a->key > b->key) - (a->key < b->key);
}

pap_profile_entry *pap_profile_sorted(const pap_table *table, const pap_column *column)
{
    pap_profile_entry *entries = pap_alloc(table->rows, sizeof *entries);
    size_t count = 0;
    for (size_t row = 0; row < table->rows; row++)
        if (!isnan(key_of(column, row)))
            entries[count++] = (pap_profile_entry){key_of(column, row), row};
    pap_sort(entries, count, sizeof *entries, compare_entries);
    return entries;
}

size_t pap_profile_levels(const pap_table *table, const pap_column *column)
{
    if (!column->numbers)
        return column->level_count;
    for (size_t row = 0; row < table->rows; row++)
        if (column->numbers[row] > floor(column->numbers[row]))
            return 0;
    pap_profile_entry *entries = pap_profile_sorted(table, column);
    size_t count = 0;
    for (size_t i = 0; i < table->rows - column->missing; i++)
        count += !i || entries[i].key != entries[i - 1].key;
    free(entries);
    return count;
}

bool pap_profile_constant_within(const pap_table *table, const pap_column *column,
                                 const pap_column *groups)
{
    pap_profile_entry *entries = pap_profile_sorted(table, groups);
    bool constant = true;
    for (size_t i = 1; constant && i < table->rows - groups->missing; i++)
        constant = entries[i].key != entries[i - 1].key ||
                   key_of(column, entries[i].row) == key_of(column, entries[i - 1].row);
    free(entries);
    return constant;
}

bool pap_profile_varies(const pap_table *table, const pap_column *column)
{
    double first = NAN;
    for (size_t row = 0; row < table->rows; row++) {
        const double key = key_of(column, row);
        if (key < first || key > first)
            return true;
        first = isnan(first) ? key : first;
    }
    return false;
}

bool pap_profile_lacks_a_group(const pap_table *table, const pap_column *column,
                               const pap_column *groups)
{
    if (!column->missing)
        return false;
    pap_profile_entry *entries = pap_profile_sorted(table, groups);
    const size_t count = table->rows - groups->missing;
    bool lacks = false, seen = false;
    for (size_t i = 0; !lacks && i < count; i++) {
        seen |= !isnan(key_of(column, entries[i].row));
        if (i + 1 == count || entries[i + 1].key != entries[i].key) {
            lacks = !seen;
            seen = false;
        }
    }
    free(entries);
    return lacks;
}
