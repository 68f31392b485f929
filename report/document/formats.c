#include "report/document/formats.h"

#include <string.h>
#include <strings.h>

#include "base/file.h"

bool pap_path_ends_in(const char *path, const char *ending)
{
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, ending) == 0;
}

static bool ends_in_any(const char *path, const char *const *endings)
{
    while (*endings && !pap_path_ends_in(path, *endings))
        endings++;
    return *endings;
}

pap_status pap_document_check_path(const char *path, pap_error *err)
{
    static const char *const endings[] = {".html", ".htm", ".docx", ".tex", ".md", NULL};
    if (ends_in_any(path, endings))
        return PAP_OK;
    return pap_fail(err, PAP_EINPUT,
                    "%s: end the name in .html, .docx, .tex or .md. For a PDF, print one of those",
                    path);
}

pap_status pap_document_write(const pap_document *document, const char *path, pap_error *err)
{
    pap_buffer bytes = {0};
    pap_status status = pap_document_check_path(path, err);
    if (status != PAP_OK)
        return status;
    if (pap_path_ends_in(path, ".docx"))
        status = pap_document_word(document, &bytes, err);
    else if (pap_path_ends_in(path, ".tex"))
        pap_document_latex(document, &bytes);
    else if (pap_path_ends_in(path, ".md"))
        pap_document_markdown(document, &bytes);
    else
        pap_document_page(document, &bytes);
    if (status == PAP_OK)
        status = pap_file_write(path, bytes.data, bytes.size, PAP_FILE_PLAIN, err);
    pap_buffer_free(&bytes);
    return status;
}

pap_status pap_page_check_path(const char *path, pap_error *err)
{
    static const char *const others[] = {".pdf", ".doc",  ".docx", ".odt",  ".rtf", ".tex", ".md",
                                         ".csv", ".xlsx", ".json", ".yaml", ".png", ".svg", NULL};
    if (!ends_in_any(path, others))
        return PAP_OK;
    return pap_fail(err, PAP_EINPUT,
                    "%s would hold a web page, so end its name in .html. For a PDF, print the page "
                    "from a browser",
                    path);
}

pap_status pap_page_write(const pap_document *document, const char *path, pap_error *err)
{
    pap_buffer page = {0};
    if (pap_page_check_path(path, err) != PAP_OK)
        return PAP_EINPUT;
    pap_document_page(document, &page);
    return pap_file_write_buffer(path, &page, PAP_FILE_PLAIN, err);
}
