/* The frame: a table, sorted and encoded for a plan, with its derived columns. Once built it is
 * only read, so threads may share it. */
#ifndef PAP_FRAME_H
#define PAP_FRAME_H

#include "estimators/design/features.h"
#include "estimators/design/layout.h"
#include "estimators/design/tables.h"

/* One hypothesis's view of the frame. Each array has a value for every row. */
typedef struct {
    const double *y; /* NaN where missing; NULL if the hypothesis is not computed from this data */
    const double *d; /* 1 treated, 0 control, NaN outside the contrast; or a numeric treatment */
    bool binary;     /* false for a numeric treatment */
    const bool *inside;           /* the subgroup; NULL without one */
    const pap_features *features; /* one pointer for all hypotheses with the same covariates */
    const char *absence;          /* why there is no `y`, if that is known */
} pap_view;

/* A frame is of one table. The first one holds those of the plan's other tables. */
typedef struct pap_frame {
    const pap_plan *plan;
    const pap_table *table;
    const pap_table *columns; /* the same, and the derived ones */
    const char *dataset;
    const char *name; /* of its table; NULL for the default one */
    pap_layout layout;
    const char **absences; /* for each derived column, why it could not be built, or NULL */
    pap_view *views; /* a hypothesis each, set if it is on this table; equal contrasts share `d`,
                        equal subgroups `inside` */

    const uint32_t *study_cluster; /* each cluster's place among those of all the frames */
    size_t study_clusters;
    const pap_tables *tables; /* that it was built from; NULL if it was given its table */
    struct pap_frame **others;
    size_t other_count;
    pap_arena arena;
} pap_frame;

/* Borrows `plan` and `table`, which was read as pap_plan_request asks. `dataset` is NULL if the
 * plan names none. Data that the plan cannot use is bad input, named by its cell. */
PAP_MUST_USE pap_status pap_frame_build(const pap_plan *plan, const pap_table *table,
                                        const char *dataset, pap_frame **out, pap_error *err);

/* The frames of a plan's tables, which it borrows. */
PAP_MUST_USE pap_status pap_frame_build_all(const pap_tables *tables, pap_frame **out,
                                            pap_error *err);

/* The same frame with other values in some columns of its table, matched by name, as for a fresh
 * draw of treatment. Other tables take each unit's values from it. It shares the layout and
 * features of `base`, which must outlive it. */
PAP_MUST_USE pap_status pap_frame_vary(const pap_frame *base, const pap_column *columns,
                                       size_t count, pap_frame **out, pap_error *err);
void pap_frame_free(pap_frame *frame);

/* Fills in what the view of an estimator's hypothesis lacks, in the frame's arena. */
PAP_MUST_USE pap_status pap_view_complete(pap_frame *frame, const pap_hypothesis *hypothesis,
                                          pap_view *view, pap_error *err);

/* A derived column or one of the table, or NULL. */
const pap_column *pap_frame_column(const pap_frame *frame, const char *name);

/* The frame of the table that a model names, or of the default one for NULL. */
const pap_frame *pap_frame_of(const pap_frame *frame, const char *table);

/* An expression in its columns, as pap_table_evaluate gives it. */
PAP_MUST_USE pap_status pap_frame_evaluate(const pap_frame *frame, const pap_node *node,
                                           unsigned want, pap_arena *arena, pap_column *out,
                                           pap_error *err);

/* Refuses an infinite or undefined number in the rows that are `used`, or in any for NULL. */
PAP_MUST_USE pap_status pap_frame_check_finite(const pap_frame *frame, const pap_column *column,
                                               const bool *used, pap_error *err);

#endif
