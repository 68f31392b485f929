/* From words to phrases, and from phrases to lines. Distances are in heights of the type. */
#include "data/paper/pdf/page.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/sort.h"

static double height(pap_box box)
{
    return box.bottom - box.top;
}

static int compare(double a, double b)
{
    return (a > b) - (a < b);
}

/* For anything that starts with its box. Only things in the very same place tie. */
static int by_left(const void *a, const void *b)
{
    const pap_box *first = a, *second = b;
    const int order = compare(first->left, second->left);
    return order ? order : compare(first->top, second->top);
}

static int by_middle(const void *a, const void *b)
{
    const pap_box *first = a, *second = b;
    const int order = compare(first->top + first->bottom, second->top + second->bottom);
    return order ? order : compare(first->left, second->left);
}

/* A number, or what goes with one: no run of three letters, and none but "to" without a digit. */
static bool is_numeric(const char *text)
{
    size_t letters = 0;
    for (const char *at = text; *at; at++)
        letters += isalpha((unsigned char)*at) != 0;
    return !letters || strcmp(text, "to") == 0 ||
           (letters < 3 && !isalpha((unsigned char)*text) && strpbrk(text, "0123456789"));
}

/* Not the "1)" that ends a label on its second line. */
static bool holds_number(const char *text)
{
    return strpbrk(text, "0123456789") && strcmp(text + strspn(text, "0123456789"), ")") != 0;
}

static bool has_open_bracket(const pap_phrase *phrase)
{
    for (size_t i = phrase->text.size; i-- > 0;)
        if (strchr("([)]", phrase->text.data[i]))
            return strchr("([", phrase->text.data[i]);
    return false;
}

static bool share_a_line(pap_box a, pap_box b)
{
    return fmin(a.bottom, b.bottom) - fmax(a.top, b.top) > 0.4 * fmin(height(a), height(b));
}

/* Justified text has wider spaces than those that part a tight table's numbers. */
static bool goes_on(const pap_phrase *phrase, bool ended_in_number, const pap_word *word)
{
    const double gap = (word->box.left - phrase->box.right) / phrase->size;
    if (gap > 1.3 || gap < -0.5 || !share_a_line(phrase->box, word->box))
        return false;
    if (phrase->numeric && has_open_bracket(phrase))
        return true;
    /* Stars may fill the space between two cells. */
    const char *text = pap_buffer_text(&phrase->text);
    if (phrase->numeric && strpbrk(text, "0123456789") && text[phrase->text.size - 1] == '*' &&
        is_numeric(word->text) && strpbrk(word->text, "0123456789") && !strchr("([", *word->text))
        return false;
    const int numbers = ended_in_number + is_numeric(word->text);
    return gap < (numbers == 2 ? 0.45 : (numbers ? 0.6 : 0.8));
}

static void add_word(pap_phrase *phrase, const pap_word *word)
{
    const bool apart = phrase->words && word->box.left - phrase->box.right > 0.12 * phrase->size;
    const bool raised = phrase->words && height(word->box) < 0.85 * phrase->size &&
                        word->box.bottom < phrase->box.bottom - 0.2 * phrase->size;
    pap_buffer_puts(&phrase->text, apart && !raised ? " " : "");
    if (raised)
        pap_text_raise(&phrase->text, word->text);
    else
        pap_buffer_puts(&phrase->text, word->text);
    phrase->numeric = (!phrase->words || phrase->numeric) && (raised || is_numeric(word->text));
    /* The first word of full size sets the line, so that tall symbols pull in no other line. */
    if (!phrase->words ||
        (!isalnum((unsigned char)phrase->text.data[0]) && phrase->words == 1 && !raised)) {
        phrase->box = (pap_box){phrase->words ? phrase->box.left : word->box.left, word->box.top, 0,
                                word->box.bottom};
        phrase->size = height(word->box);
    }
    phrase->box.right = word->box.right;
    phrase->words++;
}

static long whole_number(const pap_phrase *phrase)
{
    const char *text = pap_buffer_text(&phrase->text);
    return phrase->text.size < 6 && !text[strspn(text, "0123456789")] ? strtol(text, NULL, 10) : -1;
}

/* On a page that was turned, its number stands beside all the rest. */
static bool stands_aside(const pap_phrase *phrases, size_t count, const pap_phrase *number)
{
    bool left = true, right = true;
    for (const pap_phrase *other = phrases; other < phrases + count && (left || right); other++) {
        left = left && (other == number || number->box.right + number->size < other->box.left);
        right = right && (other == number || number->box.left - number->size > other->box.right);
    }
    return left || right;
}

/* `phrases` are from the top down. */
static size_t drop_numbering(pap_phrase *phrases, size_t count, bool turned)
{
    enum { LEAST_LINES = 8 };
    double margin = INFINITY;
    for (size_t i = 0; i < count; i++)
        margin = whole_number(&phrases[i]) < 0 ? fmin(margin, phrases[i].box.left) : margin;
    long previous = -2, in_turn = 0;
    for (size_t i = 0; i < count; i++)
        if (phrases[i].box.right < margin) {
            in_turn += whole_number(&phrases[i]) == previous + 1;
            previous = whole_number(&phrases[i]);
        }
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        const pap_phrase *inner =
            count < 2 ? NULL : (i == 0 ? &phrases[1] : (i + 1 == count ? &phrases[i - 1] : NULL));
        const bool page_number = whole_number(&phrases[i]) >= 0 &&
                                 ((inner && !share_a_line(inner->box, phrases[i].box)) ||
                                  (turned && stands_aside(phrases, count, &phrases[i])));
        if (page_number || (in_turn >= LEAST_LINES && phrases[i].box.right < margin))
            pap_buffer_free(&phrases[i].text);
        else
            phrases[kept++] = phrases[i];
    }
    return kept;
}

pap_phrase *pap_page_phrases(pap_arena *arena, pap_pdf_page *page, size_t *count)
{
    const bool turned = pap_page_mend_words(arena, page);
    pap_sort(page->words, page->count, sizeof *page->words, by_left);
    pap_phrase *phrases = PAP_NEW(arena, pap_phrase, page->count);
    bool *ends_in_number = PAP_NEW(arena, bool, page->count);
    size_t *open = PAP_NEW(arena, size_t, page->count); /* the phrases that may yet go on */
    size_t made = 0, open_count = 0;
    for (const pap_word *word = page->words; word < page->words + page->count; word++) {
        size_t best = made, still_open = 0;
        for (size_t i = 0; i < open_count; i++) {
            const pap_phrase *phrase = &phrases[open[i]];
            if (word->box.left - phrase->box.right < 2 * phrase->size)
                open[still_open++] = open[i];
            if (goes_on(phrase, ends_in_number[open[i]], word) &&
                (best == made || fabs(phrase->box.bottom - word->box.bottom) <
                                     fabs(phrases[best].box.bottom - word->box.bottom)))
                best = open[i];
        }
        open_count = still_open;
        if (best == made)
            open[open_count++] = made++;
        add_word(&phrases[best], word);
        ends_in_number[best] = is_numeric(word->text);
    }
    for (size_t i = 0; i < made; i++)
        phrases[i].numeric = phrases[i].numeric && holds_number(pap_buffer_text(&phrases[i].text));
    pap_sort(phrases, made, sizeof *phrases, by_middle);
    *count = drop_numbering(phrases, made, turned);
    return phrases;
}

static void finish_line(pap_arena *arena, pap_line *line)
{
    pap_sort(line->phrases, line->count, sizeof *line->phrases, by_left);
    pap_buffer text = {0};
    size_t most_words = 0;
    for (const pap_phrase *phrase = line->phrases; phrase < line->phrases + line->count; phrase++) {
        pap_buffer_item(&text, " ", "%s", pap_buffer_text(&phrase->text));
        line->box = pap_box_union(line->box, phrase->box);
        line->words += phrase->words;
        line->size = phrase->words > most_words ? phrase->size : line->size;
        most_words = phrase->words > most_words ? phrase->words : most_words;
    }
    line->text = pap_arena_printf(arena, "%s", pap_buffer_text(&text));
    pap_buffer_free(&text);
}

pap_line *pap_phrases_lines(pap_arena *arena, pap_phrase *phrases, size_t count, size_t *lines)
{
    pap_sort(phrases, count, sizeof *phrases, by_middle);
    pap_line *all = PAP_NEW(arena, pap_line, count);
    size_t made = 0;
    for (size_t i = 0; i < count; i++) {
        /* Each is held against the one before, since the lines of a scan slope. */
        if (!made || !share_a_line(phrases[i - 1].box, phrases[i].box) ||
            phrases[i].box.top > all[made - 1].box.bottom)
            all[made++] = (pap_line){.box = phrases[i].box, .phrases = &phrases[i]};
        all[made - 1].count++;
    }
    for (size_t i = 0; i < made; i++)
        finish_line(arena, &all[i]);
    *lines = made;
    return all;
}
