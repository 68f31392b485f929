/* Puts printed numbers in the fields of a result. */
#include "verifier/paper/printed/results.h"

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
              /* Each of these three has several definitions. */
              [PAP_Q_D] = {PAP_CLAIM_D, true},
              [PAP_Q_ETA2] = {PAP_CLAIM_ETA2, true},
              [PAP_Q_BETA] = {PAP_CLAIM_BETA, true},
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

bool pap_result_reader_add(pap_result_reader *reader, const pap_printed_result *result)
{
    if (reader->list.size / sizeof *result > PAP_PAPER_MAX_RESULTS)
        return false;
    pap_buffer_add(&reader->list, result, sizeof *result);
    return true;
}
