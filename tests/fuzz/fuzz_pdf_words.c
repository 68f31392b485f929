/* A page's words: each line has four bytes for a box, and then its text. */
#include <string.h>

#include "data/paper/pdf/page.h"
#include "data/read/spelling.h"
#include "tests/fuzz/paper.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    pap_paper paper = {0};
    pap_blocks blocks = {&paper, "paper.pdf"};
    pap_pdf_page page = {600, 800, PAP_NEW(&paper.arena, pap_word, size + 1), 0, size % 7 == 0};
    for (size_t at = 0; at + 4 < size;) {
        const uint8_t *line = data + at, *end = memchr(line + 4, '\n', size - at - 4);
        const size_t length = end ? (size_t)(end - line) : size - at;
        const char *text = pap_arena_printf(&paper.arena, "%.*s", (int)length - 4, line + 4);
        const double left = 5.0 * line[0], top = 12.0 * line[1];
        if (*text && pap_spelling_utf8(text))
            page.words[page.count++] =
                (pap_word){{left, top, left + 5.0 * (line[2] - '0'), top + line[3] - '0'}, text};
        at += length + 1;
    }
    pap_pdf_read_pages(&page, 1, &blocks);
    finish_paper(&blocks, PAP_OK);
    return 0;
}
