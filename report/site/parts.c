#include "report/site/parts.h"

#include <string.h>

#include "registry/http/protocol.h"
#include "registry/keys/text.h"
#include "report/html/page.h"
#include "report/site/app.h"

void pap_web_begin(const pap_page_request *request, const char *title, pap_html *html)
{
    pap_page_begin(html, title);
    pap_html_open(html, "header", NULL);
    pap_html_open(html, "nav", NULL);
    pap_html_link(html, "/", pap_client_key(request->client)->name);
    pap_html_link(html, PAP_APP_PATH "#plan", "Register a plan");
    pap_html_link(html, PAP_APP_PATH "#verify", "Verify a paper");
    pap_html_link(html, "/#key", "The registry's key");
    pap_html_close(html);
    pap_html_close(html);
    pap_html_open(html, "h1", NULL);
    pap_html_attribute(html, "dir", "auto");
    pap_html_text(html, "%s", title);
    pap_html_close(html);
}

void pap_web_end(pap_html *html, pap_page *page)
{
    pap_html_open(html, "footer", NULL);
    pap_html_text(html, "These pages are the registry's word. Its ");
    pap_html_link(html, "/" PAP_PATH_CHECKPOINT, "signed checkpoint");
    pap_html_text(html, " lets anyone test that, with ");
    pap_html_element(html, "code", NULL, "pap audit");
    pap_html_text(html, ".");
    pap_page_end(html);
    page->body = html->out;
}

/* Whether the text has only spaces, and characters that take no room. */
static bool is_blank(const char *text)
{
    static const char *const blanks[] = {
        " ",      "\t",     "\n",     "\r",     "\u00A0", "\u00AD", "\u2002", "\u2003", "\u2009",
        "\u200A", "\u200B", "\u200C", "\u200D", "\u202F", "\u2060", "\u3000", "\u3164", "\uFEFF"};
    for (size_t i = 0; i < PAP_COUNT(blanks);)
        i = pap_take_word(&text, blanks[i]) ? 0 : i + 1;
    return !*text;
}

const char *pap_web_title(const char *title, bool embargoed)
{
    if (embargoed)
        return "A plan under embargo";
    return !title ? "A plan that cannot be read" : is_blank(title) ? "A plan with no title" : title;
}

static void add_mark(const char *shade, const char *words, pap_html *html)
{
    pap_html_text(html, " ");
    pap_html_element(html, "span", shade, "%s", words);
}

void pap_web_marks(const pap_study_summary *summary, pap_html *html)
{
    const pap_time now = pap_time_now();
    const bool promised = summary->until && *summary->until;
    pap_arena arena = {0};
    add_mark(pap_filter_passes(PAP_FILTER_WITHDRAWN, summary, &now)   ? "badge bad"
             : pap_filter_passes(PAP_FILTER_PUBLISHED, summary, &now) ? "badge good"
                                                                      : "badge",
             summary->stage, html);
    if (pap_filter_passes(PAP_FILTER_UNREPORTED, summary, &now))
        add_mark("badge wary", "result not published", html);
    if (pap_filter_passes(PAP_FILTER_SILENT, summary, &now))
        add_mark("badge wary", pap_arena_printf(&arena, "no data after %d years", PAP_SILENT_YEARS),
                 html);
    if (pap_filter_passes(PAP_FILTER_OVERDUE, summary, &now))
        add_mark("badge bad", pap_arena_printf(&arena, "embargo overdue since %s", summary->until),
                 html);
    else if (summary->embargoed)
        add_mark("badge",
                 pap_arena_printf(&arena, "under embargo%s%s", promised ? " until " : "",
                                  promised ? summary->until : ""),
                 html);
    pap_arena_free(&arena);
}

const char *pap_web_encoded(pap_arena *arena, const char *text)
{
    pap_buffer encoded = {0};
    pap_url_encode(text, &encoded);
    const char *copy = pap_arena_printf(arena, "%s", pap_buffer_text(&encoded));
    pap_buffer_free(&encoded);
    return copy;
}
