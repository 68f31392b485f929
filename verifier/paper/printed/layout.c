#include "verifier/paper/printed/layout.h"

#include <string.h>

#include "data/paper/openings.h"

enum { LONGEST_VALUE = 120, LONGEST_LABEL = 600, MOST_HEADER_ROWS = 8 };

typedef struct {
    pap_arena *arena;
    const pap_paper_table *table;
    pap_table_layout *layout;
    size_t first_value, last_row; /* the leftmost column, and the last row, with a value */
    size_t header[MOST_HEADER_ROWS], header_rows;
    pap_table_column_label *columns; /* NULL while a header is being read */
    const char *panel, *subpanel;
    bool opens_panel;
} survey;

static const char *text_at(const pap_paper_table *table, size_t row, size_t column)
{
    const pap_paper_cell *cell = pap_paper_cell_at(table, row, column);
    return cell->continues ? "" : cell->text;
}

static const char *joined(pap_arena *arena, const char *first, const char *second)
{
    if (!*first || !*second || strlen(first) > LONGEST_LABEL)
        return *first ? first : second;
    return pap_arena_printf(arena, "%s, %.*s", first, LONGEST_LABEL, second);
}

/* A value may have a footnote's letter after it and, if it has brackets, a unit. */
static bool is_value(const pap_mentions *cell, const pap_lexeme *first, size_t column)
{
    const pap_mention *lead = cell->items;
    if (!cell->count || lead->words_before || first->kind == PAP_LEX_STARS ||
        (lead->quantity == PAP_Q_N && cell->count == 1))
        return false;
    const bool companion = cell->count > 1 && (lead[1].bracket || lead[1].quantity);
    size_t words = cell->words_after;
    for (size_t i = 1; i < cell->count; i++)
        words += lead[i].words_before;
    const pap_lexeme *after = lead[cell->count - 1].end;
    while (after->kind != PAP_LEX_END && after->kind != PAP_LEX_WORD)
        after++;
    const bool marked = strlen(after->word) == 1 || pap_lexeme_is(after, "pp|ab|ac|bc|abc");
    if (words > (companion ? 3 : marked ? 2 : 0))
        return false;
    return column || (lead->number.decimals > 0 && !lead->upper.text);
}

/* A row that numbers the columns, as "(1) (2)", or heads them with whole numbers such as years. */
static bool heads_columns(const pap_paper_table *table, const pap_mentions *cells, size_t row,
                          bool below_values)
{
    double last = -1;
    bool numbering = true, whole = !below_values && (!row || !*text_at(table, row, 0));
    for (size_t c = 0; c < table->columns; c++) {
        const pap_mention *lead = cells[c].items;
        if (!cells[c].count)
            continue;
        const bool plain = cells[c].count == 1 && !lead->number.decimals && !lead->number.stars;
        whole = whole && plain;
        numbering =
            numbering && plain && lead->bracket && lead->number.value < 100 &&
            (last < 0 ? !below_values || lead->number.value == 1 : lead->number.value == last + 1);
        last = lead->number.value;
    }
    return numbering || whole;
}

static void find_values(survey *job, pap_typography typography)
{
    const pap_paper_table *table = job->table;
    bool below_values = false;
    typography.spaced_thousands = true;
    job->first_value = table->columns;
    for (size_t r = 0; r < table->rows; r++) {
        pap_mentions *cells = PAP_NEW(job->arena, pap_mentions, table->columns);
        size_t first = table->columns;
        for (size_t c = table->columns; c--;) {
            const char *text = text_at(table, r, c);
            if (!strpbrk(text, "0123456789") && strlen(text) > 4)
                continue;
            const pap_lexeme *all = pap_lexemes_of(job->arena, text, typography), *end = all;
            while (end->kind != PAP_LEX_END)
                end++;
            const pap_mentions cell = pap_mentions_between(job->arena, all, end);
            if (strlen(text) <= LONGEST_VALUE && is_value(&cell, all, c)) {
                cells[c] = cell;
                first = c;
            } else if (cell.count > 1) {
                pap_names_add(job->arena, &job->layout->prose, text);
            }
        }
        if (first == table->columns || heads_columns(table, cells, r, below_values))
            continue;
        job->layout->rows[r].cells = cells;
        job->first_value = first < job->first_value ? first : job->first_value;
        job->last_row = r;
        below_values = true;
    }
}

/* Whether the cell only ticks a box, keeps a place or numbers its column. */
static bool says_nothing(pap_arena *arena, const char *text)
{
    const char *wording = pap_wording(arena, text);
    return !wording[1] || (*text == '(' && strlen(text) <= 4) ||
           pap_wording_is(wording, "yes|no|y|x|ref|reference|na|n a|none");
}

/* Some headings only make sense with the one above, as "Control" over "mean", or "p" over "value".
 * Otherwise the lower decides, since those above it cover more columns. */
static void add_heading(pap_arena *arena, const char *above, const char *text, pap_heading *column)
{
    const pap_heading own = pap_heading_read(arena, text);
    const pap_heading both =
        *above ? pap_heading_read(arena, pap_arena_printf(arena, "%s %s", above, text)) : own;
    const bool together = (*text == '(' && *above) || !own.quantity ||
                          (own.quantity == PAP_Q_MEAN && both.quantity == PAP_Q_CONTROL_MEAN) ||
                          (own.quantity == PAP_Q_P && both.quantity != PAP_Q_ESTIMATE &&
                           (both.quantity == PAP_Q_FIT || pap_quantity_is_test(both.quantity)));
    const pap_heading *said = together ? &both : &own;
    column->quantity = said->quantity ? said->quantity : column->quantity;
    column->bracketed = said->bracketed ? said->bracketed : column->bracketed;
    column->level = both.level > 0 ? both.level : column->level;
}

static void label_columns(survey *job)
{
    const pap_paper_table *table = job->table;
    job->columns = PAP_NEW(job->arena, pap_table_column_label, table->columns);
    for (size_t c = 0; c < table->columns; c++) {
        pap_table_column_label *column = &job->columns[c];
        const char *above = column->label = "";
        for (size_t k = 0; k < job->header_rows; k++) {
            const char *text = pap_paper_cell_at(table, job->header[k], c)->text;
            const bool numbers_it = *text == '(' && strlen(text) <= 4 && strpbrk(text, "123456789");
            if (!*text || numbers_it || strcmp(text, above) == 0)
                continue;
            add_heading(job->arena, above, text, &column->heading);
            column->label = joined(job->arena, column->label, text);
            above = text;
        }
    }
}

static void label_row(survey *job, size_t r)
{
    const pap_paper_table *table = job->table;
    pap_table_row_layout *row = &job->layout->rows[r];
    if (!job->columns)
        label_columns(job);
    const char *last = row->label = "";
    for (size_t c = 0; c < table->columns && !row->cells[c].count; c++)
        if (*text_at(table, r, c) && (c < job->first_value || !c))
            row->label = joined(job->arena, row->label, last = text_at(table, r, c));
    row->heading = pap_heading_read(job->arena, last);
    /* Of two columns of labels, the first may be printed once for several rows. */
    for (size_t above = r; *row->label && !*text_at(table, r, 0) && above-- &&
                           job->layout->rows[above].cells && !row->heading.quantity;)
        if (*text_at(table, above, 0)) {
            row->label = joined(job->arena, text_at(table, above, 0), row->label);
            break;
        }
    row->panel = joined(job->arena, job->panel, job->subpanel);
    row->columns = job->columns;
    row->opens_panel = job->opens_panel;
    job->opens_panel = false;
}

static void open_panel(survey *job, const char *text)
{
    const bool major = pap_opens_with(text, "panel ") ||
                       (*text >= 'A' && *text <= 'Z' && (text[1] == '.' || text[1] == ':'));
    /* These part one regression's rows, and begin nothing. */
    if (pap_wording_is(pap_wording(job->arena, text),
                       "variables|fit statistics|fixed effects|controls|covariates"))
        return;
    job->panel = major ? text : job->panel;
    job->subpanel = major ? "" : text;
    job->opens_panel = true;
}

static void add_header_row(survey *job, size_t r)
{
    const pap_table_row_layout *rows = job->layout->rows;
    bool only_numbers = true;
    for (size_t c = job->first_value; c < job->table->columns; c++)
        only_numbers = only_numbers && says_nothing(job->arena, text_at(job->table, r, c));
    if (job->columns && !only_numbers) {
        job->header_rows = 0;
        job->columns = NULL;
    }
    if (!job->columns && job->header_rows < MOST_HEADER_ROWS)
        job->header[job->header_rows++] = r;
    job->opens_panel = job->opens_panel || (r && rows[r - 1].cells);
    if (pap_opens_with(text_at(job->table, r, 0), "panel "))
        open_panel(job, text_at(job->table, r, 0));
}

/* A row with no values is a note, a panel's title, a header, or words at the columns' foot. */
static void place_words(survey *job, size_t r)
{
    const pap_paper_table *table = job->table;
    const char *label = text_at(table, r, 0), *only = "", *all = "";
    size_t cells = 0, over_values = 0;
    for (size_t c = 0; c < table->columns; c++)
        if (*text_at(table, r, c)) {
            only = text_at(table, r, c);
            all = *all ? pap_arena_printf(job->arena, "%s %s", all, only) : only;
            cells++;
            over_values += c >= job->first_value;
        }
    if (!cells)
        return;
    if (pap_is_table_note(all) || (r > job->last_row && cells == 1)) {
        job->layout->notes = pap_arena_printf(job->arena, "%s. %s", job->layout->notes, all);
    } else if (!over_values || (cells == 1 && (job->columns || pap_opens_with(only, "panel ")))) {
        open_panel(job, all);
    } else if (r < job->last_row &&
               (!job->columns || !*label || job->opens_panel ||
                pap_opens_with(label, "panel dep ") ||
                (job->header_rows &&
                 strcmp(label, text_at(table, job->header[job->header_rows - 1], 0)) == 0))) {
        add_header_row(job, r);
    } else if (job->columns) {
        for (size_t c = job->first_value; c < table->columns; c++)
            if (pap_opens_with(label, "sample subsample subgroup outcome dependent group ") &&
                !says_nothing(job->arena, text_at(table, r, c)))
                job->columns[c].label =
                    joined(job->arena, job->columns[c].label, text_at(table, r, c));
    }
}

pap_table_layout pap_table_lay_out(pap_arena *arena, const pap_paper_table *table,
                                   pap_typography typography)
{
    enum { LONGEST_NOTES = 20000 };
    pap_table_layout layout = {
        PAP_NEW(arena, pap_table_row_layout, table->rows), table->notes, {0}};
    survey job = {arena, table, &layout, .panel = "", .subpanel = ""};
    find_values(&job, typography);
    for (size_t r = 0; r < table->rows && job.first_value < table->columns; r++)
        if (layout.rows[r].cells)
            label_row(&job, r);
        else if (strlen(layout.notes) < LONGEST_NOTES)
            place_words(&job, r);
    return layout;
}
