/* The first page: the newest studies, or those that a search finds. */
#include <stdlib.h>
#include <string.h>

#include "report/site/parts.h"

enum { SHOWN = 50 };

static void add_input(const char *type, const char *name, const char *value, pap_html *html)
{
    pap_html_open(html, "input", NULL);
    pap_html_attribute(html, "type", "%s", type);
    pap_html_attribute(html, "name", "%s", name);
    pap_html_attribute(html, "value", "%s", value);
}

static void add_search(const char *words, pap_html *html)
{
    static const char hint[] = "Title, author, keyword or id";
    pap_html_open(html, "form", NULL);
    pap_html_attribute(html, "action", "/");
    pap_html_attribute(html, "role", "search");
    add_input("search", "q", words, html);
    pap_html_attribute(html, "placeholder", "%s", hint);
    pap_html_attribute(html, "aria-label", "%s", hint);
    pap_html_close(html);
    pap_html_element(html, "button", NULL, "Search");
    pap_html_close(html);
}

/* A form, so that the browser encodes the words. */
static void add_older(pap_arena *arena, const char *words, size_t before, pap_html *html)
{
    pap_html_open(html, "form", NULL);
    pap_html_attribute(html, "action", "/");
    add_input("hidden", "q", words, html);
    pap_html_close(html);
    add_input("hidden", "before", pap_arena_printf(arena, "%zu", before), html);
    pap_html_close(html);
    pap_html_element(html, "button", NULL, "Older studies");
    pap_html_close(html);
}

static void add_study(pap_arena *arena, const json_t *study, pap_html *html)
{
    const bool embargoed = pap_json_flag(study, "embargoed");
    const char *id = pap_json_text(study, "study"), *until = pap_json_text(study, "until");
    const char *title = embargoed ? "A plan under embargo" : pap_json_text(study, "title");
    pap_html_open(html, "li", NULL);
    pap_html_link(html, pap_arena_printf(arena, "/study/%s", id), title ? title : id);
    if (!embargoed && pap_json_text(study, "authors"))
        pap_html_element(html, "div", NULL, "%s", pap_json_text(study, "authors"));
    pap_html_open(html, "div", "muted");
    pap_html_element(html, "code", NULL, "%.8s", id);
    pap_html_text(html, " · %.10s · ", pap_json_text(study, "time"));
    pap_web_badges(pap_json_text(study, "stage"), embargoed, html);
    if (embargoed && until)
        pap_html_text(html, " until %s", until);
    pap_html_close(html);
    pap_html_close(html);
}

/* Ids are not among the words that are searched, so one is looked up apart. */
static bool add_named(pap_arena *arena, pap_client *client, const char *words, pap_html *html)
{
    pap_record record = {0};
    pap_error ignored;
    words += strspn(words, " ");
    const char *name = pap_arena_printf(arena, "%.*s", (int)strcspn(words, " "), words);
    const bool found = pap_client_study(client, name, &record, &ignored) == PAP_OK;
    if (found) {
        const pap_hex id = pap_digest_hex(&record.study.id);
        pap_html_open(html, "p", NULL);
        pap_html_text(html, "This is the id of a study: ");
        pap_html_open(html, "span", "digest");
        pap_html_link(html, pap_arena_printf(arena, "/study/%s", id.text), id.text);
        pap_html_close(html);
        pap_html_close(html);
    }
    pap_record_free(&record);
    return found;
}

pap_status pap_web_listing(const pap_page_request *request, pap_html *html, pap_error *err)
{
    const char *words = pap_json_text(request->query, "q");
    const char *start = pap_json_text(request->query, "before");
    uint64_t before = 0;
    if (start && !pap_note_take_number(&start, '\0', &before))
        return pap_fail(err, PAP_EINPUT, "The list has no such page");
    words = words ? words : "";
    json_t *studies;
    const pap_status status =
        pap_client_search(request->client, words, before, SHOWN + 1, &studies, err);
    if (status != PAP_OK)
        return status;
    pap_arena arena = {0};
    const size_t count = json_array_size(studies);
    pap_web_begin(request, "Registered pre-analysis plans", html);
    add_search(words, html);
    if (!add_named(&arena, request->client, words, html) && !count)
        pap_html_element(html, "p", NULL, "%s",
                         *words ? "No public title, author or keyword has all of those words."
                                : "There are no studies here.");
    pap_html_open(html, "ul", "listing");
    for (size_t i = 0; i < count && i < SHOWN; i++)
        add_study(&arena, json_array_get(studies, i), html);
    pap_html_close(html);
    if (count > SHOWN)
        add_older(&arena, words, pap_json_count(json_array_get(studies, SHOWN - 1), "index"), html);
    json_decref(studies);
    pap_arena_free(&arena);
    return PAP_OK;
}
