#include "data/paper/assemble.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "data/paper/openings.h"

enum { LONGEST_TITLE = 250, LONGEST_ABSTRACT = 3500, LONGEST_LOCATION = 60 };

static bool is(const pap_block *block, pap_block_kind kind)
{
    return block && block->kind == kind;
}

static bool is_prose(const pap_block *block)
{
    return is(block, PAP_BLOCK_TEXT) || is(block, PAP_BLOCK_HEADING);
}

static const char *joined(pap_arena *arena, const char *first, const char *second)
{
    return *first && *second ? pap_arena_printf(arena, "%s %s", first, second)
                             : (*first ? first : second);
}

static void drop(pap_blocks *blocks, pap_block *block)
{
    *(block->previous ? &block->previous->next : &blocks->first) = block->next;
    *(block->next ? &block->next->previous : &blocks->last) = block->previous;
}

/* Some tools put the caption in the table's first row. */
static void lift_caption(pap_paper_table *table)
{
    for (size_t column = 1; column < table->columns; column++)
        if (*table->cells[column].text && !table->cells[column].continues)
            return;
    if (table->rows > 1 && pap_table_label_length(table->cells->text)) {
        table->caption = table->cells->text;
        table->cells += table->columns;
        table->rows--;
    }
}

/* "Table 1" may have its title, and then a panel's, in paragraphs of their own. */
static void mark_captions(pap_blocks *blocks)
{
    enum { MOST_LINES = 3 };
    pap_arena *arena = &blocks->paper->arena;
    for (pap_block *block = blocks->first; block; block = block->next) {
        if (is(block, PAP_BLOCK_TABLE))
            lift_caption(&block->table);
        if (is_prose(block) && pap_table_label_length(block->text))
            block->kind = PAP_BLOCK_CAPTION;
        if (!is(block, PAP_BLOCK_CAPTION))
            continue;
        const pap_block *end = block->next;
        for (int lines = 0; lines < MOST_LINES && is_prose(end) &&
                            strlen(end->text) < LONGEST_TITLE && !pap_table_label_length(end->text);
             lines++)
            end = end->next;
        for (; is(end, PAP_BLOCK_TABLE) && block->next != end; drop(blocks, block->next))
            block->text = joined(arena, block->text, block->next->text);
    }
}

/* The table that comes next in that direction, with only notes between. */
static pap_block *table_beside(const pap_block *block, bool forward)
{
    pap_block *at = forward ? block->next : block->previous;
    while (is(at, PAP_BLOCK_NOTE))
        at = forward ? at->next : at->previous;
    return is(at, PAP_BLOCK_TABLE) ? at : NULL;
}

/* Whether the table is a further panel or page of one that has a caption. */
static bool is_captioned(const pap_block *table)
{
    for (; table; table = table_beside(table, false))
        if (*table->table.caption)
            return true;
    return false;
}

static void mark_notes(pap_blocks *blocks)
{
    for (pap_block *block = blocks->first; block; block = block->next) {
        if (!is_prose(block) ||
            !(is(block->previous, PAP_BLOCK_TABLE) || is(block->previous, PAP_BLOCK_NOTE)))
            continue;
        const bool title =
            pap_opens_with(block->text, "panel ") && is(block->next, PAP_BLOCK_TABLE);
        /* A paragraph of the text may speak of parentheses too, but then says much else. */
        if (title ||
            (pap_is_table_note(block->text) && (strlen(block->text) < 2 * LONGEST_TITLE ||
                                                pap_opens_with(block->text, "note notes * ∗ "))))
            block->kind = PAP_BLOCK_NOTE;
    }
}

/* A caption follows its table only if that table has none before it. */
static void attach_captions(pap_blocks *blocks)
{
    for (pap_block *block = blocks->first; block; block = block->next) {
        if (!is(block, PAP_BLOCK_CAPTION))
            continue;
        pap_block *before = table_beside(block, false), *after = table_beside(block, true);
        const bool below =
            before && !is_captioned(before) && (!after || before->page == block->page);
        pap_block *table = below ? before : after;
        if (!table)
            continue;
        while (below && table_beside(table, false))
            table = table_beside(table, false);
        table->table.caption = joined(&blocks->paper->arena, block->text, table->table.caption);
        block->text = "";
    }
}

/* "TABLE 3" is Table 3. */
static const char *label_of(pap_arena *arena, const char *caption)
{
    char *label = pap_arena_printf(arena, "%.*s", (int)pap_table_label_length(caption), caption);
    char *shouted = strstr(label, "TABLE");
    for (size_t i = 1; shouted && i < strlen("TABLE"); i++)
        shouted[i] = (char)tolower((unsigned char)shouted[i]);
    return label;
}

/* Puts a panel's title, and then the rows of `more`, below those of `table`. */
static void extend(pap_arena *arena, pap_paper_table *table, const char *title,
                   const pap_paper_table *more)
{
    const size_t columns = table->columns > more->columns ? table->columns : more->columns;
    const size_t first = table->rows + (*title != '\0'), rows = first + more->rows;
    pap_paper_cell *cells = PAP_NEW(arena, pap_paper_cell, rows * columns);
    for (size_t row = 0; row < rows; row++)
        for (size_t column = 0; column < columns; column++) {
            pap_paper_cell cell = {"", false};
            if (row < table->rows && column < table->columns)
                cell = *pap_paper_cell_at(table, row, column);
            else if (row >= first && column < more->columns)
                cell = *pap_paper_cell_at(more, row - first, column);
            else if (row >= table->rows && row < first)
                cell = (pap_paper_cell){title, column > 0};
            cells[row * columns + column] = cell;
        }
    *table = (pap_paper_table){
        table->location, table->caption, joined(arena, table->notes, more->notes), rows,
        columns,         cells,          table->recognised || more->recognised};
}

typedef struct {
    pap_blocks *blocks;
    pap_buffer tables, passages;
    const char *section;
    size_t parts; /* of the last table */
} assembly;

static pap_paper_table *last_table(const assembly *job)
{
    return job->tables.size ? (pap_paper_table *)(job->tables.data + job->tables.size) - 1 : NULL;
}

/* Notes before a table are its own only where no other table precedes them. */
static void gather_notes(pap_arena *arena, pap_block *block)
{
    const pap_block *at = block;
    while (!table_beside(block, false) && is(at->previous, PAP_BLOCK_NOTE))
        at = at->previous;
    pap_buffer notes = {0};
    for (; at == block || is(at, PAP_BLOCK_NOTE); at = at->next)
        if (at != block && !(pap_opens_with(at->text, "panel ") && is(at->next, PAP_BLOCK_TABLE)))
            pap_buffer_item(&notes, " ", "%s", at->text);
    block->table.notes = pap_arena_printf(arena, "%s", pap_buffer_text(&notes));
    pap_buffer_free(&notes);
}

static void add_table(assembly *job, pap_block *block)
{
    enum { MOST_PARTS = 30 };
    pap_arena *arena = &job->blocks->paper->arena;
    pap_paper_table *table = &block->table, *last = last_table(job);
    gather_notes(arena, block);
    const char *title =
        is(block->previous, PAP_BLOCK_NOTE) && pap_opens_with(block->previous->text, "panel ")
            ? block->previous->text
            : "";
    table->location = label_of(arena, table->caption);
    const bool numbered = strchr(table->location, ' ');
    const bool goes_on =
        last && (*table->caption ? numbered && strcmp(table->location, last->location) == 0
                                 : table_beside(block, false) != NULL);
    if (goes_on && job->parts++ < MOST_PARTS) {
        extend(arena, last, title, table);
        return;
    }
    const size_t number = job->blocks->paper->table_count + job->tables.size / sizeof *table + 1;
    if (!numbered && block->page)
        table->location = pap_arena_printf(arena, "the table on page %zu", block->page);
    else if (!numbered)
        table->location =
            pap_arena_printf(arena, *table->caption ? "Table %zu" : "untitled table %zu", number);
    pap_paper_table whole = {table->location, table->caption, "", .recognised = false};
    extend(arena, &whole, title, table);
    pap_buffer_add(&job->tables, &whole, sizeof whole);
    job->parts = 1;
}

/* In Word, a heading is often just a short line in bold. */
static bool heads_section(const pap_block *block)
{
    enum { LONGEST_UNMARKED = 40 };
    return is(block, PAP_BLOCK_HEADING) ||
           (is_prose(block) && !block->page && *block->text >= 'A' && *block->text <= 'Z' &&
            strlen(block->text) <= LONGEST_UNMARKED && !strpbrk(block->text, "0123456789.,:=*"));
}

static void add_passage(assembly *job, const pap_block *block)
{
    pap_arena *arena = &job->blocks->paper->arena;
    const bool abstract = is(block, PAP_BLOCK_ABSTRACT);
    if (heads_section(block) && strlen(block->text) <= LONGEST_LOCATION)
        job->section = block->text;
    pap_passage passage = {job->section, block->text, abstract, block->recognised};
    if (abstract)
        passage.location = "Abstract";
    else if (block->page)
        passage.location = pap_arena_printf(arena, "page %zu", block->page);
    pap_buffer_add(&job->passages, &passage, sizeof passage);
}

static bool ends_abstract(const char *text)
{
    return pap_opens_with(text + strspn(text, "0123456789. "),
                          "introduction keywords keyword jel ");
}

/* A structured abstract has headings of its own, down to its conclusions. */
static void mark_abstract_from(pap_block *block)
{
    const bool structured = strlen(block->text) < sizeof "Abstract." && heads_section(block->next);
    bool concluded = !structured;
    size_t length = 0;
    for (const pap_block *first = block; is_prose(block) && length < LONGEST_ABSTRACT;
         block = block->next) {
        const bool next_page = block->page != first->page && length > LONGEST_TITLE;
        if (block != first &&
            (ends_abstract(block->text) || ((heads_section(block) || next_page) && concluded)))
            return;
        concluded =
            concluded || pap_opens_with(block->text, "conclusion conclusions interpretation ");
        length += strlen(block->text);
        block->kind = PAP_BLOCK_ABSTRACT;
    }
}

/* Some journals of economics head it with nothing, and end it with its JEL codes. */
static void mark_abstract(pap_blocks *blocks)
{
    enum { FIRST_BLOCKS = 60 };
    pap_block *block = blocks->first;
    for (int seen = 0; block && seen < FIRST_BLOCKS && !is(block, PAP_BLOCK_ABSTRACT);
         seen++, block = block->next) {
        if (is_prose(block) &&
            (pap_opens_with(block->text, "abstract ") || strcasecmp(block->text, "summary") == 0)) {
            mark_abstract_from(block);
            return;
        }
        if (is_prose(block) && strstr(block->text, "(JEL")) {
            block->kind = PAP_BLOCK_ABSTRACT;
            return;
        }
    }
}

static void name_if_unread(assembly *job, const char *caption)
{
    const char *label = label_of(&job->blocks->paper->arena, caption);
    const pap_paper_table *tables = (const pap_paper_table *)job->tables.data;
    for (size_t i = 0; i < job->tables.size / sizeof *tables; i++)
        if (strcmp(tables[i].location, label) == 0)
            return;
    pap_blocks_unread(job->blocks, "%s, which has a caption and no cells",
                      strchr(label, ' ') ? label : "a table");
}

/* The items of an array and then those of a buffer, which it frees. */
static void *followed_by(pap_arena *arena, const void *items, size_t *count, size_t size,
                         pap_buffer *more)
{
    char *all = pap_arena_alloc(arena, *count + more->size / size, size);
    if (*count)
        memcpy(all, items, *count * size);
    if (more->size)
        memcpy(all + *count * size, more->data, more->size);
    *count += more->size / size;
    pap_buffer_free(more);
    return all;
}

void pap_paper_assemble(pap_blocks *blocks)
{
    enum { MOST_LONE_CAPTIONS = 1000 };
    pap_paper *paper = blocks->paper;
    assembly job = {blocks, .section = "the text"};
    mark_captions(blocks);
    mark_notes(blocks);
    attach_captions(blocks);
    mark_abstract(blocks);
    for (pap_block *block = blocks->first; block; block = block->next) {
        paper->figures += is_prose(block) && pap_is_figure_caption(block->text);
        if (is(block, PAP_BLOCK_TABLE))
            add_table(&job, block);
        else if (*block->text)
            add_passage(&job, block);
    }
    size_t lone = 0;
    for (const pap_block *block = blocks->first; block && lone < MOST_LONE_CAPTIONS;
         block = block->next)
        if (is(block, PAP_BLOCK_CAPTION) && *block->text && ++lone)
            name_if_unread(&job, block->text);
    paper->tables = followed_by(&paper->arena, paper->tables, &paper->table_count,
                                sizeof *paper->tables, &job.tables);
    paper->passages = followed_by(&paper->arena, paper->passages, &paper->passage_count,
                                  sizeof *paper->passages, &job.passages);
}
