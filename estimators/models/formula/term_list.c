#include "estimators/models/formula/term_list.h"

#include <assert.h>
#include <string.h>

#include "data/expression/expression.h"

bool pap_interaction_has(const pap_interaction *term, size_t variable)
{
    for (size_t i = 0; i < term->count; i++)
        if (term->variables[i] == variable)
            return true;
    return false;
}

bool pap_interaction_within(const pap_interaction *inner, const pap_interaction *outer)
{
    for (size_t i = 0; i < inner->count; i++)
        if (!pap_interaction_has(outer, inner->variables[i]))
            return false;
    return true;
}

bool pap_term_list_has(const pap_term_list *list, size_t variable)
{
    for (size_t t = 0; t < list->count; t++)
        if (pap_interaction_has(&list->terms[t], variable))
            return true;
    return false;
}

bool pap_variable_named(const char *name, const char *written)
{
    if (!strchr(name, '('))
        return strcmp(name, written) == 0;
    for (char quote = 0;; name++, written++) {
        if (!quote) {
            name += strspn(name, " ");
            written += strspn(written, " ");
        }
        if (*name != *written || !*name)
            return *name == *written;
        if (*name == quote)
            quote = 0;
        else if (!quote && strchr("'\"`", *name))
            quote = *name;
    }
}

static bool wraps(const pap_node *node, const char *function)
{
    return pap_node_calls(node, function) && node->count == 1;
}

/* Spellings of Stata and fixest that would otherwise be refused as unknown functions. */
static pap_status refuse_foreign(const pap_node *node, pap_error *err)
{
    if (pap_node_calls(node, "i") || pap_node_calls(node, "relevel"))
        return pap_node_fail(node, err,
                             "write factor(x) for a category, and choose the level that is left "
                             "out with \"reference\"");
    if (pap_node_calls(node, "poly"))
        return pap_node_fail(node, err, "write the powers out, as x + I(x^2)");
    if (node->kind == PAP_NODE_NAME && strcmp(node->text, ".") == 0)
        return pap_node_fail(node, err, "a plan names each regressor. Write them out");
    return PAP_OK;
}

pap_status pap_formula_variable(pap_formula_builder *builder, const pap_node *node, bool grouping,
                                size_t *out)
{
    pap_formula *formula = builder->formula;
    const bool factor = wraps(node, "factor") || wraps(node, "as.factor");
    const pap_node *named = factor ? node->arguments[0] : node;
    const pap_variable variable = {
        named->kind == PAP_NODE_NAME ? named->text : pap_node_text(builder->arena, named),
        wraps(named, "I") ? named->arguments[0] : named, .factor = factor || grouping};
    pap_names columns = {0};
    pap_node_names(builder->arena, variable.node, &columns);
    if (refuse_foreign(named, builder->err) != PAP_OK ||
        pap_expression_check(variable.node, builder->err) != PAP_OK)
        return PAP_EINPUT;
    if (!columns.count)
        return pap_node_fail(node, builder->err,
                             "this names no column. A column's name has no quotes, or goes in "
                             "backticks");
    if (formula->variable_count && pap_variable_named(formula->variables[0].name, variable.name))
        return pap_node_fail(node, builder->err, "this is the outcome. Remove it here");
    for (*out = 1; *out < formula->variable_count; ++*out)
        if (formula->variables[*out].factor == variable.factor &&
            pap_variable_named(formula->variables[*out].name, variable.name))
            return PAP_OK;
    if (formula->variable_count == builder->capacity) {
        builder->capacity = 2 * builder->capacity + 8;
        pap_variable *larger = PAP_NEW(builder->arena, pap_variable, builder->capacity);
        if (formula->variable_count)
            memcpy(larger, formula->variables, formula->variable_count * sizeof *larger);
        formula->variables = larger;
    }
    *out = formula->variable_count++;
    formula->variables[*out] = variable;
    return PAP_OK;
}

static size_t position_of(const pap_term_list *list, const pap_interaction *term)
{
    size_t at = 0;
    while (at < list->count && !(list->terms[at].count == term->count &&
                                 pap_interaction_within(term, &list->terms[at])))
        at++;
    return at;
}

static pap_status include(pap_formula_builder *builder, const pap_node *node,
                          const pap_interaction *term, pap_term_list *list)
{
    if (position_of(list, term) < list->count)
        return PAP_OK;
    if (list->count == PAP_MAX_FORMULA_TERMS)
        return pap_node_fail(node, builder->err, "this gives more than %d terms, the limit",
                             PAP_MAX_FORMULA_TERMS);
    /* The list doubles whenever its length is a power of two. */
    if (!(list->count & (list->count - 1))) {
        pap_interaction *larger = PAP_NEW(builder->arena, pap_interaction, 2 * list->count + 1);
        if (list->count)
            memcpy(larger, list->terms, list->count * sizeof *larger);
        list->terms = larger;
    }
    list->terms[list->count++] = *term;
    return PAP_OK;
}

static pap_status unite(pap_formula_builder *builder, const pap_node *node,
                        const pap_term_list *more, pap_term_list *list)
{
    for (size_t t = 0; t < more->count; t++)
        if (include(builder, node, &more->terms[t], list) != PAP_OK)
            return PAP_EINPUT;
    return PAP_OK;
}

static pap_status join(pap_formula_builder *builder, const pap_node *node,
                       const pap_interaction *more, pap_interaction *term)
{
    for (size_t i = 0; i < more->count; i++) {
        if (pap_interaction_has(term, more->variables[i]))
            continue;
        if (term->count == PAP_MAX_INTERACTION)
            return pap_node_fail(node, builder->err,
                                 "this multiplies more than %d variables, the limit",
                                 PAP_MAX_INTERACTION);
        term->variables[term->count++] = more->variables[i];
    }
    return PAP_OK;
}

/* Adds each product of a term of `a` and one of `b`. */
static pap_status cross(pap_formula_builder *builder, const pap_node *node, pap_term_list a,
                        pap_term_list b, pap_term_list *list)
{
    for (size_t i = 0; i < a.count; i++)
        for (size_t j = 0; j < b.count; j++) {
            pap_interaction product = a.terms[i];
            if (join(builder, node, &b.terms[j], &product) != PAP_OK ||
                include(builder, node, &product, list) != PAP_OK)
                return PAP_EINPUT;
        }
    return PAP_OK;
}

static pap_status expand_power(pap_formula_builder *builder, const pap_node *node,
                               pap_term_list *out)
{
    const pap_node *power = node->arguments[1];
    pap_term_list base = {0};
    if (pap_term_list_add(builder, node->arguments[0], false, &base) != PAP_OK)
        return PAP_EINPUT;
    if (base.count < 2 || power->kind != PAP_NODE_NUMBER || power->number < 1)
        return pap_node_fail(node, builder->err,
                             "among regressors, ^ crosses a sum with itself. Write I(x^2) for a "
                             "square, or a:b for a product");
    pap_status status = unite(builder, node, &base, out);
    for (int k = 2; status == PAP_OK && k <= power->number && k <= PAP_MAX_INTERACTION + 1; k++)
        status = cross(builder, node, *out, base, out);
    return status;
}

/* a:b is the products; a * b is a + b + a:b; a / b is a, and b within all of a. */
static pap_status expand_product(pap_formula_builder *builder, const pap_node *node,
                                 pap_term_list *out)
{
    pap_term_list a = {0}, b = {0};
    pap_interaction whole = {0};
    if (pap_term_list_add(builder, node->arguments[0], false, &a) != PAP_OK ||
        pap_term_list_add(builder, node->arguments[1], false, &b) != PAP_OK)
        return PAP_EINPUT;
    if (!a.count || !b.count)
        return pap_node_fail(node, builder->err, "put arithmetic inside I(), as I(2 * x)");
    if ((!pap_node_calls(node, ":") && unite(builder, node, &a, out) != PAP_OK) ||
        (pap_node_calls(node, "*") && unite(builder, node, &b, out) != PAP_OK))
        return PAP_EINPUT;
    if (!pap_node_calls(node, "/"))
        return cross(builder, node, a, b, out);
    for (size_t t = 0; t < a.count; t++)
        if (join(builder, node, &a.terms[t], &whole) != PAP_OK)
            return PAP_EINPUT;
    return cross(builder, node, (pap_term_list){.terms = &whole, .count = 1}, b, out);
}

static pap_status expand(pap_formula_builder *builder, const pap_node *node, pap_term_list *out)
{
    if (pap_node_calls(node, "+") || pap_node_calls(node, "-"))
        return pap_term_list_add(builder, node, false, out);
    if (pap_node_calls(node, "^"))
        return expand_power(builder, node, out);
    if (pap_node_calls(node, ":") || pap_node_calls(node, "*") || pap_node_calls(node, "/"))
        return expand_product(builder, node, out);
    pap_interaction term = {.count = 1};
    if (pap_formula_variable(builder, node, false, &term.variables[0]) != PAP_OK)
        return PAP_EINPUT;
    return include(builder, node, &term, out);
}

pap_status pap_term_list_add(pap_formula_builder *builder, const pap_node *node, bool remove,
                             pap_term_list *list)
{
    if (node->kind == PAP_NODE_NUMBER) {
        if (node->number != 0 && node->number != 1)
            return pap_node_fail(node, builder->err, "put arithmetic inside I(), as I(2 * x)");
        list->intercept = (node->number == 1) != remove;
        return PAP_OK;
    }
    if (!remove && (pap_node_calls(node, "+") || pap_node_calls(node, "-"))) {
        if (node->count == 2 &&
            pap_term_list_add(builder, node->arguments[0], false, list) != PAP_OK)
            return PAP_EINPUT;
        return pap_term_list_add(builder, node->arguments[node->count - 1],
                                 pap_node_calls(node, "-"), list);
    }
    pap_term_list terms = {0};
    if (expand(builder, node, &terms) != PAP_OK)
        return PAP_EINPUT;
    if (!remove)
        return unite(builder, node, &terms, list);
    for (size_t t = 0; t < terms.count; t++) {
        const size_t at = position_of(list, &terms.terms[t]);
        if (at == list->count)
            return pap_node_fail(node, builder->err,
                                 "a minus removes a term, and this is not one of those before it. "
                                 "For a difference, write I(a - b)");
        assert(list->terms);
        memmove(list->terms + at, list->terms + at + 1, (--list->count - at) * sizeof *list->terms);
    }
    return PAP_OK;
}

void pap_term_list_sort(pap_arena *arena, pap_term_list *list)
{
    pap_interaction *sorted = PAP_NEW(arena, pap_interaction, list->count), *next = sorted;
    for (size_t order = 1; order <= PAP_MAX_INTERACTION; order++)
        for (size_t t = 0; t < list->count; t++)
            if (list->terms[t].count == order)
                *next++ = list->terms[t];
    list->terms = sorted;
}
