/* A Word file's zip, and the parts of it that are the same in every report. */
#include <string.h>

#include "data/zip/zip.h"
#include "report/document/formats.h"
#include "report/word/word.h"

// clang-format off
#define XML "<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\n"
#define OPEN_XML "http://schemas.openxmlformats.org/"
#define MAIN " xmlns:w=\"" OPEN_XML "wordprocessingml/2006/main\""
#define PART(name, type) \
    "<Override PartName=\"/word/" name ".xml\" ContentType=\"application/" \
    "vnd.openxmlformats-officedocument.wordprocessingml." type "+xml\"/>"
#define RELATIONS(list) \
    XML "<Relationships xmlns=\"" OPEN_XML "package/2006/relationships\">" list "</Relationships>"
#define RELATION(type, target) \
    "<Relationship Id=\"" type "\" Target=\"" target "\" Type=\"" OPEN_XML \
    "officeDocument/2006/relationships/" type "\"/>"
#define STYLE(id, name, paragraph, run) \
    "<w:style w:type=\"paragraph\" w:styleId=\"" id "\"><w:name w:val=\"" name "\"/>" \
    "<w:basedOn w:val=\"Normal\"/><w:qFormat/><w:pPr>" paragraph "</w:pPr><w:rPr>" run \
    "</w:rPr></w:style>"
#define SPACE(before, after) "<w:spacing w:before=\"" #before "\" w:after=\"" #after "\"/>"
#define SIZE(half_points) "<w:sz w:val=\"" #half_points "\"/>"
#define FONT(name) "<w:rFonts w:ascii=\"" name "\" w:hAnsi=\"" name "\" w:cs=\"" name "\"/>"
#define HANGING "<w:ind w:left=\"360\" w:hanging=\"360\"/>"

static const char *const parts[][2] = {
    /* Word drops this part when it saves the file, which is then the author's. */
    {PAP_OWN_FILE ".xml", XML "<" PAP_OWN_FILE "/>"},
    {"[Content_Types].xml",
     XML "<Types xmlns=\"" OPEN_XML "package/2006/content-types\"><Default Extension=\"rels\" "
     "ContentType=\"application/vnd.openxmlformats-package.relationships+xml\"/>"
     "<Default Extension=\"xml\" ContentType=\"application/xml\"/>"
     PART("document", "document.main") PART("styles", "styles") PART("numbering", "numbering")
     PART("settings", "settings") "</Types>"},
    {"_rels/.rels", RELATIONS(RELATION("officeDocument", "word/document.xml"))},
    {"word/_rels/document.xml.rels",
     RELATIONS(RELATION("styles", "styles.xml") RELATION("numbering", "numbering.xml")
               RELATION("settings", "settings.xml"))},
    {"word/settings.xml",
     XML "<w:settings" MAIN "><w:compat><w:compatSetting w:name=\"compatibilityMode\" "
     "w:uri=\"http://schemas.microsoft.com/office/word\" w:val=\"15\"/></w:compat></w:settings>"},
    {"word/numbering.xml",
     XML "<w:numbering" MAIN "><w:abstractNum w:abstractNumId=\"0\"><w:lvl w:ilvl=\"0\">"
     "<w:numFmt w:val=\"bullet\"/><w:lvlText w:val=\"•\"/><w:pPr>" HANGING "</w:pPr></w:lvl>"
     "</w:abstractNum><w:num w:numId=\"1\"><w:abstractNumId w:val=\"0\"/></w:num></w:numbering>"},
    {"word/styles.xml",
     XML "<w:styles" MAIN "><w:style w:type=\"paragraph\" w:default=\"1\" w:styleId=\"Normal\">"
     "<w:name w:val=\"Normal\"/><w:qFormat/><w:pPr>" SPACE(0, 120) "</w:pPr><w:rPr>"
     FONT("Times New Roman") SIZE(22) "</w:rPr></w:style>"
     STYLE("Title", "Title", SPACE(0, 200), SIZE(36))
     STYLE("Heading1", "heading 1", "<w:keepNext/>" SPACE(360, 120) "<w:outlineLvl w:val=\"0\"/>",
           "<w:b/>" SIZE(28))
     STYLE("Heading2", "heading 2", "<w:keepNext/>" SPACE(240, 80) "<w:outlineLvl w:val=\"1\"/>",
           "<w:b/>" SIZE(24))
     STYLE("Caption", "caption", "<w:keepNext/>" SPACE(240, 80), "<w:b/>")
     STYLE("Quote", "Quote", "<w:ind w:left=\"360\" w:right=\"360\"/>", "")
     STYLE("ListBullet", "List Bullet", "<w:numPr><w:numId w:val=\"1\"/></w:numPr>" SPACE(0, 60), "")
     STYLE("Fact", "Fact", SPACE(0, 40) HANGING, "")
     STYLE("TableText", "Table Text", SPACE(30, 30), SIZE(20))
     STYLE("TableNotes", "Table Notes", SPACE(80, 200), SIZE(18))
     STYLE("FigureText", "Figure Text", SPACE(0, 0), FONT("Arial") SIZE(16))
     "</w:styles>"}};

static const char before_body[] =
    XML "<w:document" MAIN " xmlns:a=\"" OPEN_XML "drawingml/2006/main\""
    " xmlns:wp=\"" OPEN_XML "drawingml/2006/wordprocessingDrawing\""
    " xmlns:wpg=\"http://schemas.microsoft.com/office/word/2010/wordprocessingGroup\""
    " xmlns:wps=\"http://schemas.microsoft.com/office/word/2010/wordprocessingShape\"><w:body>\n";
static const char after_body[] =
    "<w:sectPr><w:pgSz w:w=\"11906\" w:h=\"16838\"/><w:pgMar w:top=\"1440\" w:right=\"1440\" "
    "w:bottom=\"1440\" w:left=\"1440\" w:header=\"720\" w:footer=\"720\" w:gutter=\"0\"/>"
    "</w:sectPr></w:body></w:document>\n";
// clang-format on

pap_status pap_word_package(const pap_buffer *body, pap_buffer *out, pap_error *err)
{
    pap_zip_file files[PAP_COUNT(parts) + 1];
    for (size_t i = 0; i < PAP_COUNT(parts); i++)
        files[i] = (pap_zip_file){parts[i][0], parts[i][1], strlen(parts[i][1])};
    pap_buffer document = {0};
    pap_buffer_printf(&document, "%s%s%s", before_body, pap_buffer_text(body), after_body);
    files[PAP_COUNT(parts)] = (pap_zip_file){"word/document.xml", document.data, document.size};
    const pap_status status = pap_zip_write(files, PAP_COUNT(files), out, err);
    pap_buffer_free(&document);
    return status;
}
