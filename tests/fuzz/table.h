/* Any bytes are refused, or else give a table whose columns are consistent. */
#ifndef PAP_FUZZ_TABLE_H
#define PAP_FUZZ_TABLE_H

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "data/units.h"

static void check_column(const pap_column *column, size_t rows)
{
    size_t missing = 0;
    for (size_t row = 0; row < rows; row++) {
        const bool absent =
            column->numbers ? isnan(column->numbers[row]) : column->codes[row] == PAP_NO_CODE;
        missing += absent;
        if ((column->numbers && isinf(column->numbers[row])) ||
            (column->codes && !absent && column->codes[row] >= column->level_count))
            abort();
    }
    for (size_t i = 0; i < column->level_count; i++)
        if (pap_column_find(column, column->levels[i]) != i)
            abort();
    if (missing != column->missing)
        abort();
    pap_column_digest(column, rows);
}

static int read_as_table(const uint8_t *data, size_t size)
{
    static const pap_column_request columns[] = {
        {"id", PAP_WANT_LABELS, false}, {"y", PAP_WANT_NUMBERS, true},
        {"x", PAP_WANT_EITHER, true},   {"b", PAP_WANT_LABELS, true},
        {"day", PAP_WANT_VALUES, true}, {"t", PAP_WANT_TEXT, true}};
    static const char *codes[] = {"-99", "dk"};
    const pap_table_request requests[] = {{.columns = columns,
                                           .column_count = PAP_COUNT(columns),
                                           .id = "id",
                                           .missing = {codes, 2, 2},
                                           .dates = true},
                                          {.lenient = true},
                                          {0}};
    for (size_t i = 0; i < PAP_COUNT(requests); i++) {
        pap_table *table;
        pap_error err;
        if (pap_units_parse((const char *)data, size, "f", &requests[i], &table, &err) != PAP_OK)
            continue;
        for (size_t j = 0; j < table->column_count; j++)
            check_column(&table->columns[j], table->rows);
        pap_table_free(table);
    }
    return 0;
}

#endif
