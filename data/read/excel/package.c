#include "data/read/excel/package.h"

#include <archive.h>
#include <archive_entry.h>
#include <expat.h>
#include <strings.h>

#include "base/platform/library.h"

// clang-format off
#define FUNCTIONS(X) \
    X(archive_entry_pathname) X(archive_entry_size) X(archive_error_string) X(archive_read_data) \
    X(archive_read_free) X(archive_read_new) X(archive_read_next_header) \
    X(archive_read_open_memory) X(archive_read_support_format_zip_seekable)
// clang-format on
static struct {
    FUNCTIONS(PAP_LIBRARY_MEMBER)
} lib;
static pap_library library = {.file = "libarchive.so.13",
                              .package = "libarchive13",
                              .names = (const char *const[]){FUNCTIONS(PAP_LIBRARY_NAME) NULL},
                              .functions = &lib};

#define MOST_UNPACKED ((size_t)4 << 30)
enum { MOST_RATIO = 200, ALWAYS_UNPACKED = 64 << 20, BLOCK_BYTES = 1 << 16 };

pap_package pap_package_of(const pap_input *input, const char *source)
{
    const size_t allowance = ALWAYS_UNPACKED + MOST_RATIO * input->size;
    return (pap_package){input, source, allowance < MOST_UNPACKED ? allowance : MOST_UNPACKED};
}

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
    if (xml->keeping && xml->text.size <= PAP_TABLE_MAX_TEXT)
        pap_buffer_add(&xml->text, text, (size_t)size);
}

pap_status pap_package_damaged(const pap_package *package, const char *why, pap_error *err)
{
    return pap_fail(err, PAP_EINPUT,
                    "%s is damaged, or is no Excel workbook (%s). Unpack it if it is an archive, "
                    "or save it again as .xlsx or CSV",
                    package->source, why ? why : "it cannot be unpacked");
}

static pap_status refuse_size(const pap_package *package, pap_error *err)
{
    return pap_fail(err, PAP_EINPUT,
                    "%s unpacks past the limit of 4 GiB, or of %d times its size. Save it as CSV",
                    package->source, MOST_RATIO);
}

static pap_status parse_entry(pap_package *package, struct archive *zip, XML_Parser parser,
                              const pap_xml *xml, pap_error *err)
{
    for (la_ssize_t size = 1; size && !xml->done;) {
        void *block = XML_GetBuffer(parser, BLOCK_BYTES);
        if (!block)
            return refuse_size(package, err);
        size = lib.archive_read_data(zip, block, BLOCK_BYTES);
        if (size < 0)
            return pap_package_damaged(package, lib.archive_error_string(zip), err);
        if ((size_t)size > package->allowance)
            return refuse_size(package, err);
        package->allowance -= (size_t)size;
        if (XML_ParseBuffer(parser, (int)size, !size) != XML_STATUS_OK)
            return pap_package_damaged(package, XML_ErrorString(XML_GetErrorCode(parser)), err);
    }
    return PAP_OK;
}

static pap_status find_entry(const pap_package *package, struct archive *zip, const char *part,
                             pap_error *err)
{
    struct archive_entry *entry;
    int status = lib.archive_read_open_memory(zip, package->input->bytes, package->input->size);
    while (status >= ARCHIVE_WARN &&
           (status = lib.archive_read_next_header(zip, &entry)) != ARCHIVE_EOF) {
        const char *name = status >= ARCHIVE_WARN ? lib.archive_entry_pathname(entry) : NULL;
        if (name && strcasecmp(name, part) == 0)
            return (size_t)lib.archive_entry_size(entry) > package->allowance
                       ? refuse_size(package, err)
                       : PAP_OK;
    }
    return pap_package_damaged(
        package, status == ARCHIVE_EOF ? "a part is absent" : "its index cannot be read", err);
}

pap_status pap_package_parse(pap_package *package, const char *part, pap_xml *xml, pap_error *err)
{
    pap_status status = pap_library_load(&library, err);
    if (status != PAP_OK)
        return status;
    struct archive *zip = lib.archive_read_new();
    XML_Parser parser = XML_ParserCreate(NULL);
    if (!zip || !parser)
        pap_memory_exhausted();
    lib.archive_read_support_format_zip_seekable(zip);
    XML_SetUserData(parser, xml);
    XML_SetElementHandler(parser, on_open, on_close);
    XML_SetCharacterDataHandler(parser, on_text);
    status = find_entry(package, zip, part, err);
    if (status == PAP_OK)
        status = parse_entry(package, zip, parser, xml, err);
    pap_buffer_free(&xml->text);
    XML_ParserFree(parser);
    lib.archive_read_free(zip);
    return status;
}
