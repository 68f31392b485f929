/* What the parsers of a plan's parts share. */
#include "schema/plan_parser.h"

#include <ctype.h>
#include <string.h>

#include "base/number.h"

pap_names pap_plan_texts(pap_plan *plan, const json_t *list)
{
    const size_t count = json_array_size(list);
    const pap_names texts = {PAP_NEW(&plan->arena, const char *, count), count, count};
    for (size_t i = 0; i < count; i++)
        texts.items[i] = json_string_value(json_array_get(list, i));
    return texts;
}

pap_status pap_plan_labels(pap_plan *plan, const json_t *values, const char *path, pap_names *out,
                           pap_error *err)
{
    const bool lone = !json_is_array(values);
    if (json_array_size(values) > PAP_MAX_VALUES)
        return pap_fail(err, PAP_EINPUT, "%s lists more than %d values, the limit", path,
                        PAP_MAX_VALUES);
    for (size_t i = 0; i < (lone ? 1 : json_array_size(values)); i++) {
        const json_t *value = lone ? values : json_array_get(values, i);
        const char *label = json_string_value(value);
        if (json_is_boolean(value))
            label = json_is_true(value) ? "1" : "0";
        else if (json_is_integer(value))
            label = pap_arena_printf(&plan->arena, "%lld", json_integer_value(value));
        else if (json_is_real(value))
            label =
                pap_arena_printf(&plan->arena, "%s", pap_number_text(json_real_value(value)).text);
        if (!label)
            return pap_fail(err, PAP_EINPUT, "%s must hold numbers, or text in double quotes",
                            path);
        pap_names_add(&plan->arena, out, label);
    }
    return PAP_OK;
}

pap_status pap_plan_check_id(const pap_plan *plan, const char *id, const char *path, pap_error *err)
{
    enum { LONGEST = 200 };
    const size_t length = strlen(id);
    bool plain = length <= LONGEST && id[0] != ' ' && id[length - 1] != ' ';
    for (size_t i = 0; i < length; i++)
        plain = plain && !iscntrl((unsigned char)id[i]);
    if (!plain)
        return pap_fail(err, PAP_EINPUT,
                        "%s.id must be one line of at most %d bytes, with no space at either end",
                        path, LONGEST);
    if (pap_plan_hypothesis(plan, id) || pap_plan_test(plan, id))
        return pap_fail(
            err, PAP_EINPUT,
            "%s.id: \"%s\" already names a %s. Give each hypothesis and test its own id", path, id,
            pap_plan_test(plan, id) ? "test" : "hypothesis");
    return PAP_OK;
}

pap_status pap_plan_refer(pap_plan *plan, const char *id, const char *path, size_t *out,
                          pap_error *err)
{
    const pap_hypothesis *found = pap_plan_hypothesis(plan, id);
    if (found) {
        *out = (size_t)(found - plan->hypotheses);
        return PAP_OK;
    }
    pap_names ids = {0};
    for (size_t i = 0; i < plan->hypothesis_count; i++)
        pap_names_add(&plan->arena, &ids, plan->hypotheses[i].id);
    return pap_fail(err, PAP_EINPUT, "%s: no hypothesis has the id \"%s\". %s", path, id,
                    pap_names_advice(&plan->arena, &ids, id));
}

pap_status pap_plan_apply_shared(const pap_option *options, const char *path, json_t *object,
                                 pap_error *err)
{
    json_t *shared = json_object();
    for (const pap_option *option = options; option->name; option++)
        if (json_object_get(object, option->name))
            json_object_set(shared, option->name, json_object_get(object, option->name));
    const pap_status status = pap_options_apply(options, NULL, path, shared, err);
    json_object_update(object, shared);
    json_decref(shared);
    return status;
}
