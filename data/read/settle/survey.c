#include "data/read/settle/survey.h"

#include <strings.h>

#include "data/read/amount.h"
#include "data/read/encoding.h"

typedef struct {
    const pap_sheet *sheet;
    pap_sheet_column *column;
    const pap_names *codes;
    size_t rows;
} surveying;

static const char *text_at(const surveying *job, size_t row)
{
    return pap_cell_text(job->sheet, job->column->cells[row]);
}

bool pap_survey_number(const pap_sheet_column *column, const char *text, pap_decimal *out)
{
    pap_amount amount;
    if (!(column->shapes & PAP_SHAPE_SIGNED) || !pap_amount_parse(text, &amount))
        return pap_spelling_number(text, out);
    *out = amount.number;
    return true;
}

void pap_survey_drop_codes(const pap_sheet *sheet, pap_sheet_column *column, const pap_names *codes)
{
    for (size_t i = 0; codes && i < codes->count; i++) {
        pap_decimal code;
        if (!pap_spelling_number(codes->items[i], &code))
            continue;
        const bool narrow = column->floats && fabs(code.value) < 1e38;
        const double value = narrow ? (float)code.value : code.value;
        for (size_t row = 0; row < sheet->table->rows; row++)
            if (column->cells[row] == value)
                column->cells[row] = NAN;
    }
}

/* A format with missing values of its own has no need to write NA, which is also Namibia. */
static bool is_blank(const surveying *job, const char *text)
{
    return !pap_sheet_is_old(job->sheet) &&
           (strcasecmp(text, "N/A") == 0 || strcasecmp(text, "NULL") == 0 ||
            (job->sheet->typed && strcmp(text, "NA") == 0));
}

static bool is_missing(const surveying *job, const char *text)
{
    if (job->codes && pap_names_has(job->codes, text))
        return true;
    if (pap_spelling_missing(text))
        return !is_blank(job, text);
    return job->codes && !pap_sheet_is_old(job->sheet) && (*text == '#' || *text == '<') &&
           (strcmp(text, "#N/A") == 0 || strcmp(text, "#NULL!") == 0 || strcmp(text, "<NA>") == 0);
}

/* Digits such as 007 stay text only for labels. Too large a number is left to be refused. */
static bool is_code(const pap_sheet_column *column, double value)
{
    return column->want & (PAP_WANT_LABELS | PAP_WANT_VALUES) &&
           (column->want == PAP_WANT_LABELS || fabs(value) <= PAP_TABLE_MAX_NUMBER);
}

static void take_number(pap_sheet_column *column, size_t row, pap_decimal number)
{
    if (number.shape == PAP_SHAPE_CODE && !is_code(column, number.value))
        number.shape = 0;
    column->shapes |= number.shape;
    if (!(number.shape & (PAP_SHAPE_COMMA_DOUBT | PAP_SHAPE_CODE)))
        column->cells[row] = number.value;
}

static unsigned shape_of_word(const surveying *job, const char *text)
{
    pap_amount amount;
    double days;
    if (pap_spelling_answer(text) >= 0)
        return PAP_SHAPE_ANSWER;
    if (job->codes && is_blank(job, text))
        return PAP_SHAPE_BLANK;
    const pap_table_request *request = job->sheet->request;
    if ((request->dates || json_object_get(request->logged.dates, job->column->name)) &&
        pap_date_parse(text, &days))
        return PAP_SHAPE_DATE;
    const bool numeric = !pap_sheet_is_old(job->sheet) && !pap_sheet_is_labels(job->column);
    return numeric && pap_amount_parse(text, &amount) ? PAP_SHAPE_AMOUNT : PAP_SHAPE_WORD;
}

static pap_status survey_cells(const surveying *job, pap_error *err)
{
    enum { KNOWN_WORDS = 256 };
    pap_sheet_column *column = job->column;
    const bool verbatim = column->want & PAP_WANT_TEXT;
    const char *words[KNOWN_WORDS] = {0}; /* a heap keeps a repeated word at one address */
    for (size_t row = 0; row < job->rows; row++) {
        const char *text = text_at(job, row);
        const char **known = &words[(uintptr_t)text % KNOWN_WORDS];
        pap_decimal number;
        if (!text || *known == text)
            continue;
        if (!verbatim && is_missing(job, text)) {
            column->cells[row] = NAN;
        } else if (!verbatim && pap_spelling_number(text, &number)) {
            take_number(column, row, number);
        } else if (!pap_spelling_utf8(text)) {
            return pap_sheet_refuse(job->sheet, column->name, row, err,
                                    " is not UTF-8 text of at most %d bytes. " PAP_ENCODING_ADVICE,
                                    PAP_TABLE_MAX_TEXT);
        } else {
            column->shapes |= verbatim ? PAP_SHAPE_WORD : shape_of_word(job, text);
            *known = text;
        }
    }
    return PAP_OK;
}

static void settle_blanks(const surveying *job)
{
    pap_sheet_column *column = job->column;
    if (column->shapes & (PAP_SHAPE_WORD | PAP_SHAPE_ANSWER) &&
        !(column->want & PAP_WANT_NUMBERS)) {
        column->shapes |= PAP_SHAPE_WORD;
        return;
    }
    for (size_t row = 0; row < job->rows; row++)
        if (text_at(job, row) && is_blank(job, text_at(job, row)))
            column->cells[row] = NAN;
}

/* Dates become days only where nothing else is. */
static void settle_dates(const surveying *job)
{
    pap_sheet_column *column = job->column;
    double days;
    for (size_t row = 0; row < job->rows; row++) {
        const char *text = text_at(job, row);
        if (text ? !pap_date_parse(text, &days) : !isnan(column->cells[row])) {
            column->shapes |= PAP_SHAPE_WORD;
            return;
        }
    }
    for (size_t row = 0; row < job->rows; row++)
        if (text_at(job, row) && pap_date_parse(text_at(job, row), &days))
            column->cells[row] = days;
    column->dates = (pap_date_scale){.units = 1};
}

/* Amounts become numbers only where all have one sign. A bare 0 is the same in any. */
static pap_status settle_amounts(const surveying *job, pap_error *err)
{
    pap_sheet_column *column = job->column;
    pap_amount first = {0}, amount;
    size_t stranger = job->rows; /* the first row with a second sign */
    for (size_t row = 0; row < job->rows && !(column->shapes & PAP_SHAPE_WORD); row++) {
        const char *text = text_at(job, row);
        if (text ? !pap_amount_parse(text, &amount) : fabs(column->cells[row]) > 0)
            column->shapes |= PAP_SHAPE_WORD;
        else if (text && !first.sign.size)
            first = amount;
        else if (text && stranger == job->rows &&
                 (amount.sign.size != first.sign.size ||
                  memcmp(amount.sign.start, first.sign.start, first.sign.size) != 0))
            stranger = row;
    }
    if (column->shapes & PAP_SHAPE_WORD || !first.sign.size)
        return PAP_OK;
    if (stranger < job->rows) {
        column->shapes |= PAP_SHAPE_WORD;
        if (column->want & PAP_WANT_LABELS && !(column->want & PAP_WANT_NUMBERS))
            return PAP_OK;
        return pap_sheet_refuse(job->sheet, column->name, stranger, err,
                                " holds \"%.80s\", and earlier rows are in %.*s. Put the whole "
                                "column in one currency or unit",
                                text_at(job, stranger), (int)first.sign.size, first.sign.start);
    }
    column->shapes |= PAP_SHAPE_SIGNED | (pap_amount_is_percent(&first) ? PAP_SHAPE_PERCENT : 0);
    for (size_t row = 0; row < job->rows; row++)
        if (text_at(job, row) && pap_amount_parse(text_at(job, row), &amount))
            take_number(column, row, amount.number);
    return PAP_OK;
}

pap_status pap_survey(const pap_sheet *sheet, pap_sheet_column *column, const pap_names *codes,
                      pap_error *err)
{
    const surveying job = {sheet, column, codes,
                           column->shapes & PAP_SHAPE_TEXT ? sheet->table->rows : 0};
    if (survey_cells(&job, err) != PAP_OK)
        return PAP_EINPUT;
    if (column->shapes & PAP_SHAPE_BLANK)
        settle_blanks(&job);
    if (column->shapes & (PAP_SHAPE_DATE | PAP_SHAPE_AMOUNT))
        pap_survey_drop_codes(sheet, column, codes);
    if (column->shapes & PAP_SHAPE_DATE)
        settle_dates(&job);
    return column->shapes & PAP_SHAPE_AMOUNT ? settle_amounts(&job, err) : PAP_OK;
}
