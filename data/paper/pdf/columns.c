/* Pages set in two columns, with tables that take one column or both. */
#include "data/paper/pdf/page.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "data/paper/openings.h"

typedef enum { UNDECIDED, ACROSS, IN_COLUMNS } setting;

typedef struct {
    double left, right; /* of the text */
    double gutter;
} measure;

static bool is_caption(const pap_phrase *phrase)
{
    return pap_table_label_length(pap_buffer_text(&phrase->text));
}

static bool crosses(const pap_phrase *phrase, double gutter)
{
    return phrase->box.left < gutter && phrase->box.right > gutter;
}

/* A line of running text that fills one column, or a caption that starts in the second. One that
 * is centred on the page starts left of its middle. */
static bool shows_columns(const pap_phrase *phrase, const measure *page)
{
    const double width = (phrase->box.right - phrase->box.left) / (page->right - page->left);
    return !crosses(phrase, page->gutter) &&
           ((phrase->words >= 6 && width > 0.4) ||
            (phrase->box.left > fmax(page->gutter, (page->left + page->right) / 2) &&
             is_caption(phrase)));
}

/* A wide table's label may fill the first column, but then has a number on its own baseline. */
static bool labels_numbers(const pap_phrase *phrases, size_t count, size_t label, double gutter)
{
    enum { NEIGHBOURS = 20 };
    const pap_phrase *own = &phrases[label], *next = NULL;
    for (size_t i = label > NEIGHBOURS ? label - NEIGHBOURS : 0;
         i < count && i <= label + NEIGHBOURS; i++)
        if (phrases[i].box.left > own->box.right &&
            fabs(phrases[i].box.bottom - own->box.bottom) < own->size / 4 &&
            (!next || phrases[i].box.left < next->box.left))
            next = &phrases[i];
    return own->box.right < gutter && next && next->numeric;
}

/* The last line of a wide caption or note may be as short as a column. */
static bool ends_wide_text(const pap_phrase *above, const pap_phrase *phrase, double gutter)
{
    return crosses(above, gutter) && phrase->box.left < gutter &&
           phrase->box.top - above->box.bottom < phrase->size / 3;
}

/* The place near the middle that most lines of text respect, and fewest phrases cross. */
static measure measure_page(const pap_phrase *phrases, size_t count)
{
    measure page = {INFINITY, -INFINITY, NAN}, best = page;
    for (size_t i = 0; i < count; i++) {
        page.left = fmin(page.left, phrases[i].box.left);
        page.right = fmax(page.right, phrases[i].box.right);
    }
    double most = 0;
    for (int step = -24; step <= 24; step++) {
        page.gutter = page.left + (page.right - page.left) * (0.5 + step / 200.0);
        size_t left = 0, right = 0, captions = 0, crossing = 0;
        for (const pap_phrase *phrase = phrases; phrase < phrases + count; phrase++) {
            const bool shows = shows_columns(phrase, &page),
                       second = phrase->box.left > page.gutter;
            left += shows && !second;
            right += shows && second;
            captions += shows && second && is_caption(phrase);
            crossing += crosses(phrase, page.gutter);
        }
        const double score =
            (double)(left + right) + 1 / (2 + (double)crossing + abs(step) / 100.0);
        if ((right >= 3 || captions || (left >= 8 && left > 2 * crossing)) && score > most) {
            most = score;
            best = page;
        }
    }
    return best;
}

/* The end of the band that starts at `first`: phrases down to a gap across the whole page, or to
 * the next that shows another setting. */
static size_t band_end(const pap_phrase *phrases, size_t first, size_t count, const measure *page,
                       setting *found)
{
    double bottom = phrases[first].box.bottom;
    size_t line = first; /* where the line of phrase i starts */
    *found = UNDECIDED;
    for (size_t i = first; i < count; i++) {
        const pap_phrase *phrase = &phrases[i];
        if (phrase->box.top > bottom + phrase->size)
            return i;
        if (phrase->box.top > phrases[line].box.bottom - phrase->size / 2)
            line = i;
        const bool in_column = shows_columns(phrase, page) &&
                               !labels_numbers(phrases, count, i, page->gutter) &&
                               !(i && ends_wide_text(phrase - 1, phrase, page->gutter));
        const setting own =
            crosses(phrase, page->gutter) ? ACROSS : (in_column ? IN_COLUMNS : UNDECIDED);
        if (own && *found && own != *found && line > first)
            return line;
        *found = *found ? *found : own;
        bottom = fmax(bottom, phrase->box.bottom);
    }
    return count;
}

/* Puts the first column's phrases before the second's, and gives where the second starts. */
static size_t part_columns(pap_phrase *phrases, size_t count, double gutter)
{
    pap_phrase *second = pap_alloc(count, sizeof *second);
    size_t left = 0, right = 0;
    for (size_t i = 0; i < count; i++)
        if (phrases[i].box.left + phrases[i].box.right < 2 * gutter)
            phrases[left++] = phrases[i];
        else
            second[right++] = phrases[i];
    memcpy(phrases + left, second, right * sizeof *second);
    free(second);
    return left;
}

/* A band of numbers alone goes on as the one above it, unless a caption starts it afresh. */
static setting setting_of(const pap_phrase *phrases, size_t first, setting found, setting above)
{
    return found ? found : (above && !is_caption(&phrases[first]) ? above : ACROSS);
}

size_t pap_page_stretches(pap_phrase *phrases, size_t count, size_t *starts)
{
    const measure page = measure_page(phrases, count);
    size_t stretches = 0;
    for (size_t first = 0, end; first < count; first = end) {
        setting found = ACROSS;
        end = isnan(page.gutter) ? count : band_end(phrases, first, count, &page, &found);
        const setting here = setting_of(phrases, first, found, UNDECIDED);
        while (end < count) {
            const size_t next = band_end(phrases, end, count, &page, &found);
            if (setting_of(phrases, end, found, here) != here)
                break;
            end = next;
        }
        starts[stretches++] = first;
        const size_t second = here == IN_COLUMNS
                                  ? first + part_columns(phrases + first, end - first, page.gutter)
                                  : end;
        if (second > first && second < end)
            starts[stretches++] = second;
    }
    starts[stretches] = count;
    return stretches;
}
