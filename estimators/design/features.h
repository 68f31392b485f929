/* Covariates as learners and regressions see them. They borrow the table's columns. */
#ifndef PAP_FEATURES_H
#define PAP_FEATURES_H

#include <math.h>

#include "data/table.h"

typedef enum {
    PAP_FEATURE_NUMBER,  /* `numbers`, with `fill` where it is NaN */
    PAP_FEATURE_MISSING, /* 1 where `numbers` is NaN; follows a NUMBER that has such rows */
    PAP_FEATURE_CATEGORY /* `codes`; missing cells are a last level of their own */
} pap_feature_kind;

typedef struct {
    pap_feature_kind kind;
    const char *name; /* the column's */
    const double *numbers;
    double fill;   /* the mean over all rows; 0 if none is missing */
    bool complete; /* none is */
    const uint32_t *codes;
    const char *const *labels; /* of the levels that are not the missing one */
    uint32_t label_count;
    uint32_t levels; /* label_count, plus one if any cell is missing; 1 for the other kinds */
} pap_feature;

/* One numeric column of a regression: a feature, or one level's dummy. */
typedef struct {
    const pap_feature *feature;
    uint32_t level;
} pap_term;

typedef struct {
    const pap_feature *items; /* in the plan's order */
    size_t count;
    const pap_term *terms; /* the same expanded, with a dummy for every level of a category */
    size_t term_count;
} pap_features;

/* Of a NUMBER or MISSING feature. */
static inline double pap_feature_value(const pap_feature *feature, size_t row)
{
    const double value = feature->numbers[row];
    if (feature->kind == PAP_FEATURE_MISSING)
        return isnan(value) ? 1 : 0;
    return isnan(value) ? feature->fill : value;
}

/* Of a CATEGORY. */
static inline uint32_t pap_feature_level(const pap_feature *feature, size_t row)
{
    return feature->codes[row] == PAP_NO_CODE ? feature->label_count : feature->codes[row];
}

/* out[i * stride] = the term at rows[i], for i below `count`. */
void pap_term_gather(const pap_term *term, const uint32_t *rows, size_t count, double *out,
                     size_t stride);

/* "age", "age (missing)" or "site=Lima". */
const char *pap_term_name(pap_arena *arena, const pap_term *term);

/* Features of these columns, each a category if it has no numbers or `categorical` names it. */
pap_features pap_features_build(pap_arena *arena, const pap_column *const *columns, size_t count,
                                size_t rows, const pap_names *categorical);

#endif
