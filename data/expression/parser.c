/* Precedence climbing over R's table of operators (?Syntax). */
#include <string.h>

#include "data/expression/tokens.h"

typedef enum {
    BINDS_NOT = 0,
    BINDS_FORMULA,
    BINDS_OR,
    BINDS_AND,
    BINDS_NEGATION,
    BINDS_COMPARISON,
    BINDS_SUM,
    BINDS_PRODUCT,
    BINDS_SPECIAL,
    BINDS_RANGE,
    BINDS_SIGN,
    BINDS_POWER,
    BINDS_MODEL,
    BINDS_INTERACTION,
    BINDS_INDEX
} precedence;

static const struct {
    const char *text;
    precedence binds;
} operators[] = {{"~", BINDS_FORMULA},     {"|", BINDS_OR},          {"&", BINDS_AND},
                 {"==", BINDS_COMPARISON}, {"!=", BINDS_COMPARISON}, {"<", BINDS_COMPARISON},
                 {"<=", BINDS_COMPARISON}, {">", BINDS_COMPARISON},  {">=", BINDS_COMPARISON},
                 {"+", BINDS_SUM},         {"-", BINDS_SUM},         {"*", BINDS_PRODUCT},
                 {"/", BINDS_PRODUCT},     {"%%", BINDS_SPECIAL},    {"%/%", BINDS_SPECIAL},
                 {"%in%", BINDS_SPECIAL},  {":", BINDS_RANGE},       {"^", BINDS_POWER},
                 {"$", BINDS_MODEL},       {"[", BINDS_INDEX},       {"||", BINDS_OR}};

typedef struct {
    pap_arena *arena;
    pap_syntax syntax;
    pap_node token; /* the next one */
    size_t taken;   /* where the one before it ends */
    size_t nesting;
    pap_error *err;
} expression_parser;

/* Each of these returns NULL or false once it has set the error. */
static pap_node *parse_from(expression_parser *parser, precedence least);

static bool advance(expression_parser *parser)
{
    parser->taken = parser->token.end;
    return pap_token_read(parser->arena, parser->token.source, parser->taken, &parser->token,
                          parser->err) == PAP_OK;
}

static bool at(const expression_parser *parser, const char *punctuation)
{
    return pap_node_calls(&parser->token, punctuation);
}

static pap_node *copy_token(const expression_parser *parser)
{
    pap_node *node = PAP_NEW(parser->arena, pap_node, 1);
    *node = parser->token;
    return node;
}

static bool expect(expression_parser *parser, const char *closing)
{
    if (at(parser, closing))
        return advance(parser);
    const pap_node *token = &parser->token;
    if (at(parser, "="))
        pap_node_error(token, parser->err, "write == to compare");
    else if (at(parser, ""))
        pap_node_error(token, parser->err, "a closing %s is missing", closing);
    else if (token->kind == PAP_NODE_NAME && strcmp(token->text, "if") == 0)
        pap_node_error(token, parser->err,
                       "for Stata's `y = a if test`, write y = ifelse(test, a, y)");
    else if (token->kind == PAP_NODE_CALL && !at(parser, "(") && !at(parser, "!"))
        pap_node_error(token, parser->err, "this %s is out of place", token->text);
    else
        pap_node_error(token, parser->err,
                       "an operator or a comma is missing before this. A name with a space goes "
                       "in backticks, and text in quotes");
    return false;
}

static bool add_argument(expression_parser *parser, pap_node *call, pap_node *argument)
{
    if (!argument)
        return false;
    /* The list doubles whenever its length is a power of two. */
    if (!(call->count & (call->count - 1))) {
        pap_node **arguments = PAP_NEW(parser->arena, pap_node *, 2 * call->count + 1);
        if (call->count)
            memcpy(arguments, call->arguments, call->count * sizeof(pap_node *));
        call->arguments = arguments;
    }
    call->arguments[call->count++] = argument;
    call->depth = argument->depth < call->depth ? call->depth : argument->depth + 1;
    if (call->depth > PAP_MAX_CHAIN)
        pap_node_error(call, parser->err,
                       "more than %d operators follow one another, which is the limit. Build the "
                       "value in parts",
                       PAP_MAX_CHAIN);
    return call->depth <= PAP_MAX_CHAIN;
}

/* Takes "name =" if that comes next. */
static bool take_name(expression_parser *parser, const char **name)
{
    pap_node after;
    if (parser->token.kind != PAP_NODE_NAME)
        return true;
    if (pap_token_read(parser->arena, parser->token.source, parser->token.end, &after,
                       parser->err) != PAP_OK)
        return false;
    if (!pap_node_calls(&after, "="))
        return true;
    *name = parser->token.text;
    parser->token = after;
    return advance(parser);
}

static pap_node *parse_call(expression_parser *parser, pap_node *call)
{
    call->kind = PAP_NODE_CALL;
    if (!advance(parser))
        return NULL;
    for (bool more = !at(parser, ")"); more;) {
        const char *keyword = NULL;
        if (!take_name(parser, &keyword) ||
            !add_argument(parser, call, parse_from(parser, BINDS_FORMULA)))
            return NULL;
        call->arguments[call->count - 1]->keyword = keyword;
        more = at(parser, ",");
        if (more && !advance(parser))
            return NULL;
    }
    call->end = parser->token.end;
    return expect(parser, ")") ? call : NULL;
}

static pap_node *parse_operand(expression_parser *parser)
{
    pap_node *node = copy_token(parser);
    const bool bracket = at(parser, "("), negation = at(parser, "!");
    if (node->kind == PAP_NODE_CALL && !bracket && !negation && !at(parser, "-") &&
        !at(parser, "+")) {
        pap_node_error(node, parser->err, "a value is missing here");
        return NULL;
    }
    if (!advance(parser))
        return NULL;
    if (node->kind != PAP_NODE_CALL)
        return node->kind == PAP_NODE_NAME && at(parser, "(") ? parse_call(parser, node) : node;
    if (bracket) {
        pap_node *inner = parse_from(parser, BINDS_FORMULA);
        return inner && expect(parser, ")") ? inner : NULL;
    }
    if (!add_argument(parser, node, parse_from(parser, negation ? BINDS_NEGATION : BINDS_SIGN)))
        return NULL;
    node->end = parser->taken;
    return node;
}

static precedence next_binds(const expression_parser *parser)
{
    if (parser->syntax == PAP_SYNTAX_TERM && at(parser, ":"))
        return BINDS_INTERACTION;
    for (size_t i = 0; i < PAP_COUNT(operators); i++)
        if (at(parser, operators[i].text))
            return operators[i].binds;
    return BINDS_NOT;
}

/* What follows the operator, which is the next token. */
static pap_node *parse_right(expression_parser *parser, precedence binds)
{
    pap_node *right = NULL;
    if (binds == BINDS_INDEX && parser->syntax == PAP_SYNTAX_TERM) {
        if (pap_token_read_level(parser->arena, parser->token.source, parser->token.end,
                                 &parser->token, parser->err) == PAP_OK)
            right = copy_token(parser);
        return right && advance(parser) && expect(parser, "]") ? right : NULL;
    }
    if (!advance(parser))
        return NULL;
    if (binds != BINDS_INDEX)
        return parse_from(parser, binds == BINDS_POWER ? binds : (precedence)(binds + 1));
    right = parse_from(parser, BINDS_FORMULA);
    return right && expect(parser, "]") ? right : NULL;
}

static pap_node *parse_from(expression_parser *parser, precedence least)
{
    const size_t start = parser->token.start;
    if (++parser->nesting > PAP_MAX_NESTING) {
        pap_node_error(&parser->token, parser->err,
                       "this is nested more than %d deep, which is the limit. Build the value in "
                       "parts, or use case_when",
                       PAP_MAX_NESTING);
        return NULL;
    }
    pap_node *left = parse_operand(parser);
    for (precedence binds, last = BINDS_NOT; left && (binds = next_binds(parser)) >= least;
         last = binds) {
        if (binds == BINDS_COMPARISON && last == binds) {
            pap_node_error(&parser->token, parser->err,
                           "comparisons do not chain. Write a < x & x < b");
            return NULL;
        }
        if (at(parser, "||") && parser->syntax != PAP_SYNTAX_FORMULA) {
            pap_node_error(&parser->token, parser->err, "write | for \"or\"");
            return NULL;
        }
        pap_node *call = copy_token(parser);
        if (!add_argument(parser, call, left) ||
            !add_argument(parser, call, parse_right(parser, binds)))
            return NULL;
        call->start = start;
        call->end = parser->taken;
        left = call;
    }
    parser->nesting--;
    return left;
}

static pap_status parse(pap_arena *arena, const char *text, pap_syntax syntax, const char **name,
                        const pap_node **out, pap_error *err)
{
    if (strlen(text) > PAP_MAX_EXPRESSION_BYTES)
        return pap_fail(err, PAP_EINPUT,
                        "the expression is longer than %d bytes, which is the limit. Build the "
                        "value in parts",
                        PAP_MAX_EXPRESSION_BYTES);
    expression_parser parser = {.arena = arena,
                                .syntax = syntax,
                                .token = {.source = pap_arena_printf(arena, "%s", text)},
                                .err = err};
    if (!advance(&parser) || (name && !take_name(&parser, name)))
        return PAP_EINPUT;
    if (name && !*name)
        return pap_node_fail(&parser.token, err,
                             "write the new column's name, then =, then its value");
    const pap_node *tree = parse_from(&parser, BINDS_FORMULA);
    if (!tree || !expect(&parser, ""))
        return PAP_EINPUT;
    *out = tree;
    return PAP_OK;
}

pap_status pap_expression_parse(pap_arena *arena, const char *text, pap_syntax syntax,
                                const pap_node **out, pap_error *err)
{
    return parse(arena, text, syntax, NULL, out, err);
}

pap_status pap_assignment_parse(pap_arena *arena, const char *text, const char **name,
                                const pap_node **out, pap_error *err)
{
    *name = NULL;
    return parse(arena, text, PAP_SYNTAX_R, name, out, err);
}
