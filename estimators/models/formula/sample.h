/* A model's sample: the rows of its table that pass `where` and lack nothing, with the values of
 * its formula's variables, its weights and its clusters. Once built it is only read. */
#ifndef PAP_MODEL_SAMPLE_H
#define PAP_MODEL_SAMPLE_H

#include "estimators/design/frame.h"
#include "estimators/models/formula/formula.h"

/* The level of a category's missing cells, and of the column that marks a number's. */
#define PAP_MISSING_LEVEL "NA"

/* Rows sorted into groups, each of which has a row. */
typedef struct {
    const uint32_t *codes; /* of each row of the sample, below `count` */
    size_t count;
} pap_grouping;

/* A variable in the sample: numbers, or a category. */
typedef struct {
    const char *name;
    const pap_column *column; /* in the whole table */
    const double *numbers;    /* NULL for a category. NaN only under "missing": "indicator" */
    bool has_gaps;            /* some are NaN, */
    double fill;              /* and stand for this mean */
    pap_grouping levels;      /* numbers by value, text by bytes, and then any missing cells */
    const char *const *labels;
    size_t reference; /* the level that contrasts leave out */
} pap_values;

typedef struct {
    const pap_frame *frame; /* of the model's table */
    const pap_model *model;
    size_t n;
    const uint32_t *rows;     /* of that table, rising */
    const bool *kept;         /* for each row of that table, whether it is one of them */
    const pap_values *values; /* for each of the formula's variables; none without a formula */
    const double *y;          /* the outcome's numbers; NULL for a category, or without one */
    const double *event, *offset, *weights; /* or NULL. Weights are positive */
    pap_grouping clusters[2];
    size_t cluster_count; /* 0 if rows are independent */
    size_t incomplete;    /* rows that pass `where` but lack something, */
    size_t lack_outcome;  /* and those of them that lack the outcome */
    const char *cause;    /* why `n` is 0 */
} pap_model_sample;

typedef enum {
    PAP_OUTCOME_NUMBERS, /* text is bad input */
    PAP_OUTCOME_CATEGORY
} pap_outcome_kind;

/* `frame` is that of the model's table. A model without a formula gets the rows that pass `where`
 * and have a weight and clusters, and reads its other columns from the frame. */
PAP_MUST_USE pap_status pap_model_sample_take(pap_arena *arena, const pap_frame *frame,
                                              const pap_model *model, pap_model_sample *out,
                                              pap_error *err);

/* The sample's rows for which `keep` is true. Levels and clusters that lose all their rows go. */
pap_model_sample pap_model_sample_subset(pap_arena *arena, const pap_model_sample *sample,
                                         const bool *keep);

/* Sets `out` to the sample of `model`, whose formula differs from that of `like` in the outcome
 * alone, if it has the same rows; it then borrows from `like`. Otherwise `out->n` is 0. */
PAP_MUST_USE pap_status pap_model_sample_share(pap_arena *arena, const pap_model_sample *like,
                                               const pap_model *model, pap_model_sample *out,
                                               pap_error *err);

/* The cells of a product of categories, such as strata or a^b; of no categories, one cell. */
pap_grouping pap_model_sample_cells(pap_arena *arena, const pap_model_sample *sample,
                                    const pap_interaction *categories);

/* The cells of two groupings of `n` rows, in the order of `a` and then of `b`. */
pap_grouping pap_groups_cross(pap_arena *arena, pap_grouping a, pap_grouping b, size_t n);

/* Whether each group of `inner` lies within one of `outer`. */
bool pap_groups_nested(pap_grouping inner, pap_grouping outer, size_t n);

/* A column of the table in the sample's rows, as a category; missing cells are a last level. */
pap_values pap_values_category(pap_arena *arena, const pap_column *column, const uint32_t *rows,
                               size_t n);

/* The level that a plan's value names, by its label or its value label; or `levels.count`. */
size_t pap_values_find(const pap_values *category, const char *value);

#endif
