/* Handing over a plan's sources, each as CSV with only the columns that the plan reads. */
#ifndef PAP_RELEASE_SOURCES_H
#define PAP_RELEASE_SOURCES_H

#include "estimators/design/tables.h"
#include "study/custodian/release_file.h"

/* Each is laid out as the plan expects of that source, so that it reads to the same content. */
void pap_release_add_sources(const pap_tables *tables, pap_release_file *release_file);

#endif
