/* What a PDF says of its words, put right: the page's way up, and fonts that misreport. */
#include "data/paper/pdf/page.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "base/sort.h"

enum { LONG_WORD = 5 };

static double height(pap_box box)
{
    return box.bottom - box.top;
}

static double width(pap_box box)
{
    return box.right - box.left;
}

/* Long words are wider than high, unless they run up or down the page. */
static bool turn_upright(pap_pdf_page *page)
{
    long sideways = 0, upward = 0;
    for (const pap_word *word = page->words; word < page->words + page->count; word++) {
        const bool tall = height(word->box) > width(word->box);
        if (strlen(word->text) >= LONG_WORD)
            sideways += tall ? 1 : -1;
        if (tall && word > page->words && fabs(word->box.left - word[-1].box.left) < 1)
            upward += word->box.top < word[-1].box.top ? 1 : -1;
    }
    for (size_t i = 0; sideways > 0 && i < page->count; i++) {
        const pap_box box = page->words[i].box;
        page->words[i].box =
            upward >= 0
                ? (pap_box){page->height - box.bottom, box.left, page->height - box.top, box.right}
                : (pap_box){box.top, page->width - box.right, box.bottom, page->width - box.left};
    }
    return sideways > 0;
}

/* Such as a stamp in the margin. */
static void drop_crosswise(pap_pdf_page *page)
{
    size_t kept = 0;
    for (const pap_word *word = page->words; word < page->words + page->count; word++) {
        const bool crosswise = strlen(word->text) >= LONG_WORD &&
                               isalnum((unsigned char)*word->text) &&
                               height(word->box) > 1.5 * width(word->box);
        if (!crosswise && height(word->box) > 0)
            page->words[kept++] = *word;
    }
    page->count = kept;
}

static int by_height(const void *a, const void *b)
{
    const double first = height(*(const pap_box *)a), second = height(*(const pap_box *)b);
    return (first > second) - (first < second);
}

/* TeX's bitmap fonts state no size, and get boxes that overlap the next line's. The width of their
 * letters gives the size, and the baseline keeps its place in the box. */
static void shrink_tall_fonts(pap_pdf_page *page)
{
    const double usual_shape = 2.1, tallest_shape = 3.4, below_baseline = 0.27;
    pap_word *words = page->words;
    pap_sort(words, page->count, sizeof *words, by_height);
    for (size_t first = 0, end; first < page->count; first = end) {
        const double stated = height(words[first].box);
        double across = 0, letters = 0;
        for (end = first; end < page->count && height(words[end].box) < stated + 0.01; end++)
            if (isalnum((unsigned char)*words[end].text)) {
                across += width(words[end].box);
                letters += (double)strlen(words[end].text);
            }
        if (letters < LONG_WORD || !(across > 0) || stated < tallest_shape * across / letters)
            continue;
        const double size = usual_shape * across / letters;
        for (size_t i = first; i < end; i++) {
            words[i].box.bottom += 0.22 * size - below_baseline * stated;
            words[i].box.top = words[i].box.bottom - size;
        }
    }
}

/* A font with no map to Unicode gives control codes. Those of TeX's T1 encoding are known. Any
 * other that leads a number is most often a minus, which must not be lost. */
static const char *spelt_out(pap_arena *arena, const char *text)
{
    static const char *const t1[' '] = {
        [0x10] = "“",  [0x11] = "”",  [0x15] = "–",   [0x16] = "—",  [0x1b] = "ff",
        [0x1c] = "fi", [0x1d] = "fl", [0x1e] = "ffi", [0x1f] = "ffl"};
    const unsigned char *at = (const unsigned char *)text;
    while (*at >= ' ')
        at++;
    if (!*at)
        return text;
    pap_buffer out = {0};
    for (at = (const unsigned char *)text; *at; at++) {
        const bool leads = (at == (const unsigned char *)text || strchr("([=", at[-1])) &&
                           (isdigit(at[1]) || at[1] == '.');
        if (*at >= ' ')
            pap_buffer_add(&out, at, 1);
        else
            pap_buffer_puts(&out, t1[*at] ? t1[*at] : leads ? "−" : "□");
    }
    return pap_arena_adopt(arena, out.data);
}

bool pap_page_mend_words(pap_arena *arena, pap_pdf_page *page)
{
    for (size_t i = 0; i < page->count; i++)
        page->words[i].text = spelt_out(arena, page->words[i].text);
    const bool turned = turn_upright(page);
    drop_crosswise(page);
    shrink_tall_fonts(page);
    return turned;
}
