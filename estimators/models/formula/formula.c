/* Splits a formula into its parts. R's grammar reads y ~ x | f | d ~ z as (y ~ ((x | f) | d)) ~ z.
 */
#include <string.h>

#include "estimators/models/formula/term_list.h"

enum { MOST_GROUPED = 50 };

typedef struct {
    pap_formula_builder builder;
    unsigned parts;
    const char *type;
} formula_parser;

static bool is_binary(const pap_node *node, const char *symbol)
{
    return pap_node_calls(node, symbol) && node->count == 2;
}

static pap_status allow(const formula_parser *parser, const pap_node *node, unsigned part,
                        const char *what, const char *advice)
{
    return parser->parts & part
               ? PAP_OK
               : pap_node_fail(node, parser->builder.err, "a model of type %s takes no %s. %s",
                               parser->type, what, advice);
}

/* Adds the categories of a^b, a:b or a/b. */
static pap_status add_categories(formula_parser *parser, const pap_node *node,
                                 pap_interaction *group)
{
    if (is_binary(node, "^") || is_binary(node, ":") || is_binary(node, "/") ||
        pap_node_calls(node, "strata")) {
        for (size_t i = 0; i < node->count; i++)
            if (add_categories(parser, node->arguments[i], group) != PAP_OK)
                return PAP_EINPUT;
        return PAP_OK;
    }
    if (group->count == PAP_MAX_INTERACTION)
        return pap_node_fail(node, parser->builder.err,
                             "more than %d categories are crossed, the limit", PAP_MAX_INTERACTION);
    if (pap_node_calls(node, "*") || pap_node_calls(node, "-") || pap_node_calls(node, "+"))
        return pap_node_fail(node, parser->builder.err,
                             "groups are a column, or the cells of several, as a^b");
    return pap_formula_variable(&parser->builder, node, true, &group->variables[group->count++]);
}

static pap_status add_grouped(formula_parser *parser, const pap_node *group, pap_term_list terms,
                              pap_grouped_terms *list, size_t *count)
{
    if (*count == MOST_GROUPED)
        return pap_node_fail(group, parser->builder.err,
                             "a formula has at most %d effects or brackets", MOST_GROUPED);
    pap_grouped_terms *grouped = &list[(*count)++];
    pap_term_list_sort(parser->builder.arena, &terms);
    *grouped =
        (pap_grouped_terms){.name = pap_node_text(parser->builder.arena, group), .terms = terms};
    return add_categories(parser, group, &grouped->group);
}

/* (x | a/b) stands for (x | a) + (x | a:b). */
static pap_status add_bracket(formula_parser *parser, const pap_node *group, pap_term_list terms)
{
    pap_formula *formula = parser->builder.formula;
    if (is_binary(group, "/") && add_bracket(parser, group->arguments[0], terms) != PAP_OK)
        return PAP_EINPUT;
    return add_grouped(parser, group, terms, formula->brackets, &formula->bracket_count);
}

static pap_status parse_bracket(formula_parser *parser, const pap_node *node)
{
    pap_term_list terms = {.intercept = true};
    if (allow(parser, node, PAP_FORMULA_RANDOM, "random effects",
              "Use \"type\": \"mixed\"; fixed effects follow one | outside any bracket") !=
            PAP_OK ||
        pap_term_list_add(&parser->builder, node->arguments[0], false, &terms) != PAP_OK)
        return PAP_EINPUT;
    const pap_node *group = node->arguments[1];
    if (is_binary(node, "|"))
        return add_bracket(parser, group, terms);

    /* (1 + x || id) stands for (1 | id) + (0 + x | id). */
    pap_status status =
        terms.intercept ? add_bracket(parser, group, (pap_term_list){.intercept = true}) : PAP_OK;
    for (size_t t = 0; status == PAP_OK && t < terms.count; t++)
        status = add_bracket(parser, group, (pap_term_list){.terms = &terms.terms[t], .count = 1});
    return status;
}

static pap_status parse_unstructured(formula_parser *parser, const pap_node *node)
{
    pap_formula *formula = parser->builder.formula;
    pap_interaction visit = {.count = 1};
    if (allow(parser, node, PAP_FORMULA_UNSTRUCTURED, "us()", "Use \"type\": \"mmrm\"") != PAP_OK)
        return PAP_EINPUT;
    if (node->count != 1 || !is_binary(node->arguments[0], "|"))
        return pap_node_fail(node, parser->builder.err, "write us(visit | id)");
    struct pap_node *const *sides = node->arguments[0]->arguments;
    if (pap_formula_variable(&parser->builder, sides[0], true, &visit.variables[0]) != PAP_OK ||
        add_grouped(parser, sides[1], (pap_term_list){.terms = &visit, .count = 1},
                    formula->brackets, &formula->bracket_count) != PAP_OK)
        return PAP_EINPUT;
    formula->brackets[formula->bracket_count - 1].unstructured = true;
    return PAP_OK;
}

static pap_status parse_offset(formula_parser *parser, const pap_node *node)
{
    pap_formula *formula = parser->builder.formula;
    if (allow(parser, node, PAP_FORMULA_OFFSET, "offset",
              "Subtract it from the outcome, as I(y - x) ~ ...") != PAP_OK)
        return PAP_EINPUT;
    if (node->count != 1 || formula->offset != PAP_NO_VARIABLE)
        return pap_node_fail(node, parser->builder.err,
                             "a formula has one offset. Add them up, as offset(a + b)");
    return pap_formula_variable(&parser->builder, node->arguments[0], false, &formula->offset);
}

static pap_status parse_regressors(formula_parser *parser, const pap_node *node)
{
    pap_formula *formula = parser->builder.formula;
    if (is_binary(node, "+") || is_binary(node, "-")) {
        if (parse_regressors(parser, node->arguments[0]) != PAP_OK)
            return PAP_EINPUT;
        return is_binary(node, "+") ? parse_regressors(parser, node->arguments[1])
                                    : pap_term_list_add(&parser->builder, node->arguments[1], true,
                                                        &formula->regressors);
    }
    if (is_binary(node, "|") || is_binary(node, "||"))
        return parse_bracket(parser, node);
    if (pap_node_calls(node, "us"))
        return parse_unstructured(parser, node);
    if (pap_node_calls(node, "offset"))
        return parse_offset(parser, node);
    if (!pap_node_calls(node, "strata"))
        return pap_term_list_add(&parser->builder, node, false, &formula->regressors);
    if (allow(parser, node, PAP_FORMULA_STRATA, "strata()", "Write factor() for a category") !=
        PAP_OK)
        return PAP_EINPUT;
    return add_categories(parser, node, &formula->strata);
}

/* The grammar binds the slopes of a^b[x] to b, so this moves them out: the result is a^b. */
static const pap_node *detach_slopes(pap_arena *arena, const pap_node *node,
                                     const pap_node **slopes)
{
    if (is_binary(node, "[")) {
        *slopes = node->arguments[1];
        return node->arguments[0];
    }
    if (!is_binary(node, "^"))
        return node;
    pap_node *copy = PAP_NEW(arena, pap_node, 1), *last = PAP_NEW(arena, pap_node, 1);
    *last = *detach_slopes(arena, node->arguments[1], slopes);
    *copy = *node;
    copy->arguments = PAP_NEW(arena, pap_node *, 2);
    copy->arguments[0] = node->arguments[0];
    copy->arguments[1] = last;
    copy->end = last->end;
    return copy;
}

static pap_status parse_effects(formula_parser *parser, const pap_node *node)
{
    pap_formula *formula = parser->builder.formula;
    if (is_binary(node, "+"))
        return parse_effects(parser, node->arguments[0]) != PAP_OK
                   ? PAP_EINPUT
                   : parse_effects(parser, node->arguments[1]);
    if (node->kind == PAP_NODE_NUMBER && node->number == 0)
        return PAP_OK; /* as lfe writes none */
    const pap_node *slopes = NULL, *group = detach_slopes(parser->builder.arena, node, &slopes);
    pap_term_list terms = {.intercept = true};
    if (allow(parser, node, PAP_FORMULA_EFFECTS, "absorbed effects",
              "Add the category to the regressors, as factor(x)") != PAP_OK ||
        (slopes && pap_term_list_add(&parser->builder, slopes, false, &terms) != PAP_OK))
        return PAP_EINPUT;
    if (!terms.intercept)
        return pap_node_fail(node, parser->builder.err,
                             "absorbed slopes come with their intercepts. For slopes alone, add "
                             "factor(g):x to the regressors");
    return add_grouped(parser, group, terms, formula->effects, &formula->effect_count);
}

static pap_status parse_outcome(formula_parser *parser, const pap_node *node)
{
    pap_formula_builder *builder = &parser->builder;
    size_t outcome;
    if (is_binary(node, "+") || is_binary(node, "-"))
        return pap_node_fail(node, builder->err,
                             "a formula has one outcome. Put arithmetic inside I(), or repeat the "
                             "model with \"for\"");
    if (!pap_node_calls(node, "Surv") && !(parser->parts & PAP_FORMULA_SURVIVAL))
        return pap_formula_variable(builder, node, false, &outcome);
    if (allow(parser, node, PAP_FORMULA_SURVIVAL, "Surv()", "Use \"type\": \"cox\"") != PAP_OK)
        return PAP_EINPUT;
    if (!is_binary(node, "Surv"))
        return pap_node_fail(node, builder->err, "write the outcome as Surv(time, event)");
    if (pap_formula_variable(builder, node->arguments[0], false, &outcome) != PAP_OK)
        return PAP_EINPUT;
    return pap_formula_variable(builder, node->arguments[1], false, &builder->formula->event);
}

static pap_status parse_instruments(formula_parser *parser, const pap_node *instrumented,
                                    const pap_node *instruments)
{
    pap_formula_builder *builder = &parser->builder;
    pap_formula *formula = builder->formula;
    if (pap_term_list_add(builder, instrumented, false, &formula->instrumented) != PAP_OK ||
        pap_term_list_add(builder, instruments, false, &formula->instruments) != PAP_OK)
        return PAP_EINPUT;
    if (!formula->instrumented.count || !formula->instruments.count)
        return pap_node_fail(instruments, builder->err,
                             "name what is instrumented and its instruments, as took ~ offered");
    for (size_t t = 0; t < formula->instrumented.count; t++) {
        const pap_interaction *term = &formula->instrumented.terms[t];
        if (term->count == 1 && (pap_term_list_has(&formula->regressors, term->variables[0]) ||
                                 pap_term_list_has(&formula->instruments, term->variables[0])))
            return pap_node_fail(instrumented, builder->err,
                                 "\"%s\" is instrumented, so it cannot be among the other "
                                 "regressors or the instruments. Remove it there",
                                 formula->variables[term->variables[0]].name);
    }
    pap_term_list_sort(builder->arena, &formula->instrumented);
    pap_term_list_sort(builder->arena, &formula->instruments);
    return PAP_OK;
}

static pap_status parse_parts(formula_parser *parser, const pap_node *root)
{
    pap_error *err = parser->builder.err;
    const pap_node *instrumented = NULL, *instruments = NULL, *effects = NULL;
    if (is_binary(root, "~") && is_binary(root->arguments[0], "~")) {
        instruments = root->arguments[1];
        root = root->arguments[0];
        if (allow(parser, instruments, PAP_FORMULA_INSTRUMENTS, "instruments",
                  "Use \"type\": \"linear\"") != PAP_OK)
            return PAP_EINPUT;
    }
    if (!is_binary(root, "~") || is_binary(root->arguments[0], "~"))
        return pap_node_fail(root, err, "write the outcome, then ~, then the regressors");
    const pap_node *right = root->arguments[1];
    parser->builder.formula->right_side = strchr(root->source + root->arguments[0]->end, '~');
    if (instruments && !is_binary(right, "|"))
        return pap_node_fail(right, err, "instruments come last, as y ~ x | took ~ offered");
    if (instruments) {
        instrumented = right->arguments[1];
        right = right->arguments[0];
    }
    if (is_binary(right, "|") && !(parser->parts & PAP_FORMULA_RANDOM)) {
        effects = right->arguments[1];
        right = right->arguments[0];
    }
    if (effects && is_binary(right, "|"))
        return pap_node_fail(effects, err,
                             "a second | starts the instruments, as | took ~ offered. Join effects "
                             "with +, and name clusters in \"cluster\"");
    if (parse_outcome(parser, root->arguments[0]) != PAP_OK ||
        parse_regressors(parser, right) != PAP_OK ||
        (effects && parse_effects(parser, effects) != PAP_OK))
        return PAP_EINPUT;
    return instruments ? parse_instruments(parser, instrumented, instruments) : PAP_OK;
}

pap_status pap_formula_parse(pap_arena *arena, const char *text, unsigned parts, const char *type,
                             const pap_formula **out, pap_error *err)
{
    pap_formula *formula = PAP_NEW(arena, pap_formula, 1);
    *formula = (pap_formula){.event = PAP_NO_VARIABLE,
                             .offset = PAP_NO_VARIABLE,
                             .regressors = {.intercept = true},
                             .effects = PAP_NEW(arena, pap_grouped_terms, MOST_GROUPED),
                             .brackets = PAP_NEW(arena, pap_grouped_terms, MOST_GROUPED)};
    formula_parser parser = {{.arena = arena, .formula = formula, .err = err}, parts, type};
    const pap_node *root;
    if (strchr(text, '#') && !strpbrk(text, "'\"`"))
        return pap_fail(err, PAP_EINPUT,
                        "# is Stata's. Write a * b for a##b, a:b for a#b, and factor(a) for i.a");
    if (pap_expression_parse(arena, text, PAP_SYNTAX_FORMULA, &root, err) != PAP_OK ||
        parse_parts(&parser, root) != PAP_OK)
        return PAP_EINPUT;
    pap_term_list_sort(arena, &formula->regressors);
    *out = formula;
    return PAP_OK;
}
