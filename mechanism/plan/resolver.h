/* The resolver checks a plan's options against the rows of its estimators, learners and rules,
 * and writes in every default. Resolving a resolved plan changes nothing. */
#ifndef PAP_RESOLVER_H
#define PAP_RESOLVER_H

#include "schema/plan.h"

/* Parses and resolves a copy of `json`. The plan's files are listed, with no bytes yet. */
PAP_MUST_USE pap_status pap_plan_resolve(const json_t *json, const char *source, pap_plan **out,
                                         pap_error *err);

/* The same for a plan from a study's record, which has `logged` set. */
PAP_MUST_USE pap_status pap_plan_resolve_logged(const json_t *json, const char *source,
                                                pap_plan **out, pap_error *err);

/* The same for a variation of `like`, whose source and files it takes. */
PAP_MUST_USE pap_status pap_plan_resolve_like(const json_t *json, const pap_plan *like,
                                              pap_plan **out, pap_error *err);

/* Reads a plan's file, JSON or YAML, as it stands: nothing is checked, and no default is added. */
PAP_MUST_USE pap_status pap_plan_read_json(const char *path, json_t **out, pap_error *err);

/* Reads and resolves a plan that a person wrote, with the bytes of the files beside it. */
PAP_MUST_USE pap_status pap_plan_load(const char *path, pap_plan **out, pap_error *err);

#endif
