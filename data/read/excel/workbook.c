#include "data/read/excel/workbook.h"

#include <ctype.h>
#include <jansson.h>
#include <stdlib.h>
#include <strings.h>

enum { MOST_SHEETS = 1000 };

typedef struct {
    pap_xml xml;
    pap_workbook *book;
    const char *named; /* the sheet that is asked for, or NULL */
    json_t *targets;   /* from a worksheet's relationship id to its part */
    json_t *codes;     /* from a number format's id to its code */
    const char *strings, *styles;
    bool inside; /* in a phonetic guide, or in the list of cell styles */
} reading;

static const char *part_of(reading *job, const char *target)
{
    return pap_arena_printf(&job->book->arena, "%s%s", *target == '/' ? "" : "xl/",
                            target + (*target == '/'));
}

static void open_relationship(pap_xml *xml, const char *name, const char **attributes)
{
    reading *job = (reading *)xml;
    const char *type = strrchr(pap_xml_attribute(attributes, "Type"), '/');
    const char *target = pap_xml_attribute(attributes, "Target");
    if (strcmp(name, "Relationship") != 0 || !type)
        return;
    if (strcmp(type, "/worksheet") == 0)
        json_object_set_new(job->targets, pap_xml_attribute(attributes, "Id"), json_string(target));
    else if (strcmp(type, "/sharedStrings") == 0)
        job->strings = part_of(job, target);
    else if (strcmp(type, "/styles") == 0)
        job->styles = part_of(job, target);
}

static bool is_true(const char **attributes, const char *name)
{
    const char flag = *pap_xml_attribute(attributes, name);
    return flag == '1' || flag == 't';
}

static void open_listing(pap_xml *xml, const char *name, const char **attributes)
{
    reading *job = (reading *)xml;
    pap_workbook *book = job->book;
    /* Excel 2013 adds a second workbookPr, which the first release let undo the first. */
    if (strcmp(name, "workbookPr") == 0)
        book->from_1904 = is_true(attributes, "date1904") || (book->from_1904 && !book->old);
    if (strcmp(name, "calcPr") == 0)
        book->uncalculated = is_true(attributes, "fullCalcOnLoad");
    const char *title = pap_xml_attribute(attributes, "name");
    const char *state = pap_xml_attribute(attributes, "state");
    const char *target =
        json_string_value(json_object_get(job->targets, pap_xml_attribute(attributes, "id")));
    const bool named = job->named && strcasecmp(title, job->named) == 0;
    if (strcmp(name, "sheet") != 0 || !target ||
        (*state && strcmp(state, "visible") != 0 && !named))
        return;
    const size_t before = book->parts.count;
    pap_names_add(&book->arena, &book->parts, part_of(job, target));
    if (book->parts.count > before)
        book->titles.items[book->titles.count++] = pap_arena_printf(&book->arena, "%.200s", title);
    xml->done = book->parts.count > MOST_SHEETS;
}

void pap_string_element(pap_xml *xml, const char *name, bool opens, bool *phonetic)
{
    if (name[0] == 't' && !name[1])
        xml->keeping = opens && !*phonetic;
    else if (strcmp(name, "rPh") == 0)
        *phonetic = opens;
}

/* Only ASCII is ever escaped: control characters, and the underscore of what looks like an escape.
 */
void pap_workbook_unescape(const pap_workbook *book, pap_buffer *text)
{
    char *to = book->old || !text->size ? NULL : strstr(text->data, "_x00");
    if (!to)
        return;
    for (const char *at = to; *at;) {
        const bool escape = strncmp(at, "_x00", 4) == 0 && at[4] >= '0' && at[4] <= '7' &&
                            isxdigit((unsigned char)at[5]) && at[6] == '_';
        const char byte = (char)(escape ? strtol(at + 4, NULL, 16) : *at);
        *to++ = (char)(byte ? byte : ' ');
        at += escape ? 7 : 1;
    }
    pap_buffer_truncate(text, (size_t)(to - text->data));
}

static void open_string(pap_xml *xml, const char *name, const char **attributes)
{
    (void)attributes;
    pap_string_element(xml, name, true, &((reading *)xml)->inside);
}

static void close_string(pap_xml *xml, const char *name)
{
    reading *job = (reading *)xml;
    pap_buffer *strings = &job->book->strings;
    pap_string_element(xml, name, false, &job->inside);
    if (strcmp(name, "si") != 0)
        return;
    pap_workbook_unescape(job->book, &xml->text);
    pap_buffer_add(&job->book->offsets, &strings->size, sizeof strings->size);
    pap_buffer_add(strings, pap_buffer_text(&xml->text), xml->text.size + 1);
    pap_buffer_truncate(&xml->text, 0);
}

/* ECMA-376, part 1, 18.8.30: the built-in formats, as far as they differ here. */
static const char *built_in(long id)
{
    if ((id >= 18 && id <= 21) || id == 32 || id == 33 || (id >= 45 && id <= 47))
        return "h";
    if ((id >= 14 && id <= 22) || (id >= 27 && id <= 36) || (id >= 50 && id <= 58))
        return "d";
    if (id == 9 || id == 10)
        return id == 9 ? "0%" : "0.00%";
    return id == 2 || id == 4 || id == 39 || id == 40 ? "0.00" : "";
}

/* Reads the code's first section, past its literals and brackets. */
static pap_number_format format_of(const char *code)
{
    pap_number_format format = {0};
    bool scientific = false, clock = false, calendar = false;
    for (const char *at = code; *at && *at != ';'; at++) {
        const char *closing = *at == '"'   ? strchr(at + 1, '"')
                              : *at == '[' ? strchr(at, ']')
                                           : NULL;
        const int letter = tolower((unsigned char)*at);
        clock |= letter == 'h' || letter == 's' ||
                 (*at == '[' && at[1] && strchr("hHmM", at[1]) && at[2] && strchr("hHmM]", at[2]));
        calendar |= letter == 'd' || letter == 'y';
        if (closing)
            at = closing;
        else if (strchr("\\_*", *at))
            at += at[1] != '\0';
        else if (*at == '.')
            format.decimals = (int)strspn(at + 1, "0");
        else if (*at == '%')
            format.percent = true;
        else if (*at == 'E')
            scientific = true;
        else
            format.date |= strchr("dmyhs", letter) != NULL;
    }
    format.time = clock && !calendar;
    format.decimals = scientific || format.decimals > 30 ? 0 : format.decimals;
    return format;
}

static void open_style(pap_xml *xml, const char *name, const char **attributes)
{
    reading *job = (reading *)xml;
    const char *id = pap_xml_attribute(attributes, "numFmtId");
    if (strcmp(name, "cellXfs") == 0) {
        job->inside = true;
    } else if (strcmp(name, "numFmt") == 0) {
        json_object_set_new(job->codes, id,
                            json_sprintf("%.255s", pap_xml_attribute(attributes, "formatCode")));
    } else if (job->inside && strcmp(name, "xf") == 0) {
        const char *code = json_string_value(json_object_get(job->codes, id));
        const pap_number_format format = format_of(code ? code : built_in(strtol(id, NULL, 10)));
        pap_buffer_add(&job->book->formats, &format, sizeof format);
    }
}

static void close_style(pap_xml *xml, const char *name)
{
    if (strcmp(name, "cellXfs") == 0)
        ((reading *)xml)->inside = false;
}

static pap_status read_part(reading *job, const char *part, pap_xml handlers, pap_error *err)
{
    job->xml = handlers;
    job->inside = false;
    return part ? pap_xml_parse(&job->book->package, part, &job->xml, err) : PAP_OK;
}

pap_status pap_workbook_open(const pap_sheet *sheet, const pap_input *input, pap_workbook *out,
                             pap_error *err)
{
    const char *source = sheet->table->source;
    *out =
        (pap_workbook){.old = pap_sheet_is_old(sheet),
                       .package = pap_zip_of(input->bytes, input->size, source, "Excel workbook")};
    out->titles.items = PAP_NEW(&out->arena, const char *, MOST_SHEETS + 1);
    reading job = {
        .book = out, .named = sheet->part, .targets = json_object(), .codes = json_object()};
    pap_status status =
        read_part(&job, "xl/_rels/workbook.xml.rels", (pap_xml){.open = open_relationship}, err);
    if (status == PAP_OK)
        status = read_part(&job, "xl/workbook.xml", (pap_xml){.open = open_listing}, err);
    if (status == PAP_OK && (!out->parts.count || out->parts.count > MOST_SHEETS))
        status = pap_fail(err, PAP_EINPUT,
                          "%s must have from 1 to %d visible sheets. Save the table on its own",
                          source, MOST_SHEETS);
    if (status == PAP_OK)
        status = read_part(&job, job.strings, (pap_xml){.open = open_string, .close = close_string},
                           err);
    if (status == PAP_OK)
        status =
            read_part(&job, job.styles, (pap_xml){.open = open_style, .close = close_style}, err);
    json_decref(job.targets);
    json_decref(job.codes);
    return status;
}

void pap_workbook_free(pap_workbook *book)
{
    pap_buffer_free(&book->strings);
    pap_buffer_free(&book->offsets);
    pap_buffer_free(&book->formats);
    pap_arena_free(&book->arena);
}

const char *pap_workbook_string(const pap_workbook *book, size_t index)
{
    size_t offset;
    if (index >= book->offsets.size / sizeof offset)
        return NULL;
    memcpy(&offset, book->offsets.data + index * sizeof offset, sizeof offset);
    return book->strings.data + offset;
}

pap_number_format pap_workbook_format(const pap_workbook *book, size_t style)
{
    pap_number_format format = {0};
    if (style < book->formats.size / sizeof format)
        memcpy(&format, book->formats.data + style * sizeof format, sizeof format);
    return format;
}
