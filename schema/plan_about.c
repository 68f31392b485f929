/* Parses what a plan says of the study beside its analysis: the title, and related studies. */
#include "schema/plan_parser.h"

#include <string.h>

/* A second line could pass for pap's own words, wherever the title is printed. */
static const char *on_one_line(pap_arena *arena, const char *text)
{
    static const char *const breaks[] = {"\xC2\x85", "\xE2\x80\xA8", "\xE2\x80\xA9"};
    char *line = PAP_NEW(arena, char, strlen(text) + 1), *end = line;
    bool gap = false;
    while (*text) {
        size_t size = (unsigned char)*text < ' ' ? 1 : 0;
        for (size_t i = 0; i < PAP_COUNT(breaks); i++)
            size = strncmp(text, breaks[i], strlen(breaks[i])) == 0 ? strlen(breaks[i]) : size;
        if (!size && gap && end > line)
            *end++ = ' ';
        if (!size)
            *end++ = *text++;
        gap = size;
        text += size;
    }
    return *line ? line : "Untitled";
}

pap_status pap_plan_parse_about(pap_plan *plan, pap_error *err)
{
    enum { SHORTEST = 8, WHOLE = 64 };
    plan->title = on_one_line(&plan->arena, pap_json_text(plan->json, "title"));
    if (!plan->logged)
        json_object_set_new(plan->json, "title", json_string(plan->title));
    plan->related = pap_plan_texts(plan, json_object_get(plan->json, "related"));
    if (plan->related.count > PAP_MAX_RELATED)
        return pap_fail(err, PAP_EINPUT, "related has %zu studies, and the limit is %d",
                        plan->related.count, PAP_MAX_RELATED);
    for (size_t i = 0; i < plan->related.count; i++) {
        const char *id = plan->related.items[i];
        const size_t digits = strspn(id, "0123456789abcdef");
        if (id[digits] || digits < SHORTEST || digits > WHOLE)
            return pap_fail(err, PAP_EINPUT,
                            "related: \"%.80s\" is not a study's id. Give it as `pap list` does, "
                            "with at least its first %d characters",
                            id, SHORTEST);
    }
    return PAP_OK;
}
