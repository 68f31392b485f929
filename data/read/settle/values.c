#include "data/read/settle/values.h"

#include "base/number.h"

enum {
    DOUBTS = PAP_SHAPE_POINT_DOUBT | PAP_SHAPE_COMMA_DOUBT,
    MARKS = PAP_SHAPE_POINT | PAP_SHAPE_COMMA,
    KNOWN_WORDS = 256,
    SHAPE_WORD = 2 * PAP_SHAPE_TEXT,
    SHAPE_ANSWER = 4 * PAP_SHAPE_TEXT
};

/* `data.csv, line 3, column "y" holds "abc", ` and then the rest. */
static pap_status refuse(const pap_sheet *sheet, const pap_sheet_column *column, size_t row,
                         const char *rest, pap_error *err)
{
    pap_arena arena = {0};
    const char *text = pap_cell_text(sheet, column->cells[row]);
    const pap_numeral numeral = pap_number_text(text ? 0 : column->cells[row]);
    pap_error_set(err, "%s holds \"%.80s\", %s", pap_sheet_where(&arena, sheet, column->name, row),
                  text ? text : numeral.text, rest);
    pap_arena_free(&arena);
    return PAP_EINPUT;
}

static pap_status refuse_bytes(const pap_sheet *sheet, const pap_sheet_column *column, size_t row,
                               pap_error *err)
{
    pap_arena arena = {0};
    pap_error_set(err,
                  "%s is not UTF-8 text of at most %d bytes. If the file is not damaged, save it "
                  "as \"CSV UTF-8\"",
                  pap_sheet_where(&arena, sheet, column->name, row), PAP_TABLE_MAX_TEXT);
    pap_arena_free(&arena);
    return PAP_EINPUT;
}

/* Digits such as 007 stay text only for labels. Too large a number is left to be refused. */
static bool is_code(const pap_sheet_column *column, double value)
{
    return column->want & (PAP_WANT_LABELS | PAP_WANT_VALUES) &&
           (column->want == PAP_WANT_LABELS || fabs(value) <= PAP_TABLE_MAX_NUMBER);
}

pap_status pap_values_survey(const pap_sheet *sheet, pap_sheet_column *column,
                             const pap_names *codes, pap_error *err)
{
    const size_t rows = column->shapes & PAP_SHAPE_TEXT ? sheet->table->rows : 0;
    const bool verbatim = column->want & PAP_WANT_TEXT;
    const char *words[KNOWN_WORDS] = {0}; /* a heap keeps a repeated word at one address */
    for (size_t row = 0; row < rows; row++) {
        const char *text = pap_cell_text(sheet, column->cells[row]);
        const char **known = &words[(uintptr_t)text % KNOWN_WORDS];
        pap_decimal number;
        if (!text || *known == text)
            continue;
        if (!verbatim && (pap_spelling_missing(text) || pap_names_has(codes, text))) {
            column->cells[row] = NAN;
        } else if (!verbatim && pap_spelling_number(text, &number)) {
            if (number.shape == PAP_SHAPE_CODE && !is_code(column, number.value))
                number.shape = 0;
            column->shapes |= number.shape;
            if (!(number.shape & (PAP_SHAPE_COMMA_DOUBT | PAP_SHAPE_CODE)))
                column->cells[row] = number.value;
        } else if (!pap_spelling_utf8(text)) {
            return refuse_bytes(sheet, column, row, err);
        } else {
            column->shapes |= pap_spelling_answer(text) < 0 ? SHAPE_WORD : SHAPE_ANSWER;
            *known = text;
        }
    }
    return PAP_OK;
}

/* The column's decimal mark: its own cells say, or else the other columns of a file that is split
 * at semicolons or tabs. 0 if nothing does, and both if they disagree. */
static unsigned decimal_mark(const pap_sheet *sheet, const pap_sheet_column *column,
                             unsigned file_shapes)
{
    if (column->shapes & MARKS)
        return column->shapes & MARKS;
    if (!sheet->delimiter || sheet->delimiter == ',')
        return column->shapes & PAP_SHAPE_COMMA_DOUBT ? 0 : PAP_SHAPE_POINT;
    if (file_shapes & PAP_SHAPE_COMMA)
        return file_shapes & PAP_SHAPE_POINT ? 0 : PAP_SHAPE_COMMA;
    if (column->shapes & PAP_SHAPE_COMMA_DOUBT)
        return 0;
    return sheet->delimiter != ';' || file_shapes & PAP_SHAPE_POINT ? PAP_SHAPE_POINT : 0;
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
    pap_arena arena = {0};
    pap_error_set(
        err, "%s: %s. Save the numbers with one decimal mark and no thousands separator",
        pap_sheet_where(&arena, sheet, column->name, fractional_row(sheet, column, mark != MARKS)),
        mark == MARKS ? "this column mixes decimal points and decimal commas"
                      : "a point as in 1.234 is ambiguous here, since it may mark thousands");
    pap_arena_free(&arena);
    return PAP_EINPUT;
}

static void drop_codes(const pap_sheet *sheet, pap_sheet_column *column, const pap_names *codes)
{
    for (size_t i = 0; i < codes->count; i++) {
        pap_decimal code;
        const size_t rows = pap_spelling_number(codes->items[i], &code) ? sheet->table->rows : 0;
        for (size_t row = 0; row < rows; row++)
            if (column->cells[row] == code.value)
                column->cells[row] = NAN;
    }
}

/* Yes and no are 1 and 0 only where nothing else is: beside "maybe" or 7 they are words. */
static bool is_binary(const pap_sheet *sheet, const pap_sheet_column *column)
{
    if (column->shapes & (SHAPE_WORD | DOUBTS | PAP_SHAPE_CODE) || !(column->shapes & SHAPE_ANSWER))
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
    if (!(column->shapes & (SHAPE_ANSWER | PAP_SHAPE_COMMA_DOUBT)))
        return PAP_OK;
    const bool binary = is_binary(sheet, column);
    for (size_t row = 0; row < sheet->table->rows; row++) {
        const char *text = pap_cell_text(sheet, column->cells[row]);
        pap_decimal number;
        if (text && binary)
            column->cells[row] = pap_spelling_answer(text);
        if (!text || binary || !pap_spelling_number(text, &number) ||
            number.shape == PAP_SHAPE_CODE)
            continue;
        if (mark == PAP_SHAPE_COMMA)
            column->cells[row] = number.value;
        else if (mark == PAP_SHAPE_POINT)
            column->cells[row] = pap_spelling_thousands(number).value;
        else if (numeric)
            return refuse(sheet, column, row,
                          "which is ambiguous: the comma may mark thousands or decimals. Save the "
                          "numbers with a decimal point and no thousands separator",
                          err);
    }
    return PAP_OK;
}

static pap_status check_words(const pap_sheet *sheet, const pap_sheet_column *column, bool *words,
                              pap_error *err)
{
    const size_t rows = column->shapes & PAP_SHAPE_TEXT ? sheet->table->rows : 0;
    size_t word = 0, number = 0, word_count = 0, number_count = 0;
    for (size_t row = rows; row--;) {
        const char *text = pap_cell_text(sheet, column->cells[row]);
        pap_decimal code;
        if (text && !(column->shapes & PAP_SHAPE_CODE && pap_spelling_number(text, &code) &&
                      code.shape == PAP_SHAPE_CODE)) {
            word = row;
            word_count++;
        } else if (text || !isnan(column->cells[row])) {
            number = row;
            number_count++;
        }
    }
    *words = word_count > 0 || (column->want & PAP_WANT_VALUES && column->shapes & PAP_SHAPE_CODE);
    if (*words && column->want & PAP_WANT_NUMBERS)
        return refuse(sheet, column, word,
                      "which is not a number. Mend the cell; if it marks a missing value, a plan "
                      "can list it in data.missing",
                      err);
    if (!*words || !number_count || column->want != PAP_WANT_EITHER)
        return PAP_OK;
    return refuse(sheet, column, word_count <= number_count ? word : number,
                  "so the column mixes numbers and words. Mend the cell; or a plan can list it in "
                  "data.missing, or the column in data.categorical",
                  err);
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
                         (column->want & PAP_WANT_EITHER && !(column->shapes & SHAPE_WORD));
    drop_codes(sheet, column, codes);
    pap_status status = convert(sheet, column, mark, numeric, err);
    if (status == PAP_OK && column->shapes & PAP_SHAPE_COMMA_DOUBT)
        drop_codes(sheet, column, codes);
    if (status == PAP_OK)
        status = check_words(sheet, column, words, err);
    return status == PAP_OK && numeric ? check_marks(sheet, column, mark, err) : status;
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
