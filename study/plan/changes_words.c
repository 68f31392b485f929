/* The differences between two versions of a plan, in words. */
#include "study/plan/changes_shared.h"

#include <string.h>

#include "base/number.h"

typedef struct {
    pap_arena *arena;
    pap_names lines;
    const char *owner; /* such as `hypothesis "jobs": `, or "" */
} account;

/* Lists whose items have names, and what to call one. */
static const struct {
    const char *list, *name, *noun;
} named_lists[] = {{"hypotheses", "id", "hypothesis"},
                   {"models", "id", "model"},
                   {"tests", "id", "test"},
                   {"describe", "id", "description"},
                   {"derive", "name", "derived column"}};

#define say(out, ...)                                                                              \
    pap_names_add((out)->arena, &(out)->lines, pap_arena_printf((out)->arena, __VA_ARGS__))

static const char *spelt(pap_arena *arena, const json_t *value)
{
    enum { LONGEST = 300 };
    if (json_is_real(value))
        return pap_arena_printf(arena, "%s", pap_number_text(json_real_value(value)).text);
    pap_buffer text = {0};
    pap_json_write(value, PAP_JSON_COMPACT, &text);
    size_t size = text.size < LONGEST ? text.size : LONGEST;
    while ((text.data[size] & 0xC0) == 0x80)
        size--;
    const char *words =
        pap_arena_printf(arena, "%.*s%s", (int)size, text.data, size < text.size ? "…" : "");
    pap_buffer_free(&text);
    return words;
}

/* The list's items as a set, by their member `name`, or for NULL by themselves. */
static json_t *by_name(const json_t *list, const char *name)
{
    json_t *set = json_object(), *item;
    size_t i;
    json_array_foreach (list, i, item)
        json_object_set(set, name ? pap_json_text(item, name) : json_string_value(item), item);
    return set;
}

static json_t *absent_from(const json_t *list, const json_t *other)
{
    json_t *set = by_name(other, NULL), *absent = json_array(), *item;
    size_t i;
    json_array_foreach (list, i, item)
        if (!json_object_get(set, json_string_value(item)))
            json_array_append(absent, item);
    json_decref(set);
    return absent;
}

static bool is_texts(const json_t *list)
{
    for (size_t i = 0; i < json_array_size(list); i++)
        if (!json_is_string(json_array_get(list, i)))
            return false;
    return json_is_array(list);
}

/* Returns whether the lists differ by more than their order. */
static bool compare_texts(account *out, const char *path, const json_t *old, const json_t *now)
{
    json_t *added = absent_from(now, old), *removed = absent_from(old, now);
    const bool differ = json_array_size(added) || json_array_size(removed);
    if (json_array_size(added))
        say(out, "%sadded %s to %s", out->owner, spelt(out->arena, added), path);
    if (json_array_size(removed))
        say(out, "%sremoved %s from %s", out->owner, spelt(out->arena, removed), path);
    json_decref(added);
    json_decref(removed);
    return differ;
}

/* A method or learner by its name, then its options. */
static const char *choice_words(pap_arena *arena, json_t *choice, const char *kind)
{
    pap_names options = {0};
    const char *key;
    const json_t *value;
    json_object_foreach (choice, key, value)
        if (strcmp(key, kind) != 0 && strcmp(key, "version") != 0 && !json_is_false(value))
            pap_names_add(
                arena, &options,
                pap_arena_printf(arena, "%s %s", key,
                                 pap_json_text(value, "type")
                                     ? choice_words(arena, json_object_get(choice, key), "type")
                                     : spelt(arena, value)));
    const char *name = pap_json_text(choice, kind);
    return options.count ? pap_arena_printf(arena, "%s (%s)", name, pap_names_join(arena, &options))
                         : name;
}

static void compare(account *out, const char *path, json_t *old, json_t *now)
{
    if (old == now || json_equal(old, now))
        return;
    /* Another method or learner has other options, which would bury the change that matters. */
    const char *kind = pap_same_member(old, now, "method") ? "type" : "method";
    const bool replaced = strstr(path, "estimator") && !pap_same_member(old, now, kind);
    if (json_is_object(old) && json_is_object(now) && !replaced) {
        json_t *both = json_copy(now);
        json_object_update_missing(both, old);
        for (void *at = json_object_iter(both); at; at = json_object_iter_next(both, at)) {
            const char *key = json_object_iter_key(at);
            compare(out, pap_arena_printf(out->arena, "%s%s%s", path, *path ? "." : "", key),
                    json_object_get(old, key), json_object_get(now, key));
        }
        json_decref(both);
    } else if (replaced && pap_json_text(old, kind) && pap_json_text(now, kind)) {
        say(out, "%schanged %s from %s to %s", out->owner, path,
            choice_words(out->arena, old, kind), choice_words(out->arena, now, kind));
    } else if (!old) {
        say(out, "%sset %s to %s", out->owner, path, spelt(out->arena, now));
    } else if (!now) {
        say(out, "%sremoved %s, which was %s", out->owner, path, spelt(out->arena, old));
    } else if (!is_texts(old) || !is_texts(now) || !compare_texts(out, path, old, now)) {
        say(out, "%schanged %s from %s to %s", out->owner, path, spelt(out->arena, old),
            spelt(out->arena, now));
    }
}

static void compare_named(account *out, size_t which, const json_t *old_list, const json_t *list)
{
    const char *noun = named_lists[which].noun, *name;
    json_t *old = by_name(old_list, named_lists[which].name);
    json_t *now = by_name(list, named_lists[which].name), *item;
    const size_t said = out->lines.count;
    json_object_foreach (old, name, item)
        if (!json_object_get(now, name))
            say(out, "removed the %s \"%s\"", noun, name);
    json_object_foreach (now, name, item) {
        out->owner = pap_arena_printf(out->arena, "%s \"%s\": ", noun, name);
        if (json_object_get(old, name))
            compare(out, "", json_object_get(old, name), item);
        else
            say(out, "added the %s \"%s\"", noun, name);
    }
    if (out->lines.count == said && json_array_size(list) && !json_equal(old_list, list))
        say(out, "changed the order of %s", named_lists[which].list);
    out->owner = "";
    json_decref(old);
    json_decref(now);
}

/* Steps are numbered as they stand now, but for those that are gone. */
static void compare_steps(account *out, const char *table, const json_t *old, const json_t *now)
{
    size_t first = 0, old_end = json_array_size(old), end = json_array_size(now);
    while (first < old_end && first < end &&
           json_equal(json_array_get(old, first), json_array_get(now, first)))
        first++;
    for (; first < old_end && first < end &&
           json_equal(json_array_get(old, old_end - 1), json_array_get(now, end - 1));
         end--)
        old_end--;
    for (size_t i = first; old_end == end && i < end; i++) {
        out->owner = pap_arena_printf(out->arena, "table \"%s\", step %zu: ", table, i + 1);
        compare(out, "", json_array_get(old, i), json_array_get(now, i));
    }
    for (size_t i = first; old_end != end && i < old_end; i++)
        say(out, "table \"%s\": removed step %zu, which was %s", table, i + 1,
            spelt(out->arena, json_array_get(old, i)));
    for (size_t i = first; old_end != end && i < end; i++)
        say(out, "table \"%s\": added step %zu, %s", table, i + 1,
            spelt(out->arena, json_array_get(now, i)));
    out->owner = "";
}

static void compare_tables(account *out, json_t *old, json_t *now)
{
    const char *name;
    json_t *steps;
    json_object_foreach (old, name, steps)
        if (!json_object_get(now, name))
            say(out, "removed the table \"%s\"", name);
    json_object_foreach (now, name, steps)
        compare_steps(out, name, json_object_get(old, name), steps);
}

pap_names pap_plan_changes(pap_arena *arena, const pap_plan *before, const pap_plan *after)
{
    account out = {.arena = arena, .owner = ""};
    json_t *old = json_copy(before->json), *now = json_copy(after->json);
    for (size_t i = 0; i < PAP_COUNT(named_lists); i++) {
        const char *list = named_lists[i].list;
        compare_named(&out, i, json_object_get(old, list), json_object_get(now, list));
        json_object_del(old, list);
        json_object_del(now, list);
    }
    compare_tables(&out, json_object_get(old, "tables"), json_object_get(now, "tables"));
    json_object_del(old, "tables");
    json_object_del(now, "tables");
    json_object_del(old, "pinned");
    json_object_del(now, "pinned");
    compare(&out, "", old, now);
    json_decref(old);
    json_decref(now);
    for (size_t i = 0; i < after->file_count; i++) {
        const char *name = after->files[i].name;
        if (pap_plan_file_named(before, name) && !pap_same_plan_file(before, after, name))
            say(&out, "changed the contents of \"%s\"", name);
    }
    return out.lines;
}
