/* Finds the tables, captions and paragraphs among a page's lines. */
#include "data/paper/pdf/page.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/sort.h"
#include "data/paper/openings.h"

/* The lines of one column, or of a stretch across the page. */
typedef struct {
    const pap_line *lines;
    size_t count;
    double width;
    double pitch; /* the usual distance from one line of text to the next, in heights of its type */
} stretch;

typedef struct {
    pap_blocks *blocks;
    pap_block *unfinished; /* a paragraph that a column's end, or a table, broke off */
} reader;

static double step_to(const stretch *all, size_t i)
{
    return (all->lines[i].box.bottom - all->lines[i - 1].box.bottom) / all->lines[i].size;
}

static bool is_running_text(const stretch *all, size_t i)
{
    const pap_line *line = &all->lines[i];
    double inked = 0;
    for (size_t j = 0; j < line->count; j++)
        inked += line->phrases[j].box.right - line->phrases[j].box.left;
    return line->words >= 7 && line->words >= 3 * line->count &&
           inked > 0.9 * (line->box.right - line->box.left) && inked > 0.7 * all->width;
}

static int by_value(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double usual_pitch(const stretch *all)
{
    double *steps = pap_alloc(all->count, sizeof *steps);
    size_t count = 0;
    for (size_t i = 1; i < all->count; i++)
        if (is_running_text(all, i - 1) && !pap_line_is_tabular(&all->lines[i]))
            steps[count++] = step_to(all, i);
    pap_sort(steps, count, sizeof *steps, by_value);
    const double pitch = count > 2 ? steps[count / 3] : 1.4;
    free(steps);
    return fmin(pitch, 2.8);
}

static bool follows_closely(const stretch *all, size_t i)
{
    const double ratio = all->lines[i].size / all->lines[i - 1].size;
    return step_to(all, i) < 1.25 * all->pitch && ratio > 0.88 && ratio < 1.14;
}

static bool ends_a_sentence(const char *text)
{
    return *text && strchr(".?!:", text[strlen(text) - 1]);
}

/* Not a line of running text that happens to start with "Table 2." */
static bool starts_caption(const stretch *all, size_t i)
{
    const char *text = all->lines[i].text;
    return (pap_table_label_length(text) || pap_is_figure_caption(text)) &&
           !(i && is_running_text(all, i - 1) && follows_closely(all, i) &&
             !ends_a_sentence(all->lines[i - 1].text));
}

static bool may_be_in_table(const stretch *all, size_t i)
{
    return !starts_caption(all, i) && !is_running_text(all, i);
}

static bool is_row(const stretch *all, size_t i)
{
    return pap_line_is_tabular(&all->lines[i]) && may_be_in_table(all, i);
}

/* Panels' titles and further headings may come between rows of numbers. */
static size_t table_end(const stretch *all, size_t first)
{
    enum { MOST_BETWEEN = 7, WIDEST_STEP = 6 };
    size_t end = first + 1;
    for (size_t i = end; i < all->count && i - end <= MOST_BETWEEN && step_to(all, i) < WIDEST_STEP;
         i++) {
        const pap_line *line = &all->lines[i];
        const bool note = pap_is_table_note(line->text) && !(is_row(all, i) && *line->text == '+');
        if (!pap_opens_with(line->text, "panel ") && (!may_be_in_table(all, i) || note))
            break;
        if (is_row(all, i) || (i == end && line->count > 2))
            end = i + 1;
    }
    return end;
}

/* Headings reach up to the caption, whose own further lines are single phrases set close to it. */
static size_t table_start(const stretch *all, size_t floor, size_t first)
{
    enum { MOST_HEADINGS = 10, WIDEST_STEP = 4 };
    size_t start = first;
    while (
        start > floor && first - start < MOST_HEADINGS && step_to(all, start) < WIDEST_STEP &&
        (may_be_in_table(all, start - 1) || pap_opens_with(all->lines[start - 1].text, "panel ")))
        start--;
    const bool captioned = start > 0 && starts_caption(all, start - 1);
    while (start < first && all->lines[start].count == 1 &&
           !pap_opens_with(all->lines[start].text, "panel ") &&
           (!captioned || step_to(all, start) < 1.5 ||
            !all->lines[start - 1].text[pap_table_label_length(all->lines[start - 1].text)]))
        start++;
    return start;
}

/* A hyphen at a line's end breaks a word, unless a capital or digit follows. */
static void join_line(pap_buffer *text, const char *line)
{
    const bool broken = text->size > 1 && text->data[text->size - 1] == '-' &&
                        isalpha((unsigned char)text->data[text->size - 2]) &&
                        islower((unsigned char)*line);
    if (broken)
        pap_buffer_truncate(text, text->size - 1);
    pap_buffer_item(text, broken ? "" : " ", "%s", line);
}

/* A table's notes are set close under it, in type no larger. */
static bool is_below_table(const pap_blocks *blocks, const stretch *all, size_t i)
{
    return i && blocks->last &&
           (blocks->last->kind == PAP_BLOCK_TABLE || blocks->last->kind == PAP_BLOCK_NOTE) &&
           step_to(all, i) < 2 && all->lines[i].size < 1.02 * all->lines[i - 1].size;
}

static void add_paragraph(reader *job, const stretch *all, size_t first, size_t end)
{
    enum { LONGEST_HEADING = 7, LONGEST_PARAGRAPH = 20000 };
    pap_blocks *blocks = job->blocks;
    pap_buffer text = {0};
    const char *opening = all->lines[first].text;
    const bool continues = job->unfinished && !isupper((unsigned char)*opening) &&
                           !pap_is_table_note(opening) &&
                           (is_running_text(all, first) || ends_a_sentence(opening)) &&
                           strlen(job->unfinished->text) < LONGEST_PARAGRAPH;
    if (continues)
        pap_buffer_puts(&text, job->unfinished->text);
    for (size_t i = first; i < end; i++)
        join_line(&text, all->lines[i].text);
    const bool finished = ends_a_sentence(pap_buffer_text(&text)),
               caption = starts_caption(all, first);
    pap_block *block = job->unfinished;
    if (continues) {
        block->text = pap_arena_printf(&blocks->paper->arena, "%s", pap_buffer_text(&text));
    } else {
        pap_block_kind kind = PAP_BLOCK_TEXT;
        if (!caption && is_below_table(blocks, all, first))
            kind = PAP_BLOCK_NOTE;
        else if (end == first + 1 && !finished && all->lines[first].words <= LONGEST_HEADING)
            kind = PAP_BLOCK_HEADING;
        pap_blocks_text(blocks, kind, &text);
        block = blocks->last;
    }
    if (!finished && !caption && end > first + 1 && is_running_text(all, end - 1))
        job->unfinished = block;
    else if (continues)
        job->unfinished = NULL;
    pap_buffer_free(&text);
}

static void add_paragraphs(reader *job, const stretch *all, size_t first, size_t end)
{
    for (size_t next; first < end; first = next) {
        const bool caption = starts_caption(all, first);
        for (next = first + 1; next < end && !starts_caption(all, next); next++) {
            const pap_line *before = &all->lines[next - 1];
            const bool stops_short = before->box.right - before->box.left < 0.5 * all->width &&
                                     !caption &&
                                     (next == first + 1 || ends_a_sentence(before->text));
            if (!follows_closely(all, next) || stops_short)
                break;
        }
        add_paragraph(job, all, first, next);
    }
}

static void read_stretch(reader *job, stretch *all)
{
    pap_box box = all->lines->box;
    for (size_t i = 0; i < all->count; i++)
        box = pap_box_union(box, all->lines[i].box);
    all->width = box.right - box.left;
    all->pitch = usual_pitch(all);
    size_t done = 0;
    for (size_t i = 0; i < all->count; i++) {
        if (!is_row(all, i))
            continue;
        const size_t start = table_start(all, done, i), end = table_end(all, i);
        /* One line of numbers alone is an equation, or the page's running head. */
        if (end - start < 2)
            continue;
        add_paragraphs(job, all, done, start);
        pap_lines_table(all->lines + start, end - start, job->blocks);
        done = end;
        i = end - 1;
    }
    add_paragraphs(job, all, done, all->count);
}

static bool has_figure(const pap_phrase *phrases, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (pap_is_figure_caption(pap_buffer_text(&phrases[i].text)))
            return true;
    return false;
}

static void read_page(reader *job, pap_pdf_page *page)
{
    enum { FEW_WORDS = 25 };
    pap_arena arena = {0};
    size_t count;
    pap_phrase *phrases = pap_page_phrases(&arena, page, &count);
    if (page->picture_share > 0.2 && page->count < FEW_WORDS && !has_figure(phrases, count))
        pap_blocks_unread(job->blocks, "page %zu, which is a picture", job->blocks->page);
    job->blocks->recognised = page->picture_share > 0.7;
    size_t *starts = PAP_NEW(&arena, size_t, count + 1);
    const size_t stretches = pap_page_stretches(phrases, count, starts);
    for (size_t i = 0; i < stretches; i++) {
        stretch all = {0};
        all.lines =
            pap_phrases_lines(&arena, phrases + starts[i], starts[i + 1] - starts[i], &all.count);
        read_stretch(job, &all);
    }
    for (size_t i = 0; i < count; i++)
        pap_buffer_free(&phrases[i].text);
    pap_arena_free(&arena);
}

void pap_pdf_read_pages(pap_pdf_page *pages, size_t count, pap_blocks *blocks)
{
    reader job = {.blocks = blocks};
    blocks->paper->has_pdf = true;
    if (count > PAP_PAPER_MAX_PAGES)
        blocks->excess = "2,000 pages";
    for (size_t i = 0; i < count; i++)
        if (pages[i].count > PAP_PAPER_MAX_PAGE_WORDS)
            blocks->excess = "20,000 words on a page";
    for (size_t i = 0; !blocks->excess && i < count; i++) {
        blocks->page = i + 1;
        read_page(&job, &pages[i]);
    }
}
