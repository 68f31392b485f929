#include "data/read/settle/values.h"

#include "base/number.h"
#include "data/read/amount.h"
#include "data/read/settle/floats.h"
#include "data/read/settle/survey.h"

enum {
    DOUBTS = PAP_SHAPE_POINT_DOUBT | PAP_SHAPE_COMMA_DOUBT,
    MARKS = PAP_SHAPE_POINT | PAP_SHAPE_COMMA
};

/* The column's decimal mark: its own cells say, or else the other columns of a file that is split
 * at semicolons or tabs, or typed by hand. 0 if nothing does, and both if they disagree. */
static unsigned decimal_mark(const pap_sheet *sheet, const pap_sheet_column *column,
                             unsigned file_shapes)
{
    if (column->shapes & MARKS)
        return column->shapes & MARKS;
    const bool anywhere = sheet->delimiter == ';' || sheet->typed_by_hand;
    if (!anywhere && (!sheet->delimiter || sheet->delimiter == ','))
        return column->shapes & PAP_SHAPE_COMMA_DOUBT ? 0 : PAP_SHAPE_POINT;
    if (file_shapes & PAP_SHAPE_COMMA)
        return file_shapes & PAP_SHAPE_POINT ? 0 : PAP_SHAPE_COMMA;
    if (column->shapes & PAP_SHAPE_COMMA_DOUBT)
        return 0;
    return !anywhere || file_shapes & PAP_SHAPE_POINT ? PAP_SHAPE_POINT : 0;
}

/* A row whose number could have been written with a doubtful point, or has any fraction. */
static size_t fractional_row(const pap_sheet *sheet, const pap_sheet_column *column, bool doubtful)
{
    for (size_t row = 0; row < sheet->table->rows; row++) {
        const double size = fabs(column->cells[row]);
        pap_decimal number;
        if (size > floor(size) &&
            (!doubtful || (pap_spelling_number(pap_number_text(size).text, &number) &&
                           number.shape == PAP_SHAPE_POINT_DOUBT)))
            return row;
    }
    return 0;
}

static pap_status check_marks(const pap_sheet *sheet, const pap_sheet_column *column, unsigned mark,
                              pap_error *err)
{
    if (mark != MARKS && (mark == PAP_SHAPE_POINT || !(column->shapes & PAP_SHAPE_POINT_DOUBT)))
        return PAP_OK;
    return pap_sheet_refuse(
        sheet, column->name, fractional_row(sheet, column, mark != MARKS), err,
        ": %s. Save the numbers with one decimal mark and no thousands separator%s",
        mark == MARKS ? "this column mixes decimal points and decimal commas"
                      : "a point as in 1.234 is ambiguous here, since it may mark thousands",
        sheet->typed_by_hand ? ", or as numbers and not as text" : "");
}

/* Yes and no are 1 and 0 only where nothing else is: beside "maybe" or 7 they are words. */
static bool is_binary(const pap_sheet *sheet, const pap_sheet_column *column)
{
    if (column->shapes & (PAP_SHAPE_WORD | DOUBTS | PAP_SHAPE_CODE) ||
        !(column->shapes & PAP_SHAPE_ANSWER))
        return false;
    for (size_t row = 0; row < sheet->table->rows; row++)
        if (!isnan(column->cells[row]) && column->cells[row] != 0 && column->cells[row] != 1)
            return false;
    return true;
}

/* Turns the remaining text into numbers where it is any. */
static pap_status convert(const pap_sheet *sheet, pap_sheet_column *column, unsigned mark,
                          bool numeric, pap_error *err)
{
    if (!(column->shapes & (PAP_SHAPE_ANSWER | PAP_SHAPE_COMMA_DOUBT)))
        return PAP_OK;
    const bool binary = is_binary(sheet, column);
    for (size_t row = 0; row < sheet->table->rows; row++) {
        const char *text = pap_cell_text(sheet, column->cells[row]);
        pap_decimal number;
        if (text && binary)
            column->cells[row] = pap_spelling_answer(text);
        if (!text || binary || !pap_survey_number(column, text, &number) ||
            number.shape == PAP_SHAPE_CODE)
            continue;
        if (mark == PAP_SHAPE_COMMA)
            column->cells[row] = number.value;
        else if (mark == PAP_SHAPE_POINT)
            column->cells[row] = pap_spelling_thousands(number).value;
        else if (numeric)
            return pap_sheet_refuse_cell(
                sheet, column, row,
                "which is ambiguous: the comma may mark thousands or decimals. Save the "
                "numbers with a decimal point and no thousands separator",
                err);
    }
    return PAP_OK;
}

/* "8772 kg" is a word, and each weight would become a category of its own. So a column is refused
 * if most of it is such measures, and two of them have one unit and different numbers. */
static pap_status check_measures(const pap_sheet *sheet, const pap_sheet_column *column,
                                 pap_error *err)
{
    enum { MOST_UNITS = 16, MOST_OTHERS = 1000 };
    pap_amount units[MOST_UNITS], measure;
    size_t unit_count = 0, measures = 0, others = 0, telling = SIZE_MAX;
    for (size_t row = 0; row < sheet->table->rows && others <= measures + MOST_OTHERS; row++) {
        const char *text = pap_cell_text(sheet, column->cells[row]);
        if (!text || !(pap_measure_parse(text, &measure) || pap_amount_parse(text, &measure))) {
            others += text != NULL;
            continue;
        }
        measures++;
        size_t i = 0;
        while (i < unit_count &&
               (units[i].sign.size != measure.sign.size ||
                memcmp(units[i].sign.start, measure.sign.start, measure.sign.size) != 0))
            i++;
        if (i == unit_count && i < MOST_UNITS)
            units[unit_count++] = measure;
        else if (i < unit_count && telling == SIZE_MAX &&
                 units[i].number.value != measure.number.value)
            telling = row;
    }
    if (measures <= others || telling == SIZE_MAX)
        return PAP_OK;
    return pap_sheet_refuse_cell(sheet, column, telling,
                                 "a number with its unit, which would be taken for a category. "
                                 "Keep the number alone; or if these are labels, list the column "
                                 "in data.categorical, or as the source's \"text\"",
                                 err);
}

/* Among "$5", "$7" and "unknown", the last is the word. */
static bool blames_other_words(const pap_sheet *sheet, const pap_sheet_column *column)
{
    pap_amount amount;
    for (size_t row = 0; column->shapes & PAP_SHAPE_AMOUNT && row < sheet->table->rows; row++) {
        const char *text = pap_cell_text(sheet, column->cells[row]);
        if (text && !pap_amount_parse(text, &amount))
            return true;
    }
    return false;
}

static pap_status check_words(const pap_sheet *sheet, const pap_sheet_column *column, bool *words,
                              pap_error *err)
{
    const size_t rows = column->shapes & PAP_SHAPE_TEXT ? sheet->table->rows : 0;
    const bool amounts = blames_other_words(sheet, column);
    size_t word = 0, number = 0, word_count = 0, number_count = 0;
    for (size_t row = rows; row--;) {
        const char *text = pap_cell_text(sheet, column->cells[row]);
        pap_decimal code;
        pap_amount amount;
        const bool coded = text && column->shapes & PAP_SHAPE_CODE &&
                           pap_spelling_number(text, &code) && code.shape == PAP_SHAPE_CODE;
        if (text && !coded && !(amounts && pap_amount_parse(text, &amount))) {
            word = row;
            word_count++;
        } else if (text || !isnan(column->cells[row])) {
            number = row;
            number_count++;
        }
    }
    *words = word_count > 0 || (column->want & PAP_WANT_VALUES && column->shapes & PAP_SHAPE_CODE);
    if (*words && column->want & PAP_WANT_NUMBERS)
        return pap_sheet_refuse_cell(
            sheet, column, word,
            "which is not a number. Mend the cell; if it marks a missing value, a plan "
            "can list it in data.missing",
            err);
    if (!*words || column->want & PAP_WANT_LABELS || sheet->request->lenient)
        return PAP_OK;
    if (!number_count || column->want != PAP_WANT_EITHER)
        return pap_sheet_is_old(sheet) ? PAP_OK : check_measures(sheet, column, err);
    return pap_sheet_refuse_cell(
        sheet, column, word_count <= number_count ? word : number,
        "so the column mixes numbers and words. Mend the cell; or a plan can list it in "
        "data.missing, or the column in data.categorical",
        err);
}

/* Percentages become hundredths, and dates days. */
static void rescale(const pap_sheet *sheet, pap_sheet_column *column)
{
    const pap_date_scale dates = column->dates;
    double *cells = column->cells;
    for (size_t row = 0; column->shapes & PAP_SHAPE_PERCENT && row < sheet->table->rows; row++)
        cells[row] = isnan(cells[row]) ? cells[row] : pap_hundredth(cells[row]);
    for (size_t row = 0; dates.units > 0 && row < sheet->table->rows; row++)
        cells[row] = isnan(cells[row]) ? cells[row] : (cells[row] - dates.origin) / dates.units;
    column->floats = column->floats && dates.units == 0;
}

pap_status pap_values_decide(const pap_sheet *sheet, pap_sheet_column *column,
                             const pap_names *codes, unsigned file_shapes, bool *words,
                             pap_error *err)
{
    *words = true;
    if (column->want & PAP_WANT_TEXT)
        return PAP_OK;
    const unsigned mark = decimal_mark(sheet, column, file_shapes);
    const bool numeric = column->want & PAP_WANT_NUMBERS ||
                         (column->want & PAP_WANT_EITHER && !(column->shapes & PAP_SHAPE_WORD));
    pap_survey_drop_codes(sheet, column, codes);
    pap_status status = convert(sheet, column, mark, numeric, err);
    if (status == PAP_OK && column->shapes & PAP_SHAPE_COMMA_DOUBT)
        pap_survey_drop_codes(sheet, column, codes);
    if (status == PAP_OK)
        status = check_words(sheet, column, words, err);
    if (status == PAP_OK && numeric)
        status = check_marks(sheet, column, mark, err);
    if (status != PAP_OK || *words)
        return status;
    rescale(sheet, column);
    if (pap_floats_settle(sheet, column))
        pap_survey_drop_codes(sheet, column, codes);
    return PAP_OK;
}

void pap_values_read_codes(const pap_sheet *sheet, pap_sheet_column *column)
{
    for (size_t row = 0; column->shapes & PAP_SHAPE_CODE && row < sheet->table->rows; row++) {
        const char *text = pap_cell_text(sheet, column->cells[row]);
        pap_decimal number;
        if (text && pap_spelling_number(text, &number))
            column->cells[row] = number.value;
    }
}
