/* A Word file around a document's body, for tests and fuzzers. */
#ifndef PAP_TEST_WORD_H
#define PAP_TEST_WORD_H

#include "tests/support/workbook.h"

static inline pap_buffer word_file_of(const char *body)
{
    pap_buffer file = {0}, index = {0}, document = {0};
    pap_buffer_printf(&document, "<document><body>%s</body></document>", body);
    zip_add(&file, &index, "word/document.xml", document.data);
    zip_numbers(&index, "4422442", (size_t[]){0x06054b50, 0, 1, 1, index.size, file.size, 0});
    pap_buffer_add(&file, index.data, index.size);
    pap_buffer_free(&index);
    pap_buffer_free(&document);
    return file;
}

#endif
