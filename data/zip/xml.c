#include "data/zip/xml.h"

#include <expat.h>
#include <string.h>

typedef struct {
    pap_xml *xml;
    XML_Parser parser;
    bool failed;
} parsing;

static const char *local_name(const char *name)
{
    for (const char *at = name; *at; at++)
        if (*at == ':')
            return at + 1;
    return name;
}

const char *pap_xml_attribute(const char **attributes, const char *name)
{
    for (; *attributes; attributes += 2)
        if (strcmp(local_name(*attributes), name) == 0)
            return attributes[1];
    return "";
}

static void on_open(void *context, const char *name, const char **attributes)
{
    pap_xml *xml = context;
    if (!xml->done)
        xml->open(xml, local_name(name), attributes);
}

static void on_close(void *context, const char *name)
{
    pap_xml *xml = context;
    if (!xml->done && xml->close)
        xml->close(xml, local_name(name));
}

static void on_text(void *context, const char *text, int size)
{
    pap_xml *xml = context;
    if (xml->keeping && xml->text.size <= PAP_XML_MAX_TEXT)
        pap_buffer_add(&xml->text, text, (size_t)size);
}

static bool parse_block(void *context, const char *block, size_t size)
{
    parsing *job = context;
    job->failed = XML_Parse(job->parser, block, (int)size, !size) != XML_STATUS_OK;
    return !job->failed && !job->xml->done;
}

pap_status pap_xml_parse(pap_zip *zip, const char *part, pap_xml *xml, pap_error *err)
{
    parsing job = {.xml = xml, .parser = XML_ParserCreate(NULL)};
    if (!job.parser)
        pap_memory_exhausted();
    XML_SetUserData(job.parser, xml);
    XML_SetElementHandler(job.parser, on_open, on_close);
    XML_SetCharacterDataHandler(job.parser, on_text);
    pap_status status = pap_zip_stream(zip, part, parse_block, &job, err);
    if (status == PAP_OK && job.failed)
        status = pap_zip_damaged(zip, XML_ErrorString(XML_GetErrorCode(job.parser)), err);
    pap_buffer_free(&xml->text);
    XML_ParserFree(job.parser);
    return status;
}
