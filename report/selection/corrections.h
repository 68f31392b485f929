/* Corrected estimates, as a file, as JSON and as a table. */
#ifndef PAP_REPORT_CORRECTIONS_H
#define PAP_REPORT_CORRECTIONS_H

#include "mechanism/selection/corrections.h"

/* As CSV. Without a path, nothing is written. */
PAP_MUST_USE pap_status pap_corrections_write(const char *path, const pap_corrections *all,
                                              pap_error *err);
json_t *pap_corrections_json(const pap_corrections *all);

/* A table of the first `most`. */
void pap_corrections_print(const pap_corrections *all, size_t most);

#endif
