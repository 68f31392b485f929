/* Word's .docx, as it prints with all tracked changes accepted. */
#include "data/paper/formats.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "data/paper/openings.h"
#include "data/zip/xml.h"

typedef struct {
    pap_xml xml;
    pap_blocks *blocks;
    pap_buffer text;
    pap_block_kind kind;
    size_t depth;
    size_t skipped;      /* the depth of the element that is not printed, or 0 */
    size_t tables;       /* that are open; an inner one is text of the outer one's cell */
    long span;           /* of the cell */
    bool raised, hidden; /* the run */
    bool in_exponent;    /* of a formula */
    bool in_row_properties, row_deleted;
} reader;

static bool is(const char *name, const char *other)
{
    return strcmp(name, other) == 0;
}

static void put(reader *job, const char *text)
{
    if (job->hidden || job->row_deleted)
        return;
    if (job->raised || job->in_exponent)
        pap_text_raise(&job->text, text);
    else
        pap_buffer_puts(&job->text, text);
}

/* The characters of the Symbol font that results are written with. */
static const char *symbol(const char *code)
{
    static const struct {
        long code;
        const char *text;
    } symbols[] = {{0x2A, "*"}, {0x2D, "−"}, {0x3C, "<"}, {0x3D, "="}, {0x3E, ">"},
                   {0x62, "β"}, {0x63, "χ"}, {0x68, "η"}, {0xA3, "≤"}, {0xB1, "±"},
                   {0xB3, "≥"}, {0xB4, "×"}, {0xD7, "·"}};
    for (size_t i = 0; i < PAP_COUNT(symbols); i++)
        if (symbols[i].code == (strtol(code, NULL, 16) & 0xFF))
            return symbols[i].text;
    return " ";
}

static pap_block_kind kind_of_style(const char *style)
{
    if (strncasecmp(style, "heading", strlen("heading")) == 0)
        return PAP_BLOCK_HEADING;
    if (strcasecmp(style, "TableCaption") == 0)
        return PAP_BLOCK_CAPTION;
    return strcasecmp(style, "abstract") == 0 ? PAP_BLOCK_ABSTRACT : PAP_BLOCK_TEXT;
}

static void read_property(reader *job, const char *name, const char *value)
{
    if (is(name, "pStyle"))
        job->kind = kind_of_style(value);
    else if (is(name, "vertAlign"))
        job->raised = is(value, "superscript");
    else if (is(name, "vanish"))
        job->hidden = !pap_opens_with(value, "0 false off ");
    else if (is(name, "gridSpan") && job->tables == 1)
        job->span = strtol(value, NULL, 10);
    else if (is(name, "gridBefore") && job->tables == 1 && strtol(value, NULL, 10) > 0)
        pap_blocks_cell(job->blocks, &job->text, strtol(value, NULL, 10));
}

static void on_open(pap_xml *xml, const char *name, const char **attributes)
{
    reader *job = (reader *)xml;
    if (++job->depth > PAP_PAPER_MAX_NESTING)
        job->blocks->excess = "500 levels of nesting";
    xml->done = job->blocks->excess;
    if (job->skipped)
        return;
    /* A Fallback repeats a drawing for older programs, and a …Change holds former properties. */
    if (pap_opens_with(name, "del moveFrom Fallback rPrChange pPrChange tcPrChange trPrChange ")) {
        job->skipped = job->depth;
        job->row_deleted = job->row_deleted || job->in_row_properties;
    } else if (is(name, "t")) {
        xml->keeping = true;
    } else if (is(name, "r")) {
        job->raised = job->hidden = false;
    } else if (is(name, "tab") || is(name, "br") || is(name, "cr")) {
        put(job, " ");
    } else if (is(name, "noBreakHyphen")) {
        put(job, "-");
    } else if (is(name, "sym")) {
        put(job, symbol(pap_xml_attribute(attributes, "char")));
    } else if (is(name, "tbl") && !job->tables++) {
        pap_blocks_text(job->blocks, job->kind, &job->text);
    } else {
        job->in_exponent = job->in_exponent || is(name, "sup");
        job->in_row_properties = job->in_row_properties || is(name, "trPr");
        read_property(job, name, pap_xml_attribute(attributes, "val"));
    }
}

static void close_part_of_table(reader *job, const char *name)
{
    if (is(name, "tbl") && !--job->tables) {
        pap_blocks_end_table(job->blocks);
    } else if (is(name, "tc") && job->tables == 1) {
        pap_blocks_cell(job->blocks, &job->text, job->span);
        job->span = 1;
    } else if (is(name, "tr")) {
        job->row_deleted = false;
        if (job->tables == 1)
            pap_blocks_end_row(job->blocks);
    }
}

static void on_close(pap_xml *xml, const char *name)
{
    reader *job = (reader *)xml;
    const bool skipped = job->skipped;
    if (job->skipped == job->depth--)
        job->skipped = 0;
    if (skipped)
        return;
    if (is(name, "t")) {
        put(job, pap_buffer_text(&xml->text));
        pap_buffer_truncate(&xml->text, 0);
        xml->keeping = false;
    } else if (is(name, "p")) {
        if (job->tables)
            pap_buffer_puts(&job->text, " ");
        else
            pap_blocks_text(job->blocks, job->kind, &job->text);
        job->kind = PAP_BLOCK_TEXT;
    } else if (job->tables) {
        close_part_of_table(job, name);
    }
    job->in_exponent = job->in_exponent && !is(name, "sup");
    job->in_row_properties = job->in_row_properties && !is(name, "trPr");
}

pap_status pap_paper_read_word(const pap_buffer *bytes, pap_blocks *blocks, pap_error *err)
{
    static const char *const parts[] = {"word/document.xml", "word/footnotes.xml",
                                        "word/endnotes.xml"};
    pap_zip zip = pap_zip_of(pap_buffer_text(bytes), bytes->size, blocks->source, "Word document");
    pap_arena arena = {0};
    pap_names held = {0};
    /* Word's markup is some forty times its text. */
    zip.allowance = 8 * (uint64_t)PAP_PAPER_MAX_TEXT_BYTES;
    pap_status status = pap_zip_list(&zip, &arena, &held, err);
    for (size_t i = 0; status == PAP_OK && i < PAP_COUNT(parts); i++) {
        reader job = {.xml = {.open = on_open, .close = on_close}, .blocks = blocks};
        if (i == 0 || pap_names_has(&held, parts[i]))
            status = pap_xml_parse(&zip, parts[i], &job.xml, err);
        pap_buffer_free(&job.text);
    }
    pap_arena_free(&arena);
    return status;
}
