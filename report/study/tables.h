/* What a plan's steps make of the sources so far: each table's rows and columns, and no estimate.
 */
#ifndef PAP_REPORT_TABLES_H
#define PAP_REPORT_TABLES_H

#include "data/steps/run.h"

/* A list of {"name", "source", "rows", "columns", "waiting", "flow"}, for a run that kept all. A
 * table that cannot be built yet has no rows or columns. */
json_t *pap_tables_preview_json(const pap_steps *run);
void pap_tables_preview_print(const json_t *preview);

#endif
