#include "report/site/app.h"

#include "report/site/parts.h"

const char *pap_web_app_built(void)
{
    static const char file[] =
#include "app.inc"
        ;
    return file;
}

pap_status pap_web_app(const pap_page_request *request, const char *file, pap_page *page)
{
    if (*file) {
        pap_buffer_puts(&page->body, file);
        page->scripted = true;
        return PAP_OK;
    }
    pap_html html = {0};
    pap_web_begin(request, "This registry has no forms", &html);
    pap_html_element(&html, "p", NULL,
                     "Its pap was built without the pages that register a plan and verify a paper "
                     "in the browser. Its registrar can add them: run `make web` in pap's source, "
                     "and start that build of the server.");
    pap_html_element(&html, "p", NULL, "Until then, use pap on the command line:");
    pap_html_element(&html, "pre", NULL, "pap commit plan.yaml --registry %s", request->site);
    pap_web_end(&html, page);
    return PAP_OK;
}
