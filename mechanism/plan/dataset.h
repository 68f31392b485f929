/* A data file, read for a plan outside any study. */
#ifndef PAP_DATASET_H
#define PAP_DATASET_H

#include "estimators/design/frame.h"

/* Starts as {0}. */
typedef struct {
    pap_table *table;
    pap_frame *frame;
} pap_dataset;

/* `name` is one of the plan's datasets, or NULL for a file that holds them all. */
PAP_MUST_USE pap_status pap_dataset_read(const pap_plan *plan, const char *name, const char *path,
                                         pap_pool *pool, pap_dataset *out, pap_error *err);
void pap_dataset_free(pap_dataset *dataset);

#endif
