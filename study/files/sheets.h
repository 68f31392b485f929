/* What the tables that a study's people exchange have in common. */
#ifndef PAP_SHEETS_H
#define PAP_SHEETS_H

#include "data/csv_writer.h"
#include "data/read/read.h"
#include "schema/plan.h"

/* Reads a file that is keyed by request.columns[0] or, if it lacks that column and `other` is not
 * NULL, by `other`. The key is the table's first column. */
PAP_MUST_USE pap_status pap_sheet_read(const char *path, pap_table_request request,
                                       const char *other, pap_table **out, pap_error *err);

/* "fold", unless the plan has a column by that name. */
const char *pap_fold_column(const pap_plan *plan);

/* A cell that holds a fold, given from 0 and written from 1. */
void pap_csv_fold(pap_csv_writer *writer, uint32_t fold);

/* Whether the writer holds enough text to pass on. */
bool pap_csv_is_full(const pap_csv_writer *writer);

#endif
