#include "report/site/listing.h"

#include <string.h>

#include "registry/store/store.h"
#include "report/site/parts.h"

enum { SHOWN = 50, LAST_PAGE = 1 << 24 };

static const struct {
    const char *key, *name, *meaning;
} filters[PAP_FILTERS] = {
    [PAP_FILTER_ALL] = {"all", "All", NULL},
    [PAP_FILTER_PUBLISHED] = {"published", "Result published",
                              "Their latest result is public, whatever it found."},
    [PAP_FILTER_UNREPORTED] = {"unreported", "Result not published",
                               "Their data were logged, and no result on those data is public. A "
                               "review of the literature would miss them."},
    [PAP_FILTER_SILENT] = {"silent", "No data for years",
                           "They have logged no data two years after they were registered, and "
                           "have not been withdrawn."},
    [PAP_FILTER_OVERDUE] = {"overdue", "Embargo overdue",
                            "Their plans are still hidden, after the day on which their authors "
                            "promised to publish them."},
    [PAP_FILTER_WITHDRAWN] = {"withdrawn", "Withdrawn", "Each study's page gives the reason."}};

typedef struct {
    const pap_page_request *request;
    const char *words;
    size_t page; /* from 1 */
    pap_browsing browsing;
    json_t *studies;
    pap_arena arena;
} listing;

static pap_status find(const pap_page_request *request, listing *list, pap_error *err)
{
    const char *words = pap_json_text(request->query, "q");
    const char *number = pap_json_text(request->query, "page");
    const char *show = pap_json_text(request->query, "show");
    uint64_t page = 1;
    pap_filter filter = PAP_FILTER_ALL;
    while (show && filter < PAP_FILTERS && strcmp(show, filters[filter].key) != 0)
        filter++;
    if (filter == PAP_FILTERS || (number && !pap_note_take_number(&number, '\0', &page)) || !page ||
        page > LAST_PAGE)
        return pap_fail(err, PAP_EINPUT, "The list has no such page");
    if (words && strlen(words) > PAP_MAX_SEARCH_BYTES)
        return pap_fail(err, PAP_EINPUT, "That search is too long. Give fewer words");
    *list = (listing){request, words ? words : "", (size_t)page,
                      .browsing = {filter, ((size_t)page - 1) * SHOWN, .now = pap_time_now()}};
    return pap_store_browse(pap_client_registry(request->client),
                            &(pap_search){list->words, .limit = SHOWN}, &list->browsing,
                            &list->studies, err);
}

static void release(listing *list)
{
    json_decref(list->studies);
    pap_arena_free(&list->arena);
}

/* `path`, with the list's words, and whatever else is not the default. */
static const char *address_of(listing *list, const char *path, pap_filter filter, size_t page)
{
    pap_buffer query = {0};
    if (*list->words)
        pap_buffer_item(&query, "&", "q=%s", pap_web_encoded(&list->arena, list->words));
    if (filter != PAP_FILTER_ALL)
        pap_buffer_item(&query, "&", "show=%s", filters[filter].key);
    if (page > 1)
        pap_buffer_item(&query, "&", "page=%zu", page);
    const char *address = pap_arena_printf(&list->arena, "%s%s%s", path, query.size ? "?" : "",
                                           pap_buffer_text(&query));
    pap_buffer_free(&query);
    return address;
}

static void add_key(const listing *list, pap_html *html)
{
    pap_html_open(html, "p", NULL);
    pap_html_attribute(html, "id", "key");
    pap_html_text(html, "Each plan here was signed and timed, and cannot be changed unseen. To "
                        "check a paper against its plan, give ");
    pap_html_element(html, "code", NULL, "pap verify --trust");
    pap_html_text(html, " this registry's key:");
    pap_html_close(html);
    pap_html_element(html, "pre", NULL, "%s",
                     pap_verifier_key_text(pap_client_key(list->request->client)).text);
}

static void add_search(const listing *list, pap_html *html)
{
    static const char hint[] = "Title, author, country, topic or number";
    pap_html_open(html, "form", NULL);
    pap_html_attribute(html, "action", "/");
    pap_html_attribute(html, "role", "search");
    pap_html_open(html, "input", NULL);
    pap_html_attribute(html, "type", "search");
    pap_html_attribute(html, "name", "q");
    pap_html_attribute(html, "value", "%s", list->words);
    pap_html_attribute(html, "dir", "auto");
    pap_html_attribute(html, "placeholder", "%s", hint);
    pap_html_attribute(html, "aria-label", "%s", hint);
    pap_html_close(html);
    pap_html_element(html, "button", NULL, "Search");
    pap_html_close(html);
}

static void add_filters(listing *list, pap_html *html)
{
    pap_html_open(html, "nav", "filters");
    pap_html_attribute(html, "aria-label", "Filters");
    for (pap_filter filter = 0; filter < PAP_FILTERS; filter++) {
        pap_html_open(html, "a", NULL);
        pap_html_attribute(html, "href", "%s", address_of(list, "/", filter, 1));
        if (filter == list->browsing.filter)
            pap_html_attribute(html, "aria-current", "page");
        pap_html_text(html, "%s (%zu)", filters[filter].name, list->browsing.counts[filter]);
        pap_html_close(html);
    }
    pap_html_close(html);
    if (filters[list->browsing.filter].meaning)
        pap_html_element(html, "p", "muted", "%s", filters[list->browsing.filter].meaning);
}

static void add_pager(listing *list, pap_html *html)
{
    const pap_browsing *browsing = &list->browsing;
    const size_t total = browsing->counts[browsing->filter], count = json_array_size(list->studies);
    const size_t pages = (total + SHOWN - 1) / SHOWN;
    pap_html_open(html, "nav", "pager");
    pap_html_attribute(html, "aria-label", "Pages");
    if (list->page > 1)
        pap_html_link(
            html,
            address_of(list, "/", browsing->filter, list->page > pages ? pages : list->page - 1),
            "Newer studies");
    if (count)
        pap_html_element(html, "span", NULL, "%zu to %zu of %zu", browsing->skipped + 1,
                         browsing->skipped + count, total);
    if (list->page < pages)
        pap_html_link(html, address_of(list, "/", browsing->filter, list->page + 1),
                      "Older studies");
    pap_html_link(html, address_of(list, PAP_FEED_PATH, browsing->filter, 1), "Follow as a feed");
    pap_html_close(html);
}

static const char *title_of(const json_t *study)
{
    return pap_web_title(pap_json_text(study, "title"), pap_json_flag(study, "embargoed"));
}

static const char *authors_of(const json_t *study)
{
    return pap_json_flag(study, "embargoed") ? NULL : pap_json_text(study, "authors");
}

static void add_study(pap_arena *arena, const json_t *study, pap_html *html)
{
    const char *id = pap_json_text(study, "study");
    const pap_study_summary summary = {pap_json_text(study, "time"), pap_json_text(study, "stage"),
                                       pap_json_flag(study, "embargoed"),
                                       pap_json_text(study, "until")};
    pap_html_open(html, "li", NULL);
    pap_html_link(html, pap_arena_printf(arena, "/study/%s", id), title_of(study));
    if (authors_of(study))
        pap_html_element(html, "div", "authors", "%s", authors_of(study));
    pap_html_open(html, "div", "muted");
    pap_html_element(html, "code", NULL, "%.8s", id);
    pap_html_text(html, " · %.10s ·", summary.time);
    pap_web_marks(&summary, html);
    pap_html_close(html);
    pap_html_close(html);
}

/* Ids are not among the words that are searched, so one is looked up apart. */
static bool add_named(listing *list, pap_html *html)
{
    pap_record record = {0};
    pap_error ignored;
    const char *words = list->words + strspn(list->words, " ");
    const char *name = pap_arena_printf(&list->arena, "%.*s", (int)strcspn(words, " "), words);
    const bool found = pap_client_study(list->request->client, name, &record, &ignored) == PAP_OK;
    if (found) {
        const pap_hex id = pap_digest_hex(&record.study.id);
        pap_html_open(html, "p", NULL);
        pap_html_text(html, "This is the id of a study: ");
        pap_html_open(html, "span", "digest");
        pap_html_link(html, pap_arena_printf(&list->arena, "/study/%s", id.text), id.text);
        pap_html_close(html);
        pap_html_close(html);
    }
    pap_record_free(&record);
    return found;
}

pap_status pap_web_listing(const pap_page_request *request, pap_page *page, pap_error *err)
{
    listing list;
    const pap_status status = find(request, &list, err);
    if (status != PAP_OK)
        return status;
    pap_html html = {0};
    pap_web_begin(request, "Registered pre-analysis plans", &html);
    add_key(&list, &html);
    add_search(&list, &html);
    add_filters(&list, &html);
    if (!add_named(&list, &html) && !json_array_size(list.studies))
        pap_html_element(&html, "p", NULL, "%s",
                         *list.words && !list.browsing.counts[PAP_FILTER_ALL]
                             ? "No public plan has all of those words."
                             : "There are no studies here.");
    pap_html_open(&html, "ul", "listing");
    for (size_t i = 0; i < json_array_size(list.studies); i++)
        add_study(&list.arena, json_array_get(list.studies, i), &html);
    pap_html_close(&html);
    add_pager(&list, &html);
    pap_web_end(&html, page);
    release(&list);
    return PAP_OK;
}

static void add_feed_link(const char *relation, const char *site, const char *path, pap_html *xml)
{
    pap_html_open(xml, "link", NULL);
    pap_html_attribute(xml, "rel", "%s", relation);
    pap_html_attribute(xml, "href", "%s%s", site, path);
    pap_html_close(xml);
}

static void add_feed_author(const char *name, pap_html *xml)
{
    pap_html_open(xml, "author", NULL);
    pap_html_element(xml, "name", NULL, "%s", name);
    pap_html_close(xml);
}

/* An entry's id does not depend on the address at which the feed was read. */
static void add_feed_entry(listing *list, const json_t *study, pap_html *xml)
{
    const char *id = pap_json_text(study, "study"), *time = pap_json_text(study, "time");
    pap_html_open(xml, "entry", NULL);
    pap_html_element(xml, "id", NULL, "urn:pap:study:%s", id);
    pap_html_element(xml, "title", NULL, "%s", title_of(study));
    pap_html_element(xml, "updated", NULL, "%s", time);
    if (authors_of(study))
        add_feed_author(authors_of(study), xml);
    add_feed_link("alternate", list->request->site, pap_arena_printf(&list->arena, "/study/%s", id),
                  xml);
    pap_html_element(xml, "summary", NULL, "Registered on %.10s. Its stage: %s.", time,
                     pap_json_text(study, "stage"));
    pap_html_close(xml);
}

pap_status pap_web_feed(const pap_page_request *request, pap_page *page, pap_error *err)
{
    listing list;
    const pap_status status = find(request, &list, err);
    if (status != PAP_OK)
        return status;
    const char *origin = pap_client_key(request->client)->name;
    const char *self = address_of(&list, PAP_FEED_PATH, list.browsing.filter, 1);
    const char *newest = pap_json_text(json_array_get(list.studies, 0), "time");
    pap_html xml = {0};
    pap_buffer_puts(&xml.out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    pap_html_open(&xml, "feed", NULL);
    pap_html_attribute(&xml, "xmlns", "http://www.w3.org/2005/Atom");
    pap_html_element(&xml, "id", NULL, "%s%s", request->site, self);
    pap_html_element(&xml, "title", NULL, "Pre-analysis plans registered at %s", origin);
    pap_html_element(&xml, "updated", NULL, "%s", newest ? newest : list.browsing.now.text);
    add_feed_author(origin, &xml);
    add_feed_link("self", request->site, self, &xml);
    add_feed_link("alternate", request->site, address_of(&list, "/", list.browsing.filter, 1),
                  &xml);
    for (size_t i = 0; i < json_array_size(list.studies); i++)
        add_feed_entry(&list, json_array_get(list.studies, i), &xml);
    pap_html_close(&xml);
    *page = (pap_page){xml.out, .type = "application/atom+xml; charset=utf-8"};
    release(&list);
    return PAP_OK;
}
