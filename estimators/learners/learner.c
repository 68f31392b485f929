#include "estimators/learners/learner.h"

#include <assert.h>
#include <string.h>

#define ROW(name) extern const pap_learner pap_learner_##name;
#include "learners.inc"
#undef ROW

#define ROW(name) &pap_learner_##name,
const pap_learner *const pap_learners[] = {
#include "learners.inc"
    NULL};
#undef ROW

const pap_option pap_learner_options[] = {
    {"type", PAP_OPTION_TEXT, "the learner's name", .required = true},
    {"version", PAP_OPTION_INTEGER, "the version of its arithmetic; by default the latest",
     .min = 1, .max = INFINITY},
    {"by_arm", PAP_OPTION_FLAG, "fit each arm alone, and mix the two predictions",
     .fallback = "false"},
    {0}};

static const pap_learner *find_learner(const char *name)
{
    for (const pap_learner *const *row = pap_learners; name && *row; row++)
        if (strcmp((*row)->name, name) == 0)
            return *row;
    return NULL;
}

const pap_learner *pap_learner_of(const json_t *options)
{
    const pap_learner *learner = find_learner(pap_json_text(options, "type"));
    assert(learner);
    return learner;
}

static pap_status refuse_type(const char *type, const char *path, pap_error *err)
{
    pap_arena arena = {0};
    pap_names names = {0};
    for (const pap_learner *const *row = pap_learners; *row; row++)
        pap_names_add(&arena, &names, (*row)->name);
    if (type)
        pap_error_set(err, "%s: the learner \"%s\" is unknown. %s", path, type,
                      pap_names_advice(&arena, &names, type));
    else
        pap_error_set(err,
                      "%s must be a learner's name, or an object with the name as \"type\": %s",
                      path, pap_names_join(&arena, &names));
    pap_arena_free(&arena);
    return PAP_EINPUT;
}

pap_status pap_learner_resolve(json_t *owner, const char *key, const char *path, pap_error *err)
{
    json_t *options = json_object_get(owner, key);
    if (!options)
        return PAP_OK;
    if (json_is_string(options)) {
        options = json_pack("{sO}", "type", options);
        json_object_set_new(owner, key, options);
    }
    const char *type = pap_json_text(options, "type");
    const pap_learner *learner = find_learner(type);
    if (!learner)
        return refuse_type(type, path, err);
    if (!json_object_get(options, "version"))
        json_object_set_new(options, "version", json_integer(learner->version));
    if (pap_options_apply(pap_learner_options, learner->options, path, options, err) != PAP_OK)
        return PAP_EINPUT;
    if (pap_json_double(options, "version") > learner->version)
        return pap_fail(err, PAP_EINPUT,
                        "%s.version: this pap has version %d of %s, not %.0f. Use a later pap",
                        path, learner->version, learner->name, pap_json_double(options, "version"));
    return learner->resolve ? learner->resolve(options, path, err) : PAP_OK;
}

pap_status pap_learner_check_target(const json_t *options, bool probability, const char *path,
                                    pap_error *err)
{
    const pap_learner *learner = pap_learner_of(options);
    if (learner->only_probability && !probability)
        return pap_fail(err, PAP_EINPUT,
                        "%s: %s predicts only the chance of treatment, as a propensity. Choose "
                        "another learner, such as ols",
                        path, learner->name);
    return PAP_OK;
}

bool pap_hypothesis_learns_by(const pap_hypothesis *hypothesis, const char *type)
{
    return pap_json_is(json_object_get(hypothesis->model->options, "learner"), "type", type) ||
           pap_json_is(json_object_get(hypothesis->model->options, "propensity"), "type", type);
}
