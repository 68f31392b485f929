/* What the files that parse a plan share. Each step sees JSON that fits pap_plan_options. */
#ifndef PAP_PLAN_PARSER_H
#define PAP_PLAN_PARSER_H

#include "schema/plan.h"

/* The strings of a list, in order and with any repeats. */
pap_names pap_plan_texts(pap_plan *plan, const json_t *list);

/* One value of a column, or a list of them, as labels. `path` names it in messages. */
PAP_MUST_USE pap_status pap_plan_labels(pap_plan *plan, const json_t *values, const char *path,
                                        pap_names *out, pap_error *err);

/* Checks the id of a hypothesis or test, and that no earlier one has it. */
PAP_MUST_USE pap_status pap_plan_check_id(const pap_plan *plan, const char *id, const char *path,
                                          pap_error *err);

/* The position of the hypothesis that `path` refers to. */
PAP_MUST_USE pap_status pap_plan_refer(pap_plan *plan, const char *id, const char *path,
                                       size_t *out, pap_error *err);

/* Lowers a hypothesis that is written with an `outcome` and `estimator`, or with `combine`, as in
 * every plan of the first release: gives it its kind and its model. */
PAP_MUST_USE pap_status pap_plan_lower(pap_plan *plan, pap_hypothesis *hypothesis, const char *path,
                                       pap_error *err);

/* Comes first: replaces each item that has a `for` by its copies. */
PAP_MUST_USE pap_status pap_plan_write_out_repeats(pap_plan *plan, pap_error *err);

/* Replaces each pattern in a test's `of`, such as "cash_*", by the ids that it matches. */
PAP_MUST_USE pap_status pap_plan_write_out_stars(const pap_plan *plan, json_t *test,
                                                 const char *path, pap_error *err);

/* Follows `data`, whose missing codes every source has. */
PAP_MUST_USE pap_status pap_plan_parse_sources(pap_plan *plan, pap_error *err);

/* Applies `options` to the keys that they describe, and leaves the rest to the resolver. */
PAP_MUST_USE pap_status pap_plan_apply_shared(const pap_option *options, const char *path,
                                              json_t *object, pap_error *err);

/* Precedes the hypotheses, and leaves room for the models that they hold in place. */
PAP_MUST_USE pap_status pap_plan_parse_models(pap_plan *plan, pap_error *err);

/* As pap_plan_lower, for a hypothesis that is about a term of typed models. */
bool pap_plan_is_about_term(const json_t *hypothesis);
PAP_MUST_USE pap_status pap_plan_parse_term(pap_plan *plan, pap_hypothesis *hypothesis,
                                            const char *path, pap_error *err);

/* The null and level of any hypothesis, once it has its kind. */
PAP_MUST_USE pap_status pap_plan_parse_null(pap_hypothesis *hypothesis, const char *path,
                                            pap_error *err);

/* Whether a source's or table's name is safe to type as NAME=FILE. */
bool pap_plan_is_plain_name(const char *name);

PAP_MUST_USE pap_status pap_plan_parse_tables(pap_plan *plan, pap_error *err);

/* Checks the `table` of each model and description, and makes the default table's name NULL. */
PAP_MUST_USE pap_status pap_plan_link_tables(pap_plan *plan, pap_error *err);

PAP_MUST_USE pap_status pap_plan_parse_hypotheses(pap_plan *plan, pap_error *err);

/* Follows the tests, whose ids it may not take. */
PAP_MUST_USE pap_status pap_plan_parse_summaries(pap_plan *plan, pap_error *err);

/* Follows the hypotheses, whose contrasts may name the arms. */
PAP_MUST_USE pap_status pap_plan_parse_about(pap_plan *plan, pap_error *err);
PAP_MUST_USE pap_status pap_plan_parse_design(pap_plan *plan, pap_error *err);

/* Sets the hypothesis's arms from the `contrast` in its JSON, which may have none. */
PAP_MUST_USE pap_status pap_plan_parse_contrast(pap_plan *plan, pap_hypothesis *h, const char *path,
                                                pap_error *err);

#endif
