/* The checks and defaults that several rows' options share. */
#include "estimators/regression/regression.h"

#include <string.h>

/* The option's names: those of a list, or its one string. */
static const char *name_at(const json_t *value, size_t i)
{
    return json_string_value(json_is_array(value) ? json_array_get(value, i) : i ? NULL : value);
}

pap_status pap_resolve_columns(const pap_plan *plan, const pap_hypothesis *hypothesis,
                               const char *path, pap_error *err)
{
    static const char *const keys[] = {"weights", "fixed_effects", "keep", "endogenous",
                                       "instruments"};
    enum { FIXED_EFFECTS = 1, ENDOGENOUS = 3 };
    for (size_t k = 0; k < PAP_COUNT(keys); k++) {
        const json_t *value = json_object_get(hypothesis->model->options, keys[k]);
        const char *name;
        for (size_t i = 0; (name = name_at(value, i)); i++) {
            const char *fault = NULL;
            if (strcmp(name, hypothesis->model->outcome) == 0)
                fault = "is the outcome";
            else if (k < ENDOGENOUS && strcmp(name, hypothesis->treatment) == 0)
                fault = "is the treatment";
            else if (k >= ENDOGENOUS && pap_names_has(&hypothesis->model->covariates, name))
                fault = "is also a covariate";
            else if (k == FIXED_EFFECTS && pap_plan_derivation(plan, name))
                fault = "is a derived number, not a label";
            if (fault)
                return pap_fail(err, PAP_EINPUT, "%s.%s: \"%s\" %s. Remove it from one place", path,
                                keys[k], name, fault);
        }
    }
    return PAP_OK;
}

pap_status pap_resolve_se(const pap_plan *plan, const pap_hypothesis *hypothesis, const char *path,
                          pap_error *err)
{
    json_t *options = hypothesis->model->options;
    const char *cluster = plan->design.cluster;
    if (!json_object_get(options, "se"))
        json_object_set_new(options, "se", json_string(cluster ? "cr2" : "hc2"));
    if (cluster && (pap_json_is(options, "se", "hc1") || pap_json_is(options, "se", "hc2")))
        return pap_fail(err, PAP_EINPUT,
                        "%s.se: %s would ignore the clusters of \"%s\", and be too small. Use cr2, "
                        "or cr1 as in Stata",
                        path, pap_json_text(options, "se"), cluster);
    if (!cluster && pap_json_is(options, "se", "cr1"))
        return pap_fail(err, PAP_EINPUT,
                        "%s.se: cr1 needs clusters. Name them in design.cluster, or use hc1", path);
    return PAP_OK;
}

pap_status pap_resolve_instruments(const pap_hypothesis *hypothesis, const char *path,
                                   pap_error *err)
{
    json_t *options = hypothesis->model->options;
    if (!json_object_get(options, "endogenous"))
        json_object_set_new(options, "endogenous", json_string(hypothesis->treatment));
    if (!json_object_get(options, "instruments"))
        json_object_set_new(options, "instruments", json_pack("[s]", hypothesis->treatment));
    const json_t *instruments = json_object_get(options, "instruments");
    const char *endogenous = pap_json_text(options, "endogenous");
    if (!json_array_size(instruments))
        return pap_fail(err, PAP_EINPUT, "%s.instruments is empty. Name at least one column", path);
    if (pap_json_holds(instruments, endogenous))
        return pap_fail(err, PAP_EINPUT,
                        "%s: \"%s\" cannot be its own instrument. Name the take-up column in "
                        "\"endogenous\", or other columns in \"instruments\"",
                        path, endogenous);
    return PAP_OK;
}

bool pap_instrument_is_treatment(const pap_hypothesis *hypothesis)
{
    const json_t *instruments = json_object_get(hypothesis->model->options, "instruments");
    return json_array_size(instruments) == 1 && pap_json_holds(instruments, hypothesis->treatment);
}

void pap_promise_instruments(const pap_plan *plan, const pap_hypothesis *hypothesis,
                             pap_promise *promise)
{
    pap_promise_assume(promise, PAP_ASSUME_EXCLUSION);
    if (plan->design.type == PAP_OBSERVATIONAL || !pap_instrument_is_treatment(hypothesis))
        pap_promise_assume(promise, PAP_ASSUME_RANDOM_INSTRUMENTS);
}
