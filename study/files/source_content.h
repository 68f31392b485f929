/* One source's file, read so that its content can be held against a logged one. */
#ifndef PAP_SOURCE_CONTENT_H
#define PAP_SOURCE_CONTENT_H

#include "mechanism/plan/sources.h"

/* `request` is one of pap_source_requests. `logged` is the source's manifest in an earlier entry,
 * or NULL: the file is read and sorted as that one was. The caller frees the table and its
 * manifest. */
PAP_MUST_USE pap_status pap_source_content_read(const pap_plan *plan, const char *path,
                                                pap_table_request request, const json_t *logged,
                                                pap_table **table, json_t **manifest,
                                                pap_error *err);

/* The columns that a source of this manifest, which may be NULL, was sorted by. */
pap_names pap_manifest_order(pap_arena *arena, const json_t *manifest);

/* The ids, blocks and clusters of a table that is sorted by id, with one row a unit. */
const pap_table *pap_units_listed(pap_arena *arena, const pap_plan *plan, const pap_table *table);

#endif
