/* Completes the columns that a model reads, by chained equations among them and its `auxiliary`
 * ones. A trial's arms are completed apart, so that no arm lends another its outcomes. */
#ifndef PAP_MODEL_COMPLETION_H
#define PAP_MODEL_COMPLETION_H

#include "estimators/imputation/chained.h"
#include "estimators/models/model.h"

enum { PAP_MAX_IMPUTED_LEVELS = 100, PAP_MAX_IMPUTING_WIDTH = 500 };

/* Once prepared it is only read. */
typedef struct {
    const pap_frame *frame;
    const pap_column **columns; /* those that are completed: the first of each arm's */
    size_t column_count;
    struct pap_imputed_arm *arms;
    size_t arm_count;
    size_t missing;    /* cells, in the rows that are completed */
    const char *cause; /* why they cannot be */
} pap_completion;

PAP_MUST_USE pap_status pap_completion_prepare(pap_arena *arena, const pap_frame *frame,
                                               const pap_model *model, pap_completion *out,
                                               pap_error *err);

/* The frame with one imputation's values. It borrows from the first, and is not to be freed. */
const pap_frame *pap_completion_draw(pap_arena *arena, const pap_completion *completion,
                                     pap_random *random);

#endif
