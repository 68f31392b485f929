#include "schema/claims.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "data/read/read.h"
#include "data/read/spelling.h"
#include "schema/printed.h"

enum { MAX_CLAIMS = 100000, ZERO_P_DECIMALS = 2 };

static const struct {
    const char *name;
    pap_field_kind kind;
    bool of_sample; /* it says nothing of the effect */
} fields[PAP_CLAIM_FIELDS] = {[PAP_CLAIM_ESTIMATE] = {"estimate", PAP_FIELD_EFFECT, false},
                              [PAP_CLAIM_SE] = {"se", PAP_FIELD_ERROR, false},
                              [PAP_CLAIM_P] = {"p", PAP_FIELD_PROBABILITY, false},
                              [PAP_CLAIM_ADJUSTED_P] = {"adjusted_p", PAP_FIELD_PROBABILITY, false},
                              [PAP_CLAIM_CI_LOW] = {"ci_low", PAP_FIELD_EFFECT, false},
                              [PAP_CLAIM_CI_HIGH] = {"ci_high", PAP_FIELD_EFFECT, false},
                              [PAP_CLAIM_BOUND_LOW] = {"bound_low", PAP_FIELD_EFFECT, false},
                              [PAP_CLAIM_BOUND_HIGH] = {"bound_high", PAP_FIELD_EFFECT, false},
                              [PAP_CLAIM_N] = {"n", PAP_FIELD_COUNT, true},
                              [PAP_CLAIM_STATISTIC] = {"statistic", PAP_FIELD_RATIO, false},
                              [PAP_CLAIM_DF] = {"df", PAP_FIELD_RATIO, true},
                              [PAP_CLAIM_D] = {"d", PAP_FIELD_RATIO, false},
                              [PAP_CLAIM_ETA2] = {"eta2", PAP_FIELD_RATIO, false},
                              [PAP_CLAIM_BETA] = {"beta", PAP_FIELD_RATIO, false},
                              [PAP_CLAIM_CONTROL_MEAN] = {"control_mean", PAP_FIELD_EFFECT, true},
                              [PAP_CLAIM_TREATED_MEAN] = {"treated_mean", PAP_FIELD_EFFECT, true}};

/* The columns beside the numbers. Only the first is required. The last two are words that
 * `--table` writes. */
static const char *const labels[] = {
    "id",       "ci",   "reject", "exploratory", "other",    "follow_up", "elsewhere", "scale",
    "location", "note", "notes",  "comment",     "comments", "remarks",   "status",    "guarantee"};

enum { COLUMNS = PAP_CLAIM_FIELDS + PAP_COUNT(labels) };

static pap_table_request request_in(pap_column_request columns[COLUMNS])
{
    for (size_t i = 0; i < COLUMNS; i++)
        columns[i] = (pap_column_request){
            .name = i < PAP_CLAIM_FIELDS ? fields[i].name : labels[i - PAP_CLAIM_FIELDS],
            .want = PAP_WANT_TEXT,
            .optional = i != PAP_CLAIM_FIELDS};
    return (pap_table_request){.columns = columns, .column_count = COLUMNS, .closed = true};
}

typedef struct {
    const pap_table *table;
    pap_arena *arena;
    unsigned marks; /* the decimal marks that the table's numbers show beyond doubt */
    size_t row;
    const char *texts[PAP_CLAIM_FIELDS];   /* the row's numbers, or NULL */
    const char *columns[PAP_CLAIM_FIELDS]; /* where each stands */
} reading;

const char *pap_claim_field_name(pap_claim_field field)
{
    return fields[field].name;
}

pap_field_kind pap_claim_field_kind(pap_claim_field field)
{
    return fields[field].kind;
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
    return pap_fail_at(err, PAP_EINPUT,
                       pap_table_at(job->table, pap_table_column(job->table, name), job->row),
                       "%s holds \"%.80s\", which %s", cell_of(job, name), text_in(job, name), why);
}

/* Puts what a cell's brackets hold in the fields that it stands for, unless they have cells. */
static pap_status unpack(reading *job, const char *name, const char *inside, pap_error *err)
{
    const char *parts[2] = {inside, NULL};
    const bool interval = pap_printed_limits(job->arena, inside, parts);
    if (!interval && strcmp(name, "ci") == 0)
        return refuse(job, name, "is not two limits, such as [0.5, 1.5]", err);
    for (size_t i = 0; i < 2 && parts[i]; i++) {
        const pap_claim_field field = !interval ? PAP_CLAIM_SE
                                      : i       ? PAP_CLAIM_CI_HIGH
                                                : PAP_CLAIM_CI_LOW;
        if (job->texts[field])
            return refuse(job, name, "gives a number that another cell of the row gives too", err);
        job->texts[field] = parts[i];
        job->columns[field] = name;
    }
    return PAP_OK;
}

/* Finds the row's numbers. An estimate's cell may hold its error and its interval too. */
static pap_status gather(reading *job, pap_error *err)
{
    for (pap_claim_field field = 0; field < PAP_CLAIM_FIELDS; field++)
        job->texts[field] = stated_in(job, job->columns[field] = fields[field].name);
    pap_status status = stated_in(job, "ci") ? unpack(job, "ci", text_in(job, "ci"), err) : PAP_OK;
    const char **estimate = &job->texts[PAP_CLAIM_ESTIMATE], *inside;
    while (status == PAP_OK && *estimate && (inside = pap_printed_detach(job->arena, estimate)))
        status = unpack(job, "estimate", inside, err);
    return status;
}

static unsigned marks_of(reading job)
{
    unsigned shapes = 0;
    pap_error later;
    for (; job.row < job.table->rows && gather(&job, &later) == PAP_OK; job.row++)
        for (pap_claim_field field = 0; field < PAP_CLAIM_FIELDS; field++) {
            pap_print_reading read;
            if (fields[field].kind != PAP_FIELD_COUNT && job.texts[field] &&
                pap_printed_read(job.texts[field], &read))
                shapes |= read.number.shape;
        }
    return shapes & (PAP_SHAPE_POINT | PAP_SHAPE_COMMA);
}

/* 1,794 is a thousand and more, unless the table writes decimal commas; then 1.794 is. A count has
 * no decimals, and a probability no thousands. */
static pap_status read_number(const reading *job, const char *name, const char *text,
                              pap_field_kind kind, pap_print_reading *out, pap_error *err)
{
    if (!pap_printed_read(text, out))
        return refuse(job, name, "is not a number as printed, such as 1,794, (0.02) or <0.001",
                      err);
    const unsigned shape = out->number.shape;
    const bool count = kind == PAP_FIELD_COUNT, probability = kind == PAP_FIELD_PROBABILITY;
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
    pap_print_reading read;
    *scale = 1;
    for (pap_claim_field field = 0; field < PAP_CLAIM_FIELDS; field++) {
        const char *text = job->texts[field];
        if (fields[field].kind <= PAP_FIELD_ERROR && text && pap_printed_read(text, &read) &&
            read.percent)
            *scale = 100;
    }
    if (!stated_in(job, "scale"))
        return PAP_OK;
    if (read_number(job, "scale", text_in(job, "scale"), PAP_FIELD_EFFECT, &read, err) != PAP_OK)
        return PAP_EINPUT;
    *scale = read.number.value;
    if (*scale < 1e-15 || *scale > 1e15 || read.percent || read.relation != PAP_PRINTED_EQUAL)
        return refuse(job, "scale", "is no scale. Give 100 for percentage points, or nothing", err);
    return PAP_OK;
}

static pap_status read_field(const reading *job, pap_claim_field field, double scale,
                             pap_claim *claim, pap_error *err)
{
    const char *name = job->columns[field], *text = job->texts[field];
    const pap_field_kind kind = fields[field].kind;
    pap_print_reading read;
    if (!text)
        return PAP_OK;
    const bool probability = kind == PAP_FIELD_PROBABILITY;
    if (read_number(job, name, probability && pap_printed_is_ns(text) ? ">0.05" : text, kind, &read,
                    err) != PAP_OK)
        return PAP_EINPUT;
    if (kind == PAP_FIELD_EFFECT && *text == '(' &&
        (field == PAP_CLAIM_ESTIMATE || strchr(text, ')')) && read.number.value > 0)
        return refuse(job, name,
                      "is ambiguous: brackets may mean a negative. Write it with its sign", err);
    if (kind > PAP_FIELD_ERROR)
        scale = probability && read.percent ? 100 : 1;

    /* A spreadsheet takes (0.021) for -0.021, which these cannot be. */
    if ((probability || kind == PAP_FIELD_ERROR) && read.number.value < 0)
        read.number.value = -read.number.value;
    /* A spreadsheet also saves 0.000 as 0, which must not pass for any p below a half. A count is
     * never rounded. */
    if (probability && read.number.value == 0 && read.number.decimals < ZERO_P_DECIMALS &&
        !read.percent)
        read.number.decimals = ZERO_P_DECIMALS;
    if (kind == PAP_FIELD_COUNT && read.number.decimals < 0)
        read.number.decimals = 0;
    claim->numbers[field] = (pap_printed){.text = pap_arena_printf(job->arena, "%s", text),
                                          .cell = cell_of(job, name),
                                          .value = read.number.value,
                                          .scale = scale,
                                          .decimals = read.number.decimals,
                                          .relation = read.relation,
                                          .stars = read.stars};
    claim->stars = read.stars > claim->stars ? read.stars : claim->stars;
    claim->empty = claim->empty && fields[field].of_sample;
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

/* A row with no id accounts for a table of the paper. */
static pap_status read_excuse(const reading *job, pap_names *excused, pap_error *err)
{
    pap_claim_answer exploratory, other;
    if (read_answer(job, "exploratory", &exploratory, err) != PAP_OK ||
        read_answer(job, "other", &other, err) != PAP_OK)
        return PAP_EINPUT;
    if (!text_in(job, "location") || (exploratory != PAP_CLAIM_YES && other != PAP_CLAIM_YES))
        return pap_fail(err, PAP_EINPUT,
                        "%s is empty. Give the id of the row's hypothesis or test; or, for results "
                        "that were not planned, their location, and yes under exploratory or other",
                        cell_of(job, "id"));
    pap_names_add(job->arena, excused,
                  pap_arena_printf(job->arena, "%s", text_in(job, "location")));
    return PAP_OK;
}

static pap_status read_claim(reading *job, pap_claim *claim, pap_error *err)
{
    const pap_table *table = job->table;
    const char *id = text_in(job, "id"), *location = text_in(job, "location");
    claim->id = pap_arena_printf(job->arena, "%s", id);
    claim->location = location ? pap_arena_printf(job->arena, "%s", location) : NULL;
    claim->cell = pap_arena_printf(job->arena, "%s, %s %u", table->source, table->row_word,
                                   table->lines[job->row]);
    double scale;
    pap_claim_answer exploratory, other, follow_up;
    if (gather(job, err) != PAP_OK || read_answer(job, "other", &other, err) != PAP_OK ||
        read_scale(job, &scale, err) != PAP_OK ||
        read_answer(job, "reject", &claim->reject, err) != PAP_OK ||
        read_answer(job, "exploratory", &exploratory, err) != PAP_OK ||
        read_answer(job, "follow_up", &follow_up, err) != PAP_OK)
        return PAP_EINPUT;
    claim->exploratory = exploratory == PAP_CLAIM_YES || other == PAP_CLAIM_YES;
    claim->follow_up = follow_up == PAP_CLAIM_YES;
    const char *elsewhere = stated_in(job, "elsewhere");
    /* A column of yes and no would otherwise excuse every row. */
    if (elsewhere && strcmp(pap_cell_label(job->arena, elsewhere), "0") != 0)
        claim->elsewhere = pap_arena_printf(job->arena, "%s", elsewhere);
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
        reading job = {.table = table, .arena = &claims->arena};
        for (job.marks = marks_of(job); status == PAP_OK && job.row < table->rows; job.row++)
            status = text_in(&job, "id") ? read_claim(&job, &claims->rows[claims->count++], err)
                                         : read_excuse(&job, &claims->excused, err);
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
    pap_column_request columns[COLUMNS];
    const pap_table_request request = request_in(columns);
    const pap_status status = pap_table_read(path, &request, &table, err);
    return status == PAP_OK ? claims_of(table, out, err) : status;
}

pap_status pap_claims_parse(const char *bytes, size_t size, const char *source, pap_claims **out,
                            pap_error *err)
{
    pap_table *table;
    pap_column_request columns[COLUMNS];
    const pap_table_request request = request_in(columns);
    const pap_status status = pap_table_parse(bytes, size, source, &request, &table, err);
    return status == PAP_OK ? claims_of(table, out, err) : status;
}

void pap_claims_free(pap_claims *claims)
{
    if (claims)
        pap_arena_free(&claims->arena);
    free(claims);
}
