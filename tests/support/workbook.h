/* A small Excel file around given XML, for tests and fuzzers. Its ZIP archive is not compressed. */
#ifndef PAP_TEST_WORKBOOK_H
#define PAP_TEST_WORKBOOK_H

#include <stdint.h>
#include <string.h>

#include "base/buffer.h"

static inline void zip_numbers(pap_buffer *out, const char *sizes, const size_t *values)
{
    for (; *sizes; sizes++, values++)
        for (int i = 0; i < *sizes - '0'; i++)
            *pap_buffer_grow(out, 1) = (char)(*values >> 8 * i);
}

static inline void zip_add(pap_buffer *file, pap_buffer *index, const char *name, const char *text)
{
    uint32_t crc = UINT32_MAX;
    for (const char *at = text; *at; at++) {
        crc ^= (unsigned char)*at;
        for (int i = 0; i < 8; i++)
            crc = crc >> 1 ^ (crc & 1 ? 0xEDB88320U : 0);
    }
    const size_t entry[] = {20, 0, 0, ~crc, strlen(text), strlen(text), strlen(name), 0};
    zip_numbers(index, "42", (size_t[]){0x02014b50, 20});
    zip_numbers(index, "24444422", entry);
    zip_numbers(index, "2444", (size_t[]){0, 0, 0, file->size});
    pap_buffer_puts(index, name);
    zip_numbers(file, "4", (size_t[]){0x04034b50});
    zip_numbers(file, "24444422", entry);
    pap_buffer_printf(file, "%s%s", name, text);
}

/* Two sheets, One and Two, with these rows. Shared string 0 is "Ås". Style 1 shows three decimals,
 * 2 a percentage and 3 a date. */
static inline pap_buffer workbook_of(const char *first, const char *second)
{
    pap_buffer file = {0}, index = {0};
    zip_add(&file, &index, "xl/_rels/workbook.xml.rels",
            "<Relationships><Relationship Id='a' Type='/worksheet' Target='1.xml'/>"
            "<Relationship Id='b' Type='/worksheet' Target='/xl/2.xml'/>"
            "<Relationship Type='/sharedStrings' Target='strings.xml'/>"
            "<Relationship Type='/styles' Target='styles.xml'/></Relationships>");
    zip_add(&file, &index, "xl/workbook.xml",
            "<workbook><sheet name='One' r:id='a'/><sheet name='Two' r:id='b'/></workbook>");
    zip_add(&file, &index, "xl/strings.xml",
            "<sst><si><r><t>Å</t></r><r><t>s</t></r><rPh><t>oss</t></rPh></si></sst>");
    zip_add(&file, &index, "xl/styles.xml",
            "<styleSheet><numFmt numFmtId='164' formatCode='[Red]0.000\" days\"'/><cellXfs><xf/>"
            "<xf numFmtId='164'/><xf numFmtId='10'/><xf numFmtId='16'/></cellXfs></styleSheet>");
    for (int i = 0; i < 2; i++) {
        pap_buffer sheet = {0};
        pap_buffer_printf(&sheet, "<worksheet><sheetData>%s</sheetData></worksheet>",
                          i ? second : first);
        zip_add(&file, &index, i ? "xl/2.xml" : "xl/1.xml", sheet.data);
        pap_buffer_free(&sheet);
    }
    zip_numbers(&index, "4422442", (size_t[]){0x06054b50, 0, 6, 6, index.size, file.size, 0});
    pap_buffer_add(&file, index.data, index.size);
    pap_buffer_free(&index);
    return file;
}

#endif
