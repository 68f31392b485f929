#include "registry/study/sibling.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

void pap_sibling_write(const pap_sibling *sibling, pap_buffer *out)
{
    json_t *object = json_pack("{ss ss sb so sb sf}", "study", pap_digest_hex(&sibling->study).text,
                               "stage", sibling->stage, "same_units", sibling->same_units, "title",
                               pap_json_string(sibling->title), "names_it", sibling->names_it,
                               "level", sibling->level);
    pap_json_write(object, PAP_JSON_COMPACT, out);
    json_decref(object);
}

bool pap_sibling_parse(pap_arena *arena, const char *line, size_t size, pap_sibling *out)
{
    json_t *object = json_loadb(line, size, 0, NULL);
    const char *stage = pap_json_text(object, "stage"), *title = pap_json_text(object, "title");
    *out = (pap_sibling){.stage = stage ? pap_arena_printf(arena, "%s", stage) : NULL,
                         .same_units = pap_json_flag(object, "same_units"),
                         .title = title ? pap_arena_printf(arena, "%s", title) : NULL,
                         .names_it = pap_json_flag(object, "names_it"),
                         .level = json_number_value(json_object_get(object, "level"))};
    const bool valid = stage && pap_digest_parse(pap_json_text(object, "study"), &out->study);
    json_decref(object);
    return valid;
}

bool pap_studies_share_units(const pap_study *a, const pap_study *b)
{
    json_t *own = json_object();
    bool shared = false;
    for (size_t i = 0; i < a->entries.count; i++) {
        const pap_names *prints = &a->entries.items[i]->statement.fingerprints;
        for (size_t k = 0; k < prints->count; k++)
            json_object_set_new(own, prints->items[k], json_true());
    }
    for (size_t i = 0; i < b->entries.count; i++) {
        const pap_names *prints = &b->entries.items[i]->statement.fingerprints;
        for (size_t k = 0; k < prints->count; k++)
            shared = shared || json_object_get(own, prints->items[k]);
    }
    json_decref(own);
    return shared;
}

bool pap_plan_relates_to(const json_t *plan, const pap_digest *study)
{
    const json_t *related = json_object_get(plan, "related");
    const pap_hex id = pap_digest_hex(study);
    for (size_t i = 0; i < json_array_size(related); i++) {
        const char *start = json_string_value(json_array_get(related, i));
        if (start && *start && strncmp(id.text, start, strlen(start)) == 0)
            return true;
    }
    return false;
}

double pap_levels_summed(const json_t *plan)
{
    const json_t *tests = json_object_get(plan, "tests"),
                 *all = json_object_get(plan, "hypotheses");
    json_t *primaries = json_object();
    for (size_t i = 0; i < json_array_size(all); i++) {
        const json_t *h = json_array_get(all, i);
        if (pap_json_text(h, "id") && !pap_json_is(h, "role", "secondary"))
            json_object_set_new(primaries, pap_json_text(h, "id"), json_true());
    }
    double sum = 0;
    for (size_t t = 0; t < json_array_size(tests); t++) {
        const json_t *test = json_array_get(tests, t), *of = json_object_get(test, "of");
        double count = 0;
        for (size_t i = 0; i < json_array_size(of); i++) {
            const char *id = json_string_value(json_array_get(of, i));
            count += id && json_object_get(primaries, id);
        }
        const double alpha = json_number_value(json_object_get(test, "alpha"));
        sum +=
            fmax(0, fmin(alpha, 1)) * (pap_json_is(test, "rule", "each") ? count : fmin(count, 1));
    }
    json_decref(primaries);
    return sum;
}
