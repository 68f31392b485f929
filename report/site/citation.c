#include <string.h>

#include "report/latex/latex.h"
#include "report/site/parts.h"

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

void pap_web_citation(const pap_history *history, const pap_plan *plan, const char *origin,
                      pap_html *html)
{
    const json_t *authors =
        plan ? json_object_get(json_object_get(plan->json, "about"), "authors") : NULL;
    const char *title = plan ? plan->title : "Unpublished plan";
    const char *registered = history->versions->entry->time.text;
    const pap_hex id = pap_digest_hex(&history->study->id);
    pap_buffer names = {0}, entry = {0};
    pap_buffer_printf(&entry, "@misc{pap%.8s,\n", id.text);
    for (size_t i = 0, count = json_array_size(authors); i < count; i++) {
        const char *name = json_string_value(json_array_get(authors, i));
        pap_buffer_item(&names, i + 1 < count ? ", " : " and ", "%s", name);
        pap_buffer_puts(&entry, i ? " and " : "  author = {");
        add_tex(name, &entry);
        pap_buffer_puts(&entry, i + 1 < count ? "" : "},\n");
    }
    pap_buffer_puts(&entry, "  title = {{");
    add_tex(title, &entry);
    pap_buffer_printf(&entry, "}},\n  year = {%.4s},\n  howpublished = {Pre-analysis plan, ",
                      registered);
    add_tex(origin, &entry);
    pap_buffer_printf(&entry, "},\n  note = {Study %s, version %zu}\n}", id.text,
                      history->version_count);

    pap_html_open(html, "p", NULL);
    if (names.size)
        pap_html_text(html, "%s (%.4s). ", names.data, registered);
    pap_html_element(html, "cite", NULL, "%s", title);
    pap_html_text(html, "%s Pre-analysis plan, version %zu, registered at %s on %.10s. Study ",
                  strchr(".?!", title[strlen(title) - 1]) ? "" : ".", history->version_count,
                  origin, registered);
    pap_html_element(html, "span", "digest", "%s", id.text);
    pap_html_text(html, ".");
    pap_html_close(html);
    pap_html_element(html, "pre", NULL, "%s", entry.data);
    pap_buffer_free(&names);
    pap_buffer_free(&entry);
}
