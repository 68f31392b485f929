/* A data file's manifest: {"pap_manifest": 2, "sha256": HEX, "rows": N, "columns": {NAME: HEX}}.
 * It has a digest for each column that the plan read and the file had: the file's content.
 *
 * A Stata or SPSS file may add "labels": {NAME: {NUMBER: TEXT}}. A plan can name an arm or a
 * subgroup by such a label, so swapping two would change the result and leave the content alone.
 *
 * "floats": [NAME] lists the columns of 4-byte floats, and "rounded" is as in roundings.h. Format 1
 * has neither, and its file was read by the rules of pap 0.1.0.
 *
 * A file whose ids do not settle the order of its rows has "order": [NAME], the columns that it was
 * sorted by; and "units": {NAME: HEX}, the digests of the id, block and cluster with one row a
 * unit.
 *
 * For a plan with tables it is {"pap_manifest": 3, "sha256": HEX, "rows": N, "units": {…},
 * "sources": {NAME: MANIFEST}}, with one of format 2 for each source. `rows` counts the units, and
 * `sha256` is of the sources' own. Its columns are named as in endline$score. */
#ifndef PAP_MANIFEST_H
#define PAP_MANIFEST_H

#include "data/read/request.h"
#include "data/table.h"
#include "schema/plan.h"

/* Of a table read as pap_plan_request asks. `sha256` is zero unless the request set `hash`. */
json_t *pap_manifest_of(const pap_table *table, pap_pool *pool);

/* The manifest of a dataset, from one for each source that it needs, and NULL for the others. It
 * takes them. */
json_t *pap_manifest_join(const pap_plan *plan, json_t *const *parts);

/* A source's own, within a dataset's manifest, which may be NULL; or NULL. */
json_t *pap_manifest_part(const json_t *manifest, const pap_plan *plan, size_t source);

/* Adds "units" where the columns do not give them. The table is from pap_units_listed. */
void pap_manifest_add_units(json_t *manifest, const pap_table *units);

/* Whether the table's columns are the manifest's ids, blocks and clusters. */
bool pap_manifest_has_units(const json_t *manifest, const pap_table *units);

/* Adds "rounded", which only a manifest that is to be logged needs. */
void pap_manifest_add_roundings(json_t *manifest, const pap_table *table, pap_pool *pool);

/* How the file of a logged manifest, which may be NULL, was read. It borrows the names. */
pap_logged_reading pap_manifest_reading(pap_arena *arena, const json_t *logged);

/* A copy of the table's own manifest, in which each column that is a rounding of the logged one has
 * the logged digest. */
json_t *pap_manifest_unrounded(const json_t *own, const pap_table *table, const json_t *logged);

/* Appends it as it is logged, with only the labels that the plan could use. */
void pap_manifest_write(const json_t *manifest, const pap_plan *plan, pap_buffer *out);

/* The table with those labels as a manifest that was logged under `plan` has them, whatever the
 * file's own. It borrows from both. */
const pap_table *pap_manifest_label(pap_arena *arena, const json_t *manifest, const pap_plan *plan,
                                    const pap_table *table);

/* Strict. With a plan, which may be NULL, the columns must be those that it reads of `dataset`. */
PAP_MUST_USE pap_status pap_manifest_parse(const char *text, size_t size, const pap_plan *plan,
                                           const char *dataset, json_t **out, pap_error *err);

/* A column's digest in hex, or NULL if the manifest has no such column. */
const char *pap_manifest_column(const json_t *manifest, const char *name);

/* The manifest of the source that has, or would have, the column; or NULL. */
const json_t *pap_manifest_holder(const json_t *manifest, const char *name);

/* Those of `columns` that have changed, appeared or gone between two manifests. Labels count
 * where both have some. */
pap_names pap_manifest_changes(pap_arena *arena, const json_t *before, const json_t *after,
                               const pap_names *columns);

/* The same among all the columns that the plan reads of the dataset. A table is a data entry's
 * content under that plan exactly when there are none. */
pap_names pap_content_changes(pap_arena *arena, const pap_plan *plan, const char *dataset,
                              const json_t *before, const json_t *after);

#endif
