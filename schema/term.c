#include "schema/term.h"

#include <math.h>
#include <string.h>

enum { MOST_PARTS = 8 };

const char pap_any_level[] = "*";

static const char *const functions[] = {"exp", "log", "log1p", "sqrt", "abs", "asinh", "plogis"};

static bool is_name(const pap_node *node)
{
    return node->kind == PAP_NODE_NAME || pap_node_calls(node, "[") || pap_node_calls(node, ":") ||
           pap_node_calls(node, "$");
}

static pap_status add_parts(const pap_node *node, pap_name_part *parts, pap_term_leaf *leaf,
                            pap_error *err)
{
    if (pap_node_calls(node, ":"))
        return add_parts(node->arguments[0], parts, leaf, err) != PAP_OK
                   ? PAP_EINPUT
                   : add_parts(node->arguments[1], parts, leaf, err);
    const pap_node *level = pap_node_calls(node, "[") ? node->arguments[1] : NULL;
    const pap_node *variable = level ? node->arguments[0] : node;
    if (pap_node_calls(variable, "factor"))
        return pap_node_fail(variable, err, "a level of factor(c) is named c[level]");
    if (variable->kind != PAP_NODE_NAME || leaf->name.count == MOST_PARTS)
        return pap_node_fail(variable, err,
                             "a coefficient is named as x, arm[cash] or arm[cash]:x. One such as "
                             "`log(x)` goes in backticks");
    const bool any = level && level->kind == PAP_NODE_NAME;
    leaf->has_wildcard = leaf->has_wildcard || any;
    parts[leaf->name.count++] = (pap_name_part){variable->text, any     ? pap_any_level
                                                                : level ? level->text
                                                                        : NULL};
    return PAP_OK;
}

static pap_status read_leaf(pap_arena *arena, const pap_node *node, pap_term_leaf *leaf,
                            pap_error *err)
{
    pap_name_part *parts = PAP_NEW(arena, pap_name_part, MOST_PARTS);
    *leaf = (pap_term_leaf){.node = node, .name = {parts, 0}};
    if (!pap_node_calls(node, "$"))
        return add_parts(node, parts, leaf, err);
    if (node->arguments[0]->kind != PAP_NODE_NAME)
        return pap_node_fail(node->arguments[0], err,
                             "a model's id comes before $, in backticks if it is not a plain name");
    leaf->model_id = node->arguments[0]->text;
    return add_parts(node->arguments[1], parts, leaf, err);
}

static bool is_arithmetic(const pap_node *node)
{
    if (node->kind != PAP_NODE_CALL)
        return false;
    for (size_t f = 0; node->count == 1 && f < PAP_COUNT(functions); f++)
        if (pap_node_calls(node, functions[f]))
            return true;
    return strlen(node->text) == 1 && strchr("+-*/^", node->text[0]);
}

pap_status pap_term_leaves(pap_arena *arena, const pap_node *node, pap_term_leaf *leaves,
                           size_t *count, pap_error *err)
{
    if (is_name(node))
        return leaves ? read_leaf(arena, node, &leaves[(*count)++], err) : (++*count, PAP_OK);
    if (node->kind == PAP_NODE_NUMBER)
        return PAP_OK;
    if (pap_node_calls(node, "=="))
        return pap_node_fail(node, err,
                             "a term is tested against \"null\". For a == b, write a - b");
    if (!is_arithmetic(node))
        return pap_node_fail(node, err,
                             "a term has coefficients, numbers, + - * / ^, and exp, log, log1p, "
                             "sqrt, abs, asinh and plogis. A coefficient such as `I(x^2)` goes in "
                             "backticks");
    for (size_t i = 0; i < node->count; i++)
        if (pap_term_leaves(arena, node->arguments[i], leaves, count, err) != PAP_OK)
            return PAP_EINPUT;
    return PAP_OK;
}

static double unary(const pap_node *node, double x, double *slope)
{
    const double logistic = 1 / (1 + exp(-x));
    const double table[][2] = {{exp(x), exp(x)},
                               {log(x), 1 / x},
                               {log1p(x), 1 / (1 + x)},
                               {sqrt(x), 0.5 / sqrt(x)},
                               {fabs(x), x < 0 ? -1 : 1},
                               {asinh(x), 1 / sqrt(1 + x * x)},
                               {logistic, logistic * (1 - logistic)}};
    _Static_assert(PAP_COUNT(table) == PAP_COUNT(functions), "a value and slope for each");
    for (size_t f = 0; f < PAP_COUNT(functions); f++)
        if (pap_node_calls(node, functions[f])) {
            *slope = table[f][1];
            return table[f][0];
        }
    *slope = pap_node_calls(node, "-") ? -1 : 1;
    return *slope * x;
}

static double binary(char symbol, double x, double y, double slopes[2])
{
    const double power = symbol == '^' ? pow(x, y) : 0;
    switch (symbol) {
    case '*':
        slopes[0] = y;
        slopes[1] = x;
        return x * y;
    case '/':
        slopes[0] = 1 / y;
        slopes[1] = -x / y / y;
        return x / y;
    case '^':
        slopes[0] = y * pow(x, y - 1);
        slopes[1] = power * log(x);
        return power;
    default:
        slopes[0] = 1;
        slopes[1] = symbol == '-' ? -1 : 1;
        return x + slopes[1] * y;
    }
}

/* The chain rule: each operation scales the slopes of the leaves below it. */
static double differentiate(const pap_node *node, const double *values, double *slopes,
                            size_t *next)
{
    if (node->kind == PAP_NODE_NUMBER)
        return node->number;
    if (is_name(node)) {
        slopes[*next] = 1;
        return values[(*next)++];
    }
    const size_t first = *next;
    const double x = differentiate(node->arguments[0], values, slopes, next);
    const size_t middle = *next;
    double own[2] = {0, 0};
    const double value = node->count == 1
                             ? unary(node, x, &own[0])
                             : binary(node->text[0], x,
                                      differentiate(node->arguments[1], values, slopes, next), own);
    for (size_t leaf = first; leaf < *next; leaf++)
        slopes[leaf] *= own[leaf >= middle];
    return value;
}

double pap_term_differentiate(const pap_node *node, const double *values, double *slopes)
{
    return differentiate(node, values, slopes, &(size_t){0});
}
