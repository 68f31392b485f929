/* HTML, through gumbo. */
#include "data/paper/formats.h"

#include <ctype.h>
#include <gumbo.h>
#include <stdlib.h>
#include <string.h>

#include "data/paper/openings.h"

typedef struct {
    pap_blocks *blocks;
    pap_buffer text;
    pap_block_kind kind; /* of the text */
    bool in_cell;
    size_t depth;
    long rows_covered[PAP_PAPER_MAX_COLUMNS]; /* by a cell of an earlier row, in each column */
} reader;

static const char *attribute(const GumboElement *element, const char *name)
{
    const GumboAttribute *found = gumbo_get_attribute(&element->attributes, name);
    return found ? found->value : "";
}

static bool has_style(const GumboElement *element, const char *property, const char *value)
{
    const char *at = strstr(attribute(element, "style"), property);
    return at && pap_opens_with(at + strlen(property) + strspn(at + strlen(property), ": "), value);
}

static bool is_one_of(const GumboElement *element, const char *names)
{
    return pap_opens_with(gumbo_normalized_tagname(element->tag), names);
}

static bool is_unprinted(const GumboElement *element)
{
    return is_one_of(element, "head script style template del svg annotation-xml noscript nav ") ||
           (element->original_tag.length > 1 &&
            pap_opens_with(element->original_tag.data + 1, "annotation ")) ||
           gumbo_get_attribute(&element->attributes, "hidden") ||
           has_style(element, "display", "none ") || has_style(element, "visibility", "hidden ");
}

/* The number of tables at or below the node, up to two. */
static int tables_in(const GumboNode *node, size_t depth)
{
    if (node->type != GUMBO_NODE_ELEMENT || depth > PAP_PAPER_MAX_NESTING)
        return 0;
    int count = node->v.element.tag == GUMBO_TAG_TABLE;
    for (unsigned i = 0; count < 2 && i < node->v.element.children.length; i++)
        count += tables_in(node->v.element.children.data[i], depth + 1);
    return count;
}

static void end_paragraph(reader *job)
{
    if (job->in_cell)
        pap_buffer_puts(&job->text, " ");
    else
        pap_blocks_text(job->blocks, job->kind, &job->text);
}

static void read_node(reader *job, const GumboNode *node);

static void read_children(reader *job, const GumboElement *element)
{
    if (++job->depth > PAP_PAPER_MAX_NESTING)
        job->blocks->excess = "500 levels of nesting";
    for (unsigned i = 0; !job->blocks->excess && i < element->children.length; i++)
        read_node(job, element->children.data[i]);
    job->depth--;
}

static void read_paragraph(reader *job, const GumboElement *element, pap_block_kind kind)
{
    const pap_block_kind outer = job->kind;
    end_paragraph(job);
    job->kind = kind;
    read_children(job, element);
    end_paragraph(job);
    job->kind = outer;
}

static void read_raised(reader *job, const GumboElement *element)
{
    pap_buffer before = job->text;
    const bool in_cell = job->in_cell;
    job->text = (pap_buffer){0};
    job->in_cell = true;
    read_children(job, element);
    pap_text_raise(&before, pap_buffer_text(&job->text));
    pap_buffer_free(&job->text);
    job->text = before;
    job->in_cell = in_cell;
}

static void read_cell(reader *job, const GumboElement *cell)
{
    pap_blocks *blocks = job->blocks;
    while (blocks->row_width < PAP_PAPER_MAX_COLUMNS && job->rows_covered[blocks->row_width] > 0 &&
           !blocks->excess)
        pap_blocks_cell(blocks, &job->text, 1);
    const size_t first = blocks->row_width;
    const long span = strtol(attribute(cell, "colspan"), NULL, 10);
    job->in_cell = true;
    read_children(job, cell);
    job->in_cell = false;
    /* colspan="100%" is a common way to span the table. */
    pap_blocks_cell(blocks, &job->text, span >= 100 ? 1 : span);
    for (size_t column = first; column < blocks->row_width; column++)
        job->rows_covered[column] = strtol(attribute(cell, "rowspan"), NULL, 10);
}

/* Reads the caption and the cells at or below a part of a table, but for any foot. */
static void read_rows(reader *job, const GumboElement *part)
{
    for (unsigned i = 0; i < part->children.length; i++) {
        const GumboNode *node = part->children.data[i];
        const GumboElement *child = &node->v.element;
        if (node->type != GUMBO_NODE_ELEMENT || is_unprinted(child) ||
            child->tag == GUMBO_TAG_TFOOT)
            continue;
        if (child->tag == GUMBO_TAG_CAPTION)
            read_paragraph(job, child, PAP_BLOCK_CAPTION);
        else if (is_one_of(child, "td th "))
            read_cell(job, child);
        else if (is_one_of(child, "thead tbody tr "))
            read_rows(job, child);
    }
    if (part->tag != GUMBO_TAG_TR)
        return;
    pap_blocks_end_row(job->blocks);
    for (size_t column = 0; column < PAP_PAPER_MAX_COLUMNS; column++)
        job->rows_covered[column] -= job->rows_covered[column] > 0;
}

/* The foot prints last, wherever it is written. */
static void read_table(reader *job, const GumboElement *table)
{
    end_paragraph(job);
    memset(job->rows_covered, 0, sizeof job->rows_covered);
    read_rows(job, table);
    for (unsigned i = 0; i < table->children.length; i++) {
        const GumboNode *node = table->children.data[i];
        if (node->type == GUMBO_NODE_ELEMENT && node->v.element.tag == GUMBO_TAG_TFOOT)
            read_rows(job, &node->v.element);
    }
    pap_blocks_end_table(job->blocks);
}

static pap_block_kind kind_of(const reader *job, const GumboNode *node)
{
    const GumboElement *element = &node->v.element;
    if (strcmp(attribute(element, "class"), "abstract") == 0 ||
        strcmp(attribute(element, "id"), "abstract") == 0)
        return PAP_BLOCK_ABSTRACT;
    if (element->tag == GUMBO_TAG_FIGCAPTION && tables_in(node->parent, job->depth))
        return PAP_BLOCK_CAPTION;
    const bool heading = element->tag >= GUMBO_TAG_H1 && element->tag <= GUMBO_TAG_H6;
    return heading && job->kind == PAP_BLOCK_TEXT ? PAP_BLOCK_HEADING : job->kind;
}

static void read_node(reader *job, const GumboNode *node)
{
    const GumboElement *element = &node->v.element;
    if (node->type == GUMBO_NODE_TEXT || node->type == GUMBO_NODE_WHITESPACE)
        pap_buffer_puts(&job->text, node->v.text.text);
    if (node->type != GUMBO_NODE_ELEMENT || is_unprinted(element))
        return;
    /* A table that holds others only lays them out. */
    if (element->tag == GUMBO_TAG_TABLE && !job->in_cell && tables_in(node, job->depth) == 1)
        read_table(job, element);
    else if (element->tag == GUMBO_TAG_SUP || has_style(element, "vertical-align", "super "))
        read_raised(job, element);
    else if (element->tag == GUMBO_TAG_BR)
        pap_buffer_puts(&job->text, " ");
    else if (is_one_of(element,
                       "p div section article header footer main aside h li dt dd blockquote pre "
                       "figure figcaption caption td th hr "))
        read_paragraph(job, element, kind_of(job, node));
    else
        read_children(job, element);
}

/* The parser takes time in the square of the nesting, so that is bounded first. */
static bool nests_too_deeply(const char *html)
{
    size_t depth = 0;
    for (const char *at = strchr(html, '<'); at && depth <= 4 * PAP_PAPER_MAX_NESTING;
         at = strchr(at + 1, '<')) {
        const bool closes = at[1] == '/';
        const char *name = at + 1 + closes;
        if (!isalpha((unsigned char)*name) ||
            pap_opens_with(name,
                           "p br hr td th tr li dt dd img col meta link input option wbr path line "
                           "rect circle polyline polygon use "))
            continue;
        depth = closes ? depth - (depth > 0) : depth + 1;
    }
    return depth > 4 * PAP_PAPER_MAX_NESTING;
}

static void *allocate(void *arena, size_t size)
{
    return pap_arena_alloc(arena, size, 1);
}

static void keep_until_the_end(void *arena, void *block)
{
    (void)arena, (void)block;
}

pap_status pap_paper_read_html(const pap_buffer *bytes, pap_blocks *blocks, pap_error *err)
{
    (void)err;
    if (nests_too_deeply(pap_buffer_text(bytes))) {
        blocks->excess = "500 levels of nesting";
        return PAP_OK;
    }
    pap_arena arena = {0};
    GumboOptions options = kGumboDefaultOptions;
    options.allocator = allocate;
    options.deallocator = keep_until_the_end;
    options.userdata = &arena;
    options.max_errors = 0;
    reader job = {.blocks = blocks};
    read_node(&job, gumbo_parse_with_options(&options, pap_buffer_text(bytes), bytes->size)->root);
    end_paragraph(&job);
    pap_buffer_free(&job.text);
    pap_arena_free(&arena);
    return PAP_OK;
}
