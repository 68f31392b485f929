/* Checks a plan's typed models against their rows, and its terms against their models. */
#ifndef PAP_MODELS_RESOLVE_H
#define PAP_MODELS_RESOLVE_H

#include "estimators/models/model.h"

/* The keys of a type, beside pap_model_options: those that its row implies, and its own. */
const pap_option *pap_model_type_options(pap_arena *arena, const pap_model_type *type);

/* Writes in the defaults, parses the formula and expressions, and lists the columns. */
PAP_MUST_USE pap_status pap_model_resolve(pap_plan *plan, pap_model *model, pap_error *err);

/* For a hypothesis about a term, whose models are resolved. Notes which treatment it is in. */
PAP_MUST_USE pap_status pap_term_resolve(pap_plan *plan, pap_hypothesis *hypothesis,
                                         const char *path, pap_error *err);

/* The column of a drawn treatment, or of an observational plan's, that the expression reads; or
 * NULL. */
const char *pap_treatment_in(const pap_plan *plan, const pap_node *node);

#endif
