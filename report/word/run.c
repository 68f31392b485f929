#include <string.h>

#include "report/word/word.h"

void pap_word_markup(pap_html *xml, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    pap_buffer_vprintf(&xml->out, format, args);
    va_end(args);
}

void pap_word_run(pap_html *xml, const char *properties, const char *text)
{
    if (!text || !*text)
        return;
    pap_word_markup(xml, "<w:r><w:rPr>%s</w:rPr>", properties);
    for (size_t length; *text; text += length + (text[length] != '\0')) {
        length = strcspn(text, "\n");
        pap_word_markup(xml, "<w:t xml:space=\"preserve\">");
        pap_html_text(xml, "%.*s", (int)length, text);
        pap_word_markup(xml, "</w:t>%s", text[length] ? "<w:br/>" : "");
    }
    pap_word_markup(xml, "</w:r>");
}
