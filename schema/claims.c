#include "schema/claims.h"

#include <stdlib.h>
#include <strings.h>

#include "data/read/read.h"
#include "data/read/spelling.h"
#include "schema/printed.h"

enum { MAX_CLAIMS = 100000, ZERO_P_DECIMALS = 2 };

/* The numbers come first, in the order of pap_claim_field. */
static const pap_column_request columns[] = {
    {"estimate", PAP_WANT_TEXT, true},  {"se", PAP_WANT_TEXT, true},
    {"p", PAP_WANT_TEXT, true},         {"adjusted_p", PAP_WANT_TEXT, true},
    {"ci_low", PAP_WANT_TEXT, true},    {"ci_high", PAP_WANT_TEXT, true},
    {"bound_low", PAP_WANT_TEXT, true}, {"bound_high", PAP_WANT_TEXT, true},
    {"n", PAP_WANT_TEXT, true},         {"id", PAP_WANT_TEXT, false},
    {"reject", PAP_WANT_TEXT, true},    {"exploratory", PAP_WANT_TEXT, true},
    {"scale", PAP_WANT_TEXT, true},     {"location", PAP_WANT_TEXT, true},
    {"note", PAP_WANT_TEXT, true},      {"notes", PAP_WANT_TEXT, true},
    {"comment", PAP_WANT_TEXT, true},   {"comments", PAP_WANT_TEXT, true},
    {"remarks", PAP_WANT_TEXT, true}};

static const pap_table_request request = {
    .columns = columns, .column_count = PAP_COUNT(columns), .closed = true};

typedef struct {
    const pap_table *table;
    pap_arena *arena;
    unsigned marks; /* the decimal marks that the table's numbers show beyond doubt */
    size_t row;
} reading;

const char *pap_claim_field_name(pap_claim_field field)
{
    return columns[field].name;
}

/* The current row's text in that column, or NULL. */
static const char *text_in(const reading *job, const char *name)
{
    const pap_column *column = pap_table_column(job->table, name);
    if (!column || column->codes[job->row] == PAP_NO_CODE)
        return NULL;
    return column->levels[column->codes[job->row]];
}

static const char *stated_in(const reading *job, const char *name)
{
    const char *text = text_in(job, name);
    return text && !pap_printed_is_blank(text) ? text : NULL;
}

static const char *cell_of(const reading *job, const char *name)
{
    return pap_table_cell(job->arena, job->table, pap_table_column(job->table, name), job->row);
}

static pap_status refuse(const reading *job, const char *name, const char *why, pap_error *err)
{
    return pap_fail(err, PAP_EINPUT, "%s holds \"%.80s\", which %s", cell_of(job, name),
                    text_in(job, name), why);
}

static unsigned marks_of(const pap_table *table)
{
    unsigned shapes = 0;
    for (pap_claim_field field = 0; field < PAP_CLAIM_N; field++) {
        const pap_column *column = pap_table_column(table, columns[field].name);
        pap_print_reading read;
        for (size_t i = 0; column && i < column->level_count; i++)
            if (pap_printed_read(column->levels[i], &read))
                shapes |= read.number.shape;
    }
    return shapes & (PAP_SHAPE_POINT | PAP_SHAPE_COMMA);
}

/* 1,794 is a thousand and more, unless the table writes decimal commas; then 1.794 is. A count has
 * no decimals, and a probability no thousands. */
static pap_status read_number(const reading *job, const char *name, pap_print_reading *out,
                              pap_error *err)
{
    if (!pap_printed_read(text_in(job, name), out))
        return refuse(job, name, "is not a number as printed, such as 1,794, (0.02) or <0.001",
                      err);
    const unsigned shape = out->number.shape;
    const bool count = strcmp(name, "n") == 0;
    const bool probability = strcmp(name, "p") == 0 || strcmp(name, "adjusted_p") == 0;
    if (!(shape & (PAP_SHAPE_POINT_DOUBT | PAP_SHAPE_COMMA_DOUBT)) || probability)
        return PAP_OK;
    if (!count && job->marks == (PAP_SHAPE_POINT | PAP_SHAPE_COMMA))
        return refuse(job, name,
                      "is ambiguous: the table has both decimal points and decimal commas. Use one",
                      err);
    if (count || (shape == PAP_SHAPE_COMMA_DOUBT) != (job->marks == PAP_SHAPE_COMMA))
        out->number = pap_spelling_thousands(out->number);
    return PAP_OK;
}

/* Without a `scale`, a percent sign on any of the row's effects puts them all in percent. */
static pap_status read_scale(const reading *job, double *scale, pap_error *err)
{
    static const char *const effects[] = {"estimate", "se",        "ci_low",
                                          "ci_high",  "bound_low", "bound_high"};
    pap_print_reading read;
    *scale = 1;
    for (size_t i = 0; i < PAP_COUNT(effects); i++)
        if (text_in(job, effects[i]) && pap_printed_read(text_in(job, effects[i]), &read) &&
            read.percent)
            *scale = 100;
    if (!stated_in(job, "scale"))
        return PAP_OK;
    if (read_number(job, "scale", &read, err) != PAP_OK)
        return PAP_EINPUT;
    *scale = read.number.value;
    if (*scale < 1e-15 || *scale > 1e15 || read.percent || read.relation != PAP_PRINTED_EQUAL)
        return refuse(job, "scale", "is no scale. Give 100 for percentage points, or nothing", err);
    return PAP_OK;
}

static pap_status read_field(const reading *job, pap_claim_field field, double scale,
                             pap_claim *claim, pap_error *err)
{
    const char *name = columns[field].name, *text = stated_in(job, name);
    pap_print_reading read;
    if (!text)
        return PAP_OK;
    if (read_number(job, name, &read, err) != PAP_OK)
        return PAP_EINPUT;
    if (field == PAP_CLAIM_ESTIMATE && *text == '(' && read.number.value > 0)
        return refuse(job, name,
                      "is ambiguous: brackets may mean a negative. Write it with its sign", err);
    const bool probability = field == PAP_CLAIM_P || field == PAP_CLAIM_ADJUSTED_P;
    if (probability || field == PAP_CLAIM_N)
        scale = probability && read.percent ? 100 : 1;

    /* A spreadsheet takes (0.021) for -0.021, which these cannot be. */
    if ((probability || field == PAP_CLAIM_SE) && read.number.value < 0)
        read.number.value = -read.number.value;
    /* A spreadsheet also saves 0.000 as 0, which must not pass for any p below a half. A count is
     * never rounded. */
    if (probability && read.number.value == 0 && read.number.decimals < ZERO_P_DECIMALS &&
        !read.percent)
        read.number.decimals = ZERO_P_DECIMALS;
    if (field == PAP_CLAIM_N && read.number.decimals < 0)
        read.number.decimals = 0;
    claim->numbers[field] = (pap_printed){.text = pap_arena_printf(job->arena, "%s", text),
                                          .cell = cell_of(job, name),
                                          .value = read.number.value,
                                          .scale = scale,
                                          .decimals = read.number.decimals,
                                          .relation = read.relation};
    claim->stars = read.stars > claim->stars ? read.stars : claim->stars;
    claim->empty = false;
    return PAP_OK;
}

/* Whether it is the column's own word: "exploratory", or "reject", "rejects" or "rejected". */
static bool is_own_word(const char *text, const char *name)
{
    return strncasecmp(text, name, strlen(name)) == 0 &&
           (!text[strlen(name)] || strcasecmp(text + strlen(name), "s") == 0 ||
            strcasecmp(text + strlen(name), "ed") == 0);
}

/* The column's own word counts as yes, and after "not" as no, as pap's tables print them. */
static pap_status read_answer(const reading *job, const char *name, pap_claim_answer *out,
                              pap_error *err)
{
    const char *text = stated_in(job, name);
    *out = PAP_CLAIM_UNSTATED;
    if (!text)
        return PAP_OK;
    const char *label = pap_cell_label(job->arena, text);
    if (strcmp(label, "1") == 0 || strcasecmp(label, "y") == 0 || is_own_word(label, name))
        *out = PAP_CLAIM_YES;
    else if (strcmp(label, "0") == 0 || strcasecmp(label, "n") == 0 ||
             (strncasecmp(label, "not ", 4) == 0 && is_own_word(label + 4, name)))
        *out = PAP_CLAIM_NO;
    return *out == PAP_CLAIM_UNSTATED ? refuse(job, name, "is neither yes nor no", err) : PAP_OK;
}

static pap_status read_claim(const reading *job, pap_claim *claim, pap_error *err)
{
    const pap_table *table = job->table;
    const char *id = text_in(job, "id"), *location = text_in(job, "location");
    if (!id)
        return pap_fail(err, PAP_EINPUT,
                        "%s is empty. Put each claim on one row, with the id of its hypothesis or "
                        "test, or remove the row",
                        cell_of(job, "id"));
    claim->id = pap_arena_printf(job->arena, "%s", id);
    claim->location = location ? pap_arena_printf(job->arena, "%s", location) : NULL;
    claim->cell = pap_arena_printf(job->arena, "%s, %s %u", table->source, table->row_word,
                                   table->lines[job->row]);
    double scale;
    pap_claim_answer exploratory;
    if (read_scale(job, &scale, err) != PAP_OK ||
        read_answer(job, "reject", &claim->reject, err) != PAP_OK ||
        read_answer(job, "exploratory", &exploratory, err) != PAP_OK)
        return PAP_EINPUT;
    claim->exploratory = exploratory == PAP_CLAIM_YES;
    claim->empty = claim->reject == PAP_CLAIM_UNSTATED;
    pap_status status = PAP_OK;
    for (pap_claim_field field = 0; status == PAP_OK && field < PAP_CLAIM_FIELDS; field++)
        status = read_field(job, field, scale, claim, err);
    return status;
}

/* Releases the table. */
static pap_status claims_of(pap_table *table, pap_claims **out, pap_error *err)
{
    pap_claims *claims = pap_alloc(1, sizeof *claims);
    pap_status status = PAP_OK;
    if (!table->rows || table->rows > MAX_CLAIMS) {
        status = pap_fail(err, PAP_EINPUT, "%s has %zu claims below its header. Give from 1 to %d",
                          table->source, table->rows, MAX_CLAIMS);
    } else {
        claims->source = pap_arena_printf(&claims->arena, "%s", table->source);
        claims->rows = PAP_NEW(&claims->arena, pap_claim, table->rows);
        claims->count = table->rows;
        reading job = {table, &claims->arena, marks_of(table), 0};
        for (; status == PAP_OK && job.row < table->rows; job.row++)
            status = read_claim(&job, &claims->rows[job.row], err);
    }
    pap_table_free(table);
    if (status == PAP_OK)
        *out = claims;
    else
        pap_claims_free(claims);
    return status;
}

pap_status pap_claims_read(const char *path, pap_claims **out, pap_error *err)
{
    pap_table *table;
    const pap_status status = pap_table_read(path, &request, &table, err);
    return status == PAP_OK ? claims_of(table, out, err) : status;
}

pap_status pap_claims_parse(const char *bytes, size_t size, const char *source, pap_claims **out,
                            pap_error *err)
{
    pap_table *table;
    const pap_status status = pap_table_parse(bytes, size, source, &request, &table, err);
    return status == PAP_OK ? claims_of(table, out, err) : status;
}

void pap_claims_free(pap_claims *claims)
{
    if (claims)
        pap_arena_free(&claims->arena);
    free(claims);
}
