/* Functions that follow the order of a group's rows. */
#include "data/expression/function.h"

#include <assert.h>

enum { EARLIER = -1, LATER = 1 };

/* The rows of x that count, group after group, each group in its order. */
typedef struct {
    const double *values;
    const uint32_t *rows, *group;
    size_t count;
    double *out; /* for each row */
} sequence;

static sequence sequence_of(const pap_application *call, pap_operand *x)
{
    pap_evaluation *evaluation = call->evaluation;
    const size_t rows = evaluation->scope->rows;
    sequence out = {x ? pap_operand_values(evaluation, x, PAP_FOR_ROW) : NULL,
                    evaluation->scope->order, evaluation->groups->of_row, rows,
                    PAP_NEW(&evaluation->scratch, double, rows)};
    if (!x || !x->subset)
        return out;
    const double *kept = pap_operand_values(evaluation, x->subset, PAP_FOR_ROW);
    uint32_t *order = PAP_NEW(&evaluation->scratch, uint32_t, rows);
    out.count = 0;
    for (size_t i = 0; i < rows; i++) {
        out.out[i] = NAN;
        if (kept[out.rows[i]] != 0)
            order[out.count++] = out.rows[i];
    }
    out.rows = order;
    return out;
}

static bool opens_group(const sequence *x, size_t at)
{
    return !at || x->group[x->rows[at]] != x->group[x->rows[at - 1]];
}

static pap_operand *by_row(const pap_application *call, pap_series like, const double *values)
{
    like.values = values;
    pap_operand *result = pap_operand_new(call->evaluation, call->node, like, PAP_FOR_ROW);
    result->subset = call->given[0] ? call->given[0]->subset : NULL;
    return result;
}

/* Gives x and its default one type, which `like` gets. */
static bool with_default(pap_application *call, pap_operand *fallback, pap_series *like,
                         double *value)
{
    pap_operand *both[] = {call->given[0], fallback};
    *like = call->given[0]->series;
    *value = NAN;
    if (!fallback)
        return true;
    if (pap_operands_unite(call->evaluation, both, 2, like) != PAP_OK)
        return false;
    call->given[0] = both[0];
    *value = *both[1]->series.values;
    return true;
}

static pap_operand *shift(pap_application *call)
{
    const double steps = call->given[1] ? *call->given[1]->series.values : 1;
    if (call->given[1] && (!(steps >= 0) || steps != floor(steps)))
        return pap_call_refuse(call, call->given[1]->node, "n is a whole number, 0 or more");
    pap_series like;
    double fallback;
    if (!with_default(call, call->given[2], &like, &fallback))
        return NULL;
    const sequence x = sequence_of(call, call->given[0]);
    for (size_t at = 0; at < x.count; at++) {
        const double from = (double)at + call->function->variant * steps;
        const bool there = from >= 0 && from < (double)x.count &&
                           x.group[x.rows[(size_t)from]] == x.group[x.rows[at]];
        x.out[x.rows[at]] = there ? x.values[x.rows[(size_t)from]] : fallback;
    }
    return by_row(call, like, x.out);
}

static pap_operand *first_or_last(pap_application *call)
{
    pap_series like;
    double fallback;
    if (!with_default(call, call->given[1], &like, &fallback))
        return NULL;
    const bool na_rm = call->given[2] && *call->given[2]->series.values == 1;
    const sequence x = sequence_of(call, call->given[0]);
    double *out = PAP_NEW(&call->evaluation->scratch, double, call->evaluation->groups->count);
    for (size_t group = 0; group < call->evaluation->groups->count; group++)
        out[group] = fallback;
    for (size_t i = 0; i < x.count; i++) {
        const uint32_t row = x.rows[call->function->variant == LATER ? i : x.count - 1 - i];
        if (!na_rm || !isnan(x.values[row]))
            out[x.group[row]] = x.values[row];
    }
    like.values = out;
    return pap_operand_new(call->evaluation, call->node, like, PAP_FOR_GROUP);
}

/* Rounding errors are carried along (Knuth's two-sum), as R adds in extended precision. */
static pap_operand *running_sum(pap_application *call)
{
    const sequence x = sequence_of(call, call->given[0]);
    double sum = 0, error = 0;
    bool missing = false;
    for (size_t at = 0; at < x.count; at++) {
        if (opens_group(&x, at))
            sum = error = missing = 0;
        const double value = x.values[x.rows[at]], next = sum + value, added = next - sum;
        error += isfinite(next) ? (sum - (next - added)) + (value - added) : 0;
        sum = next;
        missing = missing || (isnan(value) && !pap_is_undefined(value));
        x.out[x.rows[at]] = missing ? NAN : isnan(sum) ? pap_undefined() : sum + error;
    }
    return by_row(call, (pap_series){.type = PAP_TYPE_NUMBER}, x.out);
}

static pap_operand *row_number(pap_application *call)
{
    const sequence x = sequence_of(call, NULL);
    for (size_t at = 0; at < x.count; at++)
        x.out[x.rows[at]] = opens_group(&x, at) ? 1 : x.out[x.rows[at - 1]] + 1;
    return by_row(call, (pap_series){.type = PAP_TYPE_NUMBER}, x.out);
}

static pap_operand *carry_forward(pap_application *call)
{
    const sequence x = sequence_of(call, call->given[0]);
    assert(x.values || !x.count);
    for (size_t at = 0; at < x.count; at++) {
        const double value = x.values[x.rows[at]];
        x.out[x.rows[at]] = isnan(value) && !opens_group(&x, at) ? x.out[x.rows[at - 1]] : value;
    }
    return by_row(call, call->given[0]->series, x.out);
}

#define FIXED_NUMBER (PAP_TAKES_NUMBER | PAP_TAKES_CONSTANT)
#define SHIFT(name, direction)                                                                     \
    {                                                                                              \
        name,                                                                                      \
            {{"x", 0},                                                                             \
             {"n", FIXED_NUMBER | PAP_TAKES_OPTIONAL},                                             \
             {"default", PAP_TAKES_CONSTANT | PAP_TAKES_OPTIONAL}},                                \
            shift, direction, PAP_IN_ORDER                                                         \
    }
#define END(name, direction)                                                                       \
    {                                                                                              \
        name,                                                                                      \
            {{"x", 0},                                                                             \
             {"default", PAP_TAKES_CONSTANT | PAP_TAKES_KEYWORD},                                  \
             {"na_rm", FIXED_NUMBER | PAP_TAKES_KEYWORD}},                                         \
            first_or_last, direction, PAP_IN_ORDER                                                 \
    }

const pap_function pap_order_functions[] = {
    SHIFT("lag", EARLIER),
    SHIFT("lead", LATER),
    END("first", EARLIER),
    END("last", LATER),
    {"cumsum", {{"x", PAP_TAKES_NUMBER}}, running_sum, 0, PAP_IN_ORDER},
    {"row_number", {{0}}, row_number, 0, PAP_IN_ORDER},
    {"locf", {{"x", 0}}, carry_forward, 0, PAP_IN_ORDER},
    {0}};
