/* The first byte names the format: LaTeX, HTML, Markdown, or the body of a Word file. */
#include "data/paper/formats.h"
#include "data/read/spelling.h"
#include "tests/fuzz/paper.h"
#include "tests/support/word.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    pap_buffer text = {0};
    if (size < 2)
        return 0;
    pap_buffer_add(&text, data + 1, size - 1);
    if (strlen(text.data) == text.size && pap_spelling_utf8(text.data)) {
        pap_paper paper = {0};
        pap_blocks blocks = {&paper, "/no/such/folder/paper"};
        pap_buffer word = word_file_of(text.data);
        pap_error err;
        finish_paper(&blocks, *data == 'L'   ? pap_paper_read_latex(&text, &blocks, &err)
                              : *data == 'H' ? pap_paper_read_html(&text, &blocks, &err)
                              : *data == 'W' ? pap_paper_read_word(&word, &blocks, &err)
                                             : pap_paper_read_markdown(&text, &blocks, &err));
        pap_buffer_free(&word);
    }
    pap_buffer_free(&text);
    return 0;
}
