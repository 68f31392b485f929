#include "estimators/script/script.h"

#include <string.h>

#include "base/random.h"
#include "estimators/learners/learner.h"

static bool stays_inside(const char *name)
{
    return *name != '/' && strncmp(name, "../", 3) != 0 && !strstr(name, "/../") &&
           !strstr(name, "..\\");
}

pap_status pap_script_resolve(json_t *options, const char *path, pap_error *err)
{
    const json_t *files = json_object_get(options, "files");
    if (!json_array_size(json_object_get(options, "command")))
        return pap_fail(err, PAP_EINPUT,
                        "%s.command must name a program, as in [\"Rscript\", \"fit.R\"]", path);
    for (size_t i = 0; i < json_array_size(files); i++) {
        const char *name = json_string_value(json_array_get(files, i));
        if (!stays_inside(name))
            return pap_fail(err, PAP_EINPUT,
                            "%s.files: \"%s\" lies outside the plan's folder. Move it there, or "
                            "to a folder below",
                            path, name);
    }
    return PAP_OK;
}

const uint32_t *pap_script_order(pap_arena *arena, const pap_digest *seed, const char *file,
                                 size_t count)
{
    const pap_digest key = pap_seed_key(seed, "script order", file);
    uint32_t *order = PAP_NEW(arena, uint32_t, count);
    pap_random random;
    pap_random_start(&random, &key, 0);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t other = pap_random_below(&random, i + 1);
        order[i] = order[other];
        order[other] = i;
    }
    return order;
}

bool pap_hypothesis_has_script_model(const pap_hypothesis *hypothesis)
{
    return hypothesis->kind == PAP_HYPOTHESIS_TERM &&
           strcmp(hypothesis->model->type, "script") == 0;
}

bool pap_hypothesis_runs_script(const pap_hypothesis *hypothesis)
{
    return pap_hypothesis_learns_by(hypothesis, "external") ||
           pap_hypothesis_has_script_model(hypothesis);
}
