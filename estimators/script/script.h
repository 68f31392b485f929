/* What external learners and script models share. */
#ifndef PAP_ESTIMATORS_SCRIPT_H
#define PAP_ESTIMATORS_SCRIPT_H

#include "estimators/estimator.h"

#define PAP_SCRIPT_OPTIONS(arguments)                                                              \
    {"command", PAP_OPTION_TEXTS, "the program and its arguments, before " arguments,              \
     .required = true},                                                                            \
        {"files", PAP_OPTION_TEXTS, "the script's files, which are committed with the plan",       \
         .fallback = "[]"},                                                                        \
    {                                                                                              \
        "time_limit", PAP_OPTION_INTEGER, "the seconds that one fit may take",                     \
            .fallback = "600", .min = 1, .max = 86400                                              \
    }

/* Refuses an empty command, and files outside the plan's folder. */
PAP_MUST_USE pap_status pap_script_resolve(json_t *options, const char *path, pap_error *err);

/* The order in which a script is shown `count` rows or units: ids, or their order, could tell it
 * who was treated. The script cannot work it out from its PAP_SEED. */
const uint32_t *pap_script_order(pap_arena *arena, const pap_digest *seed, const char *file,
                                 size_t count);

/* Whether a learner or a model of the hypothesis is a script. */
bool pap_hypothesis_runs_script(const pap_hypothesis *hypothesis);
bool pap_hypothesis_has_script_model(const pap_hypothesis *hypothesis);

#endif
