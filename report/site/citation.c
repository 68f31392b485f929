#include "report/site/citation.h"

#include <string.h>

#include "report/latex/latex.h"

/* BibTeX counts braces even after a backslash, and starts an entry at any @. */
static void add_tex(const char *text, pap_buffer *out)
{
    for (; *text; text++)
        if (*text == '{' || *text == '}')
            pap_buffer_puts(out, *text == '{' ? "\\textbraceleft{}" : "\\textbraceright{}");
        else if (*text == '\n')
            pap_buffer_puts(out, " ");
        else if (*text == '@')
            pap_buffer_puts(out, "\\char64{}");
        else
            pap_latex_text((const char[]){*text, 0}, out);
}

static const char *address_of(pap_public_study *study)
{
    return pap_arena_printf(&study->arena, "%s%s", study->request->site,
                            pap_version_path(study, study->version));
}

static const char *origin_of(const pap_public_study *study)
{
    return pap_client_key(study->request->client)->name;
}

static void add_bibtex(pap_public_study *study, pap_html *html)
{
    const json_t *authors = pap_public_study_about(study, "authors");
    const pap_version *version = study->version;
    pap_buffer entry = {0};
    pap_buffer_printf(&entry, "@misc{pap%.8sv%zu,\n", study->id.text, version->number);
    for (size_t i = 0, count = json_array_size(authors); i < count; i++) {
        pap_buffer_puts(&entry, i ? " and " : "  author = {");
        add_tex(json_string_value(json_array_get(authors, i)), &entry);
        pap_buffer_puts(&entry, i + 1 < count ? "" : "},\n");
    }
    pap_buffer_puts(&entry, "  title = {{");
    add_tex(pap_public_study_title(study), &entry);
    pap_buffer_printf(&entry, "}},\n  year = {%.4s},\n  howpublished = {Pre-analysis plan, ",
                      version->entry->time.text);
    add_tex(origin_of(study), &entry);
    pap_buffer_printf(&entry, "},\n  note = {Study %s, version %zu of %.10s},\n  url = {%s}\n}",
                      study->id.text, version->number, version->entry->time.text,
                      address_of(study));
    pap_html_element(html, "pre", NULL, "%s", entry.data);
    pap_buffer_free(&entry);
}

void pap_web_citation(pap_public_study *study, pap_html *html)
{
    const json_t *authors = pap_public_study_about(study, "authors");
    const pap_version *version = study->version;
    const char *title = pap_public_study_title(study), *time = version->entry->time.text;
    pap_html_open(html, "p", "citation");
    pap_html_attribute(html, "dir", "ltr");
    for (size_t i = 0, count = json_array_size(authors); i < count; i++) {
        pap_html_text(html, "%s", !i ? "" : i + 1 < count ? ", " : " and ");
        pap_html_element(html, "bdi", NULL, "%s", json_string_value(json_array_get(authors, i)));
    }
    if (json_array_size(authors))
        pap_html_text(html, " (%.4s). ", time);
    pap_html_element(html, "cite", NULL, "%s", title);
    pap_html_text(html, "%s Pre-analysis plan, version %zu, logged at %s on %.10s",
                  strchr(".?!", title[strlen(title) - 1]) ? "" : ".", version->number,
                  origin_of(study), time);
    if (version->number > 1)
        pap_html_text(html, "; first registered on %.10s",
                      study->history->versions->entry->time.text);
    pap_html_text(html, ". ");
    pap_html_open(html, "span", "digest");
    pap_html_link(html, address_of(study), address_of(study));
    pap_html_close(html);
    pap_html_close(html);
    add_bibtex(study, html);
}

/* An object {key: text} for each text under this key of `about`. */
static json_t *each_as(const pap_public_study *study, const char *about, const char *key)
{
    json_t *list = json_array(), *text;
    size_t i;
    json_array_foreach (pap_public_study_about(study, about), i, text)
        json_array_append_new(list, json_pack("{sO}", key, text));
    return list;
}

static void add_date(const pap_entry *entry, const char *type, json_t *dates)
{
    if (entry)
        json_array_append_new(dates,
                              json_pack("{ss ss}", "date", entry->time.text, "dateType", type));
}

void pap_web_datacite(pap_public_study *study, pap_page *page)
{
    const pap_version *version = study->version;
    json_t *creators = each_as(study, "authors", "name"), *dates = json_array();
    json_t *abstract = pap_public_study_about(study, "abstract");
    if (!json_array_size(creators)) /* DataCite's code for a value that is unavailable */
        json_array_append_new(creators, json_pack("{ss}", "name", "(:unav)"));
    add_date(study->history->versions->entry, "Issued", dates);
    add_date(version->number > 1 ? version->entry : NULL, "Updated", dates);
    add_date(study->record.study.withdrawal, "Withdrawn", dates);
    json_t *attributes = json_pack(
        "{so s[{ss}] s{ss} ss# s{ss ss} ss ss so so so so s[o*] s[{ss ss}] ss}", "creators",
        creators, "titles", "title", pap_public_study_title(study), "publisher", "name",
        origin_of(study), "publicationYear", version->entry->time.text, 4, "types",
        "resourceTypeGeneral", "StudyRegistration", "resourceType", "Pre-analysis plan", "url",
        address_of(study), "version", pap_arena_printf(&study->arena, "%zu", version->number),
        "dates", dates, "subjects", each_as(study, "keywords", "subject"), "geoLocations",
        each_as(study, "country", "geoLocationPlace"), "fundingReferences",
        each_as(study, "funding", "funderName"), "descriptions",
        abstract ? json_pack("{sO ss}", "description", abstract, "descriptionType", "Abstract")
                 : NULL,
        "alternateIdentifiers", "alternateIdentifier", study->id.text, "alternateIdentifierType",
        "pap study", "schemaVersion", "http://datacite.org/schema/kernel-4");
    json_t *record = json_pack("{s{ss so}}", "data", "type", "dois", "attributes", attributes);
    pap_json_write(record, PAP_JSON_COMPACT, &page->body);
    pap_buffer_puts(&page->body, "\n");
    page->type = "application/json";
    json_decref(record);
}
