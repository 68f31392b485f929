#include "verifier/paper/printed/padding.h"

#include <math.h>

/* So many numbers that all end in a zero do so by chance once in 10,000 columns. Fewer digits than
 * these are no one's rounding. */
enum { LEAST_PADDED = 4, LEAST_DIGITS = 3, LEAST_DECIMALS = 2, MOST_DECIMALS = 12 };

/* A number's significant digits and decimals, up to its last that is not 0. */
typedef struct {
    int digits, decimals;
} precision;

static precision needed_by(const pap_printed *number)
{
    double units = round(fabs(number->value) * pow(10, number->decimals));
    int decimals = number->decimals;
    for (; fmod(units, 10) == 0; decimals--)
        units /= 10;
    return (precision){(int)log10(units) + 1, decimals};
}

static bool can_be_padded(const pap_printed *number)
{
    return number->text && number->relation == PAP_PRINTED_EQUAL && number->decimals > 0 &&
           number->decimals <= MOST_DECIMALS &&
           fabs(number->value) * pow(10, number->decimals) > 0.5 && fabs(number->value) < 1e15;
}

/* The decimals of a number in a column that was rounded to `column`. */
static int decimals_meant(const pap_printed *number, precision column)
{
    const precision own = needed_by(number);
    const int by_digits = own.decimals + column.digits - own.digits;
    const int meant = by_digits < column.decimals ? by_digits : column.decimals;
    return meant < number->decimals ? meant : number->decimals;
}

static void unpad_field(pap_printed_result *results, size_t count, pap_claim_field field)
{
    precision column = {LEAST_DIGITS, LEAST_DECIMALS};
    for (size_t i = 0; i < count; i++) {
        if (!can_be_padded(&results[i].own.numbers[field]))
            continue;
        const precision own = needed_by(&results[i].own.numbers[field]);
        column.digits = own.digits > column.digits ? own.digits : column.digits;
        column.decimals = own.decimals > column.decimals ? own.decimals : column.decimals;
    }
    size_t padded = 0;
    for (size_t i = 0; i < count; i++) {
        const pap_printed *number = &results[i].own.numbers[field];
        padded += can_be_padded(number) && decimals_meant(number, column) < number->decimals;
    }
    for (size_t i = 0; padded >= LEAST_PADDED && i < count; i++) {
        pap_printed *number = &results[i].own.numbers[field];
        if (can_be_padded(number))
            number->decimals = decimals_meant(number, column);
    }
}

void pap_results_unpad(pap_printed_results *results)
{
    for (size_t first = 0, end = 0; first < results->count; first = end) {
        const pap_paper_table *table = results->items[first].table;
        while (end < results->count && results->items[end].table == table)
            end++;
        for (pap_claim_field field = 0; table && field < PAP_CLAIM_FIELDS; field++)
            unpad_field(results->items + first, end - first, field);
    }
}
