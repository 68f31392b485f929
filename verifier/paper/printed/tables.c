/* A table's results: stacked in a column, side by side in a row, or in one cell. */
#include <string.h>

#include "verifier/paper/printed/layout.h"
#include "verifier/paper/printed/legend.h"
#include "verifier/paper/printed/results.h"

typedef struct {
    pap_result_reader *reader;
    const pap_paper_table *table;
    pap_table_layout layout;
    pap_legend legend;
    pap_printed_result common;   /* what all its results share */
    pap_printed_result *pending; /* for each column, the one that rows below may add to */
    pap_printed_numbers **feet;  /* for each column, within the panel */
    pap_arena scratch;
} reading;

static bool is_open(const pap_printed_result *result)
{
    return result->table;
}

static unsigned stars_of(const pap_printed_result *result)
{
    unsigned most = 0;
    for (pap_claim_field field = 0; field < PAP_CLAIM_FIELDS; field++)
        most = result->own.numbers[field].stars > most ? result->own.numbers[field].stars : most;
    return most;
}

static bool has_companion(const pap_printed_result *result)
{
    return pap_result_prints(result, PAP_CLAIM_SE) || pap_result_prints(result, PAP_CLAIM_P) ||
           pap_result_prints(result, PAP_CLAIM_CI_HIGH) ||
           pap_result_prints(result, PAP_CLAIM_ADJUSTED_P) ||
           pap_result_prints(result, PAP_CLAIM_STATISTIC);
}

/* Stars are counted as the verdict counts them, and keep the level that the note gives. */
static void explain_stars(const pap_legend *legend, pap_printed *printed)
{
    const double level = printed->stars <= PAP_LEGEND_STARS ? legend->stars[printed->stars] : 0;
    if (legend->stars_mark_notes)
        printed->stars = 0;
    if (!printed->stars || level == 0)
        return;
    printed->star_level = level;
    printed->stars = level <= 0.01 ? 3 : level <= 0.05 ? 2 : 1;
}

static void close_result(reading *job, pap_printed_result *result)
{
    for (pap_claim_field field = 0; field < PAP_CLAIM_FIELDS; field++)
        explain_stars(&job->legend, &result->own.numbers[field]);
    if (result->kind == PAP_PRINTS_SUMMARY && stars_of(result))
        result->kind = PAP_PRINTS_EFFECT;
    const bool bare = !has_companion(result) && !stars_of(result);
    const pap_printed *p = &result->own.numbers[PAP_CLAIM_P];
    const bool lone_p = pap_result_is_lone_p(result);
    if (result->kind == PAP_PRINTS_EFFECT &&
        (bare || (lone_p && !(p->text && p->value <= 0.05 && p->relation != PAP_PRINTED_ABOVE))))
        result->kind = PAP_PRINTS_PERHAPS;
    if (result->level == 0)
        result->level = job->legend.level;
    if (is_open(result) && !(bare && result->kind == PAP_PRINTS_SUMMARY))
        (void)pap_result_reader_add(job->reader, result);
    *result = (pap_printed_result){0};
}

static void close_row(reading *job)
{
    for (size_t c = 0; c < job->table->columns; c++)
        if (is_open(&job->pending[c]))
            close_result(job, &job->pending[c]);
}

static size_t cell_number(const reading *job, size_t r, size_t c)
{
    return r * job->table->columns + c + 1;
}

/* A heading says what brackets hold before the note does. British notes call any "brackets". */
static pap_quantity bracketed(const reading *job, const pap_table_row_layout *row, size_t c,
                              const pap_mention *mention, const pap_printed_result *result)
{
    const pap_quantity *said = job->legend.brackets;
    const bool first = !has_companion(result);
    pap_quantity meaning = first ? row->columns[c].heading.bracketed : PAP_Q_UNSAID;
    if (!meaning && first)
        meaning = row->heading.bracketed;
    if (!meaning)
        meaning = mention->bracket == PAP_ROUND && first && !said[PAP_ROUND]
                      ? said[PAP_SQUARE]
                      : said[mention->bracket];
    if (mention->upper.text)
        return meaning == PAP_Q_SPREAD ? meaning : PAP_Q_INTERVAL;
    if (mention->percent && !result->own.numbers[PAP_CLAIM_ESTIMATE].decimals)
        return PAP_Q_SPREAD;
    return meaning == PAP_Q_INTERVAL ? PAP_Q_UNSAID : meaning;
}

/* `said` is what the row or column calls the cell. */
static void accompany(reading *job, size_t r, size_t c, const pap_mention *mention,
                      pap_quantity said, pap_printed_result *result)
{
    const pap_table_row_layout *row = &job->layout.rows[r];
    pap_quantity quantity = mention->quantity ? mention->quantity
                            : said            ? said
                                              : bracketed(job, row, c, mention, result);
    if (quantity == PAP_Q_SPREAD && row->columns[c].heading.quantity != PAP_Q_ESTIMATE)
        result->kind = PAP_PRINTS_SUMMARY;
    /* A summary's brackets are kept too, since a caption may mislead. */
    if ((!quantity || quantity == PAP_Q_SPREAD) && !has_companion(result)) {
        quantity = mention->upper.text ? PAP_Q_INTERVAL : PAP_Q_SE;
        result->error_unsaid = quantity == PAP_Q_SE;
    }
    if (quantity && pap_result_take(result, mention, quantity, cell_number(job, r, c)) &&
        result->level == 0)
        result->level =
            row->columns[c].heading.level > 0 ? row->columns[c].heading.level : row->heading.level;
}

static void accompany_all(reading *job, size_t r, size_t c, size_t from, pap_quantity said,
                          pap_printed_result *result)
{
    const pap_mentions *cell = &job->layout.rows[r].cells[c];
    for (size_t i = from; i < cell->count; i++)
        accompany(job, r, c, &cell->items[i], i ? PAP_Q_UNSAID : said, result);
}

static pap_printed_result *open_result(reading *job, size_t r, size_t c)
{
    const pap_table_row_layout *row = &job->layout.rows[r];
    pap_arena *arena = job->reader->arena;
    pap_printed_result *result = &job->pending[c];
    if (!job->feet[c])
        job->feet[c] = PAP_NEW(arena, pap_printed_numbers, 1);
    *result = job->common;
    result->foot = job->feet[c];
    result->row = row->label;
    result->column = row->columns[c].label;
    result->panel = row->panel;
    if (pap_wording_has_caveat(
            pap_wording(&job->scratch, pap_arena_printf(&job->scratch, "%s. %s. %s", result->panel,
                                                        result->row, result->column))))
        result->caveat = PAP_CAVEAT;
    return result;
}

static pap_printed_result *open_estimate(reading *job, size_t r, size_t c, pap_quantity said)
{
    const pap_table_row_layout *row = &job->layout.rows[r];
    const pap_mention *lead = row->cells[c].items;
    pap_printed_result *result = open_result(job, r, c);
    const bool mean = said == PAP_Q_MEAN || said == PAP_Q_CONTROL_MEAN ||
                      (!said && row->heading.quantity == PAP_Q_MEAN);
    const bool count = lead->fraction || (row->cells[c].count > 1 && lead[1].fraction);
    result->kind = mean || count ? PAP_PRINTS_SUMMARY : PAP_PRINTS_EFFECT;
    (void)pap_result_take(result, lead, PAP_Q_ESTIMATE, cell_number(job, r, c));
    accompany_all(job, r, c, 1, PAP_Q_UNSAID, result);
    return result;
}

/* An N or a control mean beside a row's only effect is that effect's, if the row has just one. */
static void share_sample(reading *job, size_t r, pap_quantity quantity)
{
    const pap_table_row_layout *row = &job->layout.rows[r];
    size_t givers = 0, takers = 0, giver = 0, taker = 0;
    for (size_t c = 0; c < job->table->columns; c++) {
        if (row->cells[c].count && row->columns[c].heading.quantity == quantity) {
            givers++;
            giver = c;
        }
        if (is_open(&job->pending[c]) && job->pending[c].kind == PAP_PRINTS_EFFECT) {
            takers++;
            taker = c;
        }
    }
    if (givers == 1 && takers == 1 && !row->cells[giver].items->fraction)
        (void)pap_result_take(&job->pending[taker], row->cells[giver].items, quantity,
                              cell_number(job, r, giver));
}

static bool names_beta(reading *job, const char *label)
{
    return pap_wording_find(pap_wording(&job->scratch, label), "β|beta");
}

/* As in SPSS's columns B, SE, β, t and p. */
static bool is_beta_of(reading *job, const pap_printed_result *result, const char *label)
{
    return result && result->kind == PAP_PRINTS_EFFECT &&
           pap_result_prints(result, PAP_CLAIM_ESTIMATE) &&
           !pap_result_prints(result, PAP_CLAIM_P) && !pap_result_prints(result, PAP_CLAIM_BETA) &&
           names_beta(job, label) && !names_beta(job, result->column);
}

static void read_across(reading *job, size_t r)
{
    const pap_table_row_layout *row = &job->layout.rows[r];
    pap_printed_result *current = NULL;
    size_t untested = 0; /* the effects since the last column of tests */
    close_row(job);
    for (size_t c = 0; c < job->table->columns; c++) {
        const pap_mention *lead = row->cells[c].items;
        if (!row->cells[c].count)
            continue;
        pap_quantity said = lead->quantity ? lead->quantity : row->columns[c].heading.quantity;
        if (said <= PAP_Q_ESTIMATE && is_beta_of(job, current, row->columns[c].label))
            said = PAP_Q_BETA;
        const bool joins =
            current && (current->kind == PAP_PRINTS_EFFECT || !pap_quantity_is_test(said));
        if (said == PAP_Q_N || said == PAP_Q_FIT)
            continue;
        if (!pap_quantity_accompanies(said) && !lead->bracket && !lead->upper.text) {
            current = open_estimate(job, r, c, said);
            untested += current->kind == PAP_PRINTS_EFFECT;
        } else if (joins) {
            const bool had_p = pap_result_prints(current, PAP_CLAIM_P);
            accompany_all(job, r, c, 0, pap_quantity_accompanies(said) ? said : PAP_Q_UNSAID,
                          current);
            /* After two effects, one p may be of their difference. */
            if (untested > 1 && !had_p && pap_result_prints(current, PAP_CLAIM_P))
                current->own.unsure |= 1U << PAP_CLAIM_P;
            untested = pap_quantity_is_test(said) ? 0 : untested;
        } else if (pap_quantity_is_test(said)) {
            accompany_all(job, r, c, 0, said, current = open_result(job, r, c));
        }
    }
    share_sample(job, r, PAP_Q_N);
    share_sample(job, r, PAP_Q_CONTROL_MEAN);
}

/* Whether the row goes on with the one above: it is in brackets, or has no label and gives the
 * errors that are lacking. */
static bool goes_on(const reading *job, const pap_table_row_layout *row)
{
    bool in_brackets = true, lacking = !*row->label;
    for (size_t c = 0; c < job->table->columns; c++) {
        const pap_mention *lead = row->cells[c].items;
        const pap_quantity said = row->columns[c].heading.quantity;
        if (!row->cells[c].count || said == PAP_Q_N || pap_quantity_is_test(said))
            continue;
        in_brackets = in_brackets && (lead->bracket || lead->upper.text ||
                                      pap_quantity_accompanies(lead->quantity));
        lacking = lacking && is_open(&job->pending[c]) && !has_companion(&job->pending[c]) &&
                  !lead->number.stars && row->cells[c].count == 1;
    }
    bool any = false;
    for (size_t c = 0; c < job->table->columns; c++)
        any |= row->cells[c].count && is_open(&job->pending[c]) &&
               pap_result_prints(&job->pending[c], PAP_CLAIM_ESTIMATE);
    return any && (in_brackets || lacking);
}

/* A bracket under no estimate shows that the columns may have slipped. */
static bool has_stray_bracket(const reading *job, const pap_table_row_layout *row)
{
    for (size_t c = 0; c < job->table->columns; c++)
        if (row->cells[c].count && row->cells[c].items->bracket && !is_open(&job->pending[c]) &&
            !row->columns[c].heading.quantity)
            return true;
    return false;
}

static void read_below(reading *job, size_t r, pap_quantity said)
{
    const pap_table_row_layout *row = &job->layout.rows[r];
    const bool slipped = has_stray_bracket(job, row);
    for (size_t c = 0; c < job->table->columns; c++) {
        pap_printed_result *result = &job->pending[c];
        if (!is_open(result))
            continue;
        result->recognised |= slipped;
        accompany_all(job, r, c, 0, said, result);
        /* A long label may be set on two rows. */
        if (!said && *row->label)
            result->row =
                pap_arena_printf(job->reader->arena, "%.600s %s", result->row, row->label);
    }
}

/* A p at the foot may be of any test. */
static void read_foot(reading *job, size_t r)
{
    const pap_table_row_layout *row = &job->layout.rows[r];
    close_row(job);
    for (size_t c = 0; c < job->table->columns; c++)
        if (row->cells[c].count && job->feet[c] &&
            pap_numbers_take(job->feet[c], row->cells[c].items, row->heading.quantity,
                             cell_number(job, r, c)))
            job->feet[c]->unsure |= ~(1U << PAP_CLAIM_N | 1U << PAP_CLAIM_CONTROL_MEAN);
}

/* As "p-value: Cash = Training". Each p is a result only if it is a hypothesis's. */
static void read_comparisons(reading *job, size_t r)
{
    const pap_table_row_layout *row = &job->layout.rows[r];
    const char *wording = pap_wording(&job->scratch, row->label);
    if (!pap_wording_find(wording, "p|pval*") || !pap_wording_find(wording, "=|vs|versus|equal*"))
        return;
    for (size_t c = 0; c < job->table->columns; c++) {
        if (row->cells[c].count != 1)
            continue;
        pap_printed_result *result = open_result(job, r, c);
        result->foot = NULL;
        result->kind = PAP_PRINTS_PERHAPS;
        if (pap_result_take(result, row->cells[c].items, PAP_Q_OTHER_P, cell_number(job, r, c)))
            close_result(job, result);
        *result = (pap_printed_result){0};
    }
}

static bool is_foot(pap_quantity quantity)
{
    return quantity == PAP_Q_N || quantity == PAP_Q_CONTROL_MEAN || quantity == PAP_Q_FIT;
}

static void read_rows(reading *job)
{
    bool footed = false, pending = false;
    for (size_t r = 0; r < job->table->rows; r++) {
        const pap_table_row_layout *row = &job->layout.rows[r];
        if (!row->cells)
            continue;
        const pap_quantity said = row->heading.quantity;
        const bool accompanies = pap_quantity_accompanies(said);
        if (row->opens_panel && !is_foot(said) && !accompanies) {
            close_row(job);
            memset(job->feet, 0, job->table->columns * sizeof(pap_printed_numbers *));
            footed = pending = false;
        }
        if (pending && !is_foot(said) && (accompanies || goes_on(job, row))) {
            read_below(job, r, accompanies ? said : PAP_Q_UNSAID);
        } else if (is_foot(said) || accompanies) {
            read_foot(job, r);
            if (said == PAP_Q_FIT)
                read_comparisons(job, r);
            footed |= said == PAP_Q_N;
            pending = false;
        } else {
            /* Each term may have an N of its own. */
            if (footed)
                memset(job->feet, 0, job->table->columns * sizeof(pap_printed_numbers *));
            read_across(job, r);
            footed = false;
            pending = true;
        }
    }
    close_row(job);
}

static bool lists_regressors(reading *job)
{
    for (size_t r = 0; r < job->table->rows; r++)
        if (job->layout.rows[r].cells &&
            pap_wording_is(pap_wording(&job->scratch, job->layout.rows[r].label),
                           "constant|intercept|cons"))
            return true;
    return false;
}

void pap_table_results_read(pap_result_reader *reader, const pap_paper_table *table)
{
    pap_arena *arena = reader->arena;
    reading job = {reader, table, .layout = pap_table_lay_out(arena, table, reader->typography)};
    const char *notes = pap_wording(&job.scratch, job.layout.notes);
    const char *caption = pap_wording(&job.scratch, table->caption);
    job.legend = pap_legend_read(
        &job.scratch, pap_arena_printf(&job.scratch, "%s. %s", job.layout.notes, table->caption));
    job.common = (pap_printed_result){
        .table = table,
        .location = table->location,
        .context = table->caption,
        .among_regressors = lists_regressors(&job),
        .caveat = pap_wording_has_caveat(caption) ? PAP_CAVEAT
                  : pap_wording_has_caveat(notes) ? PAP_CAVEAT_IN_NOTES
                                                  : PAP_NO_CAVEAT,
        .follow_up = pap_wording_has_follow_up(caption) || pap_wording_has_follow_up(notes),
        .recognised = table->recognised};
    job.pending = PAP_NEW(&job.scratch, pap_printed_result, table->columns);
    job.feet = PAP_NEW(&job.scratch, pap_printed_numbers *, table->columns);
    read_rows(&job);
    for (size_t i = 0; i < job.layout.prose.count; i++)
        pap_passage_results_read(reader, &(pap_passage){table->location, job.layout.prose.items[i],
                                                        .recognised = table->recognised});
    pap_arena_free(&job.scratch);
}
