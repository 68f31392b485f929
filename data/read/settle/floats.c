#include "data/read/settle/floats.h"

#include <float.h>

/* Whether a program could have written the value for a float: as it is, in its shortest form, or
 * rounded as Stata, C, R and pandas round. Any other value is a change, however small. */
static bool stands_for_float(double value)
{
    static const int digits[] = {15, 16, 8, 9};
    if (fabs(value) > FLT_MAX)
        return false;
    const float single = (float)value;
    if (value == single || value == pap_decimal_of_float(single))
        return true;
    for (size_t i = 0; i < PAP_COUNT(digits); i++)
        if (value == pap_decimal_round(single, digits[i]))
            return true;
    return false;
}

bool pap_floats_settle(const pap_sheet *sheet, pap_sheet_column *column)
{
    const pap_logged_reading *logged = &sheet->request->logged;
    const size_t rows = sheet->table->rows;
    double *cells = column->cells;
    if (column->floats && (logged->first_release || pap_names_has(&logged->others, column->name))) {
        for (size_t row = 0; row < rows; row++)
            cells[row] = logged->first_release ? pap_decimal_of_float((float)cells[row])
                                               : pap_decimal_name_float(cells[row]);
        column->floats = false;
        return false;
    }
    if (column->floats || !pap_names_has(&logged->floats, column->name))
        return false;
    for (size_t row = 0; row < rows; row++)
        if (!pap_cell_is_empty(cells[row]) && (isnan(cells[row]) || !stands_for_float(cells[row])))
            return false;
    for (size_t row = 0; row < rows; row++)
        cells[row] = isnan(cells[row]) ? NAN : (float)cells[row];
    return column->floats = true;
}

bool pap_floats_were_widened(const double *cells, size_t rows)
{
    bool any_long = false;
    for (const double *cell = cells; cell < cells + rows; cell++) {
        if (isnan(*cell))
            continue;
        if (fabs(*cell) > FLT_MAX || *cell != (float)*cell)
            return false;
        any_long = any_long || (*cell != floor(*cell) && pap_decimal_name_float(*cell) != *cell);
    }
    return any_long;
}
