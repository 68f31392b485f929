/* Operators, and functions of one row's numbers. */
#include "data/expression/function.h"

static const pap_series a_number = {.type = PAP_TYPE_NUMBER}, a_truth = {.type = PAP_TYPE_LOGICAL};

/* Applies the operation to those of the three inputs that are not NULL. */
static pap_operand *operate(const pap_application *call, int code, pap_series like, pap_operand *a,
                            pap_operand *b, pap_operand *c)
{
    const pap_operation_spec operation = {(pap_opcode)code,
                                          .count = c   ? 3
                                                   : b ? 2
                                                       : 1,
                                          .na_rm = call->na_rm};
    return pap_operand_apply(call->evaluation, call->node, operation,
                             (pap_operand *const[]){a, b, c}, like);
}

static pap_operand *constant(const pap_application *call, double value)
{
    return pap_operand_constant(call->evaluation, call->node, PAP_TYPE_LOGICAL, value);
}

static bool unite(const pap_application *call, pap_operand **operands, size_t count,
                  pap_series *like)
{
    return pap_operands_unite(call->evaluation, operands, count, like) == PAP_OK;
}

static pap_operand *arithmetic(pap_application *call)
{
    int code = call->function->variant;
    if (!call->given[1] && (code == PAP_OP_ADD || code == PAP_OP_SUBTRACT))
        code = code == PAP_OP_ADD ? PAP_OP_SAME : PAP_OP_NEGATE;
    if (call->given[1] && code == PAP_OP_LOG)
        code = PAP_OP_LOG_TO_BASE;
    if (!call->given[1] && code == PAP_OP_ROUND)
        call->given[1] = constant(call, 0);
    return operate(call, code, a_number, call->given[0], call->given[1], NULL);
}

static pap_operand *logic(pap_application *call)
{
    return operate(call, call->function->variant, a_truth, call->given[0], call->given[1], NULL);
}

static pap_operand *comparison(pap_application *call)
{
    pap_series like;
    return unite(call, call->given, 2, &like) ? logic(call) : NULL;
}

static pap_operand *between(pap_application *call)
{
    pap_series like;
    pap_operand **x = call->given;
    if (!unite(call, x, 3, &like))
        return NULL;
    return operate(call, PAP_OP_AND, a_truth,
                   operate(call, PAP_OP_AT_LEAST, a_truth, x[0], x[1], NULL),
                   operate(call, PAP_OP_AT_MOST, a_truth, x[0], x[2], NULL), NULL);
}

static pap_operand *if_else(pap_application *call)
{
    pap_series like;
    pap_operand **x = call->given;
    return unite(call, x + 1, 2, &like) ? operate(call, PAP_OP_IFELSE, like, x[0], x[1], x[2])
                                        : NULL;
}

/* Labels describe a column's codes, so they stay with what only blanks or fills them. */
static pap_series with_labels(pap_series like, const pap_operand *from)
{
    like.value_labels = from->series.value_labels;
    like.value_label_count = from->series.value_label_count;
    return like;
}

static pap_operand *na_if(pap_application *call)
{
    pap_series like;
    pap_operand **x = call->given;
    const bool logical = x[0]->series.type == PAP_TYPE_LOGICAL;
    if (!unite(call, x, 2, &like))
        return NULL;
    return operate(call, PAP_OP_NA_IF, logical ? a_truth : with_labels(like, x[0]), x[0], x[1],
                   NULL);
}

static pap_operand *fold(pap_application *call)
{
    pap_series like;
    const int code = call->function->variant;
    if (!unite(call, call->items, call->item_count, &like))
        return NULL;
    if (code == PAP_OP_COALESCE)
        like = with_labels(like, call->items[0]);
    else if (like.type == PAP_TYPE_LOGICAL)
        like.type = PAP_TYPE_NUMBER;
    pap_operand *result = operate(call, PAP_OP_SAME, like, call->items[0], NULL, NULL);
    for (size_t i = 1; i < call->item_count; i++)
        result = operate(call, code, like, result, call->items[i], NULL);
    return result;
}

static pap_operand *case_when(pap_application *call)
{
    const size_t count = call->item_count / 2;
    pap_operand **values = PAP_NEW(&call->evaluation->scratch, pap_operand *, count + 1);
    for (size_t i = 0; i < count; i++) {
        if (pap_operand_check_number(call->evaluation, call->items[2 * i]) != PAP_OK)
            return NULL;
        values[i] = call->items[2 * i + 1];
    }
    values[count] = call->given[1] ? call->given[1] : constant(call, NAN);
    pap_series like;
    if (!unite(call, values, count + 1, &like))
        return NULL;
    pap_operand *result = values[count];
    for (size_t i = count; i-- > 0;)
        result = operate(call, PAP_OP_CASE, like, call->items[2 * i], values[i], result);
    return result;
}

static pap_operand *across(pap_application *call)
{
    const pap_operation_spec operation = {(pap_opcode)call->function->variant,
                                          .count = call->item_count, .na_rm = call->na_rm};
    return call->item_count
               ? pap_operand_apply(call->evaluation, call->node, operation, call->items, a_number)
               : pap_call_refuse(call, call->node, "cbind needs at least one column");
}

enum { MEMBERSHIP, POSITION };

static pap_operand *match(pap_application *call)
{
    pap_arena *scratch = &call->evaluation->scratch;
    const size_t count = call->item_count;
    const bool position = call->function->variant == POSITION;
    pap_operand **all = PAP_NEW(scratch, pap_operand *, count + 1);
    for (size_t i = 0; i <= count; i++)
        all[i] = i ? call->items[i - 1] : call->given[0];
    pap_series like;
    if (!unite(call, all, count + 1, &like))
        return NULL;
    double *values = PAP_NEW(scratch, double, count), *places = PAP_NEW(scratch, double, count);
    for (size_t i = 0; i < count; i++) {
        values[i] = *all[i + 1]->series.values;
        places[i] = position ? (double)(i + 1) : 1;
    }
    const uint32_t *order =
        pap_rows_sort(scratch, (const double *const[]){values, places}, 2, count);
    double *keys = PAP_NEW(scratch, double, count), *table = PAP_NEW(scratch, double, count);
    pap_operation_spec operation = {PAP_OP_MATCH, .count = 1, .table = table, .keys = keys};
    operation.if_absent = operation.if_missing = position ? NAN : 0;
    for (size_t i = 0; i < count; i++) {
        const double value = values[order[i]];
        if (isnan(value)) {
            operation.if_missing = places[order[i]];
            break;
        }
        if (!i || value != values[order[i - 1]]) {
            keys[operation.key_count] = value;
            table[operation.key_count++] = places[order[i]];
        }
    }
    return pap_operand_apply(call->evaluation, call->node, operation, all,
                             position ? a_number : a_truth);
}

static pap_operand *find_interval(pap_application *call)
{
    pap_evaluation *evaluation = call->evaluation;
    pap_operand *x = call->given[0];
    pap_operand *result =
        operate(call, PAP_OP_IFELSE, a_number, x, constant(call, 0), constant(call, 0));
    for (size_t i = 0; i < call->item_count; i++) {
        pap_operand *cut = call->items[i];
        if (cut->extent == PAP_FOR_ROW)
            return pap_call_refuse(call, cut->node, "a cut point is a fixed value or a summary");
        const pap_operand *rises =
            operate(call, PAP_OP_AT_LEAST, a_truth, cut, call->items[i ? i - 1 : 0], NULL);
        for (size_t at = 0; at < pap_extent_size(evaluation, rises->extent); at++)
            if (rises->series.values[at] != 1)
                return pap_call_refuse(call, cut->node,
                                       "cut points must ascend, and none may be missing");
        result = operate(call, PAP_OP_ADD, a_number, result,
                         operate(call, PAP_OP_AT_LEAST, a_truth, x, cut, NULL), NULL);
    }
    return result;
}

/* Rows are left out only when a summary reads the result. */
static pap_operand *subset(pap_application *call)
{
    pap_operand *x = call->given[0], *condition = call->given[1];
    if (x->extent != PAP_FOR_ROW || x->subset)
        return pap_call_refuse(call, call->node,
                               "only a column takes a [condition]. Join two conditions with &");
    const double *values = pap_operand_values(call->evaluation, condition, condition->extent);
    bool positions = condition->extent == PAP_FOR_ALL && condition->series.type == PAP_TYPE_NUMBER;
    for (size_t i = 0; i < pap_extent_size(call->evaluation, condition->extent); i++)
        positions = positions || (values[i] != 0 && values[i] != 1 && !isnan(values[i]));
    if (positions)
        return pap_call_refuse(call, condition->node,
                               "square brackets hold a condition, such as x[arm == 1]. For a "
                               "position there are first, last, lag and lead");
    pap_operand *result =
        operate(call, PAP_OP_IFELSE, x->series, condition, x, constant(call, NAN));
    result->subset = condition;
    return result;
}

#define NUMBER(name)                                                                               \
    {                                                                                              \
        name, PAP_TAKES_NUMBER                                                                     \
    }
#define OPTIONAL_NUMBER(name)                                                                      \
    {                                                                                              \
        name, PAP_TAKES_NUMBER | PAP_TAKES_OPTIONAL                                                \
    }
#define OF_ONE(name, code)                                                                         \
    {                                                                                              \
        name, {NUMBER("x")}, arithmetic, code, PAP_BY_ROW                                          \
    }
#define OF_TWO(name, apply, code)                                                                  \
    {                                                                                              \
        name, {NUMBER("x"), NUMBER("y")}, apply, code, PAP_BY_ROW                                  \
    }
#define COMPARISON(name, code)                                                                     \
    {                                                                                              \
        name, {{"x", 0}, {"y", 0}}, comparison, code, PAP_BY_ROW                                   \
    }
#define COLUMNS                                                                                    \
    {                                                                                              \
        "cbind(...)", PAP_TAKES_COLUMNS | PAP_TAKES_NUMBER                                         \
    }
#define TABLE                                                                                      \
    {                                                                                              \
        "table", PAP_TAKES_LIST | PAP_TAKES_CONSTANT                                               \
    }

const pap_function pap_row_functions[] = {
    {"+", {NUMBER("x"), OPTIONAL_NUMBER("y")}, arithmetic, PAP_OP_ADD, PAP_BY_ROW},
    {"-", {NUMBER("x"), OPTIONAL_NUMBER("y")}, arithmetic, PAP_OP_SUBTRACT, PAP_BY_ROW},
    OF_TWO("*", arithmetic, PAP_OP_MULTIPLY),
    OF_TWO("/", arithmetic, PAP_OP_DIVIDE),
    OF_TWO("^", arithmetic, PAP_OP_POWER),
    OF_TWO("%%", arithmetic, PAP_OP_REMAINDER),
    OF_TWO("%/%", arithmetic, PAP_OP_QUOTIENT),
    COMPARISON("==", PAP_OP_EQUAL),
    COMPARISON("!=", PAP_OP_UNEQUAL),
    COMPARISON("<", PAP_OP_LESS),
    COMPARISON("<=", PAP_OP_AT_MOST),
    COMPARISON(">", PAP_OP_GREATER),
    COMPARISON(">=", PAP_OP_AT_LEAST),
    OF_TWO("&", logic, PAP_OP_AND),
    OF_TWO("|", logic, PAP_OP_OR),
    {"!", {NUMBER("x")}, logic, PAP_OP_NOT, PAP_BY_ROW},
    {"%in%", {{"x", 0}, TABLE}, match, MEMBERSHIP, PAP_BY_ROW},
    {"[", {{"x", 0}, NUMBER("condition")}, subset, 0, PAP_BY_ROW},
    OF_ONE("abs", PAP_OP_ABS),
    OF_ONE("sqrt", PAP_OP_SQRT),
    OF_ONE("exp", PAP_OP_EXP),
    {"log", {NUMBER("x"), OPTIONAL_NUMBER("base")}, arithmetic, PAP_OP_LOG, PAP_BY_ROW},
    OF_ONE("log1p", PAP_OP_LOG1P),
    OF_ONE("asinh", PAP_OP_ASINH),
    OF_ONE("floor", PAP_OP_FLOOR),
    OF_ONE("ceiling", PAP_OP_CEILING),
    {"round", {NUMBER("x"), OPTIONAL_NUMBER("digits")}, arithmetic, PAP_OP_ROUND, PAP_BY_ROW},
    {"pmin", {{"...", PAP_TAKES_MANY}, PAP_NA_RM}, fold, PAP_OP_PMIN, PAP_BY_ROW},
    {"pmax", {{"...", PAP_TAKES_MANY}, PAP_NA_RM}, fold, PAP_OP_PMAX, PAP_BY_ROW},
    {"is.na", {{"x", 0}}, logic, PAP_OP_IS_NA, PAP_BY_ROW},
    {"ifelse", {NUMBER("test"), {"yes", 0}, {"no", 0}}, if_else, 0, PAP_BY_ROW},
    {"coalesce", {{"...", PAP_TAKES_MANY}}, fold, PAP_OP_COALESCE, PAP_BY_ROW},
    {"na_if", {{"x", 0}, {"y", 0}}, na_if, 0, PAP_BY_ROW},
    {"between", {{"x", 0}, {"left", 0}, {"right", 0}}, between, 0, PAP_BY_ROW},
    {"case_when",
     {{"test ~ value, ...", PAP_TAKES_CASES}, {".default", PAP_TAKES_KEYWORD}},
     case_when,
     0,
     PAP_BY_ROW},
    {"match", {{"x", 0}, TABLE}, match, POSITION, PAP_BY_ROW},
    {"findInterval",
     {NUMBER("x"), {"vec", PAP_TAKES_LIST | PAP_TAKES_NUMBER}},
     find_interval,
     0,
     PAP_BY_ROW},
    {"rowMeans", {COLUMNS, PAP_NA_RM}, across, PAP_OP_ROW_MEAN, PAP_BY_ROW},
    {"rowSums", {COLUMNS, PAP_NA_RM}, across, PAP_OP_ROW_SUM, PAP_BY_ROW},
    {0}};
