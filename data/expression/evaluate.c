/* Walks the tree: matches each call's arguments to its parameters as R does, and applies it. */
#include "data/expression/function.h"

#include <stdlib.h>

/* Each of these returns NULL or false once it has set the error. */
static pap_operand *evaluate(pap_evaluation *evaluation, const pap_node *node);

static bool takes(const pap_parameter *parameter, pap_takes what)
{
    return (parameter->takes & what) == what;
}

static const char *usage(pap_arena *arena, const pap_function *function)
{
    pap_names words = {0};
    for (const pap_parameter *parameter = function->parameters; parameter->name; parameter++)
        pap_names_add(arena, &words,
                      takes(parameter, PAP_TAKES_KEYWORD)
                          ? pap_arena_printf(arena, "%s = ...", parameter->name)
                          : parameter->name);
    return pap_arena_printf(arena, "%s(%s)", function->name, pap_names_join(arena, &words));
}

static bool refuse_argument(pap_application *call, const pap_node *node, const char *problem)
{
    const bool across = call->function->reach == PAP_SUMMARY && call->node->count > 1;
    pap_node_error(node, call->evaluation->err, "%s. Write %s%s", problem,
                   usage(&call->evaluation->scratch, call->function),
                   across ? ". That runs down a column; across columns there are pmin, pmax, "
                            "rowMeans and rowSums"
                          : "");
    return false;
}

static pap_operand *evaluate_argument(pap_application *call, const pap_parameter *parameter,
                                      const pap_node *node)
{
    pap_operand *operand = evaluate(call->evaluation, node);
    if (!operand || (takes(parameter, PAP_TAKES_NUMBER) &&
                     pap_operand_check_number(call->evaluation, operand) != PAP_OK))
        return NULL;
    if (takes(parameter, PAP_TAKES_CONSTANT) && operand->extent != PAP_FOR_ALL)
        return pap_call_refuse(call, node, "this must be a fixed value, with no column in it");
    return operand;
}

static bool add_item(pap_application *call, pap_operand *item)
{
    if (!item)
        return false;
    if (call->item_count == PAP_MAX_LIST) {
        pap_node_error(call->node, call->evaluation->err,
                       "the list has more than %d values, which is the limit. Use between, or a "
                       "join",
                       PAP_MAX_LIST);
        return false;
    }
    /* The list doubles whenever its length is a power of two. */
    if (!(call->item_count & (call->item_count - 1)))
        call->items = pap_resize(call->items, 2 * call->item_count + 1, sizeof(pap_operand *));
    call->items[call->item_count++] = item;
    return true;
}

static bool add_range(pap_application *call, const pap_node *range)
{
    static const pap_parameter end = {"end", PAP_TAKES_NUMBER | PAP_TAKES_CONSTANT};
    const pap_operand *from = evaluate_argument(call, &end, range->arguments[0]);
    const pap_operand *to = from ? evaluate_argument(call, &end, range->arguments[1]) : NULL;
    if (!to)
        return false;
    const double first = *from->series.values, span = *to->series.values - first;
    if (isnan(span))
        return refuse_argument(call, range, "a range needs both its ends");
    bool ok = true;
    for (int i = 0; ok && i <= fabs(span) + 1e-10; i++)
        ok = add_item(call, pap_operand_constant(call->evaluation, range, PAP_TYPE_NUMBER,
                                                 span < 0 ? first - i : first + i));
    return ok;
}

static bool add_items(pap_application *call, const pap_parameter *parameter, const pap_node *node)
{
    const bool list = takes(parameter, PAP_TAKES_LIST), cases = takes(parameter, PAP_TAKES_CASES);
    if (list && pap_node_calls(node, ":"))
        return add_range(call, node);
    if (!pap_node_calls(node, list    ? "c"
                              : cases ? "~"
                                      : "cbind") ||
        (parameter->takes & PAP_TAKES_CASES) == PAP_TAKES_MANY) {
        if (cases || takes(parameter, PAP_TAKES_COLUMNS))
            return refuse_argument(call, node, "this does not fit here");
        return add_item(call, evaluate_argument(call, parameter, node));
    }
    bool ok = true;
    for (size_t i = 0; ok && i < node->count; i++)
        ok = list ? add_items(call, parameter, node->arguments[i])
                  : add_item(call, evaluate_argument(call, parameter, node->arguments[i]));
    return ok;
}

static bool give(pap_application *call, const pap_parameter *parameter, const pap_node *node,
                 bool *filled)
{
    const size_t index = (size_t)(parameter - call->function->parameters);
    if (filled[index] && !takes(parameter, PAP_TAKES_MANY))
        return refuse_argument(call, node, "this argument is given twice");
    filled[index] = true;
    if (parameter->takes & (PAP_TAKES_MANY | PAP_TAKES_LIST | PAP_TAKES_COLUMNS))
        return add_items(call, parameter, node);
    call->given[index] = evaluate_argument(call, parameter, node);
    if (call->given[index] && strcmp(parameter->name, "na.rm") == 0) {
        if (isnan(*call->given[index]->series.values))
            return refuse_argument(call, node, "na.rm is TRUE or FALSE");
        call->na_rm = *call->given[index]->series.values != 0;
    }
    return call->given[index] != NULL;
}

static const pap_parameter *parameter_for(const pap_function *function, const char *keyword,
                                          const bool *filled)
{
    const pap_parameter *parameter = function->parameters;
    for (; parameter->name; parameter++, filled++)
        if (keyword ? strcmp(parameter->name, keyword) == 0
                    : takes(parameter, PAP_TAKES_MANY) ||
                          (!*filled && !takes(parameter, PAP_TAKES_KEYWORD)))
            return parameter;
    return NULL;
}

static bool match_arguments(pap_application *call)
{
    bool filled[PAP_MOST_PARAMETERS] = {0};
    for (int named = 1; named >= 0; named--)
        for (size_t i = 0; i < call->node->count; i++) {
            const pap_node *node = call->node->arguments[i];
            if ((node->keyword != NULL) != named)
                continue;
            const pap_parameter *parameter = parameter_for(call->function, node->keyword, filled);
            if (!parameter)
                return refuse_argument(
                    call, node,
                    named ? pap_arena_printf(&call->evaluation->scratch,
                                             "no argument is called \"%.100s\"; == compares",
                                             node->keyword)
                          : "this argument is one too many");
            if (!give(call, parameter, node, filled))
                return false;
        }
    for (size_t i = 0; call->function->parameters[i].name; i++)
        if (!filled[i] && !takes(&call->function->parameters[i], PAP_TAKES_OPTIONAL))
            return refuse_argument(call, call->node, "an argument is missing");
    return true;
}

static bool same_tree(const pap_node *a, const pap_node *b)
{
    bool same = a->kind == b->kind && a->count == b->count &&
                strcmp(a->keyword ? a->keyword : "", b->keyword ? b->keyword : "") == 0 &&
                (a->kind == PAP_NODE_NUMBER ? a->number == b->number : !strcmp(a->text, b->text));
    for (size_t i = 0; same && i < a->count; i++)
        same = same_tree(a->arguments[i], b->arguments[i]);
    return same;
}

/* R would recycle the shorter of two columns that keep different rows. */
static bool check_subsets(pap_application *call)
{
    const pap_operand *first = NULL;
    for (size_t i = 0; i < PAP_MOST_PARAMETERS + call->item_count; i++) {
        const pap_operand *operand =
            i < PAP_MOST_PARAMETERS ? call->given[i] : call->items[i - PAP_MOST_PARAMETERS];
        if (!operand || operand->extent != PAP_FOR_ROW)
            continue;
        first = first ? first : operand;
        if (first->subset && operand->subset
                ? !same_tree(first->subset->node, operand->subset->node)
                : first->subset != operand->subset) {
            pap_node_error(call->node, call->evaluation->err,
                           "these keep different rows. Give each the same [condition]");
            return false;
        }
    }
    return true;
}

static pap_operand *evaluate_call(pap_evaluation *evaluation, const pap_node *node)
{
    pap_application call = {
        .function = pap_function_find(node->text), .evaluation = evaluation, .node = node};
    pap_operand *result = NULL;
    if (!call.function)
        pap_function_refuse(node, evaluation->err);
    else if (call.function->reach == PAP_IN_ORDER && !evaluation->scope->order)
        pap_node_error(node, evaluation->err,
                       "%s needs to know which row comes first. Use it in a step that has "
                       "\"order\"",
                       node->text);
    else if (match_arguments(&call) && check_subsets(&call))
        result = call.function->apply(&call);
    free(call.items);
    return result;
}

static pap_operand *evaluate_name(pap_evaluation *evaluation, const pap_node *node)
{
    const pap_scope *scope = evaluation->scope;
    const size_t summary = pap_names_find(&scope->summaries, node->text);
    if (summary < scope->summaries.count)
        return pap_operand_new(evaluation, node, scope->summary_values[summary], PAP_FOR_GROUP);
    pap_series series;
    if (scope->find(scope->table, node, &evaluation->scratch, &series, evaluation->err) != PAP_OK)
        return NULL;
    return pap_operand_new(evaluation, node, series, PAP_FOR_ROW);
}

static pap_operand *evaluate(pap_evaluation *evaluation, const pap_node *node)
{
    if (node->kind == PAP_NODE_CALL)
        return evaluate_call(evaluation, node);
    if (node->kind == PAP_NODE_NAME)
        return evaluate_name(evaluation, node);
    if (node->kind == PAP_NODE_TEXT)
        return pap_operand_text(evaluation, node, node->text);
    return pap_operand_constant(evaluation, node,
                                node->kind == PAP_NODE_NUMBER ? PAP_TYPE_NUMBER : PAP_TYPE_LOGICAL,
                                node->number);
}

static pap_status check_result(const pap_operand *result, pap_extent extent, pap_error *err)
{
    if (result->subset)
        return pap_node_fail(result->node, err,
                             "x[condition] goes inside a summary, as in mean(x[condition]). For a "
                             "value in each row write ifelse(condition, x, NA)");
    return result->extent > extent
               ? pap_node_fail(result->node, err,
                               "this has a value for each row, but one value is needed. Put each "
                               "column in a summary, such as mean, sum or max")
               : PAP_OK;
}

pap_status pap_evaluate(const pap_scope *scope, const pap_node *node, pap_extent extent,
                        pap_arena *arena, double *values, pap_series *out, pap_error *err)
{
    pap_evaluation evaluation = {
        .scope = scope, .groups = scope->groups, .texts = arena, .err = err};
    pap_groups whole;
    if (!scope->groups) {
        whole = pap_groups_find(&evaluation.scratch, NULL, 0, scope->rows);
        evaluation.groups = &whole;
    }
    const pap_operand *result = evaluate(&evaluation, node);
    const pap_status status = result ? check_result(result, extent, err) : PAP_EINPUT;
    if (result && status == PAP_OK) {
        pap_operand_compute(&evaluation, result, extent, values);
        *out = result->series;
        out->values = values;
        if (out->level_count)
            out->levels = memcpy(PAP_NEW(arena, const char *, out->level_count), out->levels,
                                 out->level_count * sizeof *out->levels);
    }
    pap_arena_free(&evaluation.scratch);
    return status;
}

static pap_status find_empty(const void *table, const pap_node *name, pap_arena *scratch,
                             pap_series *out, pap_error *err)
{
    (void)table, (void)name, (void)err;
    *out = (pap_series){.type = PAP_TYPE_LOGICAL, .values = PAP_NEW(scratch, double, 1)};
    return PAP_OK;
}

pap_scope pap_scope_without_data(bool ordered)
{
    static const uint32_t none[1];
    static const pap_groups no_groups = {0, none, none};
    return (pap_scope){.find = find_empty, .groups = &no_groups, .order = ordered ? none : NULL};
}

pap_status pap_expression_check(const pap_node *node, pap_error *err)
{
    const pap_scope scope = pap_scope_without_data(false);
    pap_arena arena = {0};
    pap_series series;
    double none;
    const pap_status status = pap_evaluate(&scope, node, PAP_FOR_ROW, &arena, &none, &series, err);
    pap_arena_free(&arena);
    return status;
}
