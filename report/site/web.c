#include "report/site/web.h"

#include <string.h>

#include "registry/keys/text.h"
#include "report/site/app.h"
#include "report/site/citation.h"
#include "report/site/documents.h"
#include "report/site/listing.h"
#include "report/site/parts.h"
#include "report/site/study.h"

static pap_status no_page(pap_error *err)
{
    return pap_fail(err, PAP_EINPUT, "There is no page at this address");
}

/* `rest` is ID/[version/N/][datacite.json/ or files/N/NAME/]. */
static pap_status answer_study(const pap_page_request *request, const char *rest, pap_page *page,
                               pap_error *err)
{
    pap_public_study study = {.request = request};
    const size_t length = strcspn(rest, "/");
    const char *name = pap_arena_printf(&study.arena, "%.*s", (int)length, rest);
    uint64_t version = 0, file = 0;
    rest += length + (rest[length] != '\0');
    bool known = !pap_take_word(&rest, "version/") || (pap_note_take_number(&rest, '/', &version) &&
                                                       version && version <= PAP_MAX_VERSIONS);
    const bool datacite = strcmp(rest, "datacite.json/") == 0;
    const bool download = pap_take_word(&rest, "files/");
    known &= download ? pap_note_take_number(&rest, '/', &file) && file <= PAP_MAX_STATEMENT_FILES
                      : datacite || !*rest;
    pap_status status =
        known ? pap_public_study_read(name, (size_t)version, &study, err) : no_page(err);
    if (status == PAP_OK && download)
        status = pap_web_document(&study, (size_t)file, page, err);
    else if (status == PAP_OK && datacite)
        pap_web_datacite(&study, page);
    else if (status == PAP_OK)
        pap_web_study(&study, page);
    pap_public_study_free(&study);
    return status;
}

/* Any cause but a wrong address names the server's files, so only the registrar hears it. */
static void write_failure(const pap_page_request *request, pap_status status, const pap_error *err,
                          pap_page *page)
{
    pap_html html = {0};
    pap_web_begin(request, status == PAP_EINPUT ? "Not found" : "The registry is out of order",
                  &html);
    pap_html_element(&html, "p", NULL, "%s.",
                     status == PAP_EINPUT
                         ? err->message
                         : "It cannot use its storage just now. Try again later; if this goes on, "
                           "tell its registrar");
    pap_html_open(&html, "p", NULL);
    pap_html_link(&html, "/", "Search the studies");
    pap_html_close(&html);
    pap_web_end(&html, page);
}

pap_status pap_web_page(const pap_page_request *request, pap_page *page, pap_error *err)
{
    /* A path means the same with a slash at its end, so each is given one. */
    pap_buffer path = {0};
    pap_buffer_puts(&path, request->path);
    if (!path.size || path.data[path.size - 1] != '/')
        pap_buffer_puts(&path, "/");
    const char *rest = path.data;
    const pap_status status =
        strcmp(rest, "/") == 0                 ? pap_web_listing(request, page, err)
        : strcmp(rest, PAP_FEED_PATH "/") == 0 ? pap_web_feed(request, page, err)
        : strcmp(rest, PAP_APP_PATH "/") == 0  ? pap_web_app(request, pap_web_app_built(), page)
        : pap_take_word(&rest, "/study/")      ? answer_study(request, rest, page, err)
                                               : no_page(err);
    if (status != PAP_OK)
        write_failure(request, status, err, page);
    pap_buffer_free(&path);
    return status;
}
