#include "base/platform/windows/include/iconv.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/buffer.h"
#include "base/platform/windows/calls.h"

enum { UTF16_LITTLE = 1200, UTF16_BIG = 1201, ISO_8859 = 28590 };

struct pap_converter {
    UINT page;
    pap_buffer converted; /* of which `given` bytes have been handed over */
    size_t given;
};

/* 0 if there is none. Case and punctuation do not count. */
static UINT page_of(const char *encoding)
{
    static const struct {
        const char *name;
        UINT page;
    } named[] = {{"utf8", CP_UTF8},       {"utf16le", UTF16_LITTLE},
                 {"utf16", UTF16_LITTLE}, {"utf16be", UTF16_BIG},
                 {"ascii", 20127},        {"usascii", 20127},
                 {"latin1", 28591},       {"latin2", 28592},
                 {"latin9", 28605},       {"macintosh", 10000},
                 {"macroman", 10000},     {"gbk", 936},
                 {"gb2312", 936},         {"euccn", 936},
                 {"gb18030", 54936},      {"shiftjis", 932},
                 {"sjis", 932},           {"eucjp", 20932},
                 {"euckr", 949},          {"big5", 950},
                 {"koi8r", 20866},        {"koi8u", 21866},
                 {"tis620", 874},         {"iso885911", 874}};
    static const char *const numbered[] = {"windows", "cp", "ibm", "iso8859"};
    char name[32] = "";
    for (size_t length = 0; *encoding && length + 1 < sizeof name; encoding++)
        if (isalnum((unsigned char)*encoding))
            name[length++] = (char)tolower((unsigned char)*encoding);
    for (size_t i = 0; i < PAP_COUNT(named); i++)
        if (strcmp(name, named[i].name) == 0)
            return named[i].page;
    for (size_t i = 0; i < PAP_COUNT(numbered); i++)
        if (strncmp(name, numbered[i], strlen(numbered[i])) == 0) {
            const UINT page = (UINT)strtoul(name + strlen(numbered[i]), NULL, 10) +
                              (i + 1 == PAP_COUNT(numbered) ? ISO_8859 : 0);
            return page > CP_THREAD_ACP && IsValidCodePage(page) ? page : 0;
        }
    return 0;
}

iconv_t iconv_open(const char *to, const char *from)
{
    errno = EINVAL;
    if (page_of(to) != CP_UTF8 || !page_of(from))
        return (iconv_t)-1; // NOLINT(performance-no-int-to-ptr): as POSIX has it
    iconv_t converter = pap_alloc(1, sizeof *converter);
    converter->page = page_of(from);
    return converter;
}

/* Gives the number of units, or 0 if the bytes are not of the code page. */
static int widen(UINT page, const char *bytes, int size, wchar_t *out)
{
    if (page != UTF16_LITTLE && page != UTF16_BIG)
        return MultiByteToWideChar(page, MB_ERR_INVALID_CHARS, bytes, size, out, size);
    const unsigned char *pairs = (const unsigned char *)bytes;
    for (int i = 0; i + 1 < size; i += 2)
        out[i / 2] =
            (wchar_t)(pairs[i + (page == UTF16_BIG)] | pairs[i + (page != UTF16_BIG)] << 8);
    return size % 2 ? 0 : size / 2;
}

/* One line at a time, so that a failure stops near its cause. */
static size_t line_size(UINT page, const char *bytes, size_t size)
{
    const size_t unit = page == UTF16_LITTLE || page == UTF16_BIG ? 2 : 1;
    const char *ending = page == UTF16_BIG ? "\0\n" : "\n";
    for (size_t at = 0; at + unit <= size; at += unit)
        if (memcmp(bytes + at, ending, unit) == 0)
            return at + unit;
    return size;
}

static bool convert_line(iconv_t converter, char **in, size_t *in_left)
{
    const size_t size = line_size(converter->page, *in, *in_left);
    if (size > INT_MAX / 3)
        return false;
    wchar_t *wide = pap_resize(NULL, size, sizeof *wide);
    const int units = widen(converter->page, *in, (int)size, wide);
    pap_buffer_truncate(&converter->converted, 0);
    char *room = pap_buffer_grow(&converter->converted, 3 * size);
    const int bytes = units ? WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, wide, units, room,
                                                  (int)(3 * size), NULL, NULL)
                            : 0;
    pap_buffer_truncate(&converter->converted, (size_t)bytes);
    converter->given = 0;
    *in += bytes ? size : 0;
    *in_left -= bytes ? size : 0;
    free(wide);
    return bytes > 0;
}

size_t iconv(iconv_t converter, char **in, size_t *in_left, char **out, size_t *out_left)
{
    while (out) {
        const size_t waiting = converter->converted.size - converter->given;
        const size_t size = waiting < *out_left ? waiting : *out_left;
        memcpy(*out, pap_buffer_text(&converter->converted) + converter->given, size);
        converter->given += size;
        *out += size;
        *out_left -= size;
        if (size == waiting && (!in || !*in_left))
            break;
        if (size < waiting || !convert_line(converter, in, in_left)) {
            errno = size < waiting ? E2BIG : EILSEQ;
            return (size_t)-1;
        }
    }
    return 0;
}

int iconv_close(iconv_t converter)
{
    pap_buffer_free(&converter->converted);
    free(converter);
    return 0;
}
