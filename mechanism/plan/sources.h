/* A plan's sources as files: which file is which, what is asked of it, and reading it. */
#ifndef PAP_PLAN_SOURCES_H
#define PAP_PLAN_SOURCES_H

#include "schema/plan.h"

/* For each of the plan's sources, what to ask of its file. `columns` is NULL if `dataset` does not
 * need it. */
pap_table_request *pap_source_requests(pap_arena *arena, const pap_plan *plan, const char *dataset,
                                       pap_pool *pool);

/* The source that NAME=FILE names, with `*path` set to FILE; or NULL, with `*path` the argument. */
const pap_source_spec *pap_source_named(const pap_plan *plan, const char *argument,
                                        const char **path);

/* Sets a path for each source from arguments such as baseline=bl.dta. A bare path serves if only
 * one source is needed. One that is needed and not given is an error, unless `partial`. */
PAP_MUST_USE pap_status pap_source_paths(const pap_plan *plan, const pap_table_request *requests,
                                         const pap_names *arguments, bool partial,
                                         const char **paths, pap_error *err);

/* Reads a source. If it is itself the plan's table, its rows come sorted by id. */
PAP_MUST_USE pap_status pap_source_read(const pap_plan *plan, const char *path,
                                        const pap_table_request *request, pap_table **out,
                                        pap_error *err);

/* Sorts a source of the plan's tables where it lies, so that its content does not depend on the
 * file's order, and gives the columns that it is sorted by. Those of `earlier`, by which an earlier
 * version was sorted, come first, so that a column which an amendment adds disturbs no other. */
pap_names pap_source_sort(pap_arena *arena, const pap_plan *plan, const pap_names *earlier,
                          pap_table *table, pap_pool *pool);

void pap_source_tables_free(pap_table *tables[PAP_MAX_SOURCES]);

#endif
