#include "report/site/parts.h"

#include <string.h>

#include "report/html/page.h"

void pap_web_begin(const pap_page_request *request, const char *title, pap_html *html)
{
    pap_page_begin(html, title);
    pap_html_open(html, "nav", NULL);
    pap_html_link(html, "/", pap_client_key(request->client)->name);
    pap_html_close(html);
    pap_html_element(html, "h1", NULL, "%s", title);
}

void pap_web_badges(const char *stage, bool embargoed, pap_html *html)
{
    pap_html_element(html, "span", strcmp(stage, "withdrawn") == 0 ? "badge bad" : "badge", "%s",
                     stage);
    pap_html_text(html, " ");
    if (embargoed)
        pap_html_element(html, "span", "badge wary", "under embargo");
}
