#include "report/site/side_by_side.h"

#include <ctype.h>
#include <string.h>

#include "report/plan/settings.h"

static const struct {
    const char *list, *name, *noun;
} named_lists[] = {{"derive", "name", "Derived column"},
                   {"hypotheses", "id", "Hypothesis"},
                   {"tests", "id", "Test"}};

/* An object from each part's heading to its value. */
static json_t *parts_of(pap_arena *arena, const pap_plan *plan)
{
    json_t *parts = json_copy(plan->json), *item;
    for (size_t k = 0; k < PAP_COUNT(named_lists); k++) {
        size_t i;
        json_array_foreach (json_object_get(plan->json, named_lists[k].list), i, item) {
            json_t *part = json_copy(item);
            json_object_del(part, named_lists[k].name);
            json_object_set_new(parts,
                                pap_arena_printf(arena, "%s %s", named_lists[k].noun,
                                                 pap_json_text(item, named_lists[k].name)),
                                part);
        }
        json_object_del(parts, named_lists[k].list);
    }
    return parts;
}

/* `tag` marks what `other` lacks. */
static void add_value(pap_arena *arena, const json_t *value, const json_t *other, const char *tag,
                      pap_html *html)
{
    pap_html_element(html, json_equal(value, other) ? "span" : tag, NULL, "%s",
                     pap_exact_words(arena, value));
}

static void add_side(pap_arena *arena, json_t *part, const json_t *other, const char *tag,
                     pap_html *html)
{
    const char *key;
    json_t *value;
    pap_html_open(html, "td", "prose");
    if (!part)
        pap_html_element(html, "span", "muted", "absent");
    else if (!json_is_object(part))
        add_value(arena, part, other, tag, html);
    json_object_foreach (part, key, value) {
        pap_html_open(html, "span", "member");
        pap_html_element(html, "span", "muted", "%s: ", key);
        add_value(arena, value, json_object_get(other, key), tag, html);
        pap_html_close(html);
    }
    pap_html_close(html);
}

void pap_web_side_by_side(const pap_version *before, const pap_version *after, pap_html *html)
{
    pap_arena arena = {0};
    json_t *old = parts_of(&arena, before->plan), *now = parts_of(&arena, after->plan);
    json_t *both = json_copy(old);
    json_object_update_missing(both, now);
    pap_html_open(html, "div", "sides");
    pap_html_table(html, pap_arena_printf(&arena, "Version %zu", before->number),
                   pap_arena_printf(&arena, "Version %zu", after->number), NULL);
    for (void *at = json_object_iter(both); at; at = json_object_iter_next(both, at)) {
        const char *heading = json_object_iter_key(at);
        json_t *left = json_object_get(old, heading), *right = json_object_get(now, heading);
        if (json_equal(left, right))
            continue;
        pap_html_open(html, "tr", NULL);
        if (strcmp(heading, "pinned") == 0)
            heading = "Digests of files";
        pap_html_open(html, "th", NULL);
        pap_html_attribute(html, "colspan", "2");
        pap_html_text(html, "%c%s", toupper(*heading), heading + 1);
        pap_html_close(html);
        pap_html_close(html);
        pap_html_open(html, "tr", NULL);
        add_side(&arena, left, right, "del", html);
        add_side(&arena, right, left, "ins", html);
        pap_html_close(html);
    }
    pap_html_table_end(html);
    pap_html_close(html);
    json_decref(both);
    json_decref(old);
    json_decref(now);
    pap_arena_free(&arena);
}
