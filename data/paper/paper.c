#include "data/paper/paper.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "data/paper/assemble.h"
#include "data/paper/formats.h"
#include "data/paper/openings.h"
#include "data/read/spelling.h"

static bool ends_in(const char *path, const char *extensions)
{
    const char *dot = strrchr(path, '.');
    return dot && pap_opens_with(dot + 1, extensions);
}

static pap_status read_markup(const pap_buffer *bytes, pap_blocks *blocks, pap_error *err)
{
    const char *path = blocks->source;
    const bool latex = ends_in(path, "tex ltx latex "), html = ends_in(path, "html htm xhtml ");
    if (!latex && !html && !ends_in(path, "md markdown txt "))
        return pap_fail_at(
            err, PAP_EINPUT, PAP_AT(.file = path),
            "%s is no paper that pap reads. Give a .pdf, .docx, .tex, .html or .md file", path);
    if (bytes->size > PAP_PAPER_MAX_TEXT_BYTES) {
        blocks->excess = "64 MB of text";
        return PAP_OK;
    }
    if (strlen(pap_buffer_text(bytes)) != bytes->size || !pap_spelling_utf8(pap_buffer_text(bytes)))
        return pap_fail_at(err, PAP_EINPUT, PAP_AT(.file = path),
                           "%s is not text in UTF-8. Save it in that encoding, or give its PDF",
                           path);
    const size_t mark = pap_mark_size(pap_buffer_text(bytes), bytes->size);
    const pap_buffer text = {bytes->size ? bytes->data + mark : NULL, bytes->size - mark, 0};
    if (latex)
        return pap_paper_read_latex(&text, blocks, err);
    return html ? pap_paper_read_html(&text, blocks, err)
                : pap_paper_read_markdown(&text, blocks, err);
}

static pap_status read_blocks(const pap_buffer *bytes, pap_pool *pool, pap_blocks *blocks,
                              pap_error *err)
{
    if (ends_in(blocks->source, "pdf ") || strncmp(pap_buffer_text(bytes), "%PDF-", 5) == 0)
        return pap_paper_read_pdf(bytes, pool, blocks, err);
    if (ends_in(blocks->source, "docx docm "))
        return pap_paper_read_word(bytes, blocks, err);
    return read_markup(bytes, blocks, err);
}

static pap_status read_file(const char *path, pap_pool *pool, pap_paper *paper, pap_error *err)
{
    pap_buffer bytes = {0};
    pap_blocks blocks = {.paper = paper, .source = path};
    pap_status status = pap_file_read(path, PAP_PAPER_MAX_BYTES, &bytes, err);
    if (status == PAP_OK)
        status = read_blocks(&bytes, pool, &blocks, err);
    if (status == PAP_OK && blocks.excess)
        status = pap_fail_at(err, PAP_EINPUT, PAP_AT(.file = path, .code = "limit"),
                             "%s is over the limit of %s. Give the paper without its largest "
                             "appendix, or in another format",
                             path, blocks.excess);
    if (status == PAP_OK)
        pap_paper_assemble(&blocks);
    pap_buffer_free(&blocks.cells);
    pap_buffer_free(&bytes);
    return status;
}

pap_status pap_paper_read(const pap_names *paths, pap_pool *pool, pap_paper **out, pap_error *err)
{
    if (paths->count > PAP_PAPER_MAX_FILES)
        return pap_fail(err, PAP_EINPUT, "a paper may have at most %d files", PAP_PAPER_MAX_FILES);
    pap_paper *paper = pap_alloc(1, sizeof *paper);
    pap_status status = PAP_OK;
    for (size_t i = 0; status == PAP_OK && i < paths->count; i++)
        status = read_file(paths->items[i], pool, paper, err);
    if (status == PAP_OK)
        *out = paper;
    else
        pap_paper_free(paper);
    return status;
}

void pap_paper_free(pap_paper *paper)
{
    if (paper)
        pap_arena_free(&paper->arena);
    free(paper);
}
