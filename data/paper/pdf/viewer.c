/* A PDF's words and pictures, from a page's viewer. The browser has this in place of poppler.c. */
#include "data/paper/formats.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/json.h"
#include "base/platform/viewer.h"
#include "data/paper/pdf/page.h"

static double points(const json_t *object, const char *key)
{
    const double value = json_number_value(json_object_get(object, key));
    return fabs(value) < 1e9 ? value : 0;
}

static pap_pdf_page page_of(pap_arena *arena, const json_t *given)
{
    const json_t *words = json_object_get(given, "words");
    pap_pdf_page page = {.width = points(given, "width"),
                         .height = points(given, "height"),
                         .words = PAP_NEW(arena, pap_word, json_array_size(words) + 1),
                         .picture_share = points(given, "pictureShare")};
    for (size_t i = 0; i < json_array_size(words); i++) {
        const json_t *word = json_array_get(words, i);
        const char *text = pap_json_text(word, "text");
        if (text && *text)
            page.words[page.count++] = (pap_word){{points(word, "left"), points(word, "top"),
                                                   points(word, "right"), points(word, "bottom")},
                                                  text};
    }
    return page;
}

pap_status pap_paper_read_pdf(const pap_buffer *bytes, pap_pool *pool, pap_blocks *blocks,
                              pap_error *err)
{
    (void)pool;
    char *listing = pap_viewer_pages(pap_buffer_text(bytes), bytes->size);
    json_t *given = listing ? json_loads(listing, 0, NULL) : NULL;
    free(listing);
    if (!json_is_array(given)) {
        json_decref(given);
        return pap_fail_at(
            err, PAP_EINPUT, PAP_AT(.file = blocks->source),
            "%s is damaged, needs a password, or is no PDF. Give a copy that opens in a PDF viewer",
            blocks->source);
    }
    pap_arena arena = {0};
    const size_t count = json_array_size(given);
    pap_pdf_page *pages = PAP_NEW(&arena, pap_pdf_page, count);
    for (size_t i = 0; i < count; i++)
        pages[i] = page_of(&arena, json_array_get(given, i));
    pap_pdf_read_pages(pages, count, blocks);
    pap_arena_free(&arena);
    json_decref(given);
    return PAP_OK;
}
