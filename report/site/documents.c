#include "report/site/documents.h"

#include <string.h>

#include "report/site/parts.h"

typedef struct {
    const char *name;         /* without its folders */
    const pap_file_ref *file; /* NULL unless it is public */
} public_file;

static const pap_file_ref *pinned_file(const pap_version *version, const char *name)
{
    const pap_statement *statement = &version->entry->statement;
    const char *hash = pap_json_text(json_object_get(version->plan->json, "pinned"), name);
    for (size_t i = 0; hash && i < statement->file_count; i++)
        if (strcmp(hash, pap_digest_hex(&statement->files[i].hash).text) == 0)
            return &statement->files[i];
    return NULL;
}

static public_file file_of(const pap_public_study *study, const pap_version *version, size_t number)
{
    public_file found = {"plan.json", number ? NULL : pap_entry_plan(version->entry)};
    if (number && version->plan && number <= version->plan->file_count) {
        const char *name = version->plan->files[number - 1].name;
        found = (public_file){name, pinned_file(version, name)};
        for (const char *mark; (mark = strpbrk(found.name, "/\\"));)
            found.name = mark + 1;
    }
    if (found.file && !pap_study_is_public(&study->record.study, &found.file->hash))
        found.file = NULL;
    return found;
}

void pap_web_document_links(pap_public_study *study, const pap_version *version, pap_html *html)
{
    const char *separator = "";
    for (size_t i = 0; i <= (version->plan ? version->plan->file_count : 0); i++) {
        const public_file found = file_of(study, version, i);
        if (!found.file)
            continue;
        pap_html_text(html, "%s", separator);
        pap_html_link(html,
                      pap_arena_printf(&study->arena, "%s/files/%zu/%s",
                                       pap_version_path(study, version), i,
                                       pap_web_encoded(&study->arena, found.name)),
                      found.name);
        separator = ", ";
    }
    if (!*separator)
        pap_html_text(html, "None is public");
}

pap_status pap_web_document(pap_public_study *study, size_t number, pap_page *page, pap_error *err)
{
    const public_file found = file_of(study, study->version, number);
    pap_content content = {0};
    if (found.file && pap_client_file(study->request->client, &study->record, found.file, &content,
                                      err) != PAP_OK)
        return PAP_ESYSTEM;
    if (!content.data)
        return pap_fail(err, PAP_EINPUT, "The study has no such public file");
    pap_buffer_add(&page->body, content.data, content.size);
    pap_buffer_puts(&page->filename, found.name);
    page->type = "application/octet-stream";
    return PAP_OK;
}
