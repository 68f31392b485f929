/* The files of a plan's sources, read outside any study. */
#ifndef PAP_DATASET_H
#define PAP_DATASET_H

#include "estimators/design/frame.h"

/* Starts as {0}. */
typedef struct {
    pap_table *sources[PAP_MAX_SOURCES];
    bool whole; /* every source that is needed was given */
    pap_tables *tables;
    pap_frame *frame;
} pap_dataset;

/* Reads the files, such as baseline=bl.dta, and builds the tables and their frames. `name` is one
 * of the plan's datasets, or NULL for files that hold them all. */
PAP_MUST_USE pap_status pap_dataset_read(const pap_plan *plan, const char *name,
                                         const pap_names *files, pap_pool *pool, pap_dataset *out,
                                         pap_error *err);

/* The same in two halves, of which the first takes whatever exists so far: some of the sources,
 * or a baseline with no treatment. That is for a preview, and not for an analysis. */
PAP_MUST_USE pap_status pap_dataset_open(const pap_plan *plan, const char *name,
                                         const pap_names *files, pap_pool *pool, pap_dataset *out,
                                         pap_error *err);
PAP_MUST_USE pap_status pap_dataset_build(pap_dataset *dataset, pap_error *err);
void pap_dataset_free(pap_dataset *dataset);

#endif
