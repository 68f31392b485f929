/* Writes out a plan's `for`: an item is repeated for every combination of its lists. */
#include "schema/plan_parser.h"

#include <string.h>

#include "base/number.h"

typedef struct {
    pap_plan *plan;
    json_t *values; /* from each name of the `for` to its present text */
    size_t bytes;   /* that have been made so far, in the whole plan */
} repeating;

static bool has_room(const repeating *job)
{
    return job->bytes <= PAP_PLAN_MAX_BYTES;
}

static json_t *fill_text(repeating *job, const char *text)
{
    pap_buffer filled = {0};
    while (*text && has_room(job)) {
        const size_t length = *text == '{' ? strcspn(text + 1, "{}") : 0;
        const json_t *value = length && text[length + 1] == '}'
                                  ? json_object_getn(job->values, text + 1, length)
                                  : NULL;
        const size_t size = value ? json_string_length(value) : 1 + strcspn(text + 1, "{");
        pap_buffer_add(&filled, value ? json_string_value(value) : text, size);
        job->bytes += size + 1;
        text += value ? length + 2 : size;
    }
    json_t *string = json_string_nocheck(pap_buffer_text(&filled));
    pap_buffer_free(&filled);
    return string;
}

static json_t *fill(repeating *job, json_t *value)
{
    job->bytes += 4;
    if (json_is_string(value))
        return fill_text(job, json_string_value(value));
    if (json_is_array(value)) {
        json_t *list = json_array();
        for (size_t i = 0; i < json_array_size(value) && has_room(job); i++)
            json_array_append_new(list, fill(job, json_array_get(value, i)));
        return list;
    }
    if (!json_is_object(value))
        return json_incref(value);
    json_t *object = json_object();
    for (void *at = json_object_iter(value); at && has_room(job);
         at = json_object_iter_next(value, at)) {
        json_t *key = fill_text(job, json_object_iter_key(at));
        json_object_set_new_nocheck(object, json_string_value(key),
                                    fill(job, json_object_iter_value(at)));
        json_decref(key);
    }
    return object;
}

/* NULL for what has no spelling. */
static json_t *spelling_of(json_t *value)
{
    if (json_is_boolean(value))
        return json_string(json_is_true(value) ? "TRUE" : "FALSE");
    if (json_is_integer(value))
        return json_sprintf("%lld", json_integer_value(value));
    if (json_is_real(value))
        return json_string(pap_number_text(json_real_value(value)).text);
    return json_is_string(value) ? json_incref(value) : NULL;
}

/* The number of combinations; 0 if `lists` is not an object of lists of plain values. */
static double count_combinations(json_t *lists)
{
    double count = json_object_size(lists) > 0;
    const char *name;
    json_t *list;
    json_object_foreach (lists, name, list) {
        count = json_array_size(list) ? count * (double)json_array_size(list) : 0;
        for (size_t i = 0; i < json_array_size(list); i++) {
            const json_t *value = json_array_get(list, i);
            if (json_is_array(value) || json_is_object(value) || json_is_null(value))
                return 0;
        }
    }
    return count;
}

static pap_status repeat_item(repeating *job, json_t *item, const char *path, json_t *out,
                              pap_error *err)
{
    json_t *lists = json_object_get(item, "for");
    const double count = count_combinations(lists);
    if (count < 1)
        return pap_fail(err, PAP_EINPUT,
                        "%s.for must give each name a list of values, as in {\"y\": [\"income\", "
                        "\"assets\"]}",
                        path);
    if (count + (double)json_array_size(out) > PAP_MAX_REPEATS)
        return pap_fail(err, PAP_EINPUT, "%s.for makes more than %d items, the limit. List fewer",
                        path, PAP_MAX_REPEATS);
    json_t *pattern = json_copy(item), *list;
    json_object_del(pattern, "for");
    job->values = json_object();
    for (size_t i = 0; i < (size_t)count && has_room(job); i++) {
        size_t stride = (size_t)count;
        const char *name;
        json_object_foreach (lists, name, list) {
            const size_t size = json_array_size(list);
            stride /= size;
            json_object_set_new(job->values, name,
                                spelling_of(json_array_get(list, i / stride % size)));
            job->bytes++;
        }
        json_array_append_new(out, fill(job, pattern));
    }
    json_decref(job->values);
    json_decref(pattern);
    return has_room(job)
               ? PAP_OK
               : pap_fail(err, PAP_EINPUT,
                          "%s.for makes the plan larger than %d MB, the limit. List fewer", path,
                          PAP_PLAN_MAX_BYTES >> 20);
}

static pap_status repeat_list(repeating *job, json_t *owner, const char *key, const char *path,
                              pap_error *err)
{
    json_t *given = json_object_get(owner, key);
    if (!json_is_array(given) && !json_object_get(given, "for"))
        return PAP_OK;
    const bool lone = !json_is_array(given);
    json_t *all = json_array();
    pap_status status = PAP_OK;
    for (size_t i = 0; status == PAP_OK && i < (lone ? 1 : json_array_size(given)); i++) {
        json_t *item = lone ? given : json_array_get(given, i);
        if (json_object_get(item, "for"))
            status = repeat_item(job, item, pap_arena_printf(&job->plan->arena, "%s[%zu]", path, i),
                                 all, err);
        else
            json_array_append(all, item);
    }
    json_object_set_new(owner, key, all);
    return status;
}

pap_status pap_plan_write_out_repeats(pap_plan *plan, pap_error *err)
{
    static const char *const lists[] = {"derive", "models", "hypotheses", "tests", "describe"};
    repeating job = {.plan = plan};
    for (size_t i = 0; i < PAP_COUNT(lists); i++)
        if (repeat_list(&job, plan->json, lists[i], lists[i], err) != PAP_OK)
            return PAP_EINPUT;
    json_t *tables = json_object_get(plan->json, "tables");
    for (void *at = json_object_iter(tables); at; at = json_object_iter_next(tables, at)) {
        const char *name = json_object_iter_key(at);
        if (repeat_list(&job, tables, name, pap_arena_printf(&plan->arena, "tables.%.100s", name),
                        err) != PAP_OK)
            return PAP_EINPUT;
    }
    return PAP_OK;
}

/* Each * of the pattern stands for any text. */
static bool matches(const char *pattern, const char *text)
{
    const char *star = NULL, *resume = NULL;
    while (*text)
        if (*pattern == '*') {
            star = ++pattern;
            resume = text;
        } else if (*pattern == *text) {
            pattern++;
            text++;
        } else if (star) {
            pattern = star;
            text = ++resume;
        } else {
            return false;
        }
    return !pattern[strspn(pattern, "*")];
}

pap_status pap_plan_write_out_stars(const pap_plan *plan, json_t *test, const char *path,
                                    pap_error *err)
{
    const json_t *of = json_object_get(test, "of");
    if (json_array_size(of) > PAP_MAX_HYPOTHESES)
        return pap_fail(err, PAP_EINPUT, "%s.of has more than %d items, the limit", path,
                        PAP_MAX_HYPOTHESES);
    json_t *all = json_array(), *taken = json_object();
    pap_status status = PAP_OK;
    for (size_t i = 0; status == PAP_OK && i < json_array_size(of); i++) {
        const char *pattern = json_string_value(json_array_get(of, i));
        bool found = !strchr(pattern, '*') || pap_plan_hypothesis(plan, pattern);
        if (found) {
            json_array_append_new(all, json_string(pattern));
            json_object_set_new(taken, pattern, json_true());
            continue;
        }
        for (size_t k = 0; k < plan->hypothesis_count; k++) {
            const char *id = plan->hypotheses[k].id;
            if (!matches(pattern, id))
                continue;
            found = true;
            if (!json_object_get(taken, id))
                json_array_append_new(all, json_string(id));
            json_object_set_new(taken, id, json_true());
        }
        if (!found)
            status = pap_fail(err, PAP_EINPUT,
                              "%s.of: no hypothesis has an id like \"%.200s\". Mend the pattern",
                              path, pattern);
    }
    json_decref(taken);
    json_object_set_new(test, "of", all);
    return status;
}
