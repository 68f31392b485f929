#include "data/paper/blocks.h"

#include <ctype.h>
#include <string.h>

typedef struct {
    const char *text;
    size_t row, column, span;
} placed_cell;

static const char *squeezed(pap_arena *arena, pap_buffer *text)
{
    static const char no_break[] = "\u00a0", soft_hyphen[] = "\u00ad";
    char *copy = PAP_NEW(arena, char, text->size + 1), *end = copy;
    for (const char *at = pap_buffer_text(text); *at; at++) {
        const bool wide_space = strncmp(at, no_break, 2) == 0;
        if (strncmp(at, soft_hyphen, 2) == 0)
            at++;
        else if (!wide_space && (unsigned char)*at > ' ')
            *end++ = *at;
        else if (end > copy && end[-1] != ' ')
            *end++ = ' ';
        at += wide_space;
    }
    if (end > copy && end[-1] == ' ')
        end[-1] = '\0';
    pap_buffer_truncate(text, 0);
    return copy;
}

static pap_block *append(pap_blocks *blocks, pap_block_kind kind, const char *text)
{
    pap_block *block = PAP_NEW(&blocks->paper->arena, pap_block, 1);
    *block = (pap_block){kind, text, .page = blocks->page, .recognised = blocks->recognised,
                         .previous = blocks->last};
    *(blocks->last ? &blocks->last->next : &blocks->first) = block;
    return blocks->last = block;
}

void pap_blocks_text(pap_blocks *blocks, pap_block_kind kind, pap_buffer *text)
{
    const char *copy = text->size ? squeezed(&blocks->paper->arena, text) : "";
    if (*copy)
        append(blocks, kind, copy);
}

void pap_blocks_cell(pap_blocks *blocks, pap_buffer *text, long span)
{
    const size_t width = span < 1 ? 1 : (size_t)span;
    if (width > PAP_PAPER_MAX_COLUMNS - blocks->row_width)
        blocks->excess = "200 columns in a table";
    if (blocks->excess) {
        pap_buffer_truncate(text, 0);
        return;
    }
    const placed_cell cell = {text->size ? squeezed(&blocks->paper->arena, text) : "", blocks->rows,
                              blocks->row_width, width};
    blocks->row_width += width;
    if (!*cell.text)
        return;
    pap_buffer_add(&blocks->cells, &cell, sizeof cell);
    blocks->widest = blocks->row_width > blocks->widest ? blocks->row_width : blocks->widest;
}

void pap_blocks_end_row(pap_blocks *blocks)
{
    const size_t count = blocks->cells.size / sizeof(placed_cell);
    if (count && ((const placed_cell *)blocks->cells.data)[count - 1].row == blocks->rows)
        blocks->rows++;
    blocks->row_width = 0;
    if (blocks->cells_so_far + blocks->rows * blocks->widest > PAP_PAPER_MAX_CELLS)
        blocks->excess = "2,000,000 cells in its tables";
}

/* Whether the text stops inside a bracket, as "0.69 (0.54-" does. */
static bool is_unclosed(const char *text)
{
    int depth = 0;
    for (; *text; text++)
        depth += (*text == '(' || *text == '[') - (*text == ')' || *text == ']');
    return depth > 0;
}

static bool closes_first(const char *text)
{
    return strcspn(text, ")]") < strcspn(text, "([");
}

/* On a page, a narrow cell runs on to the next line, which seems a row of its own. */
static void join_wrapped(pap_arena *arena, pap_paper_cell *cells, size_t rows, size_t width)
{
    for (size_t row = 0; row + 1 < rows; row++) {
        pap_paper_cell *above = cells + row * width, *below = above + width;
        bool wraps = false;
        for (size_t c = 1; c < width; c++)
            wraps = wraps || (strpbrk(below[c].text, "0123456789") && !strchr(below[c].text, '%') &&
                              is_unclosed(above[c].text) && closes_first(below[c].text));
        for (size_t c = 0; wraps && c < width; c++) {
            if (*below[c].text && !below[c].continues)
                above[c].text = pap_arena_printf(arena, "%s%s%s", above[c].text,
                                                 *above[c].text ? " " : "", below[c].text);
            below[c] = (pap_paper_cell){"", false};
        }
    }
}

void pap_blocks_end_table(pap_blocks *blocks)
{
    pap_blocks_end_row(blocks);
    const size_t size = blocks->rows * blocks->widest;
    if (size && !blocks->excess) {
        pap_paper_cell *cells = PAP_NEW(&blocks->paper->arena, pap_paper_cell, size);
        for (size_t i = 0; i < size; i++)
            cells[i].text = "";
        const placed_cell *placed = (const placed_cell *)blocks->cells.data;
        for (size_t i = 0; i < blocks->cells.size / sizeof *placed; i++)
            for (size_t j = 0; j < placed[i].span; j++)
                cells[placed[i].row * blocks->widest + placed[i].column + j] =
                    (pap_paper_cell){placed[i].text, j > 0};
        if (blocks->page)
            join_wrapped(&blocks->paper->arena, cells, blocks->rows, blocks->widest);
        append(blocks, PAP_BLOCK_TABLE, "")->table = (pap_paper_table){
            NULL, "", "", blocks->rows, blocks->widest, cells, blocks->recognised};
        blocks->cells_so_far += size;
    }
    pap_buffer_free(&blocks->cells);
    blocks->rows = blocks->widest = 0;
}

void pap_blocks_unread(pap_blocks *blocks, const char *format, ...)
{
    enum { MOST_NAMED = 200 };
    pap_paper *paper = blocks->paper;
    pap_buffer text = {0};
    va_list args;
    va_start(args, format);
    pap_buffer_vprintf(&text, format, args);
    va_end(args);
    if (paper->unread.count < MOST_NAMED)
        pap_names_add(&paper->arena, &paper->unread, squeezed(&paper->arena, &text));
    pap_buffer_free(&text);
}

void pap_text_raise(pap_buffer *out, const char *text)
{
    static const char *const digits[] = {"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
    for (const char *at = text; *at; at++) {
        if (isdigit((unsigned char)*at)) {
            pap_buffer_puts(out, digits[*at - '0']);
        } else if (*at == '-' || strncmp(at, "−", strlen("−")) == 0) {
            pap_buffer_puts(out, "⁻");
            at += *at == '-' ? 0 : strlen("−") - 1;
        } else {
            if (isalpha((unsigned char)*at) && (at == text || !isalpha((unsigned char)at[-1])))
                pap_buffer_puts(out, "^");
            pap_buffer_add(out, at, 1);
        }
    }
}
