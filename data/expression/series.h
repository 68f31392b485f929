/* The values of an expression. Every kind is held as doubles, so that one routine sorts, groups or
 * moves them all. */
#ifndef PAP_SERIES_H
#define PAP_SERIES_H

#include <math.h>
#include <string.h>

#include "base/number.h"
#include "data/table.h"

typedef enum { PAP_TYPE_LOGICAL, PAP_TYPE_NUMBER, PAP_TYPE_TEXT } pap_type;

typedef struct {
    pap_type type;
    const double *values; /* NaN where missing. TRUE is 1, and text is its place in `levels` */
    const char **levels;  /* distinct, and sorted as bytes; some may have no row */
    size_t level_count;
    const pap_value_label *value_labels;
    size_t value_label_count;
} pap_series;

/* R's NaN, as from 0 / 0, is this one NaN; any other is R's NA. Processors differ in which NaN
 * arithmetic passes on, so the evaluator always chooses. */
#define PAP_UNDEFINED_BITS INT64_C(0x7FF8000000000BAD)

static inline double pap_undefined(void)
{
    const int64_t bits = PAP_UNDEFINED_BITS;
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline bool pap_is_undefined(double value)
{
    int64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits == PAP_UNDEFINED_BITS;
}

/* Whether it has no value at all. Such a series goes with text and with numbers alike. */
bool pap_series_is_empty(const pap_series *series, size_t count);

/* Its numbers, which are borrowed, if the column has any; or else its labels as text. */
pap_series pap_series_of_column(pap_arena *arena, const pap_column *column, size_t rows);

/* A number as text: up to 15 digits, and no exponent. */
const char *pap_decimal_text(pap_arena *arena, double value);

/* One value as R's as.character gives it; NULL if it is missing. */
const char *pap_series_text(pap_arena *arena, const pap_series *series, double value);

/* Reads text as R's as.numeric does. Blank text and "NA" are missing. */
bool pap_text_number(const char *text, double *out);

/* Makes the distinct texts the levels of `series`, and returns each one's place among them, or NaN
 * for NULL. The levels are borrowed. */
double *pap_series_set_levels(pap_arena *arena, const char *const *texts, size_t count,
                              pap_series *series);

/* Gives `joint` the levels of all the parts, and returns for each the new places of its own. */
const double **pap_series_join_levels(pap_arena *arena, const pap_series *parts, size_t count,
                                      pap_series *joint);

/* out[i] = table[values[i]], and a missing value stays so. `out` may be `values`. */
void pap_values_look_up(const double *values, size_t count, const double *table, double *out);

#endif
