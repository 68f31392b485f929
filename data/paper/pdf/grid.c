/* From a table's lines to its cells. */
#include "data/paper/pdf/page.h"

#include <math.h>
#include <string.h>

typedef struct {
    double left, right;
} extent;

/* Column 0 has the rows' labels, and all that starts left of the others. */
typedef struct {
    extent of[PAP_PAPER_MAX_COLUMNS];
    size_t count;
} columns;

/* As "(0.25)" is, and "1.73)" at the end of a cell that wraps. */
static bool is_in_brackets(const pap_buffer *text)
{
    return strchr("([", text->data[0]) ||
           (strchr(")]", text->data[text->size - 1]) && strchr(text->data, '.'));
}

bool pap_line_is_tabular(const pap_line *line)
{
    size_t numbers = 0, words = 0;
    for (size_t i = 0; i < line->count; i++) {
        const pap_phrase *phrase = &line->phrases[i];
        const bool number =
            phrase->numeric && (i || line->count > 2 || is_in_brackets(&phrase->text));
        numbers += number;
        words += i && !number ? phrase->words : 0;
    }
    return numbers && words <= 6 * numbers;
}

static double middle(extent span)
{
    return (span.left + span.right) / 2;
}

static extent extent_of(const pap_phrase *phrase)
{
    return (extent){phrase->box.left, phrase->box.right};
}

static bool overlap(extent a, extent b)
{
    return a.left < b.right && b.left < a.right;
}

static bool has_label(const pap_line *line, double margin)
{
    return !line->phrases->numeric && line->phrases->box.left < margin;
}

/* A phrase that meets no column starts one, and one that meets a single column widens it. */
static void admit(columns *found, extent span)
{
    size_t first = 1, end;
    while (first < found->count && found->of[first].right <= span.left)
        first++;
    for (end = first; end < found->count && overlap(found->of[end], span);)
        end++;
    if (end == first + 1) {
        found->of[first] = (extent){fmin(found->of[first].left, span.left),
                                    fmax(found->of[first].right, span.right)};
    } else if (end == first && found->count < PAP_PAPER_MAX_COLUMNS) {
        memmove(&found->of[first + 1], &found->of[first], (found->count++ - first) * sizeof span);
        found->of[first] = span;
    }
}

/* The fullest rows speak first. In a scan, whose boxes drift, only one of them does. */
static void find_columns(const pap_line *lines, size_t count, double margin, bool recognised,
                         columns *found)
{
    size_t fullest = 0;
    for (size_t i = 0; i < count; i++)
        if (pap_line_is_tabular(&lines[i]) &&
            lines[i].count - has_label(&lines[i], margin) > fullest)
            fullest = lines[i].count - has_label(&lines[i], margin);
    found->count = 1;
    for (size_t cells = fullest; cells > 0; cells--)
        for (const pap_line *line = lines; line < lines + count; line++) {
            const size_t first = has_label(line, margin);
            if (line->count - first != cells || !pap_line_is_tabular(line))
                continue;
            for (size_t i = first; i < line->count; i++)
                admit(found, extent_of(&line->phrases[i]));
            if (recognised)
                return;
        }
}

static size_t nearest_column(const columns *found, extent span)
{
    size_t best = 1;
    double least = INFINITY;
    for (size_t column = 1; column < found->count; column++) {
        const extent own = found->of[column];
        const double apart = fmax(0, fmax(own.left - span.right, span.left - own.right)) +
                             fabs(middle(own) - middle(span)) / 100;
        best = apart < least ? column : best;
        least = fmin(least, apart);
    }
    return best;
}

/* A heading covers the columns that it is centred over, between `least` and `most`. */
static void find_span(const columns *found, const pap_phrase *phrase, size_t least, size_t most,
                      size_t *first, size_t *last)
{
    const extent span = extent_of(phrase);
    const size_t nearest = *first;
    size_t met = 0;
    for (size_t column = 1; column < found->count; column++)
        met += overlap(found->of[column], span);
    const extent own = found->of[nearest];
    const double near = phrase->size / 2;
    if (met < 2 && (fabs(middle(own) - middle(span)) < near || fabs(own.left - span.left) < near ||
                    fabs(own.right - span.right) < near))
        return;
    double best = INFINITY;
    for (size_t from = least; from <= nearest; from++)
        for (size_t to = nearest; to <= most; to++) {
            const extent all = {found->of[from].left, found->of[to].right};
            const double off = fabs(middle(all) - middle(span)) +
                               fmax(0, span.right - span.left - (all.right - all.left)) / 2 +
                               near * (double)(to - from) / 4;
            if (off < best) {
                best = off;
                *first = from;
                *last = to;
            }
        }
}

static void add_row(const pap_line *line, const columns *found, double margin, pap_blocks *blocks)
{
    pap_buffer cell = {0};
    const bool tabular = pap_line_is_tabular(line);
    size_t next = tabular ? has_label(line, margin)
                          : line->phrases->box.left < margin &&
                                middle(extent_of(line->phrases)) < found->of[1].left;
    if (!tabular && line->count == 1 && line->phrases->box.left < margin)
        next = 1;
    pap_buffer_puts(&cell, next ? pap_buffer_text(&line->phrases->text) : "");
    pap_blocks_cell(blocks, &cell, 1);
    const bool in_order = line->count - next == found->count - 1;
    for (size_t column = 1, span = 1; column < found->count; column += span) {
        span = 1;
        for (; next < line->count; next++) {
            const pap_phrase *phrase = &line->phrases[next];
            size_t first = in_order ? column + (cell.size > 0)
                                    : nearest_column(found, extent_of(phrase)),
                   last = first;
            const size_t limit = next + 1 < line->count
                                     ? nearest_column(found, extent_of(phrase + 1)) - 1
                                     : found->count - 1;
            if (!tabular && !in_order && first >= column && limit >= first)
                find_span(found, phrase, column, limit, &first, &last);
            if (first >= column + span)
                break;
            pap_buffer_item(&cell, " ", "%s", pap_buffer_text(&phrase->text));
            span = last >= column + span ? last - column + 1 : span;
        }
        pap_blocks_cell(blocks, &cell, (long)span);
    }
    pap_blocks_end_row(blocks);
    pap_buffer_free(&cell);
}

void pap_lines_table(const pap_line *lines, size_t count, pap_blocks *blocks)
{
    /* Labels start left of every other phrase in a row of numbers. */
    double margin = INFINITY;
    for (const pap_line *line = lines; line < lines + count; line++)
        if (pap_line_is_tabular(line))
            margin = fmin(margin, line->phrases[!line->phrases->numeric].box.left - line->size);
    columns found = {0};
    find_columns(lines, count, margin, blocks->recognised, &found);
    for (size_t i = 0; i < count; i++)
        add_row(&lines[i], &found, margin, blocks);
    pap_blocks_end_table(blocks);
}
