/* Tables as journals print them: outcomes in columns, terms in rows, errors in brackets. */
#include <math.h>
#include <string.h>

#include "estimators/design/uses.h"
#include "mechanism/analysis/conclusion.h"
#include "mechanism/rules/rules.h"
#include "report/digits.h"
#include "report/paper/paper.h"
#include "report/plan/settings.h"
#include "report/plan/words.h"
#include "report/results/finding.h"

/* In characters: the room for a table's columns of numbers, and the least that one takes. */
enum { ROOM = 74, LEAST_COLUMN = 12 };

/* The lines that a hypothesis has. The last two stand at the foot, unless terms differ in them. */
typedef enum { ESTIMATE, ERROR, INTERVAL, P, ADJUSTED_P, DECISION, CONTROL_MEAN, ROWS, LINES } line;

typedef struct {
    size_t hypothesis, column, term;
    const char *lines[LINES];
} entry;

typedef struct {
    const char *outcome, *subgroup, *method;
    const char *label; /* "" if there is none */
    const entry *first;
    size_t entries, width;
} heading;

typedef struct {
    const pap_result *result;
    const pap_test *test;
    const pap_standing *standings;
    entry *entries;
    heading *columns;
    size_t count, column_count;
    pap_names terms;
    pap_document *document;
} layout;

static entry entry_of(const layout *all, const pap_conclusions *conclusions, size_t member,
                      size_t index)
{
    pap_arena *arena = &all->document->arena;
    const pap_finding *finding = &all->result->findings[index];
    const pap_finding_text text = pap_finding_texts(arena, all->result, index);
    const pap_decision *decision =
        all->test ? &all->result->decisions[all->test - all->result->plan->tests] : NULL;
    const bool ratio = pap_finding_is_ratio(all->result, index);
    const bool decided = decision && finding->status == PAP_REPORTED &&
                         conclusions->hypotheses[index] != PAP_UNDECIDED &&
                         (decision->rejected[member] || !isnan(decision->adjusted_p[member]));
    return (entry){
        index,
        .lines = {
            [ESTIMATE] = finding->status != PAP_REPORTED
                             ? pap_finding_statuses[finding->status]
                             : pap_typeset(arena, *text.estimate ? text.estimate : text.statistic),
            [ERROR] = *text.se && !ratio ? pap_arena_printf(arena, "(%s)", text.se) : "",
            [INTERVAL] = pap_typeset(arena, text.interval),
            [P] = text.p,
            [ADJUSTED_P] =
                decided && all->test->count > 1
                    ? pap_arena_printf(arena, "%s", pap_digits_p(decision->adjusted_p[member]).text)
                    : "",
            [DECISION] = !decided                     ? ""
                         : decision->rejected[member] ? "Yes"
                                                      : "No",
            [CONTROL_MEAN] =
                pap_typeset(arena, pap_arm_mean_words(arena, all->result, index, "control")),
            [ROWS] = finding->n ? text.n : ""}};
}

static const entry *entry_at(const layout *all, size_t column, size_t term)
{
    for (const entry *at = all->entries; at < all->entries + all->count; at++)
        if (at->column == column && at->term == term)
            return at;
    return NULL;
}

/* Hypotheses share a column if they differ in their terms alone. A label heads a column, so those
 * with different labels do not. */
static void place(layout *all, entry *added)
{
    pap_arena *arena = &all->document->arena;
    const pap_plan *plan = all->result->plan;
    const pap_hypothesis *h = &plan->hypotheses[added->hypothesis];
    const char *term = pap_term_words(arena, plan, h);
    const char *label = pap_json_text(h->json, "label");
    const heading own = {pap_key_words(arena, pap_outcome_words(arena, h)),
                         pap_subgroup_words(arena, h),
                         pap_method_words(arena, h),
                         label ? label : "",
                         .first = added,
                         .width = LEAST_COLUMN};
    pap_names_add(arena, &all->terms, term);
    added->term = pap_names_find(&all->terms, term);
    heading *column = all->columns;
    while (column < all->columns + all->column_count &&
           (strcmp(column->outcome, own.outcome) != 0 ||
            strcmp(column->subgroup, own.subgroup) != 0 ||
            strcmp(column->method, own.method) != 0 || strcmp(column->label, own.label) != 0 ||
            !pap_same_table(plan->hypotheses[column->first->hypothesis].model->table,
                            h->model->table) ||
            entry_at(all, (size_t)(column - all->columns), added->term)))
        column++;
    added->column = (size_t)(column - all->columns);
    if (added->column == all->column_count)
        all->columns[all->column_count++] = own;
    column->entries++;
    for (line k = 0; k < LINES; k++)
        column->width = strlen(added->lines[k]) + 2 > column->width ? strlen(added->lines[k]) + 2
                                                                    : column->width;
    all->count++;
}

/* The columns from `first` up to `end`, which make one table. */
typedef struct {
    size_t first, end;
} stretch;

static bool is_within(const entry *at, stretch part)
{
    return at->column >= part.first && at->column < part.end;
}

/* If two columns with no label would read the same, the method or the id tells them apart. */
static const char *column_words(const layout *all, size_t index)
{
    const heading *column = &all->columns[index];
    const pap_hypothesis *h = &all->result->plan->hypotheses[column->first->hypothesis];
    if (*column->label)
        return column->label;
    for (const heading *other = all->columns; other < all->columns + all->column_count; other++)
        if (other != column && strcmp(other->outcome, column->outcome) == 0 &&
            strcmp(other->subgroup, column->subgroup) == 0)
            return pap_arena_printf(&all->document->arena, "%s (%s)", column->outcome,
                                    strcmp(other->method, column->method) != 0 ? column->method
                                                                               : h->id);
    return column->outcome;
}

static void add_header(const layout *all, stretch part, pap_grid *grid)
{
    bool subgroups = false;
    pap_grid_cell(grid, "%s", "");
    for (size_t c = part.first; c < part.end; c++)
        pap_grid_cell(grid, "(%zu)", c + 1);
    pap_grid_cell(grid, "%s", "");
    for (size_t c = part.first; c < part.end; c++) {
        pap_grid_cell(grid, "%s", column_words(all, c));
        subgroups |= *all->columns[c].subgroup != '\0';
    }
    grid->subheader_rows = 1 + subgroups;
    for (size_t c = part.first; subgroups && c <= part.end; c++)
        pap_grid_cell(grid, "%s",
                      c == part.first                 ? ""
                      : *all->columns[c - 1].subgroup ? all->columns[c - 1].subgroup
                                                      : "All");
}

/* Whether each column has one value of the line, whatever the term. */
static bool stands_at_foot(const layout *all, stretch part, line k)
{
    for (const entry *at = all->entries; k >= CONTROL_MEAN && at < all->entries + all->count; at++)
        if (is_within(at, part) &&
            strcmp(at->lines[k], all->columns[at->column].first->lines[k]) != 0)
            return false;
    return k >= CONTROL_MEAN;
}

/* `term` is past the last for a line at the foot. Returns whether the line had anything in it. */
static bool add_line(const layout *all, stretch part, size_t term, line k, bool ruled,
                     pap_grid *grid)
{
    static const char *const labels[LINES] = {[ERROR] = "",
                                              [INTERVAL] = "",
                                              [P] = "p-value",
                                              [ADJUSTED_P] = "Adjusted p-value",
                                              [DECISION] = "Null rejected",
                                              [CONTROL_MEAN] = "Control mean",
                                              [ROWS] = "Observations"};
    const char **texts = PAP_NEW(&grid->arena, const char *, part.end - part.first);
    bool filled = false;
    for (size_t c = part.first; c < part.end; c++) {
        const entry *at = term < all->terms.count ? entry_at(all, c, term) : all->columns[c].first;
        texts[c - part.first] = at ? at->lines[k] : "";
        filled |= *texts[c - part.first] != '\0';
    }
    if (!filled)
        return false;
    pap_grid_cell(grid, "%s", k == ESTIMATE ? all->terms.items[term] : labels[k])->ruled = ruled;
    for (size_t c = part.first; c < part.end; c++)
        pap_grid_cell(grid, "%s", texts[c - part.first]);
    return true;
}

/* What the table's brackets hold, and which of its columns are unusual. */
static void add_column_notes(const layout *all, stretch part, const char *intervals,
                             pap_names *notes)
{
    pap_arena *arena = &all->document->arena;
    for (const entry *at = all->entries; at < all->entries + all->count; at++)
        if (is_within(at, part) && *at->lines[ERROR])
            pap_names_add(arena, notes, "Standard errors are in parentheses.");
    for (const entry *at = all->entries; at < all->entries + all->count; at++)
        if (is_within(at, part) && *at->lines[INTERVAL])
            pap_names_add(arena, notes,
                          pap_arena_printf(arena, "Square brackets hold the %s.", intervals));
    for (const entry *at = all->entries; at < all->entries + all->count; at++) {
        const pap_hypothesis *h = &all->result->plan->hypotheses[at->hypothesis];
        if (!is_within(at, part))
            continue;
        const char *where = pap_arena_printf(
            arena, "In column (%zu)%s%s", at->column + 1,
            all->columns[at->column].entries > 1 ? ", for " : "",
            all->columns[at->column].entries > 1 ? all->terms.items[at->term] : "");
        if (strcmp(intervals, "interval") == 0 && *at->lines[INTERVAL])
            pap_names_add(
                arena, notes,
                pap_arena_printf(arena, "%s, its level is %.6g%%.", where, 100 * h->level));
        if (pap_finding_is_ratio(all->result, at->hypothesis))
            pap_names_add(arena, notes,
                          pap_arena_printf(arena, "%s, the estimate is a ratio.", where));
        if (!pap_hypothesis_is_usual(h))
            pap_names_add(arena, notes,
                          pap_arena_printf(arena, "%s, the test is %s.", where,
                                           pap_alternative_words(arena, h)));
        if (all->standings[at->hypothesis] != PAP_CONFIRMATORY)
            pap_names_add(arena, notes,
                          pap_arena_printf(arena, "%s, the standing is: %s.", where,
                                           pap_standing_words[all->standings[at->hypothesis]]));
    }
}

static const char *notes_of(const layout *all, stretch part, const pap_conclusions *conclusions)
{
    pap_arena *arena = &all->document->arena;
    const pap_plan *plan = all->result->plan;
    size_t *shown = PAP_NEW(arena, size_t, all->count), count = 0;
    pap_names notes = {0}, methods = {0};
    for (const entry *at = all->entries; at < all->entries + all->count; at++)
        if (is_within(at, part)) {
            shown[count++] = at->hypothesis;
            pap_names_add(arena, &methods, all->columns[at->column].method);
        }
    add_column_notes(all, part, pap_interval_words(arena, plan, shown, count), &notes);
    pap_buffer text = {0};
    pap_buffer_puts(&text, "Notes:");
    for (size_t i = 0; i < notes.count; i++)
        pap_buffer_printf(&text, " %s", notes.items[i]);
    pap_buffer_printf(&text, " Estimated as the plan says, by %s.",
                      pap_names_join(arena, &methods));
    if (plan->design.cluster)
        pap_buffer_printf(&text, " Treatment varies by %s.", plan->design.cluster);
    const pap_conclusion conclusion =
        all->test ? conclusions->tests[all->test - plan->tests] : PAP_NOT_TESTED;
    if (all->test)
        pap_buffer_printf(&text, " %s", pap_test_describe(arena, plan, all->test));
    if (all->test && !*all->entries->lines[DECISION])
        pap_buffer_printf(&text, " Its decision: %s.", pap_conclusion_words[conclusion]);
    const char *words = pap_arena_printf(arena, "%s", text.data);
    pap_buffer_free(&text);
    return words;
}

static const char *caption_of(const layout *all, stretch part)
{
    pap_arena *arena = &all->document->arena;
    const char *name =
        !all->test ? "Effects that are in no test"
        : strcmp(all->test->id, "primary") == 0 || strcmp(all->test->id, "secondary") == 0
            ? pap_arena_printf(arena, "Effects on %s outcomes", all->test->id)
            : pap_arena_printf(arena, "Effects in the test “%s”", all->test->id);
    return part.first ? pap_arena_printf(arena, "%s (continued)", name) : name;
}

static void add_table(const layout *all, stretch part, const pap_conclusions *conclusions)
{
    char *align = pap_arena_printf(&all->document->arena, "l%*s", (int)(part.end - part.first), "");
    memset(align + 1, 'c', part.end - part.first);
    pap_grid grid = {.align = align,
                     .caption = caption_of(all, part),
                     .notes = notes_of(all, part, conclusions),
                     .journal = true};
    add_header(all, part, &grid);
    bool begun = false;
    for (size_t term = 0; term < all->terms.count; term++)
        for (line k = 0; k < LINES; k++)
            if (!stands_at_foot(all, part, k))
                begun |= add_line(all, part, term, k, begun && k == ESTIMATE, &grid);
    bool footed = false;
    for (line k = CONTROL_MEAN; k < LINES; k++)
        if (stands_at_foot(all, part, k))
            footed |= add_line(all, part, all->terms.count, k, !footed, &grid);
    pap_document_table(all->document, grid);
}

void pap_journal_tables(const pap_result *result, const pap_test *test, const size_t *hypotheses,
                        size_t count, const pap_standing *standings, pap_document *document)
{
    pap_arena *arena = &document->arena;
    const pap_conclusions conclusions = pap_conclusions_of(arena, result, NULL);
    layout all = {result,
                  test,
                  standings,
                  PAP_NEW(arena, entry, count),
                  PAP_NEW(arena, heading, count),
                  .document = document};
    for (size_t i = 0; i < count; i++) {
        all.entries[i] = entry_of(&all, &conclusions, i, hypotheses[i]);
        place(&all, &all.entries[i]);
    }
    /* The columns are shared evenly among as few tables as will hold them. */
    size_t widest = LEAST_COLUMN;
    for (size_t c = 0; c < all.column_count; c++)
        widest = all.columns[c].width > widest ? all.columns[c].width : widest;
    const size_t most = widest < ROOM ? ROOM / widest : 1,
                 tables = (all.column_count + most - 1) / most;
    for (size_t t = 0; t < tables; t++)
        add_table(&all,
                  (stretch){(t * all.column_count + tables - 1) / tables,
                            ((t + 1) * all.column_count + tables - 1) / tables},
                  &conclusions);
}
