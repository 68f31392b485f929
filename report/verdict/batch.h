/* The summary of a batch, from its list of verdicts in JSON. */
#ifndef PAP_BATCH_REPORT_H
#define PAP_BATCH_REPORT_H

#include "base/json.h"

void pap_batch_print(const json_t *verdicts);

/* As CSV, a row a paper. */
PAP_MUST_USE pap_status pap_batch_write(const char *path, const json_t *verdicts, pap_error *err);

#endif
