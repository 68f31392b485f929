#include "report/site/web.h"

#include <string.h>

#include "registry/http/protocol.h"
#include "report/html/page.h"
#include "report/site/parts.h"

static void add_footer(const pap_page_request *request, pap_html *html)
{
    pap_html_open(html, "footer", NULL);
    pap_html_text(html, "These pages are the registry's word. Its ");
    pap_html_link(html, "/" PAP_PATH_CHECKPOINT, "signed checkpoint");
    pap_html_text(html, " lets anyone test that, with ");
    pap_html_element(html, "code", NULL, "pap audit");
    pap_html_text(html, ". Its key is ");
    pap_html_element(html, "span", "digest", "%s",
                     pap_verifier_key_text(pap_client_key(request->client)).text);
    pap_html_close(html);
}

pap_status pap_web_page(const pap_page_request *request, pap_buffer *page, pap_error *err)
{
    static const char study[] = "/study/";
    pap_html html = {0};
    pap_status status;
    if (strcmp(request->path, "/") == 0)
        status = pap_web_listing(request, &html, err);
    else if (strncmp(request->path, study, strlen(study)) == 0)
        status = pap_web_study(request, request->path + strlen(study), &html, err);
    else
        status = pap_fail(err, PAP_EINPUT, "There is no page at this address");
    if (status == PAP_EINPUT) {
        pap_web_begin(request, "Not found", &html);
        pap_html_element(&html, "p", NULL, "%s.", err->message);
        pap_html_open(&html, "p", NULL);
        pap_html_link(&html, "/", "Search the studies");
        pap_html_close(&html);
    }
    if (html.depth) {
        add_footer(request, &html);
        pap_page_end(&html);
        pap_buffer_add(page, html.out.data, html.out.size);
    }
    pap_buffer_free(&html.out);
    return status;
}
