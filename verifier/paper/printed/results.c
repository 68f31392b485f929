#include "verifier/paper/printed/results.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

static const struct {
    pap_claim_field field;
    bool unsure;
} fields[] = {[PAP_Q_UNSAID] = {PAP_CLAIM_ESTIMATE, false},
              [PAP_Q_ESTIMATE] = {PAP_CLAIM_ESTIMATE, false},
              [PAP_Q_MEAN] = {PAP_CLAIM_ESTIMATE, false},
              [PAP_Q_CONTROL_MEAN] = {PAP_CLAIM_CONTROL_MEAN, false},
              [PAP_Q_N] = {PAP_CLAIM_N, false},
              [PAP_Q_FIT] = {PAP_CLAIM_FIELDS, false},
              [PAP_Q_SPREAD] = {PAP_CLAIM_FIELDS, false},
              [PAP_Q_SE] = {PAP_CLAIM_SE, false},
              [PAP_Q_INTERVAL] = {PAP_CLAIM_CI_LOW, false},
              [PAP_Q_LOW] = {PAP_CLAIM_CI_LOW, false},
              [PAP_Q_HIGH] = {PAP_CLAIM_CI_HIGH, false},
              [PAP_Q_DF] = {PAP_CLAIM_DF, false},
              /* Each of these two has several definitions. */
              [PAP_Q_D] = {PAP_CLAIM_D, true},
              [PAP_Q_ETA2] = {PAP_CLAIM_ETA2, true},
              [PAP_Q_T] = {PAP_CLAIM_STATISTIC, false},
              [PAP_Q_F] = {PAP_CLAIM_STATISTIC, false},
              [PAP_Q_CHI2] = {PAP_CLAIM_STATISTIC, false},
              [PAP_Q_RANKS] = {PAP_CLAIM_STATISTIC, false},
              [PAP_Q_P] = {PAP_CLAIM_P, false},
              [PAP_Q_OTHER_P] = {PAP_CLAIM_P, true},
              [PAP_Q_ADJUSTED_P] = {PAP_CLAIM_ADJUSTED_P, false}};

static void put(pap_printed_numbers *numbers, pap_claim_field field, pap_printed printed,
                size_t cell)
{
    numbers->numbers[field] = printed;
    numbers->cells[field] = cell;
}

bool pap_numbers_take(pap_printed_numbers *numbers, const pap_mention *mention,
                      pap_quantity quantity, size_t cell)
{
    pap_claim_field field = fields[quantity].field;
    /* Under one heading, the limits may have a column each. */
    if (quantity == PAP_Q_INTERVAL && !mention->upper.text && numbers->numbers[field].text)
        field = PAP_CLAIM_CI_HIGH;
    if (field == PAP_CLAIM_FIELDS || numbers->numbers[field].text ||
        (mention->upper.text && field != PAP_CLAIM_CI_LOW))
        return false;
    const double value = mention->number.value;
    if (pap_claim_field_kind(field) == PAP_FIELD_PROBABILITY && (value < 0 || value > 1))
        return false;
    put(numbers, field, mention->number, cell);
    numbers->unsure |= (unsigned)fields[quantity].unsure << field;
    if (mention->upper.text)
        put(numbers, PAP_CLAIM_CI_HIGH, mention->upper, cell);
    if (mention->df.text && quantity != PAP_Q_CHI2)
        put(numbers, PAP_CLAIM_DF, mention->df, cell);
    return true;
}

bool pap_result_take(pap_printed_result *result, const pap_mention *mention, pap_quantity quantity,
                     size_t cell)
{
    if (!pap_numbers_take(&result->own, mention, quantity, cell))
        return false;
    if (fields[quantity].field == PAP_CLAIM_STATISTIC)
        result->test = quantity;
    if (mention->level > 0)
        result->level = mention->level;
    return true;
}

static size_t count_of(const pap_result_reader *reader)
{
    return reader->list.size / sizeof(pap_printed_result);
}

bool pap_result_reader_add(pap_result_reader *reader, const pap_printed_result *result)
{
    if (count_of(reader) > PAP_PAPER_MAX_RESULTS)
        return false;
    pap_buffer_add(&reader->list, result, sizeof *result);
    return true;
}

/* How many more fractions read as 0,25 than as 0.25 or .25. That of [0,1] is none. */
static long commas_over_points(const char *text)
{
    long balance = 0;
    for (const char *at = text; (at = strpbrk(at, ",.")); at++) {
        const char *start = at - (at > text && at[-1] == '0');
        const size_t digits = strspn(at + 1, "0123456789");
        if (digits && (start == text || !isalnum((unsigned char)start[-1])))
            balance += *at == '.' ? -1 : start < at && (digits > 1 || at[1] > '1');
    }
    return balance;
}

static bool has_decimal_commas(const pap_paper *paper)
{
    long balance = 0;
    for (size_t i = 0; i < paper->passage_count; i++)
        balance += commas_over_points(paper->passages[i].text);
    for (const pap_paper_table *t = paper->tables; t < paper->tables + paper->table_count; t++)
        for (size_t i = 0; i < t->rows * t->columns; i++)
            balance += commas_over_points(t->cells[i].text);
    /* One or two may be a range, such as [0,10]. */
    return balance > 2;
}

/* Some publishers' fonts give a PDF's minus as the digit 2, so that -0.05 reads 20.05. Such a paper
 * has several of those, and no negative estimate. Its results may be either number, and refute
 * nothing. */
static void allow_for_lost_minus(pap_arena *arena, pap_printed_results *results)
{
    enum { LEAST_CASES = 3 };
    size_t cases = 0;
    for (size_t i = 0; i < results->count; i++) {
        const pap_printed *estimate = &results->items[i].own.numbers[PAP_CLAIM_ESTIMATE];
        if (estimate->text && estimate->value < 0)
            return;
        cases += estimate->text && estimate->decimals > 1 && floor(estimate->value) == 20;
    }
    for (size_t i = 0; cases >= LEAST_CASES && i < results->count; i++) {
        pap_printed_result *result = &results->items[i];
        pap_printed other = result->own.numbers[PAP_CLAIM_ESTIMATE];
        result->recognised = true;
        if (!other.text || *other.text != '2' || other.value < 20)
            continue;
        other.value = 2 * pow(10, floor(log10(other.value))) - other.value;
        other.text = pap_arena_printf(arena, "-%s", other.text + 1);
        result->other_estimates[0] = other;
    }
}

pap_status pap_printed_results_read(pap_arena *arena, const pap_paper *paper,
                                    pap_printed_results *out, pap_error *err)
{
    pap_result_reader reader = {arena, {.decimal_commas = has_decimal_commas(paper)}, {0}};
    for (size_t i = 0; i < paper->passage_count; i++)
        pap_passage_results_read(&reader, &paper->passages[i]);
    for (size_t i = 0; i < paper->table_count; i++)
        pap_table_results_read(&reader, &paper->tables[i]);
    *out = (pap_printed_results){pap_arena_adopt(arena, reader.list.data), count_of(&reader),
                                 reader.typography};
    if (out->count > PAP_PAPER_MAX_RESULTS)
        return pap_fail(err, PAP_EINPUT,
                        "the paper prints more than %d results, which is the limit. Leave out any "
                        "file that lists data",
                        PAP_PAPER_MAX_RESULTS);
    if (paper->has_pdf)
        allow_for_lost_minus(arena, out);
    return PAP_OK;
}
